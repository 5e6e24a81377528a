#include <algorithm>
#include <bit>

#include "core/region_graph/mask.h"
#include "core/region_graph/outline.h"

namespace facet {
namespace {

// How far, in cells, samples may stray from a side: this, and some multiple of their mean shortfall. A chance gap
// between points dents an outline more than anything makes it bulge.
constexpr double kTolerance = 0.45, kBulgeShortfalls = 1.5, kDentShortfalls = 3.5;
constexpr std::size_t kMinRim = 12;  // Smaller holes and islands are left out.

// Outward directions, each a quarter turn anticlockwise from the last: east, north, west, south.
constexpr int kWest = 2;
constexpr int kDx[] = {1, 0, -1, 0}, kDy[] = {0, 1, 0, -1};

// Where the outermost occupied subcell in a direction lies within its cell.
Vec2d Outermost(unsigned subcells, int outward) {
  const bool sideways = outward % 2 == 0;
  const unsigned columns = (subcells | subcells >> 4 | subcells >> 8 | subcells >> 12) & 15;
  const unsigned bits = sideways ? columns : subcells;
  const int place = outward < 2 ? std::bit_width(bits) - 1 : std::countr_zero(bits);
  const unsigned line = subcells & (sideways ? 0x1111u << place : 15u << (place & 12));
  const int first = std::countr_zero(line), last = std::bit_width(line) - 1;
  return {((first & 3) + (last & 3) + 1) / 8., ((first >> 2) + (last >> 2) + 1) / 8.};
}

class Tracer {
 public:
  void Trace(std::span<const std::uint16_t> cells, OutlinedPlane& surface) {
    mask_.Fill(surface.grid, cells);
    cells_ = cells, surface_ = &surface;
    const int count = mask_.count();
    shortfall_ = Min(static_cast<double>(count) / surface.points, 0.5);
    west_ring_.assign(mask_.size(), kNone);
    std::vector<Index> shells;  // For every ring followed: the index of its shell, or kNone if that was dropped.
    int run_start = 0;
    for (int i = 1; i < mask_.size(); ++i) {
      if (mask_[i] == mask_[i - 1]) continue;
      const bool entering = mask_[i];
      if (entering) run_start = i;
      // The first side of a ring to be met is a shell's west side or a hole's, which is a solid cell's east side.
      if (entering ? west_ring_[i] != kNone : EastIsFollowed(i - 1)) continue;
      const std::size_t rim = Follow(entering ? i : i - 1, entering ? kWest : 0, shells.size());
      const bool speck = rim < kMinRim && (count > 16 || !entering);
      const Index shell = entering ? surface.rings.size() : shells[west_ring_[run_start]];
      const bool kept = !speck && shell != kNone && AddRing(shell);
      shells.push_back(kept || !entering ? shell : kNone);
    }
  }

 private:
  bool EastIsFollowed(int cell) const { return west_ring_[cell + 1] != kNone; }

  // Walks a ring with the region on its left, and samples the rim at each cell side. Returns how many sides it has.
  std::size_t Follow(int first_cell, int first_outward, Index ring) {
    const int width = mask_.width(), steps[] = {1, width, -1, -width};
    int cell = first_cell, outward = first_outward, x = cell % width - mask_.margin(),
        y = cell / width - mask_.margin();
    const auto move = [&](int way) { cell += steps[way], x += kDx[way], y += kDy[way]; };
    std::size_t sides = 0;
    samples_.clear();
    do {
      // An east side is recorded in the empty cell beyond it.
      if (outward % 2 == 0) west_ring_[outward == kWest ? cell : cell + 1] = ring;
      Sample(x, y, outward) || (mask_[cell - steps[outward]] && Sample(x - kDx[outward], y - kDy[outward], outward));
      ++sides;
      const int ahead = (outward + 1) % 4;
      if (!mask_[cell + steps[ahead]]) {
        outward = ahead;
      } else if (move(ahead); mask_[cell + steps[outward]]) {
        move(outward);
        outward = (outward + 3) % 4;
      }
    } while (cell != first_cell || outward != first_outward);
    return sides;
  }

  bool Sample(int x, int y, int outward) {
    const unsigned subcells = cells_[y * surface_->grid.columns + x];
    if (subcells == 0) return false;
    samples_.push_back(Vec2d{x + kDx[outward] * shortfall_, y + kDy[outward] * shortfall_} +
                       Outermost(subcells, outward));
    return true;
  }

  std::size_t FarthestFrom(Vec2d p) const {
    return std::ranges::max_element(samples_, {}, [&](Vec2d s) { return Dot(s - p, s - p); }) - samples_.begin();
  }

  // Douglas and Peucker's splitting, which leaves the corners in order.
  void FindCorners() {
    std::rotate(samples_.begin(), samples_.begin() + FarthestFrom(samples_[0]), samples_.end());
    const std::size_t opposite = FarthestFrom(samples_[0]), end = samples_.size();
    samples_.push_back(samples_[0]);
    corners_ = {0};
    const double per_dent = 1 / (kTolerance + kDentShortfalls * shortfall_),
                 per_bulge = 1 / (kTolerance + kBulgeShortfalls * shortfall_);
    for (pending_ = {end, opposite}; !pending_.empty();) {
      const std::size_t from = corners_.back(), to = pending_.back();
      const Line chord{samples_[from], Direction(samples_[to] - samples_[from])};
      // However thin a ring is, it has a corner on each side of its diagonal.
      double worst = (from == 0 && to == opposite) || (from == opposite && to == end) ? 0 : 1;
      std::size_t corner = to;
      for (std::size_t i = from + 1; i < to; ++i) {
        const double inward = chord.Leftward(samples_[i]);
        const double excess = Max(inward * per_dent, inward * -per_bulge);
        if (excess > worst) worst = excess, corner = i;
      }
      if (corner == to) {
        corners_.push_back(to);
        pending_.pop_back();
      } else {
        pending_.push_back(corner);
      }
    }
  }

  bool AddRing(Index shell) {
    if (samples_.size() < 3) return false;
    FindCorners();
    for (Vec2d& sample : samples_) sample = surface_->grid.Unwarped(sample) * surface_->metres;
    stretches_.clear();
    for (std::size_t c = 1; c < corners_.size(); ++c) {
      const std::size_t from = corners_[c - 1], to = corners_[c];
      const Vec2d start = samples_[from], chord = Direction(samples_[to] - start);
      // The samples at the corners may belong to the next side.
      const std::size_t skipped = to - from >= 4;
      Scatter2<double> scatter;
      for (std::size_t i = from + skipped; i <= to - skipped; ++i) scatter.Add(samples_[i] - start);
      const Vec2d axis = to - from >= 6 ? scatter.LongAxis() : chord;
      const Line line{start + scatter.Mean(), std::abs(Dot(axis, chord)) > 0.95 ? axis : chord};
      stretches_.push_back({line, {start, surface_->CellAt(line.point, line.direction.Left())}});
    }
    Ring ring = JoinStretches(stretches_, shell);
    if (ring.sides.empty()) return false;
    surface_->rings.push_back(std::move(ring));
    return true;
  }

  Mask mask_;
  std::span<const std::uint16_t> cells_;
  OutlinedPlane* surface_ = nullptr;
  double shortfall_ = 0;
  std::vector<Index> west_ring_;  // The ring that runs along each cell's west side.
  std::vector<Vec2d> samples_;
  std::vector<std::size_t> corners_, pending_;
  std::vector<Stretch> stretches_;
};

}  // namespace

void TraceOutline(std::span<const std::uint16_t> cells, OutlinedPlane& surface) {
  constexpr std::size_t kLargeRaster = 1 << 16;
  thread_local Tracer warm;
  if (cells.size() > kLargeRaster) {
    Tracer().Trace(cells, surface);
  } else if (!cells.empty()) {
    warm.Trace(cells, surface);
  }
}

}  // namespace facet
