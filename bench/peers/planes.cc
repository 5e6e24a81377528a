// Finds planes as a PCL or CGAL user would, and prints the stage times in ms.
//   planes METHOD CLOUD.pcd LABELS.txt VOXEL K ANGLE_DEG LIMIT
// CLOUD is binary x y z PCD. METHOD is pcl (region growing; LIMIT is the curvature limit),
// cgal (region growing) or ransac (CGAL's efficient RANSAC); there LIMIT is the distance to the plane.
// VOXEL 0 keeps every point. Outlier removal and normals are PCL's for all three, on all cores where it can.
#define PCL_NO_PRECOMPILE
#include <CGAL/Shape_detection/Efficient_RANSAC.h>
#include <CGAL/Shape_detection/Region_growing/Region_growing.h>
#include <CGAL/Shape_detection/Region_growing/Region_growing_on_point_set.h>
#include <CGAL/Simple_cartesian.h>
#include <pcl/features/normal_3d_omp.h>
#include <pcl/filters/statistical_outlier_removal.h>
#include <pcl/filters/voxel_grid.h>
#include <pcl/segmentation/region_growing.h>

#include <chrono>
#include <fstream>
#include <numeric>
#include <utility>

namespace detection = CGAL::Shape_detection;
using Cloud = pcl::PointCloud<pcl::PointXYZ>;
using Normals = pcl::PointCloud<pcl::Normal>;
using Kernel = CGAL::Simple_cartesian<double>;
using Item = std::tuple<Kernel::Point_3, Kernel::Vector_3, int>;
using Items = std::vector<Item>;
using PointOf = CGAL::Nth_of_tuple_property_map<0, Item>;
using NormalOf = CGAL::Nth_of_tuple_property_map<1, Item>;
using Regions = std::vector<std::vector<std::size_t>>;
constexpr int kMinRegion = 20;

struct Settings {
  float voxel;
  int k;
  float angle, limit;
};

double Lap() {
  static auto last = std::chrono::steady_clock::now();
  const auto before = std::exchange(last, std::chrono::steady_clock::now());
  return std::chrono::duration<double, std::milli>(last - before).count();
}

Cloud::Ptr Read(const char* path) {
  std::ifstream in(path, std::ios::binary);
  for (std::string line; std::getline(in, line) && line != "DATA binary";) {
  }
  auto cloud = std::make_shared<Cloud>();
  for (float p[3]; in.read(reinterpret_cast<char*>(p), sizeof p);) cloud->emplace_back(p[0], p[1], p[2]);
  return cloud;
}

Regions GrowWithPcl(const Cloud::Ptr& cloud, const Normals::Ptr& normals, Settings s) {
  pcl::RegionGrowing<pcl::PointXYZ, pcl::Normal> growing;
  growing.setInputCloud(cloud);
  growing.setInputNormals(normals);
  growing.setMinClusterSize(kMinRegion);
  growing.setNumberOfNeighbours(s.k);
  growing.setSmoothnessThreshold(s.angle * M_PI / 180);
  growing.setCurvatureThreshold(s.limit);
  std::vector<pcl::PointIndices> clusters;
  growing.extract(clusters);
  Regions regions;
  for (const auto& c : clusters) regions.emplace_back(c.indices.begin(), c.indices.end());
  return regions;
}

Regions GrowWithCgal(const Items& items, const Normals& normals, Settings s) {
  using Query = detection::Point_set::K_neighbor_query<Kernel, Items, PointOf>;
  using Fit = detection::Point_set::Least_squares_plane_fit_region<Kernel, Items, PointOf, NormalOf>;
  std::vector<std::size_t> flattest_first(items.size());
  std::iota(flattest_first.begin(), flattest_first.end(), 0);
  std::sort(flattest_first.begin(), flattest_first.end(),
            [&](auto a, auto b) { return normals[a].curvature < normals[b].curvature; });
  const auto seeds = CGAL::make_property_map(flattest_first);
  Query query(items, s.k);
  Fit fit(items, s.limit, s.angle, kMinRegion);
  Regions regions;
  detection::Region_growing<Items, Query, Fit, decltype(seeds)>(items, query, fit, seeds)
      .detect(std::back_inserter(regions));
  return regions;
}

Regions Ransac(Items& items, Settings s) {
  using Traits = detection::Efficient_RANSAC_traits<Kernel, Items, PointOf, NormalOf>;
  CGAL::get_default_random() = CGAL::Random(0);  // Otherwise the clock seeds it.
  detection::Efficient_RANSAC<Traits> ransac;
  ransac.set_input(items);
  ransac.add_shape_factory<detection::Plane<Traits>>();
  decltype(ransac)::Parameters p;
  p.min_points = 2 * kMinRegion;
  p.epsilon = s.limit;
  p.cluster_epsilon = 10 * s.limit;
  p.normal_threshold = std::cos(s.angle * M_PI / 180);
  ransac.detect(p);
  Regions regions;
  for (const auto& shape : ransac.shapes()) {
    auto& region = regions.emplace_back();
    for (auto i : shape->indices_of_assigned_points()) region.push_back(std::get<2>(items[i]));
  }
  return regions;
}

int main(int argc, char** argv) {
  if (argc != 8) {
    std::fputs("usage: planes METHOD CLOUD.pcd LABELS.txt VOXEL K ANGLE_DEG LIMIT\n", stderr);
    return 2;
  }
  const std::string method = argv[1];
  const Settings s{std::stof(argv[4]), std::stoi(argv[5]), std::stof(argv[6]), std::stof(argv[7])};
  const auto input = Read(argv[2]);
  Lap();

  auto sampled = input;
  pcl::VoxelGrid<pcl::PointXYZ> grid;
  if (s.voxel > 0) {
    grid.setInputCloud(input);
    grid.setLeafSize(s.voxel, s.voxel, s.voxel);
    grid.filter(*(sampled = std::make_shared<Cloud>()));
  }
  pcl::StatisticalOutlierRemoval<pcl::PointXYZ> removal;
  removal.setInputCloud(sampled);
  removal.setMeanK(8);
  removal.setStddevMulThresh(3);
  pcl::Indices kept;
  removal.filter(kept);
  const auto cloud = std::make_shared<Cloud>(*sampled, kept);
  const double filter_ms = Lap();

  pcl::NormalEstimationOMP<pcl::PointXYZ, pcl::Normal> estimation;
  const auto normals = std::make_shared<Normals>();
  estimation.setInputCloud(cloud);
  estimation.setKSearch(s.k);
  estimation.compute(*normals);
  const double normals_ms = Lap();

  Items items;
  for (int i = 0; method != "pcl" && i < static_cast<int>(cloud->size()); ++i) {
    const auto& p = (*cloud)[i];
    const auto& n = (*normals)[i];
    items.emplace_back(Kernel::Point_3(p.x, p.y, p.z), Kernel::Vector_3(n.normal_x, n.normal_y, n.normal_z), i);
  }
  const Regions regions = method == "pcl"    ? GrowWithPcl(cloud, normals, s)
                          : method == "cgal" ? GrowWithCgal(items, *normals, s)
                                             : Ransac(items, s);
  std::vector<int> labels(sampled->size(), -1);
  for (int i : kept) labels[i] = 0;
  for (std::size_t r = 0; r < regions.size(); ++r)
    for (auto i : regions[r]) labels[kept[i]] = r + 1;
  const double segment_ms = Lap();

  if (s.voxel > 0) {
    pcl::KdTreeFLANN<pcl::PointXYZ> tree;
    tree.setInputCloud(sampled);
    std::vector<int> spread(input->size());
    pcl::Indices nearest(1);
    std::vector<float> distance(1);
#pragma omp parallel for firstprivate(nearest, distance)
    for (std::size_t i = 0; i < input->size(); ++i) {
      tree.nearestKSearch((*input)[i], 1, nearest, distance);
      spread[i] = labels[nearest[0]];
    }
    labels = std::move(spread);
  }
  const double spread_ms = Lap();

  std::ofstream out(argv[3]);
  for (int label : labels) out << label << '\n';
  std::printf("{\"ms\": %.1f, \"filter\": %.1f, \"normals\": %.1f, \"segment\": %.1f, \"spread\": %.1f}\n",
              filter_ms + normals_ms + segment_ms + spread_ms, filter_ms, normals_ms, segment_ms, spread_ms);
}
