#include "cli/target_test/tree_maker.hpp"

#include "codegen/lower/splitting.hpp"

#include <algorithm>

namespace tessera::cli::target_test {
namespace {

using ir::Op;
using ir::Type;
using mdesc::Nonterminal;
using mdesc::Pattern;
using mdesc::Production;

/// Of operand rules within one another.
constexpr unsigned depth_limit = 6;

}  // namespace

TreeMaker::TreeMaker(const DescribedTarget& described, Random& random)
    : grammar_(described.grammar()),
      target_(described.target()),
      random_(random),
      constants_(grammar_),
      uses_(grammar_.nonterminals.size()) {
  for (const Production& production : grammar_.productions) add_uses(production, production.pattern);
}

void TreeMaker::add_uses(const Production& user, const Pattern& pattern) {
  if (pattern.is_nonterminal() && !pattern.is_repeat) uses_[pattern.nonterminal].push_back({&user, &pattern});
  for (const Pattern& kid : pattern.kids) add_uses(user, kid);
}

bool TreeMaker::exists(ir::TypedOperator typed) const {
  const auto is_held = [&](Type type) {
    return type == Type::none || target_.holds(type) || is_split(target_, type);
  };
  return accepts(typed.op, typed.type, typed.source) && is_held(typed.type) && is_held(typed.source);
}

template <class Fill, class Attempt>
std::optional<Term> TreeMaker::deal(const void* owner, Type type, Fill fill, Attempt attempt) {
  const auto [entry, is_new] = decks_.try_emplace({owner, type});
  Deck& deck = entry->second;
  if (is_new) fill(deck.cards);
  for (std::size_t count = 0; count < deck.cards.size(); ++count) {
    if (deck.next % deck.cards.size() == 0) random_.shuffle(deck.cards);
    if (auto term = attempt(deck.cards[deck.next++ % deck.cards.size()])) return term;
  }
  return std::nullopt;
}

std::optional<Term> TreeMaker::containing(const Production& production) {
  forced_.clear();
  const Production* root = &production;
  const auto left_side = [&] { return grammar_.rule_of(*root).nonterminal; };
  while (grammar_.nonterminals[left_side()].kind == Nonterminal::Kind::operand) {
    if (uses_[left_side()].empty()) return std::nullopt;
    const Use use = random_.pick(uses_[left_side()]);
    if (!forced_.emplace(use.place, root).second) return std::nullopt;
    root = use.user;
  }
  const Nonterminal& home = grammar_.nonterminals[left_side()];
  if (!home.is_class()) return from_production(*root, Type::none, 0);
  const auto fill = [&](auto& cards) {
    for (const Type type : home.types) cards.push_back(index(type));
  };
  return deal(&root->operand_paths, Type::none, fill,
              [&](std::int64_t type) { return from_production(*root, static_cast<Type>(type), 0); });
}

std::optional<Term> TreeMaker::from_production(const Production& production, Type type, unsigned depth) {
  if (depth > depth_limit) return std::nullopt;
  Bound bound;
  return from_pattern(production.pattern, type, bound, depth);
}

std::optional<Term> TreeMaker::from_pattern(const Pattern& pattern, Type type, Bound& bound, unsigned depth) {
  if (const auto twin = pattern.operand ? bound.find(*pattern.operand) : bound.end(); twin != bound.end()) {
    return twin->second.type() == type ? std::optional(twin->second) : std::nullopt;
  }
  const auto fill = [&](auto& cards) {
    for (const ir::Terminal terminal : pattern.terminals) {
      if (terminal >= ir::terminal_count) continue;
      const ir::TypedOperator typed = ir::split(terminal);
      if (typed.result() == type && exists(typed) && !is_split(target_, typed.type) &&
          !is_split(target_, typed.source))
        cards.push_back(terminal);
    }
  };
  const auto attempt = [&](std::int64_t terminal) {
    Bound more = bound;
    auto term = from_operator(pattern, ir::split(terminal), more, depth);
    if (term) bound = std::move(more);
    return term;
  };
  auto term =
      pattern.is_nonterminal() ? from_nonterminal(pattern, type, depth) : deal(&pattern, type, fill, attempt);
  if (term && pattern.operand) bound.emplace(*pattern.operand, *term);
  return term;
}

std::optional<Term> TreeMaker::from_nonterminal(const Pattern& pattern, Type type, unsigned depth) {
  if (const auto next = forced_.find(&pattern); next != forced_.end()) {
    return from_production(*next->second, type, depth + 1);
  }
  const Nonterminal& home = grammar_.nonterminals[pattern.nonterminal];
  if (home.is_class())
    return std::ranges::count(home.types, type) > 0 ? std::optional(input(type)) : std::nullopt;

  const auto fill = [&](auto& cards) {
    for (unsigned number = 0; number < grammar_.productions.size(); ++number) {
      if (grammar_.rule_of(grammar_.productions[number]).nonterminal == pattern.nonterminal)
        cards.push_back(number);
    }
  };
  return deal(&pattern, type, fill, [&](std::int64_t number) {
    return from_production(grammar_.productions[number], type, depth + 1);
  });
}

std::optional<Term> TreeMaker::from_operator(const Pattern& pattern, ir::TypedOperator typed, Bound& bound,
                                             unsigned depth) {
  switch (typed.op) {
    case Op::thread_symbol:  // The programs reach these two.
    case Op::thread_lookup:
    case Op::reg:
    case Op::spill: return std::nullopt;
    case Op::constant:
      if (bit_width(typed.type) > 64) return std::nullopt;
      return deal(
          &pattern.conditions, typed.type,
          [&](auto& cards) { cards = constants_.for_leaf(pattern, typed.type, random_); },
          [&](std::int64_t value) {
            return std::optional<Term>({typed, value});
          });
    case Op::symbol:
    case Op::slot: return Term{typed, random_.pick(std::array{0, 16, 32})};
    default: break;
  }

  Term term{typed};
  for (const Pattern& place : pattern.kids) {
    const Type wanted = typed.operand(term.kids.size(), grammar_.pointer);
    const bool is_condition = term.kids.empty() && (typed.op == Op::branch || typed.op == Op::select);
    auto kid = from_pattern(place, is_condition ? Type::i32 : wanted, bound, depth);
    if (!kid) return std::nullopt;
    if (is_condition && kid->is(Op::reg)) kid = comparison();
    if (is_condition && !is_comparison(kid->typed.op)) return std::nullopt;
    term.kids.push_back(std::move(*kid));
  }
  // On a stack machine an input is the load of a slot, and unlike the area's cells it can hold an address.
  const bool may_be_input = term.is(Op::load) && term.kids[0].is(Op::slot) &&
                            typed.type == grammar_.pointer &&
                            target_.class_of(typed.type).storage == codegen::Storage::stack;
  return may_be_input && random_.one_in(2) ? input(typed.type) : term;
}

Term TreeMaker::comparison() {
  return plain({random_.pick(std::array{Op::eq, Op::ne, Op::lt, Op::ule}), grammar_.pointer, Type::none});
}

Term TreeMaker::plain(ir::TypedOperator typed) {
  Term term{typed};
  for (unsigned position = 0; position < info(typed.op).operand_count; ++position) {
    const Type type = typed.operand(position, grammar_.pointer);
    term.kids.push_back(type == Type::none ? comparison() : input(type));
  }
  return term;
}

}  // namespace tessera::cli::target_test
