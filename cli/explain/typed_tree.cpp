#include "cli/explain/typed_tree.hpp"

#include <algorithm>

#include "cli/sources.hpp"
#include "mdesc/check_pattern.hpp"
#include "support/bits.hpp"

namespace tessera::cli {
namespace {

using ir::Op;
using ir::Terminal;
using ir::Type;
using mdesc::fail;
using Source = mdesc::syntax::Pattern;

/// A node, with every terminal that its operands allow it to be.
struct Draft {
  std::vector<Terminal> terminals;
  std::int64_t value = 0;
  std::vector<Draft> kids{};
  Location location = Location::none;
};

class TreeReader {
 public:
  TreeReader(const mdesc::Grammar& grammar, Type preferred) : grammar_(grammar), preferred_(preferred) {}

  TypedTree read(const Source& source) {
    add(draft_of(source), std::nullopt);
    return std::move(tree_);
  }

 private:
  Draft draft_of(const Source& source) {
    Draft draft{.terminals = {}, .location = source.name.location};
    for (const Source& operand : source.operands) draft.kids.push_back(draft_of(operand));
    if (source.leaf) {
      const bool is_number = source.leaf->kind == mdesc::syntax::Expression::Kind::number;
      if (!is_number && source.name.text == "const")
        fail(source.leaf->location, "a constant in a tree is a number");
      draft.value = is_number ? source.leaf->number : number_of(source.leaf->text);
    }

    const auto own = std::ranges::find(grammar_.operators, source.name.text, &mdesc::OwnOperator::name);
    const std::optional<Op> op = grammar_.is_machine ? ir::find_operator(source.name.text) : std::nullopt;
    if (own != grammar_.operators.end()) {
      expect_operands(source, own->operand_count);
      draft.terminals.push_back(grammar_.first_own_terminal() + (own - grammar_.operators.begin()));
    } else if (op && !has(*op, ir::ir_only) && op != Op::spill) {
      expect_operands(source, info(*op).operand_count);
      if (!source.leaf && (op == Op::reg || op == Op::slot || op == Op::symbol || op == Op::import_symbol ||
                           op == Op::thread_symbol))
        draft.value = new_name();
      find_terminals(*op, source, draft);
    } else if (grammar_.is_machine && source.operands.empty() && !source.leaf) {
      read_register(source, draft);
    } else {
      std::vector<std::string_view> known =
          grammar_.is_machine ? mdesc::operator_names() : std::vector<std::string_view>();
      for (const mdesc::OwnOperator& other : grammar_.operators) known.emplace_back(other.name);
      fail(draft.location, "there is no operator named '{}'{}", source.name.text,
           suggestion(source.name.text, known));
    }
    return draft;
  }

  /// `a`, `a.i64`, `gpr` or `a:gpr`.
  void read_register(const Source& source, Draft& draft) {
    find_terminals(Op::reg, source, draft);
    const auto home = std::ranges::find(grammar_.nonterminals, source.name.text, &mdesc::Nonterminal::name);
    if (home == grammar_.nonterminals.end()) {
      draft.value = number_of(source.name.text);
      return;
    }
    std::erase_if(draft.terminals, [&](Terminal terminal) {
      return std::ranges::count(home->types, ir::split(terminal).type) == 0;
    });
    if (draft.terminals.empty())
      fail(draft.location, "'{}' is not a class with such values: write the tree that it stands for",
           home->name);
    draft.value = source.prefixes.empty() ? new_name() : number_of(source.prefixes[0].text);
  }

  static void expect_operands(const Source& source, std::size_t count) {
    if (source.operands.size() == count) return;
    fail(source.name.location, "'{}' takes {} operand{}, not {}", source.name.text, count,
         count == 1 ? "" : "s", source.operands.size());
  }

  void find_terminals(Op op, const Source& source, Draft& draft) const {
    std::vector<Type> suffixes;
    for (const mdesc::syntax::Word& word : source.types) {
      const auto type = ir::find_type(word.text);
      if (!type) fail(word.location, "there is no type named '{}'", word.text);
      suffixes.push_back(*type);
    }
    for (Terminal terminal = ir::terminal(op); terminal < ir::first_terminals[index(op) + 1]; ++terminal) {
      const ir::TypedOperator typed = ir::split(terminal);
      const std::array types{typed.type, typed.source};
      bool fits = accepts(op, typed.type, typed.source) && suffixes.size() <= types.size() &&
                  std::equal(suffixes.begin(), suffixes.end(), types.begin()) &&
                  (info(op).types != ir::Types::address || typed.type == grammar_.pointer) &&
                  (op != Op::constant || can_hold(typed.type, draft.value));
      for (unsigned position = 0; position < draft.kids.size(); ++position)
        fits = fits && choose(draft.kids[position], typed.operand(position, grammar_.pointer));
      if (fits) draft.terminals.push_back(terminal);
    }
    if (draft.terminals.empty())
      fail(draft.location, "'{}' does not exist for these types", source.name.text);
  }

  static bool can_hold(Type type, std::int64_t value) {
    return bit_width(type) >= 64 || fits_signed(value, bit_width(type)) ||
           fits_unsigned(value, bit_width(type));
  }

  /// The most usual terminal that gives the wanted type, where `Type::none` wants a comparison.
  std::optional<Terminal> choose(const Draft& draft, std::optional<Type> wanted) const {
    if (draft.terminals[0] >= grammar_.first_own_terminal()) return draft.terminals[0];
    const std::array order{preferred_, grammar_.pointer, Type::f64, Type::i8};
    const auto rank = [&](Terminal terminal) {
      const ir::TypedOperator typed = ir::split(terminal);
      return std::pair(std::ranges::find(order, typed.type), std::ranges::find(order, typed.source));
    };
    std::optional<Terminal> best;
    for (const Terminal terminal : draft.terminals) {
      const ir::TypedOperator typed = ir::split(terminal);
      const bool fits =
          !wanted || (wanted == Type::none ? is_comparison(typed.op) : typed.result() == wanted);
      if (fits && (!best || rank(terminal) < rank(*best))) best = terminal;
    }
    return best;
  }

  std::uint32_t add(const Draft& draft, std::optional<Type> wanted) {
    ir::TreeNode node{.terminal = *choose(draft, wanted), .value = draft.value};
    std::optional<ir::TypedOperator> typed;
    if (node.terminal < grammar_.first_own_terminal()) typed = ir::split(node.terminal);
    for (unsigned position = 0; position < draft.kids.size(); ++position) {
      node.kids[position] =
          add(draft.kids[position],
              typed ? std::optional(typed->operand(position, grammar_.pointer)) : std::nullopt);
    }
    node.type = typed ? typed->result() : wanted.value_or(Type::none);
    node.source = tree_.nodes[node.kids[typed && typed->op == Op::store ? 1 : 0]].type;
    if (typed && typed->op == Op::constant && is_integer(node.type))
      node.value = sign_extend(node.value, bit_width(node.type));
    tree_.nodes.push_back(node);
    return tree_.nodes.size() - 1;
  }

  std::int64_t number_of(const std::string& name) {
    const std::size_t number = std::ranges::find(tree_.names, name) - tree_.names.begin();
    if (number == tree_.names.size()) tree_.names.push_back(name);
    return number;
  }

  std::int64_t new_name() { return number_of(fmt::format("_{}", tree_.names.size())); }

  const mdesc::Grammar& grammar_;
  Type preferred_;
  TypedTree tree_{generator::Nodes(1), {}};
};

}  // namespace

TypedTree read_tree(const std::string& text, const mdesc::Grammar& grammar, Type preferred) {
  Sources sources;
  try {
    return TreeReader(grammar, preferred).read(mdesc::syntax::parse_pattern(sources.files.add("tree", text)));
  } catch (const mdesc::Mistake& mistake) {
    sources.diagnostics.fatal(mistake.location, mistake.message);
  }
}

}  // namespace tessera::cli
