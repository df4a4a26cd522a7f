#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

class Statements {
 public:
  explicit Statements(Translation& t) : t_(t), out_(t.out) {}

  void body(const Node& node, Value resumption) {
    open_labels(node.children());
    std::vector<ir::Case> entries;
    for (const auto& [number, label] : t_.routine->labels) {
      if (label.outside_use == nullptr) continue;
      if (!label.is_reachable) report({label.outside_use->location, into_statement(number)});
      if (label.is_reachable) entries.push_back({number + 1, number + 1, label.block});
    }
    if (resumption != Value::none) {
      const BlockId start = out_.new_block();
      out_.multiway(resumption, entries, start);
      out_.start(start);
    }
    for (const Node& each : node.children()) guarded(each);
  }

 private:
  void report(const Mistake& mistake) { t_.diagnostics.error(mistake.location, mistake.message); }

  static std::string into_statement(std::int64_t label) {
    return fmt::format("label {} marks no statement that this 'goto' can reach", label);
  }

  /// A `goto` can reach the statements of the sequences that it is in.
  void open_labels(Nodes statements, bool is_open = true) {
    for (const Node& node : statements) {
      if (!node.is(Kind::labelled)) continue;
      const auto found = t_.routine->labels.find(label_number(node[0]));
      if (found == t_.routine->labels.end()) fail(node, "this block does not declare label {}", node.text());
      Label& label = found->second;
      label.is_reachable = is_open;
      if (!is_open) continue;
      if (std::exchange(label.is_placed, true))
        fail(node, "label {} already marks another statement", node.text());
      label.block = out_.new_block();
    }
  }

  void sequence(Nodes statements) {
    open_labels(statements);
    for (const Node& each : statements) guarded(each);
    open_labels(statements, false);
  }

  void statement(const Node& node) { sequence({&node, 1}); }

  /// After a mistake, the IR is never used.
  void guarded(const Node& node) {
    const std::size_t temporary_count = out_.temporary_count();
    const std::size_t record_count = t_.opened_records.size();
    const std::size_t loop_count = t_.loops.size();
    try {
      translate(node);
    } catch (const Mistake& mistake) {
      report(mistake);
    }
    out_.release_temporaries(temporary_count);
    t_.opened_records.resize(record_count);
    t_.loops.resize(loop_count);
  }

  void translate(const Node& node) {
    out_.move_to(node);
    switch (node.kind) {
      case Kind::empty: return;
      case Kind::sequence: return sequence(node.children());
      case Kind::labelled:
        out_.start(t_.routine->labels.at(label_number(node[0])).block);
        return translate(node[1]);
      case Kind::assignment: return assignment(node);
      case Kind::goto_statement: return go_to(node[0]);
      case Kind::if_statement: return if_statement(node);
      case Kind::case_statement: return case_statement(node);
      case Kind::while_statement: return while_statement(node);
      case Kind::repeat_statement: return repeat_statement(node);
      case Kind::for_statement: return for_statement(node);
      case Kind::with_statement: return with_statement(node);
      default: return procedure_call(node);
    }
  }

  void assignment(const Node& node) {
    const Place target = target_of(t_, node[0]);
    const Operand operand = evaluate(t_, node[1]);
    out_.move_to(node);
    assign(t_, target, operand, node[1]);
  }

  void procedure_call(const Node& node) {
    const bool has_arguments = node.is(Kind::designator);
    const Node& name = has_arguments ? node[0] : node;
    if ((has_arguments && (node.size != 2 || !node[1].is(Kind::arguments))) ||
        field_of_opened_record(t_, name))
      fail(node, "expected ':=' after this variable");
    if (has_arguments && node[1].size == 0) t_.require_extensions(node[1], "empty lists of arguments");
    if (call(t_, t_.scopes.find(name), {name, has_arguments ? node[1].children() : Nodes()}).type != nullptr)
      t_.require_extensions(node, "calls of functions as statements");
  }

  void go_to(const Node& node) {
    const std::int64_t number = label_number(node);
    Routine* owner = t_.routine;
    while (owner != nullptr && !owner->labels.contains(number)) owner = owner->parent;
    if (owner == nullptr) fail(node, "label {} is not declared", number);
    Label& label = owner->labels.at(number);
    if (owner == t_.routine) {
      if (!label.is_reachable) fail(node, "{}", into_statement(number));
      return out_.jump(label.block);
    }
    label.outside_use = node.token;
    if (owner->landing == nullptr) {
      const ir::Slot room = ir::landing_room;
      owner->landing =
          t_.add_variable(t_.types.add({Type::record, room.size, room.alignment}), *owner, nullptr);
    }
    const Value landing = place_of(t_, *owner->landing).address;
    out_.jump_out(landing, out_.word(number + 1));
  }

  void if_statement(const Node& node) {
    const BlockId if_true = out_.new_block();
    const BlockId after = out_.new_block();
    const BlockId if_false = node.size == 3 ? out_.new_block() : after;
    branch_on(t_, node[0], if_true, if_false);
    out_.start(if_true);
    statement(node[1]);
    if (node.size == 3) {
      out_.jump(after);
      out_.start(if_false);
      statement(node[2]);
    }
    out_.start(after);
  }

  void case_statement(const Node& node) {
    const Operand selector = evaluate_ordinal(t_, node[0]);
    const bool has_rest = node.last().is(Kind::sequence);
    if (has_rest) t_.require_extensions(node.last(), "'else' or 'otherwise' in 'case'");
    std::map<std::int64_t, std::int64_t> taken;
    std::vector<ir::Case> cases;
    std::vector<std::pair<BlockId, const Node*>> arms;
    for (const Node& arm : node.all_but_first()) {
      const BlockId block = arms.emplace_back(out_.new_block(), &arm.last()).first;
      if (arm.is(Kind::sequence)) arms.back().second = &arm;
      for (const Node& choice : arm.is(Kind::arm) ? arm[0].children() : Nodes()) {
        const Range range = cases_of(t_, choice, selector.type);
        take_cases(taken, range, choice);
        cases.push_back({range.low, range.high, block});
      }
    }
    const BlockId after = out_.new_block();
    out_.multiway(selector.value, cases,
                  has_rest        ? arms.back().first
                  : out_.checks() ? out_.failure("no case has this value")
                                  : after);
    for (const auto& [block, arm] : arms) {
      out_.start(block);
      statement(*arm);
      out_.jump(after);
    }
    out_.start(after);
  }

  Translation::Loop enter_loop() {
    return t_.loops.emplace_back(Translation::Loop{out_.new_block(), out_.new_block()});
  }

  void while_statement(const Node& node) {
    const Translation::Loop loop = enter_loop();
    const BlockId body = out_.new_block();
    out_.start(loop.next);
    branch_on(t_, node[0], body, loop.after);
    out_.start(body);
    statement(node[1]);
    out_.mark_line(node.token->line);
    out_.jump(loop.next);
    out_.start(loop.after);
  }

  void repeat_statement(const Node& node) {
    const Translation::Loop loop = enter_loop();
    const BlockId body = out_.new_block();
    out_.start(body);
    statement(node[0]);
    out_.start(loop.next);
    out_.mark_line(node[1].token->line);
    branch_on(t_, node[1], loop.after, body);
    out_.start(loop.after);
  }

  Place control_variable(const Node& name) {
    const Place place = target_of(t_, name);
    const Variable* const variable = place.whole;
    if (variable == nullptr || !place.type->is(Type::ordinal))
      fail(name, "a 'for' loop needs a whole variable of an ordinal type");
    if (variable->owner != t_.routine || variable->is_parameter || variable == t_.routine->result)
      t_.require_extensions(name, "loops over variables that their own block does not declare");
    if (t_.is_strict && variable->threat != nullptr)
      fail(name, "'{}' cannot control a loop, since line {} may change it", name.text(),
           variable->threat->line);
    return place;
  }

  /// The loop counts in a variable of its own, which is wide enough to pass the limit.
  void for_statement(const Node& node) {
    const Place control = control_variable(node[0]);
    const bool rises = node[2].starts_with(TokenKind::kw_to);
    const Op goes_on = rises ? Op::le : Op::ge;
    const Operand first = evaluate_as(t_, control.type->host, node[1]);
    const Operand last = evaluate_as(t_, control.type->host, node[2][0]);
    if (!control.type->range.contains(first.range) || !control.type->range.contains(last.range)) {
      out_.if_then(out_.binary(goes_on, first.value, last.value), [&] {
        assignable(t_, control.type, first, node[1]);
        assignable(t_, control.type, last, node[2]);
      });
    }
    const bool may_wrap = last.range.contains(rises ? integer_range.high : integer_range.low);
    const ir::Type type = may_wrap || out_.pointer_type() == ir::Type::i64 ? ir::Type::i64 : ir::Type::i32;
    const Value limit = out_.resize(type, last.value, true);
    const ir::VariableId counter = out_.new_variable(type);
    out_.set(counter, out_.resize(type, first.value, true));

    const Translation::Loop loop = enter_loop();
    out_.while_loop(
        [&] { return out_.binary(goes_on, out_.get(counter), limit); },
        [&] {
          assign(t_, control, {control.type, out_.resize(ir::Type::i32, out_.get(counter), true)}, node);
          control.whole->controls_loop = true;
          statement(node[3]);
          control.whole->controls_loop = false;
          out_.start(loop.next);
          out_.mark_line(node.token->line);
          out_.set(counter, out_.exact_sum(out_.get(counter), rises ? 1 : -1));
        });
    out_.start(loop.after);
  }

  void with_statement(const Node& node) {
    for (const Node& record : node.all_but_last()) {
      const Place place = place_of(t_, record);
      if (!place.type->is(Type::record)) fail(record, "expected a record, not {}", place.type->description());
      t_.opened_records.push_back(place);
    }
    statement(node.last());
  }

  Translation& t_;
  Emitter& out_;
};

/// Of the `end` that closes a body. Among statements, only `begin` and `case` have one.
std::uint32_t line_of_end(const Node& body) {
  unsigned depth = 0;
  for (const Token* token = body.token;; ++token) {
    if (token->kind == TokenKind::kw_begin || token->kind == TokenKind::kw_case) ++depth;
    if (token->kind == TokenKind::kw_end && depth-- == 0) return token->line;
  }
}

}  // namespace

void translate_body(Translation& t, const Node& sequence, Value resumption) {
  t.exit = t.out.new_block();
  Statements(t).body(sequence, resumption);
  t.out.start(t.exit);
  t.out.mark_line(line_of_end(sequence));
  if (t.diagnostics.has_errors()) return;
  for (const auto& [number, label] : t.routine->labels) {
    if (!label.is_placed)
      t.diagnostics.error(label.token->location, fmt::format("label {} marks no statement", number));
  }
  if (t.routine->result != nullptr && !t.routine->has_result)
    t.diagnostics.error(t.routine->token->location,
                        fmt::format("no statement assigns a result to '{}'", t.routine->token->text));
}

}  // namespace tessera::pascal
