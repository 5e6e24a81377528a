# facet_pytest(NAME FILE) registers a pytest file as one test. It shows as skipped if any of its cases is.
function(facet_pytest name file)
  add_test(NAME ${name} COMMAND python3 -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/${file} --skip-status=77)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FACET_BUILD=${PROJECT_BINARY_DIR} SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()
