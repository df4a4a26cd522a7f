tessera_test(library SOURCES library_test.cpp USES Tessera::tessera)

add_executable(c_interface_test c_interface_test.c)
target_link_libraries(c_interface_test PRIVATE Tessera::static)
add_test(NAME c_interface COMMAND c_interface_test)

add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_package.py)
set_tests_properties(package PROPERTIES ENVIRONMENT TESSERA_BUILD=${PROJECT_BINARY_DIR})
