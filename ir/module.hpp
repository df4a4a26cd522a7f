#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/function.hpp"
#include "ir/target_info.hpp"

namespace tessera::ir {

enum class SymbolKind : std::uint8_t { function, data, label };
enum class Linkage : std::uint8_t { internal, external, weak };

enum class Inlining : std::uint8_t { automatic, welcome, always, never };

/// The name of an address. It is defined by the function, data or block that carries its id, else imported.
struct Symbol {
  std::string name;  ///< Unique in the module; empty for an internal symbol that needs none.
  SymbolKind kind = SymbolKind::data;
  Linkage linkage = Linkage::internal;
  bool is_hidden = false;      ///< Not seen outside its shared object.
  bool returns_twice = false;  ///< Like `setjmp`.
  bool never_returns = false;
  bool is_kept = false;  ///< Even if it is internal and nothing uses it.
  Inlining inlining = Inlining::automatic;
  /// Of data: each thread has its own copy, and the symbol is the address of the current thread's.
  bool is_thread_local = false;
  std::string section{};             ///< Where its definition goes; empty for the usual place.
  std::uint32_t code_alignment = 1;  ///< Of a function, if it needs more than the target gives.
  /// If set, this symbol is defined as another name of a function or data that the module defines.
  SymbolId alias_of = SymbolId::none;
};

/// A pointer in data. Its bytes in `Data::bytes` are 0.
struct DataAddress {
  std::uint64_t offset;
  SymbolId symbol;
  std::int64_t addend = 0;
};

struct Data {
  SymbolId symbol = SymbolId::none;
  std::uint64_t size = 0;
  std::uint32_t alignment = 1;
  bool is_constant = false;
  std::string bytes{};                   ///< The start of the contents; the rest is zeros.
  std::vector<DataAddress> addresses{};  ///< Sorted by offset.
};

/// `count` scalars side by side.
struct Field {
  /// A bit-field is the `i8`s that it touches.
  enum Kind : std::uint8_t { number, pointer, bit_field };

  std::uint64_t offset;
  Type type;
  std::uint32_t count = 1;
  Kind kind = number;
};

/// A struct or a union, as calling conventions see it: its scalars, which may overlap.
/// One larger than `described_size` is never passed in registers and lists no fields.
struct Aggregate {
  static constexpr std::uint64_t described_size = 64;

  std::uint64_t size = 0;
  std::uint32_t alignment = 1;
  std::vector<Field> fields{};
  bool has_union = false;
  /// The greatest that a member needs, if the whole was given a greater one; otherwise 0.
  std::uint32_t inner_alignment = 0;
  /// Its members are unknown, so it travels like a large one, whatever its size.
  bool is_opaque = false;
  /// It is a complex number, which some conventions tell from a struct of two floats.
  bool is_complex = false;

  std::uint32_t member_alignment() const { return inner_alignment != 0 ? inner_alignment : alignment; }
};

enum class Passing : std::uint8_t {
  plain,
  sign_extended,  ///< A narrow integer, for the conventions that widen them.
  zero_extended,
  aggregate,    ///< By value. The IR holds its address; a parameter is that of the callee's own copy.
  static_link,  ///< The frame of the enclosing procedure.
};

/// A parameter or a result.
struct Passed {
  Type type;  ///< The pointer type for an aggregate.
  Passing passing = Passing::plain;
  AggregateId aggregate = AggregateId::none;

  bool operator==(const Passed&) const = default;
};

// NOLINTNEXTLINE(bugprone-exception-escape): a small_vector that is moved needs no memory.
struct Signature {
  static constexpr std::uint32_t not_variadic = UINT32_MAX;

  /// That of a variadic call lists all its arguments.
  boost::container::small_vector<Passed, 8> parameters{};
  /// Any number of scalars, or one aggregate.
  boost::container::small_vector<Passed, 1> results{};
  /// How many parameters stand before the `...`.
  std::uint32_t fixed_count = not_variadic;

  bool is_variadic() const { return fixed_count != not_variadic; }
  bool returns_aggregate() const { return !results.empty() && results[0].passing == Passing::aggregate; }
  bool operator==(const Signature&) const = default;
};

/// Keeps each distinct signature once.
class SignatureTable {
 public:
  SignatureId intern(const Signature& signature);
  const Signature& operator[](SignatureId id) const { return signatures_[id]; }
  std::size_t size() const { return signatures_.size(); }

 private:
  IdVector<SignatureId, Signature> signatures_;
  std::unordered_multimap<std::size_t, SignatureId> by_hash_;
};

struct Module {
  DataLayout layout;
  IdVector<SymbolId, Symbol> symbols{};
  IdVector<AggregateId, Aggregate> aggregates{};
  SignatureTable signatures{};
  std::vector<Data> data{};
  std::vector<Function> functions{};
  std::vector<std::string> source_files{};
};

/// Writes the `byte_width(type)` bytes of a value in the layout's byte order.
void write_scalar(const DataLayout& layout, Type type, Bits bits, void* destination);
Bits read_scalar(const DataLayout& layout, Type type, const void* source);

}  // namespace tessera::ir
