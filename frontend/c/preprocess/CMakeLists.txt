tessera_component(c_preprocess
  SOURCES builtins.cpp condition.cpp directives.cpp expander.cpp headers.cpp inputs.cpp lexer.cpp literals.cpp
    logical_lines.cpp macros.cpp pragmas.cpp predefined.cpp preprocessor.cpp printers.cpp scanner.cpp
    substitution.cpp unicode.cpp
  USES tessera_support tessera_operators)
set_source_files_properties(predefined.cpp PROPERTIES COMPILE_DEFINITIONS TESSERA_VERSION="${PROJECT_VERSION}")
