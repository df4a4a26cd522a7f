#include "frontend/c/lower/calls.hpp"

#include "frontend/c/lower/expressions.hpp"

namespace tessera::c {

using ir::Value;

void CallLowering::push_argument(ExprId argument) {
  const Type type = type_of(argument);
  if (signatures_.is_omitted(type)) return expressions_.discard(argument);
  // The call reads an aggregate after the later arguments have run, and they may change an assigned object.
  const bool is_stable =
      !types_[type].is_composite() || tree_[argument].is<expr::Call>() || tree_.is_lvalue(argument);
  Value value = is_stable ? expressions_.aligned_value(argument) : expressions_.snapshot(argument);
  if (const Type carrier = signatures_.carrier(type); carrier != type) value = memory_.load({carrier, value});
  arguments_.push_back(value);
}

ir::SignatureId CallLowering::signature(Type function, List<ExprId> arguments) {
  if (types_[function].has_prototype && arguments.size == types_[function].length) {
    return signatures_.of(function);
  }
  argument_types_.clear();
  for (const ExprId argument : tree_.arguments[arguments]) argument_types_.push_back(type_of(argument));
  return signatures_.of_call(function, argument_types_);
}

Value CallLowering::call(const expr::Call& node, Value destination) {
  const Type function = info_of(node.callee).base;
  const Type result = types_[function].base;
  const bool is_direct = tree_[node.callee].is_constant();
  Value callee = is_direct ? Value::none : expressions_.value(node.callee);
  const std::size_t first = arguments_.size();
  for (const ExprId argument : tree_.arguments[node.arguments]) push_argument(argument);
  if (is_direct) callee = expressions_.value(node.callee);

  const bool is_aggregate = types_[result].is_composite();
  if (is_aggregate && destination == Value::none) destination = frame_.temporary(result).address;
  const Value value =
      builder_.call(signature(function, node.arguments), callee, std::span(arguments_).subspan(first),
                    signatures_.is_omitted(result) ? Value::none : destination);
  arguments_.resize(first);
  return is_aggregate ? destination : value;
}

Value CallLowering::fetch(Type type, Value list) {
  if (types_[type].is_scalar()) return builder_.va_next(types_[type].scalar, list);
  const Value destination = frame_.temporary(type).address;
  if (const Type carrier = signatures_.carrier(type); carrier != type) {
    memory_.store({carrier, destination}, fetch(carrier, list));
  } else if (!signatures_.is_omitted(type)) {
    builder_.va_aggregate(signatures_.aggregate(type), list, destination);
  }
  return destination;
}

Value CallLowering::intrinsic(const expr::Intrinsic& node, Type type) {
  using enum expr::Intrinsic::Kind;
  switch (node.kind) {
    case allocate: return builder_.allocate(expressions_.value(node.operand), types_.greatest_alignment());
    case next_argument: return fetch(type, expressions_.value(node.operand));
    case start_arguments: builder_.va_begin(expressions_.value(node.operand)); break;
    case likely:
    case unlikely: return expressions_.value(node.operand);
    case frame_address: return builder_.address_of(builder_.new_slot(1, types_.greatest_alignment()));
    case set_jump: {
      // The buffer has only five words, so it points to the room.
      const Value room =
          builder_.address_of(builder_.new_slot(ir::landing_room.size, ir::landing_room.alignment));
      builder_.store(expressions_.value(node.operand), room);
      return builder_.resize(types_[type].scalar, builder_.landing(room), false);
    }
    case long_jump: {
      const Value room = builder_.load(builder_.pointer_type(), expressions_.value(node.operand));
      builder_.jump_out(room, builder_.integer(builder_.pointer_type(), 1));
      break;
    }
    case trap: builder_.trap(); break;
  }
  return Value::none;
}

}  // namespace tessera::c
