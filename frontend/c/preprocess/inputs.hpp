#pragma once

#include <deque>
#include <span>

#include "frontend/c/preprocess/headers.hpp"
#include "frontend/c/preprocess/lexer.hpp"
#include "frontend/c/preprocess/macros.hpp"
#include "frontend/c/preprocess/preprocessor.hpp"

namespace tessera::c {

/// An `#if` whose `#endif` is still to come.
struct Conditional {
  Location location;
  bool has_chosen = false;  ///< One of its groups has been or is being read.
  bool has_else = false;
  std::optional<Name> guard{};  ///< Set while it might be the include guard of its file.
};

struct OpenFile {
  OpenFile(const FoundHeader& origin, bool has_trigraphs, Scanner& scanner, Diagnostics& diagnostics)
      : origin(origin), lexer(*origin.header->file, has_trigraphs, scanner, diagnostics) {
    lexer.peek();
    first_token = lexer.location();
  }

  FoundHeader origin;
  Lexer lexer;
  Location first_token;
  std::vector<Conditional> conditionals;
};

/// The stack of the files being read.
class Inputs {
 public:
  static constexpr unsigned depth_limit = 200;
  /// Bounds the work of files that include each other several times over.
  static constexpr unsigned inclusion_limit = 200'000;

  Inputs(const PreprocessOptions& options, const ir::TargetInfo& target, Scanner& scanner,
         const MacroTable& macros, const Workspace& workspace);

  OpenFile& current() { return *current_; }
  const SourceFile& main_file() const { return *open_.front().origin.header->file; }
  std::size_t depth() const { return open_.size(); }

  void open(const SourceFile& file, bool is_system);
  /// `spelling` is `<name>` or `"name"`.
  void include(std::string_view spelling, bool is_next, Location location);
  bool can_include(std::string_view spelling, bool is_next, Location location);
  void make_once_only() { search_.make_once_only(*current_->origin.header); }
  /// Goes back to the including file. Returns false if there is none.
  bool close();

  /// The `<name>` or `"name"` that expanded tokens spell. It reports an error if they spell none.
  std::optional<std::string> header_name(std::span<const Token> tokens, Location location) const;

 private:
  std::optional<FoundHeader> find(std::string_view spelling, bool is_next, Location location);
  void push(const FoundHeader& origin);

  Scanner& scanner_;
  const MacroTable& macros_;
  Diagnostics& diagnostics_;
  bool has_trigraphs_;
  std::vector<Inclusion>* inclusions_;
  HeaderSearch search_;
  std::deque<OpenFile> open_;
  OpenFile* current_ = nullptr;
  unsigned inclusion_count_ = 0;
};

}  // namespace tessera::c
