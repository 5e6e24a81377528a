#include "sim/truth.h"

namespace facet::sim {
namespace {

constexpr double kStep = 0.02;
constexpr double kHair = 0.001;

// How much of a face's rim runs along the other face where both can be seen.
double RimAlong(const World& world, const Face& face, const Face& other) {
  const OpenSpace open(world, face), other_open(world, other);
  const std::vector<Vec3d> corners = face.corners();
  double length = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3d side = corners[(i + 1) % corners.size()] - corners[i];
    const Vec3d inward = Cross(face.normal(), Normalized(side)) * kHair, lift = face.normal() * kHair;
    const int steps = static_cast<int>(std::ceil(Norm(side) / kStep));
    for (int step = 0; step < steps; ++step) {
      const Vec3d rim = corners[i] + side * ((step + 0.5) / steps);
      const auto meets = [&](Vec3d probe) {
        const Vec3d opposite = other.Nearest(probe, kHair);
        return Norm(opposite - rim) < 4 * kHair && other_open.Shows(opposite);
      };
      // At a ramp's foot, the floor shows only beyond the rim.
      if (open.Contains(rim + inward + lift) && (meets(rim + inward + lift) || meets(rim - inward + lift)))
        length += Norm(side) / steps;
    }
  }
  return length;
}

}  // namespace

std::vector<double> PlaneAreas(const World& world) {
  std::vector<double> areas(world.planes + 1);
  for (const Face& face : world.faces) areas[face.plane] += face.area() * VisibleShare(world, face, 10'000);
  return areas;
}

std::map<std::pair<std::int32_t, std::int32_t>, double> Contacts(const World& world) {
  std::map<std::pair<std::int32_t, std::int32_t>, double> rims, contacts;
  for (const Face& face : world.faces) {
    for (const Face& other : world.faces) {
      const Sphere a = face.bounds(), b = other.bounds();
      if (face.plane == other.plane || Norm(a.centre - b.centre) > a.radius + b.radius) continue;
      rims[{face.plane, other.plane}] += RimAlong(world, face, other);
    }
  }
  for (const auto& [pair, length] : rims) {
    if (length <= 2 * kStep) continue;
    double& contact = contacts[{Min(pair.first, pair.second), Max(pair.first, pair.second)}];
    contact = Max(contact, length);
  }
  return contacts;
}

std::int32_t PlaneAt(const World& world, Vec3d point) {
  for (const Face& face : world.faces) {
    if (Norm(face.Nearest(point) - point) < kHair && OpenSpace(world, face).Shows(point)) return face.plane;
  }
  return 0;
}

}  // namespace facet::sim
