// Builds nodes exactly as they are written. The verifier, not this reader, checks their types.
#include <algorithm>
#include <bit>
#include <span>

#include "ir/text/reader.hpp"
#include "ir/text/spellings.hpp"
#include "ir/typing.hpp"

namespace tessera::ir::text {
namespace {

/// The names of one kind in a function.
template <class Id>
class Scope {
 public:
  explicit Scope(const TermReader& reader) : reader_(reader) {}

  void define(const Term& name, Id id) {
    if (!ids_.emplace(name.head.text, id).second) reader_.fail(name, "{} is defined twice", name.head.text);
  }

  Id operator[](const Term& name) const {
    const auto entry = ids_.find(name.head.text);
    if (entry == ids_.end()) reader_.fail(name, "{} is not defined", name.head.text);
    return entry->second;
  }

 private:
  const TermReader& reader_;
  std::unordered_map<std::string_view, Id> ids_;
};

/// The others have a syntax of their own.
bool is_written_plainly(Op op) {
  if (op == Op::fence || op == Op::light_fence || op == Op::barrier) return true;
  if (op == Op::trap || op == Op::cold || op == Op::stack_save || op == Op::jump_indirect) return true;
  return info(op).operand_count > 0 && !has(op, terminator) && !has(op, has_list) && op != Op::set;
}

class FunctionReader {
 public:
  explicit FunctionReader(TermReader& reader) : reader_(reader), pointer_(reader.module().layout.pointer) {}

  IdVector<Value, Location> read(const Line& item) {
    const Term& header = item.terms[1];
    function_.symbol = reader_.symbol(header);
    declare_blocks(item);
    read_header(header);
    for (const Line& line : item.body) {
      if (line.is_label) {
        start_block(line.terms.front());
      } else if (!line.values.empty()) {
        read_assignment(line);
      } else {
        read_statement(line);
      }
    }
    if (is_open()) {
      reader_.fail(item.body.empty() ? header : item.body.back().terms.front(),
                   "the function must end with a terminator, such as 'ret'");
    }
    function_.blocks[function_.order.back()].end = function_.nodes.size();
    reader_.module().functions.push_back(std::move(function_));
    return std::move(locations_);
  }

 private:
  void declare_blocks(const Line& item) {
    function_.order.push_back(function_.blocks.add({}));
    labels_.push_back(&item.terms[1]);
    for (const Line& line : item.body) {
      if (!line.is_label) continue;
      const Term& label = reader_.expect(line.terms.front(), TokenKind::word, "the name of a block");
      if (line.terms.size() > 1 || label.results.size() > 1) {
        reader_.fail(label, "expected one name before the ':'");
      }
      blocks_.define(label, function_.blocks.add({}));
      labels_.push_back(&label);
    }
  }

  void read_header(const Term& header) {
    Signature signature;
    for (const Term& parameter : header.operands) {
      if (accept_ellipsis(parameter, signature)) continue;
      signature.parameters.push_back(reader_.passed(reader_.annotation(parameter, "a type")));
      add_parameter(parameter, signature.parameters.back().type);
    }
    for (const Term& result : header.results) signature.results.push_back(reader_.passed(result));
    function_.signature = reader_.module().signatures.intern(signature);
  }

  bool accept_ellipsis(const Term& term, Signature& signature) const {
    if (!term.is(TokenKind::ellipsis)) return false;
    if (signature.is_variadic()) reader_.fail(term, "there can be only one '...'");
    signature.fixed_count = signature.parameters.size();
    return true;
  }

  void add_parameter(const Term& name, Type type) {
    reader_.expect(name, TokenKind::value, "a parameter, such as %name");
    values_.define(name, append(name, {.op = Op::parameter, .type = type}));
  }

  Type parameter_type(const Term& parameter) const {
    return reader_.type(reader_.annotation(parameter, "a type"));
  }

  /// An open block falls through.
  void start_block(const Term& label) {
    const BlockId block = blocks_[label];
    if (is_open()) append_with_list(label, {.op = Op::jump, .in = {index(block)}}, {});
    function_.blocks[function_.order.back()].end = function_.nodes.size();
    function_.blocks[block].first = function_.nodes.size();
    function_.order.push_back(block);
    if (!label.results.empty()) function_.blocks[block].symbol = reader_.symbol(label.results.front());
    for (const Term& parameter : label.operands) add_parameter(parameter, parameter_type(parameter));
  }

  bool is_open() const {
    const bool is_empty = function_.blocks[function_.order.back()].first == function_.nodes.size();
    return is_empty || !has(function_.nodes.back().op, terminator);
  }

  void read_assignment(const Line& line) {
    const Term& first = line.terms.front();
    if (line.values.size() > 1) reader_.fail(line.values[1], "expected one value after the '='");
    if (first.is(TokenKind::variable) && line.terms.size() == 1) {
      const VariableId variable = variables_[first];
      const Type type = function_.variables[variable];
      append(
          first,
          {.op = Op::set, .source = type, .in = {index(read_value(line.values[0], type)), index(variable)}});
      return;
    }
    const std::uint32_t value = index(read_value(line.values[0], Type::none));
    const bool has_value = function_.nodes[Value{value}].type != Type::none;
    const std::size_t count = has_value ? std::max<std::size_t>(1, line.values[0].results.size()) : 0;
    if (line.terms.size() != count) {
      reader_.fail(first, "there are {} names for {} results", line.terms.size(), count);
    }
    for (std::uint32_t position = 0; position < count; ++position) {
      values_.define(reader_.expect(line, position, TokenKind::value, "a name, such as %name"),
                     Value{value + position});
    }
  }

  void read_statement(const Line& line) {
    const Term& keyword = line.terms.front();
    const std::span<const Term> rest = std::span(line.terms).subspan(1);
    const auto expect_terms = [&](bool are_right, std::string_view form) {
      if (!are_right || keyword.has_parens) reader_.fail(keyword, "expected '{}'", form);
    };
    if (keyword.is("var")) {
      expect_terms(!rest.empty(), "var $NAME: TYPE, ...");
      for (const Term& name : rest) read_variable(name);
    } else if (keyword.is("slot")) {
      expect_terms(!rest.empty() && rest[0].is(TokenKind::slot), "slot &NAME size(N) align(N)");
      read_slot(rest[0], rest.subspan(1));
    } else if (keyword.is("at")) {
      expect_terms(rest.size() == 3, "at FILE, LINE, COLUMN");
      read_position(rest);
    } else if (keyword.is("jump")) {
      expect_terms(rest.size() == 1, "jump BLOCK(ARGUMENTS)");
      read_jump(keyword, rest[0]);
    } else if (keyword.is("branch")) {
      expect_terms(rest.size() == 3, "branch CONDITION, BLOCK, BLOCK");
      const Value condition = read_value(rest[0], Type::none);
      append(keyword,
             {.op = Op::branch, .in = {index(condition), index(target(rest[1])), index(target(rest[2]))}});
    } else if (keyword.is("switch")) {
      expect_terms(rest.size() >= 2, "switch VALUE, BLOCK, CASE: BLOCK, ...");
      read_switch(keyword, rest);
    } else if (keyword.is("ret")) {
      expect_terms(true, "ret VALUE, ...");
      read_return(keyword, rest);
    } else {
      read_value(keyword, Type::none);
      if (!rest.empty()) reader_.fail(rest.front(), "expected the end of the line");
    }
  }

  void read_variable(const Term& name) {
    reader_.expect(name, TokenKind::variable, "a name, such as $name");
    variables_.define(name, function_.variables.add(parameter_type(name)));
  }

  void read_slot(const Term& name, std::span<const Term> attributes) {
    Slot slot{0, 1};
    for (const Term& term : attributes) {
      if (!reader_.read_extent(term, slot.size, slot.alignment)) {
        reader_.fail(term, "expected size(N) or align(N)");
      }
    }
    slots_.define(name, function_.slots.add(slot));
  }

  void read_position(std::span<const Term> numbers) {
    const auto number = [&](unsigned at) {
      return static_cast<std::uint32_t>(reader_.count(numbers[at], Type::i32));
    };
    function_.positions.push_back({function_.nodes.next_id(), {number(0), number(1), number(2)}});
  }

  BlockId target(const Term& name) const {
    if (name.has_parens) reader_.fail(name, "only a 'jump' passes arguments to a block");
    return blocks_[name];
  }

  void read_jump(const Term& keyword, const Term& destination) {
    const BlockId block = blocks_[destination];
    const std::vector<Term>& parameters = labels_[block]->operands;
    reader_.expect_operands(destination, parameters.size());
    std::vector<Value> arguments;
    for (const Term& argument : destination.operands) {
      arguments.push_back(read_value(argument, parameter_type(parameters[arguments.size()])));
    }
    append_with_list(keyword, {.op = Op::jump, .in = {index(block)}}, arguments);
  }

  void read_switch(const Term& keyword, std::span<const Term> terms) {
    const Value value = read_value(terms[0], Type::none);
    const Type type = function_.nodes[value].type;
    if (!is_integer(type)) reader_.fail(terms[0], "'switch' needs an integer");
    const auto number = [&](const Term& term) {
      return static_cast<std::int64_t>(reader_.number(term, type).low);
    };

    std::vector<Case>& cases = function_.cases;
    cases.push_back({0, 0, target(terms[1])});
    const std::uint32_t start = cases.size();
    for (const Term& item : terms.subspan(2)) {
      const BlockId block = target(reader_.annotation(item, "a block"));
      if (item.is("range")) {
        reader_.expect_operands(item, 2);
        cases.push_back({number(item.operands[0]), number(item.operands[1]), block});
      } else {
        cases.push_back({number(item), number(item), block});
      }
    }
    std::sort(cases.begin() + start, cases.end(), [](const Case& a, const Case& b) { return a.low < b.low; });
    append(keyword, {.op = Op::multiway,
                     .in = {index(value), start, static_cast<std::uint32_t>(cases.size() - start)}});
  }

  void read_return(const Term& keyword, std::span<const Term> terms) {
    const auto results = reader_.module().signatures[function_.signature].results;
    if (terms.size() != results.size()) {
      reader_.fail(keyword, "the function has {} results, not {}", results.size(), terms.size());
    }
    std::vector<Value> values;
    for (const Term& term : terms) values.push_back(read_value(term, results[values.size()].type));
    append_with_list(keyword, {.op = Op::ret}, values);
  }

  /// `wanted` is the type that a bare number takes, if the place gives one.
  Value read_value(const Term& term, Type wanted) {
    if (!term.annotation.empty()) {
      reader_.fail(term.annotation.front(), "only an argument of a call takes a type after ':'");
    }
    return read_expression(term, wanted);
  }

  Value read_expression(const Term& term, Type wanted) {
    if (term.is("call")) return read_call(term);
    if (!term.results.empty()) reader_.fail(term.results.front(), "only a call has a '->'");
    if (term.is(TokenKind::number) || term.is("inf") || term.is("nan")) {
      if (wanted == Type::none) {
        reader_.fail(term, "the type of this number is unknown; write it as in i32({})", term.head.text);
      }
      return append_constant(term, wanted, reader_.number(term, wanted));
    }
    if (term.is(TokenKind::word)) {
      const auto constant = reader_.typed_constant(term);
      return constant ? append_constant(term, constant->first, constant->second) : read_operation(term);
    }

    reader_.expect_bare(term);
    switch (term.head.kind) {
      case TokenKind::value: return values_[term];
      case TokenKind::symbol:
        return append(term, {.op = Op::symbol, .type = pointer_, .in = {0, index(reader_.symbol(term))}});
      case TokenKind::slot:
        return append(term, {.op = Op::slot, .type = pointer_, .in = {0, index(slots_[term])}});
      case TokenKind::variable:
        return append(term, {.op = Op::get,
                             .type = function_.variables[variables_[term]],
                             .in = {0, index(variables_[term])}});
      default: reader_.fail(term, "expected a value");
    }
  }

  Value read_operation(const Term& term) {
    Node node = read_operator(term);
    const unsigned count = info(node.op).operand_count;
    reader_.expect_operands(term, count + (node.op == Op::va_aggregate));
    for (unsigned position = 0; position < count; ++position) {
      node.in.at(position) =
          index(read_value(term.operands[position], operand_type(node, position, pointer_)));
    }
    if (is_conversion(node.op)) node.source = function_.nodes[node.operand(0)].type;
    if (node.op == Op::va_aggregate) node.in[2] = index(reader_.aggregate(term.operands[2]));
    return append(term, node);
  }

  /// A name with suffixes, such as `load.i32.volatile`.
  Node read_operator(const Term& term) const {
    std::string_view rest = term.head.text;
    const auto take_part = [&] {
      const std::string_view part = rest.substr(0, rest.find('.'));
      rest.remove_prefix(std::min(rest.size(), part.size() + 1));
      return part;
    };
    const std::string_view name = take_part();
    const std::optional<Op> op = find_operator(name);
    if (!op || !is_written_plainly(*op)) reader_.fail(term, "there is no operator '{}' to apply here", name);

    Node node{.op = *op};
    if (info(*op).types == Types::address) {
      node.type = pointer_;
    } else if (info(*op).types != Types::nothing) {
      const std::optional<Type> type = reader_.find_type(take_part());
      if (!type) reader_.fail(term, "'{0}' needs a type, as in {0}.i32", name);
      (is_typed_by_operand(*op) ? node.source : node.type) = *type;
      if (is_comparison(*op)) node.type = Type::i32;
    }
    while (!rest.empty()) read_access(term, take_part(), node);
    return node;
  }

  void read_access(const Term& term, std::string_view suffix, Node& node) const {
    const bool touches_memory = has(node.op, reads) || has(node.op, writes);
    const std::uint64_t alignment =
        suffix.starts_with("align") ? parse_number(Type::i32, suffix.substr(5)).value_or(Bits{}).low : 0;
    if (node.op == Op::add && is_integer(node.type) && suffix == "exact") {
      node.in[2] = 1;
    } else if (touches_memory && suffix == "volatile") {
      node.access.is_volatile = true;
    } else if (touches_memory && suffix == "unaligned") {
      node.access.is_unaligned = true;
    } else if (touches_memory && std::has_single_bit(alignment)) {
      node.access.log_alignment = std::countr_zero(alignment);
    } else {
      reader_.fail(term, "'{}' cannot have the suffix '.{}'", info(node.op).name, suffix);
    }
  }

  Value read_call(const Term& term) {
    if (term.operands.empty()) reader_.fail(term, "expected 'call(CALLEE, ARGUMENTS) -> RESULTS'");
    const Value callee = read_value(term.operands.front(), pointer_);
    Signature signature;
    std::vector<Value> list;
    for (const Term& argument : std::span(term.operands).subspan(1)) {
      if (accept_ellipsis(argument, signature)) continue;
      Passed passed =
          argument.annotation.empty() ? Passed{Type::none} : reader_.passed(argument.annotation.front());
      list.push_back(read_expression(argument, passed.type));
      if (passed.type == Type::none) passed.type = function_.nodes[list.back()].type;
      signature.parameters.push_back(passed);
    }
    for (const Term& result : term.results) {
      signature.results.push_back(reader_.passed(result));
      if (result.is(TokenKind::aggregate)) list.push_back(read_value(reader_.only_operand(result), pointer_));
    }

    function_.lists.push_back(static_cast<Value>(reader_.module().signatures.intern(signature)));
    const bool gives_scalars = !signature.results.empty() && !signature.returns_aggregate();
    const Type type = gives_scalars ? signature.results[0].type : Type::none;
    const Value call = append_with_list(term, {.op = Op::call, .type = type, .in = {index(callee)}}, list);
    for (std::size_t position = 1; position < signature.results.size(); ++position) {
      append(term, {.op = Op::result, .type = signature.results[position].type});
    }
    return call;
  }

  Value append_constant(const Term& term, Type type, Bits bits) {
    std::uint64_t held = bits.low;
    if (bit_width(type) > 64) {
      held = function_.wide_constants.size();
      function_.wide_constants.push_back(bits);
    }
    const auto low = static_cast<std::uint32_t>(held);
    return append(term,
                  {.op = Op::constant, .type = type, .in = {0, low, static_cast<std::uint32_t>(held >> 32)}});
  }

  Value append_with_list(const Term& term, Node node, std::span<const Value> list) {
    node.in[1] = function_.lists.size();
    node.in[2] = list.size();
    function_.lists.insert(function_.lists.end(), list.begin(), list.end());
    return append(term, node);
  }

  Value append(const Term& term, const Node& node) {
    if (!is_open()) reader_.fail(term, "this follows a terminator, and needs a label before it");
    locations_.push_back(term.head.location);
    return function_.nodes.add(node);
  }

  TermReader& reader_;
  Type pointer_;
  Function function_;
  IdVector<Value, Location> locations_;
  IdVector<BlockId, const Term*> labels_;
  Scope<Value> values_{reader_};
  Scope<VariableId> variables_{reader_};
  Scope<SlotId> slots_{reader_};
  Scope<BlockId> blocks_{reader_};
};

}  // namespace

IdVector<Value, Location> read_function(const Line& item, TermReader& reader) {
  return FunctionReader(reader).read(item);
}

}  // namespace tessera::ir::text
