#include "core/refine/planarity.h"

namespace facet {
namespace {

constexpr float kPlainTurn = 25.f;
constexpr float kBodyTurn = 45.f;
constexpr float kFaceTurn = 12.f;
constexpr float kFaceShare = 0.15f;  // Of its body's points.
constexpr float kFaceOverEven = 0.6f;
constexpr float kMajorShare = 0.03f;   // Of all points. A wall or a road that large gets twice the leeway.
constexpr float kClutterShare = 0.2f;  // Of a surface's points.

std::vector<bool> FindCurved(const std::vector<Surface>& surfaces, const BorderList& borders, double points) {
  std::vector<Surface> bodies = surfaces;
  Forest forest(surfaces.size());
  for (const auto& [first, second, border] : borders) {
    const Index a = forest.Find(first), b = forest.Find(second);
    if (a == b || !border.IsMostly(border.smooth)) continue;
    forest.Attach(b, a);
    bodies[a] = bodies[a] + bodies[b];
  }
  std::vector<bool> curved(surfaces.size());
  for (Index f = 0; f < surfaces.size(); ++f) {
    const Surface &surface = surfaces[f], &body = bodies[forest.Find(f)];
    const bool major = surface.points() > kMajorShare * points;
    // No worse than the sensor makes any plane, unless the warp was measured on a pillar's own strips.
    if (major && surface.fit.variance.smallest < Square(2 * surface.warp) && body.Turn() < 2 * kBodyTurn) continue;
    const bool leeway = major || surface.Stoutness() < 0.6 * kStout;
    // A piece of an even curve turns by at least its share of the whole; a face beside a rounded corner does not.
    const double share = surface.points() / Max(body.points(), 1.);
    const bool flat_face = (share > kFaceShare && surface.Turn() < kFaceTurn) ||
                           ((major || share > kFaceShare) && surface.Turn() < kFaceOverEven * share * body.Turn());
    curved[f] = surface.Turn() > (leeway ? 2 : 1) * kPlainTurn || (body.Turn() > kBodyTurn && !flat_face);
  }
  return curved;
}

}  // namespace

std::vector<bool> FindPlanar(const std::vector<Surface>& surfaces, const BorderList& borders, double points) {
  const std::vector<bool> curved = FindCurved(surfaces, borders, points);
  const auto doubtful = [&](Index f) {
    return curved[f] || surfaces[f].Stoutness() > (surfaces[f].points() > kMajorShare * points ? 2 : 1) * kStout;
  };
  std::vector<double> clutter(surfaces.size());
  for (const auto& [a, b, border] : borders) {
    if (doubtful(a)) clutter[b] += border.seam.points;
    if (doubtful(b)) clutter[a] += border.seam.points;
  }
  std::vector<bool> planar(surfaces.size());
  for (Index f = 0; f < surfaces.size(); ++f) {
    const bool in_clutter = clutter[f] + surfaces[f].loose > kClutterShare * surfaces[f].points();
    planar[f] = !curved[f] && surfaces[f].Stoutness() < 3 * kStout && !(in_clutter && doubtful(f));
  }
  return planar;
}

}  // namespace facet
