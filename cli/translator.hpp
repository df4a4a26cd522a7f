#pragma once

#include <functional>
#include <string>

#include "cli/options.hpp"

namespace tessera::cli {

/// Goes on after a faulty file, so that each gets its messages, and throws `ReportedError` at the end.
void for_each_file(const Options& options, const std::function<void(const std::string& path)>& action);

/// Takes source files through the front ends and the back end. It prints the messages about each file, and
/// throws `ReportedError` if one is faulty.
class Translator {
 public:
  explicit Translator(const Options& options) : options_(options) {}

  ir::Module to_module(const std::string& path);
  /// `product` is not an executable.
  std::string make(Product product, const std::string& path);

  /// The headers of the last file, if the options ask for dependencies.
  const std::vector<c::Inclusion>& headers() const { return headers_; }

  /// Null in other threads than the first, since the program has only one.
  static TimeReport* time_report();
  void print_time_report() const;

 private:
  FileKind kind_of(const std::string& path) const { return options_.kind_of(path); }
  ir::Module translate(const std::string& path);
  template <class Action>
  auto with_unit(const std::string& path, Action action);
  template <class Action>
  auto with_pascal_unit(const std::string& path, Action action);

  const Options& options_;
  std::vector<c::Inclusion> headers_;
};

}  // namespace tessera::cli
