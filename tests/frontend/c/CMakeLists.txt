tessera_test(c
  SOURCES diagnostics_test.cpp layout_test.cpp limits_test.cpp lowering_test.cpp small_machine_test.cpp
  USES tessera_c tessera_interpreter)
