#pragma once

#include "core/region_graph/creases.h"

// Which way normals face. No other stage turns one.
namespace facet {

// Turns a normal towards the viewpoint or, with none, upwards; and an upright one towards the middle of the cloud.
// Positions are less the cloud's origin.
struct Facing {
  Vec3f viewpoint;
  Vec3f up;  // Zero if the viewpoint is known.

  FACET_HD bool Flips(Vec3f normal, Vec3f position) const {
    const float rise = Dot(normal, up);
    return (std::abs(rise) > 0.2f ? rise : Dot(normal, viewpoint - position)) < 0;
  }
};

// `middle` is that of the cloud, less its origin.
Facing FacingFor(const std::optional<Vector3>& viewpoint, Vec3f middle, const Space& space);

// The regions with their normals turned by that rule.
std::vector<Region> Faced(std::vector<Region> regions, Facing facing, Vec3d cloud_origin);

// Without a viewpoint the rule is only a guess, and this turns each plane's normal to the side that is open. At a
// crease either each surface is in front of the other or each is behind, which ties whole rooms and objects together.
// Gravity then settles each group: a level surface faces up, unless there is a floor and headroom beneath it.
void FaceOpenSide(const std::vector<Pair>& pairs, const std::vector<Crease>& creases, Vec3d up,
                  std::vector<OutlinedPlane>& surfaces, std::vector<Region>& regions);

}  // namespace facet
