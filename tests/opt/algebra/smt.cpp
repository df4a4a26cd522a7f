#include "smt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "cli/tools.hpp"
#include "support/bits.hpp"
#include "support/files.hpp"

namespace tessera::smt {
namespace {

using ir::Op;
using mdesc::Expression;
using mdesc::Rewrite;
using mdesc::Term;

/// In these texts, a and b are the operands, w is their width, and `zero` and `ones` are constants of that
/// width.
struct Formula {
  std::string_view value;
  std::string_view is_defined = "true";
};

constexpr std::string_view can_divide =
    "(not (or (= {b} {zero}) (and (= {b} {ones}) (= {a} (bvnot (bvlshr {ones} (_ bv1 {w})))))))";
constexpr std::string_view is_count = "(bvult {b} (_ bv{w} {w}))";

const std::map<Op, Formula> formulas{
    {Op::add, {"(bvadd {a} {b})"}},
    {Op::sub, {"(bvsub {a} {b})"}},
    {Op::mul, {"(bvmul {a} {b})"}},
    {Op::neg, {"(bvneg {a})"}},
    {Op::div, {"(bvsdiv {a} {b})", can_divide}},
    {Op::rem, {"(bvsrem {a} {b})", can_divide}},
    {Op::udiv, {"(bvudiv {a} {b})", "(distinct {b} {zero})"}},
    {Op::urem, {"(bvurem {a} {b})", "(distinct {b} {zero})"}},
    {Op::bit_and, {"(bvand {a} {b})"}},
    {Op::bit_or, {"(bvor {a} {b})"}},
    {Op::bit_xor, {"(bvxor {a} {b})"}},
    {Op::bit_not, {"(bvnot {a})"}},
    {Op::shl, {"(bvshl {a} {b})", is_count}},
    {Op::shr, {"(bvlshr {a} {b})", is_count}},
    {Op::sar, {"(bvashr {a} {b})", is_count}},
    {Op::eq, {"(= {a} {b})"}},
    {Op::ne, {"(distinct {a} {b})"}},
    {Op::lt, {"(bvslt {a} {b})"}},
    {Op::le, {"(bvsle {a} {b})"}},
    {Op::gt, {"(bvsgt {a} {b})"}},
    {Op::ge, {"(bvsge {a} {b})"}},
    {Op::ult, {"(bvult {a} {b})"}},
    {Op::ule, {"(bvule {a} {b})"}},
    {Op::ugt, {"(bvugt {a} {b})"}},
    {Op::uge, {"(bvuge {a} {b})"}},
    {Op::add_overflows, {"(distinct (bvadd ({sext} {a}) ({sext} {b})) ({sext} (bvadd {a} {b})))"}},
    {Op::sub_overflows, {"(distinct (bvsub ({sext} {a}) ({sext} {b})) ({sext} (bvsub {a} {b})))"}},
    {Op::mul_overflows, {"(distinct (bvmul ({sext} {a}) ({sext} {b})) ({sext} (bvmul {a} {b})))"}},
    {Op::umul_overflows, {"(bvugt (bvmul (concat {zero} {a}) (concat {zero} {b})) (concat {zero} {ones}))"}},
};

/// Those that give a truth start with a question mark.
const std::map<std::string_view, std::string_view> primitives{
    {"add", "(bvadd {a} {b})"},
    {"subtract", "(bvsub {a} {b})"},
    {"multiply", "(bvmul {a} {b})"},
    {"negate", "(bvneg {a})"},
    {"divide", "(ite (= {b} {zero}) {zero} (bvsdiv {a} {b}))"},
    {"remainder", "(bvsrem {a} {b})"},
    {"shift_left", "(bvshl {a} {b})"},
    {"shift_right", "(bvashr {a} {b})"},
    {"bit_and", "(bvand {a} {b})"},
    {"bit_or", "(bvor {a} {b})"},
    {"bit_xor", "(bvxor {a} {b})"},
    {"bit_not", "(bvnot {a})"},
    {"low_bits", "(bvand {a} (bvnot (bvshl {ones} {b})))"},
    {"equal", "?(= {a} {b})"},
    {"unequal", "?(distinct {a} {b})"},
    {"less", "?(bvslt {a} {b})"},
    {"at_most", "?(bvsle {a} {b})"},
    {"greater", "?(bvsgt {a} {b})"},
    {"at_least", "?(bvsge {a} {b})"},
    {"both", "?(and (distinct {a} {zero}) (distinct {b} {zero}))"},
    {"either", "?(or (distinct {a} {zero}) (distinct {b} {zero}))"},
    {"is_zero", "?(= {a} {zero})"},
    {"fits_signed",
     "?(and (bvsgt {b} {zero}) (let ((top (bvashr {a} (bvadd {b} {ones})))) (or (= top {zero}) (= top "
     "{ones}))))"},
    {"fits_unsigned", "?(and (bvsge {a} {zero}) (bvsge {b} {zero}) (= (bvashr {a} {b}) {zero}))"},
    {"is_power_of_two", "?(and (distinct {a} {zero}) (= (bvand {a} (bvadd {a} {ones})) {zero}))"},
};

std::string fill(std::string_view text, unsigned width, const std::string& a, const std::string& b) {
  return fmt::format(fmt::runtime(text), fmt::arg("a", a), fmt::arg("b", b), fmt::arg("w", width),
                     fmt::arg("zero", number(0, width)), fmt::arg("ones", number(-1, width)),
                     fmt::arg("sext", fmt::format("(_ sign_extend {})", width)));
}

std::string truth(const std::string& holds, unsigned width) {
  return fmt::format("(ite {} {} {})", holds, number(1, width), number(0, width));
}

/// Starts from `start`, and lets `step(so far, whether the bit is set, its position)` take each bit, lowest
/// first.
template <class Step>
std::string over_bits(const std::string& bits, unsigned width, std::string start, Step step) {
  for (unsigned bit = 0; bit < width; ++bit)
    start = step(start, fmt::format("(= ((_ extract {0} {0}) bits) #b1)", bit), bit);
  return fmt::format("(let ((bits {})) {})", bits, start);
}

std::string log2(const std::string& bits, unsigned width) {
  return over_bits(bits, width, number(-1, width),
                   [&](const std::string& lower, const std::string& is_set, unsigned bit) {
                     return fmt::format("(ite {} {} {})", is_set, number(bit, width), lower);
                   });
}

std::string resized(const std::string& value, unsigned from, unsigned to, bool is_signed = true) {
  if (to < from) return fmt::format("((_ extract {} 0) {})", to - 1, value);
  return fmt::format("((_ {}_extend {}) {})", is_signed ? "sign" : "zero", to - from, value);
}

class Question {
 public:
  Question(const Rewrite& rule, const mdesc::Typing& typing, const mdesc::Grammar& grammar)
      : typing_(typing), grammar_(grammar), locals_(2 * rule.term_count) {
    for_each_term(rule.pattern, [&](const Term& term) { declare(term); });
    if (rule.guard) assume(fmt::format("(distinct {} {})", translate(*rule.guard, locals_), number(0)));
    const Meaning result = make(*rule.result);
    assume(fmt::format("(not (and {} (= v0 {})))", result.is_defined, result.value));
  }

  const std::string& script() const { return script_; }

 private:
  unsigned width_of(const Term& term) const { return bit_width(typing_[term.type]); }
  void assume(const std::string& fact) { script_ += fmt::format("(assert {})\n", fact); }

  /// A comparison stands for 0 or 1, and a slot for an address that is not 0.
  void declare(const Term& term) {
    if (term.kind == Term::Kind::repeat) return;
    const unsigned width = width_of(term);
    const std::string name = fmt::format("v{}", term.id);
    const std::string& wide = locals_[Rewrite::value_local(term.id)] = resized(name, width, 64);
    locals_[Rewrite::width_local(term.id)] = number(width);
    if (!term.kids.empty() || term.kind == Term::Kind::number) {
      const Meaning made = make(term);
      script_ += fmt::format("(define-fun {} () (_ BitVec {}) {})\n", name, width, made.value);
      assume(term.kids.empty() ? fmt::format("(= {} {})", wide, number(term.value.number)) : made.is_defined);
      return;
    }
    script_ += fmt::format("(declare-const {} (_ BitVec {}))\n", name, width);
    if (term.kind == Term::Kind::truth) assume(fmt::format("(bvule {} {})", name, number(1, width)));
    if (term.op == Op::slot) assume(fmt::format("(distinct {} {})", name, number(0, width)));
  }

  Meaning make(const Term& term) {
    if (term.kind == Term::Kind::number) return {resized(translate(term.value, locals_), 64, width_of(term))};
    if (term.kids.empty()) return {fmt::format("v{}", term.id)};
    std::vector<std::string> operands;
    std::string are_defined;
    for (const Term& kid : term.kids) {
      const Meaning operand = make(kid);
      operands.push_back(operand.value);
      are_defined += ' ' + operand.is_defined;
    }
    const Meaning whole = meaning(term.op, typing_[term.type], typing_[term.kids[0].type], operands);
    return {whole.value, fmt::format("(and {}{})", whole.is_defined, are_defined)};
  }

  std::string translate(const Expression& expression, const std::vector<std::string>& locals) const {
    std::vector<std::string> operands;
    operands.reserve(expression.operands.size());
    for (const Expression& operand : expression.operands) operands.push_back(translate(operand, locals));
    switch (expression.kind) {
      case Expression::Kind::number: return number(expression.number);
      case Expression::Kind::local: return locals[expression.number];
      case Expression::Kind::primitive:
        return meaning(*expression.primitive, operands.front(), operands.back());
      case Expression::Kind::call: return translate(grammar_.functions[expression.number].body, operands);
      case Expression::Kind::conditional:
        return fmt::format("(ite (= {} {}) {} {})", operands[0], number(0), operands[2], operands[1]);
      default: throw std::invalid_argument("a list has no meaning in SMT");
    }
  }

  const mdesc::Typing& typing_;
  const mdesc::Grammar& grammar_;
  std::vector<std::string> locals_;
  std::string script_;
};

}  // namespace

std::string number(std::int64_t value, unsigned width) {
  return fmt::format("(_ bv{} {})", zero_extend(value, width), width);
}

Meaning meaning(Op op, ir::Type type, ir::Type source, const std::vector<std::string>& operands) {
  const unsigned width = bit_width(source);
  const std::string& a = operands.front();
  const auto on_a = [&](std::string_view text) { return fill(text, width, a, operands.back()); };
  const auto count_one = [&](const std::string& lower, const std::string& is_set, unsigned) {
    return fmt::format("(bvadd {} {})", lower, truth(is_set, width));
  };
  switch (op) {
    case Op::sext:
    case Op::zext:
    case Op::trunc: return {resized(a, width, bit_width(type), op == Op::sext)};
    case Op::select: return {fmt::format("(ite {} {} {})", on_a("(= {a} {zero})"), operands[2], operands[1])};
    case Op::clz:
      return {fmt::format("(bvsub {} {})", number(width - 1, width), log2(a, width)),
              on_a("(distinct {a} {zero})")};
    case Op::ctz: return {log2(on_a("(bvand {a} (bvneg {a}))"), width), on_a("(distinct {a} {zero})")};
    case Op::popcount: return {over_bits(a, width, number(0, width), count_one)};
    case Op::bswap: {
      std::string swapped = resized("bits", width, 8);
      for (unsigned low = 8; low < width; low += 8)
        swapped = fmt::format("(concat {} ((_ extract {} {}) bits))", swapped, low + 7, low);
      return {fmt::format("(let ((bits {})) {})", a, swapped)};
    }
    default: break;
  }
  const Formula& formula = formulas.at(op);
  return {is_comparison(op) ? truth(on_a(formula.value), 32) : on_a(formula.value), on_a(formula.is_defined)};
}

std::string meaning(const mdesc::Primitive& primitive, const std::string& a, const std::string& b) {
  if (primitive.function_name == "log2") return log2(a, 64);
  const std::string_view text = primitives.at(primitive.function_name);
  return text.starts_with('?') ? truth(fill(text.substr(1), 64, a, b), 64) : fill(text, 64, a, b);
}

std::vector<std::string> refutations(const Rewrite& rule, const mdesc::Typing& typing,
                                     const mdesc::Grammar& grammar) {
  if (!rule.result || std::ranges::any_of(typing, ir::is_float)) return {};
  const std::string script = Question(rule, typing, grammar).script();

  // A solver is slow on a product or a quotient of two unknowns, and on two shifts by unknowns. So each power
  // of two, or each count, is a case of its own.
  const auto is_shift = [](Op op) { return op == Op::shl || op == Op::shr || op == Op::sar; };
  const Term* split = nullptr;
  for_each_term(rule.pattern, [&](const Term& term) {
    constexpr std::array slow{Op::mul, Op::div, Op::rem, Op::udiv, Op::urem};
    const bool is_slow = std::ranges::count(slow, term.op) > 0 && (rule.guard || term.kids[1].op == Op::shl);
    if (is_slow || (is_shift(term.op) && term.kids[0].op == term.op)) split = &term;
  });
  if (split == nullptr) return {script};
  const unsigned width = bit_width(typing[split->type]);
  std::vector<std::string> cases{script};
  for (unsigned bit = 0; bit < width; ++bit) {
    const std::uint64_t value = is_shift(split->op) ? bit : std::uint64_t{1} << bit;
    const std::string is_case = fmt::format("(= v{} {})", split->kids[1].id, number(value, width));
    cases[0] += fmt::format("(assert (not {}))\n", is_case);
    cases.push_back(fmt::format("{}(assert {})\n", script, is_case));
  }
  return cases;
}

std::vector<std::string> solve(const std::vector<std::string>& scripts) {
  constexpr std::string_view tactic =
      "(then simplify propagate-values solve-eqs (using-params simplify :som true :flat true) bit-blast sat)";
  std::string text = "(set-logic QF_BV)\n";
  for (const std::string& script : scripts)
    text += fmt::format("(push)\n{}(check-sat-using {})\n(pop)\n", script, tactic);
  const cli::TemporaryFolder folder;
  write_file(folder.path_of("questions.smt2"), text);
  std::istringstream output(
      cli::run_captured({"z3", folder.path_of("questions.smt2")}, std::chrono::minutes(10)).output);
  std::vector<std::string> answers;
  for (std::string line; std::getline(output, line);) answers.push_back(line);
  return answers;
}

}  // namespace tessera::smt
