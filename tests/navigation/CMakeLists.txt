facet_test(navigation_test SOURCES graph_test.cc tracking_test.cc travel_test.cc LIBRARIES facet_core facet_sim)

add_executable(navigation_figures EXCLUDE_FROM_ALL figures.cc)
target_link_libraries(navigation_figures PRIVATE facet_core facet_sim)

if(FACET_SERVICE)
  facet_pytest(navigation.cli test_route.py)
endif()
