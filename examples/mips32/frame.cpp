#include "codegen/abi/standard_frame.hpp"
#include "mips32.hpp"

namespace tessera::targets::mips32 {

std::unique_ptr<codegen::Frame> make_frame() {
  return std::make_unique<codegen::StandardFrame>(target(), reg::sp, reg::fp, reg::ra);
}

}  // namespace tessera::targets::mips32
