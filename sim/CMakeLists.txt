facet_library(sim image.cc map.cc rays.cc scan.cc sensor.cc truth.cc world.cc worlds.cc
              scenes/hard.cc scenes/parts.cc scenes/realistic.cc scenes/routes.cc scenes/scene.cc scenes/sensors.cc)
