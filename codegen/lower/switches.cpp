#include "codegen/lower/switches.hpp"

#include "codegen/target.hpp"

namespace tessera::codegen {
namespace {

using ir::Op;
using Cases = std::span<const SwitchCase>;

constexpr std::size_t least_table_cases = 4;
constexpr std::uint64_t table_entries_per_case = 8;

std::uint64_t distance(std::int64_t low, std::int64_t high) {
  return arithmetic::subtract(high, low);
}

class SwitchLowering {
 public:
  SwitchLowering(Forest& forest, Tree value, Label otherwise)
      : forest_(forest), value_(value), otherwise_(otherwise) {}

  void search(Cases cases) {
    if (cases.size() < least_table_cases) return test_each(cases);
    if (distance(cases.front().low, cases.back().high) < table_entries_per_case * cases.size())
      return jump_by_table(cases);

    const std::size_t middle = cases.size() / 2;
    const Label below = forest_.new_label();
    const Label above = forest_.new_label();
    forest_.branch(with_constant(Op::lt, value_, cases[middle].low), below, above);
    forest_.start(below);
    search(cases.first(middle));
    forest_.start(above);
    search(cases.subspan(middle));
  }

 private:
  Tree with_constant(Op op, Tree value, std::uint64_t number) {
    const ir::Type type = forest_.type_of(value);
    return forest_.binary(op, value, forest_.constant(type, sign_extend(number, bit_width(type))));
  }

  Tree counted_from(std::int64_t low) {
    return low == 0 ? value_ : with_constant(Op::add, value_, arithmetic::negate(low));
  }

  void test_each(Cases cases) {
    if (cases.empty()) return forest_.jump(otherwise_);
    for (const SwitchCase& item : cases) {
      const bool is_last = &item == &cases.back();
      const Label next = is_last ? otherwise_ : forest_.new_label();
      const Tree matches = item.low == item.high ? with_constant(Op::eq, value_, item.low)
                                                 : with_constant(Op::ule, counted_from(item.low),
                                                                 distance(item.low, item.high));
      forest_.branch(matches, item.target, next);
      if (!is_last) forest_.start(next);
    }
  }

  void jump_by_table(Cases cases) {
    const std::int64_t low = cases.front().low;
    std::vector<Label> targets(distance(low, cases.back().high) + 1, otherwise_);
    for (const SwitchCase& item : cases) {
      std::fill_n(targets.begin() + distance(low, item.low), distance(item.low, item.high) + 1, item.target);
    }
    std::vector<ir::SymbolId> entries;
    entries.reserve(targets.size());
    for (const Label target : targets) entries.push_back(forest_.symbol_of(target));

    const Tree position = forest_.hold(counted_from(low));
    const Label in_range = forest_.new_label();
    forest_.branch(with_constant(Op::ule, position, targets.size() - 1), in_range, otherwise_);
    forest_.start(in_range);

    const ir::Type pointer = forest_.pointer_type();
    const Tree offset =
        with_constant(Op::shl, forest_.resize(pointer, position), std::countr_zero(byte_width(pointer)));
    const Tree table = forest_.symbol(forest_.symbols().address_table(entries));
    forest_.jump_indirect(forest_.load(pointer, forest_.binary(Op::add, table, offset)), targets);
  }

  Forest& forest_;
  Tree value_;
  Label otherwise_;
};

}  // namespace

void lower_switch(Forest& forest, Tree value, Cases cases, Label otherwise) {
  const ir::Type c_int = forest.target().info.layout.c_int;
  if (bit_width(forest.type_of(value)) < bit_width(c_int)) value = forest.resize(c_int, value, true);
  SwitchLowering(forest, forest.hold(value), otherwise).search(cases);
}

}  // namespace tessera::codegen
