add_test(NAME command_line COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_command_line.py)
set_tests_properties(command_line PROPERTIES ENVIRONMENT TESSERA_BUILD=${PROJECT_BINARY_DIR})
