#include "codegen/emit/writer.hpp"

namespace tessera::codegen {

Section section_of(const ir::Data& data) {
  if (data.is_constant) return data.addresses.empty() ? Section::constants : Section::relocated_constants;
  const bool is_zero = data.addresses.empty() && data.bytes.find_first_not_of('\0') == std::string::npos;
  return is_zero ? Section::zeros : Section::data;
}

}  // namespace tessera::codegen
