# The page's parts are joined and compiled in, so that the CLI needs no files beside it.
set(parts page.html style.css camera.js renderer.js overlay.js panel.js main.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
foreach(part IN LISTS parts)
  file(READ ${part} ${part})
endforeach()
string(CONFIGURE "${page.html}" page @ONLY)
file(CONFIGURE OUTPUT page_template.inc CONTENT "R\"page(@page@)page\"" @ONLY)

facet_library(viewer page.cc)
target_include_directories(facet_viewer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(facet_viewer PUBLIC facet_formats PRIVATE absl::str_format absl::strings)
