add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support INTERFACE tessera_support)

tessera_test(support SOURCES support_test.cpp USES test_support)
