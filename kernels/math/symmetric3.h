#pragma once

#include "kernels/math/vec3.h"

namespace facet {

template <class T>
struct Symmetric3 {
  T xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;

  FACET_HD static constexpr Symmetric3 Outer(Vec3<T> v) {
    return {v.x * v.x, v.y * v.y, v.z * v.z, v.x * v.y, v.x * v.z, v.y * v.z};
  }
  FACET_HD static constexpr Symmetric3 Diagonal(T d) { return {d, d, d, 0, 0, 0}; }

  template <class U>
  FACET_HD constexpr Symmetric3<U> As() const {
    return {U(xx), U(yy), U(zz), U(xy), U(xz), U(yz)};
  }
  FACET_HD constexpr Symmetric3 operator+(const Symmetric3& b) const {
    return {xx + b.xx, yy + b.yy, zz + b.zz, xy + b.xy, xz + b.xz, yz + b.yz};
  }
  FACET_HD constexpr Symmetric3 operator-(const Symmetric3& b) const {
    return {xx - b.xx, yy - b.yy, zz - b.zz, xy - b.xy, xz - b.xz, yz - b.yz};
  }
  FACET_HD constexpr Symmetric3 operator*(T s) const { return {xx * s, yy * s, zz * s, xy * s, xz * s, yz * s}; }
  FACET_HD constexpr Symmetric3& operator+=(const Symmetric3& b) { return *this = *this + b; }
  FACET_HD constexpr Vec3<T> operator*(Vec3<T> v) const {
    return {xx * v.x + xy * v.y + xz * v.z, xy * v.x + yy * v.y + yz * v.z, xz * v.x + yz * v.y + zz * v.z};
  }
  FACET_HD constexpr T Trace() const { return xx + yy + zz; }
  // For a covariance, the variance along a unit vector.
  FACET_HD constexpr T Along(Vec3<T> v) const { return Dot(v, *this * v); }
};

template <class T>
struct Spectrum {
  T largest = 0, middle = 0, smallest = 0;
};

// The eigenvalues of a positive semi-definite matrix, in closed form. The cubic's best separated root comes from
// Newton's method on 4c^3 - 3c = r, which stands in for cos(acos(r) / 3).
template <class T>
FACET_HD Spectrum<T> Eigenvalues(const Symmetric3<T>& matrix) {
  constexpr T kTiny = T(1e-30);
  const T mean = Max(matrix.Trace() * T(1. / 3), kTiny);
  const Symmetric3<T> b = matrix * (1 / mean) - Symmetric3<T>::Diagonal(1);
  const T p2 =
      (b.xx * b.xx + b.yy * b.yy + b.zz * b.zz) * T(1. / 6) + (b.xy * b.xy + b.xz * b.xz + b.yz * b.yz) * T(1. / 3);
  const T p = std::sqrt(p2);
  const T det =
      b.xx * (b.yy * b.zz - b.yz * b.yz) - b.xy * (b.xy * b.zz - b.yz * b.xz) + b.xz * (b.xy * b.yz - b.yy * b.xz);
  const T r = Min(std::abs(det) / Max(2 * p * p2, kTiny), T(1));
  T c = T(0.8660254) + r * (T(0.1612) - r * T(0.0272254));
  c -= (c * (4 * c * c - 3) - r) / (12 * c * c - 3);
  if constexpr (sizeof(T) == 8) c -= (c * (4 * c * c - 3) - r) / (12 * c * c - 3);
  const T apart = std::sqrt(Max(3 * (1 - c * c), T(0))) * p;
  const T lone = 2 * c * p;
  const bool lone_is_largest = det >= 0;
  const T high = lone_is_largest ? lone : c * p + apart;
  const T middle = lone_is_largest ? apart - c * p : c * p - apart;
  const T low = lone_is_largest ? -apart - c * p : -lone;
  return {Max(1 + high, T(0)) * mean, Max(1 + middle, T(0)) * mean, Max(1 + low, T(0)) * mean};
}

// A unit eigenvector for an eigenvalue of a positive semi-definite matrix; any one, where there is a choice.
template <class T>
FACET_HD Vec3<T> Eigenvector(const Symmetric3<T>& matrix, T eigenvalue) {
  const Symmetric3<T> m = (matrix - Symmetric3<T>::Diagonal(eigenvalue)) * (1 / Max(matrix.Trace(), T(1e-30)));
  const Vec3<T> a{m.xx, m.xy, m.xz}, b{m.xy, m.yy, m.yz}, c{m.xz, m.yz, m.zz};
  const auto longer = [](Vec3<T> u, Vec3<T> v) { return SquaredNorm(u) >= SquaredNorm(v) ? u : v; };
  const Vec3<T> across = longer(longer(Cross(a, b), Cross(a, c)), Cross(b, c));
  if (SquaredNorm(across) > T(sizeof(T) == 8 ? 1e-24 : 1e-12)) return Normalized(across);
  const Vec3<T> row = longer(longer(a, b), c);
  return SquaredNorm(row) > T(1e-12) ? Perpendicular(row) : Vec3<T>{0, 0, 1};
}

}  // namespace facet
