#include "ir/text/reader.hpp"
#include "ir/text/spellings.hpp"

namespace tessera::ir::text {

const Term& TermReader::expect(const Term& term, TokenKind kind, std::string_view what) const {
  if (!term.is(kind)) fail(term, "expected {}", what);
  return term;
}

const Term& TermReader::expect(const Line& line, std::size_t position, TokenKind kind,
                               std::string_view what) const {
  if (position >= line.terms.size()) fail(line.terms.back(), "expected {} after this", what);
  return expect(line.terms[position], kind, what);
}

void TermReader::expect_operands(const Term& term, std::size_t count) const {
  if (term.operands.size() == count) return;
  fail(term, "'{}' takes {} operand{}, not {}", term.head.text, count, count == 1 ? "" : "s",
       term.operands.size());
}

void TermReader::expect_bare(const Term& term) const {
  expect_operands(term, 0);
  if (!term.results.empty()) fail(term.results.front(), "'{}' takes no '->'", term.head.text);
}

const Term& TermReader::only_operand(const Term& term) const {
  expect_operands(term, 1);
  return term.operands.front();
}

const Term& TermReader::annotation(const Term& term, std::string_view what) const {
  if (term.annotation.empty()) fail(term, "expected ':' and {} after this", what);
  return term.annotation.front();
}

std::optional<Type> TermReader::find_type(std::string_view name) const {
  return name == "ptr" ? module_.layout.pointer : ir::find_type(name);
}

Type TermReader::type(const Term& term) const {
  const std::optional<Type> type = find_type(term.head.text);
  if (!type) fail(term, "'{}' is no type", term.head.text);
  return *type;
}

Passed TermReader::passed(const Term& term) const {
  const Type pointer = module_.layout.pointer;
  if (term.is(TokenKind::aggregate)) return {pointer, Passing::aggregate, aggregate(term)};
  expect_bare(term);
  if (term.is("link")) return {pointer, Passing::static_link};

  const std::string_view text = term.head.text;
  const std::optional<Type> narrow = find_type(text.substr(0, text.rfind('.')));
  if (narrow && text.ends_with(".sext")) return {*narrow, Passing::sign_extended};
  if (narrow && text.ends_with(".zext")) return {*narrow, Passing::zero_extended};
  return {type(term)};
}

Bits TermReader::number(const Term& term, Type type) const {
  expect_bare(term);
  const std::optional<Bits> bits = parse_number(type, term.head.text);
  if (!bits) fail(term, "'{}' is no value of the type {}", term.head.text, name(type));
  return *bits;
}

std::uint64_t TermReader::count(const Term& term, Type type) const {
  if (term.head.text.starts_with('-')) fail(term, "this cannot be negative");
  return zero_extend(number(term, type).low, bit_width(type));
}

std::string TermReader::string(const Term& term) const {
  const std::optional<std::string> bytes = parse_string(term.head.text.substr(term.head.text.find('"')));
  if (!bytes) fail(term, R"(unknown escape; those of a string are \n, \t, \0, \", \\ and \xHH)");
  return *bytes;
}

bool TermReader::read_extent(const Term& term, std::uint64_t& size, std::uint32_t& alignment) const {
  if (term.is("size")) size = count(only_operand(term));
  if (term.is("align")) alignment = count(only_operand(term), Type::i32);
  return term.is("size") || term.is("align");
}

std::optional<std::pair<Type, Bits>> TermReader::typed_constant(const Term& term) const {
  const std::string_view text = term.head.text;
  if (const auto type = find_type(text)) return std::pair(*type, number(only_operand(term), *type));
  const auto type = text.ends_with(".bits") ? find_type(text.substr(0, text.rfind('.'))) : std::nullopt;
  if (!type || !is_float(*type)) return std::nullopt;
  const std::optional<Bits> bits = parse_encoding(*type, only_operand(term).head.text);
  if (!bits) fail(term.operands.front(), "expected at most {} bits in hexadecimal", bit_width(*type));
  return std::pair(*type, *bits);
}

/// The name after an `@`, or a number after a `#` for a symbol that has none.
std::string TermReader::symbol_key(const Term& name) const {
  const std::string_view text =
      expect(name, TokenKind::symbol, "a symbol, such as @name").head.text.substr(1);
  if (text.starts_with('"')) return '@' + string(name);
  return (is_anonymous(text) ? '#' : '@') + std::string(text);
}

SymbolId TermReader::declare(const Term& name, SymbolKind kind) {
  const auto [entry, is_new] = symbols_.emplace(symbol_key(name), module_.symbols.next_id());
  const auto& [key, id] = *entry;
  if (is_new) {
    module_.symbols.add({.name = key.starts_with('@') ? key.substr(1) : "", .kind = kind});
    symbol_locations_.emplace_back();
  }
  symbol_locations_[id] = name.head.location;
  return id;
}

SymbolId TermReader::symbol(const Term& name) const {
  const auto entry = symbols_.find(symbol_key(name));
  if (entry == symbols_.end()) {
    fail(name, "{0} is not defined; to take it from elsewhere, add 'import {0}'", name.head.text);
  }
  return entry->second;
}

void TermReader::add_aggregate(const Term& name, Aggregate aggregate) {
  const AggregateId id = module_.aggregates.add(std::move(aggregate));
  aggregate_locations_.push_back(name.head.location);
  if (!aggregates_.emplace(name.head.text, id).second) fail(name, "{} is defined twice", name.head.text);
}

AggregateId TermReader::aggregate(const Term& name) const {
  const auto entry =
      aggregates_.find(expect(name, TokenKind::aggregate, "an aggregate, such as #name").head.text);
  if (entry == aggregates_.end()) fail(name, "{} is not defined", name.head.text);
  return entry->second;
}

}  // namespace tessera::ir::text
