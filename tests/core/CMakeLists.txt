find_package(Eigen3 REQUIRED NO_MODULE)
find_package(TBB REQUIRED)
facet_test(core_test SOURCES accuracy_test.cc cost_test.cc neighbours_test.cc noise_test.cc oracles.cc outliers_test.cc
           pipeline_test.cc planes_test.cc quality.cc
           LIBRARIES facet_core facet_kernels facet_sim Eigen3::Eigen TBB::tbb)
facet_backend_sources(core_test stages_test.cc)
target_sources(core_test PRIVATE gpu_test.cc)

add_executable(neighbours_speed EXCLUDE_FROM_ALL neighbours_speed.cc)
target_link_libraries(neighbours_speed PRIVATE facet_core facet_kernels facet_sim TBB::tbb)

if(FACET_SERVICE)
  target_sources(core_test PRIVATE real_scans_test.cc)
  target_link_libraries(core_test PRIVATE facet_formats)
endif()
facet_emulated_test(core_test OnGpu*)
