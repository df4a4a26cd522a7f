#pragma once

#include <optional>
#include <unordered_map>

#include "frontend/c/tree/program.hpp"

namespace tessera::c {

using WideBits = unsigned __int128;

/// Makes expression nodes, and folds the constant ones. It trusts its caller's types and reports nothing.
class TreeBuilder {
 public:
  /// An expression that is evaluated once, by `first`, and whose value `again` repeats.
  struct Saved {
    ExprId first;
    ExprId again;
  };

  explicit TreeBuilder(Program& program) : program_(program), types_(program.types), tree_(program.tree) {}

  Program& program() const { return program_; }

  template <class Node>
  ExprId add(Type type, Location location, const Node& node) {
    const ExprId id = tree_.expressions.next_id();
    tree_.expressions.push_back({type, location, node});
    return id;
  }

  // What is known of an expression

  /// The value of an integer constant, extended as its type asks. An `__int128` must fit 64 bits.
  std::optional<std::int64_t> integer_of(ExprId id) const;
  std::optional<WideBits> wide_of(ExprId id) const;
  /// Whether it is a constant, or a pair of them.
  bool is_known(ExprId id) const;
  bool is_negative(ExprId constant) const;
  std::optional<bool> truth_of(ExprId id) const;
  bool is_null_pointer(ExprId id) const;
  /// The address of an lvalue, if it is constant. With no global, it is a plain number.
  std::optional<expr::AddressConstant> static_address(ExprId lvalue) const;
  /// The literal that an expression is, or null.
  const Global* string_of(ExprId id) const;

  // Leaves

  ExprId integer(Type type, std::int64_t value, Location location);
  ExprId floating(Type type, ir::WidestFloat value, Location location);
  ExprId zero(Type type, Location location);
  ExprId local(LocalId id, Location location) { return add(tree_[id].type, location, expr::LocalRef{id}); }
  ExprId global(GlobalId id, Location location);
  LocalId temporary(Type type) { return tree_.locals.add({.type = type}); }
  /// A new read-only array.
  GlobalId literal(Type type, Image contents);
  ExprId size_of(Type type, Location location);

  // Operators

  ExprId convert(ExprId operand, Type type) {
    return type_of(operand).is(type) ? operand : change_type(operand, type.plain());
  }
  /// The same value, as no lvalue.
  ExprId detach(ExprId id) { return tree_.is_lvalue(id) ? retype(id, type_of(id).plain()) : id; }
  ExprId unary(ir::Op op, Type type, ExprId operand, Location location);
  ExprId binary(ir::Op op, Type type, ExprId left, ExprId right, Location location);
  ExprId compare_with_zero(ir::Op op, ExprId operand);
  ExprId logical(bool is_and, ExprId left, ExprId right, Location location);
  ExprId conditional(ExprId condition, ExprId if_true, ExprId if_false, Location location);
  /// `setup, result`. Either may be none.
  ExprId after(ExprId setup, ExprId result);
  ExprId assign(ExprId target, ExprId value, Location location);
  Saved save(ExprId value);

  ExprId address_of(ExprId object, Type pointer, Location location);
  /// The address of the first element.
  ExprId decay(ExprId array);
  ExprId dereference(ExprId pointer, Location location);
  ExprId member(ExprId record, MemberId member, Location location);
  /// The first or the second of the two numbers that a pair is made of.
  ExprId part(ExprId pair, unsigned position, Location location);
  ExprId fence(ir::Op op, Location location) { return add(void_type, location, expr::Fence{op}); }
  /// Calls a function of libgcc or libatomic. The types are the same in each call of one.
  ExprId call_routine(const std::string& name, Type result, std::span<const ExprId> arguments,
                      Location location);

 private:
  Type type_of(ExprId id) const { return tree_[id].type; }

  ExprId change_type(ExprId operand, Type type);
  ExprId retype(ExprId operand, Type type);
  std::optional<ExprId> fold_addresses(ir::Op op, Type type, Expr left, Expr right, Location location);

  Program& program_;
  TypeTable& types_;
  Tree& tree_;
  std::unordered_map<std::string, GlobalId> routines_;
};

}  // namespace tessera::c
