#include "cli/dependencies.hpp"

#include <fmt/format.h>

#include <set>

#include "support/errors.hpp"

namespace tessera::cli {

std::string quoted_for_make(std::string_view path) {
  while (path.starts_with("./") && path.size() > 2 && path[2] != '/') path.remove_prefix(2);
  std::string quoted;
  std::size_t backslashes = 0;
  for (const char next : path) {
    if (next == '\n') throw InputError("make cannot name a file that has a line end in its path");
    if (next == ' ' || next == '\t' || next == '#') quoted.append(backslashes + 1, '\\');
    if (next == '$') quoted += '$';
    backslashes = next == '\\' ? backslashes + 1 : 0;
    quoted += next;
  }
  return quoted;
}

std::string dependency_rule(const DependencyOptions& options, const std::string& target,
                            const std::string& source, const std::vector<c::Inclusion>& headers) {
  std::string rule = fmt::format(
      "{}:", fmt::join(options.targets.empty() ? Words{quoted_for_make(target)} : options.targets, " "));
  if (source != "-") rule += ' ' + quoted_for_make(source);
  std::string phony_rules;
  std::set<std::string_view> listed;
  for (const c::Inclusion& header : headers) {
    if ((header.is_system && !options.lists_system_headers) || !listed.insert(header.path).second) continue;
    rule += " \\\n " + quoted_for_make(header.path);
    if (options.adds_phony_rules) phony_rules += quoted_for_make(header.path) + ":\n";
  }
  return rule + '\n' + phony_rules;
}

}  // namespace tessera::cli
