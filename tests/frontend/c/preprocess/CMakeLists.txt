tessera_test(c_preprocess
  SOURCES directives_test.cpp macros_test.cpp tokens_test.cpp
  USES tessera_c_preprocess test_support)
