#pragma once

#include <optional>
#include <vector>

#include "core/noise/probe.h"

// What the probes reveal about the sensor that took a cloud.
namespace facet {

// Whether the spacing of the points grows with their range from this spot, as it does in a single scan from there.
bool SpacingGrowsFrom(std::vector<Probe> probes, Vec3f viewpoint);

// The range from a sensor whose position may be known only roughly.
struct Ranges {
  Vec3f centre;
  float least = 0;

  FACET_HD float To(Vec3f point) const { return std::sqrt(SquaredNorm(point - centre) + Square(least)) + 1e-20f; }
};

// For a scan whose viewpoint is unknown: from the middle of its densest tenth, if spacing grows away from there.
std::optional<Ranges> GuessRanges(std::vector<Probe> probes);

// Judges each probe's noise against the whole cloud's. What is far thicker than the rest is foliage or clutter, not
// noise, and a ribbon takes the thickness across it if that is ordinary. Returns the median noise, or 0 if there is no
// surface.
float VetNoise(std::vector<Probe>& probes);

// Gives every probe the spacing of a typical one that lies on a surface, so that a lone object sets the lengths however
// crowded the clumps around it are.
void MakeUniform(std::vector<Probe>& probes);

// The direction in which a depth camera's points fall on layers, if they seem to: the nearest points of most probes lie
// exactly in a plane, and all those planes are parallel.
std::optional<Vec3f> LayerDirection(const std::vector<Probe>& probes);

// Raises each probe's noise to what the gaps between the layers imply. `depths` are those of some points along the
// direction, and `sensor_depth` is that of the input's origin. A few levels far apart are real surfaces, such as the
// treads of a noiseless model, and change nothing.
void AddLayerNoise(Vec3f direction, std::vector<float> depths, float sensor_depth, std::vector<Probe>& probes);

}  // namespace facet
