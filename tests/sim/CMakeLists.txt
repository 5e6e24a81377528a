facet_test(sim_test SOURCES sim_test.cc LIBRARIES facet_sim)
