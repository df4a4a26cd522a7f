#pragma once

#include <fmt/core.h>

#include <map>
#include <string>
#include <vector>

#include "ir/type.hpp"
#include "mdesc/expression.hpp"
#include "mdesc/syntax.hpp"
#include "support/suggestion.hpp"

namespace tessera::mdesc {

template <class... Arguments>
[[noreturn]] void fail(Location location, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Mistake{location, fmt::format(format, std::forward<Arguments>(arguments)...)};
}

/// The names of one kind of thing, such as registers or tables.
template <class Meaning>
class Namespace {
 public:
  explicit Namespace(std::string_view kind) : kind_(kind) {}

  void declare(const syntax::Word& name, Meaning meaning) {
    if (!meanings_.emplace(name.text, std::move(meaning)).second) {
      fail(name.location, "there is already a {} named '{}'", kind_, name.text);
    }
  }

  const Meaning* find(const std::string& name) const {
    const auto found = meanings_.find(name);
    return found == meanings_.end() ? nullptr : &found->second;
  }

  const Meaning& get(const syntax::Word& name) const {
    const Meaning* meaning = find(name.text);
    if (meaning == nullptr)
      fail(name.location, "there is no {} named '{}'{}", kind_, name.text, suggestion(name.text, all()));
    return *meaning;
  }

  /// Its names, after `others`.
  std::vector<std::string_view> all(std::vector<std::string_view> others = {}) const {
    for (const auto& [name, meaning] : meanings_) others.emplace_back(name);
    return others;
  }

 private:
  std::string_view kind_;
  std::map<std::string, Meaning> meanings_;
};

/// What a description declares at its top level. Numbers index the vectors of its `Grammar`.
struct Names {
  Namespace<unsigned> registers{"register"};
  Namespace<unsigned> nonterminals{"nonterminal"};
  Namespace<unsigned> operators{"operator"};
  Namespace<unsigned> records{"record"};
  Namespace<std::vector<ir::Type>> types{"type"};
  Namespace<const syntax::Record*> record_texts{"record"};
  Namespace<const syntax::Definition*> definitions{"definition"};
  Namespace<const syntax::Values*> lists{"list"};
  Namespace<const syntax::Table*> tables{"table"};
};

/// The names that hide those: parameters or operands, and the columns of the loops around a rule.
struct Scope {
  std::map<std::string, Expression> locals{};
  std::map<std::string, const syntax::Expression*> cells{};

  /// The name in the column that `word` stands for, or else `word` itself.
  syntax::Word resolve(const syntax::Word& word) const {
    const auto cell = cells.find(word.text);
    if (cell == cells.end()) return word;
    if (cell->second->kind != syntax::Expression::Kind::name) {
      fail(word.location, "column '{}' must hold names to be used here", word.text);
    }
    return {cell->second->location, cell->second->text};
  }
};

}  // namespace tessera::mdesc
