#include <cmath>

#include "tests/client/parsed.h"

namespace facet::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Positions kPoints = {{1.5, -2.25, 3}, {4, 5.5, 6.75}, {-7.5, 8, 0.125}};

TEST(Table, EveryWayOfSavingGivesTheSamePoints) {
  const std::vector<std::string> texts = {
      "1.5 -2.25 3\n4 5.5 6.75\n-7.5 8 0.125",
      "  +1.5 \t -2.25   3.0 \r\n\r\n4e0 5.5 6.75\r\n-7.5 8 .125\r\n\x1A",
      "x,y,z\r1.5,-2.25,3\r4,5.5,6.75\r-7.5,8,0.125\r",
      "\xEF\xBB\xBFX;Y;Z\n1,5;-2,25;3\n;;\n4;5,5;6,75\n-7,5;8;0,125\n",
      "1,5 -2,25 3\n4 5,5 6,75\n-7,5 8 0,125\n",
      "1.5, -2.25, 3,\n4, 5.5, 6.75,\n-7.5, 8, 0.125,\n",
      "\"x\",\"y\",\"z\"\n\"1,5\",\"-2,25\",3\n4,\"5,5\",\"6,75\"\n\"-7,5\",8,\"0,125\"\n",
      "Scan of 2024 01 05\n\nZ [m]\tid\tX [m]\tY [m]\n3\t1\t1.5\t-2.25\n6.75\t2\t4\t5.5\n0.125\t3\t-7.5\t8\n",
      "Scan 2024 01 05\n1.5 -2.25 3\n4 5.5 6.75\n-7.5 8 0.125\n",
      "sep=|\nx|y|z\nm|m|m\n1.5|-2.25|3\n4|5.5|6.75\nx|y|z\n-7.5|8|0.125\n",
      "//Y,X,Z\n-2.25 1.5 3\n5.5 4 6.75\n# a remark\n8 -7.5 0.125\n",
      "# the x y z of a roof\n1.5 -2.25 3\n4 5.5 6.75\n-7.5 8 0.125\n",
      "Point,Northing,Easting,Elevation,Note\nA,-2.25,1.5,3,\"a, b\"\nB,5.5,4,6.75,\nC,8,-7.5,0.125,big tree\n",
      "P1 1.5 -2.25 3\nP2 4 5.5 6.75\nP3 -7.5 8 0.125\n",
      ",x,y,z\n0,1.5,-2.25,3\n1,4,5.5,6.75\n2,-7.5,8,0.125\n",
      "Roof,,\n,,\n1.5,-2.25,3\n4,5.5,6.75\n-7.5,8,0.125\n",
  };
  for (const std::string& text : texts) EXPECT_EQ(PositionsOf(Parsed(text, "a.txt")), kPoints) << text;

  std::string utf16 = "\xFF\xFE";
  for (const char c : texts[0]) utf16 += {c, '\0'};
  EXPECT_EQ(PositionsOf(Parsed(utf16, "a.txt")), kPoints);
}

TEST(Table, AmbiguityAndDamageAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1,5,2,5,3,5\n4,5,5,5,6,5\n", "commas may separate columns or mark decimals"},
      {"x,y,z\n1,5,2,5,3,5\n", "line 1: the header names 3 columns, but the rows have 6"},
      {"1,234;987;2,500\n1,240;990;2,510\n", "thousands separator"},
      {"1.5;2.5;3\n1,5;2;3\n", "line 2: \"1,5\" has another decimal mark"},
      {"1 .5 0 0\n2 .1 0 1\n3 .7 1 1\n4 .2 1 0\n5 .3 2 2\n", "may be a point number"},
      {"x y intensity\n1 2 3\n", "0 columns are named z"},
      {"x,y,z,X\n1,2,3,4\n", "2 columns are named x"},
      {"id,a,b,c\n1,2,3,4\n", "no columns are named x, y and z"},
      {"lon,lat,height\n8.5,47.4,400\n", "project them"},
      {"1 2 3\n4 5 6\n7 8", "line 3: 2 columns where the table has 3"},
      {"1 2\n4 5 6\n7 8 9\n", "line 1: 2 columns"},
      {"1 oops 3\n4 5 6\n", "line 1: \"oops\" is not a number"},
      {"x y z\noops 2 3\n4 5 6\n", "line 2: \"oops\" is not a number"},
      {"x,y,z\n1,2\n4,5,6\n", "line 2: 2 columns"},
      {"x,y,z\nn/a,n/a,n/a\n4,5,6\n", "line 2: \"n/a\" is not a number"},
      {"1 2 3\n4 \x1B[2J 6\n", R"("\x1b[2J" is not a number)"},
      {"Dear reader\n", "no line holds three plain numbers"},
      {"x;y;z\n289.814,15;4.320.978,61;170,76\n", "thousands separators), and this one is \"289.814,15;"},
      {"x,y,z\n1,2,\n4,5,\n", "line 2: no line holds three"},
      {"1,2,3\n#DIV/0!,5,6\n", "line 2: \"#DIV/0!\" is not a number"},
      {"n/a,2,3\n4,5,6\n", "line 1: \"n/a\" is not a number"},
  };
  for (const auto& [text, cause] : cases) EXPECT_THAT(Refusal(text, "a.csv"), HasSubstr(cause)) << text;
}

TEST(Table, AHeaderAloneIsAnEmptyCloud) {
  for (const char* text : {"", "x;y;z\n", "# nothing seen\n"}) EXPECT_EQ(Parsed(text, "a.csv").fields.size(), 3);
}

TEST(Table, AnEmptyCellIsAnInvalidPointInItsPlace) {
  const Cloud cloud = Parsed("x,y,z\n1,,3\nnan,nan,nan\n4,5,6\n", "a.csv");
  ASSERT_EQ(cloud.points, 3);
  EXPECT_TRUE(std::isnan(cloud.Position(0)[1]));
  EXPECT_THAT(cloud.Position(2), ElementsAre(4, 5, 6));
}

TEST(Table, KeepsOtherColumnsAndSurveyMillimetres) {
  const Cloud cloud = Parsed("x,y,z,gps time,kind\n536384.391,6582454.002,55.213,1700000000.25,roof\n", "a.csv");
  EXPECT_THAT(cloud.Position(0), ElementsAre(536384.391, 6582454.002, 55.213));
  EXPECT_THAT(Column(cloud, "gps_time"), ElementsAre(1700000000.25));
  EXPECT_THAT(cloud.notes, ElementsAre(HasSubstr("\"kind\" is left out")));
}

TEST(Table, PtsScansAreHeldToTheirCounts) {
  const std::string scans = "1\n1.5 -2.25 3 -9 1 2 3\n2\n4 5.5 6.75 -8 4 5 6\n";
  const Cloud cloud = Parsed(scans + "-7.5 8 0.125 -7 7 8 9\n", "a.pts");
  EXPECT_EQ(PositionsOf(cloud), kPoints);
  EXPECT_THAT(Column(cloud, "green"), ElementsAre(2, 5, 8));
  EXPECT_THAT(Refusal(scans, "a.pts"), HasSubstr("truncated: 2 points where 3 are promised"));
}

}  // namespace
}  // namespace facet::formats
