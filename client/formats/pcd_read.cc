#include <lzf.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "client/formats/parsing.h"
#include "client/formats/type_names.h"

namespace facet::formats {
namespace {

constexpr std::uint64_t kMostValuesAPoint = 1 << 16;

// Each header line by its lower-case keyword, as a cursor that can still name the line.
class Header {
 public:
  // Leaves `lines` on the DATA line.
  explicit Header(Lines& lines) {
    while (!entries_.contains("data")) {
      if (!lines.Next()) lines.Refuse("the PCD header ends without a DATA line");
      std::string_view line = lines.line();
      const std::string keyword = Lower(TakeWord(line));
      if (ParseNumber(keyword)) lines.Refuse("numbers begin before the PCD header's DATA line");
      if (keyword[0] != '#') entries_.insert_or_assign(keyword == "columns" ? "fields" : keyword, lines);
    }
  }

  const Lines* Find(const std::string& keyword) const {
    const auto found = entries_.find(keyword);
    return found == entries_.end() ? nullptr : &found->second;
  }
  // The values of a line that has `count` of them, or `fallback` for each if there is no such line.
  std::vector<std::string_view> Values(const std::string& keyword, std::size_t count, std::string_view fallback) const {
    const Lines* line = Find(keyword);
    std::vector<std::string_view> values = line ? ValuesOf(*line) : std::vector(count, fallback);
    if (values.size() != count) line->Refuse(values.size(), " values where ", count, " are needed");
    return values;
  }
  std::optional<std::uint64_t> Count(const std::string& keyword) const {
    const Lines* line = Find(keyword);
    return line ? std::optional(line->Count(Values(keyword, 1, "")[0])) : std::nullopt;
  }
  static std::vector<std::string_view> ValuesOf(const Lines& lines) {
    std::string_view line = lines.line();
    TakeWord(line);
    return Words(line);
  }

 private:
  std::map<std::string, Lines> entries_;
};

std::vector<Field> ReadFields(const Header& header) {
  const Lines* line = header.Find("fields");
  if (!line) Refuse("the PCD header has no FIELDS line");
  const auto names = Header::ValuesOf(*line);
  if (names.empty()) line->Refuse("FIELDS names no field");
  const auto sizes = header.Values("size", names.size(), "4");
  const auto types = header.Values("type", names.size(), "F");
  const auto counts = header.Values("count", names.size(), "1");
  std::vector<Field> fields;
  std::uint64_t values = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto* type = std::ranges::find_if(kTypeNames, [&](const TypeNames& known) {
      return Lower(known.pcd) == Lower(types[i]) && std::to_string(SizeOf(known.scalar)) == sizes[i];
    });
    if (type == kTypeNames.end()) {
      Refuse("field ", Quote(names[i]), " has the unknown TYPE ", Quote(types[i]), " of SIZE ", Quote(sizes[i]));
    }
    const Lines& counts_line = header.Find("count") ? *header.Find("count") : *line;
    const std::uint64_t count = counts_line.Count(counts[i]);
    values += std::min(count, kMostValuesAPoint + 1);
    if (values > kMostValuesAPoint) counts_line.Refuse("more than ", kMostValuesAPoint, " values a point");
    fields.push_back({.name = std::string(names[i]), .type = type->scalar, .count = count});
  }
  return fields;
}

// POINTS decides. WIDTH and HEIGHT only organise the cloud, and some writers leave them 0.
void ReadShape(const Header& header, Cloud& cloud) {
  const std::uint64_t height = header.Count("height").value_or(1);
  std::uint64_t grid = 0;
  if (__builtin_mul_overflow(header.Count("width").value_or(0), height, &grid)) Refuse("WIDTH times HEIGHT overflows");
  if (!header.Find("points") && !header.Find("width")) Refuse("the PCD header has neither POINTS nor WIDTH");
  const std::uint64_t points = header.Count("points").value_or(0);
  cloud.points = points > 0 ? points : grid;
  if (grid > 0 && grid == cloud.points) cloud.height = height;
  if (grid > 0 && grid != cloud.points) {
    cloud.notes.push_back("WIDTH times HEIGHT is " + std::to_string(grid) + ", but POINTS, which was used, is " +
                          std::to_string(points));
  }
}

void ReadPose(const Header& header, Cloud& cloud) {
  const Lines* line = header.Find("viewpoint");
  if (!line) return;
  const auto values = header.Values("viewpoint", cloud.pose.size(), "");
  for (std::size_t i = 0; i < values.size(); ++i) {
    cloud.pose[i] = ParseNumber(values[i]).value_or(NAN);
    if (!std::isfinite(cloud.pose[i])) line->Refuse(Quote(values[i]), " is not a finite number");
  }
}

void ReadAscii(Lines& lines, Cloud& cloud) {
  // Survey coordinates are often declared float32 and printed with more digits than that holds.
  for (Field& field : cloud.fields) {
    if (AxisNamed(field.name) || field.name == "_") field.type = Scalar::kFloat64;
  }
  std::string records;
  for (std::size_t point = 0; point < cloud.points; ++point) {
    if (!lines.Next()) lines.Refuse("truncated after ", point, " of the ", cloud.points, " points promised");
    std::string_view line = lines.line();
    for (const Field& field : cloud.fields) {
      for (std::size_t i = 0; i < field.count; ++i) {
        const std::string_view word = TakeWord(line, true);
        lines.AppendValue(field.type < Scalar::kFloat32 && word == "nan" ? "0" : word, field.type, records);  // As PCL.
      }
    }
    if (!TakeWord(line, true).empty()) lines.Refuse("more values than the header describes");
  }
  if (lines.Next()) lines.Refuse("more rows than the ", cloud.points, " points promised");
  ViewRecords(cloud.fields, Bytes::Own(std::move(records)));
}

// Two sizes, then LZF data that holds one field after another.
void ReadCompressed(const Bytes& file, std::size_t offset, Cloud& cloud) {
  constexpr std::size_t kBestLzfRatio = 88;
  if (cloud.points == 0) return;
  if (file.view.size() < offset + 8) Refuse("truncated at byte ", file.view.size(), ", before the compressed data");
  const auto packed = Load<std::uint32_t>(&file.view[offset]);
  const auto size = Load<std::uint32_t>(&file.view[offset + 4]);
  if (file.view.size() - offset - 8 < packed) {
    Refuse("truncated at byte ", file.view.size(), ": the compressed data should end at byte ", offset + 8 + packed);
  }
  const auto holds_every_point = [&] {
    const std::size_t record = RecordSize(cloud.fields);
    return record > 0 && size % record == 0 && size / record == cloud.points;
  };
  if (!holds_every_point()) std::erase_if(cloud.fields, [](const Field& field) { return field.name == "_"; });
  if (!holds_every_point()) {
    Refuse("byte ", offset + 4, ": the header promises ", cloud.points, " points, but the data unpacks to ", size,
           " bytes");
  }
  if (size > packed * kBestLzfRatio) Refuse("byte ", offset, ": ", packed, " bytes cannot unpack to ", size);
  std::string columns(size, '\0');
  if (lzf_decompress(&file.view[offset + 8], packed, columns.data(), size) != size) {
    Refuse("the compressed data from byte ", offset + 8, " is corrupt");
  }
  Bytes rest = Bytes::Own(std::move(columns));
  for (Field& field : cloud.fields) {
    field.stride = field.size();
    field.bytes = rest;
    rest = rest.From(field.stride * cloud.points);
  }
}

}  // namespace

Cloud ReadPcd(const Bytes& file) {
  Lines lines(file.view);
  const Header header(lines);
  Cloud cloud{.fields = ReadFields(header)};
  ReadShape(header, cloud);
  ReadPose(header, cloud);
  const std::size_t offset = file.view.size() - lines.rest().size();
  const std::string encoding = Lower(header.Values("data", 1, "")[0]);
  if (encoding == "ascii") {
    ReadAscii(lines, cloud);
  } else if (encoding == "binary") {
    RequireRecords(file, offset, cloud.points, RecordSize(cloud.fields));
    ViewRecords(cloud.fields, file.From(offset));
    const std::string_view rest = file.view.substr(offset + cloud.points * RecordSize(cloud.fields));
    if (rest.find_first_not_of(std::string_view("\0\r\n", 3)) != rest.npos) {  // PCL pads with zeros.
      cloud.notes.push_back(std::to_string(rest.size()) +
                            " bytes follow the points that the header describes, and are ignored");
    }
  } else if (encoding == "binary_compressed") {
    ReadCompressed(file, offset, cloud);
  } else {
    lines.Refuse("DATA is ", Quote(encoding), ", not ascii, binary or binary_compressed");
  }
  Tidy(cloud);
  if (encoding == "ascii") NarrowPositions(cloud);
  return cloud;
}

}  // namespace facet::formats
