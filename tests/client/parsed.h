#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "client/formats/read.h"

namespace facet::formats {

using Positions = std::vector<std::array<double, 3>>;

inline Cloud Parsed(const std::string& bytes, const std::string& name) {
  absl::StatusOr<Cloud> cloud = ParseCloud(Bytes::Own(bytes), name);
  EXPECT_TRUE(cloud.ok()) << cloud.status();
  return cloud.value_or(Cloud{});
}

inline std::string Refusal(const std::string& bytes, const std::string& name) {
  return std::string(ParseCloud(Bytes::Own(bytes), name).status().message());
}

inline Positions PositionsOf(const Cloud& cloud) {
  Positions positions(cloud.points);
  for (std::size_t i = 0; i < cloud.points; ++i) positions[i] = cloud.Position(i);
  return positions;
}

inline std::vector<double> Column(const Cloud& cloud, const std::string& name) {
  for (const Field& field : cloud.fields) {
    if (field.name == name) return Values<double>(field, cloud.points);
  }
  return {};
}

}  // namespace facet::formats
