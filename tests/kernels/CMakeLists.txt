find_package(Eigen3 REQUIRED NO_MODULE)
facet_test(kernels_test SOURCES maths_test.cc LIBRARIES facet_kernels Eigen3::Eigen)
facet_backend_sources(kernels_test executor_test.cc)
facet_emulated_test(kernels_test OnGpu.*)
