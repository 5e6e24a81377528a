#include "core/region_graph/mask.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace facet {
namespace {

constexpr int kWidestBridge = 8;  // The radius, in cells.
constexpr double kLoneShare = 0.03, kLooseShare = 0.12;
constexpr std::bit_or<std::uint8_t> kGrow;
constexpr std::bit_and<std::uint8_t> kShrink;
constexpr int kMinCrowd = 50;
constexpr int kAmple = 3, kCrowded = 9;  // Occupied subcells.

// Unlike std::popcount, this vectorises on any processor.
std::uint16_t BitsSet(std::uint16_t bits) {
  bits -= bits >> 1 & 0x5555;
  bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
  bits = (bits + (bits >> 4)) & 0x0f0f;
  return (bits + (bits >> 8)) & 0x1f;
}

}  // namespace

int Mask::Count(const Bytes& cells) { return std::accumulate(cells.begin(), cells.end(), 0); }

// Dilates or erodes by a square.
template <class Combine>
void Mask::Spread(Bytes& cells, int radius, Combine combine) {
  const int count = size();
  spare_.resize(count);
  for (int round = 0; round < radius; ++round) {
    for (const int step : {1, width_}) {
      const std::uint8_t* __restrict from = cells.data();
      std::uint8_t* __restrict to = spare_.data();
      std::fill_n(to, step, 0);
      for (int i = step; i < count - step; ++i) to[i] = combine(combine(from[i - step], from[i]), from[i + step]);
      std::fill_n(to + count - step, step, 0);
      cells.swap(spare_);
    }
  }
}

void Mask::Close(Bytes& cells, int radius) {
  Spread(cells, radius, kGrow);
  Spread(cells, radius, kShrink);
}

// A few lone cells are strays that happen to lie in the plane. Many are the region itself, seen sparsely.
void Mask::DropLoneCells() {
  const int count = size(), w = width_;
  loose_.assign(count, 0);
  const std::uint8_t* __restrict s = solid_.data();
  const std::uint8_t* __restrict ample = ample_.data();
  std::uint8_t* __restrict lone = loose_.data();
  for (int i = w + 1; i < count - w - 1; ++i) {
    lone[i] = s[i] > (ample[i] | s[i - w - 1] | s[i - w] | s[i - w + 1] | s[i - 1] | s[i + 1] | s[i + w - 1] |
                      s[i + w] | s[i + w + 1]);
  }
  if (Count(loose_) > 1 + kLoneShare * Count(solid_) || Count(solid_) < 8) return;
  std::transform(solid_.begin(), solid_.end(), loose_.begin(), solid_.begin(), std::greater{});
}

// Also closes the gaps of a cell or two that chance leaves. Between crowded cells even a nearly empty one is no chance,
// but something thin, like the foot of a wall.
void Mask::Load(const RasterGrid& grid, std::span<const std::uint16_t> cells, int margin) {
  margin_ = margin;
  width_ = static_cast<int>(grid.columns) + 2 * margin;
  solid_.assign(width_ * (grid.rows + 2 * margin), 0);
  crowded_ = ample_ = solid_;
  for (Index y = 0; y < grid.rows; ++y) {
    const std::uint16_t* __restrict from = &cells[y * grid.columns];
    std::uint8_t* __restrict solid = &solid_[(y + margin) * width_ + margin];
    std::uint8_t* __restrict crowded = &crowded_[(y + margin) * width_ + margin];
    std::uint8_t* __restrict ample = &ample_[(y + margin) * width_ + margin];
    for (Index x = 0, columns = grid.columns; x < columns; ++x) {
      const std::uint16_t subcells = BitsSet(from[x]);
      solid[x] = subcells > 0, ample[x] = subcells >= kAmple, crowded[x] = subcells >= kCrowded;
    }
  }
  DropLoneCells();
  Close(solid_, 1);
  if (Count(crowded_) < kMinCrowd) return;
  Close(crowded_, 2);
  std::transform(crowded_.begin(), crowded_.end(), ample_.begin(), crowded_.begin(), std::greater{});
  std::transform(solid_.begin(), solid_.end(), crowded_.begin(), solid_.begin(), std::greater{});
}

// Finds the specks and threads away from any solid block, and says whether they are much of the region.
bool Mask::FindLoose() {
  loose_ = solid_;
  Spread(loose_, 1, kShrink);
  Spread(loose_, 2, kGrow);
  std::transform(solid_.begin(), solid_.end(), loose_.begin(), loose_.begin(), std::greater{});
  return Count(loose_) > kLooseShare * Count(solid_);
}

// Where points are sparse, as on a LiDAR's far rings, ever wider gaps are closed, but only there, so holes survive.
void Mask::Fill(const RasterGrid& grid, std::span<const std::uint16_t> cells) {
  Load(grid, cells, 3);
  if (Min(grid.columns, grid.rows) < 6 || !FindLoose()) return;
  Load(grid, cells, kWidestBridge + 1);
  for (int radius = 2; radius <= kWidestBridge && FindLoose(); radius *= 2) {
    closed_ = solid_;
    Close(closed_, radius);
    Spread(loose_, 2 * radius, kGrow);
    std::transform(closed_.begin(), closed_.end(), loose_.begin(), closed_.begin(), kShrink);
    std::transform(closed_.begin(), closed_.end(), solid_.begin(), solid_.begin(), kGrow);
  }
}

}  // namespace facet
