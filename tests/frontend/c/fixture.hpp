#pragma once

#include <gmock/gmock.h>

#include <string>

#include "frontend/c/c.hpp"
#include "ir/verify.hpp"

namespace tessera::c {

class FrontEndTest : public testing::Test {
 protected:
  /// The module, or an empty one if `messages` has errors.
  ir::Module module_of(const std::string& text) {
    ir::Module module = run(text, translate);
    ir::verify(module);
    return module;
  }

  std::string messages_about(const std::string& text) {
    module_of(text);
    return messages;
  }

  template <class Result>
  Result run(const std::string& text, Result (*entry_point)(const Unit&)) {
    SourceFiles files;
    Diagnostics diagnostics(files);
    Result result{};
    try {
      result = entry_point({files.add("test.c", text), options, target, files, diagnostics});
    } catch (const ReportedError&) {
      EXPECT_TRUE(diagnostics.has_errors());
    }
    messages = diagnostics.text();
    return result;
  }

  ir::TargetInfo target{};
  Options options{};
  std::string messages;
};

}  // namespace tessera::c
