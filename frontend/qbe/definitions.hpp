#pragma once

#include <unordered_map>

#include "frontend/qbe/lexer.hpp"
#include "ir/module.hpp"

namespace tessera::qbe {

/// That of `b`, `h`, `w`, `l`, `s`, `d` or a sub-word type; an address for anything else.
ir::Type type_of(const Token& token);

/// What stands outside the bodies of functions: symbols and their linkage, types, and data. The grammar calls
/// these members in the order of the text.
class Definitions {
 public:
  Definitions(ir::Module& module, Words& words) : module_(module), words_(words) {}

  /// `keyword` is `export`, `thread` or `common`.
  void add_linkage(const Token& keyword);
  void set_section(const Token& name);
  void set_section_flags(const Token& flags) { linkage_.flags = &flags; }
  /// Uses up the linkage.
  ir::SymbolId define(const Token& name, ir::SymbolKind kind);
  ir::SymbolId use(const Token& name, bool is_thread_local, ir::SymbolKind likely_kind);

  void set_alignment(const Token& number);

  void begin_type(const Token& name);
  void begin_variant();
  void add_member(const Token& type, std::uint64_t count);
  void make_opaque(const Token& size);
  void end_type();
  ir::Passed passed_as(const Token& type) const;

  void begin_data(const Token& name);
  void begin_field(const Token& type) { field_type_ = type_of(type); }
  void add_zeros(const Token& count);
  void add_number(const Token& number);
  void add_string(const Token& string);
  void add_address(const Token& name, std::uint64_t offset);
  void end_data();

  void set_source_file(const Token& path);
  /// The file that the last `dbgfile` named. `user` needs one.
  std::uint32_t source_file(const Token& user) const;

 private:
  struct Linkage {
    bool is_exported = false;
    const Token* thread = nullptr;
    const Token* common = nullptr;
    const Token* section = nullptr;
    const Token* flags = nullptr;
  };

  void place(ir::Symbol& symbol);
  ir::AggregateId aggregate_named(const Token& name) const;
  void grow(std::uint64_t& size, std::uint64_t count, std::uint64_t each, const Token& cause) const;
  void append(std::string_view bytes, const Token& cause);

  ir::Module& module_;
  Words& words_;
  IdVector<Name, ir::SymbolId> symbols_;
  IdVector<ir::SymbolId, std::uint8_t> is_defined_;
  std::unordered_map<Name, ir::AggregateId> aggregates_;
  std::unordered_map<Name, std::uint32_t> source_files_;
  std::optional<std::uint32_t> source_file_;

  // Of the definition that is being read
  Linkage linkage_;
  const Token* name_ = nullptr;
  std::uint32_t alignment_ = 0;
  ir::Aggregate aggregate_;
  std::uint64_t member_offset_ = 0;
  ir::Data data_;
  ir::Type field_type_ = ir::Type::none;
};

}  // namespace tessera::qbe
