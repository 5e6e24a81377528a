facet_test(formats_test SOURCES formats_test.cc table_test.cc LIBRARIES facet_formats absl::strings)

foreach(suite cli viewer python bag docs)
  facet_pytest(client.${suite} test_${suite}.py)
endforeach()
