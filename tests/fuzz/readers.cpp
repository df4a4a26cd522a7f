// libFuzzer's entry for each of Tessera's readers. TESSERA_READER in the environment names the one to try.
// What a reader accepts must be valid, and must pass the rest of the compiler.
#include <cstdlib>
#include <functional>
#include <map>

#include "api/compile.hpp"
#include "frontend/c/c.hpp"
#include "frontend/lox/lox.hpp"
#include "frontend/pascal/pascal.hpp"
#include "frontend/qbe/qbe.hpp"
#include "generator/generate.hpp"
#include "ir/text/text.hpp"
#include "ir/verify.hpp"
#include "runtime/pcode/file.hpp"
#include "runtime/pcode/listing.hpp"

namespace tessera {
namespace {

/// Its length chooses the target and the level, so that the fuzzer meets them all.
struct Input {
  Input(std::string_view text, const std::string& reader)
      : source(files.add("input." + reader, std::string(text))),
        target(*known_targets()[text.size() / 2 % known_targets().size()]) {}

  void compile_module(ir::Module module) const {
    if (const auto violation = ir::find_violation(module)) throw InternalError(describe(*violation, module));
    if (module.layout != layout) return;
    const bool optimises = source.text.size() % 2 == 1;
    optimise(module, target, {.level = optimises ? opt::Level::full : opt::Level::none, .verifies = true});
    compile(std::move(module), target, {.output = Output::assembly, .checks_allocation = true});
  }

  SourceFiles files;
  Diagnostics diagnostics{files};
  const SourceFile& source;
  const Target& target;
  const ir::DataLayout& layout = target.info.layout;
};

void read_description(Input& in) {
  const auto matcher =
      in.source.text.size() % 2 == 1 ? generator::MatcherKind::tables : generator::MatcherKind::dp;
  generator::generate(in.source, matcher, in.diagnostics);
}

void read_c(Input& in) {
  // It must not open files outside the empty folder that it runs in.
  if (in.source.text.find("include") != std::string::npos) return;
  in.compile_module(c::translate({in.source, {}, in.target.info, in.files, in.diagnostics}));
}

void read_pcode(Input& in) {
  const std::string& text = in.source.text;
  const pcode::Program program = pcode::is_pcode(text) ? pcode::decode(text, in.source.name)
                                                       : pcode::read_listing(in.source, in.diagnostics);
  pcode::write_listing(program);
  pcode::encode(program);
}

void try_reader(const std::string& name, std::string_view text) try {
  static const std::map<std::string, std::function<void(Input&)>> readers{
      {"mdesc", read_description},
      {"brg", read_description},
      {"c", read_c},
      {"pcode", read_pcode},
      {"tir", [](Input& in) { in.compile_module(ir::parse_module(in.source, in.layout, in.diagnostics)); }},
      {"pas",
       [](Input& in) {
         in.compile_module(pascal::translate({in.source, {}, in.layout, in.diagnostics}));
       }},
      {"lox", [](Input& in) { in.compile_module(lox::translate(in.source, in.layout, true, nullptr)); }},
      {"ssa",
       [](Input& in) {
         in.compile_module(qbe::translate(std::array{&in.source}, in.layout, in.diagnostics));
       }},
  };
  Input input(text, name);
  readers.at(name)(input);
} catch (const ReportedError&) {
  // These three are the right answers to faulty input.
} catch (const InputError&) {
} catch (const lox::Rejected&) {
}

}  // namespace
}  // namespace tessera

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  tessera::try_reader(std::getenv("TESSERA_READER"), {bytes, size});
  return 0;
}
