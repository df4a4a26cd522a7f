// Typed expressions. Conversions and the scaling of pointer arithmetic are explicit, operators are the IR's,
// and whatever is constant is already folded. An lvalue that stands where a value is needed is read.
#pragma once

#include <cstdint>
#include <variant>

#include "frontend/c/tree/list_pool.hpp"
#include "frontend/c/types/type.hpp"
#include "ir/evaluate.hpp"
#include "support/source_files.hpp"

namespace tessera::c {

/// `invalid` stands for an expression whose fault has been reported. It has the error type.
enum class ExprId : std::uint32_t { none, invalid };
enum class StmtId : std::uint32_t { none };
enum class GlobalId : std::uint32_t { none };

/// A part of an object.
struct Subobject {
  Type type{};
  MemberId bit_field = MemberId::none;
  std::uint64_t offset = 0;
};

/// One step of an initialisation. With no value it fills the part with zeros.
struct Element {
  Subobject part;
  ExprId value = ExprId::none;
};

namespace expr {

struct Constant {
  ir::Bits bits;
};

/// A complex number or an `__int128`. Each part is a constant, or a temporary that nothing changes.
struct Pair {
  ExprId low;   ///< Or the real part.
  ExprId high;  ///< Or the imaginary part.
};

/// An address that the linker can work out.
struct AddressConstant {
  GlobalId global;
  std::int64_t addend;
};

struct LocalRef {
  LocalId local;
};

struct GlobalRef {
  GlobalId global;
};

/// Initialises a local and then designates it: a definition or a compound literal.
struct Initialize {
  LocalId local;
  List<Element> elements;
};

struct Dereference {
  ExprId pointer;
};

struct MemberAccess {
  ExprId record;
  MemberId member;
};

struct AddressOf {
  ExprId object;
};

/// The same bits, or none of them, under another type. It is no lvalue.
struct Cast {
  ExprId operand;
};

/// Conversions too.
struct Unary {
  ir::Op op;
  ExprId operand;
};

struct Binary {
  ir::Op op;
  ExprId left;
  ExprId right;
};

struct Logical {
  bool is_and;
  ExprId left;
  ExprId right;
};

struct Conditional {
  ExprId condition;
  ExprId if_true;
  ExprId if_false;
};

struct Comma {
  ExprId left;
  ExprId right;
};

struct Assign {
  ExprId target;
  ExprId value;
};

/// A compound assignment, an increment or a decrement. It computes in the type of `operand`.
struct Update {
  ir::Op op;
  bool yields_old_value;
  ExprId target;
  ExprId operand;
};

struct Call {
  ExprId callee;  ///< A pointer to the function.
  List<ExprId> arguments;
};

/// `({ body; result; })`
struct Statements {
  StmtId body;
  ExprId result;
  StmtId cleanup;  ///< Runs after `result`.
};

/// A built-in function that no other node can express.
struct Intrinsic {
  enum class Kind : std::uint8_t {
    allocate,
    start_arguments,
    next_argument,
    trap,
    likely,
    unlikely,
    frame_address,
    set_jump,
    long_jump
  };

  Kind kind;
  ExprId operand;
};

/// One of the IR's barriers.
struct Fence {
  ir::Op op;
};

struct CompareSwap {
  ExprId address;
  ExprId expected;
  ExprId desired;
};

}  // namespace expr

struct Expr {
  using Node =
      std::variant<expr::Constant, expr::AddressConstant, expr::LocalRef, expr::GlobalRef, expr::Initialize,
                   expr::Dereference, expr::MemberAccess, expr::AddressOf, expr::Cast, expr::Unary,
                   expr::Binary, expr::Logical, expr::Conditional, expr::Comma, expr::Assign, expr::Update,
                   expr::Call, expr::Statements, expr::Intrinsic, expr::Pair, expr::Fence, expr::CompareSwap>;

  Type type{};
  Location location = Location::none;
  Node node = expr::Cast{};

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&node);
  }

  template <class... Kinds>
  bool is() const {
    return (std::holds_alternative<Kinds>(node) || ...);
  }

  bool is_constant() const { return is<expr::Constant, expr::AddressConstant>(); }
};
static_assert(sizeof(Expr) == 32);

}  // namespace tessera::c
