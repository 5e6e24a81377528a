#include "sim/image.h"

#include <numeric>

namespace facet::sim {
namespace {

int Mirrored(int index, int size) {
  if (size == 1) return 0;
  const int folded = std::abs(index) % (2 * (size - 1));
  return folded < size ? folded : 2 * (size - 1) - folded;
}

// Returns the transpose, so that a second pass does the other axis.
std::vector<double> BlurRows(const std::vector<double>& image, int columns, const std::vector<double>& kernel) {
  const int rows = static_cast<int>(image.size()) / columns, reach = static_cast<int>(kernel.size()) / 2;
  std::vector<double> result(image.size()), padded(columns + 2 * reach);
  for (int r = 0; r < rows; ++r) {
    for (int c = -reach; c < columns + reach; ++c) padded[c + reach] = image[r * columns + Mirrored(c, columns)];
    for (int c = 0; c < columns; ++c) {
      result[c * rows + r] = std::inner_product(kernel.begin(), kernel.end(), padded.begin() + c, 0.);
    }
  }
  return result;
}

}  // namespace

std::vector<double> Blurred(const std::vector<double>& image, int columns, double sigma) {
  const int reach = static_cast<int>(std::lround(4 * sigma));
  std::vector<double> kernel;
  for (int d = -reach; d <= reach; ++d) kernel.push_back(std::exp(-0.5 * Square(d / sigma)));
  const double total = std::accumulate(kernel.begin(), kernel.end(), 0.);
  for (double& weight : kernel) weight /= total;
  return BlurRows(BlurRows(image, columns, kernel), static_cast<int>(image.size()) / columns, kernel);
}

std::vector<double> SmoothNoise(int rows, int columns, double sigma, Random& random) {
  std::vector<double> noise(std::size_t(rows) * columns);
  for (double& value : noise) value = random.Normal();
  noise = Blurred(noise, columns, sigma);
  const double rms = std::sqrt(std::inner_product(noise.begin(), noise.end(), noise.begin(), 0.) / noise.size());
  for (double& value : noise) value /= rms;
  return noise;
}

}  // namespace facet::sim
