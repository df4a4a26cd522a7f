#include "frontend/c/sema/builtins/builtins.hpp"

#include <algorithm>

#include "frontend/c/sema/builtins/library.hpp"

namespace tessera::c {
namespace {

const BuiltinFunction* find_atomic(std::string_view text) {
  if (!text.starts_with("__")) return nullptr;
  const auto found = std::ranges::find(atomic_builtins(), text, &BuiltinFunction::name);
  return found == atomic_builtins().end() ? nullptr : &*found;
}

const BuiltinFunction* find_without_prefix(std::string_view text) {
  for (const auto table : {general_builtins(), integer_builtins(), floating_builtins()}) {
    for (const BuiltinFunction& builtin : table) {
      if (builtin.name == text) return &builtin;
    }
  }
  return nullptr;
}

}  // namespace

bool supports_builtin(std::string_view name) {
  if (!name.starts_with(builtin_prefix)) return find_atomic(name) || is_library_function(name);
  if (std::find(token_spellings.begin(), token_spellings.end(), name) != token_spellings.end()) return true;
  name.remove_prefix(builtin_prefix.size());
  return find_without_prefix(name) || is_library_function(name);
}

BuiltinFunctions::BuiltinFunctions(SharedState& shared, Conversions& conversions, Calls& calls)
    : Analyser(shared), conversions_(conversions), calls_(calls) {
  // No library has `alloca`, and programs built with gcc use `fabs` without linking the one that has it.
  Interner& names = shared.program.names;
  plain_names_ = {names.intern("alloca"), names.intern("fabs"), names.intern("fabsf"), names.intern("fabsl")};
}

/// Whether the name is undeclared, or declared as an external function that agrees with the library's.
bool BuiltinFunctions::means_library_function(Name name) const {
  const Binding* binding = scopes_.find(name);
  if (!binding) return true;
  if (!binding->as<GlobalId>()) return false;
  const Global& declared = globals_[*binding->as<GlobalId>()];
  if (declared.kind != GlobalKind::function || declared.linkage != Linkage::external || declared.is_defined) {
    return false;
  }
  return declared.symbol == name &&
         compatible(types_, declared.type, library_function_type(types_, text_of(name)).value_or(error_type));
}

const BuiltinFunction* BuiltinFunctions::find(Name name) const {
  if (std::find(plain_names_.begin(), plain_names_.end(), name) != plain_names_.end()) {
    return means_library_function(name) ? find_without_prefix(text_of(name)) : nullptr;
  }
  if (scopes_.find(name)) return nullptr;
  if (!text_of(name).starts_with(builtin_prefix)) return find_atomic(text_of(name));
  return find_without_prefix(text_of(name).substr(builtin_prefix.size()));
}

ExprId BuiltinFunctions::call(const Token& name, List<ExprId> arguments) {
  const BuiltinFunction* builtin = find(name.name);
  if (!builtin) return error(name.location, "'{}' is redeclared in its own arguments", {name.name});
  if (!calls_.require_argument_count(arguments.size, builtin->argument_count, builtin->takes_more,
                                     name.location)) {
    return ExprId::invalid;
  }
  Expansion::Site site{*builtin, name.location, {}};
  for (const ExprId argument : tree_.arguments[arguments]) {
    if (type_of(argument).is_error()) return ExprId::invalid;
    site.arguments.push_back(argument);
  }
  return Expansion(shared_, conversions_, std::move(site)).run();
}

ExprId BuiltinFunctions::next_argument(ExprId list, const TypeName& name) {
  const BuiltinFunction builtin{"va_arg", 1, [](Expansion& use) { return use.argument_list(0); }};
  const ExprId address = Expansion(shared_, conversions_, {builtin, name.location, {list}}).run();
  const Type type = name.type.plain();
  if (address == ExprId::invalid || type.is_error()) return ExprId::invalid;
  if (!calls_.require_passable(type, name.location, "the argument")) return ExprId::invalid;
  if (types_[type].is_array()) return error(name.location, "an argument cannot have array type '{}'", {type});

  const Type passed = types_.promoted_argument(type);
  if (types_[passed].size != types_[type].size) {
    warning(name.location, "'{}' is promoted to '{}' when passed through '...'", {type, passed});
  }
  const expr::Intrinsic fetch{expr::Intrinsic::Kind::next_argument, address};
  return build_.after(name.setup, build_.convert(build_.add(passed, name.location, fetch), type));
}

}  // namespace tessera::c
