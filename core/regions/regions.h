#pragma once

#include "core/clustering/labelling.h"
#include "core/result.h"

namespace facet::FACET_BACKEND {

struct LabelledCloud {
  Cloud cloud;
  Span<std::int32_t> labels;  // One for each of the cloud's points.
  Groups regions;             // The points of the region whose id is r + 1. In scratch memory.
};

// The final regions, numbered by falling size.
struct Regions {
  std::vector<Region> planes;  // Each with its id, size and fitted plane. A normal may have either sign.
  std::vector<Shape> shapes;
  std::vector<GroupPair> neighbouring;  // By id less one: those whose samples are linked.
  PointCounts counts;
  LabelledCloud labelled;
  Partition samples;
};

// Fits a plane to each group of a labelling, whose memory it takes over, and drops those with too few points. `noise`
// is the typical one, in the cloud's unit.
Regions DescribeRegions(Executor& executor, const Cloud& cloud, const Graph& graph, const Labelling& labelling,
                        Index min_points, double noise);

}  // namespace facet::FACET_BACKEND
