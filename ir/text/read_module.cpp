#include <algorithm>
#include <span>

#include "ir/text/reader.hpp"
#include "ir/text/text.hpp"
#include "ir/verify.hpp"

namespace tessera::ir {
namespace text {
namespace {

/// Comes before parsing, because a later version may have another syntax.
void check_version(const std::vector<Token>& tokens, Diagnostics& diagnostics) {
  const bool has_number = tokens[0].text == "tir" && tokens[1].kind == TokenKind::number;
  if (!has_number) {
    diagnostics.fatal(tokens[0].location,
                      fmt::format("expected the format's version first: 'tir {}'", text_version));
  }
  if (tokens[1].text != std::to_string(text_version)) {
    diagnostics.fatal(
        tokens[1].location,
        fmt::format("this file has version {} of the format, and this Tessera reads only version {}",
                    tokens[1].text, text_version));
  }
}

/// The terms of an item after its keyword and its name.
std::span<const Term> attributes_of(const Line& item) {
  return std::span(item.terms).subspan(2);
}

class ModuleReader {
 public:
  ModuleReader(const DataLayout& layout, Diagnostics& diagnostics)
      : module_{layout}, diagnostics_(diagnostics), reader_(module_, diagnostics) {}

  Module read(std::span<const Line> items) {
    for (const Line& item : items) declare(item);
    for (const Line& item : items) {
      if (item.terms.front().is("declare")) read_alias(item);
      define(item);
    }
    if (const auto violation = find_violation(module_)) {
      diagnostics_.fatal(location_of(*violation), describe(*violation, module_));
    }
    return std::move(module_);
  }

 private:
  void declare(const Line& item) {
    const Term& keyword = item.terms.front();
    if (item.is_label || item.has_body != keyword.is("function")) {
      reader_.fail(keyword, "a function, and nothing else, has a body in braces");
    }
    if (!item.values.empty() && !keyword.is("data") && !keyword.is("aggregate")) {
      reader_.fail(item.values.front(), "only data and aggregates have contents");
    }
    if (keyword.is("layout")) return read_layout(item);
    if (keyword.is("aggregate")) return read_aggregate(item);
    if (keyword.is("source")) {
      return module_.source_files.push_back(
          reader_.string(reader_.expect(item, 1, TokenKind::string, "a path")));
    }
    if (keyword.is("import") || keyword.is("declare") || keyword.is("function") || keyword.is("data")) {
      return declare_symbol(item);
    }
    reader_.fail(keyword,
                 "expected 'layout', 'source', 'aggregate', 'import', 'declare', 'data' or 'function'");
  }

  void define(const Line& item) {
    if (item.terms.front().is("data")) read_data(item);
    if (!item.has_body) return;
    IdVector<Value, Location> locations = read_function(item, reader_);
    node_locations_.emplace(module_.functions.back().symbol, std::move(locations));
  }

  void read_layout(const Line& item) {
    if (layout_location_ != Location::none || !module_.symbols.empty() || !module_.aggregates.empty()) {
      reader_.fail(item.terms.front(), "the layout must come first, and only once");
    }
    layout_location_ = item.terms.front().head.location;
    module_.layout = {};
    for (const Term& term : std::span(item.terms).subspan(1)) read_layout_property(term, module_.layout);
  }

  void read_layout_property(const Term& term, DataLayout& layout) const {
    const auto type = [&] { return reader_.type(reader_.only_operand(term)); };
    if (term.is("pointer")) {
      layout.pointer = type();
    } else if (term.is("int")) {
      layout.c_int = type();
    } else if (term.is("long")) {
      layout.c_long = type();
    } else if (term.is("long_double")) {
      layout.long_double = type();
    } else if (term.is("big_endian")) {
      layout.big_endian = true;
    } else if (term.is("unsigned_char")) {
      layout.char_is_signed = false;
    } else if (term.is("unsigned_wchar")) {
      layout.wchar_is_signed = false;
    } else if (term.is("unnamed_bit_fields_align")) {
      layout.unnamed_bit_fields_align = true;
    } else if (term.is("va_list") || term.is("va_list_array")) {
      layout.va_list_size = reader_.count(reader_.only_operand(term), Type::i8);
      layout.va_list_is_array = term.is("va_list_array");
    } else if (term.is("align")) {
      for (const Term& entry : term.operands) {
        layout.alignments.at(index(reader_.type(entry))) =
            reader_.count(reader_.annotation(entry, "a number"), Type::i8);
      }
    } else {
      reader_.fail(term, "a layout has no property '{}'", term.head.text);
    }
  }

  void read_aggregate(const Line& item) {
    const Term& name = reader_.expect(item, 1, TokenKind::aggregate, "a name, such as #pair");
    Aggregate aggregate;
    for (const Term& term : attributes_of(item)) {
      if (term.is("union")) {
        aggregate.has_union = true;
      } else if (term.is("opaque")) {
        aggregate.is_opaque = true;
      } else if (term.is("complex")) {
        aggregate.is_complex = true;
      } else if (term.is("member_align")) {
        aggregate.inner_alignment = reader_.count(reader_.only_operand(term), Type::i32);
      } else if (!reader_.read_extent(term, aggregate.size, aggregate.alignment)) {
        reject_attribute(term);
      }
    }
    for (const Term& term : item.values) {
      const Term& type = reader_.annotation(term, "a type");
      const bool is_bit_field = type.is("bit_field");
      const Field::Kind kind = is_bit_field     ? Field::bit_field
                               : type.is("ptr") ? Field::pointer
                                                : Field::number;
      Field& field = aggregate.fields.emplace_back(
          Field{reader_.count(term), is_bit_field ? Type::i8 : reader_.type(type), 1, kind});
      if (type.has_parens) field.count = reader_.count(reader_.only_operand(type), Type::i32);
    }
    reader_.add_aggregate(name, std::move(aggregate));
  }

  void declare_symbol(const Line& item) {
    const Term& keyword = item.terms.front();
    const Term& name = reader_.expect(item, 1, TokenKind::symbol, "a symbol, such as @name");
    const SymbolId id = reader_.declare(name, keyword.is("data") ? SymbolKind::data : SymbolKind::function);
    Symbol& symbol = module_.symbols[id];
    if (keyword.is("import") && symbol.linkage == Linkage::internal) symbol.linkage = Linkage::external;
    for (const Term& term : attributes_of(item)) {
      const bool is_of_contents = term.is("size") || term.is("align") || term.is("constant");
      const bool is_alias = term.is("alias") && keyword.is("declare");
      if (!(is_of_contents && keyword.is("data")) && !is_alias) read_symbol_attribute(term, symbol);
    }
    for (const Line& line : item.body) {
      if (!line.is_label) continue;
      for (const Term& label : line.terms.front().results) reader_.declare(label, SymbolKind::label);
    }
  }

  /// An alias may name a symbol that is declared after it.
  void read_alias(const Line& item) {
    for (const Term& term : attributes_of(item)) {
      if (!term.is("alias")) continue;
      const Term& target =
          reader_.expect(reader_.only_operand(term), TokenKind::symbol, "a symbol, such as @name");
      module_.symbols[reader_.symbol(item.terms[1])].alias_of = reader_.symbol(target);
    }
  }

  void read_symbol_attribute(const Term& term, Symbol& symbol) const {
    if (term.is("section")) {
      const Term& name = reader_.only_operand(term);
      if (!name.is(TokenKind::string)) reader_.fail(name, "expected the section's name, in quotes");
      symbol.section = reader_.string(name);
      return;
    }
    if (term.is("align")) {
      symbol.code_alignment = reader_.count(reader_.only_operand(term), Type::i32);
      return;
    }
    reader_.expect_bare(term);
    if (term.is("export")) {
      symbol.linkage = Linkage::external;
    } else if (term.is("weak")) {
      symbol.linkage = Linkage::weak;
    } else if (term.is("hidden")) {
      symbol.is_hidden = true;
    } else if (term.is("returns_twice")) {
      symbol.returns_twice = true;
    } else if (term.is("never_returns")) {
      symbol.never_returns = true;
    } else if (term.is("kept")) {
      symbol.is_kept = true;
    } else if (term.is("inline") || term.is("always_inline") || term.is("never_inline")) {
      symbol.inlining = term.is("inline")          ? Inlining::welcome
                        : term.is("always_inline") ? Inlining::always
                                                   : Inlining::never;
    } else if (term.is("data")) {
      symbol.kind = SymbolKind::data;
    } else if (term.is("thread_local")) {
      symbol.is_thread_local = true;
    } else if (term.is("label")) {
      symbol.kind = SymbolKind::label;
    } else {
      reject_attribute(term);
    }
  }

  [[noreturn]] void reject_attribute(const Term& term) const {
    reader_.fail(term, "the attribute '{}' does not exist here", term.head.text);
  }

  void read_data(const Line& item) {
    Data data{.symbol = reader_.symbol(item.terms[1])};
    for (const Term& term : item.values) append_contents(term, data);
    for (const Term& term : attributes_of(item)) {
      reader_.read_extent(term, data.size, data.alignment);
      data.is_constant |= term.is("constant");
    }
    module_.data.push_back(std::move(data));
  }

  /// The alignment grows to that of the scalars, but nothing is padded.
  void append_contents(const Term& term, Data& data) const {
    constexpr std::uint64_t size_limit = std::uint64_t{1} << 29;
    const DataLayout& layout = module_.layout;
    const auto append_bytes = [&](const std::string& bytes) {
      if (data.size > size_limit) reader_.fail(term, "only zeros and addresses can stand this far into data");
      data.bytes.resize(data.size);
      data.size = (data.bytes += bytes).size();
    };
    if (term.is(TokenKind::string)) {
      append_bytes(reader_.string(term));
    } else if (term.is("zeros")) {
      if (__builtin_add_overflow(data.size, reader_.count(reader_.only_operand(term)), &data.size)) {
        reader_.fail(term, "the data is too large");
      }
    } else if (term.is(TokenKind::symbol)) {
      const Bits addend = term.has_parens ? reader_.number(reader_.only_operand(term), Type::i64) : Bits{};
      data.addresses.push_back({data.size, reader_.symbol(term), static_cast<std::int64_t>(addend.low)});
      data.size += byte_width(layout.pointer);
      data.alignment = std::max(data.alignment, layout.alignment(layout.pointer));
    } else if (const auto constant = reader_.typed_constant(term)) {
      const auto [type, bits] = *constant;
      std::string bytes(layout.size(type), '\0');
      write_scalar(layout, type, bits, bytes.data());
      append_bytes(bytes);
      data.alignment = std::max(data.alignment, layout.alignment(type));
    } else {
      reader_.fail(term, "expected a string, a symbol, zeros(COUNT) or a constant such as i32(5)");
    }
  }

  Location location_of(const Violation& violation) const {
    if (violation.node != Value::none) return node_locations_.at(violation.symbol)[violation.node];
    if (violation.symbol != SymbolId::none) return reader_.location_of(violation.symbol);
    if (violation.aggregate != AggregateId::none) return reader_.location_of(violation.aggregate);
    return layout_location_;
  }

  Module module_;
  Diagnostics& diagnostics_;
  TermReader reader_;
  Location layout_location_ = Location::none;
  std::unordered_map<SymbolId, IdVector<Value, Location>> node_locations_;
};

}  // namespace
}  // namespace text

Module parse_module(const SourceFile& source, const DataLayout& layout, Diagnostics& diagnostics) {
  const std::vector<text::Token> tokens = text::tokenize(source);
  text::check_version(tokens, diagnostics);
  const std::vector<text::Line> lines = text::parse_lines(tokens, diagnostics);
  if (tokens[2].kind != text::TokenKind::newline) {
    diagnostics.fatal(tokens[2].location, "expected the end of the line");
  }
  return text::ModuleReader(layout, diagnostics).read(std::span(lines).subspan(1));
}

}  // namespace tessera::ir
