#include <algorithm>

#include "sim/image.h"
#include "sim/rays.h"
#include "sim/scan.h"

namespace facet::sim {
namespace {

constexpr double kDepthEdge = 0.5;
constexpr double kFlying = 0.03;

double Rounded(double value, double step) { return step > 0 ? std::round(value / step) * step : value; }

// One sensor at one pose, which adds sweeps to a scan.
class Scanner {
 public:
  Scanner(const World& world, const Sensor& sensor, const Pose& pose, std::uint64_t seed)
      : world_(world), sensor_(sensor), pose_(pose), random_(seed), effects_(~seed) {
    for (int row = 0; row < sensor.rows; ++row) {
      range_biases_.push_back(effects_.Normal() * sensor.beam_range_bias);
      tilts_.push_back(effects_.Normal() * Radians(sensor.beam_elevation_bias_degrees));
    }
  }

  Scan Run() {
    Scan scan;
    for (int sweep = 0; sweep < sensor_.sweeps; ++sweep) {
      const bool turns = sweep > 0 && sensor_.type == Sensor::Type::kSpinningLidar;
      AddSweep(pose_.yaw + (turns ? effects_.Uniform(0, 2 * kPi / sensor_.columns) : 0), scan);
    }
    const std::size_t returns = scan.points.size();
    for (int clump = 0; clump < sensor_.clumps && returns > 0; ++clump) {
      const auto [x, y, z] = scan.points[random_.Below(returns)];
      scan.AddClump(Vec3d{x, y, z} * random_.Uniform(0.4, 0.7), random_);
    }
    return scan;
  }

 private:
  void AddSweep(double yaw, Scan& scan) {
    // A point is reported along its beam's nominal direction, wherever the beam really went.
    Random same_draws = effects_;
    const std::vector<Ray> nominal = RaysOf(sensor_, yaw, same_draws);
    std::vector<Ray> rays = RaysOf(sensor_, yaw, effects_, tilts_);
    Cast(world_, sensor_, pose_.position, effects_, rays);
    if (first_sweep_.empty()) {
      first_sweep_ = rays;
      pieces_ = PiecesOf(rays, sensor_);
    }
    if (sensor_.edge_blur > 0) BlurEdges(rays);
    if (sensor_.snow > 0) AddSnow(rays);
    const std::vector<double> errors = sensor_.correlation > 0
                                           ? SmoothNoise(sensor_.rows, sensor_.columns, sensor_.correlation, effects_)
                                           : std::vector<double>();

    for (std::size_t i = 0; i < rays.size(); ++i) {
      const Ray& ray = rays[i];
      if (ray.range > sensor_.max_range || random_.Chance(sensor_.dropouts)) continue;
      const Vec3d direction = Local(nominal[i].direction);
      const Ray& beside = rays[i % sensor_.columns > 0 ? i - 1 : i];
      const bool edge = beside.label != ray.label && beside.range <= Max(sensor_.max_range, sensor_.backdrop);
      const double jump = edge ? beside.range - ray.range : 0;
      if (jump > kDepthEdge && random_.Chance(sensor_.shadows)) {
        scan.Add(direction * (ray.range + jump * random_.Uniform(0.25, 0.75)), {}, kOutlier, kOutlier);
      } else if (random_.Chance(sensor_.strays)) {
        scan.Add(direction * (ray.range * random_.Uniform(0.3, 0.8)), {}, kOutlier, kOutlier);
      } else {
        const double error = errors.empty() ? random_.Normal() : errors[i];
        const double range = Measured(ray, error, range_biases_[i / sensor_.columns]);
        scan.Add(direction * range, Local(ray.normal), ray.label, ray.label > 0 ? PieceAt(i, ray.label) : ray.label);
      }
    }
  }

  // `error` is in standard deviations.
  double Measured(const Ray& ray, double error, double bias) const {
    const double range = ray.range + error * (sensor_.noise + sensor_.noise_growth * Square(ray.range)) + bias;
    if (sensor_.depth_noise + sensor_.disparity_noise + sensor_.disparity_step + sensor_.depth_step == 0) return range;
    const double depth = range * DepthPerRange(ray) + error * sensor_.depth_noise;
    const double disparity = Rounded(1 / depth - error * sensor_.disparity_noise, sensor_.disparity_step);
    return Rounded(1 / Max(disparity, 1 / (2 * sensor_.max_range)), sensor_.depth_step) / DepthPerRange(ray);
  }

  void BlurEdges(std::vector<Ray>& rays) const {
    std::vector<double> depths, returns;
    for (const Ray& ray : rays) {
      returns.push_back(ray.range <= sensor_.max_range ? 1 : 0);
      depths.push_back(returns.back() * ray.range * DepthPerRange(ray));
    }
    const std::vector<double> sums = Blurred(depths, sensor_.columns, sensor_.edge_blur);
    const std::vector<double> weights = Blurred(returns, sensor_.columns, sensor_.edge_blur);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      if (returns[i] == 0) continue;
      const double depth = sums[i] / weights[i];
      rays[i].range = depth / DepthPerRange(rays[i]);
      if (std::abs(depth - depths[i]) > kFlying) rays[i] = {rays[i].direction, rays[i].range, {}, kOutlier};
    }
  }

  void AddSnow(std::vector<Ray>& rays) {
    for (Ray& ray : rays) {
      if (!effects_.Chance(sensor_.snow)) continue;
      double flake = 0.5;  // Plus a gamma variate of shape 3.
      for (int term = 0; term < 3; ++term) flake += effects_.Exponential(1.2);
      if (flake < ray.range) ray = {ray.direction, flake, {}, kOutlier};
    }
  }

  // A later sweep's ray lies between two of the first's. On a sliver that both missed, it is unlabelled.
  std::int32_t PieceAt(std::size_t i, std::int32_t label) const {
    if (sensor_.type == Sensor::Type::kDomeLidar) return label;
    const std::size_t next = (i + 1) % sensor_.columns > 0 ? i + 1 : i + 1 - sensor_.columns;
    for (std::size_t j : {i, next}) {
      if (first_sweep_[j].behind_rods == label) return pieces_[j];
    }
    return 0;
  }

  double DepthPerRange(const Ray& ray) const {
    return sensor_.type == Sensor::Type::kDepthCamera ? Dot(ray.direction, axis_) : 1;
  }
  Vec3d Local(Vec3d v) const { return {Dot(v, ahead_), Dot(v, left_), v.z}; }

  const World& world_;
  const Sensor& sensor_;
  const Pose pose_;
  const Vec3d ahead_ = Turn(kX, pose_.yaw), left_ = Turn(kY, pose_.yaw);
  const Vec3d axis_ = ahead_ * std::cos(Radians(sensor_.pitch_degrees)) + kZ * std::sin(Radians(sensor_.pitch_degrees));
  Random random_;   // White noise, dropouts, shadows, strays and clumps.
  Random effects_;  // The rest, apart, so that a bias leaves those as they were.
  std::vector<double> range_biases_, tilts_;
  std::vector<Ray> first_sweep_;
  std::vector<std::int32_t> pieces_;
};

}  // namespace

Sensor Sensor::WithoutOutliers() const {
  Sensor sensor = *this;
  sensor.shadows = sensor.strays = sensor.snow = sensor.edge_blur = sensor.clumps = 0;
  return sensor;
}

Sensor Sensor::Flawless() const {
  Sensor sensor{type, rows, columns, vertical_degrees, pitch_degrees, max_range};
  sensor.noise = sensor.dropouts = 0;
  sensor.sweeps = sweeps;
  return sensor.WithoutOutliers();
}

Sensor SpinningLidar(int rows, int columns) { return {.rows = rows, .columns = columns}; }

Sensor OutdoorLidar(int rows, int columns) {
  return {.rows = rows, .columns = columns, .vertical_degrees = 28, .pitch_degrees = -11, .noise = 0.02};
}

Sensor DepthCamera(int rows, int columns) {
  return {Sensor::Type::kDepthCamera, rows, columns, 56, -15, 7, 0.001, 0.0012};
}

Sensor IdealLidar(int beams, double low_degrees, double high_degrees, int columns) {
  const double field = (high_degrees - low_degrees) * beams / Max(beams - 1, 1);
  return Sensor{Sensor::Type::kSpinningLidar, beams, columns, field, (low_degrees + high_degrees) / 2}.Flawless();
}

Sensor IdealCamera(int rows, int columns, double focal, double pitch_degrees) {
  const double field = 2 * std::atan(rows / (2 * focal)) / Radians(1);
  return Sensor{Sensor::Type::kDepthCamera, rows, columns, field, pitch_degrees}.Flawless();
}

Scan Capture(const World& world, const Sensor& sensor, const Pose& pose, std::uint64_t seed) {
  return Scanner(world, sensor, pose, seed).Run();
}

Scan Capture(const World& world, const Sensor& sensor, std::uint64_t seed) {
  return Capture(world, sensor, {world.places.at("start") + kZ * 1.2}, seed);
}

}  // namespace facet::sim
