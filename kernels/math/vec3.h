#pragma once

#include <array>
#include <cmath>

#include "kernels/math/portable.h"

namespace facet {

template <class T>
struct Vec3 {
  T x = 0, y = 0, z = 0;

  template <class U>
  FACET_HD constexpr Vec3<U> As() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }
  FACET_HD constexpr T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  FACET_HD constexpr Vec3 operator+(Vec3 b) const { return {x + b.x, y + b.y, z + b.z}; }
  FACET_HD constexpr Vec3 operator-(Vec3 b) const { return {x - b.x, y - b.y, z - b.z}; }
  FACET_HD constexpr Vec3 operator-() const { return {-x, -y, -z}; }
  FACET_HD constexpr Vec3 operator*(T s) const { return {x * s, y * s, z * s}; }
  FACET_HD constexpr Vec3& operator+=(Vec3 b) { return *this = *this + b; }
  FACET_HD constexpr bool operator==(const Vec3& b) const { return x == b.x && y == b.y && z == b.z; }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

template <class T>
FACET_HD constexpr T Dot(Vec3<T> a, Vec3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
FACET_HD constexpr Vec3<T> Cross(Vec3<T> a, Vec3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class T>
FACET_HD constexpr T SquaredNorm(Vec3<T> a) {
  return Dot(a, a);
}
template <class T>
FACET_HD T Norm(Vec3<T> a) {
  return std::sqrt(Dot(a, a));
}
// Zero stays zero.
template <class T>
FACET_HD Vec3<T> Normalized(Vec3<T> a) {
  const T norm = Norm(a);
  return norm > 0 ? a * (1 / norm) : Vec3<T>{};
}
// Some unit vector at right angles to a, which is not zero.
template <class T>
FACET_HD Vec3<T> Perpendicular(Vec3<T> a) {
  return Normalized(std::abs(a.x) > std::abs(a.z) ? Vec3<T>{-a.y, a.x, 0} : Vec3<T>{0, -a.z, a.y});
}

inline Vec3d ToVec3(const std::array<double, 3>& a) { return {a[0], a[1], a[2]}; }
inline std::array<double, 3> ToArray(Vec3d a) { return {a.x, a.y, a.z}; }

}  // namespace facet
