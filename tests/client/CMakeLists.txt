facet_test(formats_test SOURCES formats_test.cc table_test.cc LIBRARIES facet_formats absl::strings)

foreach(suite cli viewer python bag docs)
  add_test(NAME client.${suite} COMMAND python3 -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/test_${suite}.py)
  set_tests_properties(client.${suite} PROPERTIES ENVIRONMENT FACET_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 600)
endforeach()
