#include <gtest/gtest.h>

#include "tests/navigation/drive.h"

namespace facet {
namespace {

using sim::kX, sim::kY;

TEST(Tracking, SurfacesKeepTheirIdsOverADrive) {
  Drive drive;
  drive.Run(1, sim::SpinningLidar(), Labels::kFound);
  EXPECT_GT(drive.kept, 1000);
  EXPECT_GE(drive.persistence(), 0.95);
  EXPECT_LE(drive.confused, drive.kept / 20);
}

// Square tiles in one plane, 1 m apart.
sim::Scan Tiles(int count) {
  sim::WorldBuilder builder;
  for (int i = 0; i < count; ++i) builder.AddFace(Vec3d{1. * (i % 40), std::floor(i / 40.), 1}, kX * 0.4, kY * 0.4);
  return sim::RegisteredMap(builder.Build(), {.points = 40u * count, .unevenness = 0, .outliers = 0}, 1);
}

Result Tracked(const sim::Scan& scan, const Tracks& tracks) {
  Setting setting;
  setting.options.navigation.tracking = {.tracks = tracks};
  return Map(scan, Labels::kTrue, setting).result;
}

TEST(Tracking, CoplanarSurfacesOutlastABriefOcclusionButNotALongOne) {
  const Result first = Tracked(Tiles(3), {});
  Tracks tracks = first.tracks.value();
  for (int unseen = 1; unseen <= 51; ++unseen) {
    tracks = Tracked({}, tracks).tracks.value();
    if (unseen < 50) continue;
    const Result again = Tracked(Tiles(3), tracks);
    for (int r = 0; r < 3; ++r)
      EXPECT_EQ(again.regions.at(r).track, first.regions.at(r).track + (unseen == 50 ? 0 : 3));
  }
}

TEST(Tracking, TheStateIsBounded) {
  const Result result = Tracked(Tiles(1300), {});
  EXPECT_EQ(result.tracks.value().tracks.size(), kMaxTracks);
  EXPECT_EQ(Tracked(Tiles(1300), result.tracks.value()).tracks.value().tracks.size(), kMaxTracks);
  EXPECT_TRUE(result.parameters.options.navigation.tracking.value().tracks.tracks.empty());
}

}  // namespace
}  // namespace facet
