#pragma once

#include "mdesc/grammar.hpp"
#include "mdesc/names.hpp"

namespace tessera::mdesc {

/// Those of the IR that trees can hold.
std::vector<std::string_view> operator_names();

/// Checks the pattern of one rule, and adds what it binds to the rule's operands. Throws `Mistake`.
class PatternChecker {
 public:
  PatternChecker(const Names& names, const Grammar& grammar, const Scope& scope, Rule& rule)
      : names_(names), grammar_(grammar), scope_(scope), rule_(rule) {}

  /// The prefixes of `source` hold at most the name that it binds.
  Pattern check_root(const syntax::Pattern& source);

  /// Adds an operand under a name that is still free.
  unsigned bind(const syntax::Word& name, Operand::Kind kind, unsigned nonterminal = 0);
  std::optional<unsigned> find_operand(const std::string& name) const;

 private:
  using TypeSet = std::vector<ir::Type>;

  Pattern check(const syntax::Pattern& source, const TypeSet& possible, unsigned depth);
  Pattern repeat(unsigned operand, const syntax::Word& name) const;
  Pattern nonterminal(unsigned id, const syntax::Pattern& source, const TypeSet& possible);
  std::vector<ir::Terminal> typed_terminals(ir::Op op, const syntax::Pattern& source,
                                            const TypeSet& possible) const;
  TypeSet operand_types(const Pattern& parent, unsigned position) const;
  void bind_leaf(Pattern& leaf, const syntax::Pattern& source, std::optional<Operand::Kind> kind);

  const Names& names_;
  const Grammar& grammar_;
  const Scope& scope_;
  Rule& rule_;
  std::map<unsigned, Pattern> bound_;
};

}  // namespace tessera::mdesc
