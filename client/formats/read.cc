#include "client/formats/read.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "absl/cleanup/cleanup.h"
#include "client/formats/parsing.h"

namespace facet::formats {
namespace {

// Mapped, so that a bad header is refused without reading what follows it.
Bytes OpenFile(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) Refuse(std::generic_category().message(errno));
  const absl::Cleanup close_file = [=] { close(file); };
  struct stat status = {};
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) {
    const std::size_t size = status.st_size;
    void* mapping = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (mapping == MAP_FAILED) Refuse(std::generic_category().message(errno));
    return {{static_cast<const char*>(mapping), size}, {mapping, [=](void* start) { munmap(start, size); }}};
  }
  if (S_ISCHR(status.st_mode)) Refuse("a device, not a file");
  std::string piped;
  std::array<char, 1 << 16> block;
  for (ssize_t got = 0; (got = read(file, block.data(), block.size())) != 0; piped.append(block.data(), got)) {
    if (got < 0) Refuse(std::generic_category().message(errno));
  }
  return Bytes::Own(std::move(piped));
}

Cloud ReadFloats(const Bytes& file, std::string_view format, std::initializer_list<const char*> names) {
  Cloud cloud;
  for (const char* name : names) cloud.fields.push_back({.name = name});
  const std::size_t record = RecordSize(cloud.fields);
  cloud.points = file.view.size() / record;
  if (file.view.size() % record != 0) {
    Refuse("truncated at byte ", file.view.size(), ", or not ", format, " file, which has ", record,
           " bytes a point (.bin is KITTI and .pcd.bin is nuScenes)");
  }
  ViewRecords(cloud.fields, file);
  return cloud;
}

// One nuScenes file in four has a size that KITTI's could have too. Its fifth floats, ring numbers, give it away.
Cloud ReadKitti(const Bytes& file) {
  constexpr std::size_t kNuScenesRecord = 20;
  if (file.view.size() % kNuScenesRecord == 0) {
    const Field fifth{.stride = kNuScenesRecord, .bytes = file.From(16)};
    const auto rings = Values<double>(fifth, std::min<std::size_t>(file.view.size() / kNuScenesRecord, 4096));
    const auto is_ring = [](double value) { return value >= 0 && value < 256 && value == std::floor(value); };
    if (rings.size() >= 32 && std::ranges::all_of(rings, is_ring) && std::ranges::max(rings) > 0) {
      Refuse("it seems to have five floats a point, as nuScenes has; if so, end its name in .pcd.bin");
    }
  }
  return ReadFloats(file, "a KITTI", {"x", "y", "z", "intensity"});
}

bool BeginsAsPcd(std::string_view text) {
  Lines lines(text.substr(0, 4096));
  while (lines.Next()) {
    const std::string line = Lower(lines.line());
    if (line.starts_with("fields ")) return true;
    if (!line.starts_with('#') && !line.starts_with("version ")) break;
  }
  return false;
}

Cloud Parse(const Bytes& file, const std::string& name) {
  if (name.ends_with(".pcd.bin")) return ReadFloats(file, "a nuScenes", {"x", "y", "z", "intensity", "ring"});
  if (name.ends_with(".bin")) return ReadKitti(file);
  if (name.ends_with(".mcap") || name.ends_with(".bag") || name.ends_with(".db3")) {
    Refuse("a ROS recording: segment it with facet-bag, from the Python package");
  }
  if (file.view.starts_with("LASF")) return ReadLas(file);
  const Bytes text = DecodeText(file);
  if (text.view.starts_with("ply\n") || text.view.starts_with("ply\r")) return ReadPly(text);
  if (BeginsAsPcd(text.view)) return ReadPcd(text);
  if (text.view.starts_with("version https://git-lfs")) Refuse("a Git LFS pointer, not the cloud: run git lfs pull");
  const bool has_header = name.ends_with(".pcd") || name.ends_with(".ply");
  if (has_header && file.view.empty()) Refuse("the file is empty");
  if (name.ends_with(".las") || name.ends_with(".laz")) return ReadLas(file);
  if (name.ends_with(".ply")) return ReadPly(text);
  if (name.ends_with(".pcd")) return ReadPcd(text);
  if (text.view.substr(0, 4096).find('\0') != std::string_view::npos) {
    Refuse("an unknown binary format; PCD, PLY, LAS, LAZ, KITTI, nuScenes and text are read");
  }
  return ReadTable(text, name.ends_with(".pts"));
}

std::vector<std::int32_t> ParseLabels(const Bytes& file) {
  const Bytes text = DecodeText(file);
  std::string labels;
  for (Lines lines(text.view); lines.Next();) {
    std::string_view word = Trim(lines.line());
    if (word.size() > 2 && word.starts_with('"') && word.ends_with('"')) word = word.substr(1, word.size() - 2);
    const bool heading = labels.empty() && word.find_first_of("+-0123456789") != 0;
    if (!heading && !word.starts_with('#')) lines.AppendValue(word, Scalar::kInt32, labels);
  }
  const std::size_t count = labels.size() / sizeof(std::int32_t);
  return Values<std::int32_t>({"", Scalar::kInt32, 1, sizeof(std::int32_t), {labels}}, count);
}

template <class Read>
auto NamingFile(const std::filesystem::path& path, Read read) -> absl::StatusOr<decltype(read())> {
  try {
    return read();
  } catch (const BadFile& error) {
    return absl::InvalidArgumentError(path.string() + ": " + error.what());
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError(path.string() + ": too large for this machine's memory");
  }
}

}  // namespace

absl::StatusOr<Cloud> ReadCloud(const std::filesystem::path& path) {
  return NamingFile(path, [&] { return Parse(OpenFile(path), Lower(path.string())); });
}

absl::StatusOr<Cloud> ParseCloud(const Bytes& file, const std::filesystem::path& name) {
  return NamingFile(name, [&] { return Parse(file, Lower(name.string())); });
}

bool HasCloudExtension(const std::filesystem::path& path) {
  constexpr std::array kExtensions = {".pcd",    ".ply", ".las", ".laz", ".bin", ".xyz", ".xyzn",
                                      ".xyzrgb", ".csv", ".tsv", ".pts", ".txt", ".asc"};
  return std::ranges::count(kExtensions, Lower(path.extension().string())) > 0;
}

absl::StatusOr<std::vector<std::int32_t>> ReadLabels(const std::filesystem::path& path) {
  return NamingFile(path, [&] { return ParseLabels(OpenFile(path)); });
}

}  // namespace facet::formats
