tessera_component(pascal
  SOURCES pascal.cpp
    syntax/declarations.cpp syntax/expressions.cpp syntax/lexer.cpp syntax/listing.cpp syntax/statements.cpp
    meaning/constants.cpp meaning/headings.cpp meaning/scopes.cpp meaning/type_denoters.cpp meaning/types.cpp
    translate/assignment.cpp translate/calls.cpp translate/declarations.cpp translate/emitter.cpp
    translate/expressions.cpp translate/files.cpp translate/frames.cpp translate/operators.cpp translate/places.cpp
    translate/program.cpp translate/routines.cpp translate/sets.cpp translate/standard_functions.cpp
    translate/standard_procedures.cpp translate/statements.cpp translate/strings.cpp
  USES tessera_ir)
