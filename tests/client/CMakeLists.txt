facet_test(formats_test SOURCES formats_test.cc table_test.cc LIBRARIES facet_formats absl::strings)
