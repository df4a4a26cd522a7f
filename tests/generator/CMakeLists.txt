set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
tessera_generate(${CMAKE_CURRENT_SOURCE_DIR}/pitfalls.mdesc ${generated}/pitfalls.hpp)

add_library(random_grammar OBJECT random_grammar.cpp)
target_link_libraries(random_grammar PUBLIC tessera_support)

add_executable(write_random_matchers write_random_matchers.cpp)
target_link_libraries(write_random_matchers PRIVATE random_grammar tessera_generator)
add_custom_command(
  OUTPUT ${generated}/random_matchers.hpp
  COMMAND write_random_matchers ${generated}/random_matchers.hpp
  DEPENDS write_random_matchers
  VERBATIM)

tessera_test(generator
  SOURCES least_cost_test.cpp matcher_test.cpp ${generated}/pitfalls.hpp ${generated}/random_matchers.hpp
  USES random_grammar tessera_codegen tessera_generator rapidcheck)
target_include_directories(generator_test SYSTEM PRIVATE ${generated})
