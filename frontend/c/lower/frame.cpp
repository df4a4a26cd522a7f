#include "frontend/c/lower/frame.hpp"

#include <algorithm>

namespace tessera::c {

void Frame::begin(const FunctionDefinition& function) {
  first_local_ = function.begin.locals;
  calls_returns_twice_ = function.calls_returns_twice;
  homes_.assign(function.end.locals - first_local_, {});
  temporaries_.clear();
  temporaries_in_use_ = 0;
}

/// After a `longjmp`, programs count on variables that they did not make volatile, as gcc -O0 lets them.
bool Frame::needs_memory(const Local& local) const {
  return local.is_address_taken || local.type.is_volatile() || !types_[local.type].is_scalar() ||
         (calls_returns_twice_ && local.name != no_name);
}

std::uint32_t Frame::alignment_of(LocalId id) const {
  return std::max(tree_[id].requested_alignment, types_.alignment(tree_[id].type));
}

ir::Slot Frame::slot_for(Type type, std::uint32_t alignment) const {
  return {std::max<std::uint64_t>(types_[type].size, 1), std::max(alignment, types_[type].alignment)};
}

ir::VariableId Frame::array_pointer(LocalId id) {
  ir::VariableId& variable = home(id).variable;
  if (variable == ir::VariableId::none) variable = builder_.new_variable(builder_.pointer_type());
  return variable;
}

Storage Frame::storage_of(LocalId id) {
  const Local& local = tree_[id];
  Home& known = home(id);
  if (!needs_memory(local)) {
    if (known.variable == ir::VariableId::none) {
      known.variable = builder_.new_variable(types_[local.type].scalar);
    }
    return {.type = local.type, .variable = known.variable};
  }
  if (types_[local.type].is_variable_length) return {local.type, builder_.get(array_pointer(id))};
  if (known.address != ir::Value::none) return {local.type, known.address};
  if (known.slot == ir::SlotId::none) {
    const ir::Slot slot = slot_for(local.type, alignment_of(id));
    known.slot = builder_.new_slot(slot.size, slot.alignment);
  }
  return {local.type, builder_.address_of(known.slot)};
}

Storage Frame::temporary(Type type) {
  constexpr std::size_t search_limit = 16;
  const ir::Slot needed = slot_for(type, 1);
  const std::size_t end = std::min(temporaries_.size(), temporaries_in_use_ + search_limit);
  std::size_t at = temporaries_in_use_;
  while (at < end &&
         (temporaries_[at].slot.size < needed.size || temporaries_[at].slot.alignment < needed.alignment)) {
    ++at;
  }
  if (at == end) {
    at = temporaries_.size();
    temporaries_.push_back({builder_.new_slot(needed.size, needed.alignment), needed});
  }
  std::swap(temporaries_[at], temporaries_[temporaries_in_use_]);
  return {type.plain(), builder_.address_of(temporaries_[temporaries_in_use_++].id)};
}

}  // namespace tessera::c
