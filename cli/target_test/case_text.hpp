// Cases as IR text. Unlike the builder, the parser makes exactly the nodes that are written.
#pragma once

#include "cli/target_test/case.hpp"
#include "ir/target_info.hpp"

namespace tessera::cli::target_test {

/// The function that runs the case on `@tessera_state`.
std::string function_text(const Case& test, std::string_view name, const ir::DataLayout& layout);
/// What those functions refer to, but for the state.
std::string support_text(const std::vector<ir::Type>& passed_types);
/// The function among those that a `call` leads to.
std::string callee_of(const Term& call);
std::string tree_text(const Case& test);
std::string input_name(std::size_t number);
/// Where the function leaves its result; of type `none` if it only leaves marks there.
Field result_field(const Case& test, const ir::DataLayout& layout);

}  // namespace tessera::cli::target_test
