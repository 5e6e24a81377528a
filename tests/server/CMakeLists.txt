add_executable(facet-fault-server fault_server.cc)
target_link_libraries(facet-fault-server PRIVATE facet_server absl::strings)

facet_test(server_test SOURCES client_test.cc parts_test.cc LIBRARIES facet_client facet_server facet_sim)
target_compile_definitions(server_test PRIVATE FAULT_SERVER="$<TARGET_FILE:facet-fault-server>")
add_dependencies(server_test facet-fault-server facet-server)

facet_test(convert_test SOURCES convert_test.cc LIBRARIES facet_server facet_proto_fields absl::strings)

# Each starts the facet-server beside it.
facet_test(agreement_test SOURCES agreement_cases.cc agreement_test.cc LIBRARIES facet_client facet_formats facet_sim)
add_dependencies(agreement_test facet-server)
facet_emulated_test(agreement_test OnGpuToo*)
add_dependencies(emulated_agreement_test emulated_server)

facet_pytest(emulated.server emulated_faults.py)
set_tests_properties(emulated.server PROPERTIES LABELS emulated)

foreach(suite protocol load faults access operating install drift)
  facet_pytest(server.${suite} test_${suite}.py)
endforeach()

if(FACET_SANITIZE MATCHES fuzzer)
  add_executable(session_fuzzer session_fuzzer.cc)
  target_link_libraries(session_fuzzer PRIVATE facet_server)
  target_link_options(session_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
