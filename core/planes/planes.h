#pragma once

#include "core/clustering/labelling.h"
#include "core/normals/voting.h"

namespace facet::FACET_BACKEND {

// Starts from the paper's clusters and lowers the cost in facet.h. In scene mode with a measured beta, outliers that
// lie in a neighbouring plane are taken back.
Labelling FindPlanes(Executor& executor, const Cloud& cloud, const Samples& samples, const Graph& graph,
                     const NoiseModel& noise, Span<Tensor> tensors, Partition clusters, Span<std::int32_t> verdicts,
                     const Options& options);

}  // namespace facet::FACET_BACKEND
