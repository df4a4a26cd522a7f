#include "frontend/qbe/body.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container/static_vector.hpp>

namespace tessera::qbe {
namespace {

using enum TokenKind;
using ir::Type;

bool is_phi(const Instruction& instruction) {
  return instruction.word->is(kw_phi);
}

/// Only the start is known to dominate other blocks.
bool is_surely_assigned(const Temporary& temporary, LabelId block) {
  return temporary.home == block || temporary.home == LabelId::start;
}

}  // namespace

template <class Id, class Entry>
Id BodyReader::find(const Token& name, IdVector<Name, Meaning>& meanings, IdVector<Id, Entry>& entries) {
  Meaning& meaning = meanings[name.name()];
  if (meaning.function != function_number_) meaning = {function_number_, index(entries.add({&name}))};
  return Id{meaning.id};
}

void BodyReader::begin_function() {
  ++function_number_;
  temporary_names_.resize(words_.names.size());
  label_names_.resize(words_.names.size());
  body_.instructions.clear();
  body_.operands.clear();
  body_.temporaries.clear();
  body_.labels.clear();
  body_.order.clear();
  body_.phi_inputs.clear();
  current_ = {};
}

Instruction BodyReader::take_instruction() {
  current_.end = body_.operands.size();
  return std::exchange(current_, {.first = current_.end});
}

void BodyReader::end_heading() {
  body_.heading = take_instruction();
  check_environment(body_.heading);
  block_ = LabelId::start;
  std::uint32_t position = 0;
  for (const Operand& parameter : body_.operands_of(body_.heading)) {
    if (position++ == body_.heading.fixed_count)
      words_.fail(parameter.prefix->location, "no parameter can follow '...'");
    assign(TemporaryId{parameter.id}, base_type_of(*parameter.prefix), *parameter.token);
  }
  block_ = LabelId::none;
}

void BodyReader::begin_block(const Token& label) {
  const LabelId id = find(label, label_names_, body_.labels);
  if (std::exchange(body_.labels[id].is_defined, true))
    words_.fail(label.location, "{} is defined twice", words_.quoted(label));
  if (block_ != LabelId::none) leave_block({&id, 1});
  body_.labels[id].first = body_.instructions.size();
  body_.order.push_back(block_ = id);
}

void BodyReader::leave_block(std::span<const LabelId> successors) {
  Label& block = body_.labels[std::exchange(block_, LabelId::none)];
  block.end = body_.instructions.size();
  std::ranges::unique_copy(successors, block.successors.begin());
  for (const LabelId successor : block.successors) {
    if (successor != LabelId::none) ++body_.labels[successor].predecessor_count;
  }
}

void BodyReader::add_operand(const Token& token) {
  Operand operand{&token, std::exchange(prefix_, nullptr)};
  if (token.is(temporary)) operand.id = index(find(token, temporary_names_, body_.temporaries));
  if (token.is(label)) operand.id = index(find(token, label_names_, body_.labels));
  body_.operands.push_back(operand);
}

void BodyReader::add_global(const Token& name, bool is_thread_local) {
  const bool is_called = current_.word->is(kw_call) && prefix_ == nullptr;
  add_operand(name);
  body_.operands.back().id = index(
      definitions_.use(name, is_thread_local, is_called ? ir::SymbolKind::function : ir::SymbolKind::data));
}

void BodyReader::mark_variadic(const Token& ellipsis) {
  if (current_.fixed_count != ir::Signature::not_variadic)
    words_.fail(ellipsis.location, "there can be only one '...'");
  const bool has_callee = current_.word != nullptr;
  current_.fixed_count = body_.operands.size() - current_.first - has_callee;
}

void BodyReader::end_instruction() {
  Instruction instruction = take_instruction();
  const Token& word = *instruction.word;
  const Token* const result = std::exchange(result_, nullptr);
  if (block_ == LabelId::none)
    words_.fail((result != nullptr ? *result : word).location, "expected a label, since a block starts here");
  check_result(instruction);
  if (word.is(kw_call)) {
    check_environment(instruction);
  } else if (word.is(kw_phi)) {
    const bool is_first = body_.labels[block_].first == body_.instructions.size();
    if (block_ == LabelId::start || !(is_first || is_phi(body_.instructions.back())))
      words_.fail(word.location, "a phi must stand at the head of a block, and not in the first one");
    body_.operands.push_back({result});
    current_.first = ++instruction.end;
  } else {
    check_operands(instruction);
  }

  if (!word.is(kw_phi)) note_uses(instruction);
  if (result != nullptr) {
    instruction.result = find(*result, temporary_names_, body_.temporaries);
    assign(instruction.result, base_type_of(*instruction.type), *result);
  }
  body_.instructions.push_back(instruction);
  if (!word.operation().ends_block()) return;

  boost::container::static_vector<LabelId, 2> successors;
  for (const Operand& operand : body_.operands_of(instruction)) {
    if (!operand.token->is(label)) continue;
    if (successors.emplace_back(LabelId{operand.id}) == LabelId::start)
      words_.fail(operand.token->location, "nothing can jump to the first block");
  }
  leave_block({successors.data(), successors.size()});
}

void BodyReader::check_result(const Instruction& instruction) const {
  const Token& word = *instruction.word;
  const std::string_view results = word.operation().results;
  if (word.is(kw_call) || (results.empty() && instruction.type == nullptr)) return;
  if (results.empty()) words_.fail(word.location, "{} has no result", words_.quoted(word));
  if (instruction.type == nullptr)
    words_.fail(word.location, "the result of {} needs a temporary", words_.quoted(word));
  const std::string_view letter = spelling(instruction.type->kind);
  if (letter.size() != 1 || std::ranges::count(results, letter[0]) == 0) {
    words_.fail(instruction.type->location, "the result of {} has the type {}, not {}", words_.quoted(word),
                fmt::join(results, " or "), words_.quoted(*instruction.type));
  }
}

void BodyReader::check_operands(const Instruction& instruction) const {
  const Token& word = *instruction.word;
  std::string_view wanted = word.operation().operands;
  for (const Operand& operand : body_.operands_of(instruction)) {
    const Token& token = *operand.token;
    wanted.remove_prefix(wanted.starts_with('?'));
    if (wanted.empty()) words_.fail(token.location, "{} has too many operands", words_.quoted(word));
    if (wanted[0] == 'n' && (!token.is(integer) || token.bits > INT32_MAX))
      words_.fail(token.location, "expected a number from 0 to {}", INT32_MAX);
    if ((wanted[0] == '@') != token.is(label))
      words_.fail(token.location, "expected a {}, not {}", token.is(label) ? "value" : "label",
                  words_.quoted(token));
    wanted.remove_prefix(1);
  }
  if (!wanted.empty() && wanted[0] != '?')
    words_.fail(word.location, "{} has too few operands", words_.quoted(word));
}

void BodyReader::check_environment(const Instruction& instruction) const {
  bool has_one = false;
  for (const Operand& operand : body_.operands_of(instruction)) {
    if (operand.prefix != nullptr && operand.prefix->is(kw_env) && std::exchange(has_one, true))
      words_.fail(operand.prefix->location, "there can be only one 'env'");
  }
}

void BodyReader::note_uses(const Instruction& instruction) {
  const Form form = instruction.word->operation().form;
  const std::span<const Operand> operands = body_.operands_of(instruction);
  for (const Operand& operand : operands) {
    if (!operand.token->is(temporary)) continue;
    Temporary& used = body_.temporaries[TemporaryId{operand.id}];
    used.needs_variable |= !is_surely_assigned(used, block_);
    if ((form == Form::load || form == Form::store) && &operand == &operands.back()) {
      const Type cell = source_type_of(instruction);
      used.escapes |= used.cell != Type::none && used.cell != cell;
      used.cell = cell;
    } else {
      used.escapes = true;
    }
  }
}

void BodyReader::assign(TemporaryId id, Type type, const Token& name) {
  Temporary& assigned = body_.temporaries[id];
  if (assigned.type == Type::none) {
    assigned.type = type;
    assigned.home = block_;
    return;
  }
  assigned.needs_variable = true;
  if (assigned.type == type) return;
  if (is_float(assigned.type) || is_float(type))
    words_.fail(name.location, "{} has another type where it is first assigned", words_.quoted(name));
  // A long may stand for a word.
  assigned.type = Type::i32;
}

/// The inputs go to a temporary of their own, so that neither other phis nor other successors see them early.
void BodyReader::add_phi_inputs(LabelId block, Instruction& phi) {
  const TemporaryId inbox =
      body_.temporaries.add({.mention = phi.word, .type = type_of(*phi.type), .needs_variable = true});
  body_.operands[phi.end - 1].id = index(inbox);
  const std::span<const Operand> inputs = body_.operands_of(phi).first(phi.end - phi.first - 1);
  for (const Operand& input : inputs) {
    const Token& name = *input.prefix;
    const LabelId from = find(name, label_names_, body_.labels);
    if (std::ranges::count(body_.labels[from].successors, block) == 0)
      words_.fail(name.location, "{} does not lead to this block", words_.quoted(name));
    if (std::exchange(body_.labels[from].last_phi, phi.word) == phi.word)
      words_.fail(name.location, "the phi names {} twice", words_.quoted(name));
    if (input.token->is(temporary)) {
      Temporary& used = body_.temporaries[TemporaryId{input.id}];
      used.needs_variable |= !is_surely_assigned(used, from);
      used.escapes = true;
    }
    body_.phi_inputs.push_back({from, inbox, input});
  }
  if (inputs.size() < body_.labels[block].predecessor_count)
    words_.fail(phi.word->location, "the phi lacks a value for a block that leads here");
}

const Body& BodyReader::end_function(const Token& brace) {
  if (body_.order.empty()) words_.fail(brace.location, "a function needs a block");
  if (block_ != LabelId::none) words_.fail(brace.location, "the last block does not end with a jump");
  for (const Label& label : body_.labels) {
    if (!label.is_defined)
      words_.fail(label.mention->location, "{} is not defined", words_.quoted(*label.mention));
  }
  for (const Temporary& used : body_.temporaries) {
    if (used.type == Type::none)
      words_.fail(used.mention->location, "{} is never assigned", words_.quoted(*used.mention));
  }
  for (const LabelId block : body_.order) {
    for (std::uint32_t at = body_.labels[block].first;
         at < body_.labels[block].end && is_phi(body_.instructions[at]); ++at)
      add_phi_inputs(block, body_.instructions[at]);
  }
  std::ranges::stable_sort(body_.phi_inputs, {}, &PhiInput::from);
  return body_;
}

}  // namespace tessera::qbe
