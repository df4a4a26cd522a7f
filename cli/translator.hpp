#pragma once

#include <functional>
#include <string>

#include "cli/options.hpp"

namespace tessera::cli {

enum class FileKind { c, preprocessed_c, pascal, lox, qbe, ir, assembly, linkable };

/// By the extension. Throws `UsageError` for one that is unknown.
FileKind kind_of(const std::string& path);

constexpr bool is_source(FileKind kind) {
  return kind != FileKind::assembly && kind != FileKind::linkable;
}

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

  /// Null unless `--time-report` is given.
  TimeReport* time_report() { return options_.reports_time ? &time_report_ : nullptr; }
  void print_time_report() const;

 private:
  ir::Module translate(const std::string& path);
  template <class Action>
  auto with_unit(const std::string& path, Action action);
  template <class Action>
  auto with_pascal_unit(const std::string& path, Action action);

  const Options& options_;
  TimeReport time_report_;
};

}  // namespace tessera::cli
