#include <algorithm>
#include <charconv>
#include <cmath>

#include "client/formats/output_file.h"
#include "client/formats/write.h"

namespace facet::formats {
namespace {

constexpr int kLongestNumber = 20;

template <class Row, class Print>
absl::Status WriteRows(const std::filesystem::path& path, std::span<const Row> rows, Print print) {
  constexpr std::size_t kBlock = 1 << 18;
  OutputFile file(path);
  std::string block(kBlock + 4 * kLongestNumber, '\0');
  char* end = block.data();
  for (const Row& row : rows) {
    end = print(row, end);
    if (end < block.data() + kBlock) continue;
    file.Write({block.data(), end});
    end = block.data();
  }
  file.Write({block.data(), end});
  return file.Commit();
}

char* Print(auto number, char separator, char* out) {
  out = std::to_chars(out, out + kLongestNumber, number).ptr;
  *out = separator;
  return out + 1;
}

}  // namespace

absl::Status WriteLabels(const std::filesystem::path& path, std::span<const std::int32_t> labels) {
  return WriteRows(path, labels, [](std::int32_t label, char* out) { return Print(label, '\n', out); });
}

absl::Status WriteVectors(const std::filesystem::path& path, std::span<const std::array<float, 3>> vectors) {
  return WriteRows(path, vectors, [](const std::array<float, 3>& vector, char* out) {
    return Print(vector[2], '\n', Print(vector[1], ' ', Print(vector[0], ' ', out)));
  });
}

std::uint32_t LabelColour(std::int32_t label) {
  if (label <= 0) return label == 0 ? 0x8C8C8C : label == -1 ? 0xFF2020 : 0;
  constexpr double kGoldenStep = 0.381966011250105;
  const double hue = 0.4 + 5.1 * std::fmod(0.24 + label * kGoldenStep, 1.0);  // In sixths of a turn, short of red.
  const double value = std::array{0.76, 0.95, 0.86}[label % 3];
  const double saturation = label % 4 < 2 ? 0.68 : 0.48;
  const auto channel = [&](int phase) {
    const double k = std::fmod(phase + hue, 6.0);
    return static_cast<std::uint32_t>(255 * value * (1 - saturation * std::clamp(std::min(k, 4 - k), 0.0, 1.0)));
  };
  return channel(5) << 16 | channel(3) << 8 | channel(1);
}

}  // namespace facet::formats
