#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/c/preprocess/options.hpp"
#include "frontend/c/preprocess/token.hpp"
#include "ir/target_info.hpp"
#include "support/diagnostics.hpp"

namespace tessera::c {

/// From `first_token` on, no member of a struct is aligned to more than `alignment`. 0 lifts the limit.
struct PackMark {
  std::uint32_t first_token;
  std::uint32_t alignment;
};

/// From `first_token` on, what is declared is hidden from other shared objects, or is not, or has the
/// default.
struct VisibilityMark {
  std::uint32_t first_token;
  std::optional<bool> is_hidden;
};

/// `#pragma weak name`, or `#pragma weak name = target`.
struct WeakName {
  Name name;
  std::optional<Name> target;
  Location location;
};

/// A pragma that is meant for a compiler, and so belongs in the preprocessed text.
struct Pragma {
  std::uint32_t next_token;
  std::string text;  ///< What follows `#pragma`.
};

struct Preprocessed {
  std::vector<Token> tokens;  ///< The last, and no other, is of kind `end`.
  std::vector<PackMark> packing;
  std::vector<Pragma> pragmas;
  std::vector<VisibilityMark> visibility;
  std::vector<WeakName> weak_names;
};

/// What the phases of one translation unit share.
struct Workspace {
  SourceFiles& files;
  Interner& names;
  Diagnostics& diagnostics;
};

/// Translation phases 1 to 4. `source` is one of `workspace.files`. Throws `ReportedError` on any error.
Preprocessed preprocess(const SourceFile& source, const PreprocessOptions& options,
                        const ir::TargetInfo& target, const Workspace& workspace);

/// Call it before parsing. It throws `ReportedError` if there are characters such as `@`, which are no tokens
/// of C and which only `-E` lets through.
void reject_strays(const Preprocessed& unit, const Workspace& workspace);

/// What `-E` prints: text that gives the same tokens, on the same lines of the same files.
std::string preprocessed_text(const Preprocessed& unit, const Workspace& workspace, bool with_line_markers);

/// What `--emit=tokens` prints: a line for each token, with its place, its class and its spelling.
std::string token_listing(const Preprocessed& unit, const Workspace& workspace);

}  // namespace tessera::c
