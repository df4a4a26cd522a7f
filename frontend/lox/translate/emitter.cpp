#include "frontend/lox/translate/emitter.hpp"

#include <bit>

namespace tessera::lox {

/// A large function takes more than it needs, so that the frames also measure the reference interpreter's
/// stack.
static std::size_t least_frame_words(const Function& function) {
  constexpr std::size_t tree_nodes_per_word = 8;
  return function.is_script() ? 0 : 2 + function.size / tree_nodes_per_word;
}

Emitter::Emitter(Image& image, const Function& function)
    : Builder(image.module()), image_(image), function_(function), place_(function.body->first) {
  begin_function(image.code_of(function), image.signature_of(function));
  mark_line(function.is_script() ? 1 : function.name->line);
  frame_ = function.is_script() ? address_of(image.stack()) : parameter(0);
  known_.has_checked_stack = function.is_script();
}

void Emitter::end() {
  for (const auto& [key, failure] : failures_) {
    start(failure.first);
    mark_line(std::get<0>(key));
    call_at(failure.second, "fail", {integer(Type::i32, std::get<LoxFailure>(key))}, Type::none);
    trap();
  }
  end_function();
  if (!function_.is_script() && function_.has_calls)
    image_.note_density(module().functions.back().nodes.size() / least_frame_words(function_));
}

// Values

Value Emitter::load_at(Value base, std::size_t bytes, Type type) {
  return load(type, offset(base, static_cast<std::int64_t>(bytes)));
}

void Emitter::store_at(Value base, std::size_t bytes, Value value) {
  store(offset(base, static_cast<std::int64_t>(bytes)), value);
}

Value Emitter::boxed(Operand operand) {
  switch (operand.form) {
    case Form::number: return unary(Op::bit_not, convert(Op::bitcast, Type::i64, operand.value));
    case Form::truth: return offset(resize(Type::i64, operand.value, false), lox_false);
    default: return operand.value;
  }
}

Value Emitter::unboxed(Operand operand) {
  if (operand.form == Form::number) return operand.value;
  return convert(Op::bitcast, Type::f64, unary(Op::bit_not, boxed(operand)));
}

Value Emitter::is_number(Value value) {
  return binary(Op::ne, binary(Op::shr, value, word(lox_address_bits)), word(0));
}

Value Emitter::is_object(Operand operand) {
  if (operand.form == Form::object) return integer(Type::i32, 1);
  const Value distance = offset(boxed(operand), -lox_least_object);
  return binary(Op::eq, binary(Op::shr, distance, word(lox_address_bits)), word(0));
}

Value Emitter::is_true(Operand operand) {
  if (operand.form == Form::truth) return operand.value;
  if (operand.form == Form::number || operand.form == Form::object) return integer(Type::i32, 1);
  return binary(Op::ugt, operand.value, word(lox_false));
}

// Control

static void weaken(Knowledge& known, const Knowledge& other) {
  known.saved &= other.saved;
  known.numbers &= other.numbers;
  known.has_checked_stack &= other.has_checked_stack;
}

void Emitter::go(Label& label, std::span<const Value> arguments) {
  if (!is_open()) return;
  weaken(label.known, known_);
  jump(label.block, arguments);
}

void Emitter::fork(Value condition, Label& yes, Label& no) {
  weaken(yes.known, known_);
  weaken(no.known, known_);
  branch(condition, yes.block, no.block);
}

void Emitter::arrive(const Label& label) {
  start(label.block);
  known_ = label.known;
}

void Emitter::enter_loop(const Loop& loop) {
  std::uint64_t changed = 0;
  for (std::size_t root = 0; root < std::min(roots_.size(), tracked_roots); ++root) {
    const Variable* const variable = roots_[root].variable;
    if (variable && !variable->is_boxed() && variable->is_assigned_within(loop.first, loop.last))
      changed |= bit(root);
  }
  move_to(loop.first);
  known_.saved |= changed;
  if (loop.has_calls) save_roots();
  known_.saved &= ~changed;
  known_.numbers &= ~changed;
}

void Emitter::guard(Value condition, BlockId slow) {
  if (integer_of(condition) == 1) return;
  const BlockId next = new_block();
  branch(condition, next, slow);
  start(next);
}

BlockId Emitter::begin_slow_way(BlockId slow, std::initializer_list<Value> quick_results) {
  const BlockId meeting = new_block();
  jump(meeting, quick_results);
  known_on_quick_way_ = known_;
  start(slow);
  mark_cold();
  return meeting;
}

Value Emitter::end_slow_way(BlockId meeting, std::initializer_list<Value> slow_results) {
  jump(meeting, slow_results);
  start(meeting);
  known_ = known_on_quick_way_;
  Value first = Value::none;
  for (const Value result : slow_results) first = std::min(first, block_parameter(type_of(result)));
  return first;
}

// The runtime

void Emitter::mark_line(std::uint32_t line) {
  if (!module().source_files.empty()) set_position({0, line, 0});
}

void Emitter::require(Value condition, LoxFailure failure, std::uint32_t name) {
  if (integer_of(condition) == 1) return;
  const auto [entry, is_new] = failures_.try_emplace({place_->line, failure, name});
  if (is_new) entry->second = {new_block(), add_site(name)};
  guard(condition, entry->second.first);
}

std::uint32_t Emitter::frame_words() const {
  return std::max(roots_.size() + 1, least_frame_words(function_));
}

std::uint32_t Emitter::add_site(std::uint32_t name) {
  LoxSite site{};
  site.name = name;
  site.line = place_->line;
  if (!function_.is_script()) site.function = image_.name_number(function_.name->name);
  site.frame_words = frame_words();
  return image_.add_site(site);
}

Value Emitter::call_with(Value code, std::span<const Value> arguments, Type result) {
  ir::Signature signature;
  for (const Value argument : arguments) signature.parameters.push_back({type_of(argument)});
  if (result != Type::none) signature.results.push_back({result});
  return call(module().signatures.intern(signature), code, arguments);
}

Value Emitter::call_runtime(const std::string& name, std::initializer_list<Value> arguments, Type result) {
  return call_with(address_of(image_.runtime_function(name)), arguments, result);
}

Value Emitter::call_at(std::uint32_t site, const std::string& name, std::initializer_list<Value> arguments,
                       Type result) {
  std::vector<Value> all{frame_, integer(Type::i32, site)};
  all.insert(all.end(), arguments);
  return call_with(address_of(image_.runtime_function(name)), all, result);
}

Value Emitter::allocate_object(std::size_t size, std::uint32_t tag) {
  const auto ask_runtime = [&] {
    save_roots();
    return call_at(add_site(), "allocate", {word(static_cast<std::int64_t>(size))});
  };
  Value cell = Value::none;
  if (size > lox_largest_cell) {
    cell = ask_runtime();
  } else {
    limit_unsaved_roots();
    const Value list = address(image_.in_program(offsetof(LoxProgram, free_cells) + size));
    const Value first = load(Type::i64, list);
    const BlockId slow = new_block();
    guard(first, slow);
    store(list, load_at(first, offsetof(LoxCell, next)));
    const BlockId meeting = begin_slow_way(slow, {first});
    cell = end_slow_way(meeting, {ask_runtime()});
  }
  store(cell, integer(Type::i32, tag));
  return cell;
}

Value Emitter::callee_frame(bool may_call_further) {
  if (may_call_further && !std::exchange(known_.has_checked_stack, true)) {
    if (stack_probe_ == ir::SlotId::none) stack_probe_ = new_slot(1, 1);
    const auto limit = [&](std::size_t field) { return load(Type::i64, address(image_.in_program(field))); };
    require(binary(Op::ugt, address_of(stack_probe_), limit(offsetof(LoxProgram, machine_stack_limit))),
            lox_stack_overflows);
    require(binary(Op::ult, frame_, limit(offsetof(LoxProgram, frame_limit))), lox_stack_overflows);
  }
  save_roots();
  const std::int64_t size = std::int64_t{8} * frame_words();
  store(offset(frame_, size - 8), word(~std::int64_t{add_site()}));
  return offset(frame_, size);
}

// Roots

void Emitter::hold(Operand operand) {
  if (operand.form != Form::any && operand.form != Form::object) return;
  roots_.push_back({operand.value});
  note_change(roots_.size() - 1, false);
}

std::size_t Emitter::add_root(const Variable& variable, ir::VariableId holder) {
  roots_.push_back({Value::none, &variable, holder});
  return roots_.size() - 1;
}

void Emitter::note_change(std::size_t root, bool is_a_number) {
  known_.saved &= ~bit(root);
  known_.numbers &= ~bit(root);
  if (is_a_number) {
    note_number(root);
  } else if (root >= tracked_roots) {
    save(root);
  }
}

void Emitter::save(std::size_t root) {
  image_.note_frame(root + 1);
  store_at(frame_, 8 * root, roots_[root].variable ? get(roots_[root].holder) : roots_[root].temporary);
  known_.saved |= bit(root);
}

std::uint64_t Emitter::unsaved_roots() const {
  std::uint64_t unsaved = ~(known_.saved | known_.numbers) & (bit(roots_.size()) - 1);
  for (std::uint64_t rest = unsaved; rest != 0; rest &= rest - 1) {
    const int root = std::countr_zero(rest);
    if (roots_[root].variable && !roots_[root].variable->is_live_at(place_)) unsaved &= ~bit(root);
  }
  return unsaved;
}

void Emitter::save_roots() {
  for (std::uint64_t rest = unsaved_roots(); rest != 0; rest &= rest - 1) save(std::countr_zero(rest));
}

void Emitter::limit_unsaved_roots() {
  constexpr int most_on_a_slow_way = 8;
  if (std::popcount(unsaved_roots()) > most_on_a_slow_way) save_roots();
}

}  // namespace tessera::lox
