#pragma once

#include "frontend/c/sema/declarations/syntax.hpp"
#include "frontend/c/sema/expressions/conversions.hpp"
#include "frontend/c/sema/statements/jumps.hpp"

namespace tessera::c {

/// Checks statements and builds their nodes.
class Statements : public Analyser {
 public:
  /// The body of a loop, to which `break` and `continue` refer.
  class LoopBody {
   public:
    using Owner = Statements;

    LoopBody(Statements& owner, const Token&);
    LoopBody(const LoopBody&) = delete;
    ~LoopBody();

   private:
    Statements& owner_;
    LabelId outer_break_;
    LabelId outer_continue_;
  };

  /// The body of a switch, to which `break` and `case` refer. `begin_switch` is called first in it.
  class SwitchBody {
   public:
    using Owner = Statements;

    SwitchBody(Statements& owner, const Token&);
    SwitchBody(const SwitchBody&) = delete;
    ~SwitchBody();

   private:
    Statements& owner_;
    LabelId outer_break_;
    stmt::Switch* outer_switch_;
  };

  Statements(SharedState& shared, Conversions& conversions, Jumps& jumps)
      : Analyser(shared), conversions_(conversions), jumps_(jumps) {}

  StmtId add(Location location, const Stmt::Node& node, Entries entries = 0) {
    return tree_.statements.add({node, location, entries});
  }
  void append(List<StmtId>& items, StmtId item) {
    if (item != StmtId::none) tree_.items.append(items, item);
  }
  void append_declaration(List<StmtId>& items, const Declaration& declaration) {
    items = tree_.items.join(items, declaration.statements);
  }
  void append_expression(List<StmtId>& items, const Token& first, ExprId expression) {
    if (expression != ExprId::none) append(items, evaluate(first, expression));
  }

  StmtId null(const Token& semicolon) { return add(semicolon.location, stmt::Block{}); }
  StmtId evaluate(const Token& first, ExprId expression) {
    return add(first.location, stmt::Evaluate{conversions_.value(expression)});
  }
  /// Ends the current scope's regions.
  StmtId block(List<StmtId> items);
  void begin_statement_expression(const Token& brace);
  ExprId statement_expression(const Token& brace, List<StmtId> items);

  void add_arm(stmt::If& chain, ExprId condition, StmtId body) {
    tree_.arms.append(chain.arms, {condition, body});
  }
  StmtId if_statement(const Token& keyword, const stmt::If& chain);

  void set_condition(stmt::Loop& loop, ExprId condition) {
    loop.condition = conversions_.condition(condition);
  }
  void set_step(stmt::Loop& loop, ExprId step) { loop.step = conversions_.value(step); }
  void set_body(stmt::Loop& loop, StmtId body);
  StmtId loop(const Token& keyword, stmt::Loop loop);
  void append_loop(List<StmtId>& items, const Token& first, const stmt::Loop& node) {
    append(items, loop(first, node));
  }

  void set_switch_value(stmt::Switch& node, ExprId value);
  void begin_switch(stmt::Switch& node);
  /// Adjacent cases share `label`. `high` is none unless it is a range.
  void add_case(LabelId& label, const Token& keyword, ExprId low, ExprId high);
  void add_default(LabelId& label, const Token& keyword);
  StmtId switch_statement(const Token& keyword, stmt::Switch node);

  StmtId case_label(const Token& first, LabelId label) {
    return add(first.location, stmt::Label{label}, by_case);
  }
  StmtId named_label(const Token& name) {
    return add(name.location, stmt::Label{jumps_.define_label(name)}, by_goto);
  }
  StmtId goto_label(const Token& name) { return jump(name.location, jumps_.use_label(name)); }
  StmtId goto_address(const Token& star, ExprId address);
  StmtId break_or_continue(const Token& keyword);
  StmtId return_value(const Token& keyword, ExprId value);

 private:
  StmtId sequence(List<StmtId> items);
  StmtId jump(Location location, LabelId label);
  bool begin_case(LabelId& label, const Token& keyword);
  ExprId case_value(ExprId id);
  void narrow(stmt::Switch& node);
  StmtId leave(Location location, ExprId value);
  void check_distinct(const stmt::Switch& node) const;

  Conversions& conversions_;
  Jumps& jumps_;
  LabelId break_label_ = LabelId::none;
  LabelId continue_label_ = LabelId::none;
  stmt::Switch* switch_ = nullptr;
};

}  // namespace tessera::c
