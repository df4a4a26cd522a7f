add_subdirectory(preprocess)

tessera_component(c
  SOURCES c.cpp
    parse/assembly.cpp parse/declarations.cpp parse/declarators.cpp parse/expressions.cpp
    parse/initializers.cpp parse/keyword_expressions.cpp parse/lookahead.cpp parse/specifiers.cpp
    parse/statements.cpp parse/tags.cpp
    sema/analyser.cpp sema/tree_builder.cpp
    sema/expansions/atomic_object.cpp sema/expansions/complex_numbers.cpp sema/expansions/steps.cpp
    sema/expansions/wide_integers.cpp
    sema/builtins/atomic.cpp sema/builtins/builtins.cpp sema/builtins/expansion.cpp sema/builtins/floating.cpp
    sema/builtins/general.cpp sema/builtins/integer.cpp sema/builtins/library.cpp
    sema/declarations/attributes.cpp sema/declarations/declarations.cpp sema/declarations/declarators.cpp
    sema/declarations/enums.cpp sema/declarations/externals.cpp sema/declarations/functions.cpp
    sema/declarations/records.cpp sema/declarations/specifiers.cpp sema/declarations/tags.cpp
    sema/expressions/calls.cpp sema/expressions/constants.cpp sema/expressions/conversions.cpp
    sema/expressions/operands.cpp sema/expressions/operators.cpp sema/expressions/type_queries.cpp
    sema/initializers/contents.cpp sema/initializers/cursor.cpp sema/initializers/initializers.cpp
    sema/statements/assembly.cpp sema/statements/jumps.cpp sema/statements/statements.cpp
    lower/calls.cpp lower/expressions.cpp lower/frame.cpp lower/memory.cpp lower/module_lowering.cpp
    lower/signatures.cpp lower/statements.cpp lower/symbols.cpp
    tree/image.cpp tree/printer.cpp tree/tree.cpp
    types/compatibility.cpp types/record.cpp types/spelling.cpp types/type_table.cpp
  USES tessera_c_preprocess tessera_ir)
