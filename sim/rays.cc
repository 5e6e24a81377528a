#include "sim/rays.h"

namespace facet::sim {
namespace {

constexpr double kMinRange = 0.15;
constexpr double kFan = Radians(270);
constexpr int kTile = 16;

bool Nearer(double range, const Ray& ray) { return range > kMinRange && range < ray.range; }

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
      if (!Nearer(range, *ray)) continue;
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

  void Cast(const Foliage& foliage, Random& random) const {
    if (Misses(foliage.ball)) return;
    const Vec3d centre = foliage.ball.centre - origin_;
    for (Ray* ray : rays_) {
      const double middle = Dot(ray->direction, centre);
      const double half_chord_squared = Square(middle) - SquaredNorm(centre) + Square(foliage.ball.radius);
      if (half_chord_squared <= 0) continue;
      const double half_chord = std::sqrt(half_chord_squared);
      const double range = Max(middle - half_chord, 0.) + random.Exponential(foliage.free_path);
      if (range < middle + half_chord && Nearer(range, *ray))
        *ray = {ray->direction, range, {}, kFoliage, ray->behind_rods};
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
    if (!Nearer(range, ray) || !accept(range)) return false;
    ray = {ray.direction, range, (direction * range - centre) * (1 / radius), kCurved, ray.behind_rods};
    return true;
  }

  Vec3d origin_, axis_;
  double cosine_ = 1;
  const std::vector<Ray*>& rays_;
};

}  // namespace

std::vector<Ray> RaysOf(const Sensor& sensor, double yaw, Random& random, std::span<const double> tilts) {
  using enum Sensor::Type;
  const double field = Radians(sensor.vertical_degrees), pitch = Radians(sensor.pitch_degrees);
  const double pixel = 2 * std::tan(field / 2) / sensor.rows;
  const Vec3d ahead = Turn(kX, yaw), left = Turn(kY, yaw);
  std::vector<Vec3d> around(sensor.columns);
  for (int c = 0; c < sensor.columns; ++c) around[c] = Turn(ahead, 2 * kPi * c / sensor.columns);

  std::vector<Ray> rays;
  rays.reserve(std::size_t(sensor.rows) * sensor.columns);
  for (int r = 0; r < sensor.rows; ++r) {
    const double above = sensor.rows / 2. - r - 0.5;
    const double nominal = sensor.type == kDepthCamera ? pitch : pitch + field * above / sensor.rows;
    const double elevation = nominal + (tilts.empty() ? 0 : tilts[r]);
    const double cosine = std::cos(elevation), sine = std::sin(elevation);
    const Vec3d axis = ahead * cosine + kZ * sine, upward = kZ * cosine - ahead * sine;
    for (int c = 0; c < sensor.columns; ++c) {
      if (sensor.type == kSpinningLidar) {
        rays.push_back({around[c] * cosine + kZ * sine});
      } else if (sensor.type == kDepthCamera) {
        rays.push_back(
            {Normalized(axis + upward * (pixel * above) + left * (pixel * (sensor.columns / 2. - c - 0.5)))});
      } else if (sensor.type == kNoddingLaser) {
        const double bearing = kFan * (1. * c / sensor.columns - 0.5);
        rays.push_back({axis * std::cos(bearing) + left * std::sin(bearing)});
      } else {
        const double rise = pitch + field * random.Uniform(-0.5, 0.5);
        rays.push_back({Turn(kX * std::cos(rise) + kZ * std::sin(rise), random.Uniform(0, 2 * kPi))});
      }
    }
  }
  return rays;
}

void Cast(const World& world, const Sensor& sensor, Vec3d origin, Random& random, std::vector<Ray>& rays) {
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
      for (const Foliage& foliage : world.foliage) bundle.Cast(foliage, random);
    }
  }
}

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

}  // namespace facet::sim
