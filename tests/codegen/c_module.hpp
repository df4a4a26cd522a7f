#pragma once

#include "codegen/back_end.hpp"
#include "frontend/c/c.hpp"
#include "ir/verify.hpp"

namespace tessera::testing {

inline ir::Module module_of(const std::string& c_source, const codegen::Target& target) {
  SourceFiles files;
  Diagnostics diagnostics(files);
  try {
    ir::Module module = c::translate({files.add("test.c", c_source), {}, target.info, files, diagnostics});
    ir::verify(module);
    return module;
  } catch (const ReportedError&) {
    throw std::runtime_error(diagnostics.text());
  }
}

inline std::string listing_of(const std::string& c_source, const codegen::Target& target,
                              codegen::MatcherKind matcher = codegen::MatcherKind::tables) {
  ir::Module module = module_of(c_source, target);
  const auto writer = codegen::make_assembly_writer(target, module);
  codegen::BackEnd(target, module, {.matcher = matcher}).write_module(*writer);
  return writer->finish();
}

}  // namespace tessera::testing
