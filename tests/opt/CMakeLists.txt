add_subdirectory(algebra)

tessera_test(optimiser SOURCES random_module_test.cpp USES random_module)

add_test(NAME passes COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_passes.py)
set_tests_properties(passes PROPERTIES ENVIRONMENT TESSERA=$<TARGET_FILE:tessera>)

add_test(NAME csmith COMMAND ${PROJECT_SOURCE_DIR}/scripts/csmith.py "'$<TARGET_FILE:tessera-cc>' -O2" --count=10)
