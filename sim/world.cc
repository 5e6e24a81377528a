#include "sim/world.h"

#include <algorithm>
#include <stdexcept>

namespace facet::sim {
namespace {

constexpr double kLift = 1e-4;

bool Overlap(const Sphere& a, const Sphere& b) { return Norm(a.centre - b.centre) <= a.radius + b.radius + 0.01; }

// Facing outwards; the bottom comes first and the top second.
std::vector<Face> BoxFaces(Vec3d corner, Vec3d u, Vec3d v, Vec3d w) {
  return {{corner, v, u}, {corner + w, u, v}, {corner, u, w}, {corner + v, w, u}, {corner, w, v}, {corner + u, v, w}};
}

std::vector<Face> BoxFaces(Vec3d low, Vec3d high) {
  const Vec3d size = high - low;
  return BoxFaces(low, kX * size.x, kY * size.y, kZ * size.z);
}

Volume Enclosed(const std::vector<Face>& faces) {
  Volume volume;
  for (const Face& face : faces) {
    volume.sides.push_back({face.normal(), -Dot(face.normal(), face.corner)});
    volume.bounds.centre += face.bounds().centre * (1. / faces.size());
  }
  for (const Face& face : faces) {
    for (Vec3d p : face.corners()) volume.bounds.radius = Max(volume.bounds.radius, Norm(p - volume.bounds.centre));
  }
  return volume;
}

Face Reversed(const Face& face) { return {face.corner, face.v, face.u}; }

bool JoinFlush(const Face& a, const Face& b) {
  if (!Overlap(a.bounds(), b.bounds()) || Dot(a.normal(), b.normal()) < 1 - 1e-9) return false;
  const auto touches = [](const Face& from, const Face& to) {
    return std::ranges::any_of(from.corners(), [&](Vec3d p) { return Norm(to.Nearest(p) - p) < kLift; });
  };
  return touches(a, b) || touches(b, a);
}

World WithPlanesNumbered(World world) {
  for (Face& seed : world.faces) {
    if (seed.plane != 0) continue;
    seed.plane = ++world.planes;
    for (std::vector<const Face*> reached = {&seed}; !reached.empty();) {
      const Face& face = *reached.back();
      reached.pop_back();
      for (Face& other : world.faces) {
        if (other.plane != 0 || !JoinFlush(face, other)) continue;
        other.plane = seed.plane;
        reached.push_back(&other);
      }
    }
  }
  return world;
}

}  // namespace

Vec3d Turn(Vec3d v, double radians) {
  const double c = std::cos(radians), s = std::sin(radians);
  return {c * v.x - s * v.y, s * v.x + c * v.y, v.z};
}

std::vector<Vec3d> Face::corners() const {
  if (triangle) return {corner, corner + u, corner + v};
  return {corner, corner + u, corner + u + v, corner + v};
}

Vec3d Face::At(double a, double b) const {
  return triangle && a + b > 1 ? corner + u * (1 - a) + v * (1 - b) : corner + u * a + v * b;
}

Vec3d Face::Nearest(Vec3d point, double margin) const {
  const auto along = [&](Vec3d edge) {
    const double inset = margin / Norm(edge);
    return Clamp(Dot(point - corner, edge) / SquaredNorm(edge), inset, 1 - inset);
  };
  const double a = along(u), b = along(v);
  if (!triangle || a + b <= 1) return corner + u * a + v * b;
  const Vec3d slant = v - u;
  return corner + u + slant * Clamp(Dot(point - corner - u, slant) / SquaredNorm(slant), 0., 1.);
}

bool Volume::Contains(Vec3d point) const {
  return std::ranges::all_of(sides, [&](const Side& side) { return Dot(side.normal, point) + side.offset <= 1e-9; });
}

OpenSpace::OpenSpace(const World& world, const Face& face)
    : outdoors_(world.rooms.empty()), lift_(face.normal() * kLift) {
  for (const Volume& solid : world.solids) {
    if (Overlap(solid.bounds, face.bounds())) solids_.push_back(&solid);
  }
  for (const Volume& room : world.rooms) {
    if (Overlap(room.bounds, face.bounds())) rooms_.push_back(&room);
  }
}

bool OpenSpace::Contains(Vec3d point) const {
  const auto holds = [&](const Volume* volume) { return volume->Contains(point); };
  return (outdoors_ ? point.z >= 0 : std::ranges::any_of(rooms_, holds)) && std::ranges::none_of(solids_, holds);
}

double VisibleShare(const World& world, const Face& face, int samples) {
  const OpenSpace open(world, face);
  int seen = 0;
  for (int i = 0; i < samples; ++i) {
    const double golden = (i + 0.5) * 0.6180339887498949;
    seen += open.Shows(face.At((i + 0.5) / samples, golden - std::floor(golden)));
  }
  return static_cast<double>(seen) / samples;
}

void WorldBuilder::AddBox(Vec3d corner, Vec3d u, Vec3d v, Vec3d w) {
  const std::vector<Face> faces = BoxFaces(corner, u, v, w);
  world_.faces.insert(world_.faces.end(), faces.begin(), faces.end());
  world_.solids.push_back(Enclosed(faces));
}

void WorldBuilder::AddBox(Vec3d low, Vec3d high) {
  AddBox(low, kX * (high.x - low.x), kY * (high.y - low.y), kZ * (high.z - low.z));
}

void WorldBuilder::AddShell(Vec3d corner, Vec3d u, Vec3d v, Vec3d w) {
  const std::vector<Face> faces = BoxFaces(corner, u, v, w);
  world_.faces.insert(world_.faces.end(), faces.begin() + 1, faces.end());
}

void WorldBuilder::AddRoom(Vec3d low, Vec3d high) {
  const std::vector<Face> faces = BoxFaces(low, high);
  for (const Face& face : faces) world_.faces.push_back(Reversed(face));
  world_.rooms.push_back(Enclosed(faces));
}

void WorldBuilder::AddPit(Vec3d low, Vec3d high) {
  const auto floor = std::ranges::find_if(
      world_.faces, [&](const Face& face) { return face.normal() == kZ && Norm(face.Nearest(high) - high) < kLift; });
  if (floor == world_.faces.end()) throw std::invalid_argument("a pit needs a floor to be cut in");
  const Vec3d from = floor->corner, to = from + floor->u + floor->v;
  world_.faces.erase(floor);
  const auto pave = [&](double x0, double y0, double x1, double y1) {
    AddFace({x0, y0, high.z}, kX * (x1 - x0), kY * (y1 - y0));
  };
  pave(from.x, from.y, low.x, to.y);
  pave(high.x, from.y, to.x, to.y);
  pave(low.x, from.y, high.x, low.y);
  pave(low.x, high.y, high.x, to.y);
  AddRoom(low, high);
  world_.faces.erase(world_.faces.end() - 5);  // Its ceiling.
}

void WorldBuilder::AddRamp(Vec3d corner, Vec3d u, Vec3d v, Vec3d w) {
  const std::vector<Face> faces = {
      {corner, v, u}, {corner, u + w, v}, {corner + u, v, w}, {corner + u, w, -u, true}, {corner + u + v, -u, w, true}};
  world_.faces.insert(world_.faces.end(), faces.begin(), faces.end());
  world_.solids.push_back(Enclosed(faces));
}

void WorldBuilder::AddStairs(const Flight& flight) {
  const Vec3d across = Cross(kZ, flight.heading) * flight.width;
  for (int step = 0; step < flight.steps; ++step) {
    const double depth = step + 1 < flight.steps ? flight.going : flight.landing;
    if (depth == 0) break;
    AddBox(flight.foot + flight.heading * (flight.going * step) - across * 0.5, flight.heading * depth, across,
           kZ * (flight.rise * (step + 1)));
  }
  world_.flights.push_back(flight);
}

void WorldBuilder::AddTable(Vec3d corner, Vec3d u, Vec3d v, double height) {
  AddFace(corner + kZ * height, u, v);
  for (double a : {0.08, 0.92}) {
    for (double b : {0.08, 0.92}) AddRod(corner + u * a + v * b, corner + u * a + v * b + kZ * (height - 0.01), 0.022);
  }
}

void WorldBuilder::AddCable(Vec3d from, Vec3d to, double sag, double radius) {
  constexpr int kLengths = 10;
  const auto at = [&](double t) { return from + (to - from) * t - kZ * (4 * sag * t * (1 - t)); };
  for (int i = 0; i < kLengths; ++i) AddRod(at(1. * i / kLengths), at((i + 1.) / kLengths), radius);
}

void WorldBuilder::AddRoad(Vec3d corner, Vec3d along, Vec3d across, double crown) {
  const int strips = crown == 0 ? 1 : 32;  // They stray from the parabola by a thousandth of the crown.
  const auto at = [&](double t) { return corner + across * t + kZ * (4 * crown * t * (1 - t)); };
  const std::int32_t plane = ++world_.planes;
  for (int i = 0; i < strips; ++i) {
    const Vec3d from = at(1. * i / strips), to = at((i + 1.) / strips);
    world_.faces.push_back({.corner = from, .u = along, .v = to - from, .plane = plane});
  }
}

World WorldBuilder::Build() const {
  World world = world_;
  std::erase_if(world.faces, [&](const Face& face) { return VisibleShare(world_, face, 200) == 0; });
  return WithPlanesNumbered(std::move(world));
}

World WorldBuilder::BuildWithHiddenFaces() const { return WithPlanesNumbered(world_); }

}  // namespace facet::sim
