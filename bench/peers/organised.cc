// Runs PCL's plane segmentation for depth images, on one core, and prints its time in ms.
//   organised CLOUD.pcd LABELS.txt SMOOTHING_PIXELS ANGLE_DEG DISTANCE
// CLOUD is an organised PCD in the camera's frame, looking along +z.
#include <pcl/features/integral_image_normal.h>
#include <pcl/io/pcd_io.h>
#include <pcl/segmentation/organized_multi_plane_segmentation.h>

#include <chrono>
#include <fstream>

using Point = pcl::PointXYZ;
using Cloud = pcl::PointCloud<Point>;

std::vector<pcl::PointIndices> Segment(const Cloud::Ptr& cloud, float smoothing, float angle, float distance) {
  pcl::IntegralImageNormalEstimation<Point, pcl::Normal> estimation;
  const auto normals = std::make_shared<pcl::PointCloud<pcl::Normal>>();
  estimation.setNormalEstimationMethod(estimation.AVERAGE_3D_GRADIENT);
  estimation.setMaxDepthChangeFactor(0.02f);
  estimation.setNormalSmoothingSize(smoothing);
  estimation.setInputCloud(cloud);
  estimation.compute(*normals);

  pcl::OrganizedMultiPlaneSegmentation<Point, pcl::Normal, pcl::Label> segmentation;
  segmentation.setMinInliers(100);
  segmentation.setAngularThreshold(angle * M_PI / 180);
  segmentation.setDistanceThreshold(distance);
  segmentation.setMaximumCurvature(0.01);
  segmentation.setInputNormals(normals);
  segmentation.setInputCloud(cloud);
  std::vector<pcl::PlanarRegion<Point>, Eigen::aligned_allocator<pcl::PlanarRegion<Point>>> regions;
  std::vector<pcl::ModelCoefficients> planes;
  std::vector<pcl::PointIndices> inliers, by_label, boundaries;
  auto labels = std::make_shared<pcl::PointCloud<pcl::Label>>();
  segmentation.segmentAndRefine(regions, planes, inliers, labels, by_label, boundaries);
  return inliers;
}

int main(int argc, char** argv) {
  const auto cloud = std::make_shared<Cloud>();
  if (argc != 6 || pcl::io::loadPCDFile(argv[1], *cloud) < 0 || !cloud->isOrganized()) {
    std::fputs("usage: organised ORGANISED.pcd LABELS.txt SMOOTHING_PIXELS ANGLE_DEG DISTANCE\n", stderr);
    return 2;
  }
  const auto start = std::chrono::steady_clock::now();
  const auto planes = Segment(cloud, std::stof(argv[3]), std::stof(argv[4]), std::stof(argv[5]));
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;

  std::vector<int> labels(cloud->size());
  for (std::size_t p = 0; p < planes.size(); ++p)
    for (int i : planes[p].indices) labels[i] = p + 1;
  std::ofstream out(argv[2]);
  for (int label : labels) out << label << '\n';
  std::printf("{\"ms\": %.1f}\n", taken.count());
}
