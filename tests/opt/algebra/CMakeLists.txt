tessera_test(algebra SOURCES algebra_test.cpp smt.cpp USES tessera_driver tessera_mdesc)
target_compile_definitions(algebra_test PRIVATE ALGEBRA="${PROJECT_SOURCE_DIR}/opt/algebra.mdesc")
