tessera_component(operators SOURCES evaluate.cpp USES tessera_support)

tessera_component(ir SOURCES builder.cpp module.cpp simplify.cpp USES tessera_operators)
