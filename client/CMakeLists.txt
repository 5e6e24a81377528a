add_subdirectory(lib)
add_subdirectory(formats)
add_subdirectory(cli EXCLUDE_FROM_ALL)
