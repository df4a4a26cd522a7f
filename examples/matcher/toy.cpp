// A matcher for trees that know nothing of Tessera:
//   tessera gen toy.mdesc -o toy.hpp && c++ -std=c++20 toy.cpp -o toy && ./toy
#include "toy.hpp"

#include <bit>
#include <iostream>
#include <string>
#include <vector>

using toy_matcher::Nonterminal;
using toy_matcher::Operator;

struct Tree {
  Operator op;
  std::vector<Tree> operands{};
  std::int64_t value = 0;  // A number, or a variable's letter.
};

/// How the matcher reads a tree.
struct Traits {
  using Node = const Tree*;

  static Operator op(Node node) { return node->op; }
  static Node operand(Node node, unsigned position) { return &node->operands[position]; }
  static std::int64_t value(Node node) { return node->value; }
};

/// A type for each nonterminal, and a function for each action.
class Printer {
 public:
  using Node = Traits::Node;

  struct reg {
    std::string name;
  };
  using address = std::string;
  using statement = void;

  address at_variable(Node variable) { return {static_cast<char>(variable->value)}; }
  address at_register(Node, const reg& base) { return "(" + base.name + ")"; }
  address at_offset(Node, const reg& base, std::int64_t k) {
    return std::to_string(k) + "(" + base.name + ")";
  }

  reg load_number(Node, std::int64_t k) { return compute("li", std::to_string(k)); }
  reg load_address(Node variable) { return compute("la", at_variable(variable)); }
  reg load(Node, const address& from) { return compute("load", from); }
  reg add(Node, const reg& a, const reg& b) { return compute("add", a.name + ", " + b.name); }
  reg multiply(Node, const reg& a, const reg& b) { return compute("mul", a.name + ", " + b.name); }
  reg shift(Node, const reg& a, std::uint64_t k) {
    return compute("shl", a.name + ", " + std::to_string(std::countr_zero(k)));
  }

  void store(Node, const address& to, const reg& a) { std::cout << "store " << to << ", " << a.name << '\n'; }
  void increment(Node, const address& place) { std::cout << "inc " << place << '\n'; }

 private:
  reg compute(const std::string& instruction, const std::string& inputs) {
    reg result{"r" + std::to_string(++register_count_)};
    std::cout << instruction << ' ' << result.name << ", " << inputs << '\n';
    return result;
  }

  int register_count_ = 0;
};

int main() {
  const auto number = [](std::int64_t value) { return Tree{Operator::number, {}, value}; };
  const Tree x{Operator::variable, {}, 'x'};
  const Tree p{Operator::variable, {}, 'p'};
  const Tree field{Operator::add, {{Operator::load, {p}}, number(16)}};
  const Tree old_field{Operator::load, {field}};

  const std::vector<Tree> program{
      {Operator::store, {x, {Operator::multiply, {old_field, number(8)}}}},  // x = p->field * 8
      {Operator::store, {field, {Operator::add, {old_field, number(1)}}}},   // p->field += 1
  };

  toy_matcher::Matcher<Traits> matcher;
  Printer printer;
  for (const Tree& tree : program) {
    matcher.label(&tree);
    if (!matcher.reduce<Nonterminal::statement>(printer)) return 1;
  }
}
