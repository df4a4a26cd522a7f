#include "frontend/c/tree/printer.hpp"

#include <fmt/core.h>

namespace tessera::c {
namespace {

/// A line that is yet to be printed, with all below it.
using Item = std::variant<ExprId, StmtId, Element>;

struct Line {
  std::string text;
  std::vector<Item> children{};
};

/// Says of each node what its line reads and what its children are.
class Describer {
 public:
  explicit Describer(const Program& program)
      : program_(program), tree_(program.tree), types_(program.types) {}

  std::string type(Type shown) const { return "'" + spell(types_, program_.names, shown) + "'"; }

  std::string global(GlobalId id) const {
    const Global& object = program_.globals[id];
    if (object.kind == GlobalKind::string) return quoted(object.image.bytes());
    return name(object.name, "literal", index(id));
  }

  std::string local(LocalId id) const { return name(tree_[id].name, "temporary", index(id)); }

  std::string address(const expr::AddressConstant& node) const {
    return "&" + global(node.global) + (node.addend == 0 ? "" : fmt::format("{:+}", node.addend));
  }

  static std::string quoted(std::string_view bytes) {
    std::string text = "\"";
    for (const unsigned char byte : bytes) {
      const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
      text += is_plain ? std::string(1, byte) : fmt::format("\\{:03o}", byte);
    }
    return text + "\"";
  }

  Line operator()(StmtId id) const { return std::visit(*this, tree_[id].node); }

  Line operator()(ExprId id) const {
    const Expr& expression = tree_[id];
    Line line = std::visit(*this, expression.node);
    if (const auto* constant = expression.as<expr::Constant>()) {
      line.text = number(constant->bits, expression.type);
    }
    line.text += " " + type(expression.type);
    return line;
  }

  Line operator()(const Element& element) const {
    const std::string_view verb = element.value == ExprId::none ? "clear" : "store";
    const MemberId field = element.part.bit_field;
    const std::string part = field == MemberId::none ? type(element.part.type) : member(field);
    return {fmt::format("{} {} at {}", verb, part, element.part.offset), {element.value}};
  }

  Line operator()(const expr::Constant&) const { return {}; }
  Line operator()(const expr::AddressConstant& node) const { return {address(node)}; }
  Line operator()(const expr::LocalRef& node) const { return {local(node.local)}; }
  Line operator()(const expr::GlobalRef& node) const { return {global(node.global)}; }
  Line operator()(const expr::Dereference& node) const { return {"dereference", {node.pointer}}; }
  Line operator()(const expr::MemberAccess& node) const { return {member(node.member), {node.record}}; }
  Line operator()(const expr::AddressOf& node) const { return {"address", {node.object}}; }
  Line operator()(const expr::Cast& node) const { return {"cast", {node.operand}}; }
  Line operator()(const expr::Unary& node) const { return {op(node.op), {node.operand}}; }
  Line operator()(const expr::Binary& node) const { return {op(node.op), {node.left, node.right}}; }
  Line operator()(const expr::Logical& node) const {
    return {node.is_and ? "&&" : "||", {node.left, node.right}};
  }
  Line operator()(const expr::Pair& node) const { return {"pair", {node.low, node.high}}; }
  Line operator()(const expr::Fence& node) const { return {op(node.op)}; }
  Line operator()(const expr::CompareSwap& node) const {
    return {"compare and swap", {node.address, node.expected, node.desired}};
  }
  Line operator()(const expr::Comma& node) const { return {"comma", {node.left, node.right}}; }
  Line operator()(const expr::Assign& node) const { return {"assign", {node.target, node.value}}; }

  Line operator()(const expr::Initialize& node) const {
    return with({"initialize " + local(node.local)}, tree_.elements[node.elements]);
  }
  Line operator()(const expr::Conditional& node) const {
    return {"conditional", {node.condition, node.if_true, node.if_false}};
  }
  Line operator()(const expr::Update& node) const {
    return {(node.yields_old_value ? "postfix " : "update ") + op(node.op), {node.target, node.operand}};
  }
  Line operator()(const expr::Call& node) const {
    return with({"call", {node.callee}}, tree_.arguments[node.arguments]);
  }
  Line operator()(const expr::Statements& node) const {
    return {"statements", {node.body, node.result, node.cleanup}};
  }
  Line operator()(const expr::Intrinsic& node) const {
    using enum expr::Intrinsic::Kind;
    if (node.kind == trap) return {"trap"};
    if (node.kind == frame_address) return {"frame address"};
    if (node.kind == set_jump) return {"setjmp", {node.operand}};
    if (node.kind == long_jump) return {"longjmp", {node.operand}};
    if (node.kind == likely || node.kind == unlikely) return {"expect", {node.operand}};
    return {node.kind == allocate          ? "alloca"
            : node.kind == start_arguments ? "va_start"
                                           : "va_arg",
            {node.operand}};
  }

  Line operator()(const stmt::Block& node) const { return with({"block"}, tree_.items[node.items]); }
  Line operator()(const stmt::Evaluate& node) const { return {"evaluate", {node.expression}}; }
  Line operator()(const stmt::Label& node) const { return {label(node.label) + ":"}; }
  Line operator()(const stmt::Goto& node) const { return {"goto " + label(node.label), {node.exit}}; }
  Line operator()(const stmt::ComputedGoto& node) const { return {"goto", {node.address}}; }
  Line operator()(const stmt::Return& node) const { return {"return", {node.value}}; }
  Line operator()(const stmt::Allocate& node) const { return {"allocate " + local(node.array)}; }
  Line operator()(const stmt::Release&) const { return {"release"}; }

  Line operator()(const stmt::If& node) const {
    Line line{"if"};
    for (const stmt::Arm& arm : tree_.arms[node.arms]) {
      line.children.insert(line.children.end(), {arm.condition, arm.body});
    }
    line.children.emplace_back(node.otherwise);
    return line;
  }

  Line operator()(const stmt::Loop& node) const {
    const std::string labels =
        fmt::format(" break {} continue {}", label(node.break_label), label(node.continue_label));
    if (node.tests_first) return {"while" + labels, {node.condition, node.body, node.step}};
    return {"do" + labels, {node.body, node.condition}};
  }

  Line operator()(const stmt::Switch& node) const {
    std::string text = "switch break " + label(node.break_label);
    for (const stmt::Case& item : tree_.cases[node.cases]) {
      const std::string end = item.high == item.low ? "" : fmt::format(" ... {}", item.high);
      text += fmt::format(", case {}{} {}", item.low, end, label(item.label));
    }
    if (node.default_label != LabelId::none) text += ", default " + label(node.default_label);
    return {text, {node.value, node.body}};
  }

 private:
  std::string name(Name own, std::string_view kind, std::uint32_t number) const {
    return own == no_name ? fmt::format("{}.{}", kind, number) : std::string(program_.names.text(own));
  }
  std::string label(LabelId id) const { return name(tree_.labels[id].name, "label", index(id)); }
  std::string member(MemberId id) const { return "." + name(types_[id].name, "member", index(id)); }
  static std::string op(ir::Op shown) { return std::string(info(shown).name); }

  std::string number(ir::Bits bits, Type shown) const {
    const TypeInfo& info = types_[shown];
    if (info.is_floating()) return fmt::format("{}", static_cast<double>(ir::float_value(info.scalar, bits)));
    return info.is_signed ? std::to_string(static_cast<std::int64_t>(bits.low))
                          : std::to_string(zero_extend(bits.low, info.bit_width()));
  }

  static Line with(Line line, const auto& more_children) {
    for (const auto& child : more_children) line.children.emplace_back(child);
    return line;
  }

  const Program& program_;
  const Tree& tree_;
  const TypeTable& types_;
};

bool is_absent(const Item& item) {
  const auto* expression = std::get_if<ExprId>(&item);
  const auto* statement = std::get_if<StmtId>(&item);
  return (expression && *expression == ExprId::none) || (statement && *statement == StmtId::none);
}

/// A long chain of operators would make the text quadratic, so great depths are given as numbers.
std::string indentation(std::size_t depth) {
  constexpr std::size_t deepest = 50;
  const std::string spaces(2 * std::min(depth, deepest), ' ');
  return depth > deepest ? fmt::format("{}[{}] ", spaces, depth) : spaces;
}

}  // namespace

void TreePrinter::take(const FunctionDefinition& definition) {
  const Describer describe(program_);
  text_ +=
      fmt::format("function {} {}\n", describe.global(definition.global), describe.type(definition.type));
  for (const LocalId id : definition.parameters) {
    text_ += fmt::format("  parameter {} {}\n", describe.local(id), describe.type(program_.tree[id].type));
  }
  std::vector<std::pair<Item, std::size_t>> pending{{definition.body, 1}};
  while (!pending.empty()) {
    const auto [item, depth] = pending.back();
    pending.pop_back();
    if (is_absent(item)) continue;
    const Line line = std::visit(describe, item);
    text_ += indentation(depth) + line.text + "\n";
    for (auto child = line.children.rbegin(); child != line.children.rend(); ++child) {
      pending.emplace_back(*child, depth + 1);
    }
  }
}

std::string TreePrinter::finish() {
  const Describer describe(program_);
  for (std::size_t number = 0; number < program_.globals.size(); ++number) {
    const auto id = static_cast<GlobalId>(number);
    const Global& object = program_.globals[id];
    if (object.kind != GlobalKind::object || !object.is_defined) continue;
    text_ += fmt::format("object {} {}\n", describe.global(id), describe.type(object.type));
    if (!object.image.bytes().empty()) text_ += "  bytes " + Describer::quoted(object.image.bytes()) + "\n";
    for (const Image::Address& address : object.image.addresses()) {
      text_ += fmt::format("  {} at {}\n", describe.address(address.target), address.offset);
    }
  }
  return std::move(text_);
}

}  // namespace tessera::c
