#pragma once

#include "generator/generate.hpp"
#include "generator/table_layout.hpp"

namespace tessera::generator::standalone {

/// A C++ header that needs only the standard library. Without tables, its matcher is dp.
std::string write_header(const mdesc::Grammar& grammar, const SourceFile& description,
                         const std::optional<TableLayout>& tables, const Options& options);

}  // namespace tessera::generator::standalone
