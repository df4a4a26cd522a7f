tessera_test(c
  SOURCES diagnostics_test.cpp layout_test.cpp limits_test.cpp lowering_test.cpp small_machine_test.cpp
  USES tessera_c tessera_interpreter)

add_test(NAME c_against_gcc COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_against_gcc.py)
set_tests_properties(c_against_gcc PROPERTIES ENVIRONMENT
  "TESSERA_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli;PYTHONDONTWRITEBYTECODE=1")
