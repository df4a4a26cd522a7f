tessera_component(qbe SOURCES body.cpp definitions.cpp function.cpp grammar.cpp lexer.cpp USES tessera_ir)
