#include "evaluator.hpp"

#include <sstream>
#include <stdexcept>

#include "support/bits.hpp"

namespace tessera::testing {
namespace {

constexpr std::size_t stack_size = 1 << 20;

std::int32_t compute(const std::string& name, std::int32_t a, std::int32_t b) {
  const std::uint32_t ua = a;
  const std::uint32_t ub = b;
  if (name == "add") return ua + ub;
  if (name == "sub") return ua - ub;
  if (name == "mul") return ua * ub;
  if (name == "div") return a / b;
  if (name == "rem") return a % b;
  if (name == "udiv") return ua / ub;
  if (name == "urem") return ua % ub;
  if (name == "and") return a & b;
  if (name == "or") return a | b;
  if (name == "xor") return a ^ b;
  if (name == "shl") return ua << ub;
  if (name == "shr") return ua >> ub;
  if (name == "sar") return a >> ub;
  if (name == "eq") return a == b;
  if (name == "ne") return a != b;
  if (name == "lt") return a < b;
  if (name == "le") return a <= b;
  if (name == "ult") return ua < ub;
  if (name == "ule") return ua <= ub;
  throw std::runtime_error("cannot run '" + name + "'");
}

}  // namespace

Evaluator::Evaluator(const std::string& listing) {
  std::map<std::uint32_t, std::string> addresses;
  std::istringstream lines(listing);
  for (std::string text; std::getline(lines, text);) {
    Instruction line;
    std::istringstream(text) >> line.name >> line.first >> line.second;
    assemble(line, addresses);
  }
  for (const auto& [place, text] : addresses) store(place, 4, value_of(text));
  memory_.resize(align_up(memory_.size(), 4) + stack_size);
}

void Evaluator::assemble(const Instruction& line, std::map<std::uint32_t, std::string>& addresses) {
  const std::uint32_t here = memory_.size();
  if (line.name == "label") {
    labels_[line.first] = here;
  } else if (line.name == "align") {
    memory_.resize(align_up(here, std::stoi(line.first)));
  } else if (line.name == "zeros") {
    memory_.resize(here + std::stoi(line.first));
  } else if (line.name == "address") {
    addresses[here] = line.first;
    memory_.resize(here + 4);
  } else if (line.name == "bytes") {
    std::istringstream numbers(line.first);
    for (std::string number; std::getline(numbers, number, ',');) memory_.push_back(std::stoi(number));
  } else {
    code_[here] = line;
    memory_.push_back(0);
  }
}

std::int32_t Evaluator::call(const std::string& function, std::int32_t argument) {
  state_ = {labels_.at(function), 0, static_cast<std::uint32_t>(memory_.size() - 4)};
  store(state_.stack_pointer, 4, argument);
  returns_ = {state_};
  while (!returns_.empty()) {
    const Instruction& instruction = code_.at(state_.next++);
    if (step_on_values(instruction) || step_on_control(instruction)) continue;
    const std::int32_t b = pop();
    values_.push_back(compute(instruction.name, pop(), b));
  }
  if (values_.size() != 1) throw std::runtime_error("the evaluation stack is out of balance");
  return pop();
}

bool Evaluator::step_on_values(const Instruction& instruction) {
  const std::string& name = instruction.name;
  const std::int32_t first = value_of(instruction.first);
  const std::uint32_t local = state_.base + value_of(instruction.second);
  if (name == "push") {
    values_.push_back(first);
  } else if (name == "local") {
    values_.push_back(state_.base + first);
  } else if (name == "load" || name == "get") {
    values_.push_back(load(name == "get" ? local : pop(), first));
  } else if (name == "store" || name == "set") {
    const std::int32_t value = pop();
    store(name == "set" ? local : pop(), first, value);
  } else if (name == "bump") {
    store(local, 4, compute("add", load(local, 4), first));
  } else if (name == "mask") {
    values_.push_back(zero_extend(pop(), 8 * first));
  } else if (name == "narrow") {
    values_.push_back(sign_extend(pop(), 8 * first));
  } else {
    return false;
  }
  return true;
}

bool Evaluator::step_on_control(const Instruction& instruction) {
  const std::string& name = instruction.name;
  if (name == "jump_if") {
    if (pop() != 0) state_.next = value_of(instruction.first);
  } else if (name == "jump" || name == "call") {
    if (name == "call") returns_.push_back(state_);
    state_.next = pop();
  } else if (name == "enter") {
    state_.base = state_.stack_pointer;
    state_.stack_pointer -= value_of(instruction.first);
  } else if (name == "return") {
    state_ = returns_.back();
    returns_.pop_back();
  } else if (name == "get_sp") {
    values_.push_back(state_.stack_pointer);
  } else if (name == "set_sp") {
    state_.stack_pointer = pop();
  } else {
    return false;
  }
  return true;
}

/// A number, or a label with or without an offset.
std::int32_t Evaluator::value_of(const std::string& text) const {
  if (text.empty()) return 0;
  if (text[0] == '-' || std::isdigit(text[0]) != 0) return std::stoi(text);
  const std::size_t sign = text.find_first_of("+-");
  return labels_.at(text.substr(0, sign)) + (sign == std::string::npos ? 0 : std::stoi(text.substr(sign)));
}

std::int32_t Evaluator::pop() {
  const std::int32_t top = values_.at(values_.size() - 1);
  values_.pop_back();
  return top;
}

std::int32_t Evaluator::load(std::uint32_t address, unsigned size) const {
  if (address % size != 0) throw std::runtime_error("unaligned load");
  std::uint32_t value = 0;
  for (unsigned byte = 0; byte < size; ++byte) value = value << 8 | memory_.at(address + byte);
  return sign_extend(value, 8 * size);
}

void Evaluator::store(std::uint32_t address, unsigned size, std::int32_t value) {
  if (address % size != 0) throw std::runtime_error("unaligned store");
  for (unsigned byte = size; byte-- > 0; value >>= 8) memory_.at(address + byte) = value;
}

}  // namespace tessera::testing
