#include "frontend/qbe/definitions.hpp"

#include <algorithm>
#include <bit>

#include "ir/names.hpp"
#include "support/bits.hpp"

namespace tessera::qbe {
namespace {

using enum TokenKind;
using ir::Type;

constexpr std::uint64_t size_limit = std::uint64_t{1} << 31;
/// Of the part of data that is kept in memory: up to its last byte that is written out.
constexpr std::uint64_t contents_limit = std::uint64_t{1} << 29;
constexpr std::uint64_t alignment_limit = 1 << 16;
constexpr std::uint32_t usual_data_alignment = 8;

}  // namespace

Type type_of(const Token& token) {
  switch (token.kind) {
    case kw_b:
    case kw_sb:
    case kw_ub: return Type::i8;
    case kw_h:
    case kw_sh:
    case kw_uh: return Type::i16;
    case kw_w: return Type::i32;
    case kw_s: return Type::f32;
    case kw_d: return Type::f64;
    default: return Type::i64;
  }
}

// Symbols

void Definitions::add_linkage(const Token& keyword) {
  linkage_.is_exported |= keyword.is(kw_export);
  if (keyword.is(kw_thread)) linkage_.thread = &keyword;
  if (keyword.is(kw_common)) linkage_.common = &keyword;
}

void Definitions::set_section(const Token& name) {
  if (linkage_.section != nullptr) words_.fail(name.location, "a definition has only one section");
  if (words_.text(name).empty() || !ir::is_section_name(words_.text(name)))
    words_.fail(name.location,
                "a section's name cannot be empty, or hold a quote, a backslash or a control character");
  linkage_.section = &name;
}

ir::SymbolId Definitions::use(const Token& name, bool is_thread_local, ir::SymbolKind likely_kind) {
  if (name.bits >= symbols_.size()) symbols_.resize(words_.names.size(), ir::SymbolId::none);
  ir::SymbolId& id = symbols_[name.name()];
  if (id == ir::SymbolId::none) {
    const std::string_view text = words_.text(name);
    if (text.empty() || text.find('\0') != text.npos)
      words_.fail(name.location, "a name cannot be empty or hold a zero byte");
    id = module_.symbols.add({.name = std::string(text),
                              .kind = is_thread_local ? ir::SymbolKind::data : likely_kind,
                              .linkage = ir::Linkage::external,
                              .returns_twice = ir::library_function_returns_twice(text),
                              .is_thread_local = is_thread_local});
    is_defined_.add(0);
  } else if (module_.symbols[id].is_thread_local != is_thread_local) {
    words_.fail(name.location, "{} stands {} 'thread' here, but not before", words_.quoted(name),
                is_thread_local ? "with" : "without");
  }
  return id;
}

ir::SymbolId Definitions::define(const Token& name, ir::SymbolKind kind) {
  for (const Token* keyword : {linkage_.thread, linkage_.common}) {
    if (keyword != nullptr && kind != ir::SymbolKind::data)
      words_.fail(keyword->location, "only data can be {}", words_.quoted(*keyword));
  }
  const ir::SymbolId id = use(name, linkage_.thread != nullptr, kind);
  if (std::exchange(is_defined_[id], 1) != 0)
    words_.fail(name.location, "{} is defined twice", words_.quoted(name));

  ir::Symbol& symbol = module_.symbols[id];
  symbol.kind = kind;
  symbol.linkage = linkage_.common != nullptr ? ir::Linkage::weak
                   : linkage_.is_exported     ? ir::Linkage::external
                                              : ir::Linkage::internal;
  // Such a name could be one of the assembler's own.
  if (symbol.linkage == ir::Linkage::internal && symbol.name.starts_with('.')) symbol.name.clear();
  if (linkage_.section != nullptr) place(symbol);
  linkage_ = {};
  return id;
}

void Definitions::place(ir::Symbol& symbol) {
  symbol.section = words_.text(*linkage_.section);
  const bool is_data = symbol.kind == ir::SymbolKind::data;
  if (is_data) data_.is_constant = symbol.section == ".rodata" || symbol.section.starts_with(".rodata.");
  if (linkage_.flags != nullptr) {
    const std::string_view flags = words_.text(*linkage_.flags);
    const std::string_view known = !is_data ? "ax" : symbol.is_thread_local ? "awT" : "aw";
    if (flags.find_first_not_of(known) != flags.npos)
      words_.fail(linkage_.flags->location, "this definition's section can have only the flags \"{}\"",
                  known);
    if (is_data) data_.is_constant = flags.find('w') == flags.npos;
  }
  // The back end's own choice also suits constants that hold addresses.
  if (is_data && data_.is_constant && symbol.section == ".rodata") symbol.section.clear();
}

void Definitions::set_alignment(const Token& number) {
  if (!std::has_single_bit(number.bits) || number.bits > alignment_limit)
    words_.fail(number.location, "an alignment is a power of two, up to {}", alignment_limit);
  alignment_ = number.bits;
}

void Definitions::grow(std::uint64_t& size, std::uint64_t count, std::uint64_t each,
                       const Token& cause) const {
  if (count >= size_limit || (size += count * each) >= size_limit)
    words_.fail(cause.location, "{} would take 2 GB or more", words_.quoted(*name_));
}

// Types

void Definitions::begin_type(const Token& name) {
  name_ = &name;
  aggregate_ = {};
  alignment_ = 0;
  member_offset_ = 0;
}

void Definitions::begin_variant() {
  aggregate_.has_union = true;
  member_offset_ = 0;
}

void Definitions::add_member(const Token& type, std::uint64_t count) {
  const unsigned width = byte_width(type_of(type));
  const ir::Aggregate member = type.is(aggregate) ? module_.aggregates[aggregate_named(type)]
                                                  : ir::Aggregate{width, width, {{0, type_of(type)}}};
  const std::uint64_t start = member_offset_ = align_up(member_offset_, member.alignment);
  grow(member_offset_, count, member.size, type);
  aggregate_.size = std::max(aggregate_.size, member_offset_);
  aggregate_.alignment = std::max(aggregate_.alignment, member.alignment);
  aggregate_.has_union |= member.has_union;
  aggregate_.is_opaque |= member.is_opaque;
  if (aggregate_.size > ir::Aggregate::described_size) return;

  for (std::uint64_t offset = start; offset < member_offset_; offset += member.size) {
    for (const ir::Field& field : member.fields) {
      const auto is_same = [&](const ir::Field& known) {
        return known.offset == offset + field.offset && known.type == field.type;
      };
      if (std::ranges::none_of(aggregate_.fields, is_same))
        aggregate_.fields.push_back({offset + field.offset, field.type});
    }
  }
}

void Definitions::make_opaque(const Token& size) {
  if (alignment_ == 0) words_.fail(size.location, "an opaque type needs an 'align'");
  grow(aggregate_.size, size.bits, 1, size);
  aggregate_.is_opaque = true;
}

void Definitions::end_type() {
  aggregate_.alignment = std::max(aggregate_.alignment, alignment_);
  aggregate_.size = align_up(aggregate_.size, aggregate_.alignment);
  if (aggregate_.is_opaque || aggregate_.size > ir::Aggregate::described_size) aggregate_.fields.clear();
  aggregates_[name_->name()] = module_.aggregates.add(std::move(aggregate_));
}

ir::AggregateId Definitions::aggregate_named(const Token& name) const {
  const auto entry = aggregates_.find(name.name());
  if (entry == aggregates_.end())
    words_.fail(name.location, "the type {} is not defined yet", words_.quoted(name));
  return entry->second;
}

ir::Passed Definitions::passed_as(const Token& type) const {
  switch (type.kind) {
    case kw_sb:
    case kw_sh: return {type_of(type), ir::Passing::sign_extended};
    case kw_ub:
    case kw_uh: return {type_of(type), ir::Passing::zero_extended};
    case kw_env: return {Type::i64, ir::Passing::static_link};
    case aggregate: return {Type::i64, ir::Passing::aggregate, aggregate_named(type)};
    default: return {type_of(type)};
  }
}

// Data

void Definitions::begin_data(const Token& name) {
  name_ = &name;
  alignment_ = usual_data_alignment;
  data_ = {};
  data_.symbol = define(name, ir::SymbolKind::data);
}

void Definitions::add_zeros(const Token& count) {
  grow(data_.size, count.bits, 1, count);
}

void Definitions::append(std::string_view bytes, const Token& cause) {
  if (data_.size > contents_limit)
    words_.fail(cause.location, "only zeros and addresses can stand this far into data");
  data_.bytes.resize(data_.size);
  data_.size = (data_.bytes += bytes).size();
}

void Definitions::add_number(const Token& number) {
  const unsigned width = byte_width(field_type_);
  std::array<char, sizeof number.bits> bytes{};
  write_scalar(module_.layout, ir::integer_type(width), {number.bits}, bytes.data());
  append({bytes.data(), width}, number);
}

void Definitions::add_string(const Token& string) {
  if (field_type_ != Type::i8) words_.fail(string.location, "a string needs a field of type 'b'");
  append(words_.text(string), string);
}

void Definitions::add_address(const Token& name, std::uint64_t offset) {
  if (field_type_ != Type::i64) words_.fail(name.location, "an address needs a field of type 'l'");
  data_.addresses.push_back(
      {data_.size, use(name, false, ir::SymbolKind::data), static_cast<std::int64_t>(offset)});
  grow(data_.size, 1, byte_width(field_type_), name);
}

void Definitions::end_data() {
  data_.alignment = alignment_;
  module_.data.push_back(std::move(data_));
}

// Source positions

void Definitions::set_source_file(const Token& path) {
  const auto [entry, is_new] = source_files_.try_emplace(path.name(), module_.source_files.size());
  if (is_new) module_.source_files.emplace_back(words_.text(path));
  source_file_ = entry->second;
}

std::uint32_t Definitions::source_file(const Token& user) const {
  if (!source_file_) words_.fail(user.location, "no 'dbgfile' stands before this");
  return *source_file_;
}

}  // namespace tessera::qbe
