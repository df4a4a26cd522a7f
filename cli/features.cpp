#include "cli/features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tessera::cli {
namespace {

/// The starts of the `-f` and `-m` flags that only permit something, or ask for what Tessera does anyway.
constexpr auto harmless_flags = std::to_array<std::string_view>({
    "-fPIE",
    "-fpie",
    "-fno-PIE",
    "-fno-pie",
    "-fno-PIC",
    "-fno-pic",
    "-fno-plt",
    "-fstrict-",
    "-fno-strict-",
    "-fno-common",
    "-fomit-frame-pointer",
    "-fno-omit-frame-pointer",
    "-fbuiltin",
    "-finline",
    "-fno-inline",
    "-funroll-",
    "-fno-unroll-",
    "-fno-stack-protector",
    "-funwind-tables",
    "-fasynchronous-unwind-tables",
    "-fexceptions",
    "-fno-unwind-tables",
    "-fno-asynchronous-unwind-tables",
    "-fno-exceptions",
    "-fno-lto",
    "-ffunction-sections",
    "-fdata-sections",
    "-ffast-math",
    "-fno-fast-math",
    "-fno-math-errno",
    "-ffp-contract=",
    "-fno-delete-null-pointer-checks",
    "-fdiagnostics-",
    "-fno-diagnostics-",
    "-fmessage-length=",
    "-fmax-errors=",
    "-fcolor-diagnostics",
    "-fno-color-diagnostics",
    "-fident",
    "-fno-ident",
    "-flto",
    "-ffat-lto-objects",
    "-fno-fat-lto-objects",
    "-fsemantic-interposition",
    "-fno-semantic-interposition",
    "-ftree-",
    "-fno-tree-",
    "-fno-ipa-",
    "-foptimize-sibling-calls",
    "-fno-trapping-math",
    "-fexcess-precision=",
    "-fno-stack-clash-protection",
    "-fcf-protection=none",
    "-msse",
    "-mssse",
    "-mavx",
    "-mbmi",
    "-mpopcnt",
    "-mfpmath=sse",
    "-mno-omit-leaf-frame-pointer",
    "-march=",
    "-mtune=",
    "-mcpu=",
});

/// Distributions pass these to every build. A right program runs the same without them.
constexpr auto unheeded_flags = std::to_array<std::string_view>({
    "-fstack-protector",
    "-fstack-clash-protection",
    "-fcf-protection",
    "-mbranch-protection=",
    "-ffile-prefix-map=",
    "-fdebug-prefix-map=",
});

}  // namespace

void apply_feature(Options& options, const std::string& flag) {
  const auto starts_flag = [&](std::string_view start) { return flag.starts_with(start); };
  const ir::DataLayout& layout = options.target->info.layout;
  const bool is_the_case = flag == fmt::format("-m{}", ir::bit_width(layout.pointer)) ||
                           flag == (layout.char_is_signed ? "-fsigned-char" : "-funsigned-char");
  if (flag == "-fPIC" || flag == "-fpic") {
    options.back_end.for_shared_library = true;
    for (const char* const macro : {"__PIC__=2", "__pic__=2"}) options.c.preprocess.macros.push_back({macro});
  } else if (flag.starts_with("-fno-builtin") || flag == "-ffreestanding") {
    options.optimiser.knows_c_library = false;
  } else if (flag == "-fwrapv" || flag == "-fno-strict-overflow") {
    options.c.wraps_signed = true;
  } else if (flag == "-fvisibility=hidden" || flag == "-fvisibility=internal" ||
             flag == "-fvisibility=default") {
    options.c.hides_definitions = flag != "-fvisibility=default";
  } else if (flag == "-fno-wrapv") {
    options.c.wraps_signed = false;
  } else if (flag == "-fno-optimize-sibling-calls") {
    options.optimiser.disabled_passes.insert({"tail-calls", "tail-recursion"});
  } else if (flag == "-fchecks" || flag == "-fno-checks") {
    options.pascal.checks = flag == "-fchecks";
  } else if (flag == "-fsyntax-only") {
    options.product = std::min(options.product, Product::nothing);
  } else if (!is_the_case && std::ranges::none_of(harmless_flags, starts_flag)) {
    if (std::ranges::none_of(unheeded_flags, starts_flag))
      throw UsageError(fmt::format("'{}' is not supported", flag));
    print_to_error_stream(fmt::format("tessera: warning: '{}' has no effect\n", flag));
  }
}

}  // namespace tessera::cli
