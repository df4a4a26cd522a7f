#include "codegen/abi/standard_frame.hpp"
#include "riscv64.hpp"

namespace tessera::targets::riscv64 {

std::unique_ptr<codegen::Frame> make_frame() {
  return std::make_unique<codegen::StandardFrame>(target(), reg::sp, reg::s0, reg::ra);
}

}  // namespace tessera::targets::riscv64
