find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(GEOS 3.10 CONFIG REQUIRED)
find_package(TBB REQUIRED)

# What runs on the host whichever the back end.
facet_library(core
  device/cpu_device.cc
  load/bulk.cc load/validate.cc load/validate_navigation.cc
  noise/fit.cc noise/viewpoint.cc
  outliers/ranking.cc outliers/spanning_trees.cc
  clustering/kmeans.cc
  planes/curvature.cc planes/merge.cc planes/surfaces.cc planes/visibility.cc
  region_graph/creases.cc region_graph/edges.cc region_graph/orientation.cc region_graph/trace_graph.cc region_graph/kinds.cc
  region_graph/mask.cc region_graph/pairs.cc region_graph/polygons.cc region_graph/snap.cc region_graph/staircases.cc
  region_graph/surface.cc region_graph/trace.cc region_graph/tracking.cc
  navigation/blind_patch.cc navigation/footing.cc navigation/route.cc navigation/terrain.cc navigation/travel.cc
  report/report.cc)

# What launches kernels, in three lists of about equal weight for nvcc.
facet_backend_sources(facet_core
  load/cloud.cc load/curve_frame.cc
  noise/probes.cc noise/survey.cc
  sampling/graph.cc sampling/samples.cc
  outliers/beta_graph.cc outliers/outliers.cc
  normals/voting.cc)
facet_backend_sources(facet_core
  clustering/efficient_segmentation.cc clustering/labelling.cc clustering/lightest_edges.cc
  clustering/partition.cc clustering/words.cc
  planes/bodies.cc planes/extend.cc planes/label_points.cc planes/patches.cc planes/planes.cc
  planes/relabel.cc planes/scene.cc planes/tangents.cc)
facet_backend_sources(facet_core
  pipeline.cc
  regions/given_labels.cc regions/regions.cc
  score/score.cc
  region_graph/region_graph.cc region_graph/ramp_steps.cc region_graph/rasterise.cc
  navigation/navigation.cc
  report/per_point.cc)

target_sources(facet_core PRIVATE $<IF:$<BOOL:${FACET_CUDA}>,device/gpu_device.cu,device/no_gpu_device.cc>)
# Header-only, so a program that links the installed core does not need it.
target_link_libraries(facet_core PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
target_compile_options(facet_core PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O3>)
target_link_libraries(facet_core PUBLIC absl::statusor
                                 PRIVATE facet_kernels absl::cleanup absl::flat_hash_map absl::inlined_vector
                                         absl::str_format absl::strings GEOS::geos_c TBB::tbb)
