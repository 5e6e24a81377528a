facet_library(sim map.cc sensor.cc truth.cc world.cc worlds.cc)
