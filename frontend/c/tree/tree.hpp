#pragma once

#include "frontend/c/tree/statement.hpp"
#include "support/id_vector.hpp"

namespace tessera::c {

/// An automatic object: a variable, a parameter, a compound literal or a temporary.
struct Local {
  Type type{};
  Name name = no_name;
  Location location = Location::none;
  std::uint32_t requested_alignment = 0;
  bool is_address_taken = false;
  bool is_register = false;
};

/// A part of a function that no jump may enter.
enum class RegionId : std::uint32_t { none };

struct LabelInfo {
  Name name = no_name;
  GlobalId address = GlobalId::none;  ///< Set if `&&` takes it.
  Location first_use = Location::none;
  Location definition = Location::none;
  RegionId region = RegionId::none;
};

/// The nodes of the declaration being read, and of the inline functions before it. The first entry of each
/// array stands for `none`.
struct Tree {
  /// The size of each array.
  struct Mark {
    std::size_t expressions = 2;
    std::size_t statements = 1;
    std::size_t locals = 1;
    std::size_t labels = 1;
    std::size_t arguments = 0;
    std::size_t elements = 0;
    std::size_t items = 0;
    std::size_t arms = 0;
    std::size_t cases = 0;
  };

  Tree() { rewind(Mark()); }

  const Expr& operator[](ExprId id) const { return expressions[id]; }
  const Stmt& operator[](StmtId id) const { return statements[id]; }
  const Local& operator[](LocalId id) const { return locals[id]; }

  /// The expression that a chain of `.` starts from.
  ExprId whole_object(ExprId id) const;
  bool is_lvalue(ExprId id) const;
  /// The local that an lvalue is, or is a member of.
  LocalId local_of(ExprId id) const;

  Mark mark() const;
  void rewind(const Mark& mark);

  IdVector<ExprId, Expr> expressions;
  IdVector<StmtId, Stmt> statements;
  IdVector<LocalId, Local> locals;
  IdVector<LabelId, LabelInfo> labels;
  ListPool<ExprId> arguments;
  ListPool<Element> elements;
  ListPool<StmtId> items;
  ListPool<stmt::Arm> arms;
  ListPool<stmt::Case> cases;
};

}  // namespace tessera::c
