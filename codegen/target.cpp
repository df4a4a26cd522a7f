#include "codegen/target.hpp"

namespace tessera::codegen {

void Target::add_class(unsigned nonterminal, Storage storage, const std::vector<ir::Type>& types,
                       const std::vector<unsigned>& order) {
  RegisterClass added{nonterminal, storage, ir::Type::none, {}, 0};
  for (const ir::Type type : types) {
    class_numbers_[index(type)] = classes.size() + 1;
    if (bit_width(type) > bit_width(added.widest)) added.widest = type;
  }
  for (const unsigned id : order) {
    added.order.push_back(static_cast<Reg>(id));
    added.members |= mask_of(added.order.back());
  }
  classes.push_back(std::move(added));
}

}  // namespace tessera::codegen
