#include <iostream>

#include "core/segmenter.h"

int main() {
  std::vector<std::array<float, 3>> floor(10'000);
  for (int i = 0; i < 10'000; ++i) floor[i] = {i % 100 * 0.02F, i * 0.0002F, -1};

  const auto device = facet::OpenCpu();
  const auto segmenter = device->NewSegmenter();
  const auto result = segmenter.ok() ? (*segmenter)->Segment(facet::FrameOf(floor)) : segmenter.status();
  if (!result.ok()) {
    std::cerr << result.status() << '\n';
    return 1;
  }
  std::cout << result->regions.size() << " region, " << result->labels.size() << " labels\n";
}
