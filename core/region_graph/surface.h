#pragma once

#include <span>
#include <vector>

#include "core/region_graph/raster.h"
#include "core/result.h"

// The host's picture of the regions. Its lengths are in metres from the cloud's origin.
namespace facet {

// Converts to and from a result's coordinates.
struct Space {
  Vec3d origin;
  double metres = 1;  // In one unit of the cloud.
  Vec3d up;

  Vec3d In(const Vector3& point) const { return (ToVec3(point) - origin) * metres; }
  Vector3 Out(Vec3d point) const { return ToArray(origin + point * (1 / metres)); }
};

struct Line {
  Vec2d point, direction;

  double Along(Vec2d p) const { return Dot(p - point, direction); }
  double Leftward(Vec2d p) const { return Cross(direction, p - point); }
  Vec2d At(double along) const { return point + direction * along; }
};

// A side of an outline, which ends where the next starts. The region is on its left.
struct Side {
  Vec2d start;
  double cell = 0;       // The size of a raster cell across it.
  Index crease = kNone;  // The crease that it was moved onto.
};

struct Ring {
  std::vector<Side> sides;
  Box2<double> box;
  Index shell = 0;  // Its own index, or for a hole that of the ring around it.

  Vec2d End(std::size_t side) const { return sides[side + 1 < sides.size() ? side + 1 : 0].start; }
};

// A stretch of a ring that is known to lie on a line, from about `start` to about the next one's.
struct Stretch {
  Line line;
  Side side;
};

// The ring whose corners are where the stretches' lines meet. It has no sides if they enclose nothing.
Ring JoinStretches(std::span<const Stretch> stretches, Index shell);

struct Interval {
  double low = 0, high = 0;

  double length() const { return high - low; }
};

// Rising and disjoint.
using Intervals = std::vector<Interval>;
Intervals Intersection(const Intervals& a, const Intervals& b);
double Length(const Intervals& intervals);

// How a surface meets part of a line in its plane.
struct Reach {
  Intervals intervals;  // Where it covers the line or comes near it.
  double rim = 0;       // The length of line that has the outline near it.
  double lean = 0;      // That length with the surface on the left, less that with it on the right.
};

struct OutlinedPlane {
  RasterGrid grid;
  double metres = 1;
  Vec3d origin, u, v;  // Its rings are in this frame.
  Vec3d normal;        // u x v, until it is turned to face the open side.
  Vec3d centroid;
  double rms = 0;
  bool planar = false;  // Or at least it faces one way, as an undulating road does.
  Index points = 0;
  std::vector<Ring> rings;

  Vec2d Flat(Vec3d point) const { return FlatDirection(point - origin); }
  Vec2d FlatDirection(Vec3d direction) const { return {Dot(direction, u), Dot(direction, v)}; }
  Vec3d Raised(Vec2d p) const { return origin + RaisedDirection(p); }
  Vec3d RaisedDirection(Vec2d direction) const { return u * direction.x + v * direction.y; }
  // How far a point must go against a direction to meet the plane.
  double Above(Vec3d point, Vec3d direction) const { return Dot(point - origin, normal) / Dot(direction, normal); }
  double CellAt(Vec2d p, Vec2d direction) const { return grid.CellAt(p * (1 / metres), direction) * metres; }

  double Area() const;
  bool Covers(Vec2d p) const;
  // The extent of its corners along a direction in space.
  Interval Extent(Vec3d direction) const;
  void FindReach(const Line& line, Interval range, double near, Reach& reach) const;
};

}  // namespace facet
