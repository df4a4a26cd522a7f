#include "cli/translator.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "cli/faults.hpp"
#include "cli/link.hpp"
#include "cli/sources.hpp"
#include "cli/target_tools.hpp"
#include "frontend/lox/lox.hpp"
#include "frontend/qbe/qbe.hpp"
#include "ir/text/text.hpp"
#include "ir/verify.hpp"

namespace tessera::cli {

void for_each_file(const Options& options, const std::function<void(const std::string& path)>& action) {
  bool has_failed = false;
  for (const Input& input : options.inputs) {
    try {
      if (input.is_file) action(input.text);
    } catch (const ReportedError&) {
      has_failed = true;
    }
  }
  if (!has_failed) return;
  print_to_error_stream(note_on_missing_headers(*options.target));
  throw ReportedError();
}

template <class Action>
auto Translator::with_unit(const std::string& path, Action action) {
  c::Options c_options = options_.c;
  c_options.preprocess.is_preprocessed = kind_of(path) == FileKind::preprocessed_c;
  c_options.time_report = time_report();
  headers_.clear();
  if (options_.dependencies.is_wanted) c_options.preprocess.inclusions = &headers_;

  Sources sources;
  sources.diagnostics.treat_warnings(options_.warnings);
  const auto load = [&]() -> const SourceFile& {
    const PhaseTimer timer(time_report(), "read");
    return path == "-" ? sources.files.add("<stdin>", read_standard_input()) : sources.files.load(path);
  };
  return action(c::Unit{load(), c_options, options_.target->info, sources.files, sources.diagnostics});
}

template <class Action>
auto Translator::with_pascal_unit(const std::string& path, Action action) {
  return with_unit(path, [&](const c::Unit& unit) {
    pascal::Options options = options_.pascal;
    options.records_positions = unit.options.records_positions;
    options.time_report = time_report();
    return action(pascal::Unit{unit.source, options, unit.target.layout, unit.diagnostics});
  });
}

ir::Module Translator::to_module(const std::string& path) {
  ir::Module module = translate(path);
  opt::Options optimiser = options_.optimiser;
  optimiser.for_shared_library = options_.back_end.for_shared_library;
  optimiser.knows_c_library &= kind_of(path) != FileKind::qbe;
  optimiser.verifies = options_.verifies;
  optimiser.print = print_to_error_stream;
  optimiser.time_report = time_report();
  optimise(module, *options_.target, optimiser);
  return module;
}

ir::Module Translator::translate(const std::string& path) {
  if (kind_of(path) == FileKind::ir) {
    return with_unit(path, [&](const c::Unit& unit) {
      const PhaseTimer timer(time_report(), "parse");
      return ir::parse_module(unit.source, unit.target.layout, unit.diagnostics);
    });
  }
  const auto translate_lox = [&](const c::Unit& unit) {
    return lox::translate(unit.source, unit.target.layout, unit.options.records_positions, time_report());
  };
  const auto translate_qbe = [&](const c::Unit& unit) {
    const PhaseTimer timer(time_report(), "parse");
    return qbe::translate(std::array{&unit.source}, unit.target.layout, unit.diagnostics);
  };
  ir::Module module = kind_of(path) == FileKind::qbe      ? with_unit(path, translate_qbe)
                      : kind_of(path) == FileKind::pascal ? with_pascal_unit(path, pascal::translate)
                      : kind_of(path) == FileKind::lox    ? with_unit(path, translate_lox)
                                                          : with_unit(path, c::translate);
  if (options_.verifies || options_.interprets) {
    const PhaseTimer timer(time_report(), "verify");
    if (const auto violation = ir::find_violation(module)) {
      throw InternalError("the front end built faulty IR " + ir::describe(*violation, module));
    }
  }
  return module;
}

std::string Translator::make(Product product, const std::string& path) {
  if (product < Product::ir && (kind_of(path) == FileKind::ir || kind_of(path) == FileKind::qbe)) {
    throw UsageError(fmt::format("'{}' is IR already, so it has no earlier stage to print", path));
  }
  if (product < Product::ir && kind_of(path) == FileKind::pascal) {
    if (product <= Product::preprocessed)
      throw UsageError(fmt::format("'{}' is Pascal, which has no preprocessor", path));
    return with_pascal_unit(path, [&](const pascal::Unit& unit) {
      return product == Product::tokens ? token_listing(unit) : tree_listing(unit);
    });
  }
  if (product < Product::ir && kind_of(path) == FileKind::lox) {
    if (product <= Product::preprocessed)
      throw UsageError(fmt::format("'{}' is Lox, which has no preprocessor", path));
    return with_unit(path, [&](const c::Unit& unit) {
      return product == Product::tokens ? lox::token_listing(unit.source) : lox::tree_listing(unit.source);
    });
  }
  switch (product) {
    case Product::dependencies:
    case Product::preprocessed: return with_unit(path, c::preprocessed_text);
    case Product::tokens: return with_unit(path, c::token_listing);
    case Product::tree: return with_unit(path, c::tree_listing);
    case Product::ir: return ir::print_module(to_module(path));
    case Product::nothing: to_module(path); return "";
    default: break;
  }
  CompileOptions back_end = options_.back_end;
  back_end.time_report = time_report();
  if (product == Product::object) return object_of(to_module(path), *options_.target, back_end);
  back_end.output = Output::assembly;
  return compile(to_module(path), *options_.target, back_end);
}

TimeReport* Translator::time_report() {
  return gettid() == getpid() ? &progress() : nullptr;
}

void Translator::print_time_report() const {
  if (options_.reports_time) print_to_error_stream(progress().text());
}

}  // namespace tessera::cli
