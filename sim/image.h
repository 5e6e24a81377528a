#pragma once

#include <vector>

#include "sim/random.h"

// Images are stored row by row, and lengths are in pixels.
namespace facet::sim {

// A Gaussian blur, with the image mirrored at its borders.
std::vector<double> Blurred(const std::vector<double>& image, int columns, double sigma);

// Blurred white noise of unit variance. Pixels d apart have a correlation of exp(-d^2 / (4 sigma^2)).
std::vector<double> SmoothNoise(int rows, int columns, double sigma, Random& random);

}  // namespace facet::sim
