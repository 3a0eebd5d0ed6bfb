add_library(unit_support STATIC scripted_transport.c toy_fabric.c)
target_link_libraries(unit_support PUBLIC ibscope_report)

foreach(name address counters engine fields link_rate route solve)
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE unit_support)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()
