add_subdirectory(lib)
add_subdirectory(formats)
add_subdirectory(viewer)
add_subdirectory(cli)
