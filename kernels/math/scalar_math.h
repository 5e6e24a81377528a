#pragma once

#include <cmath>

#include "kernels/math/bits.h"

// Maths libraries round differently from one processor to the next. These use only operations that IEEE 754 fixes,
// so every back end makes the same decisions.
namespace facet {

inline constexpr double kPi = 3.14159265358979323846;

// e^x for x <= 0, within 1e-6 + 1e-7 |x| of it, relatively.
FACET_HD inline float Exp(float x) {
  // The bits of negative floats rise with their size, and an integer minimum vectorises.
  const float twos = -BitCast<float>(Min(BitCast<int>(x) & 0x7fffffff, BitCast<int>(80.f))) * 1.44269504f;
  const int whole = static_cast<int>(twos - 0.5f);
  const float r = (twos - static_cast<float>(whole)) * 0.69314718f;
  const float series = 1 + r * (1 + r * (0.5f + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720))))));
  return series * BitCast<float>((whole + 127) << 23);
}

// The natural log of a positive, normal x, within 1e-9.
FACET_HD inline double Log(double x) {
  constexpr std::int64_t kSqrtHalf = 0x3fe6a09e667f3bcd;
  const auto bits = BitCast<std::int64_t>(x);
  const std::int64_t twos = (bits - kSqrtHalf) >> 52;
  const auto mantissa = BitCast<double>(bits - (twos << 52));
  const double s = (mantissa - 1) / (mantissa + 1);
  const double q = s * s;
  return static_cast<double>(twos) * 0.6931471805599453 +
         2 * s * (1 + q * (1. / 3 + q * (1. / 5 + q * (1. / 7 + q * (1. / 9)))));
}

// The angle in degrees, 0 to 90 and within 0.005, between two undirected lines with the given cosine.
FACET_HD inline float DegreesBetweenLines(float cosine) {
  const float c = Min(std::abs(cosine), 1.f);
  return std::sqrt(1 - c) * (1.5707288f + c * (-0.2121144f + c * (0.0742610f - c * 0.0187293f))) * 57.29578f;
}

// For thresholds; 0 to 90 degrees, within 1e-6.
FACET_HD constexpr double CosDegrees(double degrees) {
  const double q = Square(degrees * kPi / 180);
  return 1 - q / 2 * (1 - q / 12 * (1 - q / 30 * (1 - q / 56 * (1 - q / 90))));
}

// Well-mixed bits from a counter (the SplitMix64 finaliser), so that random draws need no shared state.
FACET_HD constexpr std::uint64_t Hash(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

}  // namespace facet
