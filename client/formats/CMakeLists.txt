find_package(Iconv REQUIRED)
find_package(liblzf REQUIRED)
find_package(FastFloat REQUIRED)
find_path(LASZIP_INCLUDE laszip/laszip_api.h HINTS ${PROJECT_SOURCE_DIR}/.tools/laszip/include)
find_library(LASZIP_LIBRARY laszip HINTS ${PROJECT_SOURCE_DIR}/.tools/laszip/lib)

facet_library(formats cloud.cc labels.cc las_read.cc laz.cc output_file.cc parsing.cc pcd_read.cc ply_read.cc read.cc
              table_layout.cc table_read.cc write.cc)
target_link_libraries(facet_formats PUBLIC absl::statusor PRIVATE absl::strings liblzf::liblzf FastFloat::fast_float
                      Iconv::Iconv)
if(LASZIP_INCLUDE AND LASZIP_LIBRARY)
  set_source_files_properties(laz.cc PROPERTIES COMPILE_DEFINITIONS FACET_LASZIP)
  target_include_directories(facet_formats SYSTEM PRIVATE ${LASZIP_INCLUDE})
  target_link_libraries(facet_formats PRIVATE ${LASZIP_LIBRARY})
else()
  message(STATUS "No LASzip, so no LAZ files: client/formats/add-laszip adds it")
endif()
