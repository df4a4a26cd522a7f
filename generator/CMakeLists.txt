tessera_component(generator
  SOURCES action_writer.cpp chains.cpp cpp_expressions.cpp dp_writer.cpp generate.cpp leaf_classes.cpp
          normal_form.cpp peephole_tables.cpp production_tables.cpp rewrite_matcher.cpp rewrite_writer.cpp
          states.cpp table_layout.cpp tables_writer.cpp target_writer.cpp
          analysis/labeller.cpp burg/interface_writer.cpp burg/matcher_writer.cpp standalone/header_writer.cpp
  USES tessera_mdesc)

# The fixed parts of generated code. FOLDER/a.c.in becomes the string embedded::a_c_in.
set(texts "")
foreach(path
    burg/dp_derive.c.in burg/dp_plain.c.in burg/dp_state.c.in burg/dp_traced.c.in burg/labelling.c.in
    burg/prelude.c.in burg/tables.c.in standalone/tree_matcher.hpp.in standalone/tree_node.hpp.in
    ../ir/matching.hpp ../support/arithmetic.hpp ../support/bits.hpp)
  file(READ ${path} text)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} name)
  string(APPEND texts "inline constexpr std::string_view ${name} = R\"text(${text})text\";\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endforeach()
file(CONFIGURE OUTPUT embedded/embedded_texts.hpp @ONLY
  CONTENT "#pragma once\n#include <string_view>\nnamespace tessera::generator::embedded {\n@texts@}\n")
target_include_directories(tessera_generator SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)

add_executable(tessera-gen main.cpp)
target_link_libraries(tessera-gen PRIVATE tessera_generator)

add_subdirectory(analysis)
