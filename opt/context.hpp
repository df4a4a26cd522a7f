#pragma once

#include "opt/graph.hpp"
#include "opt/optimise.hpp"

namespace tessera::opt {

/// A function that is ready to be inlined.
struct Body {
  Graph graph;
  std::size_t size;
};

enum class Effects : std::uint8_t {
  none,   ///< It takes nothing, and always returns the same.
  reads,  ///< It writes no memory, though it may not return.
  any,
};

/// What passes know beyond the function.
struct Context {
  struct Facts {
    const ir::Data* constant = nullptr;  ///< Set if the symbol is sure to name these bytes.
    std::uint64_t size = 0;              ///< Of its data, if that is sure.
    bool is_defined = false;             ///< Here, and for good: no other object can replace it.
    bool has_code = false;
    Effects effects = Effects::any;
    std::uint32_t use_count = 0;
    std::optional<Body> body{};
  };

  ir::Module& module;
  const Options& options;
  IdVector<ir::SymbolId, Facts> symbols;

  Type pointer() const { return module.layout.pointer; }
  bool has_rule(Op op, Type type) const { return options.has_rule({op, type, Type::none}); }
};

}  // namespace tessera::opt
