#pragma once

#include <string>
#include <string_view>

#include "support/errors.hpp"
#include "support/source_files.hpp"

namespace tessera {

/// What becomes of warnings. Some have one of gcc's names, by which they can be singled out.
struct WarningOptions {
  enum Treatment : std::uint8_t { shown, silenced, error };

  bool is_silent = false;
  Treatment others = shown;
  std::map<std::string, Treatment, std::less<>> by_name{};
};

/// Collects the messages about one compilation. It prints nothing: its owner shows `text()`.
class Diagnostics {
 public:
  static constexpr unsigned error_limit = 50;

  explicit Diagnostics(const SourceFiles& files) : files_(files) {}

  /// Throws `ReportedError` once there are `error_limit` errors.
  void error(Location location, std::string_view message);
  [[noreturn]] void fatal(Location location, std::string_view message);
  void warning(Location location, std::string_view message, std::string_view name = {});
  /// Adds to the last error or warning, and is silenced with it.
  void note(Location location, std::string_view message);

  void treat_warnings(WarningOptions options) { warnings_ = std::move(options); }
  bool has_errors() const { return error_count_ > 0; }
  void stop_on_errors() const {
    if (has_errors()) throw ReportedError();
  }

  const std::string& text() const { return text_; }

 private:
  void add(Location location, std::string_view severity, std::string_view message);

  const SourceFiles& files_;
  std::string text_;
  unsigned error_count_ = 0;
  WarningOptions warnings_;
  bool last_silenced_ = false;
};

}  // namespace tessera
