#include <algorithm>
#include <charconv>
#include <filesystem>
#include <functional>
#include <set>

#include "mdesc/check_burg.hpp"
#include "mdesc/check_peephole.hpp"
#include "mdesc/check_rewrite.hpp"
#include "mdesc/check_rule.hpp"
#include "mdesc/grammar.hpp"
#include "mdesc/productions.hpp"
#include "mdesc/properties.hpp"

namespace tessera::mdesc {
namespace {

using syntax::Word;

/// A name such as `r10d`, taken apart.
struct NumberedName {
  std::string stem;
  unsigned number = 0;
  std::string ending;
};

NumberedName split_at_number(const Word& word) {
  const std::size_t digit = word.text.find_first_of("0123456789");
  if (digit == std::string::npos) fail(word.location, "each end of a range needs a number, as in r8..r15");
  NumberedName name{word.text.substr(0, digit), 0, {}};
  name.ending = std::from_chars(&word.text[digit], word.text.data() + word.text.size(), name.number).ptr;
  return name;
}

std::vector<Word> unroll(const std::vector<syntax::NameRange>& ranges) {
  std::vector<Word> words;
  for (const syntax::NameRange& range : ranges) {
    if (!range.last) {
      words.push_back(range.first);
      continue;
    }
    const NumberedName first = split_at_number(range.first);
    const NumberedName last = split_at_number(*range.last);
    if (first.stem != last.stem || first.ending != last.ending ||
        last.number - first.number >= register_limit) {
      fail(range.last->location, "a range counts upward between names that differ only in their number");
    }
    for (unsigned step = 0; step <= last.number - first.number; ++step) {
      words.push_back(
          {range.first.location, fmt::format("{}{}{}", first.stem, first.number + step, first.ending)});
    }
  }
  return words;
}

void refuse_repeats(const std::vector<Word>& words) {
  std::set<std::string> seen;
  for (const Word& word : words) {
    if (!seen.insert(word.text).second) fail(word.location, "'{}' is listed twice", word.text);
  }
}

/// Checks the declarations in an order in which each finds what it needs, whatever their order in the file.
class DescriptionChecker {
 public:
  DescriptionChecker(const syntax::Description& source, const SourceFile& file, Diagnostics& diagnostics)
      : source_(source), file_(file), diagnostics_(diagnostics), expressions_(names_, grammar_) {}

  Grammar check() {
    grammar_.name = std::filesystem::path(file_.name).stem().string();
    for (const ir::Type type : ir::value_types)
      names_.types.declare({{}, std::string(ir::name(type))}, {type});

    declare_all(source_.machine_names);
    declare_all(source_.type_sets);
    declare_all(source_.registers);
    declare_all(source_.classes);
    declare_all(source_.operators);
    declare_all(source_.records);
    declare_all(source_.operands);
    declare_all(source_.definitions);
    declare_all(source_.lists);
    declare_all(source_.tables);
    for (const syntax::Values& property : source_.properties) {
      attempt([&] { check_property(property, expressions_, grammar_); });
    }
    if (!grammar_.is_machine) attempt([&] { declare_left_sides(); });
    diagnostics_.stop_on_errors();

    check_all(&syntax::Loop::rules, [&](const syntax::Rule& rule, const Scope& rows) {
      check_rule(rule, rows, names_, expressions_, grammar_);
    });
    check_all(&syntax::Loop::peepholes, [&](const syntax::Peephole& rule, const Scope& rows) {
      grammar_.peepholes.push_back(check_peephole(rule, rows, names_, expressions_, grammar_));
    });
    check_all(&syntax::Loop::rewrites, [&](const syntax::Rewrite& rule, const Scope& rows) {
      grammar_.rewrites.push_back(check_rewrite(rule, rows, names_, expressions_));
    });
    attempt([&] { check_whole(); });
    diagnostics_.stop_on_errors();
    return std::move(grammar_);
  }

 private:
  /// A mistake in a loop or a definition is reported once, not for each use.
  template <class Step>
  void attempt(const Step& step) {
    try {
      step();
    } catch (const Mistake& mistake) {
      if (reported_.insert(mistake.location).second) diagnostics_.error(mistake.location, mistake.message);
    }
  }

  template <class Declaration>
  void declare_all(const std::vector<Declaration>& declarations) {
    for (const Declaration& declaration : declarations) attempt([&] { declare(declaration); });
  }

  void declare(const Word& machine_name) {
    if (grammar_.is_machine) fail(machine_name.location, "a description has only one 'machine'");
    grammar_.name = machine_name.text;
    grammar_.is_machine = true;
    add_nonterminal(machine_name, {"stmt", Nonterminal::Kind::statement});
  }

  std::vector<ir::Type> types_of(const std::vector<Word>& words) const {
    std::set<ir::Type> types;
    for (const Word& word : words)
      std::ranges::copy(names_.types.get(word), std::inserter(types, types.end()));
    return {types.begin(), types.end()};
  }

  void declare(const syntax::TypeSet& set) { names_.types.declare(set.name, types_of(set.types)); }

  void declare(const syntax::Registers& bank) {
    const std::size_t first = grammar_.registers.size();
    for (const Word& name : unroll(bank.names)) {
      const unsigned id = grammar_.registers.size();
      if (id == register_limit) fail(name.location, "a machine has at most {} registers", register_limit);
      names_.registers.declare(name, id);
      grammar_.registers.push_back({name.text, static_cast<unsigned>(id - first), {}});
    }
    for (const syntax::View& view : bank.views) {
      const std::vector<Word> names = unroll(view.names);
      const std::size_t count = grammar_.registers.size() - first;
      if (names.size() != count)
        fail(view.size.location, "this view has {} names for {} registers", names.size(), count);
      if (view.size.number < 1 || view.size.number > 16)
        fail(view.size.location, "a view is of 1 to 16 bytes");
      for (std::size_t position = 0; position < count; ++position) {
        grammar_.registers[first + position].views.push_back(
            {static_cast<unsigned>(view.size.number), names[position].text});
      }
    }
  }

  void declare(const syntax::Class& source) {
    if (!grammar_.is_machine) fail(source.name.location, "only a 'machine' has classes");
    Nonterminal added{
        source.name.text, Nonterminal::Kind::registers, {ValueType::code}, types_of(source.types)};
    for (const Nonterminal& other : grammar_.nonterminals) {
      const auto shared = std::ranges::find_first_of(added.types, other.types);
      if (shared == added.types.end()) continue;
      fail(source.name.location, "class '{}' already holds {}", other.name, ir::name(*shared));
    }

    const std::vector<Word> members = unroll(source.members);
    refuse_repeats(members);
    if (members.size() == 1 && members[0].text == "memory") {
      added.kind = Nonterminal::Kind::memory;
    } else if (members.size() == 1 && members[0].text == "stack") {
      added.kind = Nonterminal::Kind::stack;
    } else {
      for (const Word& member : members) added.registers.push_back(names_.registers.get(member));
    }
    const unsigned id = add_nonterminal(source.name, added);
    if (added.is_allocated()) add_register_rule(id, source.name.location);
  }

  /// A value that is already in its class costs nothing.
  void add_register_rule(unsigned id, Location location) {
    Pattern pattern;
    for (const ir::Type type : grammar_.nonterminals[id].types)
      pattern.terminals.push_back(ir::terminal(ir::Op::reg, type));
    grammar_.rules.push_back({location, id});
    add_productions(pattern, {}, grammar_);
  }

  void declare(const syntax::Operator& source) {
    const std::int64_t count = source.operand_count.number;
    if (count < 0 || count > operand_count_limit) {
      fail(source.operand_count.location, "an operator has from 0 to {} operands", operand_count_limit);
    }
    refuse_ir_operator(source.name);
    names_.operators.declare(source.name, grammar_.operators.size());
    grammar_.operators.push_back({source.name.text, static_cast<unsigned>(count), source.name.location});
  }

  ValueType value_type(const std::optional<Word>& name) const {
    if (!name || name->text == "integer") return {ValueType::integer};
    if (name->text == "register") return {ValueType::reg};
    if (name->text == "symbol") return {ValueType::symbol};
    return {ValueType::record, names_.records.get(*name)};
  }

  void declare(const syntax::Record& source) {
    Record record{source.name.text, {}};
    std::vector<Word> field_names;
    for (const syntax::Field& field : source.fields) {
      field_names.push_back(field.name);
      record.fields.push_back({field.name.text, value_type(field.type)});
    }
    refuse_repeats(field_names);
    names_.records.declare(source.name, grammar_.records.size());
    names_.record_texts.declare(source.name, &source);
    grammar_.records.push_back(std::move(record));
  }

  void declare(const syntax::Operands& source) {
    const ValueType value = source.type ? value_type(source.type) : ValueType{ValueType::code};
    for (const Word& name : source.names)
      add_nonterminal(name, {name.text, Nonterminal::Kind::operand, value});
  }

  void declare(const syntax::Definition& definition) {
    refuse_repeats(definition.parameters);
    names_.definitions.declare(definition.name, &definition);
  }

  void declare(const syntax::Values& list) { names_.lists.declare(list.name, &list); }

  void declare(const syntax::Table& table) {
    refuse_repeats(table.columns);
    for (const syntax::Row& row : table.rows) {
      if (row.cells.size() == table.columns.size()) continue;
      fail(row.location, "this row has {} cells for {} columns", row.cells.size(), table.columns.size());
    }
    names_.tables.declare(table.name, &table);
  }

  /// A description of a matcher alone need not declare its nonterminals.
  void declare_left_sides() {
    for (const syntax::Loop& loop : source_.loops) {
      for (const syntax::Rule& rule : loop.rules) {
        const Word& name = rule.pattern.prefixes[0];
        if (names_.nonterminals.find(name.text) == nullptr)
          add_nonterminal(name, {name.text, Nonterminal::Kind::operand});
      }
    }
  }

  void refuse_ir_operator(const Word& name) const {
    if (grammar_.is_machine && ir::find_operator(name.text)) {
      fail(name.location, "'{}' is an operator of the IR", name.text);
    }
  }

  unsigned add_nonterminal(const Word& place, Nonterminal nonterminal) {
    const Word name{place.location, nonterminal.name};
    const unsigned id = grammar_.nonterminals.size();
    if (id == nonterminal_limit)
      fail(name.location, "a description has at most {} nonterminals", nonterminal_limit);
    refuse_ir_operator(name);
    if (names_.operators.find(name.text) != nullptr) fail(name.location, "'{}' is an operator", name.text);
    names_.nonterminals.declare(name, id);
    nonterminal.location = name.location;
    grammar_.nonterminals.push_back(std::move(nonterminal));
    return id;
  }

  /// Checks the rules of one kind, for each row of the loops around them.
  template <class Source, class Check>
  void check_all(std::vector<Source> syntax::Loop::*rules, const Check& check_one) {
    for (const syntax::Loop& loop : source_.loops) {
      if ((loop.*rules).empty()) continue;
      const auto check_row = [&](const Scope& rows) {
        for (const Source& rule : loop.*rules) attempt([&] { check_one(rule, rows); });
      };
      attempt([&] { unroll_loop(loop, 0, {}, check_row); });
    }
    diagnostics_.stop_on_errors();
  }

  void unroll_loop(const syntax::Loop& loop, std::size_t level, const Scope& rows,
                   const std::function<void(const Scope&)>& check_row) {
    if (++rounds_ > production_limit ||
        grammar_.productions.size() + grammar_.rewrites.size() > production_limit) {
      diagnostics_.fatal(loop.location,
                         fmt::format("a description expands to at most {} rules", production_limit));
    }
    if (level == loop.tables.size()) return check_row(rows);
    const syntax::Table& table = *names_.tables.get(loop.tables[level]);
    for (const syntax::Row& row : table.rows) {
      Scope inner = rows;
      for (std::size_t column = 0; column < row.cells.size(); ++column) {
        const std::string& name = table.columns[column].text;
        if (inner.cells.emplace(name, &row.cells[column]).second) continue;
        fail(loop.tables[level].location, "two tables of this loop have a column named '{}'", name);
      }
      unroll_loop(loop, level + 1, inner, check_row);
    }
  }

  void check_whole() const {
    if (!grammar_.rewrites.empty()) {
      if (!grammar_.is_machine && grammar_.rules.empty()) return;
      fail(grammar_.rewrites[0].location, "'rewrite' rules need a description of their own");
    }
    if (source_.loops.empty() || grammar_.productions.empty())
      fail(file_.start, "this description has no rules");
    if (grammar_.productions.size() > production_limit) {
      fail(grammar_.rules.back().location, "a description expands to at most {} rules", production_limit);
    }
    if (grammar_.has_encodings && expressions_.first_unencoded() != Location::none) {
      fail(expressions_.first_unencoded(),
           "this instruction has no 'enc', but others have: give all one, or none");
    }
  }

  const syntax::Description& source_;
  const SourceFile& file_;
  Diagnostics& diagnostics_;
  Names names_;
  Grammar grammar_;
  ExpressionChecker expressions_;
  std::set<Location> reported_;
  std::size_t rounds_ = 0;
};

bool is_in_burg_format(const SourceFile& file) {
  const std::size_t first = file.text.find_first_not_of(" \t\r\n\f");
  return file.name.ends_with(".brg") || (first != std::string::npos && file.text[first] == '%');
}

}  // namespace

Grammar read(const SourceFile& file, Diagnostics& diagnostics) {
  try {
    if (is_in_burg_format(file)) return burg::check(burg::parse(file), file, diagnostics);
    return DescriptionChecker(syntax::parse(file), file, diagnostics).check();
  } catch (const Mistake& mistake) {
    diagnostics.fatal(mistake.location, mistake.message);
  }
}

}  // namespace tessera::mdesc
