#pragma once

#include "cli/target_test/disassembly.hpp"
#include "cli/target_test/toolchain.hpp"

namespace tessera::cli::target_test {

/// A way in which a case went wrong.
struct Fault {
  /// In the order in which they are worth showing.
  enum Kind { wrong_value, wrong_encoding, trouble } kind;
  /// Its only row is one that shows the fault.
  Case test;
  std::string message{};
  std::string expected_state{};
  std::string actual_state{};
};

struct Verdict {
  /// Those of the case's function; or, where a fault can be placed, those of its instruction.
  Rules rules;
  std::optional<Fault> fault{};
};

/// Builds cases into programs, runs those, and judges them. Any thread may use it.
class Examiner {
 public:
  Examiner(const Target& target, Compiler& compiler, const Toolchain& toolchain)
      : layout_(target.info.layout),
        compiler_(compiler),
        toolchain_(toolchain),
        compares_encodings_(compiler.writes_objects() && !target.disassembler.empty()),
        checks_round_trip_(!compiler.writes_objects() && !target.lister.empty()) {}

  /// If the program as a whole fails, it is halved until one row is left. Some cases then get no verdict.
  std::vector<Verdict> examine(std::span<const Case> cases) const;
  /// Throws `Trouble` if the program as a whole fails.
  std::vector<Verdict> examine_together(std::span<const Case> cases, Compiled& compiled,
                                        bool lists = false) const;
  Verdict examine_trap(const Case& trap) const;

  bool compares_encodings() const { return compares_encodings_; }
  bool checks_round_trip() const { return checks_round_trip_; }
  std::vector<Difference> compare_encodings(const Compiled& compiled) const;

 private:
  std::optional<Verdict> find_trouble(std::span<const Case> cases, std::vector<Verdict>& verdicts) const;

  const ir::DataLayout& layout_;
  Compiler& compiler_;
  const Toolchain& toolchain_;
  bool compares_encodings_;
  bool checks_round_trip_;
};

std::string describe(const Difference& difference);

}  // namespace tessera::cli::target_test
