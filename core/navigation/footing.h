#pragma once

#include <array>
#include <optional>

#include "core/navigation/terrain.h"

namespace facet {

// A cell of ground with room for the robot above it. A column may hold several, one a storey.
struct Spot {
  Index column = 0;
  std::int32_t label = 0;
  float height = 0;
  Index points = 0;                                       // None if it was filled in.
  std::array<Index, 4> next{kNone, kNone, kNone, kNone};  // What it can step to: along x, y, -x and -y.
  Index other_storey = kNone;
  bool fits = false;  // The whole footprint, centred here, rests on spots that join up.
};

// Where a robot can stand and step. The footprint follows the ground from spot to spot, so it can span several treads,
// while a wall, a drop, a low beam and unseen space all end it alike.
class Footing {
 public:
  // Some 20,000 square metres of ground.
  static constexpr std::size_t kMaxSpots = 8'000'000;

  Footing(const Terrain& terrain, std::optional<Vec3d> viewpoint);

  // If so, nothing fits anywhere.
  bool too_large() const { return spots_.size() >= kMaxSpots; }
  const std::vector<Spot>& spots() const { return spots_; }
  Vec3d Place(Index spot) const { return terrain_.Centre(spots_[spot].column, spots_[spot].height); }
  // The first spot of a column, or kNone; other_storey leads to the rest.
  Index FirstIn(Index column) const;

  struct BlindDisc {
    Vec3d centre;
    double radius = 0;
    std::int32_t label = 0;
  };
  const std::optional<BlindDisc>& blind_patch() const { return patch_; }

 private:
  Index Add(Index column, std::int32_t label, double height, Index points);
  bool HasSpotNear(Index column, double height) const;
  std::vector<bool> FindCovered() const;
  void AddSeenGround();
  std::optional<BlindDisc> FindBlindPatch(Vec3d viewpoint) const;
  void AddBlindPatch(const BlindDisc& patch);
  void Link(int axis, int widest_gap);
  Index StepFrom(const Spot& spot, int axis, int cells) const;
  void Bridge(Index from, Index to, int axis, int cells);
  void FitFootprint();

  const Terrain& terrain_;
  const Robot& robot_;
  std::vector<Spot> spots_;
  absl::flat_hash_map<Index, Index> first_in_;
  std::optional<BlindDisc> patch_;
};

}  // namespace facet
