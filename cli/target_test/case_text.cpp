#include "cli/target_test/case_text.hpp"

#include <fmt/format.h>

namespace tessera::cli::target_test {
namespace {

using ir::Op;
using ir::Type;

std::string displaced(std::string_view base, std::int64_t offset) {
  return offset == 0 ? std::string(base) : fmt::format("add.ptr({}, {})", base, offset);
}

std::string in_state(unsigned offset) {
  return displaced("@tessera_state", offset);
}

std::string in_area(Op kind, std::int64_t offset) {
  if (kind == Op::symbol) return in_state(area_offset + offset);
  return displaced(kind == Op::slot ? "&area" : "@tessera_area", offset);
}

std::string text_of(const Term& term) {
  const ir::TypedOperator typed = term.typed;
  if (term.is_address_leaf()) return in_area(typed.op, term.value);
  if (term.is(Op::reg)) return input_name(term.value);
  if (term.is(Op::copy)) return text_of(term.kids[0]);
  if (term.is(Op::constant)) {
    if (is_integer(typed.type)) return fmt::format("{}({})", name(typed.type), term.value);
    return fmt::format("{}.bits({:#x})", name(typed.type), static_cast<std::uint64_t>(term.value));
  }
  std::vector<std::string> kids;
  for (const Term& kid : term.kids) kids.push_back(text_of(kid));
  const std::string suffix = typed.type == Type::none ? "" : fmt::format(".{}", name(typed.type));
  return fmt::format("{}{}({})", info(typed.op).name, suffix, fmt::join(kids, ", "));
}

class FunctionWriter {
 public:
  FunctionWriter(const Case& test, std::string_view name, const ir::DataLayout& layout)
      : test_(test), tree_(test.tree), name_(name), layout_(layout) {}

  std::string run() {
    // Only the encoder would leave a label's address in code to the linker, so it is kept in data.
    if (tree_.is(Op::jump_indirect)) line("data @{0}_address export hidden = @{0}_label", name_);
    line("function @{}() export hidden {{", name_);
    declare();
    if (has_own_area()) copy_area(test_.area, Op::symbol);
    if (tree_.leads_to_code() && tree_.kids[0].is(Op::load)) set_code_cell(code_address());
    if (test_.pressure != Pressure::spilled) load_bystanders();
    load_inputs();
    if (test_.pressure == Pressure::spilled) load_bystanders();

    run_tree();

    if (test_.pressure == Pressure::spilled) store_bystanders();
    store_inputs();
    if (test_.pressure != Pressure::spilled) store_bystanders();
    if (tree_.leads_to_code() && tree_.kids[0].is(Op::load)) set_code_cell("0");
    if (has_own_area()) copy_area(Op::symbol, test_.area);
    line("ret\n}}");
    return std::move(text_);
  }

 private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }

  bool has_own_area() const { return test_.has_area && test_.area != Op::symbol; }
  bool is_code(std::size_t input) const {
    return input == 0 && tree_.leads_to_code() && tree_.kids[0].is(Op::reg);
  }
  std::string code_address() const {
    return tree_.is(Op::call) ? "@" + callee_of(tree_) : fmt::format("load.ptr(@{}_address)", name_);
  }
  static std::string load(Field field) {
    return fmt::format("load.{}({})", name(field.type), in_state(field.offset));
  }
  void store(Field field, std::string_view value) {
    line("store.{}({}, {})", name(field.type), in_state(field.offset), value);
  }

  void declare() {
    for (std::size_t number = 0; number < test_.inputs.size(); ++number) {
      line("var {}: {}", input_name(number), name(test_.inputs[number].type));
    }
    for (const Field& bystander : test_.bystanders)
      line("var $by{}: {}", bystander.offset, name(bystander.type));
    if (tree_.type() != Type::none) line("var $result: {}", name(tree_.type()));
    if (test_.area != Op::slot) return;
    // Whichever way the frame is laid out, one of the two lies between its base and the area.
    if (test_.frame_padding > 0) line("slot &before size({}) align(1)", test_.frame_padding);
    line("slot &area size({}) align({})", area_size, std::ranges::max(layout_.alignments));
    if (test_.frame_padding > 0) line("slot &after size({}) align(1)", test_.frame_padding);
  }

  void copy_area(Op to, Op from) {
    line("call(@tessera_copy, {}, {}, {}: ptr)", in_area(to, 0), in_area(from, 0), area_size);
  }

  void set_code_cell(std::string_view value) {
    line("store.ptr({}, {})", in_area(test_.area, test_.cells.back().offset - area_offset), value);
  }

  std::string area_part(const Variable& input) const {
    const std::string area = in_area(test_.area, 0);
    return input.area_factor == 1 ? area : fmt::format("mul.ptr({}, {})", area, input.area_factor);
  }

  void load_inputs() {
    for (std::size_t number = 0; number < test_.inputs.size(); ++number) {
      const Variable& input = test_.inputs[number];
      std::string value = load(input.home);
      if (input.home.type != input.type) value = fmt::format("trunc.{}({})", name(input.type), value);
      if (input.area_factor != 0) value = fmt::format("add.ptr({}, {})", value, area_part(input));
      line("{} = {}", input_name(number), is_code(number) ? code_address() : value);
    }
  }

  /// Where nothing is wrong, the state keeps its bytes.
  void store_inputs() {
    for (std::size_t number = 0; number < test_.inputs.size(); ++number) {
      const Variable& input = test_.inputs[number];
      if (!input.stays_live || is_code(number)) continue;
      const unsigned skipped = layout_.big_endian ? byte_width(input.home.type) - byte_width(input.type) : 0;
      const std::string value = input_name(number);
      store({input.type, input.home.offset + skipped},
            input.area_factor == 0 ? value : fmt::format("sub.ptr({}, {})", value, area_part(input)));
    }
  }

  void load_bystanders() {
    for (const Field& bystander : test_.bystanders) line("$by{} = {}", bystander.offset, load(bystander));
  }

  void store_bystanders() {
    for (const Field& bystander : test_.bystanders) store(bystander, fmt::format("$by{}", bystander.offset));
  }

  /// Starts a block that leaves its number in the result.
  void marked_block(std::string_view label, unsigned number) {
    line("{}:", label);
    store({Type::i8, number - 1}, std::to_string(number));
  }

  void pad() {
    for (const Type type : test_.code_padding) store({type, result_size / 2}, "1");
  }

  void run_tree() {
    switch (tree_.typed.op) {
      case Op::branch: return run_branch();
      case Op::jump: return run_jumps();
      case Op::jump_indirect: return run_indirect_jump();
      case Op::call: return run_call();
      case Op::trap: return line("branch ne.ptr(@tessera_state, 0), stop, done\nstop:\ntrap\ndone:");
      default: break;
    }
    if (tree_.type() == Type::none) return line("{}", text_of(tree_));
    line("$result = {}", text_of(tree_));
    std::string value = "$result";
    if (test_.gives_address) value = fmt::format("sub.ptr($result, {})", in_area(test_.area, 0));
    if (test_.widening) value = fmt::format("{}.ptr($result)", info(*test_.widening).name);
    store(result_field(test_, layout_), value);
  }

  void run_branch() {
    const auto test = [&] {
      line("branch {}, taken, passed", text_of(tree_.kids[0]));
      marked_block("passed", 2);
    };
    if (test_.branches_backward) {
      line("jump test");
      marked_block("taken", 1);
      pad();
      line("jump done\ntest:");
      test();
    } else {
      test();
      pad();
      line("jump done");
      marked_block("taken", 1);
    }
    line("done:");
  }

  void run_jumps() {
    line("jump forward");
    marked_block("backward", 2);
    pad();
    line("jump done");
    marked_block("forward", 1);
    line("jump backward\ndone:");
  }

  void run_indirect_jump() {
    line("jump_indirect({})", tree_.kids[0].is_address_leaf() ? code_address() : text_of(tree_.kids[0]));
    marked_block(fmt::format("passed -> @{}_other_label", name_), 2);
    marked_block(fmt::format("taken -> @{}_label", name_), 1);
  }

  void run_call() {
    const Field result = result_field(test_, layout_);
    std::string operands = tree_.kids[0].is_address_leaf() ? code_address() : text_of(tree_.kids[0]);
    // The first argument makes the second change its register.
    if (tree_.kids.size() > 1)
      operands += fmt::format(", {}(0), {}", name(result.type), text_of(tree_.kids[1]));
    line("%result = call({}) -> {}", operands, name(result.type));
    store(result, "%result");
  }

  const Case& test_;
  const Term& tree_;
  std::string_view name_;
  const ir::DataLayout& layout_;
  std::string text_;
};

}  // namespace

std::string function_text(const Case& test, std::string_view name, const ir::DataLayout& layout) {
  return FunctionWriter(test, name, layout).run();
}

std::string support_text(const std::vector<Type>& passed_types) {
  std::string text = fmt::format("data @tessera_area size({}) align(16) export\n", area_size);
  text += "function @tessera_callee() -> ptr export hidden {\nret 71\n}\n";
  text += "function @tessera_import() -> ptr export {\nret 72\n}\n";
  for (const Type type : passed_types) {
    text += fmt::format("function @tessera_pass_{0}(%a: {0}, %b: {0}) -> {0} export hidden {{\nret %b\n}}\n",
                        name(type));
  }
  return text;
}

std::string callee_of(const Term& call) {
  if (call.kids.size() > 1) return fmt::format("tessera_pass_{}", name(call.kids[1].type()));
  return call.kids[0].is(Op::import_symbol) ? "tessera_import" : "tessera_callee";
}

std::string tree_text(const Case& test) {
  const Term& tree = test.tree;
  if (tree.is(Op::call) && tree.kids[0].is_address_leaf()) {
    return fmt::format("call(@{}{})", callee_of(tree),
                       tree.kids.size() > 1 ? ", " + text_of(tree.kids[1]) : "");
  }
  return tree.is(Op::copy) ? fmt::format("copy({})", text_of(tree)) : text_of(tree);
}

std::string input_name(std::size_t number) {
  return number < 26 ? fmt::format("${:c}", 'a' + number) : fmt::format("$in{}", number);
}

Field result_field(const Case& test, const ir::DataLayout& layout) {
  const Term& tree = test.tree;
  if (tree.is(Op::call)) return {tree.kids.back().type()};
  return {test.widening ? layout.pointer : tree.type()};
}

}  // namespace tessera::cli::target_test
