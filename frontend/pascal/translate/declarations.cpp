// The declarations of a block.
#include <algorithm>

#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

Parameters declare_parameters(Translation& t, Routine& routine) {
  Parameters parameters;
  const auto add = [&](const Type* type, const Token* token, bool is_reference) {
    Variable* const variable = parameters.emplace_back(t.add_variable(type, routine, token));
    variable->is_parameter = true;
    variable->is_reference = is_reference;
    return variable;
  };
  if (const Type* const result = routine.heading->result)
    routine.result =
        result->is_scalar() ? t.add_variable(result, routine, nullptr) : add(result, nullptr, true);
  for (const Heading::Section& section : routine.heading->sections) {
    for (const Node& name : section.names) {
      if (section.heading != nullptr) {
        t.scopes.declare(name, RoutineParameter{section.heading, add(t.types.nil, nullptr, false),
                                                add(t.types.nil, nullptr, false)});
        continue;
      }
      Variable* const variable =
          add(section.type, name.token, section.is_variable || section.type->is_conformant());
      variable->is_copied = !section.is_variable && !section.type->is_scalar();
      t.scopes.declare(name, variable);
    }
    for (const Type* type = section.type; type != nullptr && type->is_conformant(); type = type->element) {
      for (Variable* const bound : type->bounds)
        t.scopes.declare({Kind::name, 0, bound->token, nullptr}, parameters.emplace_back(bound));
    }
  }
  return parameters;
}

void make_external(Translation& t, Routine& routine, const Node& directive) {
  t.require_extensions(directive, "external routines");
  const Heading& heading = *routine.heading;
  const auto suits_c = [](const Heading::Section& section) {
    return section.heading != nullptr ||
           (!section.type->is_conformant() &&
            (section.is_variable || section.type->is_scalar() || section.type->is(Type::string)));
  };
  if (!std::ranges::all_of(heading.sections, suits_c) ||
      (heading.result != nullptr && !heading.result->is_scalar()))
    fail(directive,
         "C takes only scalars, strings, routines and 'var' parameters of fixed size, and returns only "
         "scalars");
  const bool is_renamed = directive.size >= 3 && directive.last().is(Kind::string) &&
                          directive[directive.size - 2].is(Kind::name) &&
                          t.names.text(directive[directive.size - 2].token->name) == "name";
  const std::string name =
      is_renamed ? characters_of(*directive.last().token) : std::string(routine.token->text);
  if (name.empty() || name == "main" || name.find('.') != name.npos)
    fail(directive, "'{}' cannot be a function of C", name);
  routine.is_external = true;
  routine.symbol = t.out.import(name);
}

void apply_directives(Translation& t, Routine& routine, Nodes directives) {
  for (const Node& directive : directives) {
    const std::string_view word = t.names.text(directive.token->name);
    if (word == "forward" && directives.size() == 1 && directive.size == 1) {
      routine.is_forward = true;
    } else if (word == "external") {
      make_external(t, routine, directive);
    } else if (word != "cdecl" || directives.size() == 1) {
      fail(directive, "expected 'forward', 'external', a declaration or 'begin', not '{}'", directive.text());
    }
  }
  if (!routine.is_forward && !routine.is_external) fail(directives[0], "expected 'external'");
}

Routine* find_forward(Translation& t, const Node& node) {
  const Node& heading = node[0];
  const Entity entity = t.scopes.find_here(heading[0].token->name).value_or(Entity());
  Routine* const* const routine = std::get_if<Routine*>(&entity);
  if (routine == nullptr || !(*routine)->is_forward || !node[1].is(Kind::block)) return nullptr;
  bool is_alike = heading.starts_with(TokenKind::kw_function) == ((*routine)->heading->result != nullptr);
  if (heading.size > 1) {
    t.require_extensions(heading[1], "second headings in full after 'forward'");
    const Heading* const first = std::exchange((*routine)->heading, heading_of(t, heading, **routine));
    is_alike = are_congruous(*first, *(*routine)->heading);
  }
  if (!is_alike) fail(heading[0], "this heading differs from the one in line {}", (*routine)->token->line);
  (*routine)->is_forward = false;
  return *routine;
}

Routine& declare_routine(Translation& t, Routine& parent, const Node& node) {
  parent.has_routines = true;
  Routine* routine = find_forward(t, node);
  if (routine == nullptr) {
    const Node& name = node[0][0];
    routine = &t.routines.emplace_back(
        Routine{name.token, &parent, parent.path + '.' + std::string(t.names.text(name.token->name))});
    routine->frame_size = t.types.nil->size;
    t.scopes.declare(name, routine);
    routine->heading = heading_of(t, node[0], *routine);
    if (!node[1].is(Kind::block)) apply_directives(t, *routine, node.all_but_first());
    if (!routine->is_external)
      routine->symbol = t.out.module().symbols.add({routine->path, ir::SymbolKind::function});
  }
  if (!node[1].is(Kind::block)) return *routine;
  t.scopes.open();
  const Parameters parameters = declare_parameters(t, *routine);
  t.scopes.forget_uses();
  declare_all(t, *routine, node[1]);
  translate_routine(t, *routine, node[1].last(), parameters);
  t.scopes.close();
  return *routine;
}

void declare_section(Translation& t, Routine& routine, const Node& section) {
  if (section.is(Kind::types)) return define_types(t, section);
  for (const Node& item : section.children()) {
    if (section.is(Kind::constants)) {
      t.scopes.declare(item[0], &t.constants.emplace_back(constant_of(t, item[1])));
    } else if (section.is(Kind::variables)) {
      const Type* const type = type_of(t, item.last());
      for (const Node& name : item.all_but_last())
        t.scopes.declare(name, t.add_variable(type, routine, name.token));
    } else if (!routine.labels.try_emplace(label_number(item), Label{item.token}).second) {
      fail(item, "label {} is already declared in this block", item.text());
    }
  }
}

}  // namespace

void declare_all(Translation& t, Routine& routine, const Node& block) {
  std::vector<const Routine*> routines;
  const Node* previous = nullptr;
  for (const Node& section : block.all_but_last()) {
    if (previous != nullptr && section.kind <= previous->kind && !section.is(Kind::routine))
      t.require_extensions(section, "other order than 'label', 'const', 'type', 'var' and routines");
    previous = &section;
    if (section.is(Kind::routine)) {
      routines.push_back(&declare_routine(t, routine, section));
    } else {
      declare_section(t, routine, section);
    }
  }
  for (const Routine* each : routines) {
    if (each->is_forward)
      throw Mistake{each->token->location, fmt::format("'{}' never gets its block", each->token->text)};
  }
}

}  // namespace tessera::pascal
