facet_test(sim_test SOURCES flaws_test.cc scenes_test.cc sim_test.cc LIBRARIES facet_sim)
