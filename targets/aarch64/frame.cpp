#include "aarch64.hpp"
#include "codegen/abi/standard_frame.hpp"

namespace tessera::targets::aarch64 {

std::unique_ptr<codegen::Frame> make_frame() {
  return std::make_unique<codegen::StandardFrame>(target(), reg::sp, reg::x29, reg::x30);
}

}  // namespace tessera::targets::aarch64
