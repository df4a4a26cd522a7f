set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(matchers ${generated}/pitfall_matchers.hpp ${generated}/random_matchers.hpp)
file(MAKE_DIRECTORY ${generated})

add_library(random_grammar OBJECT random_grammar.cpp)
target_link_libraries(random_grammar PUBLIC tessera_support)

add_executable(write_matchers write_matchers.cpp)
target_link_libraries(write_matchers PRIVATE random_grammar tessera_generator)
add_custom_command(
  OUTPUT ${matchers}
  COMMAND write_matchers ${CMAKE_CURRENT_SOURCE_DIR}/pitfalls.mdesc ${matchers}
  DEPENDS write_matchers pitfalls.mdesc
  VERBATIM)

tessera_test(generator
  SOURCES least_cost_test.cpp matcher_test.cpp ${matchers}
  USES random_grammar tessera_generator rapidcheck)
target_include_directories(generator_test SYSTEM PRIVATE ${generated})

add_test(NAME generated_code COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_generated_code.py)
set_tests_properties(generated_code PROPERTIES ENVIRONMENT TESSERA_BUILD=${PROJECT_BINARY_DIR})
