#pragma once

#include <tuple>

#include "frontend/c/sema/builtins/builtins.hpp"
#include "frontend/c/sema/declarations/enums.hpp"
#include "frontend/c/sema/declarations/functions.hpp"
#include "frontend/c/sema/expressions/constants.hpp"
#include "frontend/c/sema/expressions/operands.hpp"
#include "frontend/c/sema/expressions/operators.hpp"
#include "frontend/c/sema/expressions/type_queries.hpp"
#include "frontend/c/sema/statements/assembly.hpp"
#include "frontend/c/sema/tree_height.hpp"

namespace tessera::c {

/// All analysers of one translation unit, each after those that it uses. It is the state of the grammar.
struct Analysis {
  SharedState shared;
  const Preprocessed& source;
  FunctionSink& sink;

  TreeHeight height{shared.diagnostics};
  Externals externals{shared, source};

  Conversions conversions{shared};
  Constants constants{shared};
  Operands operands{shared, conversions, externals};
  Operators operators{shared, conversions};
  TypeQueries type_queries{shared, conversions};
  Calls calls{shared, conversions};
  BuiltinFunctions builtins{shared, conversions, calls};
  Initializers initializers{shared, conversions};

  Jumps jumps{shared};
  Statements statements{shared, conversions, jumps};
  AssemblyStatements assembly{shared, conversions};

  AttributeReader attributes{shared};
  SpecifierReader specifiers{shared, attributes, source};
  Declarators declarators{shared, attributes, specifiers, conversions};
  Tags tags{shared, specifiers};
  Records records{shared, tags, declarators, source};
  Enums enums{shared, attributes};
  Declarations declarations{
      shared, {declarators, records, externals, conversions, calls, initializers, jumps, statements}};
  Functions functions{shared,
                      {declarators, records, externals, declarations, calls, jumps, statements, sink}};

  template <class Part>
  Part& get() {
    return std::get<Part&>(std::tie(shared.scopes, height, conversions, constants, operands, operators,
                                    type_queries, calls, builtins, initializers, jumps, statements, assembly,
                                    attributes, specifiers, declarators, tags, records, enums, declarations,
                                    functions));
  }
};

}  // namespace tessera::c
