#include "runtime/pcode/call_area.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::pcode {
namespace {

using ir::Passing;

constexpr std::uint64_t cell_size = 8;

/// Takes the next cells from `end`.
std::uint64_t place(const ir::Module& module, const ir::Passed& passed, std::uint64_t& end) {
  const std::uint64_t alignment = passed.passing == Passing::aggregate
                                      ? module.aggregates[passed.aggregate].alignment
                                      : module.layout.alignment(passed.type);
  const std::uint64_t start = align_up(end, std::min(alignment, CallArea::alignment));
  end = start + align_up(size_of(module, passed), cell_size);
  return start;
}

std::string spelling_of(const ir::Aggregate& aggregate) {
  std::string text = fmt::format("{{{}/{}", aggregate.size, aggregate.alignment);
  if (aggregate.is_complex) text += " complex";
  for (const ir::Field& field : aggregate.fields) {
    text += fmt::format(" {}:{}", field.offset, name(field.type));
    if (field.count != 1) text += fmt::format("*{}", field.count);
  }
  return text + '}';
}

template <class List>
std::vector<std::string> spellings_of(const ir::Module& module, const List& list) {
  std::vector<std::string> words;
  for (const ir::Passed& passed : list) {
    switch (passed.passing) {
      case Passing::aggregate: words.push_back(spelling_of(module.aggregates[passed.aggregate])); break;
      case Passing::static_link: words.emplace_back("link"); break;
      case Passing::zero_extended: words.push_back(fmt::format("{}.zext", name(passed.type))); break;
      default: words.emplace_back(name(passed.type));
    }
  }
  return words;
}

}  // namespace

CallArea::CallArea(const ir::Module& module, const ir::Signature& signature) {
  for (const ir::Passed& passed : signature.parameters) {
    arguments.push_back(passed.passing == Passing::static_link ? static_link
                                                               : place(module, passed, arguments_end));
  }
  std::uint64_t results_end = first_result;
  for (const ir::Passed& passed : signature.results) results.push_back(place(module, passed, results_end));
  size = align_up(std::max(arguments_end, results_end), alignment);
}

std::uint64_t size_of(const ir::Module& module, const ir::Passed& passed) {
  return passed.passing == Passing::aggregate ? module.aggregates[passed.aggregate].size
                                              : byte_width(passed.type);
}

std::string spelling_of(const ir::Module& module, const ir::Signature& signature) {
  std::vector<std::string> parameters = spellings_of(module, signature.parameters);
  if (signature.is_variadic()) parameters.emplace(parameters.begin() + signature.fixed_count, "...");
  return fmt::format("({}) -> ({})", fmt::join(parameters, ", "),
                     fmt::join(spellings_of(module, signature.results), ", "));
}

}  // namespace tessera::pcode
