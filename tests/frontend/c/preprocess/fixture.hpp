#pragma once

#include <gmock/gmock.h>

#include <string>

#include "frontend/c/preprocess/preprocessor.hpp"

namespace tessera::c {

class PreprocessorTest : public testing::Test {
 protected:
  /// The spellings of the tokens with a space between each two or, if there are errors, the messages.
  std::string tokens(const std::string& text) {
    return run(text, [](const Preprocessed& unit, const Workspace& workspace) {
      reject_strays(unit, workspace);
      std::string spellings;
      for (const Token& token : unit.tokens) {
        if (token.kind == TokenKind::end) break;
        spellings.append(spellings.empty() ? "" : " ").append(workspace.names.text(token.name));
      }
      return spellings;
    });
  }

  /// The first line of the messages.
  std::string complaint(const std::string& text) {
    tokens(text);
    return messages.substr(0, messages.find('\n'));
  }

  template <class Show>
  std::string run(const std::string& text, Show show) {
    SourceFiles files;
    Interner names;
    Diagnostics diagnostics(files);
    const Workspace workspace{files, names, diagnostics};
    std::string shown;
    try {
      shown = show(preprocess(files.add(path, text), options, target, workspace), workspace);
    } catch (const ReportedError&) {
      shown = diagnostics.text();
    }
    messages = diagnostics.text();
    return shown;
  }

  PreprocessOptions options;
  ir::TargetInfo target;
  std::string path = "a.c";
  std::string messages;
};

}  // namespace tessera::c
