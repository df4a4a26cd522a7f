#include "frontend/qbe/function.hpp"

#include <algorithm>

#include "support/bits.hpp"

namespace tessera::qbe {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

char letter_of(Type type) {
  if (is_float(type)) return type == Type::f32 ? 's' : 'd';
  return type == Type::i64 ? 'l' : 'w';
}

/// The type of the other kind and the same width.
Type counterpart_of(Type type) {
  if (is_float(type)) return ir::integer_type(byte_width(type));
  return type == Type::i32 ? Type::f32 : Type::f64;
}

bool is_signed(const Token& type) {
  return type.is(TokenKind::kw_sb) || type.is(TokenKind::kw_sh);
}

}  // namespace

void FunctionBuilder::build(const Body& body) {
  body_ = &body;
  enter();
  for (const LabelId id : body.order) build_block(id);
  out_.end_function();
}

ir::SignatureId FunctionBuilder::signature_of(const Instruction& instruction,
                                              std::span<const Operand> arguments) {
  ir::Signature signature;
  for (const Operand& argument : arguments)
    signature.parameters.push_back(definitions_.passed_as(*argument.prefix));
  if (instruction.type != nullptr) signature.results.push_back(definitions_.passed_as(*instruction.type));
  signature.fixed_count = instruction.fixed_count;
  return out_.module().signatures.intern(signature);
}

void FunctionBuilder::enter() {
  const std::span<const Operand> parameters = body_->operands_of(body_->heading);
  out_.begin_function(body_->symbol, signature_of(body_->heading, parameters));
  places_.clear();
  for (const Temporary& temporary : body_->temporaries)
    places_.add(
        {.variable = temporary.needs_variable ? out_.new_variable(temporary.type) : ir::VariableId::none});
  blocks_.assign(1, ir::BlockId::none);
  while (blocks_.size() < body_->labels.size()) blocks_.add(out_.new_block());

  unsigned position = 0;
  for (const Operand& parameter : parameters)
    assign(TemporaryId{parameter.id}, out_.parameter(position++), is_signed(*parameter.prefix));
}

void FunctionBuilder::build_block(LabelId id) {
  block_ = id;
  if (id != LabelId::start) out_.start(blocks_[id]);
  const Label& block = body_->labels[id];
  const Instruction* jump = nullptr;
  for (std::uint32_t at = block.first; at < block.end; ++at) {
    const Instruction& instruction = body_->instructions[at];
    if (instruction.word->operation().ends_block()) {
      jump = &instruction;
    } else if (const Value value = compute(instruction); value != Value::none) {
      assign(instruction.result, value, is_signed(*instruction.type));
    }
  }
  const std::vector<PhiInput>& inputs = body_->phi_inputs;
  for (auto input = std::ranges::lower_bound(inputs, id, {}, &PhiInput::from);
       input != inputs.end() && input->from == id; ++input) {
    assign(input->to, value_of(input->value, body_->temporaries[input->to].type));
  }
  if (jump != nullptr) build_jump(*jump);
}

void FunctionBuilder::build_jump(const Instruction& instruction) {
  const std::span<const Operand> operands = body_->operands_of(instruction);
  const auto target = [&](unsigned position) { return blocks_[LabelId{operands[position].id}]; };
  switch (instruction.word->operation().form) {
    case Form::jmp: return out_.jump(target(0));
    case Form::jnz: return out_.branch(value_of(operands[0], Type::i32), target(1), target(2));
    case Form::ret: return build_return(operands);
    default: return out_.trap();
  }
}

void FunctionBuilder::build_return(std::span<const Operand> operands) {
  if (body_->heading.type == nullptr) {
    if (!operands.empty()) words_.fail(operands[0].token->location, "this function has no return type");
    return out_.ret();
  }
  const ir::Passed result = definitions_.passed_as(*body_->heading.type);
  if (!operands.empty()) return out_.ret(value_of(operands[0], result.type));
  // Any value will do.
  const bool is_aggregate = result.passing == ir::Passing::aggregate;
  out_.ret(is_aggregate ? new_aggregate(result.aggregate) : out_.constant(result.type, {}));
}

Value FunctionBuilder::compute(const Instruction& instruction) {
  const Operation& operation = instruction.word->operation();
  const std::span<const Operand> operands = body_->operands_of(instruction);
  const Type type = instruction.type != nullptr ? type_of(*instruction.type) : Type::none;
  const auto operand = [&](unsigned position, Type wanted) { return value_of(operands[position], wanted); };
  const auto binary = [&](Type of_operands) {
    const Value first = operand(0, of_operands);
    return out_.binary(operation.op, first, operand(1, of_operands));
  };
  const auto extended = [&](Value value) {
    return is_float(type) ? value : out_.resize(type, value, operation.op == Op::sext);
  };
  switch (operation.form) {
    case Form::arithmetic:
      return operands.size() == 1 ? out_.unary(operation.op, operand(0, type)) : binary(type);
    case Form::shift: return shift(operation.op, type, operands);
    case Form::compare: return extended(binary(operation.source));
    case Form::ordered: {
      const Value is_unordered = binary(operation.source);
      return extended(out_.binary(Op::eq, is_unordered, out_.integer(Type::i32, 0)));
    }
    case Form::extend: return extended(operand(0, operation.source));
    case Form::convert: return out_.convert(operation.op, type, operand(0, operation.source));
    case Form::cast: return out_.convert(Op::bitcast, type, operand(0, counterpart_of(type)));
    case Form::copy:
    case Form::phi: return value_of(operands.back(), type);
    case Form::load: return extended(load(source_type_of(instruction), operands[0]));
    case Form::alloc: return allocate(instruction, operands[0]);
    case Form::vaarg: return out_.va_next(type, operand(0, Type::i64));
    case Form::call: return call(instruction);
    case Form::store: store(operands[1], operand(0, operation.source)); break;
    case Form::blit: {
      const Value from = operand(0, Type::i64);
      const Value to = operand(1, Type::i64);
      out_.copy_memory(to, from, operand(2, Type::i64), 1);
      break;
    }
    case Form::vastart:
      if (body_->heading.fixed_count == ir::Signature::not_variadic)
        words_.fail(instruction.word->location, "'vastart' needs a function with '...'");
      out_.va_begin(operand(0, Type::i64));
      break;
    case Form::dbgloc:
      out_.set_position({definitions_.source_file(*instruction.word),
                         static_cast<std::uint32_t>(operands[0].token->bits),
                         static_cast<std::uint32_t>(operands.size() > 1 ? operands[1].token->bits : 0)});
      break;
    default: break;
  }
  return Value::none;
}

/// The count is a word, and is taken modulo the width.
Value FunctionBuilder::shift(Op op, Type type, std::span<const Operand> operands) {
  const Value shifted = value_of(operands[0], type);
  const Value count = value_of(operands[1], Type::i32);
  const Value reduced = out_.binary(Op::bit_and, count, out_.integer(Type::i32, bit_width(type) - 1));
  return out_.binary(op, shifted, out_.resize(type, reduced, false));
}

Value FunctionBuilder::allocate(const Instruction& instruction, const Operand& size) {
  const std::uint32_t alignment = instruction.word->operation().alignment;
  const Token& bytes = *size.token;
  if (bytes.is(TokenKind::integer) && bytes.bits > INT32_MAX)
    words_.fail(bytes.location, "expected a size from 0 to {}", INT32_MAX);
  if (block_ != LabelId::start || !bytes.is(TokenKind::integer))
    return out_.allocate(value_of(size, Type::i64), alignment);

  // Most front ends keep every local in memory. As variables, they take half the nodes.
  const Temporary& address = body_->temporaries[instruction.result];
  if (address.needs_variable || address.escapes || address.cell == Type::none)
    return out_.address_of(out_.new_slot(bytes.bits, alignment));
  places_[instruction.result] = {.variable = out_.new_variable(address.cell), .is_cell = true};
  return Value::none;
}

ir::VariableId FunctionBuilder::cell_at(const Operand& address) const {
  if (!address.token->is(TokenKind::temporary)) return ir::VariableId::none;
  const Place& place = places_[TemporaryId{address.id}];
  return place.is_cell ? place.variable : ir::VariableId::none;
}

Value FunctionBuilder::load(Type type, const Operand& address) {
  const ir::VariableId cell = cell_at(address);
  return cell != ir::VariableId::none ? out_.get(cell) : out_.load(type, value_of(address, Type::i64));
}

void FunctionBuilder::store(const Operand& address, Value value) {
  const ir::VariableId cell = cell_at(address);
  if (cell != ir::VariableId::none) return out_.set(cell, value);
  out_.store(value_of(address, Type::i64), value);
}

Value FunctionBuilder::new_aggregate(ir::AggregateId id) {
  const ir::Aggregate& aggregate = out_.module().aggregates[id];
  return out_.address_of(out_.new_slot(aggregate.size, aggregate.alignment));
}

Value FunctionBuilder::call(const Instruction& instruction) {
  const std::span<const Operand> operands = body_->operands_of(instruction);
  const ir::SignatureId signature = signature_of(instruction, operands.subspan(1));
  const Value callee = value_of(operands[0], Type::i64);
  arguments_.clear();
  for (const Operand& argument : operands.subspan(1))
    arguments_.push_back(value_of(argument, type_of(*argument.prefix)));

  const ir::Signature& called = out_.module().signatures[signature];
  const Value destination =
      called.returns_aggregate() ? new_aggregate(called.results[0].aggregate) : Value::none;
  const Value result = out_.call(signature, callee, arguments_, destination);
  return called.results.empty() || called.returns_aggregate() ? destination : result;
}

/// A narrow integer `type` takes the low bits of a word.
Value FunctionBuilder::value_of(const Operand& operand, Type type) {
  const Token& token = *operand.token;
  Value value = Value::none;
  if (token.is(TokenKind::temporary)) {
    const Place& place = places_[TemporaryId{operand.id}];
    value = place.variable != ir::VariableId::none ? out_.get(place.variable) : place.value;
  } else if (token.is(TokenKind::global)) {
    value = out_.address_of(ir::SymbolId{operand.id});
  } else {
    return out_.constant(type, {zero_extend(token.bits, bit_width(type))});
  }
  const Type own = out_.type_of(value);
  if (own == type) return value;
  if (is_float(own) || is_float(type) || bit_width(own) < bit_width(type))
    words_.fail(token.location, "{} has the type {}, not {}", words_.quoted(token), letter_of(own),
                letter_of(type));
  return out_.convert(Op::trunc, type, value);
}

void FunctionBuilder::assign(TemporaryId id, Value value, bool is_signed) {
  const Type type = body_->temporaries[id].type;
  if (out_.type_of(value) != type) value = out_.resize(type, value, is_signed);
  Place& place = places_[id];
  if (place.variable != ir::VariableId::none) return out_.set(place.variable, value);
  place.value = value;
}

}  // namespace tessera::qbe
