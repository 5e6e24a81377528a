find_package(TBB REQUIRED)

facet_library(core bulk.cc cpu_device.cc facing.cc kmeans.cc options.cc outliers/ranking.cc outliers/spanning_trees.cc
              refine/border.cc refine/merge.cc refine/planarity.cc refine/planes.cc refine/quadric.cc refine/surfaces.cc report.cc sensor.cc)
facet_backend_sources(facet_core cloud.cc curve_frame.cc graph.cc outliers/beta_graph.cc outliers/outliers.cc probes.cc
                      samples.cc survey.cc voting.cc words.cc)
facet_backend_sources(facet_core pipeline.cc efficient_segmentation.cc given_labels.cc lightest_edges.cc partition.cc
                      per_point.cc refine/label_points.cc refine/patches.cc refine/refine.cc refine/relabel.cc
                      refine/scene.cc refine/tangents.cc regions.cc score.cc)
target_sources(facet_core PRIVATE $<IF:$<BOOL:${FACET_CUDA}>,gpu_device.cu,no_gpu_device.cc>)
target_compile_options(facet_core PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O3>)
target_link_libraries(facet_core PUBLIC absl::statusor PRIVATE facet_kernels absl::cleanup absl::strings TBB::tbb)
add_subdirectory(navigation)
