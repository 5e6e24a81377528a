#include "client/formats/laz.h"

#include "client/formats/parsing.h"

#ifdef FACET_LASZIP

#include <laszip/laszip_api.h>

namespace facet::formats {
namespace {

// LASzip unpacks into a struct of its own. Waveform packets are left zero.
void PackRecord(const laszip_point& point, const LasFormat& format, std::size_t stride, char* record) {
  const auto put = [=](std::size_t offset, const auto& value) { std::memcpy(record + offset, &value, sizeof(value)); };
  const auto put_byte = [=](std::size_t offset, int value) { record[offset] = static_cast<char>(value); };
  const int scan_flags = point.scan_direction_flag << 6 | point.edge_of_flight_line << 7;
  put(0, std::array{point.X, point.Y, point.Z});
  put(12, point.intensity);
  put(17, point.user_data);
  if (format.extended()) {
    put_byte(14, point.extended_return_number | point.extended_number_of_returns << 4);
    put_byte(15, point.extended_classification_flags | point.extended_scanner_channel << 4 | scan_flags);
    put(16, point.extended_classification);
    put(18, point.extended_scan_angle);
    put(20, point.point_source_ID);
  } else {
    put_byte(14, point.return_number | point.number_of_returns << 3 | scan_flags);
    put_byte(15,
             point.classification | point.synthetic_flag << 5 | point.keypoint_flag << 6 | point.withheld_flag << 7);
    put(16, point.scan_angle_rank);
    put(18, point.point_source_ID);
  }
  if (format.time) put(format.time, point.gps_time);
  if (format.colour) put(format.colour, std::array{point.rgb[0], point.rgb[1], point.rgb[2]});
  if (format.infrared) put(format.infrared, point.rgb[3]);
  std::copy_n(point.extra_bytes, std::min<std::size_t>(point.num_extra_bytes, stride - format.size),
              record + format.size);
}

// The data begins with the offset of the chunk table that follows it, so a cut file is known before any is unpacked.
void RequireChunkTable(std::string_view file) {
  const std::size_t data = Load<std::uint32_t>(&file[96]);
  if (file.size() < data + 8) Refuse("truncated at byte ", file.size(), ", before the points");
  const auto table = Load<std::int64_t>(&file[data]);
  if (table > static_cast<std::int64_t>(file.size())) {
    Refuse("truncated at byte ", file.size(), ": the compressed points should end at byte ", table);
  }
  // LASzip crashes if it cannot allocate as many chunks as the table claims.
  const auto count_at = static_cast<std::size_t>(table) + 4;
  if (table > 0 && count_at + 4 <= file.size() && Load<std::uint32_t>(&file[count_at]) > file.size()) {
    Refuse("byte ", count_at, ": the chunk table is corrupt");
  }
}

}  // namespace

Bytes UnpackLaz(const Bytes& file, std::size_t points, const LasFormat& format, std::size_t stride) {
  if (points == 0) return {};
  RequireChunkTable(file.view);
  std::istringstream stream{std::string(file.view)};
  laszip_POINTER handle = nullptr;
  if (laszip_create(&handle)) Refuse("LASzip could not start");
  const std::shared_ptr<void> reader(handle, [](laszip_POINTER open) {
    laszip_close_reader(open);
    laszip_destroy(open);
  });
  const auto error = [&] {
    laszip_CHAR* text = nullptr;
    laszip_get_error(handle, &text);
    return Quote(text);
  };
  laszip_BOOL compressed = 0;
  laszip_point* point = nullptr;
  if (laszip_open_reader_stream(handle, stream, &compressed) || laszip_get_point_pointer(handle, &point)) {
    Refuse("LASzip cannot read the header: ", error());
  }
  std::string records;  // Grown point by point: the header's count is not to be trusted.
  for (std::size_t i = 0; i < points; ++i) {
    if (laszip_read_point(handle)) Refuse("truncated or corrupt after ", i, " of the ", points, " points promised");
    records.resize(records.size() + stride);
    PackRecord(*point, format, stride, &records[i * stride]);
  }
  return Bytes::Own(std::move(records));
}

}  // namespace facet::formats

#else

namespace facet::formats {

Bytes UnpackLaz(const Bytes&, std::size_t, const LasFormat&, std::size_t) {
  Refuse(
      "this build has no LASzip, which LAZ files need. Run client/formats/add-laszip in the source tree, then build "
      "again");
}

}  // namespace facet::formats

#endif
