#include <algorithm>
#include <cmath>

#include "client/formats/parsing.h"
#include "client/formats/type_names.h"

namespace facet::formats {
namespace {

enum class Encoding { kAscii, kLittleEndian, kBigEndian };

struct Property {
  std::string name;
  Scalar type;
  std::optional<Scalar> length_type;  // Set for a list.
};

struct Element {
  std::string name;
  std::uint64_t count = 0;
  std::vector<Property> properties;
  std::string header;
};

struct Header {
  std::optional<Encoding> encoding;
  std::vector<Element> elements;
  std::uint64_t rows = 1;
};

Scalar ReadType(const Lines& lines, std::string_view word) {
  const std::string name = Lower(word);
  for (const TypeNames& known : kTypeNames) {
    if (name == known.ply || name == known.ply_sized) return known.scalar;
  }
  lines.Refuse("unknown PLY type ", Quote(word));
}

Encoding ReadEncoding(const Lines& lines, const std::string& name) {
  if (name == "ascii") return Encoding::kAscii;
  if (name == "binary_little_endian") return Encoding::kLittleEndian;
  if (name == "binary_big_endian") return Encoding::kBigEndian;
  lines.Refuse("unknown PLY format ", Quote(name));
}

Property ReadProperty(const Lines& lines, const std::vector<std::string_view>& words) {
  const bool list = Lower(words[1]) == "list";
  const std::size_t name = list ? 4 : 2;
  if (words.size() <= name) lines.Refuse("the property has no name");
  return {.name = std::string(words[name].begin(), words.back().end()),
          .type = ReadType(lines, words[name - 1]),
          .length_type = list ? std::optional(ReadType(lines, words[2])) : std::nullopt};
}

Header ReadHeader(Lines& lines) {
  Header header;
  if (!lines.Next() || Lower(Trim(lines.line())) != "ply") Refuse("not a PLY file: it does not begin with \"ply\"");
  while (true) {
    if (!lines.Next()) lines.Refuse("the PLY header ends without end_header");
    const auto words = Words(lines.line());
    const std::string keyword = Lower(words[0]);
    if (keyword == "end_header") break;
    if (keyword == "comment" || keyword == "obj_info") {
      if (words.size() == 3 && words[1] == "num_rows") header.rows = lines.Count(words[2]);
    } else if (keyword == "format" && words.size() >= 2) {
      header.encoding = ReadEncoding(lines, Lower(words[1]));
    } else if (keyword == "element" && words.size() == 3) {
      header.elements.push_back({Lower(words[1]), lines.Count(words[2]), {}, std::string(Trim(lines.line())) + '\n'});
    } else if (keyword == "property" && words.size() >= 3 && !header.elements.empty()) {
      header.elements.back().properties.push_back(ReadProperty(lines, words));
      header.elements.back().header += std::string(Trim(lines.line())) + '\n';
    } else {
      lines.Refuse(Quote(lines.line()), " is not a PLY header line");
    }
  }
  if (!header.encoding) Refuse("the PLY header has no format line");
  return header;
}

// Reads elements in turn, in any encoding, as little-endian bytes.
class Body {
 public:
  Body(const Bytes& file, const Lines& lines, Encoding encoding)
      : file_(file), lines_(lines), encoding_(encoding), offset_(file.view.size() - lines.rest().size()) {}

  Bytes Read(const Element& element, bool keep_lists) {
    if (element.properties.empty()) return {};
    std::size_t least = 0;
    bool lists = false;
    for (const Property& property : element.properties) {
      least += SizeOf(property.length_type.value_or(property.type));
      lists |= property.length_type.has_value();
    }
    if (encoding_ != Encoding::kAscii)
      RequireRecords(file_, offset_, element.count, least, Quote(element.name) + " records");
    if (encoding_ == Encoding::kLittleEndian && !lists) {
      offset_ += element.count * least;
      return {file_.view.substr(offset_ - element.count * least, element.count * least), file_.owner};
    }
    std::string out;
    for (std::uint64_t i = 0; i < element.count; ++i) {
      if (encoding_ == Encoding::kAscii) {
        if (!lines_.Next()) {
          lines_.Refuse("truncated after ", i, " of the ", element.count, " ", Quote(element.name), " rows promised");
        }
        line_ = lines_.line();
      }
      for (const Property& property : element.properties) {
        property.length_type ? AppendList(*property.length_type, property.type, keep_lists, out)
                             : Append(property.type, out);
      }
      if (!TakeWord(line_).empty()) lines_.Refuse("more values than the header describes");
    }
    return Bytes::Own(std::move(out));
  }

  void RequireEnd() {
    if (encoding_ == Encoding::kAscii && lines_.Next()) lines_.Refuse("more rows than the header promises");
  }

 private:
  void Append(Scalar type, std::string& out) {
    if (encoding_ == Encoding::kAscii) return lines_.AppendValue(TakeWord(line_), type, out);
    const std::string_view value = file_.view.substr(offset_, SizeOf(type));
    if (value.size() < SizeOf(type)) Refuse("truncated at byte ", file_.view.size(), ", inside a list");
    offset_ += value.size();
    out += value;
    if (encoding_ == Encoding::kBigEndian) std::reverse(out.end() - value.size(), out.end());
  }

  void AppendList(Scalar length_type, Scalar type, bool keep, std::string& out) {
    const std::size_t start = out.size();
    Append(length_type, out);
    const double length = LoadAsDouble(length_type, &out[start]);
    for (std::size_t i = 0; static_cast<double>(i) < length; ++i) Append(type, out);
    if (!keep) out.resize(start);
  }

  const Bytes& file_;
  Lines lines_;
  Encoding encoding_;
  std::size_t offset_;
  std::string_view line_;
};

std::vector<Field> ReadFields(Body& body, const Element& element) {
  std::vector<Field> fields;
  for (const Property& property : element.properties) {
    if (!property.length_type) fields.push_back({.name = property.name, .type = property.type});
  }
  ViewRecords(fields, body.Read(element, false));
  return fields;
}

// PCL states the viewpoint and the organisation in a camera element. Facet's sensor element holds the former in
// doubles.
void ReadCamera(const std::vector<Field>& camera, Cloud& cloud, std::uint64_t& rows) {
  for (const Field& field : camera) {
    const double value = field.Value(0);
    const auto axis = field.name.starts_with("view_p") ? AxisNamed(field.name.substr(6)) : std::nullopt;
    if (axis && std::isfinite(value)) cloud.pose[*axis] = value;
    if (field.name == "viewporty" && value >= 1 && value < 1e9) rows = static_cast<std::uint64_t>(value);
  }
}

}  // namespace

Cloud ReadPly(const Bytes& file) {
  Lines lines(file.view);
  Header header = ReadHeader(lines);
  const bool ascii = header.encoding == Encoding::kAscii;
  const auto vertices = std::ranges::count(header.elements, "vertex", &Element::name);
  if (vertices != 1) Refuse("the PLY header has ", vertices, " vertex elements, not 1");
  Body body(file, lines, header.encoding.value_or(Encoding::kAscii));
  Cloud cloud;
  for (Element& element : header.elements) {
    if (element.name == "vertex") {
      for (Property& property : element.properties) {
        if (ascii && AxisNamed(property.name)) property.type = Scalar::kFloat64;  // The text may hold more digits.
        if (property.length_type) cloud.notes.push_back("the vertex list " + Quote(property.name) + " is left out");
      }
      cloud.points = element.count;
      cloud.fields = ReadFields(body, element);
    } else if ((element.name == "camera" || element.name == "sensor") && element.count == 1) {
      ReadCamera(ReadFields(body, element), cloud, header.rows);
    } else if (!element.properties.empty()) {
      cloud.mesh.header += element.header;
      cloud.mesh.data += body.Read(element, true).view;
    }
  }
  body.RequireEnd();
  if (cloud.points > 0 && header.rows > 0 && cloud.points % header.rows == 0) cloud.height = header.rows;
  Tidy(cloud);
  if (ascii) NarrowPositions(cloud);
  return cloud;
}

}  // namespace facet::formats
