#include <algorithm>

#include "frontend/pascal/meaning/environment.hpp"

namespace tessera::pascal {
namespace {

const Type* parameter_type(Environment& environment, const Node& node, Routine& owner) {
  if (node.is(Kind::name)) return type_named(environment, node);
  const bool is_packed = node.is(Kind::packed);
  const Node& schema = is_packed ? node[0] : node;
  if (is_packed && (schema.size != 2 || !schema.last().is(Kind::name)))
    fail(node, "a packed conformant array has one index, and the name of a type for its elements");

  const Type* type = parameter_type(environment, schema.last(), owner);
  for (std::size_t position = schema.size - 1; position-- > 0;) {
    const Node& bounds = schema[position];
    const Type* const index = type_named(environment, bounds[2]);
    if (!index->is(Type::ordinal)) fail(bounds[2], "expected an ordinal type, not {}", index->description());
    Type* const array = environment.types.array_of(index, type, is_packed);
    array->size = 0;
    for (const std::size_t side : {0, 1}) {
      Variable* const bound = array->bounds[side] =
          environment.add_variable(index, owner, bounds[side].token);
      bound->is_parameter = bound->is_bound = true;
      environment.scopes.declare(bounds[side], bound);
    }
    type = array;
  }
  return type;
}

Heading::Section section_of(Environment& environment, const Node& node, Routine& owner) {
  if (node.is(Kind::heading)) {
    Routine& nobody = environment.routines.emplace_back(Routine{node.token, &owner, {}});
    return {node.children().first(1), nullptr, false, heading_of(environment, node, nobody)};
  }
  const Type* const type = parameter_type(environment, node.last(), owner);
  if (type->has_files && node.is(Kind::group)) fail(node.last(), "a file can only be a 'var' parameter");
  return {node.all_but_last(), type, node.is(Kind::variable_group)};
}

bool are_equivalent(const Type* a, const Type* b) {
  return a == b || (a->is_conformant() && b->is_conformant() && a->is_packed == b->is_packed &&
                    a->index == b->index && are_equivalent(a->element, b->element));
}

}  // namespace

const Heading* heading_of(Environment& environment, const Node& node, Routine& owner) {
  Heading heading;
  if (node.size > 1 && node[1].is(Kind::parameters)) {
    if (node[1].size == 0) environment.require_extensions(node[1], "empty lists of parameters");
    // This scope only finds names that are there twice. The routine's block declares them for good.
    environment.scopes.open();
    for (const Node& section : node[1].children()) {
      for (const Node& name : heading.sections.emplace_back(section_of(environment, section, owner)).names)
        environment.scopes.declare(name, &owner);
    }
    environment.scopes.close();
  }

  const bool has_result = node.size > 1 && node.last().is(Kind::name);
  if (has_result != node.starts_with(TokenKind::kw_function))
    fail(node.last(), "{}",
         has_result ? "a procedure has no result" : "this function needs the type of its result");
  if (has_result) {
    heading.result = type_named(environment, node.last());
    if (heading.result->has_files) fail(node.last(), "a function cannot return a file");
    if (!heading.result->is_scalar()) environment.require_extensions(node.last(), "structured results");
  }
  return &environment.headings.emplace_back(std::move(heading));
}

bool are_congruous(const Heading& a, const Heading& b) {
  const auto match = [](const Heading::Section& x, const Heading::Section& y) {
    if (x.heading != nullptr || y.heading != nullptr)
      return x.heading != nullptr && y.heading != nullptr && are_congruous(*x.heading, *y.heading);
    return x.names.size() == y.names.size() && x.is_variable == y.is_variable &&
           are_equivalent(x.type, y.type);
  };
  return a.result == b.result && std::ranges::equal(a.sections, b.sections, match);
}

}  // namespace tessera::pascal
