// A description as it is written, before any name is looked up.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/source_files.hpp"

namespace tessera::mdesc {

/// Ends the reading of one declaration.
struct Mistake {
  Location location;
  std::string message;
};

namespace syntax {

struct Word {
  Location location = Location::none;
  std::string text;
};

struct Expression {
  enum class Kind {
    number,
    characters,  ///< A plain piece of a string.
    string,      ///< Its operands are its pieces.
    name,
    operation,  ///< `text` is a unary or binary operator.
    conditional,
    call,     ///< `text(operands)`
    named,    ///< The argument `text = operand`.
    field,    ///< `operand.text`
    element,  ///< `text[operand]`
    sequence,
    instruction,  ///< `asm operand`, with `enc operand` or without.
  };

  Kind kind = Kind::number;
  Location location = Location::none;
  std::string text{};
  std::int64_t number = 0;
  std::vector<Expression> operands{};
};

struct Pattern {
  std::vector<Word> prefixes;  ///< Each stood before a colon.
  Word name;
  std::vector<Word> types;
  std::optional<Expression> leaf;  ///< The name or the number after a leaf operator.
  std::vector<Pattern> operands;
};

/// `cost`, `if`, `tie`, `fix`, `clobber`, `temp`, `early` or `role`, and what follows it.
struct Clause {
  Word keyword;
  std::vector<Word> words;
  std::optional<Expression> value;
};

struct Rule {
  Pattern pattern;  ///< Its prefixes start with the rule's left side.
  std::vector<Clause> clauses;
  std::optional<Expression> action;
};

struct Rewrite {
  Pattern pattern;
  std::optional<Expression> guard;
  Pattern result;
};

struct Peephole {
  Pattern first;
  Word relation;
  Pattern second;
  std::optional<Expression> guard;
  Expression action;
};

struct Loop {
  Location location = Location::none;
  std::vector<Word> tables;
  std::vector<Rule> rules;
  std::vector<Rewrite> rewrites;
  std::vector<Peephole> peepholes;
};

/// `r8..r15`, or one name.
struct NameRange {
  Word first;
  std::optional<Word> last;
};

struct View {
  Expression size;
  std::vector<NameRange> names;
};

struct Registers {
  std::vector<NameRange> names;
  std::vector<View> views;
};

struct Class {
  Word name;
  std::vector<Word> types;
  std::vector<NameRange> members;
};

struct TypeSet {
  Word name;
  std::vector<Word> types;
};

struct Operator {
  Word name;
  Expression operand_count;
};

struct Operands {
  std::vector<Word> names;
  std::optional<Word> type;
};

struct Field {
  Word name;
  std::optional<Word> type;
};

struct Record {
  Word name;
  std::vector<Field> fields;
  std::optional<Expression> text;
};

struct Definition {
  Word name;
  std::vector<Word> parameters;
  Expression body;
};

/// A property, or a `list`.
struct Values {
  Word name;
  std::vector<Expression> values;
};

struct Row {
  Location location = Location::none;
  std::vector<Expression> cells;
};

struct Table {
  Word name;
  std::vector<Word> columns;
  std::vector<Row> rows;
};

struct Description {
  std::vector<Word> machine_names;
  std::vector<Values> properties;
  std::vector<Registers> registers;
  std::vector<Class> classes;
  std::vector<TypeSet> type_sets;
  std::vector<Operator> operators;
  std::vector<Operands> operands;
  std::vector<Record> records;
  std::vector<Definition> definitions;
  std::vector<Values> lists;
  std::vector<Table> tables;
  std::vector<Loop> loops;  ///< A rule on its own is a loop over no tables.
};

/// Throws `Mistake` at the first syntax error.
Description parse(const SourceFile& file);
/// The same for a file that holds one pattern.
Pattern parse_pattern(const SourceFile& file);

}  // namespace syntax
}  // namespace tessera::mdesc
