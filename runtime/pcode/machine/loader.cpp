// Turns a program into threaded code and data in memory.
#include "runtime/pcode/machine/loader.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <map>

#include "runtime/pcode/linker.hpp"
#include "runtime/pcode/listing.hpp"
#include "runtime/pcode/machine/entrances.hpp"
#include "runtime/pcode/machine/machine.hpp"

namespace tessera::pcode {
namespace {

/// What a running program needs besides its code and data. It lasts until the process ends.
struct Lasting {
  explicit Lasting(const ir::Libraries& libraries) : host(libraries) {}

  ir::Host host;
  ir::Module types{};
  std::deque<Function> functions;
  std::map<ir::SignatureId, Passage> passages;
  std::deque<std::string> trace_texts;
};

std::byte* map_zeros(std::uint64_t size) {
  void* const memory = mmap(nullptr, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return static_cast<std::byte*>(memory);
}

bool has_handler(const Instruction& instruction) {
  return instruction.definition().action > Action::signature;
}

bool passes_words(const ir::Signature& signature) {
  const auto is_word = [](const ir::Passed& passed) {
    return passed.passing == ir::Passing::plain && (passed.type == Type::i32 || passed.type == Type::i64);
  };
  return !signature.is_variadic() && signature.parameters.size() <= word_argument_limit &&
         signature.results.size() <= 1 && std::ranges::all_of(signature.parameters, is_word) &&
         std::ranges::all_of(signature.results, is_word);
}

class Loader {
 public:
  Loader(Program program, bool traces) : program_(std::move(program)), traces_(traces) {
    std::uint64_t code_size = 0;
    std::uint64_t data_size = 0;
    for (const Unit& unit : program_.units) {
      for (const Instruction& instruction : unit.code) code_size += size_of(instruction);
      for (const ir::Data& data : unit.data) data_size += data.size + data.alignment;
    }
    std::byte* const code = out_ = map_zeros(code_size);
    free_data_ = map_zeros(data_size);
    for (const Unit& unit : program_.units) place(unit);
    for (const auto& [name, intrinsic] : ir::intrinsics) {
      if (intrinsic > ir::Intrinsic::longjmp) continue;
      if (const ir::Address address = lasting_.host.find(std::string(name)))
        own_callees.intrinsics.emplace(address, intrinsic);
    }

    out_ = code;
    for (unit_ = 0; unit_ < program_.units.size(); ++unit_) {
      write_code(program_.units[unit_]);
      for (const ir::Data& data : program_.units[unit_].data) write_data(data);
    }
    mprotect(code, code_size, PROT_READ);
  }

  const Function& main_function() {
    const Function* const function = meaning_of(bindings_.main).function;
    if (function == nullptr) throw InputError("'main' is not a function");
    return *function;
  }

  const Passage& passage_of(ir::SignatureId id) {
    const ir::Module& types = lasting_.types;
    const auto known = lasting_.passages.find(id);
    if (known != lasting_.passages.end()) return known->second;
    return lasting_.passages
        .emplace(id, Passage{types, types.signatures[id], lasting_.host.signature(types, id)})
        .first->second;
  }

 private:
  struct Meaning {
    std::byte* place = nullptr;
    Function* function = nullptr;
    ir::SignatureId signature = ir::SignatureId::none;
    bool is_label = false;
  };

  struct Written {
    std::byte* place = nullptr;
    Handler handler = nullptr;  ///< Of that instruction alone.
  };

  std::size_t size_of(const Instruction& instruction) const {
    if (!has_handler(instruction)) return 0;
    std::size_t size = sizeof(Handler) + (traces_ ? sizeof(Handler) + sizeof(Cell) : 0);
    const Definition& definition = instruction.definition();
    for (unsigned position = 0; position < definition.operand_count; ++position) {
      size += operand_size(instruction.operands[position].mode, definition.operands[position].type);
    }
    return size + (instruction.is(Action::call) ? sizeof(CallSite) : 0);
  }

  /// All signatures are read here, since a `Passage` refers to the table of them.
  void place(const Unit& unit) {
    IdVector<SymbolId, Meaning>& meanings = meanings_.emplace_back(unit.symbols.size());
    const auto signature_of = [&](const Instruction& instruction) {
      const SymbolId text = instruction.operands[0].symbol;
      ir::SignatureId& id = meanings[text].signature;
      if (id == ir::SignatureId::none) id = read_signature(unit.symbols[text].name, lasting_.types).value();
      return id;
    };
    for (std::size_t at = 0; at < unit.code.size(); ++at) {
      const Instruction& instruction = unit.code[at];
      const SymbolId symbol = instruction.operands[0].symbol;
      if (instruction.is(Action::signature)) signature_of(instruction);
      if (instruction.is(Action::label)) meanings[symbol] = {.place = out_, .is_label = true};
      if (unit.starts_function(at)) {
        const auto frame_size = static_cast<std::uint64_t>(unit.code[at + 1].operands[0].number);
        meanings[symbol].function = &lasting_.functions.emplace_back(Function{
            out_, frame_size, unit.symbols[symbol].name, signature_of(unit.code[unit.signature_of(at)])});
      }
      out_ += size_of(instruction);
    }
    for (const ir::Data& data : unit.data) {
      free_data_ += -reinterpret_cast<std::uintptr_t>(free_data_) % data.alignment;
      meanings[data.symbol].place = free_data_;
      free_data_ += data.size;
    }
  }

  Meaning meaning_of(const Binding& binding) const {
    if (binding.symbol == SymbolId::none) return {reinterpret_cast<std::byte*>(binding.address)};
    return meanings_[binding.unit][binding.symbol];
  }

  Meaning meaning_of(SymbolId symbol) const {
    return symbol == SymbolId::none ? Meaning{} : meaning_of(bindings_.of_units[unit_][symbol]);
  }

  ir::Address address_of(SymbolId symbol) {
    const Meaning meaning = meaning_of(symbol);
    if (meaning.function == nullptr)
      return reinterpret_cast<ir::Address>(meaning.is_label ? entrances_.to(meaning.place) : meaning.place);
    Function& function = *meaning.function;
    if (function.address == 0) {
      function.address = lasting_.host.make_callback(
          lasting_.types, function.signature,
          std::bind_front(call_from_host, std::cref(function), std::cref(passage_of(function.signature))));
      own_callees.functions.emplace(function.address, &function);
    }
    return function.address;
  }

  template <class T>
  void add(T value) {
    write(out_, value);
    out_ += sizeof(T);
  }

  /// Each instruction gets the handler of the longest run that it starts, so a jump may lead to any.
  void start(Handler handler) {
    if (const Handler run = handler_of_run(last_.handler, handler)) write(last_.place, run);
    if (const Handler run = handler_of_run(before_last_.handler, last_.handler, handler))
      write(before_last_.place, run);
    before_last_ = std::exchange(last_, {out_, handler});
    add(handler);
  }

  void add(const Operand& operand, Type type) {
    const Mode base = base_of(operand.mode);
    if (base == Mode::label) add(meanings_[unit_][operand.symbol].place);
    if (base == Mode::local || base == Mode::via_local) add(operand.local);
    if (base == Mode::via_local || base == Mode::via_stack) add(static_cast<std::int32_t>(operand.number));
    if (base == Mode::constant || base == Mode::via_symbol) {
      const Cell value = address_of(operand.symbol) + operand.number;
      operand_size(base, type) == sizeof value ? add(value) : add(static_cast<std::uint32_t>(value));
    }
    if (is_indexed(operand.mode)) add(operand.scale);
  }

  void write_code(const Unit& unit) {
    const Function* function = nullptr;
    std::size_t own_signature = 0;
    ir::SignatureId stated = ir::SignatureId::none;
    for (std::size_t at = 0; at < unit.code.size(); ++at) {
      if (unit.starts_function(at)) {
        function = meanings_[unit_][unit.code[at].operands[0].symbol].function;
        stated = ir::SignatureId::none;
        own_signature = unit.signature_of(at);
      }
      const Instruction& instruction = unit.code[at];
      if (instruction.is(Action::signature) && at != own_signature)
        stated = meanings_[unit_][instruction.operands[0].symbol].signature;
      if (!has_handler(instruction) || function == nullptr) continue;
      if (traces_) write_trace(instruction, unit, *function);
      if (instruction.is(Action::call)) {
        write_call(instruction, *function, std::exchange(stated, ir::SignatureId::none));
      } else {
        write_instruction(instruction);
      }
    }
  }

  void write_instruction(const Instruction& instruction) {
    start(handler_of(instruction));
    const Definition& definition = instruction.definition();
    for (unsigned position = 0; position < definition.operand_count; ++position) {
      add(instruction.operands[position], definition.operands[position].type);
    }
  }

  void write_call(const Instruction& call, const Function& caller, ir::SignatureId signature) {
    const Operand& target = call.operands[0];
    const Function* const callee = target.number == 0 ? meaning_of(target.symbol).function : nullptr;
    if (callee != nullptr) {
      start(handler_of_direct_call());
      add(callee->code);
      return add(CallSite{.callee = callee, .frame_size = caller.frame_size});
    }
    if (signature == ir::SignatureId::none) {
      throw InputError(
          fmt::format("in '{}', a call that may lead to a library has no 'signature'", caller.name));
    }
    const Passage& passage = passage_of(signature);
    const ir::Address address = address_of(target.symbol) + target.number;
    if (target.mode == Mode::constant && passes_words(passage.signature) &&
        !own_callees.intrinsics.contains(address) && !own_callees.functions.contains(address)) {
      start(&call_with_words);
      add(address);
    } else {
      write_instruction(call);
    }
    add(CallSite{.passage = &passage, .frame_size = caller.frame_size});
  }

  void write_trace(const Instruction& instruction, const Unit& unit, const Function& function) {
    start(&trace);
    add(lasting_.trace_texts
            .emplace_back(fmt::format("{:<15} {:<43} |", function.name, spelling_of(instruction, unit)))
            .c_str());
  }

  void write_data(const ir::Data& data) {
    std::byte* const place = meanings_[unit_][data.symbol].place;
    std::ranges::copy(data.bytes, reinterpret_cast<char*>(place));
    for (const ir::DataAddress& address : data.addresses) {
      write(place + address.offset, address_of(address.symbol) + address.addend);
    }
  }

  Program program_;
  bool traces_;
  Lasting& lasting_ = *new Lasting(program_.libraries);
  Bindings bindings_{program_, lasting_.host};
  std::vector<IdVector<SymbolId, Meaning>> meanings_;
  std::size_t unit_ = 0;
  std::byte* out_ = nullptr;
  Entrances entrances_;
  Written last_;
  Written before_last_;
  std::byte* free_data_ = nullptr;
};

}  // namespace

void run_program(Program program, std::span<char*> arguments, bool traces) {
  auto loader = std::make_unique<Loader>(std::move(program), traces);
  const Function& main = loader->main_function();
  const Passage& passage = loader->passage_of(main.signature);
  loader.reset();

  const ir::Signature& signature = passage.signature;
  if (signature.returns_aggregate() ||
      std::ranges::count(signature.parameters, ir::Passing::aggregate, &ir::Passed::passing) > 0) {
    throw InputError("'main' cannot take or give an aggregate");
  }
  std::vector<ir::Bits> values{{arguments.size()},
                               {reinterpret_cast<ir::Address>(arguments.data())},
                               {reinterpret_cast<ir::Address>(environ)}};
  values.resize(signature.parameters.size());
  program_invocation_name = arguments[0];
  program_invocation_short_name = basename(arguments[0]);
  errno = 0;
  std::exit(static_cast<int>(call_from_host(main, passage, values, 0).low));
}

}  // namespace tessera::pcode
