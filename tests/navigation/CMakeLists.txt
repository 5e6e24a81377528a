facet_test(navigation_test SOURCES graph_test.cc tracking_test.cc travel_test.cc LIBRARIES facet_core facet_sim)

add_executable(navigation_figures EXCLUDE_FROM_ALL figures.cc)
target_link_libraries(navigation_figures PRIVATE facet_core facet_sim)

if(FACET_SERVICE)
  add_test(NAME navigation.cli COMMAND python3 -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/test_route.py)
  set_tests_properties(navigation.cli PROPERTIES ENVIRONMENT FACET_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 600)
endif()
