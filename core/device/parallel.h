#pragma once

#include <oneapi/tbb/parallel_for.h>

#include "kernels/math/portable.h"

namespace facet {

// Calls body(i) for each i below count, on several threads if that is worth waking them.
template <class Body>
void ForEachOnHost(std::size_t count, bool threaded, const Body& body) {
  if (threaded) return tbb::parallel_for(Index{0}, static_cast<Index>(count), body);
  for (Index i = 0; i < count; ++i) body(i);
}

}  // namespace facet
