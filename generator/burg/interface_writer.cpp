// What iburg's users see of a grammar, whichever matcher lies behind it.
#include <map>

#include "embedded_texts.hpp"
#include "generator/burg/writers.hpp"

namespace tessera::generator::burg {
namespace {

using mdesc::Grammar;

/// iburg's arrays hold `char *`, which a C++ literal is not.
std::string c_string(std::string_view text) {
  return "(char *)" + string_literal(text);
}

std::string text_of(const mdesc::Pattern& pattern, const Grammar& grammar) {
  if (pattern.is_nonterminal()) return grammar.nonterminals[pattern.nonterminal].name;
  std::string text = grammar.operators[pattern.terminals[0]].name;
  for (const mdesc::Pattern& kid : pattern.kids)
    text += (&kid == pattern.kids.data() ? "(" : ",") + text_of(kid, grammar);
  return pattern.kids.empty() ? text : text + ")";
}

void write_nonterminals(const Grammar& grammar, CText& out) {
  for (unsigned id = 0; id < grammar.nonterminals.size(); ++id)
    out.line("#define ${}_NT {}", grammar.nonterminals[id].name, id + 1);
  out.line("#define @NONTERMINALS {0}\nint $max_nt = {0};\n", grammar.nonterminals.size());

  std::map<std::string, std::size_t> lists;
  const auto list_of = [&](unsigned rule) {
    std::string list;
    for (const mdesc::Operand& operand : grammar.rules[rule].operands)
      list += fmt::format("${}_NT, ", grammar.nonterminals[operand.nonterminal].name);
    const auto [entry, is_new] = lists.try_emplace(list, lists.size());
    if (is_new) out.line("static short @nts_{}[] = {{{}0}};", entry->second, list);
    return fmt::format("@nts_{}", entry->second);
  };
  out.array("short *$nts[]", by_external_number(grammar.rules, "0", list_of));
}

void write_names(const Grammar& grammar, CText& out) {
  std::vector<std::string> nonterminals{"0"};
  for (const mdesc::Nonterminal& nonterminal : grammar.nonterminals)
    nonterminals.push_back(c_string(nonterminal.name));
  nonterminals.emplace_back("0");
  out.array("char *$ntname[]", nonterminals);

  const auto name_of = [&](unsigned terminal) { return c_string(grammar.operators[terminal].name); };
  out.array("char *$opname[]", by_external_number(grammar.operators, "0", name_of));
  const auto cost_of = [&](unsigned rule) { return fmt::format("{{{}}}", grammar.rules[rule].cost); };
  out.array("short $cost[][4]", by_external_number(grammar.rules, "{0}", cost_of));

  std::vector<std::string> texts(grammar.rules.size());
  for (const mdesc::Production& production : grammar.productions) {
    const std::string& left = grammar.nonterminals[grammar.rule_of(production).nonterminal].name;
    texts[production.rule] = c_string(left + ": " + text_of(production.pattern, grammar));
  }
  out.array("char *$string[]",
            by_external_number(grammar.rules, "0", [&](unsigned rule) { return texts[rule]; }));
}

void write_kids(const Grammar& grammar, CText& out) {
  std::map<std::vector<mdesc::Path>, std::vector<unsigned>> rules_by_paths;
  for (const mdesc::Production& production : grammar.productions)
    rules_by_paths[production.operand_paths].push_back(grammar.rule_of(production).external_number);

  out.line("#ifdef STATE_LABEL\nNODEPTR_TYPE *$kids(NODEPTR_TYPE p, int eruleno, NODEPTR_TYPE kids[]) {{");
  out.line(R"(  $assert(p, PANIC("NULL tree in $kids\n"));)");
  out.line(R"(  $assert(kids, PANIC("NULL kids in $kids\n"));)");
  out.line("  switch (eruleno) {{");
  for (const auto& [paths, rules] : rules_by_paths) {
    out.line("    case {}:", fmt::join(rules, ":\n    case "));
    for (std::size_t kid = 0; kid < paths.size(); ++kid) {
      std::string node = "p";
      for (const unsigned step : paths[kid])
        node = fmt::format("{}_CHILD({})", step == 0 ? "LEFT" : "RIGHT", node);
      out.line("      kids[{}] = {};", kid, node);
    }
    out.line("      break;");
  }
  out.line(R"(    default: $assert(0, PANIC("Bad external rule number %d in $kids\n", eruleno));)");
  out.line("  }}\n  return kids;\n}}\n#endif\n");
}

}  // namespace

std::string write_file(const Grammar& grammar, const std::optional<TableLayout>& tables,
                       const Options& options) {
  CText out;
  out.append(embedded::prelude_c_in);
  write_nonterminals(grammar, out);
  const auto arity_of = [&](unsigned terminal) { return grammar.operators[terminal].operand_count; };
  out.array("char $arity[]", by_external_number(grammar.operators, "0", arity_of));
  if (options.with_names) write_names(grammar, out);
  if (tables) {
    write_tables(grammar, *tables, out);
  } else {
    write_dp(grammar, options, out);
  }
  out.append(embedded::labelling_c_in);
  write_kids(grammar, out);
  return grammar.burg_text->head + out.with_prefix(options.prefix.value_or("burm")) + grammar.burg_text->tail;
}

}  // namespace tessera::generator::burg
