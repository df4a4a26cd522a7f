// The host predicts which handler an indirect jump leads to, but not which code: all that follows would wait
// for the loads that find it. So each label whose address is taken gets a handler of its own, which knows
// the code.
#include "runtime/pcode/machine/entrances.hpp"

#include <utility>

namespace tessera::pcode {
namespace {

constexpr std::size_t entrance_limit = 2048;

std::array<Code, entrance_limit> destinations;

template <std::size_t number>
void go_through(Code, Cell top, Cell* below, std::byte* frame) {
  const Code code = destinations[number];
  read<Handler>(code)(code, top, below, frame);
}

/// Each is an instruction without operands.
constexpr auto entrances = []<std::size_t... numbers>(std::index_sequence<numbers...>) {
  return std::array<Handler, entrance_limit>{go_through<numbers>...};
}
(std::make_index_sequence<entrance_limit>());

}  // namespace

Code Entrances::to(Code label) {
  const std::size_t number = numbers_.try_emplace(label, numbers_.size()).first->second;
  if (number >= entrance_limit) return label;
  destinations[number] = label;
  return reinterpret_cast<Code>(&entrances[number]);
}

}  // namespace tessera::pcode
