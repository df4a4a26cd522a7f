#include "ir/verify_function.hpp"

#include <bit>

#include "ir/dominators.hpp"
#include "ir/typing.hpp"

namespace tessera::ir {
namespace {

/// Checks the shape of the blocks first, then each node, and last dominance, which relies on both.
class FunctionChecker : Checker {
 public:
  FunctionChecker(const Module& module, const Function& function, const std::vector<bool>& is_defined)
      : Checker(module),
        function_(function),
        is_defined_(is_defined),
        pointer_(module.layout.pointer),
        is_listed_(function.blocks.size()) {
    place_.symbol = function.symbol;
  }

  void check() {
    check_declarations();
    for (const BlockId block : function_.order) check_block(block);
    place_.node = Value::none;
    require(block_of_.size() == function_.nodes.size(), "some nodes belong to no block");
    check_entry();
    for_each_node([&](const Node& node) { check_node(node); });
    check_dominance();
  }

 private:
  template <class Check>
  void for_each_node(Check check_one) {
    for (std::uint32_t at = 0; at < function_.nodes.size(); ++at) {
      place_.node = Value{at};
      check_one(function_.nodes[place_.node]);
    }
  }

  const Signature& signature(SignatureId id) const {
    require(index(id) < module_.signatures.size(), "signature {} does not exist", index(id));
    check_signature(module_.signatures[id]);
    return module_.signatures[id];
  }

  void check_declarations() const {
    const Signature& own = signature(function_.signature);
    require(!own.is_variadic() || own.fixed_count == own.parameters.size(), "parameters follow its '...'");
    require(!function_.order.empty(), "it has no blocks");
    for (const Type type : function_.variables) {
      require(type != Type::none && index(type) < type_count, "a variable has no type");
    }
    for (const Slot& slot : function_.slots) {
      require(std::has_single_bit(slot.alignment), "a slot's alignment of {} is no power of two",
              slot.alignment);
    }
    std::uint32_t next = 0;
    for (const PositionMark& mark : function_.positions) {
      require(index(mark.first) >= next && index(mark.first) < function_.nodes.size(),
              "its positions are not sorted, or belong to no node");
      require(mark.position.line == 0 || mark.position.file < module_.source_files.size(),
              "a position names source file {}, which does not exist", mark.position.file);
      next = index(mark.first) + 1;
    }
  }

  void check_block(BlockId id) {
    require(index(id) < function_.blocks.size() && !is_listed_[index(id)],
            "block {} does not exist or is listed twice", index(id));
    is_listed_[index(id)] = true;
    const Block& block = function_.blocks[id];
    require(block.first == block_of_.size() && block.first < block.end && block.end <= function_.nodes.size(),
            "block {} is empty, or does not start where the one before it ends", index(id));

    bool is_in_parameters = true;
    for (std::uint32_t at = block.first; at < block.end; ++at) {
      place_.node = block_of_.add(id);
      const Node& node = function_.nodes[place_.node];
      require(
          index(node.op) < operator_count && index(node.type) < type_count && index(node.source) < type_count,
          "unknown operator or type");
      require(is_in_parameters || node.op != Op::parameter,
              "a parameter must stand at the start of its block");
      is_in_parameters = node.op == Op::parameter;
      require(has(node.op, terminator) || at + 1 < block.end, "the block does not end with a terminator");
      require(!has(node.op, terminator) || at + 1 == block.end, "a terminator stands before its block's end");
    }
    require(block.symbol == SymbolId::none || parameters_of(id).empty(),
            "a block whose address is taken cannot have parameters");
  }

  std::span<const Node> parameters_of(BlockId block) const {
    const Node* const first = function_.nodes.data() + function_.blocks[block].first;
    const Node* end = first;
    while (end->op == Op::parameter) ++end;
    return {first, end};
  }

  void check_entry() const {
    const BlockId entry = function_.order.front();
    require(function_.blocks[entry].symbol == SymbolId::none, "the address of its entry block is taken");
    const std::span<const Node> parameters = parameters_of(entry);
    const auto& declared = module_.signatures[function_.signature].parameters;
    require(std::equal(parameters.begin(), parameters.end(), declared.begin(), declared.end(),
                       [](const Node& node, const Passed& passed) { return node.type == passed.type; }),
            "the parameters of its entry block differ from those of its signature");
  }

  void check_node(const Node& node) {
    const OperatorInfo& op = info(node.op);
    require(!has(node.op, tree_only), "'{}' belongs to the back end", op.name);
    check_types(node);
    for (unsigned position = 0; position < op.operand_count; ++position) {
      check_operand(node, node.operand(position), operand_type(node, position, pointer_), "operand",
                    position);
    }
    if (has(node.op, has_list)) {
      require(std::uint64_t{node.list_start()} + node.list_size() <= function_.lists.size(),
              "the list of '{}' is out of range", op.name);
    }
    require((node.op == Op::result) == (pending_results_ > 0),
            "a call must be followed by one 'result' for each result after its first");
    if (node.op == Op::result) --pending_results_;
    check_details(node);
  }

  void check_types(const Node& node) const {
    const OperatorInfo& op = info(node.op);
    const Type type = node.operator_type();
    if (is_conversion(node.op)) {
      return require(accepts(node.op, type, node.source), "'{}' cannot convert {} to {}", op.name,
                     name(node.source), name(type));
    }
    require(accepts(node.op, type) && (op.types != Types::address || type == pointer_),
            "'{}' does not exist for the type {}", op.name, name(type));
    if (is_typed_by_operand(node.op)) {
      const Type result = is_comparison(node.op) ? Type::i32 : Type::none;
      require(node.type == result, "the result of '{}' must have the type {}", op.name, name(result));
    } else {
      require(node.source == Type::none, "'{}' has no source type", op.name);
    }
  }

  /// `wanted` is `none` if any integer will do.
  void check_operand(const Node& user, Value value, Type wanted, std::string_view role,
                     unsigned position) const {
    const std::string_view op = info(user.op).name;
    require(value < place_.node, "{} {} of '{}' does not stand before it", role, position + 1, op);
    const Type type = function_.nodes[value].type;
    require(wanted == Type::none ? is_integer(type) : type == wanted, "{} {} of '{}' has the type {}, not {}",
            role, position + 1, op, name(type), wanted == Type::none ? "an integer's" : name(wanted));
  }

  /// `wanted` holds nodes or `Passed`s. The list may have `extra` more values.
  template <class Typed>
  void check_list(const Node& node, const Typed& wanted, std::size_t extra = 0) const {
    const std::span<const Value> values = function_.list(node);
    require(values.size() == wanted.size() + extra, "'{}' passes {} values instead of {}", info(node.op).name,
            values.size(), wanted.size() + extra);
    for (unsigned position = 0; position < values.size(); ++position) {
      const Type type = position < wanted.size() ? wanted[position].type : pointer_;
      check_operand(node, values[position], type, "argument", position);
    }
  }

  void check_details(const Node& node) {
    switch (node.op) {
      case Op::constant: return check_constant(node);
      case Op::symbol: return check_use(node.symbol(), is_defined_);
      case Op::slot: return require(index(node.slot()) < function_.slots.size(), "the slot does not exist");
      case Op::get:
      case Op::set:
        require(index(node.variable()) < function_.variables.size(), "the variable does not exist");
        return require(function_.variables[node.variable()] == node.operator_type(),
                       "the variable has the type {}, not {}", name(function_.variables[node.variable()]),
                       name(node.operator_type()));
      case Op::call: return check_call(node);
      case Op::va_begin:
        return require(module_.signatures[function_.signature].is_variadic(),
                       "'va_start' needs a variadic function");
      case Op::va_aggregate:
        return require(index(node.aggregate()) < module_.aggregates.size(), "the aggregate does not exist");
      case Op::jump:
        check_target(node.jump_target());
        return check_list(node, parameters_of(node.jump_target()));
      case Op::multiway: check_cases(node); [[fallthrough]];
      case Op::branch:
        return function_.for_each_target(node, [&](BlockId target) {
          check_target(target);
          require(parameters_of(target).empty(), "only a 'jump' can lead to a block with parameters");
        });
      case Op::ret: return check_list(node, module_.signatures[function_.signature].results);
      default: return;
    }
  }

  void check_constant(const Node& node) const {
    const unsigned width = bit_width(node.type);
    if (width > 64) {
      return require(static_cast<std::uint64_t>(node.integer()) < function_.wide_constants.size(),
                     "the wide constant does not exist");
    }
    const bool fits = is_integer(node.type) ? fits_signed(node.integer(), width)
                                            : width == 64 || fits_unsigned(node.integer(), width);
    require(fits, "the constant has bits outside the type {}", name(node.type));
  }

  void check_call(const Node& node) {
    require(node.list_start() > 0, "the call has no signature");
    const Signature& called = signature(function_.signature_of(node));
    check_list(node, called.parameters, called.returns_aggregate());
    const std::size_t scalars = called.returns_aggregate() ? 0 : called.results.size();
    require(scalars > 0 || node.type == Type::none, "the call has a type, but no scalar result");
    for (std::uint32_t position = 0; position < scalars; ++position) {
      const Value result{index(place_.node) + position};
      require(index(result) < function_.nodes.size() &&
                  function_.nodes[result].type == called.results[position].type,
              "result {} of the call must have the type {}", position + 1,
              name(called.results[position].type));
    }
    pending_results_ = scalars > 0 ? scalars - 1 : 0;
  }

  void check_target(BlockId target) const {
    require(index(target) < is_listed_.size() && is_listed_[index(target)],
            "the target block is never started");
    require(target != function_.order.front(), "nothing may jump to the entry block");
  }

  void check_cases(const Node& node) const {
    require(node.list_start() > 0 &&
                std::uint64_t{node.list_start()} + node.list_size() <= function_.cases.size(),
            "the cases are out of range");
    const unsigned width = bit_width(function_.nodes[node.operand(0)].type);
    const Case* previous = nullptr;
    for (const Case& item : function_.cases_of(node)) {
      require(item.low <= item.high && fits_signed(item.low, width) && fits_signed(item.high, width),
              "the case from {} to {} is empty or does not fit the type", item.low, item.high);
      require(!previous || previous->high < item.low, "the case {} overlaps another, or is out of order",
              item.low);
      previous = &item;
    }
  }

  void check_dominance() {
    const Dominators dominators(function_);
    for_each_node([&](const Node& node) {
      function_.for_each_operand(node, [&](Value operand) {
        require(dominators.dominates(block_of_[operand], block_of_[place_.node]),
                "an operand of '{}' is not computed on every path to it", info(node.op).name);
      });
    });
  }

  const Function& function_;
  const std::vector<bool>& is_defined_;
  Type pointer_;
  std::vector<bool> is_listed_;
  IdVector<Value, BlockId> block_of_;
  std::size_t pending_results_ = 0;
};

}  // namespace

void check_function(const Module& module, const Function& function, const std::vector<bool>& is_defined) {
  FunctionChecker(module, function, is_defined).check();
}

}  // namespace tessera::ir
