// Decides where a function's graph is cut into trees; no rule has a say in that.
//
// A value that joins its users' trees is evaluated where those trees are, which is later than where it
// stands. So it joins only within its block, and only if nothing that it reads is written before the last of
// them. It joins several trees only if it is a leaf, an address or a comparison, so a load happens once.
#pragma once

#include <span>

#include "ir/function.hpp"

namespace tessera::codegen {

enum class Placement : std::uint8_t {
  unused,
  joined,
  held,  ///< Evaluated where it stands; its value, if it has one, is kept in a register.
};

class Cutting {
 public:
  void analyse(const ir::Function& function, std::span<const ir::BlockId> blocks);

  Placement placement(ir::Value value) const { return uses_[value].placement; }
  bool is_used(ir::Value value) const { return uses_[value].count > 0; }
  /// The variable that a parameter or a call's result can go straight into, since it is only set to it.
  ir::VariableId home(ir::Value value) const { return uses_[value].home; }

 private:
  struct Uses {
    std::uint32_t last_root = 0;  ///< The last node at which a tree with the value is evaluated.
    ir::VariableId home = ir::VariableId::none;
    std::uint8_t count = 0;          ///< 2 stands for more too.
    std::uint8_t address_depth = 0;  ///< How far below a load or a store it is used, at most.
    bool is_more_than_condition = false;
    Placement placement = Placement::unused;
  };

  void visit(std::uint32_t at, std::uint32_t block_end);
  Placement place(const ir::Node& node, const Uses& uses, std::uint32_t block_end) const;
  bool is_address_part(const ir::Node& node, const Uses& uses) const;
  void find_home(std::uint32_t at, Uses& uses) const;

  const ir::Function* function_ = nullptr;
  std::uint32_t entry_end_ = 0;
  IdVector<ir::Value, Uses> uses_;
  // The nearest such nodes after the one being visited.
  std::uint32_t next_write_ = 0;
  IdVector<ir::VariableId, std::uint32_t> next_set_;
  IdVector<ir::VariableId, std::uint32_t> next_access_;
};

}  // namespace tessera::codegen
