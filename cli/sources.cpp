#include "cli/sources.hpp"

#include <filesystem>

namespace tessera::cli {

void refuse_to_overwrite(const std::string& input, const std::string& output) {
  std::error_code ignored;
  if (std::filesystem::equivalent(input, output, ignored)) {
    throw UsageError("the output '" + output + "' would overwrite the input '" + input + "'");
  }
}

}  // namespace tessera::cli
