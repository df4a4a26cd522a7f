tessera_component(generator
  SOURCES action_writer.cpp chains.cpp cpp_expressions.cpp dp_writer.cpp generate.cpp leaf_classes.cpp
          normal_form.cpp production_tables.cpp states.cpp table_layout.cpp tables_writer.cpp target_writer.cpp
          analysis/labeller.cpp
  USES tessera_mdesc)

add_executable(tessera-gen main.cpp)
target_link_libraries(tessera-gen PRIVATE tessera_generator)
install(TARGETS tessera-gen)
