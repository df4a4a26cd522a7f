// The stack frame. The standard one fits a machine whose calls leave the return address in a register;
// another machine derives its own from `codegen::Frame`.
#include "codegen/abi/standard_frame.hpp"
#include "newtarget.hpp"

namespace tessera::targets::newtarget {

std::unique_ptr<codegen::Frame> make_frame() {
  // The stack pointer, a frame pointer for functions with `alloca`, and the return address.
  return std::make_unique<codegen::StandardFrame>(target(), reg::sp, reg::s0, reg::ra);
}

}  // namespace tessera::targets::newtarget
