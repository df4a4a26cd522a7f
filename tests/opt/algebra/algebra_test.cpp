#include "opt/scalar/algebra.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "smt.hpp"
#include "support/bits.hpp"
#include "support/files.hpp"

namespace tessera::opt {
namespace {

using mdesc::Term;
using ::testing::Contains;
using ::testing::Each;

struct Rules {
  explicit Rules(const std::string& text)
      : grammar(mdesc::read(files.add("algebra.mdesc", text), diagnostics)) {}

  /// For each question about a rule: its line, and the solver's answer.
  std::vector<std::pair<unsigned, std::string>> solve() const {
    std::vector<std::string> scripts;
    std::vector<std::pair<unsigned, std::string>> results;
    for (const mdesc::Rewrite& rule : grammar.rewrites) {
      for (const mdesc::Typing& typing : rule.typings) {
        std::ranges::move(smt::refutations(rule, typing, grammar), std::back_inserter(scripts));
        results.resize(scripts.size(), {files.place_of(rule.location).line, ""});
      }
    }
    const std::vector<std::string> answers = smt::solve(scripts);
    EXPECT_EQ(answers.size(), scripts.size());
    for (std::size_t at = 0; at < results.size(); ++at) results[at].second = answers.at(at);
    return results;
  }

  SourceFiles files;
  Diagnostics diagnostics{files};
  mdesc::Grammar grammar;
};

std::vector<std::int64_t> edges(unsigned width) {
  const std::uint64_t least = std::uint64_t{1} << (width - 1);
  std::vector<std::int64_t> values;
  for (const std::uint64_t value : std::initializer_list<std::uint64_t>{
           0, 1, 3, ~0U, ~std::uint64_t{0}, width - 1, width, least, least - 1, 0x8123'4567'89AB'CDA8})
    values.push_back(sign_extend(value, width));
  return values;
}

TEST(Algebra, EveryIntegerRuleIsProvenAtEveryWidth) {
  const auto results = Rules(read_file(ALGEBRA)).solve();
  EXPECT_GT(results.size(), 1000);
  for (const auto& [line, answer] : results) EXPECT_EQ(answer, "unsat") << ALGEBRA << ':' << line;
}

TEST(Algebra, WrongRulesAreRefuted) {
  const auto results = Rules(R"(rewrite sub(x, y) => sub(y, x)
      rewrite div(x, 2) => sar(x, 1)
      rewrite div(x, const k)  if is_power_of_two(k)  => sar(x, [log2(k)])
      rewrite udiv(x, const k)  if k > 0  => shr(x, [log2(k)])
      rewrite shl(shl(x, const j), const k) => shl(x, [j + k])
      rewrite neg(x) => div(x, -1)
      rewrite lt(add(x, 1), x) => 0
      rewrite and(x, const k)  if k == 0xFFFFFFFF  => x
      rewrite zext(sext(x)) => zext(x)
      rewrite eq(symbol s, 0) => 0
      rewrite and(comparison c, const k) => c)")
                           .solve();
  for (unsigned line = 1; line <= 11; ++line)
    EXPECT_THAT(results, Contains(std::pair(line, std::string("sat"))));
}

/// That the meaning of the operator differs from `evaluate` on some of the edges.
std::string disagreement(Op op, Type type, Type source) {
  std::string agreements;
  const unsigned width = bit_width(source);
  for (const std::int64_t a : edges(width)) {
    for (const std::int64_t b : info(op).operand_count == 1 ? std::vector{a} : edges(width)) {
      const smt::Meaning meaning =
          smt::meaning(op, type, source, {smt::number(a, width), smt::number(b, width)});
      const auto bits =
          ir::evaluate(op, type, source, ir::integer_bits(source, a), ir::integer_bits(source, b));
      agreements += bits ? fmt::format(" {} (= {} {})", meaning.is_defined, meaning.value,
                                       smt::number(bits->low, bit_width(type)))
                         : fmt::format(" (not {})", meaning.is_defined);
    }
  }
  return fmt::format("(assert (not (and{})))", agreements);
}

TEST(Algebra, TheProofsMeanWhatEvaluateComputes) {
  std::vector<std::string> scripts;
  for (ir::Terminal terminal = 0; terminal < ir::terminal_count; ++terminal) {
    const auto [op, type, source] = ir::split(terminal);
    if ((info(op).properties & ~(ir::commutative | ir::partial)) != 0 || info(op).operand_count == 0 ||
        op == Op::select)
      continue;
    if (accepts(op, type, source) && is_integer(type) && !is_float(source))
      scripts.push_back(
          disagreement(op, is_comparison(op) ? Type::i32 : type, is_conversion(op) ? source : type));
  }
  for (const std::string_view name : mdesc::primitive_names()) {
    for (const unsigned count : {1, 2}) {
      const mdesc::Primitive* const primitive = mdesc::find_primitive(name, count);
      if (primitive == nullptr) continue;
      std::string agreements;
      for (const std::int64_t a : edges(64)) {
        for (const std::int64_t b : edges(64)) {
          agreements += fmt::format(" (= {} {})", smt::meaning(*primitive, smt::number(a), smt::number(b)),
                                    smt::number(primitive->apply(a, b)));
        }
      }
      scripts.push_back(fmt::format("(assert (not (and{})))", agreements));
    }
  }
  const std::vector<std::string> answers = smt::solve(scripts);
  EXPECT_EQ(answers.size(), scripts.size());
  EXPECT_THAT(answers, Each("unsat"));
}

/// Makes random instances of patterns, and simplifies as value numbering does, but with no limit.
class Simplifier final : public NodeMaker {
 public:
  using NodeMaker::NodeMaker;

  Value make(const Node& given) override {
    Node node = given;
    if (++depth_ > 16) throw std::runtime_error("the rules loop");
    const bool is_first_constant = graph.is(node.operand(0), Op::constant);
    if (is_first_constant && swapped(node.op)) {
      node.op = *swapped(node.op);
      std::swap(node.in[0], node.in[1]);
    }
    const bool are_constants =
        is_first_constant && graph.is(given.operand(info(node.op).operand_count - 1), Op::constant);
    Value value = are_constants ? Value::none : algebra_.rewrite(node);
    rewritten += value == Value::none ? 0 : 1;
    if (value == Value::none) value = graph.add(node);
    --depth_;
    if (const auto folded = are_constants && node.op != Op::select ? run(value) : std::nullopt)
      return graph.constant(node.type, *folded);
    return value;
  }

  Value instance(const Term& term, const mdesc::Typing& typing) {
    const Type type = typing[term.type];
    if (term.kind == Term::Kind::repeat) return terms_.at(term.id);
    if (term.kind == Term::Kind::number) return graph.integer(type, term.value.number);
    Node node{.op = term.kind == Term::Kind::any ? Op::parameter : term.op, .type = type};
    if (term.kind == Term::Kind::truth) {
      node = {.op = Op::ult, .type = type, .source = type, .in = {index(input(type)), index(input(type))}};
    } else if (term.kids.empty()) {
      return terms_[term.id] =
                 node.op == Op::constant ? graph.integer(type, pick(type)) : input(type, node.op);
    }
    for (std::size_t at = 0; at < term.kids.size(); ++at)
      node.in[at] = index(instance(term.kids[at], typing));
    if (is_conversion(node.op) || is_comparison(node.op)) node.source = graph.type_of(node.operand(0));
    return terms_[term.id] = graph.add(node);
  }

  std::optional<ir::Bits> run(Value value) {
    const Node node = graph[value];
    if (node.op == Op::constant) return graph.source.bits_of(node);
    if (info(node.op).operand_count == 0) return inputs_.at(value);
    std::array<ir::Bits, 3> operands;
    for (unsigned at = 0; at < info(node.op).operand_count; ++at) {
      const std::optional<ir::Bits> operand = run(node.operand(at));
      if (!operand) return std::nullopt;
      operands[at] = *operand;
    }
    if (node.op == Op::select) return operands[operands[0].low != 0 ? 1 : 2];
    return ir::evaluate(node.op, node.type, graph.type_of(node.operand(0)), operands[0], operands[1]);
  }

  unsigned rewritten = 0;

 private:
  std::int64_t pick(Type type) {
    const unsigned count = random_() % std::min(64U, bit_width(type));
    const std::array<std::uint64_t, 5> choices{random_(), count, std::uint64_t{1} << count,
                                               (std::uint64_t{1} << count) - 1, ~std::uint64_t{0} << count};
    return choices[random_() % choices.size()];
  }

  Value input(Type type, Op op = Op::parameter) {
    const Value value =
        graph.add({.op = op, .type = type, .in = {0, static_cast<std::uint32_t>(inputs_.size())}});
    inputs_[value] = is_float(type) ? ir::float_bits(type, pick(type))
                                    : ir::integer_bits(type, pick(type) | (op == Op::slot ? 1 : 0));
    return value;
  }

  Algebra algebra_{*this};
  std::mt19937_64 random_{1};
  std::map<unsigned, Value> terms_;
  std::map<Value, ir::Bits> inputs_;
  unsigned depth_ = 0;
};

TEST(Algebra, TheGeneratedRulesKeepValuesAndComeToAnEnd) {
  const Rules rules(read_file(ALGEBRA));
  Graph graph;
  Simplifier simplifier(graph);
  for (const mdesc::Rewrite& rule : rules.grammar.rewrites) {
    SCOPED_TRACE(fmt::format("{}:{}", ALGEBRA, rules.files.place_of(rule.location).line));
    const unsigned before = simplifier.rewritten;
    for (std::size_t round = 0; round < 400; ++round) {
      const Value tree = simplifier.instance(rule.pattern, rule.typings[round % rule.typings.size()]);
      const Value simpler = simplifier.make(Node(graph[tree]));
      ASSERT_EQ(graph.type_of(simpler), graph.type_of(tree));
      const std::optional<ir::Bits> expected = simplifier.run(tree);
      ASSERT_TRUE(!expected || simplifier.run(simpler) == expected);
    }
    EXPECT_EQ(simplifier.rewritten > before, rule.result.has_value());
  }
}

}  // namespace
}  // namespace tessera::opt
