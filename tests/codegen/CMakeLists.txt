add_subdirectory(stack_machine)

tessera_test(codegen
  SOURCES allocation_checker_test.cpp evaluator.cpp stack_machine_test.cpp
  USES tessera_c tessera_interpreter tessera_stack_machine)
