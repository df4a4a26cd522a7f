#include "frontend/lox/translate/image.hpp"

#include <fmt/core.h>

#include <cstddef>

namespace tessera::lox {

using ir::Type;

/// A piece of data. Its addresses are put in the order of their offsets.
class Image::Record {
 public:
  Record(ir::Module& module, ir::SymbolId symbol, std::size_t size)
      : layout_(module.layout), data_(module.data.emplace_back(ir::Data{symbol, size, 8})) {}

  void put(std::size_t offset, Type type, std::uint64_t number) {
    data_.bytes.resize(std::max<std::size_t>(data_.bytes.size(), offset + byte_width(type)));
    write_scalar(layout_, type, {number}, &data_.bytes[offset]);
  }
  void put(std::size_t offset, ir::SymbolId symbol) { data_.addresses.push_back({offset, symbol}); }
  void put_last(std::size_t offset, std::string_view bytes) {
    data_.bytes.resize(offset);
    data_.bytes += bytes;
  }

  void put_permanent_header(std::uint32_t tag) {
    put(offsetof(LoxObject, tag), Type::i32, tag);
    put(offsetof(LoxObject, mark), Type::i32, lox_permanent);
  }

 private:
  const ir::DataLayout& layout_;
  ir::Data& data_;
};

Image::Image(ir::Module& module, const Program& program) : module_(module), program_(program) {
  static_assert(lox_no_name == 0 && lox_init_name == 1);
  string_number("");
  string_number("init");
  for (const Function& function : program.functions) {
    ir::Symbol symbol{"main", ir::SymbolKind::function, ir::Linkage::external};
    if (!function.is_script()) {
      symbol = {fmt::format("{}.{}", function.name->text, function.number), ir::SymbolKind::function};
      if (!function.has_calls) symbol.inlining = ir::Inlining::welcome;
    }
    functions_.push_back(module.symbols.add(std::move(symbol)));
  }
}

ir::SignatureId Image::signature_of(const Function& function) {
  if (function.is_script()) return module_.signatures.intern({.results = {{module_.layout.c_int}}});
  const auto type_of = [&](Guess is_number) {
    return function.is_sealed && is_number ? Type::f64 : Type::i64;
  };
  ir::Signature signature{{{Type::i64}}, {{type_of(function.gives_number)}}};
  if (!function.is_sealed || function.has_environment()) signature.parameters.push_back({Type::i64});
  for (const Variable* parameter : function.parameters)
    signature.parameters.push_back({type_of(parameter->is_number)});
  return module_.signatures.intern(signature);
}

ir::SymbolId Image::runtime_function(const std::string& name) {
  const auto [entry, is_new] = imports_.try_emplace(name);
  if (is_new) {
    entry->second = module_.symbols.add({"__lox_" + name, ir::SymbolKind::function, ir::Linkage::external});
    module_.symbols.back().never_returns = name == "fail";
  }
  return entry->second;
}

ir::SymbolId Image::string_symbol(std::uint32_t number) {
  while (string_symbols_.size() <= number) string_symbols_.push_back(add_symbol({}));
  return string_symbols_[number];
}

Address Image::home_of(const Variable& variable) {
  const auto [entry, is_new] = homes_.try_emplace(&variable);
  if (is_new && is_unboxed(variable)) {
    entry->second = {add_symbol({})};
    Record(module_, entry->second.symbol, sizeof(double));
  } else if (is_new) {
    entry->second = {globals_, 8 * global_count_++};
  }
  return entry->second;
}

ir::SymbolId Image::permanent_closure(const Function& function) {
  const ir::SymbolId symbol = add_symbol({});
  Record closure(module_, symbol, sizeof(LoxClosure));
  closure.put_permanent_header(lox_closure_tag + function.parameters.size());
  closure.put(offsetof(LoxClosure, code), code_of(function));
  closure.put(offsetof(LoxClosure, name), Type::i32, name_number(function.name->name));
  return symbol;
}

/// The runtime adds the superclass's room, and gives later instances more if they need it.
std::size_t Image::field_guess(const Class& declared) const {
  constexpr std::size_t room_in_a_plain_record = 4;
  constexpr std::size_t largest_guess = 64;
  if (!declared.fields.empty() || declared.superclass) return std::min(declared.fields.size(), largest_guess);
  return std::min(program_.outside_fields.size(), room_in_a_plain_record);
}

ir::SymbolId Image::declaration_of(const Class& declared) {
  const ir::SymbolId symbol = add_symbol({});
  Record record(module_, symbol, sizeof(LoxDeclaration) + declared.methods.size() * sizeof(LoxMethod));
  record.put(offsetof(LoxDeclaration, number), Type::i32, declared.number);
  record.put(offsetof(LoxDeclaration, name), Type::i32, name_number(declared.name));
  record.put(offsetof(LoxDeclaration, method_count), Type::i32, declared.methods.size());
  record.put(offsetof(LoxDeclaration, capture_count), Type::i32, declared.captures.variables.size());
  record.put(offsetof(LoxDeclaration, field_guess), Type::i64, field_guess(declared));
  std::size_t at = sizeof(LoxDeclaration);
  for (const auto& [name, method] : declared.methods) {
    record.put(at + offsetof(LoxMethod, code), code_of(*method));
    record.put(at + offsetof(LoxMethod, name), Type::i32, name_number(name));
    record.put(at + offsetof(LoxMethod, arity), Type::i16, method->parameters.size());
    record.put(at + offsetof(LoxMethod, reads_owner), Type::i16, method->has_environment());
    at += sizeof(LoxMethod);
  }
  return symbol;
}

std::uint32_t Image::add_site(const LoxSite& site) {
  note_frame(site.frame_words);
  sites_.push_back(site);
  return sites_.size() - 1;
}

Address Image::in_site(std::uint32_t site, std::size_t offset) const {
  return {site_table_, static_cast<std::int64_t>(site * sizeof(LoxSite) + offset)};
}

/// Gives their table.
ir::SymbolId Image::write_strings() {
  for (std::uint32_t number = 0; number < strings_.size(); ++number) {
    const std::string_view text = strings_.text(Name{number});
    Record string(module_, string_symbol(number), sizeof(LoxString) + text.size() + 1);
    string.put_permanent_header(lox_string_tag);
    string.put(offsetof(LoxString, length), Type::i64, text.size());
    string.put_last(sizeof(LoxString), text);
  }
  const ir::SymbolId symbol = add_symbol("lox.strings");
  Record table(module_, symbol, 8 * strings_.size());
  for (std::size_t number = 0; number < strings_.size(); ++number)
    table.put(8 * number, string_symbols_[number]);
  return symbol;
}

void Image::finish() {
  Record sites(module_, site_table_, (sites_.size() + 1) * sizeof(LoxSite));
  for (std::size_t number = 0; number < sites_.size(); ++number) {
    const std::size_t at = number * sizeof(LoxSite);
    sites.put(at + offsetof(LoxSite, name), Type::i32, sites_[number].name);
    sites.put(at + offsetof(LoxSite, line), Type::i32, sites_[number].line);
    sites.put(at + offsetof(LoxSite, function), Type::i32, sites_[number].function);
    sites.put(at + offsetof(LoxSite, frame_words), Type::i32, sites_[number].frame_words);
  }
  // Past the limit come the last frame that was checked, its callee's, and the zeros that the collector
  // seeks.
  Record(module_, stack_, 8 * (lox_stack_words + 4 * largest_frame_));
  Record(module_, globals_, 8 * (global_count_ + 1));
  const ir::SymbolId strings = write_strings();

  Record root(module_, root_, sizeof(LoxProgram));
  root.put(offsetof(LoxProgram, strings), strings);
  root.put(offsetof(LoxProgram, sites), site_table_);
  root.put(offsetof(LoxProgram, globals), globals_);
  root.put(offsetof(LoxProgram, stack), stack_);
  root.put(offsetof(LoxProgram, string_count), Type::i64, strings_.size());
  root.put(offsetof(LoxProgram, global_count), Type::i64, global_count_);
  root.put(offsetof(LoxProgram, largest_frame), Type::i64, largest_frame_);
  root.put(offsetof(LoxProgram, nodes_per_word), Type::i64, nodes_per_word_);
}

}  // namespace tessera::lox
