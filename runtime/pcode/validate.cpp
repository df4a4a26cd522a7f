// The stack is empty at each label, jump and call, so one pass in order finds its depth everywhere.
#include "runtime/pcode/validate.hpp"

#include <fmt/core.h>

#include <bit>

#include "runtime/pcode/call_area.hpp"
#include "runtime/pcode/listing.hpp"

namespace tessera::pcode {
namespace {

constexpr std::size_t nowhere = SIZE_MAX;

bool never_goes_on(Action action) {
  return action == Action::jump || action == Action::jump_indirect || action == Action::dispatch ||
         action == Action::ret || action == Action::trap;
}

bool needs_empty_stack(Action action) {
  return never_goes_on(action) || action == Action::label || action == Action::call ||
         action == Action::jump_if || action == Action::jump_unless;
}

class Validator {
 public:
  explicit Validator(const Unit& unit)
      : unit_(unit), owners_(unit.symbols.size(), nowhere), is_defined_(unit.symbols.size()) {}

  void check() {
    find_labels();
    for (const ir::Data& data : unit_.data) check(data);
    for (at_ = 0; at_ < unit_.code.size(); ++at_) {
      if (unit_.starts_function(at_)) start_function();
      if (function_ == nowhere) fail("code must be in a function, which starts with a label and 'enter'");
      check(unit_.code[at_]);
    }
  }

 private:
  template <class... Arguments>
  [[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    throw Flaw{at_, fmt::format(format, std::forward<Arguments>(arguments)...)};
  }

  const std::string& name_of(SymbolId symbol) const { return unit_.symbols[symbol].name; }

  void define(SymbolId symbol) {
    if (symbol == SymbolId::none) fail("a label needs a name");
    if (is_defined_[index(symbol)]) fail("'{}' is defined more than once", name_of(symbol));
    is_defined_[index(symbol)] = true;
  }

  void find_labels() {
    std::size_t function = nowhere;
    for (at_ = 0; at_ < unit_.code.size(); ++at_) {
      if (!unit_.code[at_].is(Action::label)) continue;
      const SymbolId symbol = unit_.code[at_].operands[0].symbol;
      define(symbol);
      if (unit_.starts_function(at_)) {
        function = at_;
      } else {
        owners_[symbol] = function;
      }
    }
  }

  void check(const ir::Data& data) {
    define(data.symbol);
    bool fits =
        data.size < size_limit && data.bytes.size() <= data.size && std::has_single_bit(data.alignment);
    std::uint64_t free = 0;
    for (const ir::DataAddress& address : data.addresses) {
      fits &= address.symbol != SymbolId::none && address.offset >= free && address.offset < size_limit;
      free = address.offset + sizeof(ir::Address);
    }
    if (!fits || free > data.size)
      fail("the size, alignment and contents of '{}' do not agree", name_of(data.symbol));
  }

  void start_function() {
    function_ = at_;
    if (unit_.signature_of(at_) == unit_.code.size()) {
      fail("a function must state its 'signature' before its first label or call");
    }
  }

  void check(const Instruction& instruction) {
    const Definition& definition = instruction.definition();
    for (unsigned position = 0; position < definition.operand_count; ++position) {
      check(instruction.operands[position], definition, position);
    }
    if (instruction.is(Action::enter)) check_frame(instruction.operands[0]);
    track_depth(instruction);
    const bool is_last = at_ + 1 == unit_.code.size() || unit_.starts_function(at_ + 1);
    if (is_last && !never_goes_on(definition.action)) fail("the code runs past the end of its function");
  }

  void check(const Operand& operand, const Definition& definition, unsigned position) {
    const OperandKind kind = definition.operands[position];
    const Mode base = base_of(operand.mode);
    const bool is_name = base == Mode::label || base == Mode::signature;
    const bool needs_symbol = is_name || base == Mode::via_symbol;
    const bool allows_symbol = needs_symbol || base == Mode::constant;
    if (!kind.modes.has(operand.mode) || (is_name && operand.number != 0) ||
        (operand.symbol == SymbolId::none ? needs_symbol : !allows_symbol)) {
      const std::string which =
          position < definition.input_count ? fmt::format("operand {}", position + 1) : "the result";
      fail("{} of '{}' cannot have this form", which, mnemonic_of(definition));
    }
    if ((base == Mode::via_local || base == Mode::via_stack) && !fits_signed(operand.number, 32)) {
      fail("an offset must fit 32 bits");
    }
    if (base == Mode::label && definition.action != Action::label && owners_[operand.symbol] != function_) {
      fail("'{}' is no label in this function", name_of(operand.symbol));
    }
    if (base == Mode::signature && !read_signature(name_of(operand.symbol), types_)) {
      fail("'{}' is no signature", name_of(operand.symbol));
    }
  }

  void check_frame(const Operand& size) const {
    if (at_ != function_ + 1) fail("'enter' must follow a function's label");
    const auto bytes = static_cast<std::uint64_t>(size.number);
    if (size.symbol != SymbolId::none || bytes >= size_limit || bytes % CallArea::alignment != 0) {
      fail("a frame's size is a multiple of {} below 2 GB", CallArea::alignment);
    }
  }

  void track_depth(const Instruction& instruction) {
    const Definition& definition = instruction.definition();
    unsigned taken = 0;
    unsigned given = 0;
    for (unsigned position = 0; position < definition.operand_count; ++position) {
      const Mode mode = instruction.operands[position].mode;
      taken += address_cells(mode);
      if (mode != Mode::stack) continue;
      (position < definition.input_count ? taken : given) += cells_of(definition.operands[position].type);
    }
    if (taken > depth_)
      fail("'{}' takes {} cells from a stack of {}", mnemonic_of(definition), taken, depth_);
    depth_ += given - taken;
    if (depth_ > depth_limit) fail("the stack would hold more than {} cells", depth_limit);
    if (depth_ != 0 && needs_empty_stack(definition.action)) {
      fail("the stack must be empty at '{}', but its depth is {}", mnemonic_of(definition), depth_);
    }
  }

  const Unit& unit_;
  IdVector<SymbolId, std::size_t> owners_;  ///< Where the function of each label starts.
  std::vector<bool> is_defined_;
  ir::Module types_{};
  std::size_t at_ = 0;
  std::size_t function_ = nowhere;
  unsigned depth_ = 0;
};

}  // namespace

std::optional<Flaw> find_flaw(const Unit& unit) {
  try {
    Validator(unit).check();
  } catch (const Flaw& flaw) {
    return flaw;
  }
  return std::nullopt;
}

std::string unknown_version(std::uint64_t version) {
  return fmt::format("this is P-code of version {}, and this Tessera reads version {}", version,
                     format_version);
}

}  // namespace tessera::pcode
