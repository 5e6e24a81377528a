target_sources(facet_core PRIVATE options.cc)
facet_backend_sources(facet_core map.cc)
