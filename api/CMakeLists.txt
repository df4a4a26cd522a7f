tessera_component(api SOURCES compile.cpp USES tessera_codegen tessera_opt)
target_link_libraries(tessera_api PRIVATE tessera_targets)
