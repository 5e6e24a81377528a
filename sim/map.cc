#include <algorithm>
#include <set>

#include "sim/random.h"
#include "sim/scan.h"

namespace facet::sim {
namespace {

constexpr double kOutlierClearance = 0.3;
constexpr int kOutlierTries = 100;

// Draws from a world's faces, then its spheres, its rods and its foliage, by area.
class SurfaceSampler {
 public:
  SurfaceSampler(const World& world, const MapOptions& options, Random& random)
      : world_(world), noise_(options.noise), random_(random) {
    std::vector<double> density(world.planes + 1);
    for (double& d : density) d = 1 + random.Uniform(-options.unevenness, options.unevenness);
    for (const Face& face : world.faces) {
      Weigh(face.area() * density[face.plane]);
      open_.emplace_back(world, face);
    }
    for (const Sphere& sphere : world.spheres) Weigh(4 * kPi * Square(sphere.radius));
    for (const Rod& rod : world.rods) Weigh(2 * kPi * rod.radius * Norm(rod.to - rod.from));
    for (const Foliage& foliage : world.foliage) Weigh(4 * kPi * Square(foliage.ball.radius));
  }

  bool empty() const { return totals_.empty(); }

  // Adds nothing if the point drawn is hidden.
  void TryPoint(Scan& scan) {
    std::size_t i = Draw();
    if (i < world_.faces.size()) {
      const Face& face = world_.faces[i];
      const Vec3d point = PointOn(face);
      if (open_[i].Shows(point)) Add(scan, point, face.normal(), face.plane);
    } else if (i -= world_.faces.size(); i < world_.spheres.size()) {
      const Vec3d normal = Normalized(random_.Normal3());
      Add(scan, world_.spheres[i].centre + normal * world_.spheres[i].radius, normal, kCurved);
    } else if (i -= world_.spheres.size(); i < world_.rods.size()) {
      const Rod& rod = world_.rods[i];
      const Vec3d normal = Normalized(Cross(rod.to - rod.from, random_.Normal3()));
      Add(scan, rod.from + (rod.to - rod.from) * random_.Uniform() + normal * rod.radius, normal, kCurved);
    } else {
      const Sphere& ball = world_.foliage[i - world_.rods.size()].ball;
      const Vec3d outward = Normalized(random_.Normal3());
      Add(scan, ball.centre + outward * (ball.radius * std::cbrt(random_.Uniform())), {}, kFoliage);
    }
  }

  // Adds `count` outliers around a spot in front of a face, unless that spot is near any face.
  void TryOutliers(Scan& scan, std::size_t count) {
    const std::size_t i = Draw();
    if (i >= world_.faces.size()) return;
    const Vec3d foot = PointOn(world_.faces[i]);
    const Vec3d spot = foot + world_.faces[i].normal() * random_.Uniform(0.4, 1.5);
    const auto near = [&](const Face& face) { return Norm(face.Nearest(spot) - spot) < kOutlierClearance; };
    if (!open_[i].Shows(foot) || !open_[i].Contains(spot) || std::ranges::any_of(world_.faces, near)) return;
    for (; count > 0; --count) scan.Add(spot + random_.Normal3() * 0.02, {}, kOutlier, kOutlier);
  }

 private:
  void Weigh(double weight) { totals_.push_back(weight + (totals_.empty() ? 0 : totals_.back())); }
  std::size_t Draw() { return std::ranges::lower_bound(totals_, random_.Uniform(0, totals_.back())) - totals_.begin(); }
  Vec3d PointOn(const Face& face) {
    const double a = random_.Uniform();
    return face.At(a, random_.Uniform());
  }
  void Add(Scan& scan, Vec3d point, Vec3d normal, std::int32_t label) {
    scan.Add(point + random_.Normal3() * noise_, normal, label, label);
  }

  const World& world_;
  double noise_;
  Random& random_;
  std::vector<double> totals_;
  std::vector<OpenSpace> open_;
};

}  // namespace

Scan RegisteredMap(const World& world, const MapOptions& options, std::uint64_t seed) {
  Random random(seed);
  SurfaceSampler sampler(world, options, random);
  Scan scan;
  if (sampler.empty()) return scan;
  const auto outliers = static_cast<std::size_t>(options.outliers * options.points);
  for (std::size_t tries = outliers * kOutlierTries; tries > 0 && scan.points.size() < outliers; --tries) {
    sampler.TryOutliers(scan, Min(random.Chance(0.03) ? 3 + random.Below(18) : 1, outliers - scan.points.size()));
  }
  while (scan.points.size() < options.points) sampler.TryPoint(scan);
  return scan;
}

Scan SampleFaces(const World& world, double density, double noise, std::uint64_t seed) {
  Random random(seed);
  Scan scan;
  for (const Face& face : world.faces) {
    for (auto count = static_cast<std::size_t>(face.area() * density); count > 0; --count) {
      const double a = random.Uniform(), b = random.Uniform();
      scan.Add(face.At(a, b) + random.Normal3() * noise, face.normal(), face.plane, face.plane);
    }
  }
  return scan;
}

Scan SnappedToVoxels(const Scan& scan, double size) {
  std::set<std::array<double, 3>> occupied;
  Scan snapped;
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    std::array<double, 3> centre{};
    std::ranges::transform(scan.points[i], centre.begin(),
                           [=](float v) { return (std::floor(v / size) + 0.5) * size; });
    const auto [x, y, z] = scan.normals[i];
    if (occupied.insert(centre).second) snapped.Add(ToVec3(centre), {x, y, z}, scan.labels[i], scan.pieces[i]);
  }
  return snapped;
}

}  // namespace facet::sim
