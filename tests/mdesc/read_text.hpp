#pragma once

#include "mdesc/grammar.hpp"

namespace tessera::mdesc {

/// One line, so that what follows it is line 2.
inline const std::string small_machine =
    "machine m  registers r0..r3 f0  class gpr (i32 i64) = r0..r3  class fpr (f64) = f0  operand addr: "
    "integer\n";

struct Reading {
  Grammar grammar;
  std::string messages;
};

inline Reading read_text(const std::string& text) {
  SourceFiles files;
  Diagnostics diagnostics(files);
  try {
    return {read(files.add("m.mdesc", text), diagnostics), diagnostics.text()};
  } catch (const ReportedError&) {
    return {{}, diagnostics.text()};
  }
}

}  // namespace tessera::mdesc
