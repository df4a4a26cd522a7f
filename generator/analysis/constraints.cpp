#include "generator/analysis/constraints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

namespace tessera::generator {
namespace {

using mdesc::Nonterminal;
using mdesc::Operand;
using mdesc::Rule;

constexpr std::uint64_t bit_of(unsigned reg) {
  return std::uint64_t{1} << reg;
}

/// The registers that some cover of a part of an instruction needs for itself.
struct Claims {
  std::uint64_t inputs = 0;
  std::uint64_t overwritten = 0;

  bool operator==(const Claims&) const = default;
};

class ConstraintChecker {
 public:
  ConstraintChecker(const mdesc::Grammar& grammar, Diagnostics& diagnostics)
      : grammar_(grammar), diagnostics_(diagnostics), claims_(grammar.nonterminals.size()) {
    for (std::vector<Claims> before; before != claims_;) {
      before = claims_;
      for (const Rule& rule : grammar.rules) add_claims(rule);
    }
  }

  void check(const Rule& rule) {
    check_fixed_registers(rule);
    for (unsigned id = 0; id < grammar_.nonterminals.size(); ++id) check_register_count(rule, id);
  }

 private:
  bool is_form(const Operand& operand) const {
    return operand.kind == Operand::Kind::subtree &&
           grammar_.nonterminals[operand.nonterminal].kind == Nonterminal::Kind::operand;
  }

  Claims claims_of(const Operand& operand, const Rule& rule) const {
    if (is_form(operand)) return claims_[operand.nonterminal];
    if (!operand.fixed_register) return {};
    const std::uint64_t fixed = bit_of(*operand.fixed_register);
    if (operand.kind == Operand::Kind::subtree) return {fixed, 0};
    return {0, operand.kind == Operand::Kind::temporary || rule.has_early_result ? fixed : 0};
  }

  void add_claims(const Rule& rule) {
    Claims& claims = claims_[rule.nonterminal];
    claims.overwritten |= rule.clobbers;
    for (const Operand& operand : rule.operands) {
      claims.inputs |= claims_of(operand, rule).inputs;
      claims.overwritten |= claims_of(operand, rule).overwritten;
    }
  }

  std::string name_of(const Operand& operand) const {
    return operand.name.empty() ? grammar_.nonterminals[operand.nonterminal].name : operand.name;
  }

  void check_fixed_registers(const Rule& rule) {
    for (const Operand& input : rule.operands) {
      for (const Operand& other : rule.operands) {
        const Claims rival = claims_of(other, rule);
        const std::uint64_t shared = claims_of(input, rule).inputs & (rival.inputs | rival.overwritten);
        if (&input == &other || shared == 0) continue;
        report(rule, fmt::format("'{}' may need {} for its value while '{}' {} it", name_of(input),
                                 grammar_.registers[std::countr_zero(shared)].name, name_of(other),
                                 (shared & rival.inputs) != 0 ? "also needs" : "overwrites"));
      }
    }
  }

  void check_register_count(const Rule& rule, unsigned id) {
    const Nonterminal& home = grammar_.nonterminals[id];
    if (home.kind != Nonterminal::Kind::registers) return;
    std::uint64_t taken = rule.clobbers;
    unsigned needed = 0;
    bool has_late_result = false;
    for (const Operand& operand : rule.operands) {
      const bool is_result = operand.kind == Operand::Kind::result;
      const bool is_register =
          is_result || operand.kind == Operand::Kind::subtree || operand.kind == Operand::Kind::temporary;
      if (!is_register || operand.nonterminal != id) continue;
      if (operand.fixed_register) {
        if (!is_result) taken |= bit_of(*operand.fixed_register);
      } else if (is_result && (!rule.has_early_result || rule.tied_operand)) {
        has_late_result = true;
      } else {
        ++needed;
      }
    }
    needed = std::max<unsigned>(needed, has_late_result ? 1 : 0);
    const auto left =
        std::ranges::count_if(home.registers, [&](unsigned reg) { return (taken & bit_of(reg)) == 0; });
    if (needed <= left) return;
    report(rule, fmt::format("it needs {} of class '{}' at once, and only {} are neither fixed nor clobbered",
                             needed, home.name, left));
  }

  void report(const Rule& rule, const std::string& cause) {
    if (reported_.insert(rule.location).second)
      diagnostics_.error(rule.location, "this rule's constraints contradict each other: " + cause);
  }

  const mdesc::Grammar& grammar_;
  Diagnostics& diagnostics_;
  std::vector<Claims> claims_;  ///< By nonterminal.
  std::set<Location> reported_;
};

}  // namespace

void check_constraints(const mdesc::Grammar& grammar, Diagnostics& diagnostics) {
  ConstraintChecker checker(grammar, diagnostics);
  for (const Rule& rule : grammar.rules) checker.check(rule);
}

}  // namespace tessera::generator
