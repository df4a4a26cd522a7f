// Tessera's C++ interface. docs/library.md is its tutorial, and docs/ir.md says what the operators mean.
//
// A faulty call throws `Error`. There is no global state: threads may work side by side, each on its own
// modules.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

namespace api {
class ModuleState;
class FunctionState;
class Loader;
}  // namespace api

inline namespace v1 {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
  ~Error() override;
};

/// `Module::struct_of` and `union_of` give further ones, for aggregates.
enum class Type : std::uint32_t {
  i8,
  i16,
  i32,
  i64,
  f32,
  f64,
  f80,
  f128,
  ptr,  ///< The integer that is as wide as an address.
  // In a signature, C's narrow integers say how they are widened. Their values are `i8` and `i16`.
  s8,
  u8,
  s16,
  u16,
  link,  ///< In a signature, a `ptr` that is passed as the static link.
};

enum class Op : std::uint32_t {
  // For `unary`
  neg,
  abs,
  bit_not,
  clz,
  ctz,
  popcount,
  bswap,
  // For `binary`
  add,
  sub,
  mul,
  div,
  rem,
  udiv,
  urem,
  bit_and,
  bit_or,
  bit_xor,
  shl,
  shr,
  sar,
  // For `binary`, giving an `i32` of 0 or 1
  eq,
  ne,
  lt,
  le,
  gt,
  ge,
  ult,
  ule,
  ugt,
  uge,
  unordered,
  add_overflows,
  sub_overflows,
  mul_overflows,
  umul_overflows,
  // For `convert`
  sext,
  zext,
  trunc,
  fext,
  ftrunc,
  itof,
  utof,
  ftoi,
  ftou,
  bitcast,
};

// Handles. Each knows its module or function, and 0 stands for none.
enum class Symbol : std::uint64_t {};
enum class Value : std::uint64_t {};
enum class Variable : std::uint64_t {};
enum class Block : std::uint64_t {};

/// Of a symbol, to be joined with `|`.
enum Attribute : unsigned {
  internal = 1,  ///< Other modules do not see it.
  weak = 2,
  hidden = 4,  ///< Other shared objects do not see it.
  never_returns = 8,
  returns_twice = 16,  ///< Like `setjmp`.
  always_inline = 32,
  never_inline = 64,
  per_thread = 128,  ///< Data of which each thread has its own.
};

/// Of a load or a store, to be joined with `|`.
enum Access : unsigned {
  is_volatile = 1,
  is_unaligned = 2,
};

struct Signature {
  std::vector<Type> parameters{};
  std::vector<Type> results{};  ///< Any number of scalars, or one aggregate.
  bool is_variadic = false;
};

struct Member {
  Type type;
  std::uint32_t count = 1;  ///< For an array.
};

struct Data {
  /// A pointer in the data.
  struct Address {
    std::uint64_t offset;
    Symbol symbol;
    std::int64_t addend = 0;
  };

  std::string bytes{};
  std::uint64_t size = 0;  ///< Zeros follow the bytes up to this size.
  std::uint32_t alignment = 16;
  bool is_constant = false;
  std::vector<Address> addresses{};
};

struct Case {
  std::int64_t value;
  Block target;
};

/// Builds one function, in the order in which its code runs. It is a handle that lasts as long as its module,
/// and any number can be open at once. A call that throws has changed nothing.
///
/// A block falls through to the next that is started. A value can be used wherever it is sure to have been
/// computed; a variable can be set and read anywhere.
class Function {
 public:
  /// That of an aggregate is the address of the function's own copy.
  Value parameter(unsigned position) const;
  Type type_of(Value value) const;
  /// What is built from now on comes from there.
  void at(std::string_view file, unsigned line, unsigned column = 0) const;

  Value integer(Type type, std::int64_t number) const;
  Value floating(Type type, double number) const;
  Value address_of(Symbol symbol) const;
  Value unary(Op op, Value a) const;
  Value binary(Op op, Value a, Value b) const;
  Value convert(Op op, Type type, Value a) const;
  Value select(Value condition, Value if_true, Value if_false) const;

  Variable variable(Type type) const;
  Value get(Variable variable) const;
  void set(Variable variable, Value value) const;

  /// The address of memory that lasts for one call of the function.
  Value slot(std::uint64_t size, std::uint32_t alignment = 16) const;
  /// Like `alloca`.
  Value allocate(Value size, std::uint32_t alignment = 16) const;
  Value load(Type type, Value address, std::int64_t offset = 0, unsigned access = 0) const;
  void store(Value value, Value address, std::int64_t offset = 0, unsigned access = 0) const;
  void copy_memory(Value destination, Value source, Value size) const;
  void zero_memory(Value destination, Value size) const;

  /// Gives the first result, if there is one. An aggregate is passed by its address, and a result that is one
  /// comes as an address that serves until this call runs again.
  Value call(Symbol function, const std::vector<Value>& arguments = {}) const;
  Value call(const Signature& signature, Value address, const std::vector<Value>& arguments = {}) const;
  /// A later result of a call.
  Value result(Value first, unsigned position) const;
  /// In a variadic function: the address of a new `va_list`.
  Value variadic_arguments() const;
  Value next_argument(Type type, Value list) const;

  Block block() const;
  void start(Block block) const;
  /// Says that the current block seldom runs.
  void cold() const;
  void jump(Block target) const;
  /// Tests an integer against 0.
  void branch(Value condition, Block if_true, Block if_false) const;
  void multiway(Value value, const std::vector<Case>& cases, Block otherwise) const;
  /// An aggregate is returned by its address.
  void ret(const std::vector<Value>& results = {}) const;
  void ret(Value result) const { ret(std::vector{result}); }
  void trap() const;

  /// Marks this place in the 256 bytes at `room`, and gives 0. After a `jump_out` it gives that one's number.
  Value landing(Value room) const;
  void jump_out(Value room, Value number) const;

 private:
  friend class Module;
  explicit Function(api::FunctionState& state) : state_(&state) {}

  api::FunctionState* state_;
};

struct Options {
  std::string target = "x86_64";  ///< Or `aarch64`, `riscv64`, `pcode`.
  /// Whether the code may go into a shared library.
  bool is_for_shared_library = false;
  /// Whether imports with the names of C's functions, such as `sqrt` and `memcpy`, are those functions.
  bool knows_c_library = false;
};

/// Functions and data. To optimise it, or to ask for any output, ends the building and checks the whole.
class Module {
 public:
  explicit Module(const Options& options = {});
  /// From the text of a `.tir` file. Messages call it `name`.
  static Module parse(std::string_view text, std::string_view name = "text", const Options& options = {});
  Module(Module&&) noexcept;
  Module& operator=(Module&&) noexcept;
  ~Module();

  /// They are laid out, passed and returned as in C.
  Type struct_of(const std::vector<Member>& members);
  Type union_of(const std::vector<Member>& members);
  std::uint64_t size_of(Type type) const;
  std::uint32_t alignment_of(Type type) const;
  std::uint64_t offset_of(Type aggregate, unsigned member) const;

  /// A symbol that the module does not define is imported. To declare one again gives the same symbol. An
  /// empty name makes a new internal one.
  Symbol declare(std::string_view name, const Signature& signature, unsigned attributes = 0);
  Symbol declare_data(std::string_view name, unsigned attributes = 0);
  Function define(Symbol function);
  void define(Symbol symbol, const Data& data);
  /// Constant data: the text and a zero.
  Symbol string(std::string_view text);

  /// Levels run from 0 to 3, as with `-O`.
  void optimise(int level = 2);

  std::string text();
  std::string assembly();
  /// The contents of an ELF object file.
  std::string object();

 private:
  friend class Jit;
  api::ModuleState& state() const;

  std::unique_ptr<api::ModuleState> state_;
};

/// Runs modules in this process. Threads may share one.
///
/// An import is the newest symbol of that name that `define` or `add` gave, or else the process's own.
class Jit {
 public:
  enum class Code : std::uint64_t {};

  Jit();
  Jit(Jit&&) noexcept;
  Jit& operator=(Jit&&) noexcept;
  /// Frees all code.
  ~Jit();

  void define(std::string_view name, const void* address);
  template <class Result, class... Parameters>
  void define(std::string_view name, Result (*function)(Parameters...)) {
    define(name, reinterpret_cast<const void*>(function));
  }

  /// The module may be destroyed afterward.
  Code add(Module& module);
  /// Forgets its symbols, and frees it as soon as no module that imports from it is left.
  void remove(Code code);

  /// Of a symbol that `define` or `add` gave.
  void* address_of(std::string_view name) const;
  /// As in `jit.find<int(int)>("square")`.
  template <class Pointee>
  Pointee* find(std::string_view name) const {
    return reinterpret_cast<Pointee*>(address_of(name));
  }

 private:
  api::Loader& loader() const;

  std::unique_ptr<api::Loader> loader_;
};

}  // namespace v1
}  // namespace tessera
