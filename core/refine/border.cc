#include "core/refine/border.h"

namespace facet {
namespace {

constexpr float kFreeBend = 3.f;
constexpr float kBendOverTurn = 0.75f;
constexpr float kMaxSmoothBend = 50.f;
constexpr float kMaxStep = 1.5f;  // Over the sum of the two thicknesses.
constexpr float kStepOverSag = 0.1f;
constexpr float kIslandDistance = 3.f;  // Over the thickness.
constexpr float kTrimSize = 0.4f;       // Over the larger side's points.
constexpr float kTrimDistance = 0.4f;   // Both over beta.
constexpr float kTrimWidth = 0.8f;
constexpr float kMaxTrimBend = 30.f;

constexpr double kRadians = kPi / 180;

bool HasNoStep(const Surface& a, const Surface& b, const Seam& seam) {
  // A curved facet's rim stands off its plane.
  const double sag = (a.Turn() * a.Width() + b.Turn() * b.Width()) * kRadians;
  return StepAt(a, b, seam) <= kMaxStep * (a.Thickness() + b.Thickness()) + kStepOverSag * sag;
}

// A bump within a large surface's thickness, or a rounded edge that leaves its plane by about the point spacing.
bool IsTrim(const Surface& small, const Surface& large, const Seam& seam) {
  if (small.points() > kTrimSize * large.points() || seam.close < 0.1 * small.points()) return false;
  const double off = std::sqrt(small.part.moments.MeanSquareDistance(large.fit));
  if (small.points() * 20 < large.points() && off < kIslandDistance * large.Thickness()) return true;
  return off < kTrimDistance * large.Beta() && small.Width() < kTrimWidth * large.Beta() &&
         Bend(small, large) < kMaxTrimBend && HasNoStep(small, large, seam);
}

}  // namespace

double StepAt(const Surface& a, const Surface& b, const Seam& seam) {
  const Vec3d middle = seam.middles * (1 / seam.points);
  const double step = Dot(middle - a.fit.centroid, a.fit.normal) -
                      Dot(middle - b.fit.centroid, b.fit.normal) * std::copysign(1., Dot(a.fit.normal, b.fit.normal));
  // The planes may meet anywhere along the links.
  return std::abs(step) - Bend(a, b) * kRadians * seam.lengths / seam.points / 2;
}

Border JudgeBorder(const Surface& a, const Surface& b, const Seam& seam) {
  if (IsTrim(a, b, seam) || IsTrim(b, a, seam)) return {.seam = seam, .trim = seam.points};
  const double bend = Bend(a, b);
  const bool smooth = bend <= Min<double>(kFreeBend + kBendOverTurn * (a.Turn() + b.Turn()), kMaxSmoothBend) &&
                      MayContinue(a.part, b.part, seam) && HasNoStep(a, b, seam);
  return {.seam = seam, .smooth = smooth ? seam.points : 0};
}

}  // namespace facet
