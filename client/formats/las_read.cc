#include <cmath>

#include "client/formats/laz.h"
#include "client/formats/parsing.h"

// Offsets are those of the ASPRS LAS 1.4 specification, which extends the earlier versions.
namespace facet::formats {
namespace {

constexpr std::size_t kShortestHeader = 227;
constexpr std::size_t kLas14Header = 375;

constexpr std::array<LasFormat, 11> kFormats = {{{20, 0, 0, 0},
                                                 {28, 20, 0, 0},
                                                 {26, 0, 20, 0},
                                                 {34, 20, 28, 0},
                                                 {57, 20, 0, 0},
                                                 {63, 20, 28, 0},
                                                 {30, 22, 0, 0},
                                                 {36, 22, 30, 0},
                                                 {38, 22, 30, 36},
                                                 {59, 22, 0, 0},
                                                 {67, 22, 30, 36}}};

Field Scaled(const Field& field, std::size_t points, double scale, double offset) {
  std::vector<double> values = Values<double>(field, points);
  for (double& value : values) value = value * scale + offset;
  return Field::Of(field.name, std::move(values));
}

void AddStandardFields(const Field& record, const LasFormat& layout, Cloud& cloud) {
  const auto add = [&](const char* name, Scalar type, std::size_t offset) {
    cloud.fields.push_back(record.Part(name, type, offset));
  };
  const auto add_bits = [&](const char* name, std::size_t offset, int shift, int bits) {
    auto values = Values<std::uint8_t>(record.Part(name, Scalar::kUint8, offset), cloud.points);
    for (std::uint8_t& value : values) value = value >> shift & ((1 << bits) - 1);
    cloud.fields.push_back(Field::Of(name, std::move(values)));
  };
  const bool extended = layout.extended();
  const int return_bits = extended ? 4 : 3;
  add("intensity", Scalar::kUint16, 12);
  add_bits("return_number", 14, 0, return_bits);
  add_bits("number_of_returns", 14, return_bits, return_bits);
  add_bits("scan_direction_flag", extended ? 15 : 14, 6, 1);
  add_bits("edge_of_flight_line", extended ? 15 : 14, 7, 1);
  add_bits("classification", extended ? 16 : 15, 0, extended ? 8 : 5);
  add_bits("classification_flags", 15, extended ? 0 : 5, extended ? 4 : 3);
  if (extended) add_bits("scanner_channel", 15, 4, 2);
  extended ? add("scan_angle", Scalar::kInt16, 18) : add("scan_angle_rank", Scalar::kInt8, 16);
  add("user_data", Scalar::kUint8, 17);
  add("point_source_id", Scalar::kUint16, extended ? 20 : 18);
  if (layout.time) add("gps_time", Scalar::kFloat64, layout.time);
  if (layout.colour) {
    add("red", Scalar::kUint16, layout.colour);
    add("green", Scalar::kUint16, layout.colour + 2);
    add("blue", Scalar::kUint16, layout.colour + 4);
  }
  if (layout.infrared) add("nir", Scalar::kUint16, layout.infrared);
}

// The descriptors in the "extra bytes" variable length record, if there is one.
std::string_view ExtraDescriptors(std::string_view file) {
  constexpr std::size_t kRecordHeader = 54;
  std::size_t offset = Load<std::uint16_t>(&file[94]);
  for (auto left = Load<std::uint32_t>(&file[100]); left > 0 && offset + kRecordHeader <= file.size(); --left) {
    const std::size_t length = Load<std::uint16_t>(&file[offset + 20]);
    if (file.substr(offset + 2).starts_with("LASF_Spec") && Load<std::uint16_t>(&file[offset + 18]) == 4) {
      return file.substr(offset + kRecordHeader, length);
    }
    offset += kRecordHeader + length;
  }
  return {};
}

void AddExtraFields(const Field& record, std::size_t offset, std::string_view descriptors, Cloud& cloud) {
  using enum Scalar;
  constexpr std::size_t kDescriptor = 192;
  constexpr std::array kTypes = {kUint8, kInt8, kUint16, kInt16, kUint32, kInt32, kUint64, kInt64, kFloat32, kFloat64};
  for (; descriptors.size() >= kDescriptor; descriptors.remove_prefix(kDescriptor)) {
    const auto type = Load<std::uint8_t>(&descriptors[2]);
    const auto options = Load<std::uint8_t>(&descriptors[3]);
    std::string name(descriptors.substr(4, 32));
    name.resize(std::min(name.size(), name.find('\0')));
    if (name.empty() || AxisNamed(name)) name.insert(0, "extra_");
    Field field = record.Part(name, type == 0 ? kUint8 : kTypes[(type - 1) % 10], offset);
    field.count = type == 0 ? options : (type - 1) / 10 + 1;
    if (offset + field.size() > record.stride) break;
    offset += field.size();
    if (type != 0 && field.count == 1 && (options & 24)) {
      field = Scaled(field, cloud.points, options & 8 ? Load<double>(&descriptors[112]) : 1,
                     options & 16 ? Load<double>(&descriptors[136]) : 0);
    }
    cloud.fields.push_back(std::move(field));
  }
  if (offset < record.stride) {
    cloud.fields.push_back({"extra_bytes", kUint8, record.stride - offset, record.stride, record.bytes.From(offset)});
  }
}

}  // namespace

Cloud ReadLas(const Bytes& file) {
  const std::string_view bytes = file.view;
  if (!bytes.starts_with("LASF")) Refuse("not a LAS file: it does not begin with \"LASF\"");
  const bool las14 = bytes.size() > 25 && bytes[25] >= 4;
  if (bytes.size() < (las14 ? kLas14Header : kShortestHeader))
    Refuse("truncated at byte ", bytes.size(), ", in the header");
  const auto data_offset = Load<std::uint32_t>(&bytes[96]);
  const std::size_t format = bytes[104] & 0x3F;
  const bool compressed = bytes[104] & 0xC0;
  const std::size_t stride = Load<std::uint16_t>(&bytes[105]);
  if (data_offset < kShortestHeader) Refuse("byte 96: the points cannot begin at byte ", data_offset);
  if (format >= kFormats.size()) Refuse("byte 104: unknown point format ", format);
  if (stride < kFormats[format].size) Refuse("byte 105: ", stride, " bytes are too few for point format ", format);

  Cloud cloud{.points = las14 ? Load<std::uint64_t>(&bytes[247]) : 0};
  if (cloud.points == 0) cloud.points = Load<std::uint32_t>(&bytes[107]);
  if (!compressed) RequireRecords(file, data_offset, cloud.points, stride);
  const Field record{
      .stride = stride,
      .bytes = compressed ? UnpackLaz(file, cloud.points, kFormats[format], stride) : file.From(data_offset)};
  for (int axis = 0; axis < 3; ++axis) {
    const auto scale = Load<double>(&bytes[131 + 8 * axis]);
    const auto offset = Load<double>(&bytes[155 + 8 * axis]);
    if (!std::isnormal(scale) || !std::isfinite(offset)) Refuse("byte ", 131 + 8 * axis, ": unusable scale or offset");
    const Field counts = record.Part(std::string(1, "xyz"[axis]), Scalar::kInt32, 4 * axis);
    cloud.fields.push_back(Scaled(counts, cloud.points, scale, offset));
  }
  AddStandardFields(record, kFormats[format], cloud);
  AddExtraFields(record, kFormats[format].size, ExtraDescriptors(bytes), cloud);
  Tidy(cloud);
  return cloud;
}

}  // namespace facet::formats
