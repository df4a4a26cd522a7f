// One function for each form. It reads all that it needs before it makes a node, since that may move the
// others.
#include "generator/rewrite_writer.hpp"

#include <map>
#include <set>

#include "generator/writers.hpp"

namespace tessera::generator {
namespace {

using mdesc::Rewrite;
using mdesc::Term;
using Kind = Term::Kind;

/// One step of `label_with`, for a node whose operands are labelled.
constexpr std::string_view label_one =
    R"(inline Transition label_one(const TreeNode& node, const Transition* labels) {{
  const TerminalTables& tables = terminals[node.terminal];
  const std::size_t by_value = std::min<std::uint64_t>(arithmetic::subtract(node.value, {}), tables.value_limit);
  const Transition found = transitions[by_value + rows[tables.rows + labels[1]] + labels[0]];
  return found < undecided ? found : outcomes[found - undecided + outcome(nullptr, labels, node)];
}})";

class FormWriter {
 public:
  FormWriter(const RewriteForm& form, CppExpressions& expressions, CppText& out)
      : form_(form), rule_(*form.rule), expressions_(expressions), out_(out), locals_(2 * rule_.term_count) {}

  void write() {
    add_site(form_.pattern, "n0.type");
    name_kids(form_.pattern);
    tests_.push_back(type_test());
    if (rule_.guard) tests_.push_back(expressions_.translate(*rule_.guard, locals_) + " != 0");
    out_.line("  if (!({})) return std::nullopt;", fmt::join(tests_, " && "));
    const std::string result = rule_.result ? make(*rule_.result) : "Value::none";
    out_.line("  return {};", result);
  }

 private:
  void name_kids(const Term& term) {
    locals_[Rewrite::value_local(term.id)] = fmt::format("n{}.integer()", term.id);
    locals_[Rewrite::width_local(term.id)] = fmt::format("Integer(bit_width(n{}.type))", term.id);
    for (std::size_t position = 0; position < term.kids.size(); ++position) {
      const Term& kid = term.kids[position];
      const std::string operand = fmt::format("n{}.operand({})", term.id, position);
      if (position == 0 && info(term.op).typing != ir::Typing::uniform)
        add_site(kid, fmt::format("trees[{}].type", operand));
      if (kid.kind == Kind::repeat) {
        tests_.push_back(fmt::format("{} == v{}", operand, kid.id));
        continue;
      }
      out_.line("  const Value v{} = {};", kid.id, operand);
      out_.line("  [[maybe_unused]] const Node n{0} = trees[v{0}];", kid.id);
      name_kids(kid);
    }
  }

  /// In a well-typed tree, the types at these places settle all the others.
  void add_site(const Term& term, std::string type) { sites_.emplace_back(term.type, std::move(type)); }

  std::string type_test() {
    std::string packed = "std::uint64_t{0}";
    for (std::size_t site = 0; site < sites_.size(); ++site) {
      out_.line("  const Type t{} = {};", site, sites_[site].second);
      packed += fmt::format(" | std::uint64_t(t{}) << {}", site, 4 * site);
    }
    std::set<std::uint64_t> allowed;
    for (const mdesc::Typing& typing : rule_.typings) {
      std::uint64_t types = 0;
      for (std::size_t site = 0; site < sites_.size(); ++site)
        types |= std::uint64_t{index(typing[sites_[site].first])} << 4 * site;
      allowed.insert(types);
    }
    out_.line("  const std::uint64_t types = {};", packed);
    return fmt::format("(types == {:#x})", fmt::join(allowed, " || types == "));
  }

  std::string type_of(const Term& term) const {
    const auto site = std::ranges::find(sites_, term.type, &Site::first);
    if (site != sites_.end()) return fmt::format("t{}", site - sites_.begin());
    return fmt::format("Type::{}", name(rule_.typings[0][term.type]));
  }

  std::string make(const Term& term) {
    if (term.kind == Kind::repeat) return fmt::format("v{}", term.id);
    std::vector<std::string> operands;
    operands.reserve(term.kids.size());
    for (const Term& kid : term.kids) operands.push_back(make(kid));
    std::string made = fmt::format("made{}", made_count_++);
    if (term.kind == Kind::number) {
      out_.line("  const Value {} = trees.integer({}, {});", made, type_of(term),
                expressions_.translate(term.value, locals_));
    } else {
      out_.line("  const Value {} = trees.make(Op({}), {}, {});", made, index(term.op), type_of(term),
                fmt::join(operands, ", "));
    }
    return made;
  }

  using Site = std::pair<unsigned, std::string>;

  const RewriteForm& form_;
  const Rewrite& rule_;
  CppExpressions& expressions_;
  CppText& out_;
  std::vector<std::string> locals_;
  std::vector<std::string> tests_;
  std::vector<Site> sites_;
  unsigned made_count_ = 0;
};

/// Takes the choices from the tables, and writes each row as a list of forms.
void write_candidates(RewriteMatcher& matcher, CppText& out) {
  const TableLayout::Row choices = std::exchange(matcher.tables.choices, {});
  const std::size_t row_size = matcher.shapes.nonterminals.size();
  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> candidates;
  for (std::size_t at = 0; at < choices.size(); ++at) {
    if (at % row_size == 0) starts.push_back(candidates.size());
    if (choices[at] < matcher.forms.size()) candidates.push_back(choices[at]);
  }
  starts.push_back(candidates.size());
  out.array("std::uint32_t", "first_candidates", starts);
  out.array("std::uint16_t", "candidates", candidates);
}

}  // namespace

std::string write_rewriter(const mdesc::Grammar& grammar, RewriteMatcher matcher) {
  CppExpressions expressions(grammar, CppExpressions::Purpose::guards);
  CppText body;
  write_candidates(matcher, body);
  write_tables_matcher(matcher.tables, expressions, body);
  body.line(label_one, least_small_value);
  std::vector<unsigned> operand_counts;
  operand_counts.reserve(ir::operator_count);
  for (const mdesc::OwnOperator& op : matcher.shapes.operators) operand_counts.push_back(op.operand_count);
  body.array("std::uint8_t", "operand_counts", operand_counts);

  std::vector<std::string> names;
  for (const RewriteForm& form : matcher.forms) {
    body.line("template <class Trees>\nstd::optional<Value> form{}(const Node n0, Trees& trees) {{",
              names.size());
    FormWriter(form, expressions, body).write();
    body.line("}}");
    names.push_back(fmt::format("form{}<Trees>", names.size()));
  }
  body.line(
      "template <class Trees>\nusing Form = std::optional<Value> (*)(Node, Trees&);\ntemplate <class Trees>");
  body.array("Form<Trees>", "forms", names);

  CppText out;
  out.line("// Generated by Tessera from a description. Do not edit.\n#pragma once\n");
  out.line("#include \"ir/function.hpp\"\n#include \"ir/matching.hpp\"\n");
  out.line("namespace tessera::rewrites::{} {{", identifier(grammar.name));
  out.line("using namespace matching;\nusing arithmetic::Integer;");
  out.line("using ir::Node;\nusing ir::Op;\nusing ir::Type;\nusing ir::Value;");
  out.append(expressions.definitions());
  out.append(body.text());
  out.line("}}  // namespace tessera::rewrites::{}", identifier(grammar.name));
  return out.text();
}

}  // namespace tessera::generator
