#include "client/formats/write.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <sstream>

#include "client/formats/output_file.h"
#include "client/formats/parsing.h"
#include "client/formats/type_names.h"

namespace facet::formats {
namespace {

constexpr std::size_t kBlockBytes = 1 << 18;

template <class T>
Field View(std::span<const T> values) {
  return {.stride = sizeof(T), .bytes = {{reinterpret_cast<const char*>(values.data()), values.size_bytes()}}};
}

Field Colours(std::span<const std::int32_t> labels) {
  constexpr std::uint32_t kOpaque = 0xFF000000;
  constexpr std::uint32_t kLowest = -2;
  std::array<std::uint32_t, 4096> common;
  for (std::uint32_t i = 0; i < common.size(); ++i) common[i] = LabelColour(static_cast<std::int32_t>(i + kLowest));
  std::vector<std::uint32_t> colours(labels.size());
  std::ranges::transform(labels, colours.begin(), [&](std::int32_t label) {
    const std::uint32_t slot = label - kLowest;
    return kOpaque | (slot < common.size() ? common[slot] : LabelColour(label));
  });
  // PCL's point types declare their packed colour a float.
  return Field::Of("", std::move(colours)).Part("rgb", Scalar::kFloat32, 0);
}

std::vector<Field> ResultFields(const PointResults& results, std::size_t points, bool ply) {
  std::vector<Field> fields;
  const auto add_vectors = [&](std::span<const std::array<float, 3>> vectors, std::array<const char*, 3> names) {
    for (int i = 0; i < 3 && !vectors.empty(); ++i)
      fields.push_back(View(vectors).Part(names[i], Scalar::kFloat32, 4 * i));
  };
  if (results.labels.size() == points) {
    fields.push_back(Colours(results.labels));
    fields.push_back(View(results.labels).Part("label", Scalar::kInt32, 0));
  }
  add_vectors(results.normals, ply ? std::array{"nx", "ny", "nz"} : std::array{"normal_x", "normal_y", "normal_z"});
  add_vectors(results.saliencies, {"stick", "plate", "ball"});
  if (!results.words.empty()) fields.push_back(View(results.words).Part("word", Scalar::kInt8, 0));
  return fields;
}

// PLY has no packed colours, arrays or 64-bit integers.
std::vector<Field> AsPlyProperties(const std::vector<Field>& fields) {
  std::vector<Field> properties;
  for (const Field& field : fields) {
    if ((field.name == "rgb" || field.name == "rgba") && SizeOf(field.type) == 4 && field.count == 1) {
      properties.push_back(field.Part("red", Scalar::kUint8, 2));
      properties.push_back(field.Part("green", Scalar::kUint8, 1));
      properties.push_back(field.Part("blue", Scalar::kUint8, 0));
      if (field.name == "rgba") properties.push_back(field.Part("alpha", Scalar::kUint8, 3));
      continue;
    }
    for (std::size_t i = 0; i < field.count; ++i) {
      const std::string name = field.count == 1 ? field.name : field.name + '_' + std::to_string(i);
      const Field part = field.Part(name, field.type, i * SizeOf(field.type));
      if (NamesOf(field.type).ply.empty()) {  // In halves, since a double would round a time in nanoseconds.
        properties.push_back(part.Part(name + "_low", Scalar::kUint32, 0));
        properties.push_back(
            part.Part(name + "_high", field.type == Scalar::kInt64 ? Scalar::kInt32 : Scalar::kUint32, 4));
      } else {
        properties.push_back(part);
      }
    }
  }
  return properties;
}

void Append(const std::vector<Field>& added, bool coloured, std::vector<Field>& fields) {
  std::set<std::string> taken;
  if (coloured) taken = {"rgb", "rgba", "alpha"};  // Readers would take these for the colour.
  for (const Field& field : added) taken.insert(field.name);
  for (Field& field : fields) {
    while (!taken.insert(field.name).second) field.name.insert(0, "input_");
  }
  fields.insert(fields.end(), added.begin(), added.end());
}

std::string PlyHeader(const Cloud& cloud) {
  std::ostringstream header;
  header << "ply\nformat binary_little_endian 1.0\n";
  if (cloud.height > 1) {
    header << "obj_info num_cols " << cloud.points / cloud.height << "\nobj_info num_rows " << cloud.height << '\n';
  }
  header << "element vertex " << cloud.points << '\n';
  for (const Field& field : cloud.fields) header << "property " << NamesOf(field.type).ply << ' ' << field.name << '\n';
  header << cloud.mesh.header;
  if (cloud.Viewpoint()) {
    header << "element sensor 1\nproperty double view_px\nproperty double view_py\nproperty double view_pz\n";
  }
  header << "end_header\n";
  return header.str();
}

std::string PcdHeader(const Cloud& cloud, bool ascii) {
  std::ostringstream header;
  header.precision(15);
  const auto line = [&](const char* keyword, auto value) {
    header << '\n' << keyword;
    for (const Field& field : cloud.fields) header << ' ' << value(field);
  };
  header << "# .PCD v0.7\nVERSION 0.7";
  line("FIELDS", [](const Field& field) { return field.name; });
  line("SIZE", [](const Field& field) { return SizeOf(field.type); });
  line("TYPE", [](const Field& field) { return NamesOf(field.type).pcd; });
  line("COUNT", [](const Field& field) { return field.count; });
  header << "\nWIDTH " << cloud.points / cloud.height << "\nHEIGHT " << cloud.height << "\nVIEWPOINT";
  for (const double value : cloud.pose) header << ' ' << value;
  header << "\nPOINTS " << cloud.points << (ascii ? "\nDATA ascii\n" : "\nDATA binary\n");
  return header.str();
}

void WriteBinary(const Cloud& cloud, OutputFile& file) {
  const std::size_t record = RecordSize(cloud.fields);
  const std::size_t block_points = kBlockBytes / record + 1;
  std::string block(block_points * record, '\0');
  for (std::size_t begin = 0; begin < cloud.points; begin += block_points) {
    const std::size_t end = std::min(cloud.points, begin + block_points);
    Interleave(cloud.fields, begin, end, block.data());
    file.Write({block.data(), (end - begin) * record});
  }
}

// Each number in the fewest digits that read back exactly.
void WriteAscii(const Cloud& cloud, OutputFile& file) {
  std::string block;
  for (std::size_t point = 0; point < cloud.points; ++point) {
    for (const Field& field : cloud.fields) {
      WithType(field.type, [&](auto zero) {
        for (std::size_t offset = 0; offset < field.size(); offset += sizeof(zero)) {
          std::array<char, 32> text;
          block.append(text.data(),
                       std::to_chars(text.begin(), text.end(), Load<decltype(zero)>(field.At(point) + offset)).ptr) +=
              ' ';
        }
      });
    }
    block.back() = '\n';
    if (block.size() < kBlockBytes) continue;
    file.Write(block);
    block.clear();
  }
  file.Write(block);
}

void WritePcd(Cloud& cloud, OutputFile& file) {
  // Open3D reads binary float64 coordinates as zeros, and text ones in full.
  const bool ascii = cloud.fields[0].type == Scalar::kFloat64;
  for (Field& field : cloud.fields) {
    const bool colour = field.name.ends_with("rgb") || field.name.ends_with("rgba");
    if (ascii && colour && field.type == Scalar::kFloat32) field.type = Scalar::kUint32;  // As a float it may be NaN.
  }
  file.Write(PcdHeader(cloud, ascii));
  ascii ? WriteAscii(cloud, file) : WriteBinary(cloud, file);
}

void WritePly(const Cloud& cloud, OutputFile& file) {
  file.Write(PlyHeader(cloud));
  WriteBinary(cloud, file);
  file.Write(cloud.mesh.data);
  if (cloud.Viewpoint()) file.Write({reinterpret_cast<const char*>(cloud.pose.data()), 3 * sizeof(double)});
}

}  // namespace

absl::Status CheckCloudName(const std::filesystem::path& path) {
  const std::string extension = Lower(path.extension().string());
  if (extension == ".ply" || extension == ".pcd") return absl::OkStatus();
  return absl::InvalidArgumentError("cannot write " + path.string() + ": a cloud's name must end in .ply or .pcd");
}

absl::Status WriteCloud(const std::filesystem::path& path, Cloud cloud, const PointResults& results) {
  if (absl::Status named = CheckCloudName(path); !named.ok()) return named;
  for (const std::size_t size :
       {results.labels.size(), results.normals.size(), results.saliencies.size(), results.words.size()}) {
    if (size != 0 && size != cloud.points) return absl::InternalError("the results are not one a point");
  }
  const bool ply = Lower(path.extension().string()) == ".ply";
  NarrowPositions(cloud);  // PCL's point types take float32 only.
  std::vector<Field> added = ResultFields(results, cloud.points, ply);
  if (ply) {
    cloud.fields = AsPlyProperties(cloud.fields);
    added = AsPlyProperties(added);
  }
  Append(added, !results.labels.empty(), cloud.fields);

  OutputFile file(path);
  ply ? WritePly(cloud, file) : WritePcd(cloud, file);
  return file.Commit();
}

}  // namespace facet::formats
