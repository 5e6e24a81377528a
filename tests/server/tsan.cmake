# ThreadSanitizer for the service's own code. The pipeline's threads are oneTBB's, whose system build it cannot follow.
set(instrumented facet_client facet_proto facet_server facet-fault-server server_test)
list(JOIN instrumented $<SEMICOLON> instrumented)
add_compile_options("$<$<IN_LIST:$<TARGET_PROPERTY:NAME>,${instrumented}>:-fsanitize=thread;-g1;-O1>")
add_link_options(-fsanitize=thread)
