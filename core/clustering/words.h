#pragma once

#include "core/normals/voting.h"

namespace facet::FACET_BACKEND {

inline constexpr std::int8_t kNoWord = -1;

// Each sample's normal word: the nearest centre that k-means finds among a thousand of the normals.
Span<std::int8_t> AssignWords(Executor& executor, const Cloud& cloud, const Samples& samples, Span<Tensor> tensors,
                              const Options& options);

}  // namespace facet::FACET_BACKEND
