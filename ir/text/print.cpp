#include <fmt/format.h>

#include <algorithm>

#include "ir/text/spellings.hpp"
#include "ir/text/syntax.hpp"
#include "ir/text/text.hpp"
#include "ir/typing.hpp"

namespace tessera::ir {
namespace text {
namespace {

using Texts = std::vector<std::string>;

std::string joined(const Texts& texts) {
  return fmt::format("{}", fmt::join(texts, ", "));
}

std::string symbol_text(const Module& module, SymbolId id) {
  const std::string& name = module.symbols[id].name;
  if (name.empty()) return fmt::format("@{}", index(id));
  const bool is_plain = !is_anonymous(name) && std::all_of(name.begin(), name.end(), is_name_character);
  return '@' + (is_plain ? name : print_string(name));
}

std::string passed_text(const Passed& passed) {
  switch (passed.passing) {
    case Passing::sign_extended: return fmt::format("{}.sext", name(passed.type));
    case Passing::zero_extended: return fmt::format("{}.zext", name(passed.type));
    case Passing::aggregate: return fmt::format("#{}", index(passed.aggregate));
    case Passing::static_link: return "link";
    default: return std::string(name(passed.type));
  }
}

std::string results_text(const Signature& signature) {
  Texts results;
  for (const Passed& result : signature.results) results.push_back(passed_text(result));
  if (results.empty()) return "";
  return results.size() == 1 ? " -> " + results[0] : " -> (" + joined(results) + ")";
}

void insert_ellipsis(const Signature& signature, Texts& parameters) {
  if (signature.is_variadic()) parameters.insert(parameters.begin() + signature.fixed_count, "...");
}

/// Prints a value inside its only user wherever reading that back puts the nodes in the same order.
class FunctionPrinter {
 public:
  FunctionPrinter(const Module& module, const Function& function, std::string& text)
      : module_(module),
        function_(function),
        text_(text),
        facts_(function.nodes.size()),
        block_numbers_(function.blocks.size()) {}

  void print() {
    find_trees();
    for (std::uint32_t number = 0; number < function_.order.size(); ++number) {
      block_numbers_[function_.order[number]] = number;
    }
    print_header();
    for (const BlockId block : function_.order) print_block(block);
    text_ += "}\n";
  }

 private:
  struct Facts {
    std::uint32_t uses = 0;
    const Position* position = nullptr;  ///< If a mark starts here.
    bool is_nested = false;
  };

  void find_trees() {
    for (const Node& node : function_.nodes) {
      function_.for_each_operand(node, [&](Value operand) { ++facts_[operand].uses; });
    }
    for (const PositionMark& mark : function_.positions) facts_[mark.first].position = &mark.position;
    for (std::uint32_t end = function_.nodes.size(); end > 0;) end = index(nest_operands(Value{end - 1}, 0));
  }

  /// Gives the first node of the tree.
  Value nest_operands(Value root, unsigned depth) {
    constexpr unsigned depth_limit = 5;
    std::vector<Value> operands;
    function_.for_each_operand(function_.nodes[root], [&](Value operand) { operands.push_back(operand); });
    Value first = root;
    for (auto operand = operands.rbegin(); operand != operands.rend() && depth < depth_limit; ++operand) {
      const Op op = function_.nodes[*operand].op;
      const bool is_adjacent = index(*operand) + 1 == index(first) && !facts_[first].position;
      if (!is_adjacent || facts_[*operand].uses > 1 || op == Op::parameter || op == Op::result) continue;
      facts_[*operand].is_nested = true;
      first = nest_operands(*operand, depth + 1);
    }
    return first;
  }

  void print_header() {
    const Signature& signature = module_.signatures[function_.signature];
    Texts parameters;
    for (const Passed& parameter : signature.parameters) {
      parameters.push_back(fmt::format("%{}: {}", parameters.size(), passed_text(parameter)));
    }
    insert_ellipsis(signature, parameters);
    text_ += fmt::format("\nfunction {}({}){} {{\n", symbol_text(module_, function_.symbol),
                         joined(parameters), results_text(signature));
    for (std::uint32_t id = 0; id < function_.variables.size(); ++id) {
      text_ += fmt::format("  var ${}: {}\n", id, name(function_.variables[VariableId{id}]));
    }
    for (std::uint32_t id = 0; id < function_.slots.size(); ++id) {
      const Slot& slot = function_.slots[SlotId{id}];
      text_ += fmt::format("  slot &{} size({}) align({})\n", id, slot.size, slot.alignment);
    }
  }

  void print_block(BlockId id) {
    const Block& block = function_.blocks[id];
    if (id != function_.order.front()) print_label(id);
    for (std::uint32_t at = block.first; at < block.end; ++at) {
      const Value value{at};
      const Op op = function_.nodes[value].op;
      if (const Position* position = facts_[value].position) {
        text_ += fmt::format("  at {}, {}, {}\n", position->file, position->line, position->column);
      }
      if (facts_[value].is_nested || op == Op::parameter || op == Op::result) continue;
      text_ += fmt::format("  {}{}\n", names_text(value), node_text(function_.nodes[value]));
    }
  }

  void print_label(BlockId id) {
    const Block& block = function_.blocks[id];
    Texts parameters;
    for (std::uint32_t at = block.first; function_.nodes[Value{at}].op == Op::parameter; ++at) {
      parameters.push_back(fmt::format("%{}: {}", at, name(function_.nodes[Value{at}].type)));
    }
    text_ += block_text(id, parameters);
    if (block.symbol != SymbolId::none) text_ += " -> " + symbol_text(module_, block.symbol);
    text_ += ":\n";
  }

  std::string block_text(BlockId block, const Texts& arguments = {}) const {
    return fmt::format("b{}{}", block_numbers_[block],
                       arguments.empty() ? "" : '(' + joined(arguments) + ')');
  }

  /// What stands before the `=`, if a result is used.
  std::string names_text(Value first) const {
    if (function_.nodes[first].type == Type::none) return "";
    Texts names;
    std::uint32_t uses = 0;
    for (std::uint32_t at = index(first); names.empty() || function_.nodes[Value{at}].op == Op::result;
         ++at) {
      names.push_back(fmt::format("%{}", at));
      uses += facts_[Value{at}].uses;
    }
    return uses > 0 ? joined(names) + " = " : "";
  }

  /// `is_typed` says whether its place gives a bare number its type.
  std::string value_text(Value value, bool is_typed) const {
    const Node& node = function_.nodes[value];
    if (!facts_[value].is_nested) return fmt::format("%{}", index(value));
    return node.op == Op::constant ? constant_text(node, is_typed) : node_text(node);
  }

  std::string constant_text(const Node& node, bool is_typed) const {
    const Bits bits = function_.bits_of(node);
    const std::optional<std::string> number = print_number(node.type, bits);
    if (!number) return fmt::format("{}.bits({})", name(node.type), print_encoding(bits));
    return is_typed ? *number : fmt::format("{}({})", name(node.type), *number);
  }

  Texts list_texts(const Node& node) const {
    Texts texts;
    for (const Value value : function_.list(node)) texts.push_back(value_text(value, true));
    return texts;
  }

  std::string node_text(const Node& node) const {
    switch (node.op) {
      case Op::constant: return constant_text(node, false);
      case Op::symbol: return symbol_text(module_, node.symbol());
      case Op::slot: return fmt::format("&{}", index(node.slot()));
      case Op::get: return fmt::format("${}", index(node.variable()));
      case Op::set: return fmt::format("${} = {}", index(node.variable()), value_text(node.operand(0), true));
      case Op::call: return call_text(node);
      case Op::jump: return "jump " + block_text(node.jump_target(), list_texts(node));
      case Op::branch:
        return fmt::format("branch {}, {}, {}", value_text(node.operand(0), false),
                           block_text(node.if_true()), block_text(node.if_false()));
      case Op::multiway: return switch_text(node);
      case Op::ret: return node.list_size() == 0 ? "ret" : "ret " + joined(list_texts(node));
      default: return operation_text(node);
    }
  }

  std::string operation_text(const Node& node) const {
    const OperatorInfo& op = info(node.op);
    std::string text(op.name);
    if (op.types != Types::nothing && op.types != Types::address) {
      text.append(".").append(name(node.operator_type()));
    }
    if (node.is_exact()) text += ".exact";
    if (node.access.is_volatile) text += ".volatile";
    if (node.access.is_unaligned) text += ".unaligned";
    if (node.access.log_alignment > 0) text += fmt::format(".align{}", node.access.alignment());

    Texts operands;
    for (unsigned position = 0; position < op.operand_count; ++position) {
      const bool is_typed =
          !is_conversion(node.op) && operand_type(node, position, module_.layout.pointer) != Type::none;
      operands.push_back(value_text(node.operand(position), is_typed));
    }
    if (node.op == Op::va_aggregate) operands.push_back(fmt::format("#{}", index(node.aggregate())));
    return operands.empty() ? text : text + '(' + joined(operands) + ')';
  }

  std::string call_text(const Node& node) const {
    const Signature& signature = module_.signatures[function_.signature_of(node)];
    const std::span<const Value> list = function_.list(node);
    Texts operands;
    for (const Passed& parameter : signature.parameters) {
      const bool is_plain = parameter.passing == Passing::plain;
      operands.push_back(value_text(list[operands.size()], !is_plain));
      if (!is_plain) operands.back() += ": " + passed_text(parameter);
    }
    insert_ellipsis(signature, operands);
    operands.insert(operands.begin(), value_text(node.operand(0), true));
    const std::string text = "call(" + joined(operands) + ')' + results_text(signature);
    return signature.returns_aggregate() ? text + '(' + value_text(list.back(), true) + ')' : text;
  }

  std::string switch_text(const Node& node) const {
    std::string text = fmt::format("switch {}, {}", value_text(node.operand(0), false),
                                   block_text(function_.default_of(node)));
    for (const Case& item : function_.cases_of(node)) {
      const std::string values = item.low == item.high ? std::to_string(item.low)
                                                       : fmt::format("range({}, {})", item.low, item.high);
      text += fmt::format(",\n    {}: {}", values, block_text(item.target));
    }
    return text;
  }

  const Module& module_;
  const Function& function_;
  std::string& text_;
  IdVector<Value, Facts> facts_;
  IdVector<BlockId, std::uint32_t> block_numbers_;
};

std::string layout_text(const DataLayout& layout) {
  std::string text =
      fmt::format("layout pointer({}) int({}) long({}) long_double({}) va_list{}({})", name(layout.pointer),
                  name(layout.c_int), name(layout.c_long), name(layout.long_double),
                  layout.va_list_is_array ? "_array" : "", layout.va_list_size);
  if (layout.big_endian) text += " big_endian";
  if (!layout.char_is_signed) text += " unsigned_char";
  if (!layout.wchar_is_signed) text += " unsigned_wchar";
  if (layout.unnamed_bit_fields_align) text += " unnamed_bit_fields_align";
  for (const Type type : value_types) {
    if (layout.alignment(type) == DataLayout().alignment(type)) continue;
    text += fmt::format(" align({}: {})", name(type), layout.alignment(type));
  }
  return text + '\n';
}

std::string aggregate_text(const Aggregate& aggregate, std::uint32_t id) {
  Texts fields;
  for (const Field& field : aggregate.fields) {
    fields.push_back(
        fmt::format("{}: {}", field.offset,
                    std::array<std::string_view, 3>{name(field.type), "ptr", "bit_field"}[field.kind]));
    if (field.count != 1) fields.back() += fmt::format("({})", field.count);
  }
  std::string attributes = aggregate.has_union ? " union" : "";
  if (aggregate.is_opaque) attributes += " opaque";
  if (aggregate.is_complex) attributes += " complex";
  if (aggregate.inner_alignment != 0)
    attributes += fmt::format(" member_align({})", aggregate.inner_alignment);
  return fmt::format("aggregate #{} size({}) align({}){}{}{}\n", id, aggregate.size, aggregate.alignment,
                     attributes, fields.empty() ? "" : " = ", joined(fields));
}

/// Every symbol is declared, in order, so that each keeps its number.
std::string declarations_text(const Module& module) {
  std::vector<bool> is_defined(module.symbols.size());
  for (const Data& data : module.data) is_defined[index(data.symbol)] = true;
  for (const Function& function : module.functions) is_defined[index(function.symbol)] = true;

  std::string text;
  for (std::uint32_t id = 0; id < module.symbols.size(); ++id) {
    const Symbol& symbol = module.symbols[SymbolId{id}];
    const bool is_imported =
        !is_defined[id] && symbol.alias_of == SymbolId::none && symbol.linkage != Linkage::internal;
    text += (is_imported ? "import " : "declare ") + symbol_text(module, SymbolId{id});
    if (symbol.kind != SymbolKind::function) text += symbol.kind == SymbolKind::data ? " data" : " label";
    if (symbol.linkage == Linkage::external && !is_imported) text += " export";
    if (symbol.linkage == Linkage::weak) text += " weak";
    if (symbol.is_hidden) text += " hidden";
    if (symbol.returns_twice) text += " returns_twice";
    if (symbol.never_returns) text += " never_returns";
    if (symbol.is_kept) text += " kept";
    if (symbol.is_thread_local) text += " thread_local";
    if (!symbol.section.empty()) text += " section(" + print_string(symbol.section) + ")";
    if (symbol.code_alignment != 1) text += fmt::format(" align({})", symbol.code_alignment);
    if (symbol.alias_of != SymbolId::none) text += " alias(" + symbol_text(module, symbol.alias_of) + ")";
    text += std::array{"", " inline", " always_inline", " never_inline"}[index(symbol.inlining)];
    text += '\n';
  }
  return text;
}

std::string data_text(const Module& module, const Data& data) {
  constexpr std::size_t bytes_per_line = 64;
  Texts contents;
  std::uint64_t offset = 0;
  const auto print_up_to = [&](std::uint64_t end) {
    for (const std::uint64_t known = std::min<std::uint64_t>(end, data.bytes.size()); offset < known;) {
      const std::string_view part =
          std::string_view(data.bytes).substr(offset, std::min(bytes_per_line, known - offset));
      contents.push_back(print_string(part));
      offset += part.size();
    }
    if (offset < end) contents.push_back(fmt::format("zeros({})", end - offset));
  };
  for (const DataAddress& address : data.addresses) {
    print_up_to(address.offset);
    contents.push_back(symbol_text(module, address.symbol));
    if (address.addend != 0) contents.back() += fmt::format("({})", address.addend);
    offset = address.offset + byte_width(module.layout.pointer);
  }
  // An empty string says that the bytes reach to the end of the last address.
  if (!data.addresses.empty() && offset == data.bytes.size()) contents.emplace_back("\"\"");
  print_up_to(data.bytes.size());

  const std::string_view start = contents.empty() ? "" : contents.size() == 1 ? " = " : " =\n  ";
  return fmt::format("data {} size({}) align({}){}{}{}\n", symbol_text(module, data.symbol), data.size,
                     data.alignment, data.is_constant ? " constant" : "", start,
                     fmt::join(contents, ",\n  "));
}

}  // namespace
}  // namespace text

std::string print_function(const Function& function, const Module& module) {
  std::string out;
  text::FunctionPrinter(module, function, out).print();
  return out;
}

std::string print_module(const Module& module) {
  std::string out = fmt::format("tir {}\n{}", text_version, text::layout_text(module.layout));
  for (const std::string& path : module.source_files) out += "source " + text::print_string(path) + '\n';
  for (std::uint32_t id = 0; id < module.aggregates.size(); ++id) {
    out += text::aggregate_text(module.aggregates[AggregateId{id}], id);
  }
  out += '\n' + text::declarations_text(module);
  if (!module.data.empty()) out += '\n';
  for (const Data& data : module.data) out += text::data_text(module, data);
  for (const Function& function : module.functions) text::FunctionPrinter(module, function, out).print();
  return out;
}

}  // namespace tessera::ir
