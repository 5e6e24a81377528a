#pragma once

#include <cmath>

#include "kernels/math/portable.h"

namespace facet {

template <class T>
struct Vec2 {
  T x = 0, y = 0;

  FACET_HD constexpr Vec2 operator+(Vec2 b) const { return {x + b.x, y + b.y}; }
  FACET_HD constexpr Vec2 operator-(Vec2 b) const { return {x - b.x, y - b.y}; }
  FACET_HD constexpr Vec2 operator*(T s) const { return {x * s, y * s}; }
  // Turned a quarter anticlockwise.
  FACET_HD constexpr Vec2 Left() const { return {-y, x}; }

  FACET_HD friend constexpr T Dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
  FACET_HD friend constexpr T Cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
  FACET_HD friend T Norm(Vec2 a) { return std::sqrt(Dot(a, a)); }
  // Zero becomes the x axis.
  FACET_HD friend Vec2 Direction(Vec2 a) {
    const T norm = Norm(a);
    return norm > 0 ? a * (1 / norm) : Vec2{1, 0};
  }
};

using Vec2f = Vec2<float>;
using Vec2d = Vec2<double>;

template <class T>
struct Box2 {
  Vec2<T> low{kHuge, kHuge}, high{-kHuge, -kHuge};

  FACET_HD void Add(Vec2<T> p) { *this += {p, p}; }
  FACET_HD void operator+=(const Box2& b) {
    low = {Min(low.x, b.low.x), Min(low.y, b.low.y)};
    high = {Max(high.x, b.high.x), Max(high.y, b.high.y)};
  }
  FACET_HD bool Overlaps(const Box2& b, T margin) const {
    return low.x <= b.high.x + margin && b.low.x <= high.x + margin && low.y <= b.high.y + margin &&
           b.low.y <= high.y + margin;
  }
};

// The mean and the long axis of some points. Give them relative to one of their number, to keep the precision.
template <class T>
class Scatter2 {
 public:
  FACET_HD void Add(Vec2<T> p) { count_ += 1, sum_ = sum_ + p, xx_ += p.x * p.x, xy_ += p.x * p.y, yy_ += p.y * p.y; }
  FACET_HD Vec2<T> Mean() const { return sum_ * (1 / count_); }
  FACET_HD Vec2<T> LongAxis() const {
    const Vec2<T> mean = Mean();
    const Vec2<T> doubled =
        Direction(Vec2<T>{xx_ - sum_.x * mean.x - yy_ + sum_.y * mean.y, 2 * (xy_ - sum_.x * mean.y)});
    return Direction(doubled.x >= 0 ? Vec2<T>{1 + doubled.x, doubled.y} : Vec2<T>{doubled.y, 1 - doubled.x});
  }

 private:
  Vec2<T> sum_;
  T count_ = 0, xx_ = 0, xy_ = 0, yy_ = 0;
};

}  // namespace facet
