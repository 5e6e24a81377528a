#pragma once

#include <vector>

#include "core/clustering/contact.h"
#include "core/clustering/shape.h"
#include "core/planes/curvature.h"

namespace facet {

struct Surfaces {
  std::vector<Index> numbers;  // Each facet's surface, or kNone.
  std::vector<Shape> shapes;
};

// A real wall is warped and a mug is round, so either comes out as several facets, each flat within the noise. A
// boundary inside a surface costs its length times its squared discontinuity, up to 2, where 1 is the least step or
// crease that counts; one between surfaces costs its length. Facets are joined while that lowers the cost. So a kerb
// parts road from pavement even where a driveway joins them, since the whole boundary is weighed.
Surfaces JoinFacets(const std::vector<Facet>& facets, const std::vector<QuadricSums>& quadrics,
                    const std::vector<Contact<Boundary>>& boundaries, const NoiseModel& model);

// Joins groups, the greatest saving first, while the savings on the boundary between two add up to more than 0.
Forest JoinWhileCheaper(std::size_t count, std::vector<Contact<double>> savings);

}  // namespace facet
