#pragma once

#include <memory>
#include <string>

#include "api/compile.hpp"
#include "mdesc/grammar.hpp"

namespace tessera::cli {

/// A grammar and the target that it describes, with the same numbers for their rules and productions.
class DescribedTarget {
 public:
  /// Reads the description that the target was built from.
  explicit DescribedTarget(const Target& built);
  /// Interprets a description, so that it needs no build. Its frame and its calling convention are those of
  /// the built target of the same name. Prints its mistakes, and then throws `ReportedError`.
  explicit DescribedTarget(const std::string& path);

  const mdesc::Grammar& grammar() const { return grammar_; }
  /// Only for a machine.
  const Target& target() const { return *target_; }
  bool is_interpreted() const { return interpreted_ != nullptr; }

  const SourceFiles& files() const { return files_; }
  const SourceFile& file() const { return *file_; }
  /// As `file:line`.
  std::string place_of(const mdesc::Rule& rule) const;

 private:
  void read();

  SourceFiles files_;
  const SourceFile* file_;
  mdesc::Grammar grammar_;
  std::shared_ptr<const Target> interpreted_;
  const Target* target_ = nullptr;
};

}  // namespace tessera::cli
