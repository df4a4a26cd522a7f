#pragma once

#include <gmock/gmock.h>

#include "ir/text/text.hpp"

namespace tessera::ir {

/// `text` is what follows the line with the version.
inline Module parsed(const std::string& text) {
  SourceFiles files;
  Diagnostics diagnostics(files);
  try {
    return parse_module(files.add("a.tir", "tir 1\n" + text), {}, diagnostics);
  } catch (const ReportedError&) {
    throw InputError(diagnostics.text().substr(0, diagnostics.text().find('\n')));
  }
}

/// The message of the `InputError` that `action` throws.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

inline Bits i32(std::int32_t value) {
  return integer_bits(Type::i32, value);
}

}  // namespace tessera::ir
