#include "frontend/c/types/type_table.hpp"

namespace tessera::c {
namespace {

std::string joined(const std::string& left, const std::string& right) {
  return left.empty() || right.empty() ? left + right : left + " " + right;
}

std::string spell_qualifiers(Qualifiers qualifiers) {
  std::string text = (qualifiers & const_qualifier) != 0 ? "const" : "";
  if ((qualifiers & volatile_qualifier) != 0) text = joined(text, "volatile");
  if ((qualifiers & restrict_qualifier) != 0) text = joined(text, "restrict");
  if ((qualifiers & atomic_qualifier) != 0) text = joined(text, "_Atomic");
  return text;
}

class Speller {
 public:
  Speller(const TypeTable& types, const Interner& names) : types_(types), names_(names) {}

  std::string spell(Type type) const {
    std::string declarator;
    for (;;) {
      const TypeInfo& info = types_[type];
      if (info.is_pointer()) {
        declarator = pointer(type, declarator);
      } else if (info.is_array()) {
        declarator += length(info);
      } else if (info.is_function()) {
        declarator += parameters(type);
      } else {
        return joined(joined(spell_qualifiers(type.qualifiers()), specifier(type)), declarator);
      }
      type = info.is_array() ? types_.element(type) : info.base;
    }
  }

 private:
  std::string specifier(Type type) const {
    const TypeInfo& info = types_[type];
    std::string name(info.name == no_name ? "<anonymous>" : names_.text(info.name));
    if (info.is_record()) return (types_.record(type).is_union ? "union " : "struct ") + name;
    return info.is_enum ? "enum " + name : name;
  }

  std::string pointer(Type type, const std::string& inner) const {
    const TypeInfo& target = types_[types_[type].base];
    const std::string text = "*" + joined(spell_qualifiers(type.qualifiers()), inner);
    return target.is_array() || target.is_function() ? "(" + text + ")" : text;
  }

  static std::string length(const TypeInfo& array) {
    if (array.is_variable_length) return "[*]";
    return array.is_complete ? "[" + std::to_string(array.length) + "]" : "[]";
  }

  std::string parameters(Type function) const {
    const TypeInfo& info = types_[function];
    std::string text = info.has_prototype && info.length == 0 ? "(void" : "(";
    for (std::size_t position = 0; position < info.length; ++position) {
      text += (position == 0 ? "" : ", ") + spell(types_.parameter(function, position));
    }
    return text + (info.is_variadic ? ", ...)" : ")");
  }

  const TypeTable& types_;
  const Interner& names_;
};

}  // namespace

std::string spell(const TypeTable& types, const Interner& names, Type type) {
  return Speller(types, names).spell(type);
}

}  // namespace tessera::c
