#pragma once

#include <vector>

#include "core/clustering/contact.h"
#include "core/refine/part.h"
#include "core/refine/quadric.h"

namespace facet {

struct Surfaces {
  std::vector<Index> numbers;  // Each facet's surface, or kNone.
  std::vector<bool> planar;
};

// A real wall is warped and a mug is round, so either comes out as several facets, each flat within the noise. Facets
// that run into each other with no step and no crease are one surface: a plane if together they are nearly flat, or
// else a curved surface.
// In `seams`, one past the last facet stands for the samples in none.
Surfaces JoinSmoothly(const std::vector<Part>& facets, const std::vector<QuadricSums>& quadrics,
                      const std::vector<Contact<Seam>>& seams);

}  // namespace facet
