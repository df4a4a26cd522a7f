tessera_component(ir_text
  SOURCES grammar.cpp print.cpp read_function.cpp read_module.cpp read_terms.cpp spellings.cpp tokenize.cpp
  USES tessera_ir)
