#include <gtest/gtest.h>

#include <set>

#include "client/formats/read.h"
#include "kernels/math/vec3.h"
#include "tests/core/quality.h"

namespace facet {
namespace {

class RealScans : public testing::Test {
 protected:
  void SetUp() override {
    const char* const folder = std::getenv("FACET_TEST_DATA");
    if (!folder) GTEST_SKIP() << "FACET_TEST_DATA is not set";
    folder_ = folder;
  }

  void Segment(const std::string& name) {
    const formats::Cloud cloud = formats::ReadCloud(folder_ / (name + ".pcd")).value();
    points_.clear();
    Points floats;
    for (std::size_t i = 0; i < cloud.points; ++i) {
      const Vec3f point = points_.emplace_back(ToVec3(cloud.Position(i))).As<float>();
      floats.push_back({point.x, point.y, point.z});
    }
    result_ = SegmentOnCpu(FrameOf(floats));
    EXPECT_LE(result_.points.outliers, 0.05 * (result_.points.total - result_.points.invalid)) << name;
  }

  Cover CoverWhere(const std::function<bool(Vec3d)>& test) const {
    return CoverOf(result_, [&](std::size_t i) { return test(points_[i]); });
  }

  std::filesystem::path folder_;
  std::vector<Vec3d> points_;
  Result result_;
};

TEST_F(RealScans, LabelledCloudsReachTheTunedPeers) {
  double sum = 0;
  for (const std::string name : {"synpeb", "icl_living", "roof_tallinn_1977", "roof_tallinn_22523"}) {
    Segment("labelled/" + name);
    sum += Judge(formats::ReadLabels(folder_ / "labelled" / (name + ".truth")).value(), result_.labels).panoptic;
  }
  EXPECT_GE(sum / 4, 0.88);
}

TEST_F(RealScans, EachTreadIsOneRegion) {
  Segment("scans/stairs_anymal");
  EXPECT_EQ(result_.parameters.viewpoint, std::nullopt);
  std::set<std::int32_t> treads;
  for (const double level : {0.59, 0.76, 0.92, 1.08, 1.26}) {
    const Cover cover = CoverWhere([&](Vec3d p) { return std::abs(p.z - level) < 0.03; });
    EXPECT_GT(cover.share, 0.7) << level;
    // The map has twisted the treads by several centimetres, so not all are planes.
    const bool landing = level < 0.6 || level > 1.2;
    EXPECT_EQ(result_.regions.at(cover.region - 1).kind, landing ? RegionKind::kLevel : RegionKind::kStairs) << level;
    treads.insert(cover.region);
  }
  EXPECT_EQ(treads.size(), 5);
}

TEST_F(RealScans, TheTableIsOnePlaneAndTheMugIsNone) {
  Segment("scans/table_mug_stereo");
  const auto height = [&](Vec3d p) { return Dot(ToVec3(result_.regions[0].normal), p) + result_.regions[0].offset; };
  EXPECT_GT(CoverWhere([&](Vec3d p) { return std::abs(height(p)) < 0.004; }).share, 0.97);
  EXPECT_LT(CoverWhere([&](Vec3d p) { return height(p) > 0.015 && p.z < 0.9; }).planar_share, 0.1);
}

TEST_F(RealScans, EachQuantisedWallIsOnePlane) {
  Segment("scans/office_kinect");
  for (const auto& pixels : {std::array<std::size_t, 4>{20, 150, 120, 350}, {70, 400, 415, 450}}) {
    const Cover cover = CoverOf(result_, [&](std::size_t i) {
      return i / 640 > pixels[0] && i / 640 < pixels[1] && i % 640 > pixels[2] && i % 640 < pixels[3];
    });
    EXPECT_GT(cover.share, 0.95);
    EXPECT_GT(cover.planar_share, 0.95);
  }
}

TEST_F(RealScans, FloorsAreWholeAndTreesAreNoPlanes) {
  Segment("scans/drc_tilted_steps");
  EXPECT_GT(CoverWhere([](Vec3d p) { return std::abs(p.z) < 0.03; }).share, 0.9);
  Segment("scans/room_scan1");
  EXPECT_GT(CoverWhere([](Vec3d p) { return std::abs(p.z + 1.27) < 0.03; }).share, 0.9);
  Segment("scans/lidar128_street");
  EXPECT_EQ(result_.parameters.viewpoint, std::nullopt) << "its origin is on the road";
  const auto on_road = [](Vec3d p) { return std::abs(p.z) < 0.2 && std::abs(p.x) < 30 && p.y > -2 && p.y < 4; };
  EXPECT_GT(CoverWhere(on_road).share, 0.9);
  EXPECT_LT(CoverWhere([](Vec3d p) { return p.z > 2.5 && std::abs(p.x) < 30 && p.y < -11; }).planar_share, 0.1);
}

TEST_F(RealScans, ACarIsInRegionsOfItsOwn) {
  Segment("real/ground/semkitti_00_000005");
  const auto on_car = [](Vec3d p) { return p.x > 3.7 && p.x < 7.6 && p.y > -4 && p.y < -2.1 && p.z > -1.4; };
  std::vector<std::int32_t> labels;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    if (on_car(points_[i])) labels.push_back(result_.labels[i]);
  }
  ASSERT_GT(labels.size(), 1000);
  const auto on_small_region = [&](std::int32_t label) {
    return label > 0 && result_.regions[label - 1].points < 5000;
  };
  EXPECT_GT(std::ranges::count_if(labels, on_small_region), 0.85 * labels.size());
}

TEST_F(RealScans, AStereoCameraSeesFloorAndWallsApart) {
  Segment("scans/realsense_room");
  EXPECT_LT(result_.regions.at(0).points, result_.points.in_regions / 2);
  const Cover floor = CoverOf(result_, [](std::size_t i) { return i / 424 > 195 && i % 424 > 40 && i % 424 < 200; });
  EXPECT_GT(floor.share, 0.99);
  EXPECT_GT(floor.planar_share, 0.99);
  EXPECT_LT(result_.regions.at(floor.region - 1).rms, 0.015);
}

}  // namespace
}  // namespace facet
