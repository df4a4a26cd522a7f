tessera_component(lox
  SOURCES lox.cpp inference.cpp syntax/grammar.cpp syntax/lexer.cpp syntax/tree_builder.cpp
    translate/calls.cpp translate/emitter.cpp translate/expressions.cpp translate/image.cpp translate/statements.cpp
  USES tessera_ir)

# The front end shares layout.h with the runtime.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/views/lox/runtime)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/lox ${PROJECT_BINARY_DIR}/views/lox/runtime/lox SYMBOLIC)
