#include "frontend/c/c.hpp"

#include "frontend/c/lower/module_lowering.hpp"
#include "frontend/c/parse/parse.hpp"
#include "frontend/c/sema/builtins/builtins.hpp"
#include "frontend/c/sema/declarations/attributes.hpp"
#include "frontend/c/tree/printer.hpp"

namespace tessera::c {
namespace {

/// A translation unit after preprocessing.
class Source {
 public:
  explicit Source(const Unit& unit) : unit_(unit), workspace_{unit.files, names_, unit.diagnostics} {
    const PhaseTimer timer(unit.options.time_report, "preprocess");
    PreprocessOptions options = unit.options.preprocess;
    options.has_attribute = supports_attribute;
    options.has_builtin = supports_builtin;
    tokens_ = preprocess(unit.source, options, unit.target, workspace_);
  }

  const Preprocessed& tokens() const { return tokens_; }
  const Workspace& workspace() const { return workspace_; }
  Program new_program() { return {unit_.target.layout, names_}; }

  void parse_into(Program& program, FunctionSink& sink) const {
    const PhaseTimer timer(unit_.options.time_report, "parse and check");
    reject_strays(tokens_, workspace_);
    parse(tokens_, unit_.options.preprocess.standard, program, sink, unit_.diagnostics);
  }

 private:
  const Unit& unit_;
  Interner names_;
  Workspace workspace_;
  Preprocessed tokens_;
};

}  // namespace

std::string preprocessed_text(const Unit& unit) {
  const Source source(unit);
  return preprocessed_text(source.tokens(), source.workspace(), unit.options.with_line_markers);
}

std::string token_listing(const Unit& unit) {
  const Source source(unit);
  return token_listing(source.tokens(), source.workspace());
}

std::string tree_listing(const Unit& unit) {
  Source source(unit);
  Program program = source.new_program();
  TreePrinter printer(program);
  source.parse_into(program, printer);
  return printer.finish();
}

ir::Module translate(const Unit& unit) {
  Source source(unit);
  Program program = source.new_program();
  program.keeps_hints = unit.options.keeps_hints;
  program.marks_exact_sums = unit.options.keeps_hints && !unit.options.wraps_signed;
  program.hides_definitions = unit.options.hides_definitions;
  ModuleLowering lowering(program, unit.diagnostics, unit.options.records_positions ? &unit.files : nullptr,
                          unit.options.time_report);
  source.parse_into(program, lowering);
  return lowering.finish();
}

}  // namespace tessera::c
