# ThreadSanitizer for the service's own code. The pipeline's threads are oneTBB's, whose system build it cannot follow.
set(instrumented facet facet_client facet_proto facet_server facet-fault-server server_test)
list(JOIN instrumented $<SEMICOLON> instrumented)
# Protocol Buffers would add a field to its maps, which its own library lacks, if it knew of the sanitizer.
set(tsan_options -fsanitize=thread -U__SANITIZE_THREAD__ -DFACET_TSAN -g1 -O1)
add_compile_options("$<$<IN_LIST:$<TARGET_PROPERTY:NAME>,${instrumented}>:${tsan_options}>")
add_link_options(-fsanitize=thread)
