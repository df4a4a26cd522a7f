#pragma once

#include <vector>

#include "ir/function.hpp"

namespace tessera::codegen {

/// The blocks of a function that need code: those that are reached, less those that only jump on.
class BlockGraph {
 public:
  void analyse(const ir::Function& function);

  /// In the function's order.
  const std::vector<ir::BlockId>& blocks() const { return needed_; }
  /// Where control really goes when it is sent to `block`.
  ir::BlockId destination(ir::BlockId block) const { return destinations_[block]; }
  /// Those that have a name but that nothing reaches. Their code may use values of blocks that are left out.
  std::span<const ir::BlockId> stranded() const { return stranded_; }

 private:
  IdVector<ir::BlockId, ir::BlockId> destinations_;
  IdVector<ir::BlockId, std::uint8_t> is_reached_;
  std::vector<ir::BlockId> pending_;
  std::vector<ir::BlockId> needed_;
  std::vector<ir::BlockId> stranded_;
};

}  // namespace tessera::codegen
