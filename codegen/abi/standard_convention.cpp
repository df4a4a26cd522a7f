#include "codegen/abi/standard_convention.hpp"

#include <algorithm>

#include "codegen/lower/memory.hpp"
#include "codegen/target.hpp"
#include "support/errors.hpp"

namespace tessera::codegen {
namespace {

using ir::Op;
using ir::Passing;
using ir::Type;

/// Otherwise it is moved as a memory image, even if it is a scalar.
bool travels_whole(const Placement& value) {
  if (value.aggregate != nullptr) return false;
  return value.pieces.empty() || (value.pieces.size() == 1 && !value.stack_offset);
}

bool is_in_registers(const Placement& value) {
  return !value.is_by_reference && !value.stack_offset;
}

/// What is left of an alignment at an offset.
std::uint64_t alignment_at(std::uint64_t alignment, std::uint64_t offset) {
  return std::uint64_t{1} << std::countr_zero(alignment | offset);
}

}  // namespace

std::vector<Reg> register_range(Reg first, Reg last) {
  std::vector<Reg> registers;
  for_each_register(mask_of_range(first, last), [&](Reg reg) { registers.push_back(reg); });
  return registers;
}

RegMask mask_of_range(Reg first, Reg last) {
  return 2 * mask_of(last) - mask_of(first);
}

StandardConvention::StandardConvention(Forest& forest, Abi abi)
    : forest(forest),
      abi_(std::move(abi)),
      module_(forest.symbols().module()),
      word_(forest.pointer_type()) {}

// Planning

Placement StandardConvention::describe(const ir::Passed& passed, Placement::Role role) const {
  if (passed.passing == Passing::aggregate) {
    const ir::Aggregate& aggregate = module_.aggregates[passed.aggregate];
    return {role, Type::none, &aggregate, aggregate.size, aggregate.alignment};
  }
  const bool is_extended = is_integer(passed.type) && bit_width(passed.type) < bit_width(abi_.extended_to);
  const Type type = is_extended ? abi_.extended_to : passed.type;
  return {role, type, nullptr, module_.layout.size(type), module_.layout.alignment(type)};
}

Cursor StandardConvention::argument_cursor() const {
  return {word_, abi_.integer_arguments, abi_.float_arguments, abi_.home_size};
}

/// The words of a scalar that is split each get their share of its place.
void StandardConvention::place_next(const ir::Passed& passed, Placement::Role role, Cursor& cursor,
                                    boost::container::small_vector_base<Placement>& placed) const {
  if (passed.passing == Passing::aggregate || passed.aggregate == ir::AggregateId::none)
    return place(placed.emplace_back(describe(passed, role)), cursor);

  Placement whole = describe({module_.aggregates[passed.aggregate].fields[0].type}, role);
  place(whole, cursor);
  if (passed.type != word_ || (whole.is_by_reference && role != Placement::result))
    throw InputError("a scalar that no class holds must be passed by value, in words as wide as a pointer");
  for (unsigned offset = 0; offset < whole.size; offset += byte_width(word_)) {
    Placement& part = placed.emplace_back(describe({word_}, role));
    part.is_by_reference = whole.is_by_reference;
    if (offset < whole.bytes_in_registers()) {
      part.pieces.push_back({word_, 0, byte_width(word_), whole.pieces[offset / byte_width(word_)].reg});
    } else if (whole.stack_offset) {
      part.stack_offset = *whole.stack_offset + offset - whole.bytes_in_registers();
    }
  }
}

Plan StandardConvention::make_plan(const ir::Signature& signature, bool with_parameters) const {
  Plan plan{.rest = argument_cursor()};
  plan.rest.is_variadic = signature.is_variadic();
  Cursor results{word_, abi_.integer_results, abi_.float_results};
  while (plan.results.size() < signature.results.size())
    place_next(signature.results[plan.results.size()], Placement::result, results, plan.results);
  if (!std::ranges::all_of(plan.results, is_in_registers)) {
    Placement& address = plan.result_address.emplace(describe({word_}, Placement::fixed));
    if (abi_.result_address == Reg::none) {
      place(address, plan.rest);
    } else {
      address.pieces.push_back({word_, 0, byte_width(word_), abi_.result_address});
    }
  }

  while (with_parameters && plan.parameters.size() < signature.parameters.size()) {
    const ir::Passed& passed = signature.parameters[plan.parameters.size()];
    const auto role = plan.parameters.size() < signature.fixed_count ? Placement::fixed : Placement::variadic;
    if (passed.passing == Passing::static_link && abi_.static_link != Reg::none) {
      Placement& link = plan.parameters.emplace_back(describe(passed, role));
      link.pieces.push_back({word_, 0, byte_width(word_), abi_.static_link});
    } else {
      place_next(passed, role, plan.rest, plan.parameters);
    }
  }
  return plan;
}

template <class Visit>
std::uint64_t StandardConvention::for_each_result(const ir::Signature& signature, Visit visit) const {
  std::uint64_t offset = 0;
  for (std::size_t position = 0; position < signature.results.size(); ++position) {
    const Type type = signature.results[position].type;
    offset = align_up(offset, module_.layout.alignment(type));
    visit(position, offset);
    offset += module_.layout.size(type);
  }
  return offset;
}

// The three ends of a call

void StandardConvention::enter(const ir::Signature& signature, std::span<Tree> parameters) {
  const Plan plan = make_plan(signature, true);
  if (plan.result_address) result_address_ = forest.hold(receive({word_}, *plan.result_address, Tree::none));
  if (signature.is_variadic()) save_variadic_registers(plan.rest);

  // At most one value is split, and copying its rest may call, so that waits until all registers are read.
  std::optional<std::size_t> split;
  for (std::size_t position = 0; position < parameters.size(); ++position) {
    const Placement& value = plan.parameters[position];
    if (!value.pieces.empty() && value.stack_offset) split = position;
  }
  Tree split_home = Tree::none;
  for (std::size_t position = 0; position < parameters.size(); ++position) {
    const Placement& value = plan.parameters[position];
    const Tree home = position == split ? split_home = new_slot(value.size, value.alignment) : Tree::none;
    parameters[position] = receive(signature.parameters[position], value, home);
    if (split && position != split) parameters[position] = forest.hold(parameters[position]);
  }
  if (!split) return;
  const Placement& value = plan.parameters[*split];
  const std::uint64_t done = value.bytes_in_registers();
  copy(forest.offset(split_home, done), incoming(*value.stack_offset), value.size - done,
       alignment_at(value.alignment, byte_width(word_)));
}

void StandardConvention::leave(const ir::Signature& signature, std::span<const Tree> results) {
  const Plan plan = make_plan(signature, false);
  Transfer transfer;
  if (plan.result_address) {
    if (signature.returns_aggregate()) {
      const Placement value = describe(signature.results[0], Placement::result);
      copy(result_address_, results[0], value.size, value.alignment);
    } else {
      for_each_result(signature, [&](std::size_t position, std::uint64_t offset) {
        store_at(result_address_, offset, results[position]);
      });
    }
    if (abi_.returns_result_address) transfer.emplace_back(abi_.integer_results[0], result_address_);
  } else {
    for (std::size_t position = 0; position < results.size(); ++position) {
      const Placement& value = plan.results[position];
      send_in_registers(value, prepare(signature.results[position], value, results[position]), transfer);
    }
  }
  forest.ret(perform(transfer));
}

void StandardConvention::call(const ir::Signature& signature, Tree callee, std::span<const Tree> arguments,
                              std::span<Tree> results) {
  const Plan plan = make_plan(signature, true);
  Tree destination = signature.returns_aggregate() ? forest.hold(arguments.back()) : Tree::none;
  if (plan.result_address && destination == Tree::none)
    destination = new_slot(for_each_result(signature, [](auto...) {}), forest.target().stack_alignment);
  callee = forest.hold(callee);

  // Each pass may call `memcpy`, which would overwrite what the next one fills.
  boost::container::small_vector<Tree, 16> prepared;
  for (const Placement& value : plan.parameters)
    prepared.push_back(prepare(signature.parameters[prepared.size()], value, arguments[prepared.size()]));
  const Tree saved_stack = align_stack(plan);
  for (std::size_t position = 0; position < prepared.size(); ++position)
    send_on_stack(plan.parameters[position], prepared[position]);
  if (plan.result_address) send_on_stack(*plan.result_address, destination);

  Transfer transfer;
  if (plan.result_address) send_in_registers(*plan.result_address, destination, transfer);
  for (std::size_t position = 0; position < prepared.size(); ++position)
    send_in_registers(plan.parameters[position], prepared[position], transfer);
  if (signature.is_variadic()) before_variadic_call(plan, transfer);
  forest.call(callee, perform(transfer));

  if (saved_stack != Tree::none) forest.assign(abi_.stack_pointer, saved_stack);
  if (!plan.result_address) {
    for (std::size_t position = 0; position < plan.results.size(); ++position) {
      const Tree value = receive(signature.results[position], plan.results[position], destination);
      if (!results.empty()) results[position] = value;
    }
  } else if (!results.empty()) {
    for_each_result(signature, [&](std::size_t position, std::uint64_t offset) {
      results[position] = load_at(signature.results[position].type, destination, offset);
    });
  }
}

bool StandardConvention::tail_call(const ir::Signature& signature, Tree callee,
                                   std::span<const Tree> arguments) {
  const Plan plan = make_plan(signature, true);
  if (plan.result_address || !std::ranges::all_of(plan.parameters, is_in_registers)) return false;
  callee = forest.hold(callee);
  Transfer transfer;
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    const Placement& value = plan.parameters[position];
    send_in_registers(value, prepare(signature.parameters[position], value, arguments[position]), transfer);
  }
  if (signature.is_variadic()) before_variadic_call(plan, transfer);
  forest.tail_call(callee, perform(transfer));
  return true;
}

// Sending

/// Gives the scalar that travels whole, or else the held address of the image.
Tree StandardConvention::prepare(const ir::Passed& passed, const Placement& value, Tree given) {
  const bool is_aggregate = passed.passing == Passing::aggregate;
  if (!value.is_by_reference) {
    if (is_aggregate) return forest.hold(given);
    if (is_integer(passed.type))
      given = forest.resize(value.type, given, passed.passing != Passing::zero_extended);
    if (travels_whole(value)) return given;
  }
  const Placement original = describe(passed, value.role);
  const Tree image = new_slot(original.size, original.alignment);
  if (is_aggregate) {
    copy(image, given, original.size, original.alignment);
  } else {
    forest.store(image, given);
  }
  return image;
}

/// If an argument needs more alignment than the stack has, this moves the stack pointer and returns its old
/// value.
Tree StandardConvention::align_stack(const Plan& plan) {
  std::uint64_t alignment = 0;
  for (const Placement& value : plan.parameters) alignment = std::max(alignment, value.stack_alignment);
  if (alignment <= forest.target().stack_alignment) {
    forest.frame().outgoing_size = std::max(forest.frame().outgoing_size, plan.rest.stack_size);
    return Tree::none;
  }
  forest.frame().has_dynamic_size = true;
  const Tree saved = forest.hold(forest.reg(abi_.stack_pointer, word_));
  forest.assign(abi_.stack_pointer,
                forest.hold(aligned_down(forest.offset(saved, -plan.rest.stack_size), alignment)));
  return saved;
}

void StandardConvention::send_on_stack(const Placement& value, Tree prepared) {
  if (!value.stack_offset) return;
  const Tree address = forest.offset(forest.reg(abi_.stack_pointer, word_), *value.stack_offset);
  if (travels_whole(value)) return forest.store(address, prepared);
  const std::uint64_t done = value.bytes_in_registers();
  copy(address, forest.offset(prepared, done), value.size - done,
       std::min(value.alignment, value.stack_alignment));
}

void StandardConvention::send_in_registers(const Placement& value, Tree prepared, Transfer& transfer) {
  for (const Piece& piece : value.pieces) {
    if (travels_whole(value)) return send_piece(piece, recast(piece.type, prepared), transfer);
    const Tree address = forest.offset(prepared, piece.offset);
    if (is_float(piece.type)) {
      send_piece(piece, forest.load(piece.type, address), transfer);
      continue;
    }
    const Tree bits =
        load_bytes(forest, piece.type, address, piece.size, alignment_at(value.alignment, piece.offset));
    send_piece(piece, shifted(forest, Op::shl, bits, padding_bits(piece)), transfer);
  }
}

void StandardConvention::send_piece(const Piece& piece, Tree value, Transfer& transfer) {
  transfer.emplace_back(piece.reg, forest.hold(value));
}

RegMask StandardConvention::perform(const Transfer& transfer) {
  RegMask filled = 0;
  for (const auto& [reg, value] : transfer) {
    forest.assign(reg, value);
    filled |= mask_of(reg);
  }
  return filled;
}

// Receiving

/// Gives a scalar, or the address of an aggregate. An image goes to `destination`, or else to a new slot.
Tree StandardConvention::receive(const ir::Passed& passed, const Placement& value, Tree destination) {
  const bool is_aggregate = passed.passing == Passing::aggregate;
  Tree address = destination;
  if (value.pieces.empty() && value.stack_offset) {
    address = incoming(*value.stack_offset);
    if (value.is_by_reference) {
      address = forest.load(word_, address);
    } else if (!is_aggregate) {
      return recast(passed.type, forest.load(value.type, address));
    }
  } else if (travels_whole(value)) {
    Piece piece = value.pieces[0];
    if (!value.is_by_reference && is_integer(passed.type)) piece.type = passed.type;
    address = receive_piece(piece);
    if (!value.is_by_reference) return recast(passed.type, address);
  } else {
    if (address == Tree::none) address = new_slot(value.size, value.alignment);
    for (const Piece& piece : value.pieces) store_piece(piece, value, address, receive_piece(piece));
  }
  return is_aggregate ? address : forest.load(passed.type, address);
}

void StandardConvention::store_piece(const Piece& piece, const Placement& value, Tree whole, Tree bits) {
  if (is_float(piece.type)) return store_at(whole, piece.offset, bits);
  if (padding_bits(piece) != 0) bits = forest.hold(shifted(forest, Op::shr, bits, padding_bits(piece)));
  store_bytes(forest, forest.offset(whole, piece.offset), bits, piece.size,
              alignment_at(value.alignment, piece.offset));
}

// Variadic arguments

void StandardConvention::save_variadic_registers(const Cursor& rest) {
  const std::int64_t size = rest.integers.size() * byte_width(word_);
  first_variadic_ = size == 0 ? rest.stack_size : abi_.home_size - size;
  forest.frame().saved_arguments_size = std::max<std::int64_t>(-first_variadic_, 0);
  save_registers(rest.integers, word_, incoming(first_variadic_));
}

void StandardConvention::start_variadic(Tree list) {
  forest.store(list, incoming(first_variadic_));
}

void StandardConvention::fetch_variadic(Tree list, const Placement& value, Tree destination) {
  fetch_from_stack(list, value, destination);
}

Tree StandardConvention::next_variadic(Tree list, Type type) {
  return fetch(list, {type}, Tree::none);
}

void StandardConvention::next_variadic(Tree list, ir::AggregateId aggregate, Tree destination) {
  fetch(list, {word_, Passing::aggregate, aggregate}, destination);
}

Tree StandardConvention::fetch(Tree list, const ir::Passed& passed, Tree destination) {
  const Placement original = describe(passed, Placement::variadic);
  Placement value = original;
  Cursor cursor = argument_cursor();
  cursor.is_variadic = true;
  place(value, cursor);
  Placement on_stack = original;
  Cursor exhausted{word_};
  place(on_stack, exhausted);
  value.stack_alignment = on_stack.stack_alignment;

  Tree address = value.aggregate == nullptr ? new_slot(value.size, value.alignment) : destination;
  fetch_variadic(list, value, address);
  if (value.is_by_reference) address = forest.hold(forest.load(word_, address));
  if (original.aggregate == nullptr) return recast(passed.type, forest.load(original.type, address));
  if (value.is_by_reference) copy(destination, address, original.size, original.alignment);
  return destination;
}

void StandardConvention::fetch_from_stack(Tree pointer, const Placement& value, Tree destination) {
  Tree source = forest.load(word_, pointer);
  if (value.stack_alignment > byte_width(word_))
    source = aligned_down(forest.offset(source, value.stack_alignment - 1), value.stack_alignment);
  source = forest.hold(source);
  forest.store(pointer, forest.offset(source, align_up(value.size, byte_width(word_))));
  copy(destination, source, value.size, std::min(value.alignment, value.stack_alignment));
}

// Building blocks

Tree StandardConvention::new_slot(std::uint64_t size, std::uint64_t alignment) {
  const std::uint32_t natural = std::min<std::uint64_t>(alignment, forest.target().stack_alignment);
  const Tree slot = forest.slot(forest.frame().slots.add({size + alignment - natural, natural}));
  return alignment == natural ? slot
                              : forest.hold(aligned_down(forest.offset(slot, alignment - 1), alignment));
}

Tree StandardConvention::incoming(std::int64_t offset) {
  return forest.slot(forest.frame().slots.add({0, 1, true, offset}));
}

void StandardConvention::save_registers(std::span<const Reg> registers, Type type, Tree address) {
  for (std::size_t number = 0; number < registers.size(); ++number)
    store_at(address, number * byte_width(type), forest.reg(registers[number], type));
}

void StandardConvention::copy(Tree destination, Tree source, std::uint64_t size, std::uint64_t alignment) {
  copy_memory(forest, *this, destination, source, forest.word(size), alignment);
}

Tree StandardConvention::aligned_down(Tree address, std::uint64_t alignment) {
  return forest.binary(Op::bit_and, address, forest.word(-alignment));
}

std::int64_t StandardConvention::padding_bits(const Piece& piece) const {
  return module_.layout.big_endian ? bit_width(piece.type) - 8 * piece.size : 0;
}

Tree StandardConvention::recast(Type type, Tree value) {
  if (is_float(type) != is_float(forest.type_of(value))) return forest.operation(Op::bitcast, type, value);
  return forest.resize(type, value);
}

}  // namespace tessera::codegen
