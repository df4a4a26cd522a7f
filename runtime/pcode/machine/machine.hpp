// The P-machine runs direct-threaded code: each instruction is the address of its handler, and then its
// operands in the form that the handler wants. A handler ends by jumping to the next, with the machine's
// registers as arguments, so they stay in the host's.
//
// Frames have a fixed size and a stack of their own. What `alloca` gives comes from a second, dynamic stack.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <csetjmp>
#include <cstddef>
#include <cstring>

#include "ir/host/host.hpp"
#include "runtime/pcode/call_area.hpp"
#include "runtime/pcode/program.hpp"

namespace tessera::pcode {

using Cell = std::uint64_t;
using Code = const std::byte*;

/// `top` is the top cell of the evaluation stack, and `below` is where it goes when another is pushed.
using Handler = void (*)(Code code, Cell top, Cell* below, std::byte* frame);

template <class T>
[[gnu::always_inline]] inline T read(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <class T>
[[gnu::always_inline]] inline void write(std::byte* to, T value) {
  std::memcpy(to, &value, sizeof(T));
}

/// In threaded code. A local and a symbol's address come first, then an offset, and then a scale.
constexpr std::size_t operand_size(Mode mode, Type type) {
  const std::size_t scale = is_indexed(mode) ? 4 : 0;
  switch (base_of(mode)) {
    case Mode::stack: return 0;
    case Mode::constant: return bit_width(type) > 32 ? 8 : 4;
    case Mode::local:
    case Mode::via_stack: return 4 + scale;
    default: return 8 + scale;
  }
}

/// A signature, ready for calls to and from the host.
struct Passage {
  const ir::Module& types;
  const ir::Signature& signature;
  ir::HostSignature& host;
  CallArea area{types, signature};
};

struct Function {
  Code code;
  std::uint64_t frame_size;
  std::string name;
  ir::SignatureId signature;
  ir::Address address = 0;  ///< As C has it; made when it is first taken.
};

/// It follows the operand of a `call`.
struct CallSite {
  union {
    const Passage* passage;
    const Function* callee;  ///< Of a direct call.
  };
  std::uint64_t frame_size;
};

/// It starts each call area.
struct WayBack {
  Code code;
  std::byte* frame;
};
static_assert(sizeof(WayBack) == CallArea::first_result);

/// A call from the host into the machine.
struct Activation {
  Cell* stack;
  WayBack start;
  std::jmp_buf restart;
};

/// A stack that grows downward.
struct Stack {
  std::byte* limit;
  std::byte* pointer;
  std::byte* start;
};

struct Thread {
  /// Its pointer is at or below the bottom of the current frame, so that a signal handler can run.
  Stack frames;
  Stack dynamic;
  std::uintptr_t host_limit;
  std::size_t host_margin;
  Activation* activation;
};
inline constinit thread_local Thread this_thread{};

/// The addresses that a call must not hand to the host. The loader fills them in.
struct OwnCallees {
  boost::unordered_flat_map<ir::Address, const Function*> functions;
  boost::unordered_flat_map<ir::Address, ir::Intrinsic> intrinsics;
};
inline OwnCallees& own_callees = *new OwnCallees;  // Exit handlers still need it.

// handlers.cpp

Handler handler_of(const Instruction& instruction);
/// Its operand is the callee's code.
Handler handler_of_direct_call();
/// For a library function whose arguments and result are integers in the host's registers.
void call_with_words(Code code, Cell top, Cell* below, std::byte* frame);
inline constexpr std::size_t word_argument_limit = 6;
/// Its operand is the text to show.
void trace(Code code, Cell top, Cell* below, std::byte* frame);

// runs.cpp

/// One handler for the instructions that have these; null unless they are all common enough.
Handler handler_of_run(Handler first, Handler second);
Handler handler_of_run(Handler first, Handler second, Handler third);

// calls.cpp

/// Runs a function for the host. The rest is as for `ir::Host::Handler`.
ir::Bits call_from_host(const Function& function, const Passage& passage, std::span<const ir::Bits> arguments,
                        ir::Address destination);
/// `site` leads to a `CallSite`.
void call_host(ir::Address callee, Code site, std::byte* frame);
void show_step(const char* text, Cell top, const Cell* below);
/// Prints the message and ends the process.
[[noreturn]] void fault(const char* message, const char* function = nullptr);

}  // namespace tessera::pcode
