// The first byte chooses the file's name, and the rest is the file. Run by tests/client/fuzz.

#include <cstdlib>

#include "client/formats/read.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace facet::formats;
  constexpr std::array kNames = {"a.pcd", "a.ply", "a.las", "a.txt", "a.pts", "a.bin"};
  if (size == 0) return 0;
  const auto cloud = ParseCloud(Bytes::Own(std::vector(data + 1, data + size)), kNames[data[0] % kNames.size()]);
  if (!cloud.ok()) return 0;
  if (cloud->height == 0 || cloud->points % cloud->height != 0) std::abort();
  // Touches every byte that a field views, for the sanitizer to check.
  std::string records(cloud->points * RecordSize(cloud->fields), '\0');
  Interleave(cloud->fields, 0, cloud->points, records.data());
  cloud->PackedPositions();
  return 0;
}
