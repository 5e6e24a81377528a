find_package(GEOS 3.10 CONFIG REQUIRED)

facet_backend_sources(facet_core map.cc ramp_steps.cc rasterise.cc voxelise.cc)
target_sources(facet_core PRIVATE
  blind_patch.cc creases.cc edges.cc facing.cc footing.cc graph.cc kinds.cc mask.cc options.cc pairs.cc polygons.cc
  route.cc snap.cc staircases.cc surface.cc terrain.cc trace.cc tracking.cc travel.cc)
target_link_libraries(facet_core PRIVATE absl::flat_hash_map absl::inlined_vector absl::str_format GEOS::geos_c)
