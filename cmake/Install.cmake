include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/facet)

# Headers keep their paths from the root, under include/facet.
function(facet_install_headers)
  foreach(header IN LISTS ARGN)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION include/facet/${folder} COMPONENT development)
  endforeach()
endfunction()

# The core and the client are exported apart, so that using one needs none of the other's dependencies.
install(TARGETS facet_core facet_kernels facet_arithmetic EXPORT facet-core COMPONENT development)
install(EXPORT facet-core NAMESPACE facet:: DESTINATION ${package_folder} COMPONENT development)
facet_install_headers(core/frame.h core/options.h core/result.h core/segmenter.h)

if(FACET_SERVICE)
  # A library from outside the system's folders, such as conda's gRPC, is still found once installed.
  set_target_properties(facet facet-server PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  # A LASzip from client/formats/add-laszip lies in the checkout, so it goes along.
  cmake_path(IS_PREFIX PROJECT_SOURCE_DIR "${LASZIP_LIBRARY}" laszip_in_checkout)
  if(laszip_in_checkout)
    file(GLOB laszip_files ${LASZIP_LIBRARY}.*)
    install(FILES ${laszip_files} DESTINATION ${CMAKE_INSTALL_LIBDIR}/facet COMPONENT programs)
    file(RELATIVE_PATH from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/facet)
    set_target_properties(facet PROPERTIES INSTALL_RPATH $ORIGIN/${from_programs})
  endif()
  install(TARGETS facet facet-server COMPONENT programs)
  install(TARGETS facet_client facet_proto EXPORT facet-client COMPONENT development)
  install(EXPORT facet-client NAMESPACE facet:: DESTINATION ${package_folder} COMPONENT development)
  facet_install_headers(client/lib/client.h client/lib/connection.h client/lib/reply.h client/lib/request.h)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/facet DESTINATION include/facet COMPONENT development
          FILES_MATCHING PATTERN *.h)
  install(DIRECTORY proto/facet DESTINATION ${CMAKE_INSTALL_DATADIR}/facet/proto COMPONENT programs)
endif()

configure_file(cmake/facet-config.cmake.in facet-config.cmake @ONLY)
write_basic_package_version_file(facet-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/facet-config.cmake ${PROJECT_BINARY_DIR}/facet-config-version.cmake
        DESTINATION ${package_folder} COMPONENT development)

# `cpack` makes facet_VERSION_ARCH.deb with the programs, and libfacet-dev with the libraries.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Facet project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME facet)
  set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libfacet-dev)
  set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
      "libabsl-dev, libgeos-dev, libgrpc++-dev, libhwy-dev, libprotobuf-dev, libtbb-dev, protobuf-compiler-grpc")
  include(CPack)
endif()
