tessera_test(ir
  SOURCES evaluate_test.cpp interpreter_test.cpp text_test.cpp verify_test.cpp
  USES tessera_interpreter tessera_ir_text)
