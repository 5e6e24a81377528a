foreach(suite scores routes data accuracy)
  facet_pytest(bench.${suite} test_${suite}.py)
endforeach()
