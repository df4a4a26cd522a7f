#pragma once

#include <fmt/core.h>

#include <string>
#include <unordered_map>

#include "ir/module.hpp"
#include "ir/text/syntax.hpp"

namespace tessera::ir::text {

/// Gives terms their meaning in a module. Every function throws `ReportedError` on a mistake.
class TermReader {
 public:
  TermReader(Module& module, Diagnostics& diagnostics) : module_(module), diagnostics_(diagnostics) {}

  Module& module() const { return module_; }

  template <class... Arguments>
  [[noreturn]] void fail(const Term& term, fmt::format_string<const Arguments&...> message,
                         const Arguments&... arguments) const {
    diagnostics_.fatal(term.head.location, fmt::format(message, arguments...));
  }

  // The shape of a term. `what` says in a message what was expected.
  const Term& expect(const Term& term, TokenKind kind, std::string_view what) const;
  /// The same for the term at `position` of a line.
  const Term& expect(const Line& line, std::size_t position, TokenKind kind, std::string_view what) const;
  void expect_operands(const Term& term, std::size_t count) const;
  void expect_bare(const Term& term) const;
  const Term& only_operand(const Term& term) const;
  const Term& annotation(const Term& term, std::string_view what) const;

  std::optional<Type> find_type(std::string_view name) const;
  Type type(const Term& term) const;
  Passed passed(const Term& term) const;
  Bits number(const Term& term, Type type) const;
  /// A size, an offset or the like, which is not negative.
  std::uint64_t count(const Term& term, Type type = Type::i64) const;
  std::string string(const Term& term) const;
  /// Reads `size(N)` or `align(N)`. Returns false for any other term.
  bool read_extent(const Term& term, std::uint64_t& size, std::uint32_t& alignment) const;
  /// `i32(5)`, `f64(0.5)` or `f64.bits(0x7ff8000000000001)`; nothing if the term starts with no type.
  std::optional<std::pair<Type, Bits>> typed_constant(const Term& term) const;

  /// Makes the symbol if it is new.
  SymbolId declare(const Term& name, SymbolKind kind);
  SymbolId symbol(const Term& name) const;
  Location location_of(SymbolId symbol) const { return symbol_locations_[symbol]; }

  void add_aggregate(const Term& name, Aggregate aggregate);
  AggregateId aggregate(const Term& name) const;
  Location location_of(AggregateId aggregate) const { return aggregate_locations_[aggregate]; }

 private:
  std::string symbol_key(const Term& name) const;

  Module& module_;
  Diagnostics& diagnostics_;
  std::unordered_map<std::string, SymbolId> symbols_;
  std::unordered_map<std::string_view, AggregateId> aggregates_;
  IdVector<SymbolId, Location> symbol_locations_;
  IdVector<AggregateId, Location> aggregate_locations_;
};

/// Adds the function of a `function` item to the module, and gives the place of each of its nodes.
IdVector<Value, Location> read_function(const Line& item, TermReader& reader);

}  // namespace tessera::ir::text
