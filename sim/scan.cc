#include "sim/scan.h"

namespace facet::sim {
namespace {

std::array<float, 3> ToFloats(Vec3d v) { return {float(v.x), float(v.y), float(v.z)}; }

}  // namespace

void Scan::Add(Vec3d point, Vec3d normal, std::int32_t label, std::int32_t piece) {
  points.push_back(ToFloats(point));
  normals.push_back(ToFloats(normal));
  labels.push_back(label);
  pieces.push_back(piece);
}

void Scan::AddClump(Vec3d centre, Random& random) {
  for (auto n = 3 + random.Below(18); n > 0; --n) Add(centre + random.Normal3() * 0.02, {}, kOutlier, kOutlier);
}

Scan InWorldFrame(Scan scan, const Pose& pose) {
  const Vec3d ahead = Turn(kX, pose.yaw), left = Turn(kY, pose.yaw);
  for (auto& p : scan.points) p = ToFloats(pose.position + ahead * p[0] + left * p[1] + kZ * p[2]);
  for (auto& n : scan.normals) n = ToFloats(ahead * n[0] + left * n[1] + kZ * n[2]);
  return scan;
}

}  // namespace facet::sim
