#include "client/viewer/page.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "client/formats/output_file.h"

namespace facet::viewer {
namespace {

constexpr std::string_view kTemplate =
#include "page_template.inc"
    ;
constexpr std::string_view kDataMark = "<!-- data -->";
constexpr std::int32_t kInvalid = -2;
constexpr std::int32_t kMostWords = 64;

// The vertex that renderer.js reads.
struct Vertex {
  std::array<float, 3> position;  // From the origin, so that survey coordinates keep their detail.
  std::int32_t label;
  std::array<std::int8_t, 3> normal;
  std::int8_t word;
  std::array<std::uint8_t, 4> saliency;  // As shares of the largest of the three.
};
static_assert(sizeof(Vertex) == 24 && sizeof(Vertex) % 3 == 0, "whole vertices must encode without base64 padding");

Vertex VertexOf(const formats::Cloud& cloud, const formats::PointResults& points, const std::array<double, 3>& origin,
                std::size_t i) {
  Vertex vertex{.label = points.labels[i], .word = points.words[i]};
  const std::array<double, 3> position = cloud.Position(i);
  const float largest = std::ranges::max(points.saliencies[i]);
  const float to_byte = largest > 1e-30F ? 255 / largest : 0;
  for (int axis = 0; axis < 3; ++axis) {
    vertex.position[axis] = static_cast<float>(position[axis] - origin[axis]);
    vertex.normal[axis] = static_cast<std::int8_t>(127 * points.normals[i][axis]);
    vertex.saliency[axis] = static_cast<std::uint8_t>(std::max(0.0F, to_byte * points.saliencies[i][axis]));
  }
  return vertex;
}

// A point of the largest region, failing which any valid one.
std::array<double, 3> OriginOf(const formats::Cloud& cloud, std::span<const std::int32_t> labels) {
  auto found = std::ranges::find(labels, 1);
  if (found == labels.end()) found = std::ranges::find_if(labels, [](std::int32_t label) { return label != kInvalid; });
  return found == labels.end() ? std::array<double, 3>{} : cloud.Position(found - labels.begin());
}

std::string SceneJson(const std::array<double, 3>& origin, std::span<const std::int32_t> labels,
                      const std::string& result_json) {
  const std::int32_t last = std::max(kMostWords, labels.empty() ? 0 : std::ranges::max(labels));
  std::string json = absl::StrFormat(R"({"origin":[%.17g,%.17g,%.17g],"colours":[)", origin[0], origin[1], origin[2]);
  for (std::int32_t label = -1; label <= last; ++label)
    absl::StrAppendFormat(&json, "%d%c", formats::LabelColour(label), label < last ? ',' : ']');
  return json + R"(,"result":)" + absl::StrReplaceAll(result_json, {{"<", "\\u003c"}}) + '}';
}

}  // namespace

absl::Status WritePage(const std::filesystem::path& path, const std::string& title, const formats::Cloud& cloud,
                       const formats::PointResults& points, const std::string& result_json) {
  for (const std::size_t size :
       {points.labels.size(), points.normals.size(), points.saliencies.size(), points.words.size()}) {
    if (size != cloud.points) return absl::InternalError("the results are not one a point");
  }
  const std::array<double, 3> origin = OriginOf(cloud, points.labels);
  const std::size_t mark = kTemplate.find(kDataMark);
  formats::OutputFile file(path);
  file.Write(kTemplate.substr(0, mark));
  file.Write("<title>" + absl::StrReplaceAll(title, {{"&", "&amp;"}, {"<", "&lt;"}}) + "</title>\n");
  file.Write(R"(<script id="scene" type="application/json">)" + SceneJson(origin, points.labels, result_json) +
             "</script>\n");
  file.Write(R"(<script id="vertices" type="application/octet-stream">)");
  constexpr std::size_t kBlock = 1 << 13;
  const std::size_t valid = cloud.points - std::ranges::count(points.labels, kInvalid);
  std::vector<Vertex> block;
  for (std::size_t begin = 0, credit = 0; begin < cloud.points; begin += kBlock) {
    block.clear();
    for (std::size_t i = begin; i < std::min(cloud.points, begin + kBlock); ++i) {
      if (points.labels[i] == kInvalid || (credit += std::min(valid, kMostPoints)) < valid) continue;
      credit -= valid;
      block.push_back(VertexOf(cloud, points, origin, i));
    }
    file.Write(absl::Base64Escape({reinterpret_cast<const char*>(block.data()), block.size() * sizeof(Vertex)}));
  }
  file.Write("</script>");
  file.Write(kTemplate.substr(mark + kDataMark.size()));
  return file.Commit();
}

}  // namespace facet::viewer
