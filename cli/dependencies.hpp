// What `-M` and its kin write: a rule for make.
#pragma once

#include <optional>

#include "cli/program.hpp"
#include "frontend/c/preprocess/options.hpp"

namespace tessera::cli {

struct DependencyOptions {
  bool is_wanted = false;
  bool lists_system_headers = true;
  bool adds_phony_rules = false;
  std::optional<std::string> file{};
  Words targets{};  ///< As make is to read them.
};

std::string quoted_for_make(std::string_view path);

/// `source` is left out if it is the standard input. `target` serves if the options name none.
std::string dependency_rule(const DependencyOptions& options, const std::string& target,
                            const std::string& source, const std::vector<c::Inclusion>& headers);

}  // namespace tessera::cli
