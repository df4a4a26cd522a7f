#include "cli/check/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "cli/check/fallbacks.hpp"
#include "codegen/lower/splitting.hpp"
#include "generator/analysis/constraints.hpp"
#include "generator/analysis/gaps.hpp"
#include "generator/analysis/labeller.hpp"
#include "generator/analysis/losers.hpp"
#include "generator/analysis/structure.hpp"
#include "generator/analysis/templates.hpp"
#include "generator/rewrite_writer.hpp"

namespace tessera::cli {
namespace {

using generator::Gap;
using generator::Loser;
using generator::Nodes;
using ir::Op;
using ir::Terminal;
using ir::Type;
using mdesc::Nonterminal;
using mdesc::Operand;

bool mentions(const mdesc::Pattern& pattern, const std::function<bool(Terminal)>& is_wanted) {
  return std::ranges::any_of(pattern.terminals, is_wanted) ||
         std::ranges::any_of(pattern.kids,
                             [&](const mdesc::Pattern& kid) { return mentions(kid, is_wanted); });
}

class Checker {
 public:
  Checker(const DescribedTarget& described, Diagnostics& diagnostics)
      : described_(described), grammar_(described.grammar()), diagnostics_(diagnostics) {}

  std::string check() {
    is_useless_ = generator::check_structure(grammar_, diagnostics_);
    check_own_operators();
    if (grammar_.is_machine) {
      generator::check_constraints(grammar_, diagnostics_);
      generator::check_templates(grammar_, diagnostics_);
      check_classes();
      diagnostics_.stop_on_errors();
      fates_ = find_fates(described_.target());
      check_gaps();
      for (const Type type : ir::value_types) check_moves(type);
    }

    const std::optional<generator::Automaton> automaton = generator::build_automaton(grammar_);
    if (!automaton) {
      diagnostics_.warning(start(),
                           "the matcher's states do not close, so it will use dynamic programming at each "
                           "node, and rules that can never win are not looked for");
    } else if (!diagnostics_.has_errors()) {
      check_losers(*automaton);
    }
    return summary(automaton);
  }

 private:
  Location start() const {
    return grammar_.is_machine ? grammar_.nonterminals[0].location : described_.file().start;
  }

  std::string text_of(const Nodes& tree) const {
    return generator::tree_text(tree, tree.size() - 1, grammar_, generator::plain_leaves(grammar_));
  }

  const mdesc::Production* first_mention(const std::function<bool(Terminal)>& is_wanted) const {
    const auto found = std::ranges::find_if(grammar_.productions, [&](const mdesc::Production& production) {
      return mentions(production.pattern, is_wanted);
    });
    return found == grammar_.productions.end() ? nullptr : &*found;
  }

  void check_own_operators() {
    Terminal own = grammar_.first_own_terminal();
    for (const mdesc::OwnOperator& op : grammar_.operators) {
      if (first_mention([wanted = own++](Terminal terminal) { return terminal == wanted; }) == nullptr)
        diagnostics_.error(op.location, fmt::format("no rule covers '{}'", op.name));
    }
  }

  void check_classes() {
    const Target& target = described_.target();
    for (const Type type : {Type::i8, Type::i16, Type::i32, Type::i64}) {
      if (target.holds(type) || (type == Type::i64 && grammar_.pointer != type)) continue;
      diagnostics_.error(start(), fmt::format("no class holds {}: add it to the types of one{}", name(type),
                                              type == Type::i64 ? ", or set 'pointer = i32'" : ""));
    }
  }

  /// One message for each operator, at the first rule whose root it is.
  void check_gaps() {
    const auto gaps = generator::find_gaps(grammar_, fates_.selected);
    if (!gaps)
      return diagnostics_.error(start(), "this description has too many guards to tell whether it has gaps");

    std::set<Op> reported;
    for (const Gap& gap : *gaps) {
      const Op op = ir::split(gap.tree.back().terminal).op;
      std::vector<Terminal> alike;
      for (const Gap& other : *gaps) {
        if (ir::split(other.tree.back().terminal).op == op) alike.push_back(other.tree.back().terminal);
      }
      if (!gap.is_confirmed) {
        diagnostics_.warning(place_for(op),
                             "only guards on several nodes cover trees like " + text_of(gap.tree));
      } else if (reported.insert(op).second) {
        const std::string others =
            alike.size() == 1 ? ""
                              : fmt::format("; the gap is in {}", generator::terminals_text(alike, grammar_));
        diagnostics_.error(place_for(op), fmt::format("no rules cover {}{}", text_of(gap.tree), others));
      }
    }
  }

  Location place_for(Op op) const {
    for (const mdesc::Production& production : grammar_.productions) {
      const std::vector<Terminal>& root = production.pattern.terminals;
      if (!root.empty() && root[0] < ir::terminal_count && ir::split(root[0]).op == op)
        return grammar_.rule_of(production).location;
    }
    return start();
  }

  /// The allocator adds copies, loads and stores where it has no register to spare.
  void check_moves(Type type) {
    const Target& target = described_.target();
    if (!target.holds(type) || target.class_of(type).storage == codegen::Storage::stack) return;
    const unsigned home = target.class_of(type).nonterminal;
    const Nodes leaves{{}, {ir::terminal(Op::reg, type)}, {ir::terminal(Op::slot, grammar_.pointer)}};
    const auto check = [&](Op op, std::array<std::uint32_t, 3> kids, unsigned goal, const char* use) {
      Nodes tree = leaves;
      tree.push_back({.terminal = ir::terminal(op, type), .kids = kids});
      generator::Labeller labeller(grammar_);
      labeller.label(tree);
      const generator::Best& best = labeller.best({3, goal});
      if (best.exists() ? is_plain({3, goal}, labeller) : op != Op::copy) return;
      const Location location = best.exists()
                                    ? grammar_.rule_of(grammar_.productions[best.production]).location
                                    : grammar_.nonterminals[home].location;
      if (!reported_.insert(location).second) return;
      diagnostics_.error(location, fmt::format("{} need one rule for {} without constraints or temporaries",
                                               use, text_of(tree)));
    };
    check(Op::copy, {1}, home, "moves between registers");
    if (target.class_of(type).storage == codegen::Storage::memory) return;
    check(Op::load, {2}, home, "spills");
    check(Op::store, {2, 1}, codegen::statement_nonterminal, "spills");
  }

  /// Whether the cover is one instruction that needs no register but those of its tree.
  bool is_plain(generator::Goal goal, const generator::Labeller& labeller) const {
    const mdesc::Production& production = grammar_.productions[labeller.best(goal).production];
    const mdesc::Rule& rule = grammar_.rule_of(production);
    const auto is_constrained = [](const Operand& operand) {
      return operand.fixed_register || operand.kind == Operand::Kind::temporary;
    };
    const auto is_plain_operand = [&](generator::Goal inner) {
      return grammar_.nonterminals[inner.nonterminal].is_class() ? inner.node == 1
                                                                 : is_plain(inner, labeller);
    };
    return rule.clobbers == 0 && !rule.tied_operand && std::ranges::none_of(rule.operands, is_constrained) &&
           std::ranges::all_of(labeller.goals_of(production.pattern, goal.node), is_plain_operand);
  }

  void check_losers(const generator::Automaton& automaton) {
    std::vector<Terminal> terminals(grammar_.operators.size());
    std::iota(terminals.begin(), terminals.end(), grammar_.first_own_terminal());
    terminals.insert(terminals.end(), fates_.selected.begin(), fates_.selected.end());
    terminals.insert(terminals.end(), fates_.optional.begin(), fates_.optional.end());
    for (const Nonterminal& home : grammar_.nonterminals) {
      for (const Type type : home.types) terminals.push_back(ir::terminal(Op::copy, type));
    }

    for (const Loser& loser : generator::find_losers(grammar_, automaton, terminals)) {
      const mdesc::Rule& rule = grammar_.rules[loser.rule];
      const mdesc::Production& production =
          *std::ranges::find(grammar_.productions, loser.rule, &mdesc::Production::rule);
      bool is_explained = is_useless_[rule.nonterminal];
      generator::for_each_nonterminal(production.pattern,
                                      [&](unsigned id) { is_explained |= is_useless_[id]; });
      if (is_explained) continue;
      const bool is_in_loop = std::ranges::count(grammar_.rules, rule.location, &mdesc::Rule::location) > 1;
      const std::string subject =
          is_in_loop ? "'" + generator::production_text(production, grammar_) + "'" : "this rule";
      diagnostics_.warning(rule.location,
                           fmt::format("{} can never win: {}", subject, cause_of(loser, production)));
    }
  }

  std::string cause_of(const Loser& loser, const mdesc::Production& production) const {
    const std::string& goal = grammar_.nonterminals[grammar_.rule_of(production).nonterminal].name;
    if (loser.rival) {
      return fmt::format("on {} it costs {}, and the rule at {} costs {}{}", text_of(loser.tree), loser.cost,
                         described_.place_of(grammar_.rules[*loser.rival]), loser.rival_cost,
                         loser.cost == loser.rival_cost ? " and is preferred" : "");
    }
    if (!loser.tree.empty()) {
      return fmt::format("it makes {} a '{}', but every rule that takes a '{}' there loses to another",
                         text_of(loser.tree), goal, goal);
    }
    if (const Fallback* fallback = hindrance(production.pattern)) {
      return fmt::format("{} falls back on {}, since no rule covers it on any operands",
                         generator::terminal_text(fallback->terminal, grammar_), fallback->way);
    }
    if (grammar_.is_machine && mentions(production.pattern, [](Terminal terminal) {
          return terminal < ir::terminal_count && ir::split(terminal).op == Op::spill;
        })) {
      return fmt::format("'{}' has no rule from a class whose types this one all matches", goal);
    }
    return "no tree has both its shape and values that meet its guard";
  }

  /// That of an operator of the pattern which never reaches the matcher, on any of its types.
  const Fallback* hindrance(const mdesc::Pattern& pattern) const {
    const auto fallback =
        std::ranges::find_first_of(fates_.fallbacks, pattern.terminals, {}, &Fallback::terminal);
    const bool is_selected =
        std::ranges::find_first_of(pattern.terminals, fates_.selected) != pattern.terminals.end();
    if (fallback != fates_.fallbacks.end() && !is_selected) return &*fallback;
    for (const mdesc::Pattern& kid : pattern.kids) {
      if (const Fallback* found = hindrance(kid)) return found;
    }
    return nullptr;
  }

  std::string summary(const std::optional<generator::Automaton>& automaton) const {
    std::string text =
        fmt::format("{}: {} rules, {} with their commuted forms, {} nonterminals, {}\n", grammar_.name,
                    grammar_.rules.size(), grammar_.productions.size(), grammar_.nonterminals.size(),
                    automaton ? fmt::format("{} states", automaton->state_count) : "no tables");
    if (!grammar_.is_machine) return text;

    std::map<std::string, std::map<std::pair<Op, Type>, std::vector<Terminal>>> by_way;
    for (const Fallback& fallback : fates_.fallbacks) {
      const ir::TypedOperator typed = ir::split(fallback.terminal);
      by_way[fallback.way][{typed.op, is_conversion(typed.op) ? typed.type : Type::none}].push_back(
          fallback.terminal);
    }
    for (const auto& [way, operators] : by_way) {
      text += fmt::format("These fall back on {}:\n ", way);
      for (const auto& [key, terminals] : operators) {
        const std::string word = generator::terminals_text(terminals, grammar_);
        text += (text.size() - text.rfind('\n') + word.size() > 100 ? "\n  " : " ") + word;
      }
      text += '\n';
    }
    for (const Type type : ir::value_types) {
      if (!is_split(described_.target(), type)) continue;
      const Type part = part_type(described_.target(), type);
      text += fmt::format("No class holds {}: each value is {} {}, and {}.\n", name(type),
                          bit_width(type) / bit_width(part), name(part),
                          is_float(type) ? "its arithmetic is calls"
                                         : "multiplying, dividing and shifting by a variable are calls");
    }
    return diagnostics_.has_errors() ? text : text + "Every well-typed tree has a cover.\n";
  }

  const DescribedTarget& described_;
  const mdesc::Grammar& grammar_;
  Diagnostics& diagnostics_;
  std::vector<bool> is_useless_;
  Fates fates_;
  std::set<Location> reported_;
};

}  // namespace

std::string check_description(const DescribedTarget& described, Diagnostics& diagnostics) {
  if (const mdesc::Grammar& grammar = described.grammar(); !grammar.rewrites.empty()) {
    const generator::RewriteMatcher matcher = generator::match_rewrites(grammar, diagnostics);
    return fmt::format("{}: {} rewrite rules, {} with their commuted forms, {} states\n", grammar.name,
                       grammar.rewrites.size(), matcher.forms.size(), matcher.tables.state_count);
  }
  return Checker(described, diagnostics).check();
}

}  // namespace tessera::cli
