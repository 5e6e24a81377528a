#pragma once

#include "core/navigation/travel.h"
#include "core/noise/model.h"
#include "core/region_graph/tracking.h"

namespace facet {

// Typical lengths of a cloud, in its unit. All zero for an empty one.
struct TypicalLengths {
  double beta = 0, sample_spacing = 0, scale = 0, noise = 0;
};

// One entry for each input point; empty unless asked for.
struct PerPoint {
  std::vector<std::int32_t> labels;
  std::vector<std::array<float, 3>> normals, saliencies;
  std::vector<std::int8_t> words;
};

// What the stages returned.
struct Findings {
  TypicalLengths lengths;
  NoiseModel noise;
  bool flat_scan = false;  // So no region was looked for.
  Index component_count = 0;
  std::vector<Component> components;
  PointCounts counts;
  std::optional<Vector3> viewpoint;
  Score score;
  RegionGraph graph;
  std::optional<Tracked> tracked;
  std::optional<Travel> travel;
  PerPoint per_point;
  std::vector<StageTime> timings;
};

// The only place where a result is written.
Result Report(const Frame& frame, const Options& options, Findings findings);

}  // namespace facet
