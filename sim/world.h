#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "kernels/math/scalar_math.h"
#include "kernels/math/vec3.h"

// Simulated worlds, in metres with z up.
namespace facet::sim {

inline constexpr Vec3d kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};

constexpr double Radians(double degrees) { return degrees * kPi / 180; }

// Turns a vector about z, from x towards y.
Vec3d Turn(Vec3d v, double radians);

struct Sphere {
  Vec3d centre;
  double radius = 0;
};

// A rectangle, or the half of it nearest its corner. It faces along u x v.
struct Face {
  Vec3d corner, u, v;
  bool triangle = false;
  std::int32_t plane = 0;  // From 1. Coplanar faces that touch share it, as do the strips of a road.

  Vec3d normal() const { return Normalized(Cross(u, v)); }
  double area() const { return Norm(Cross(u, v)) / (triangle ? 2 : 1); }
  Sphere bounds() const { return {corner + (u + v) * 0.5, Norm(u + v) / 2}; }
  std::vector<Vec3d> corners() const;
  // Spreads the unit square evenly over the face.
  Vec3d At(double a, double b) const;
  // A near point of the face, at least `margin` inside its sides.
  Vec3d Nearest(Vec3d point, double margin = 0) const;
};

// A pole, a leg or a length of cable.
struct Rod {
  Vec3d from, to;
  double radius = 0;
};

// A crown or a hedge: leaves scattered through a ball, among which a ray stops at random.
struct Foliage {
  Sphere ball;
  double free_path = 0.4;  // How far a ray gets into it, on average.
};

// A convex volume: what lies behind all of its sides.
struct Volume {
  struct Side {
    Vec3d normal;
    double offset = 0;
  };
  std::vector<Side> sides;
  Sphere bounds;

  bool Contains(Vec3d point) const;
};

struct Flight {
  Vec3d foot;          // The middle of the first riser's lower edge.
  Vec3d heading = kX;  // Level, and up the flight.
  int steps = 7;       // Risers. The last leads to the landing.
  double rise = 0.17;
  double going = 0.29;
  double width = 1.6;
  double landing = 1.2;  // The depth of the top step; 0 if the flight ends against something as high.
};

struct World {
  std::vector<Face> faces;
  std::vector<Sphere> spheres;
  std::vector<Rod> rods;
  std::vector<Foliage> foliage;
  std::vector<Volume> solids;
  std::vector<Volume> rooms;  // If there are any, only what is inside one can be seen.
  std::vector<Flight> flights;
  std::map<std::string, Vec3d> places;  // Named points on surfaces. "start" is a free spot on the floor.
  std::int32_t planes = 0;
};

// Tells which points near a face lie in the open, rather than inside a solid or beyond a room's walls.
class OpenSpace {
 public:
  OpenSpace(const World& world, const Face& face);
  bool Contains(Vec3d point) const;
  // Whether a point of the face can be seen.
  bool Shows(Vec3d point) const { return Contains(point + lift_); }

 private:
  std::vector<const Volume*> solids_, rooms_;
  bool outdoors_;
  Vec3d lift_;
};

// Wherever a shape takes edges u, v and w, they are at right angles and u x v points along w.
class WorldBuilder {
 public:
  void AddFace(Vec3d corner, Vec3d u, Vec3d v) { world_.faces.push_back({corner, u, v}); }
  void AddSphere(Vec3d centre, double radius) { world_.spheres.push_back({centre, radius}); }
  void AddRod(Vec3d from, Vec3d to, double radius) { world_.rods.push_back({from, to, radius}); }
  void AddFoliage(const Foliage& foliage) { world_.foliage.push_back(foliage); }
  void AddPlace(const std::string& name, Vec3d point) { world_.places[name] = point; }
  void AddBox(Vec3d corner, Vec3d u, Vec3d v, Vec3d w);
  void AddBox(Vec3d low, Vec3d high);
  // A box's top and sides, which hide nothing from a map.
  void AddShell(Vec3d corner, Vec3d u, Vec3d v, Vec3d w);
  // Four walls, a floor and a ceiling, facing inwards.
  void AddRoom(Vec3d low, Vec3d high);
  // Cuts a hole in the level, axis-aligned face at high.z that spans it, and lines it.
  void AddPit(Vec3d low, Vec3d high);
  // A solid wedge that climbs by w along u.
  void AddRamp(Vec3d corner, Vec3d u, Vec3d v, Vec3d w);
  void AddStairs(const Flight& flight);
  // A thin top on four legs; `corner` is on the floor.
  void AddTable(Vec3d corner, Vec3d u, Vec3d v, double height);
  void AddCable(Vec3d from, Vec3d to, double sag, double radius = 0.008);
  // One surface, whose middle is `crown` above its two long edges. Its section is a parabola.
  void AddRoad(Vec3d corner, Vec3d along, Vec3d across, double crown);

  // Drops the faces that cannot be seen and numbers the planes.
  World Build() const;
  // Keeps every face, such as those below the ground.
  World BuildWithHiddenFaces() const;

 private:
  World world_;
};

// The share of a face that can be seen, estimated from `samples` evenly spread points.
double VisibleShare(const World& world, const Face& face, int samples);

}  // namespace facet::sim
