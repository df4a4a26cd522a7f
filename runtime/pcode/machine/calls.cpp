// Where the machine meets the host: calls in both directions, long jumps, and the stacks of each thread.
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>

#include "runtime/pcode/machine/machine.hpp"

namespace tessera::pcode {
namespace {

using ir::Passing;

constexpr std::size_t main_stack_size = 64 << 20;
constexpr std::size_t thread_stack_size = 16 << 20;
/// `call_with_words` reads this far above a call area, however small that is.
constexpr std::size_t first_frame_margin =
    align_up(CallArea::first_argument + word_argument_limit * sizeof(Cell), CallArea::alignment);
/// What must be left of the host's stack when it calls the machine: this, or a quarter.
constexpr std::size_t host_margin = 128 << 10;

/// What `setjmp` keeps in a `jmp_buf`.
struct Landing {
  Code site;
  std::byte* frame;
  std::byte* dynamic;
  Activation* activation;
  bool has_signal_mask;
  sigset_t signal_mask;
};
static_assert(sizeof(Landing) <= sizeof(std::jmp_buf));

Stack map_stack(std::size_t size) {
  void* const memory =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) fault("there is no memory for a stack");
  auto* const limit = static_cast<std::byte*>(memory);
  return {limit, limit + size, limit + size};
}

void end_thread(void*) {
  for (const Stack& stack : {this_thread.frames, this_thread.dynamic})
    munmap(stack.limit, stack.start - stack.limit);
  this_thread = {};
}

void start_thread() {
  const std::size_t size = gettid() == getpid() ? main_stack_size : thread_stack_size;
  this_thread.frames = map_stack(size);
  this_thread.frames.pointer -= first_frame_margin;
  this_thread.dynamic = map_stack(size);

  // Unlike the destructor of a `thread_local`, that of a key does not run before the exit handlers.
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, end_thread);
    return made;
  }();
  pthread_setspecific(key, &this_thread);

  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void* limit = nullptr;
  std::size_t host_size = 0;
  pthread_attr_getstack(&attributes, &limit, &host_size);
  pthread_attr_destroy(&attributes);
  this_thread.host_limit = reinterpret_cast<std::uintptr_t>(limit);
  this_thread.host_margin = std::min(host_margin, host_size / 4);
}

void return_to_host(Code, Cell, Cell*, std::byte*) {}

void run(std::byte* frame, Code code) {
  static constexpr Handler last = return_to_host;
  write(frame, WayBack{reinterpret_cast<Code>(&last), nullptr});
  std::array<Cell, depth_limit> stack;
  Activation activation;
  activation.stack = stack.data();
  activation.start = {code, frame};
  Activation* const outer = std::exchange(this_thread.activation, &activation);
  _setjmp(activation.restart);

  // A long jump names its activation there, and has changed its start.
  const Activation& current = *this_thread.activation;
  read<Handler>(current.start.code)(current.start.code, 0, current.stack, current.start.frame);
  this_thread.activation = outer;
}

std::byte* area_of(Code site, std::byte* frame) {
  return frame - read<CallSite>(site).frame_size;
}

void save_landing(Code site, std::byte* frame, bool takes_flag) {
  std::byte* const area = area_of(site, frame);
  const std::byte* const arguments = area + CallArea::first_argument;
  Landing landing{site,
                  frame,
                  this_thread.dynamic.pointer,
                  this_thread.activation,
                  takes_flag && read<int>(arguments + sizeof(Cell)) != 0,
                  {}};
  if (landing.has_signal_mask) pthread_sigmask(SIG_SETMASK, nullptr, &landing.signal_mask);
  write(read<std::byte*>(arguments), landing);
  write(area + CallArea::first_result, Cell{0});
}

/// The host's own `longjmp` ends the frames of the libraries between here and the landing.
[[noreturn]] void long_jump(const std::byte* arguments) {
  const auto landing = read<Landing>(read<std::byte*>(arguments));
  const int value = read<int>(arguments + sizeof(Cell));
  if (landing.has_signal_mask) pthread_sigmask(SIG_SETMASK, &landing.signal_mask, nullptr);
  write(area_of(landing.site, landing.frame) + CallArea::first_result, value == 0 ? 1 : value);
  this_thread.dynamic.pointer = landing.dynamic;
  this_thread.activation = landing.activation;
  landing.activation->start = {landing.site + sizeof(CallSite), landing.frame};
  _longjmp(landing.activation->restart, 1);
}

void call_library(ir::Address callee, const Passage& passage, std::byte* area) {
  const ir::Signature& signature = passage.signature;
  ir::HostSignature::Arguments arguments;
  for (const ir::Passed& passed : signature.parameters) {
    const std::byte* const place = area + passage.area.arguments[arguments.size()];
    arguments.push_back(passed.passing == Passing::aggregate ? ir::Bits{reinterpret_cast<ir::Address>(place)}
                                                             : read<ir::Bits>(place));
  }
  std::byte* const results = area + CallArea::first_result;
  const ir::Bits result =
      passage.host.call(callee, {arguments.data(), arguments.size()}, reinterpret_cast<ir::Address>(results));
  if (!signature.returns_aggregate()) write(results, result);
}

}  // namespace

void fault(const char* message, const char* function) {
  std::fflush(nullptr);
  std::fprintf(stderr, "tessera-pcode: error: %s", message);
  if (function != nullptr) std::fprintf(stderr, " in '%s'", function);
  std::fputc('\n', stderr);
  _exit(1);
}

ir::Bits call_from_host(const Function& function, const Passage& passage, std::span<const ir::Bits> arguments,
                        ir::Address destination) {
  if (this_thread.frames.start == nullptr) start_thread();
  Stack& frames = this_thread.frames;
  const std::uintptr_t host_room =
      reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - this_thread.host_limit;
  const std::uint64_t needed = passage.area.size + function.frame_size;
  if (host_room < this_thread.host_margin || std::cmp_less(frames.pointer - frames.limit, needed)) {
    fault("stack overflow", function.name.c_str());
  }
  std::byte* const outer_bottom = frames.pointer;
  std::byte* const area = outer_bottom - passage.area.size;
  frames.pointer = outer_bottom - needed;
  std::atomic_signal_fence(std::memory_order_seq_cst);

  const ir::Signature& signature = passage.signature;
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    const ir::Passed& passed = signature.parameters[position];
    const bool is_aggregate = passed.passing == Passing::aggregate;
    const void* const value =
        is_aggregate ? reinterpret_cast<const void*>(arguments[position].low) : &arguments[position];
    std::copy_n(static_cast<const std::byte*>(value), size_of(passage.types, passed),
                area + passage.area.arguments[position]);
  }
  run(area, function.code);

  ir::Bits result;
  const std::byte* const results = area + CallArea::first_result;
  if (signature.returns_aggregate()) {
    std::copy_n(results, size_of(passage.types, signature.results[0]),
                reinterpret_cast<std::byte*>(destination));
  } else if (!signature.results.empty()) {
    result = read_scalar(passage.types.layout, signature.results[0].type, results);
  }
  std::atomic_signal_fence(std::memory_order_seq_cst);
  frames.pointer = outer_bottom;
  return result;
}

void call_host(ir::Address callee, Code site, std::byte* frame) {
  std::byte* const area = this_thread.frames.pointer = area_of(site, frame);
  const auto intrinsic = own_callees.intrinsics.find(callee);
  if (intrinsic == own_callees.intrinsics.end())
    return call_library(callee, *read<CallSite>(site).passage, area);
  if (intrinsic->second == ir::Intrinsic::longjmp) long_jump(area + CallArea::first_argument);
  save_landing(site, frame, intrinsic->second == ir::Intrinsic::sigsetjmp);
}

void show_step(const char* text, Cell top, const Cell* below) {
  const int programs_errno = errno;
  std::string line = text;
  // The first push stores a `top` that held nothing.
  for (const Cell* cell = this_thread.activation->stack + 1; cell <= below; ++cell) {
    line += ' ' + std::to_string(static_cast<std::int64_t>(cell == below ? top : *cell));
  }
  std::fputs((line + '\n').c_str(), stderr);
  errno = programs_errno;
}

}  // namespace tessera::pcode
