#include <algorithm>
#include <fstream>
#include <sstream>

#include "client/formats/output_file.h"
#include "client/formats/write.h"
#include "tests/client/parsed.h"

namespace facet::formats {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

const Positions kPoints = {{1, 2, 3}, {4, 5, 6}};

std::string Little(auto... values) {
  return (std::string(reinterpret_cast<const char*>(&values), sizeof(values)) + ...);
}

std::string Reversed(std::string bytes) { return {bytes.rbegin(), bytes.rend()}; }
std::string Big(auto... values) { return (Reversed(Little(values)) + ...); }

// Valid LZF of at most 32 bytes, as one literal run.
std::string Lzf(const std::string& data) {
  return Little(static_cast<int>(data.size()) + 1, static_cast<int>(data.size()), static_cast<char>(data.size() - 1)) +
         data;
}

std::string Pcd(const std::string& shape, const std::string& encoding) {
  return "# .PCD\nVERSION .7\nFIELDS Z _ ring x Y\nSIZE 4 1 2 4 4\nTYPE F U U f I\nCOUNT 1 2 1 1 1\n" + shape +
         "\nDATA " + encoding + "\n";
}

std::string Ply(const std::string& encoding, const std::string& vertices = "2") {
  return "ply\nformat " + encoding +
         " 1.0\ncomment by hand\nelement face 1\nproperty list uchar int vertex_indices\nelement vertex " + vertices +
         "\nproperty double z\nproperty float X\nproperty float32 y\nproperty ushort ring\nend_header\n";
}

std::vector<std::pair<std::string, std::string>> EveryEncoding() {
  constexpr std::uint16_t kPad = 0, kRing0 = 7, kRing1 = 8;
  constexpr char kCorners = 3;
  const std::string shape = "WIDTH 1\nHEIGHT 2\nPOINTS 2";
  return {
      {"ascii.pcd", Pcd(shape, "ascii") + "3 0 0 7 1 2\n\n6,0,0,8,4,5"},
      {"binary.pcd", Pcd(shape, "binary") + Little(3.F, kPad, kRing0, 1.F, 2, 6.F, kPad, kRing1, 4.F, 5)},
      {"lzf.pcd", Pcd(shape, "binary_compressed") + Lzf(Little(3.F, 6.F, kPad, kPad, kRing0, kRing1, 1.F, 4.F, 2, 5))},
      {"unpadded.pcd", Pcd(shape, "binary_compressed") + Lzf(Little(3.F, 6.F, kRing0, kRing1, 1.F, 4.F, 2, 5))},
      {"no_grid.pcd", Pcd("WIDTH 0\nHEIGHT 0\nPOINTS 2", "ascii") + "3 0 0 7 1 2\r\n6 0 0 8 4 5"},
      {"ascii.ply", Ply("ascii") + "3 0 1 1\n3 1 2 7\n6 4 5 8"},
      {"little.ply",
       Ply("binary_little_endian") + Little(kCorners, 0, 1, 1, 3., 1.F, 2.F, kRing0, 6., 4.F, 5.F, kRing1)},
      {"big.ply", Ply("binary_big_endian") + Big(kCorners, 0, 1, 1, 3., 1.F, 2.F, kRing0, 6., 4.F, 5.F, kRing1)},
      {"kitti.bin", Little(1.F, 2.F, 3.F, 0.F, 4.F, 5.F, 6.F, 0.F)},
      {"nuscenes.pcd.bin", Little(1.F, 2.F, 3.F, 0.F, 7.F, 4.F, 5.F, 6.F, 0.F, 8.F)},
  };
}

TEST(Read, EveryEncodingGivesTheSamePoints) {
  for (const auto& [name, bytes] : EveryEncoding()) {
    SCOPED_TRACE(name);
    const Cloud cloud = Parsed(bytes, name);
    ASSERT_EQ(PositionsOf(cloud), kPoints);
    EXPECT_EQ(cloud.PackedPositions().view, Little(1.F, 2.F, 3.F, 4.F, 5.F, 6.F));
    EXPECT_THAT(Column(cloud, "ring"), name == "kitti.bin" ? std::vector<double>() : std::vector({7., 8.}));
  }
}

TEST(Read, EveryTruncationIsRefusedByName) {
  for (const auto& [name, bytes] : EveryEncoding()) {
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      if (name.ends_with(".bin") && size % (bytes.size() / 2) == 0) continue;  // Whole points, and no header.
      EXPECT_THAT(Refusal(bytes.substr(0, size), name), testing::StartsWith(name + ": ")) << size;
    }
  }
}

TEST(Read, APromiseOfBillionsIsRefusedWithThePlace) {
  for (const std::string count : {"4000000000", "18446744073709551615"}) {
    EXPECT_THAT(Refusal(Pcd("POINTS " + count, "ascii") + "3 0 0 7 1 2\n", "a.pcd"),
                HasSubstr("line 9: truncated after 1"));
    EXPECT_THAT(Refusal(Pcd("POINTS " + count, "binary"), "a.pcd"), HasSubstr("truncated at byte"));
    EXPECT_THAT(Refusal(Pcd("POINTS " + count, "binary_compressed") + Lzf("abcd"), "a.pcd"), HasSubstr("unpacks to 4"));
    EXPECT_THAT(Refusal(Ply("ascii", count) + "0\n", "a.ply"), HasSubstr("line 12: truncated after 0"));
    EXPECT_THAT(Refusal(Ply("binary_big_endian", count) + '\0', "a.ply"), HasSubstr("truncated at byte"));
  }
  EXPECT_THAT(Refusal(Pcd("POINTS 200000000", "binary_compressed") + Little(4, 3200000000U, 0), "a.pcd"),
              HasSubstr("4 bytes cannot unpack"));
}

TEST(Read, FiveFloatsAPointAreNotTakenForKitti) {
  std::string five;
  std::string four;
  for (int i = 0; i < 80; ++i) {
    const float x = 0.37F * static_cast<float>(i);
    five += Little(x, 1.5F, 2.5F, 9.F, static_cast<float>(i % 32));
    four += Little(x, 1.5F, 2.5F, 9.F);
  }
  EXPECT_THAT(Refusal(five, "a.bin"), HasSubstr(".pcd.bin"));
  EXPECT_EQ(Parsed(four, "a.bin").points, 80);
}

TEST(Read, DataBeyondTheHeadersCountIsReported) {
  EXPECT_THAT(Parsed(Pcd("POINTS 0", "binary") + Little(1., 2.), "a.pcd").notes,
              ElementsAre(HasSubstr("16 bytes follow")));
  EXPECT_THAT(Parsed(Pcd("POINTS 0", "binary") + Little(0., 0.), "a.pcd").notes, ElementsAre());
}

TEST(Read, AViewpointAtTheOriginIsNoViewpoint) {
  EXPECT_EQ(Parsed(Pcd("POINTS 0\nVIEWPOINT 0 0 0 0 1 0 0", "ascii"), "a.pcd").Viewpoint(), std::nullopt);
  EXPECT_THAT(Parsed(Pcd("POINTS 0\nVIEWPOINT 0 0 1.5 1 0 0 0", "ascii"), "a.pcd").Viewpoint(),
              testing::Optional(ElementsAre(0, 0, 1.5)));
}

TEST(Read, EverySharedFileHasItsListedCount) {
  const char* data = std::getenv("FACET_TEST_DATA");
  if (!data) GTEST_SKIP() << "FACET_TEST_DATA is not set";
  std::ifstream sources(fs::path(data) / "SOURCES.tsv");
  int read = 0;
  for (std::string line; std::getline(sources, line);) {
    std::string name;
    std::size_t points = 0;
    if (!(std::istringstream(line) >> name >> points) || !HasCloudExtension(name)) continue;
    const absl::StatusOr<Cloud> cloud = ReadCloud(fs::path(data) / name);
    const std::string refusal(cloud.status().message());
    if (name.ends_with("no_xyz_count64.pcd")) {
      EXPECT_THAT(refusal, HasSubstr("missing fields: x, y, z"));
    } else if (refusal.find("add-laszip") == std::string::npos) {
      EXPECT_EQ(cloud.value_or(Cloud{}).points, points) << refusal;
      ++read;
    }
  }
  EXPECT_GE(read, 30);
}

class Write : public testing::Test {
 protected:
  Write() { fs::create_directories(folder_); }
  ~Write() override { fs::remove_all(folder_); }

  Cloud RoundTrip(const Cloud& cloud, const std::string& name, const std::vector<std::int32_t>& labels) const {
    EXPECT_TRUE(WriteCloud(folder_ / name, cloud, {labels}).ok());
    return ReadCloud(folder_ / name).value_or(Cloud{});
  }

  const fs::path folder_ = fs::path(testing::TempDir()) / ("facet-write-" + std::to_string(getpid()));
};

TEST_F(Write, KeepsFieldsOrganisationAndMillimetres) {
  const Cloud survey = Parsed(
      "FIELDS x y z label\nSIZE 4 4 4 1\nTYPE F F F U\nWIDTH 1\nHEIGHT 2\nVIEWPOINT 536380.001 6582450 60 1 0 0 "
      "0\nDATA ascii\n"
      "536384.391 6582454.002 55.213 9\n536392.197 6582457.431 54.229 8\n",
      "a.pcd");
  for (const char* name : {"out.pcd", "out.PLY"}) {
    const Cloud back = RoundTrip(survey, name, {3, -1});
    EXPECT_EQ(PositionsOf(back), Positions({{536384.391, 6582454.002, 55.213}, {536392.197, 6582457.431, 54.229}}));
    EXPECT_EQ(back.height, 2);
    EXPECT_THAT(Column(back, "label"), ElementsAre(3, -1));
    EXPECT_THAT(Column(back, "input_label"), ElementsAre(9, 8));
    EXPECT_THAT(back.Viewpoint(), testing::Optional(ElementsAre(536380.001, 6582450, 60)));
  }
}

TEST_F(Write, PlyKeepsFacesPackedColoursArraysAndWideIntegers) {
  const Cloud mesh = RoundTrip(Parsed(Ply("ascii") + "3 0 1 1\n3 1 2 7\n6 4 5 8", "a.ply"), "mesh.ply", {1, 1});
  EXPECT_EQ(mesh.mesh.data, Little(char{3}, 0, 1, 1));

  const std::string pcd =
      "FIELDS x y z rgb pair t\nSIZE 4 4 4 4 2 8\nTYPE F F F U I U\nCOUNT 1 1 1 1 2 1\nPOINTS 1\nDATA ascii\n"
      "1 2 3 66051 -5 6 9223372036854775809\n";
  const Cloud back = RoundTrip(Parsed(pcd, "a.pcd"), "out.ply", {-1});
  const std::vector<std::pair<std::string, double>> expected = {
      {"input_red", 1}, {"input_blue", 3},      {"pair_0", -5}, {"pair_1", 6},
      {"t_low", 1},     {"t_high", 2147483648}, {"red", 255},   {"blue", 32}};
  for (const auto& [name, value] : expected) EXPECT_THAT(Column(back, name), ElementsAre(value)) << name;
}

TEST_F(Write, AnAbandonedFileLeavesTheOldOneAndNoDraft) {
  ASSERT_TRUE(WriteLabels(folder_ / "labels.txt", std::vector{1, -2, 0}).ok());
  OutputFile(folder_ / "labels.txt").Write("7\n");
  EXPECT_THAT(ReadLabels(folder_ / "labels.txt").value_or(std::vector<int>()), ElementsAre(1, -2, 0));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
  EXPECT_THAT(std::string(WriteFile(folder_ / "no/such", "").message()), HasSubstr("No such file"));
}

TEST_F(Write, LabelsAreReadAsOtherToolsWriteThem) {
  ASSERT_TRUE(WriteFile(folder_ / "a", "\xEF\xBB\xBFlabel\r\n1.000000000000000000e+00\r\n\r\n-1\r\n").ok());
  EXPECT_THAT(ReadLabels(folder_ / "a").value_or(std::vector<int>()), ElementsAre(1, -1));
  ASSERT_TRUE(WriteFile(folder_ / "a", "1\n2.5\n").ok());
  EXPECT_THAT(std::string(ReadLabels(folder_ / "a").status().message()), HasSubstr("line 2"));
}

}  // namespace
}  // namespace facet::formats
