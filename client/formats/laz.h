#pragma once

#include "client/formats/cloud.h"

namespace facet::formats {

// A LAS point format's size, and the offsets of what not every format has; 0 where it has none.
struct LasFormat {
  std::size_t size, time, colour, infrared;

  bool extended() const { return time == 22; }  // Formats 6 to 10.
};

// The point records of a LAZ file, as a LAS file would hold them. Throws BadFile, also in a build without LASzip.
Bytes UnpackLaz(const Bytes& file, std::size_t points, const LasFormat& format, std::size_t stride);

}  // namespace facet::formats
