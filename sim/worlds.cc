#include "sim/worlds.h"

#include "sim/random.h"

namespace facet::sim {
namespace {

struct Footprint {
  Vec3d corner, u, v;
};

Footprint TurnedAtRandom(Random& random, Vec3d centre, double length, double width) {
  const double angle = random.Uniform(0, kPi);
  const Vec3d u = Turn(kX * length, angle), v = Turn(kY * width, angle);
  return {centre - (u + v) * 0.5, u, v};
}

void AddFurniture(WorldBuilder& builder, Random& random, Vec3d spot, int sort) {
  const double length = random.Uniform(0.7, 1.4), width = random.Uniform(0.6, 1.2);
  const auto [corner, u, v] = TurnedAtRandom(random, spot, length, width);
  if (sort == 1 || sort == 3) {
    builder.AddTable(corner, u, v, 0.74);
  } else if (sort == 4) {
    builder.AddSphere(spot + kZ * (width / 2), width / 2);
  } else {
    builder.AddBox(corner, u, v, kZ * random.Uniform(0.45, 1.9));
  }
}

// Returns a free spot on the floor.
Vec3d AddFurnishedRoom(WorldBuilder& builder, Random& random, Vec3d low, bool stairs) {
  const Vec3d size{random.Uniform(13, 16), random.Uniform(9, 11), random.Uniform(3, 3.8)};
  const Vec3d start = low + Vec3d{size.x / 2 - 1, size.y / 2, 0};
  builder.AddRoom(low, low + size);
  const Flight flight{.foot = start + kX * random.Uniform(1.8, 2.4),
                      .steps = 5 + static_cast<int>(random.Below(4)),
                      .rise = random.Uniform(0.15, 0.19),
                      .going = random.Uniform(0.26, 0.33),
                      .width = random.Uniform(1.3, 1.9)};
  if (stairs) builder.AddStairs(flight);
  builder.AddRamp(start + Vec3d{-1.6, 0.8, 0}, kX * -2.8, kY * -1.6, kZ * random.Uniform(0.45, 0.75));
  int sort = static_cast<int>(random.Below(5));
  for (double y : {1.5, size.y - 1.5}) {
    for (int i = 0; i < 5; ++i) {
      AddFurniture(builder, random, low + Vec3d{1.6 + (size.x - 3.2) * i / 4, y, 0}, sort++ % 5);
    }
  }
  const Vec3d pole = start + Vec3d{random.Uniform(0.3, 1), -1.7, 0};
  builder.AddRod(pole, pole + kZ * size.z, 0.04);
  builder.AddCable(pole + kZ * 2.3, {pole.x - 2, low.y, 2.5}, 0.5);
  const Vec3d hook = start + Vec3d{random.Uniform(-1, 1), 1.6, size.z};
  builder.AddCable(hook, hook - kZ * 1.6, 0);
  return start;
}

}  // namespace

World FurnishedRoom(std::uint64_t seed, int rooms, bool stairs) {
  Random random(seed);
  WorldBuilder builder;
  const int per_row = static_cast<int>(std::ceil(std::sqrt(rooms)));
  for (int i = 0; i < rooms; ++i) {
    const int row = i / per_row, column = i % per_row;
    const Vec3d start = AddFurnishedRoom(builder, random, {17. * column, 12. * row, 0}, stairs);
    if (i == 0) builder.AddPlace("start", start);
  }
  return builder.Build();
}

World LoneStaircase(const Flight& flight) {
  WorldBuilder builder;
  const double run = flight.going * (flight.steps - 1);
  const Vec3d across = Cross(kZ, flight.heading) * (flight.width + 2);
  builder.AddFace(flight.foot - flight.heading * 2.5 - across * 0.5, flight.heading * (3.5 + run + flight.landing),
                  across);
  builder.AddStairs(flight);
  builder.AddPlace("start", flight.foot - flight.heading * 1.5);
  builder.AddPlace("landing",
                   flight.foot + flight.heading * (run + flight.landing / 2) + kZ * (flight.rise * flight.steps));
  return builder.Build();
}

World Yard(std::uint64_t seed) {
  Random random(seed);
  WorldBuilder builder;
  builder.AddFace({-90, -90, 0}, kX * 180, kY * 180);
  builder.AddPlace("start", {});
  const auto ring_of_boxes = [&](int count, double radius, Vec3d least, double spread) {
    const double phase = random.Uniform(0, kPi);
    for (int i = 0; i < count; ++i) {
      const Vec3d centre = Turn(kX * (radius * random.Uniform(0.9, 1.2)), phase + 2 * kPi * i / count);
      const Vec3d size{least.x * random.Uniform(1, spread), least.y * random.Uniform(1, spread),
                       least.z * random.Uniform(1, spread)};
      const auto [corner, u, v] = TurnedAtRandom(random, centre, size.x, size.y);
      builder.AddBox(corner, u, v, kZ * size.z);
    }
  };
  ring_of_boxes(6, 9.5, {3.4, 1.6, 1.4}, 1.35);
  ring_of_boxes(7, 34, {8, 8, 5}, 1.8);
  for (int i = 0; i < 4; ++i) {
    const double angle = kPi / 2 * (i + random.Uniform(0, 0.6));
    const Vec3d tree = Turn(kX * random.Uniform(15, 19), angle), pole = Turn(kX * 5, angle + 0.4);
    builder.AddRod(tree, tree + kZ * 1.2, 0.15);
    builder.AddSphere(tree + kZ * 2.2, 1.2);
    builder.AddRod(pole, pole + kZ * 3, 0.05);
    if (i % 2 == 0) builder.AddCable(pole + kZ * 1.9, tree + kZ * 1.1, 0.4, 0.012);
  }
  return builder.Build();
}

World PlatformHall(std::uint64_t seed, bool ramp) {
  constexpr double kHeight = 3.2;
  Random random(seed);
  WorldBuilder builder;
  builder.AddRoom({0, 0, 0}, {16, 10, kHeight});
  builder.AddPlace("start", {7, 5, 0});

  const double door = random.Uniform(3.5, 5);
  builder.AddBox({4.7, 0, 0}, {5, door, kHeight});
  builder.AddBox({4.7, door + 1, 0}, {5, 10, kHeight});
  builder.AddBox({4.7, door, 2.1}, {5, door + 1, kHeight});
  builder.AddPlace("annex", {2.5, 4.5, 0});

  builder.AddBox({0, 7.4, 0}, {3, 7.7, kHeight});
  builder.AddBox({2.1, 7.7, 0.9}, {2.5, 10, 1.3});
  builder.AddPlace("alcove", {1, 8.85, 0});

  builder.AddTable({1, 1, 0}, kX * 1.6, kY * 1.1, 0.74);
  builder.AddPlace("table", {1.8, 1.55, 0.74});

  const Vec3d pit{random.Uniform(6.3, 7), random.Uniform(1, 1.6), -0.6};
  builder.AddPit(pit, pit + Vec3d{1.6, 1.4, 0.6});
  builder.AddPlace("pit", pit + Vec3d{0.8, 0.7, 0});

  Flight flight{.steps = 5, .rise = random.Uniform(0.15, 0.18), .going = random.Uniform(0.27, 0.32), .landing = 0};
  const double top = flight.rise * flight.steps;
  flight.foot = {13 - flight.going * (flight.steps - 1), 3.6, 0};
  builder.AddStairs(flight);
  builder.AddBox({13, 2, 0}, {16, 9, top});
  builder.AddPlace("stairs", flight.foot + kX * (flight.going * 1.5) + kZ * (flight.rise * 2));
  builder.AddPlace("platform", {14.5, 4, top});
  if (ramp) {
    builder.AddRamp({8, 6.8, 0}, kX * 5, kY * 1.6, kZ * top);
    builder.AddPlace("ramp", {10.5, 7.6, top / 2});
  }
  return builder.Build();
}

}  // namespace facet::sim
