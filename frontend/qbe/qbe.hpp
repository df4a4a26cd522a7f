// The front end for QBE's intermediate language.
#pragma once

#include <span>

#include "ir/module.hpp"
#include "support/diagnostics.hpp"

namespace tessera::qbe {

/// Makes one module of all the files. It stops at the first mistake, and throws `ReportedError`.
ir::Module translate(std::span<const SourceFile* const> sources, const ir::DataLayout& layout,
                     Diagnostics& diagnostics);

}  // namespace tessera::qbe
