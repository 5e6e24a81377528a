#include "client/cli/graph_export.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace facet::cli {
namespace {

// Every value is a number or one of our own words, so none needs escaping.
struct Attribute {
  const char* name;
  const char* type;   // GraphML's.
  std::string value;  // Empty if unset.
};

Attribute Flag(const char* name, bool set, bool value) {
  return {name, "boolean", !set ? "" : value ? "true" : "false"};
}
Attribute Real(const char* name, double value) { return {name, "double", absl::StrFormat("%.12g", value)}; }
Attribute Real(const char* name, const google::protobuf::RepeatedField<double>& vector, int axis) {
  return Real(name, axis < vector.size() ? vector[axis] : 0);
}

std::vector<Attribute> AttributesOf(const v1::Region& region) {
  return {{"kind", "string", v1::Region::Kind_Name(region.kind())},
          {"points", "long", absl::StrCat(region.points())},
          Flag("planar", true, region.planar()),
          Real("area", region.area()),
          Real("x", region.centroid(), 0),
          Real("y", region.centroid(), 1),
          Real("z", region.centroid(), 2),
          Real("normal_x", region.normal(), 0),
          Real("normal_y", region.normal(), 1),
          Real("normal_z", region.normal(), 2),
          Real("offset", region.offset()),
          Real("rms", region.rms()),
          Flag("standable", region.has_standable(), region.standable())};
}

std::vector<Attribute> AttributesOf(const v1::Edge& edge) {
  return {{"shape", "string", v1::Edge::Shape_Name(edge.shape())},
          Real("length", edge.length()),
          Real("angle", edge.angle()),
          Real("step_height", edge.step_height()),
          Flag("crossable", edge.has_crossable(), edge.crossable())};
}

template <class Message>
std::string Formatted(const Message& message, const absl::FormatSpec<const char*, std::string>& format) {
  std::string text;
  for (const Attribute& attribute : AttributesOf(message)) {
    if (!attribute.value.empty()) absl::StrAppendFormat(&text, format, attribute.name, attribute.value);
  }
  return text;
}

std::string KeysFor(const char* element, const std::vector<Attribute>& attributes) {
  std::string text;
  for (const Attribute& attribute : attributes) {
    absl::StrAppendFormat(&text, "  <key id=\"%1$s\" for=\"%2$s\" attr.name=\"%1$s\" attr.type=\"%3$s\"/>\n",
                          attribute.name, element, attribute.type);
  }
  return text;
}

}  // namespace

std::string ToGraphMl(const v1::Result& result) {
  static constexpr char kData[] = R"(<data key="%s">%s</data>)";
  std::string text = absl::StrCat(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
      KeysFor("node", AttributesOf(v1::Region())), KeysFor("edge", AttributesOf(v1::Edge())),
      "  <graph id=\"regions\" edgedefault=\"undirected\">\n");
  for (const v1::Region& region : result.regions()) {
    absl::StrAppendFormat(&text, "    <node id=\"%d\">%s</node>\n", region.id(), Formatted(region, kData));
  }
  for (const v1::Edge& edge : result.edges()) {
    absl::StrAppendFormat(&text, "    <edge source=\"%d\" target=\"%d\">%s</edge>\n", edge.a(), edge.b(),
                          Formatted(edge, kData));
  }
  return text + "  </graph>\n</graphml>\n";
}

std::string ToDot(const v1::Result& result) {
  static constexpr char kPair[] = R"( %s="%s")";
  std::string text = "graph regions {\n";
  for (const v1::Region& region : result.regions()) {
    absl::StrAppendFormat(&text, "  %1$d [label=\"%1$d %2$s\"%3$s%4$s];\n", region.id(),
                          v1::Region::Kind_Name(region.kind()), Formatted(region, kPair),
                          region.standable() ? " style=filled fillcolor=palegreen" : "");
  }
  for (const v1::Edge& edge : result.edges()) {
    absl::StrAppendFormat(&text, "  %d -- %d [%s%s];\n", edge.a(), edge.b(), Formatted(edge, kPair).substr(1),
                          edge.crossable() ? " color=darkgreen penwidth=3" : "");
  }
  return text + "}\n";
}

}  // namespace facet::cli
