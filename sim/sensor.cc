#include <algorithm>

#include "sim/random.h"
#include "sim/scan.h"

namespace facet::sim {
namespace {

constexpr double kNoHit = 1e9;
constexpr double kMinRange = 0.15;
constexpr double kDepthEdge = 0.5;
constexpr int kTile = 16;

std::array<float, 3> ToFloats(Vec3d v) { return {float(v.x), float(v.y), float(v.z)}; }

struct Ray {
  Vec3d direction;  // In the world's frame.
  double range = kNoHit;
  Vec3d normal;
  std::int32_t label = 0;
  std::int32_t behind_rods = 0;  // The label if rods were transparent.

  bool Nearer(double distance) const { return distance > kMinRange && distance < range; }
};

std::vector<Ray> RaysOf(const Sensor& sensor, double yaw) {
  const double field = sensor.vertical_degrees * kPi / 180, pitch = sensor.pitch_degrees * kPi / 180;
  const bool camera = sensor.type == Sensor::Type::kDepthCamera;
  const double pixel = 2 * std::tan(field / 2) / sensor.rows;
  const Vec3d ahead = Turn(kX, yaw), left = Turn(kY, yaw);
  std::vector<Vec3d> sideways(sensor.columns);
  for (int c = 0; c < sensor.columns; ++c) {
    sideways[c] = camera ? left * (pixel * (sensor.columns / 2. - c - 0.5)) : Turn(ahead, 2 * kPi * c / sensor.columns);
  }
  std::vector<Ray> rays;
  rays.reserve(std::size_t(sensor.rows) * sensor.columns);
  for (int r = 0; r < sensor.rows; ++r) {
    const double above = sensor.rows / 2. - r - 0.5;
    const double elevation = camera ? pitch : pitch + field * above / sensor.rows;
    const double c = std::cos(elevation), s = std::sin(elevation);
    const Vec3d axis = ahead * c + kZ * s + (kZ * c - ahead * s) * (pixel * above);
    for (Vec3d side : sideways) rays.push_back({camera ? Normalized(axis + side) : side * c + kZ * s});
  }
  return rays;
}

// Neighbouring rays, and a cone around them that spares them the shapes it misses.
class Bundle {
 public:
  Bundle(Vec3d origin, const std::vector<Ray*>& rays) : origin_(origin), rays_(rays) {
    for (const Ray* ray : rays) axis_ += ray->direction;
    axis_ = Normalized(axis_);
    for (const Ray* ray : rays) cosine_ = Min(cosine_, Dot(axis_, ray->direction));
  }

  void Cast(const Face& face) const {
    if (Misses(face.bounds())) return;
    const Vec3d normal = face.normal(), from = origin_ - face.corner;
    const Vec3d u = face.u * (1 / SquaredNorm(face.u)), v = face.v * (1 / SquaredNorm(face.v));
    const double height = Dot(from, normal);
    for (Ray* ray : rays_) {
      const double range = -height / Dot(ray->direction, normal);
      if (!ray->Nearer(range)) continue;
      const Vec3d hit = from + ray->direction * range;
      const double a = Dot(hit, u), b = Dot(hit, v);
      if (Min(a, b) < -1e-12 || (face.triangle ? a + b : Max(a, b)) > 1 + 1e-12) continue;
      *ray = {ray->direction, range, height > 0 ? normal : -normal, face.plane, face.plane};
    }
  }

  void Cast(const Sphere& sphere) const {
    if (Misses(sphere)) return;
    for (Ray* ray : rays_) {
      if (CastRound(*ray, ray->direction, sphere.centre - origin_, sphere.radius, [](double) { return true; })) {
        ray->behind_rods = kCurved;
      }
    }
  }

  void Cast(const Rod& rod) const {
    const double length = Norm(rod.to - rod.from);
    if (Misses({(rod.from + rod.to) * 0.5, length / 2 + rod.radius})) return;
    const Vec3d axis = Normalized(rod.to - rod.from);
    const auto across = [&](Vec3d v) { return v - axis * Dot(v, axis); };
    for (Ray* ray : rays_) {
      CastRound(*ray, across(ray->direction), across(rod.from - origin_), rod.radius, [&](double range) {
        const double along = Dot(origin_ + ray->direction * range - rod.from, axis);
        return along >= 0 && along <= length;
      });
    }
  }

 private:
  bool Misses(const Sphere& bounds) const {
    const Vec3d to = bounds.centre - origin_;
    if (cosine_ <= 0) return false;
    return Norm(Cross(to, axis_)) * cosine_ - Dot(to, axis_) * std::sqrt(1 - Square(cosine_)) > bounds.radius;
  }

  // A rod is a sphere to a ray's part across its axis.
  template <class Accept>
  static bool CastRound(Ray& ray, Vec3d direction, Vec3d centre, double radius, Accept accept) {
    const double a = SquaredNorm(direction), b = Dot(direction, centre);
    const double discriminant = b * b - a * (SquaredNorm(centre) - radius * radius);
    if (discriminant <= 0) return false;
    const double range = (b - std::sqrt(discriminant)) / a;
    if (!ray.Nearer(range) || !accept(range)) return false;
    ray = {ray.direction, range, (direction * range - centre) * (1 / radius), kCurved, ray.behind_rods};
    return true;
  }

  Vec3d origin_, axis_;
  double cosine_ = 1;
  const std::vector<Ray*>& rays_;
};

void CastAll(const World& world, const Sensor& sensor, Vec3d origin, std::vector<Ray>& rays) {
  std::vector<Ray*> tile;
  for (int top = 0; top < sensor.rows; top += kTile) {
    for (int left = 0; left < sensor.columns; left += kTile) {
      tile.clear();
      for (int r = top; r < Min(top + kTile, sensor.rows); ++r) {
        for (int c = left; c < Min(left + kTile, sensor.columns); ++c) tile.push_back(&rays[r * sensor.columns + c]);
      }
      const Bundle bundle(origin, tile);
      for (const Face& face : world.faces) bundle.Cast(face);
      for (const Sphere& sphere : world.spheres) bundle.Cast(sphere);
      for (const Rod& rod : world.rods) bundle.Cast(rod);
    }
  }
}

// Numbers the connected patches of equal label in the sensor's image.
std::vector<std::int32_t> PiecesOf(const std::vector<Ray>& rays, const Sensor& sensor) {
  const int count = static_cast<int>(rays.size()), columns = sensor.columns;
  const bool wraps = sensor.type == Sensor::Type::kSpinningLidar;
  std::vector<std::int32_t> pieces(count);
  std::vector<int> reached;
  for (int seed = 0, piece = 0; seed < count; ++seed) {
    if (pieces[seed] != 0 || rays[seed].behind_rods <= 0) continue;
    pieces[seed] = ++piece;
    for (reached = {seed}; !reached.empty();) {
      const int i = reached.back(), column = i % columns;
      reached.pop_back();
      const int before = column > 0 ? i - 1 : wraps ? i + columns - 1 : i;
      const int after = column + 1 < columns ? i + 1 : wraps ? i - column : i;
      for (int j : {before, after, i - columns, i + columns}) {
        if (j < 0 || j >= count || pieces[j] != 0 || rays[j].behind_rods != rays[i].behind_rods) continue;
        pieces[j] = piece;
        reached.push_back(j);
      }
    }
  }
  return pieces;
}

}  // namespace

void Scan::Add(Vec3d point, Vec3d normal, std::int32_t label, std::int32_t piece) {
  points.push_back(ToFloats(point));
  normals.push_back(ToFloats(normal));
  labels.push_back(label);
  pieces.push_back(piece);
}

Sensor Sensor::WithoutOutliers() const {
  Sensor sensor = *this;
  sensor.shadows = sensor.strays = sensor.clumps = 0;
  return sensor;
}

Sensor Sensor::Flawless() const {
  Sensor sensor = WithoutOutliers();
  sensor.noise = sensor.noise_growth = sensor.dropouts = 0;
  return sensor;
}

Sensor SpinningLidar(int rows, int columns) { return {.rows = rows, .columns = columns}; }

Sensor OutdoorLidar(int rows, int columns) {
  return {.rows = rows, .columns = columns, .vertical_degrees = 28, .pitch_degrees = -11, .noise = 0.02};
}

Sensor DepthCamera(int rows, int columns) {
  return {Sensor::Type::kDepthCamera, rows, columns, 56, -15, 7, 0.001, 0.0012};
}

Scan Capture(const World& world, const Sensor& sensor, const Pose& pose, std::uint64_t seed) {
  std::vector<Ray> rays = RaysOf(sensor, pose.yaw);
  CastAll(world, sensor, pose.position, rays);
  const std::vector<std::int32_t> pieces = PiecesOf(rays, sensor);

  const Vec3d ahead = Turn(kX, pose.yaw), left = Turn(kY, pose.yaw);
  const auto local = [&](Vec3d v) { return Vec3d{Dot(v, ahead), Dot(v, left), v.z}; };
  Random random(seed);
  Scan scan;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Ray& ray = rays[i];
    if (ray.range > sensor.max_range || random.Chance(sensor.dropouts)) continue;
    const Vec3d direction = local(ray.direction);
    const Ray& beside = rays[i % sensor.columns > 0 ? i - 1 : i];
    const double jump = beside.label != ray.label && beside.range <= sensor.max_range ? beside.range - ray.range : 0;
    if (jump > kDepthEdge && random.Chance(sensor.shadows)) {
      scan.Add(direction * (ray.range + jump * random.Uniform(0.25, 0.75)), {}, kOutlier, kOutlier);
    } else if (random.Chance(sensor.strays)) {
      scan.Add(direction * (ray.range * random.Uniform(0.3, 0.8)), {}, kOutlier, kOutlier);
    } else {
      const double range = ray.range + random.Normal() * (sensor.noise + sensor.noise_growth * Square(ray.range));
      scan.Add(direction * range, local(ray.normal), ray.label, ray.label > 0 ? pieces[i] : ray.label);
    }
  }
  const std::size_t returns = scan.points.size();
  for (int clump = 0; clump < sensor.clumps && returns > 0; ++clump) {
    const auto [x, y, z] = scan.points[random.Below(returns)];
    const Vec3d centre = Vec3d{x, y, z} * random.Uniform(0.4, 0.7);
    for (auto n = 3 + random.Below(18); n > 0; --n) scan.Add(centre + random.Normal3() * 0.02, {}, kOutlier, kOutlier);
  }
  return scan;
}

Scan Capture(const World& world, const Sensor& sensor, std::uint64_t seed) {
  return Capture(world, sensor, {world.places.at("start") + kZ * 1.2}, seed);
}

Scan InWorldFrame(Scan scan, const Pose& pose) {
  const Vec3d ahead = Turn(kX, pose.yaw), left = Turn(kY, pose.yaw);
  for (auto& p : scan.points) p = ToFloats(pose.position + ahead * p[0] + left * p[1] + kZ * p[2]);
  for (auto& n : scan.normals) n = ToFloats(ahead * n[0] + left * n[1] + kZ * n[2]);
  return scan;
}

}  // namespace facet::sim
