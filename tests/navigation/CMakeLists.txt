facet_test(navigation_test SOURCES graph_test.cc tracking_test.cc travel_test.cc LIBRARIES facet_core facet_sim)
