foreach(suite scores routes data accuracy)
  add_test(NAME bench.${suite} COMMAND python3 -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/test_${suite}.py)
  set_tests_properties(bench.${suite} PROPERTIES ENVIRONMENT FACET_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 600)
endforeach()
