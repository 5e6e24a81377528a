#pragma once

#include <span>
#include <vector>

#include "core/region_graph/raster.h"

namespace facet {

// The cells of a region's raster that belong to it, with the gaps between its points filled. An empty margin surrounds
// them.
class Mask {
 public:
  // Reuses the memory of the last call.
  void Fill(const RasterGrid& grid, std::span<const std::uint16_t> cells);

  int width() const { return width_; }
  int margin() const { return margin_; }
  int size() const { return static_cast<int>(solid_.size()); }
  int count() const { return Count(solid_); }
  bool operator[](int i) const { return solid_[i]; }

 private:
  using Bytes = std::vector<std::uint8_t>;

  static int Count(const Bytes& cells);
  void Load(const RasterGrid& grid, std::span<const std::uint16_t> cells, int margin);
  template <class Combine>
  void Spread(Bytes& cells, int radius, Combine combine);
  void Close(Bytes& cells, int radius);
  void DropLoneCells();
  bool FindLoose();

  int width_ = 0, margin_ = 0;
  Bytes solid_, ample_, crowded_, loose_, closed_, spare_;
};

}  // namespace facet
