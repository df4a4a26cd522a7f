// An address is taken to be linear in each input, and solved for one of them; evaluating it then tells
// whether that was so. Thus any displacement and any index can be tried on a small area.
#include "cli/target_test/rows.hpp"

#include <algorithm>
#include <bit>

#include "ir/module.hpp"

namespace tessera::cli::target_test {
namespace {

using ir::Bits;
using ir::Op;
using ir::Type;

constexpr unsigned row_count = 12;
constexpr unsigned pressed_row_count = 3;
constexpr unsigned miss_limit = 12;
/// Two places where the area might be.
constexpr std::array<std::uint64_t, 2> supposed_areas{0x1230, 0x5A5A'4B4B'3C3C'6D60};

/// Modulo 2 to the 64. Each round of Newton's method doubles the bits that are right.
std::uint64_t inverse_of_odd(std::uint64_t odd) {
  std::uint64_t inverse = odd;
  while (inverse * odd != 1) inverse *= 2 - odd * inverse;
  return inverse;
}

class RowMaker {
 public:
  RowMaker(Case& test, const codegen::Target& target, Random& random)
      : test_(test),
        target_(target),
        layout_(target.info.layout),
        random_(random),
        inputs_(test.inputs.size()) {}

  bool run() {
    if (!choose_area()) return false;
    lay_out();
    row_.resize(test_.state_size);
    for (const Term* access : accesses_) anchor(access->kids[0]);
    if (!is_observable()) return false;

    const bool is_constant = test_.inputs.empty() && !test_.has_area;
    const unsigned wanted = is_constant                        ? 1
                            : test_.pressure == Pressure::none ? row_count
                                                               : pressed_row_count;
    for (unsigned misses = 0; test_.rows.size() < wanted && misses < miss_limit;) {
      misses = fill_row() ? 0 : misses + 1;
      if (misses == 0) test_.rows.push_back(row_);
    }
    return !test_.rows.empty();
  }

 private:
  bool choose_area() {
    const Term& tree = test_.tree;
    if (tree.leads_to_code() && tree.kids[0].kids.empty()) return !tree.kids[0].is(Op::slot);
    std::vector<Op> kinds;
    for_each_term(tree, [&](const Term& term) {
      if (term.accesses_memory()) accesses_.push_back(&term);
      if (term.is_address_leaf()) kinds.push_back(term.typed.op);
    });
    test_.has_area = !accesses_.empty() || !kinds.empty();
    if (!kinds.empty()) test_.area = kinds[0];
    return std::ranges::count(kinds, test_.area) == std::ssize(kinds);
  }

  void lay_out() {
    unsigned end = result_size + (test_.has_area ? area_size : 0);
    const auto place = [&](Type type) {
      const unsigned offset = align_up(end, layout_.alignment(type));
      end = offset + layout_.size(type);
      return Field{type, offset};
    };
    for (Variable& input : test_.inputs) {
      const bool is_narrow = is_integer(input.type) && bit_width(input.type) < bit_width(layout_.pointer);
      input.home = place(is_narrow && !random_.one_in(4) ? layout_.pointer : input.type);
    }
    for (const codegen::RegisterClass& home : target_.classes) {
      if (test_.pressure == Pressure::none) break;
      for (std::size_t count = 0; count < home.order.size(); ++count)
        test_.bystanders.push_back(place(home.widest));
    }
    test_.state_size = align_up(end, byte_width(layout_.pointer));
  }

  std::optional<Bits> value_of(const Term& term, std::uint64_t area) const {
    if (term.is_address_leaf()) return integer_bits(layout_.pointer, area + term.value);
    if (term.is(Op::constant)) return Bits{static_cast<std::uint64_t>(term.value)};
    if (term.is(Op::reg)) {
      const Bits raw = inputs_[term.value];
      const std::uint64_t factor = test_.inputs[term.value].area_factor;
      return factor == 0 ? raw : integer_bits(term.type(), raw.low + factor * area);
    }
    if (term.is(Op::load)) {
      const auto offset = offset_of(term);
      return offset ? std::optional(read_scalar(layout_, term.type(), &row_[*offset])) : std::nullopt;
    }

    std::array<Bits, 3> operands{};
    for (std::size_t position = 0; position < term.kids.size(); ++position) {
      const auto operand = value_of(term.kids[position], area);
      if (!operand) return std::nullopt;
      operands[position] = *operand;
    }
    if (term.is(Op::select)) return operands[operands[0].low != 0 ? 1 : 2];
    if (term.is(Op::copy) || has(term.typed.op, ir::effect)) return operands[0];
    return evaluate(term.typed.op, term.type(), term.kids[0].type(), operands[0], operands[1]);
  }

  /// From the area's start, if that is the same wherever the area is.
  std::optional<std::int64_t> distance_of(const Term& address) const {
    std::array<std::int64_t, supposed_areas.size()> distances{};
    for (std::size_t number = 0; number < distances.size(); ++number) {
      const auto value = value_of(address, supposed_areas[number]);
      if (!value) return std::nullopt;
      distances[number] = integer_bits(layout_.pointer, value->low - supposed_areas[number]).low;
    }
    return distances[0] == distances[1] ? std::optional(distances[0]) : std::nullopt;
  }

  /// Where in the state a load or a store goes, if it is aligned and within the area.
  std::optional<unsigned> offset_of(const Term& access) const {
    const auto distance = distance_of(access.kids[0]);
    const Type type = access.typed.type;
    if (!distance || *distance < 0 || *distance > area_size - layout_.size(type)) return std::nullopt;
    return *distance % layout_.alignment(type) == 0 ? std::optional(area_offset + *distance) : std::nullopt;
  }

  struct Slope {
    std::size_t input;
    std::uint64_t step;
  };

  /// The input that moves the address in the finest steps. One that holds the area's address comes first.
  std::optional<Slope> finest_slope(const Term& address, const std::vector<bool>& is_taken) {
    std::optional<Slope> finest;
    const auto rank = [&](const Slope& slope) {
      const Variable& input = test_.inputs[slope.input];
      return std::tuple(input.area_factor == 0, std::countr_zero(slope.step), input.type != layout_.pointer);
    };
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      if (is_taken[input] || is_float(test_.inputs[input].type)) continue;
      const Bits kept = std::exchange(inputs_[input], {0});
      const auto at_zero = value_of(address, 0);
      inputs_[input] = {1};
      const auto at_one = value_of(address, 0);
      inputs_[input] = kept;
      if (!at_zero || !at_one || at_zero == at_one) continue;
      const Slope slope{input, at_one->low - at_zero->low};
      if (!finest || rank(slope) < rank(*finest)) finest = slope;
    }
    return finest;
  }

  /// Makes the address move with the area.
  void anchor(const Term& address) {
    if (distance_of(address)) return;
    const auto slope = finest_slope(address, std::vector<bool>(inputs_.size()));
    if (!slope || slope->step % 2 == 0 || test_.inputs[slope->input].type != layout_.pointer) return;
    test_.inputs[slope->input].area_factor = integer_bits(layout_.pointer, inverse_of_odd(slope->step)).low;
  }

  /// Sets an input so that the address is `distance` into the area, unless earlier addresses settle them all.
  void aim(const Term& address, std::int64_t distance, std::vector<bool>& is_taken) {
    const auto slope = finest_slope(address, is_taken);
    if (!slope) return;
    inputs_[slope->input] = {0};
    const auto gap = static_cast<std::int64_t>(distance - value_of(address, 0).value_or(Bits{}).low);
    const int shift = std::countr_zero(slope->step);
    const std::uint64_t odd = static_cast<std::int64_t>(slope->step) >> shift;
    inputs_[slope->input] =
        integer_bits(test_.inputs[slope->input].type, (gap >> shift) * inverse_of_odd(odd));
    for_each_term(address, [&](const Term& term) {
      if (term.is(Op::reg)) is_taken[term.value] = true;
    });
  }

  bool depends_on_area(const Term& term) const {
    if (term.is(Op::reg)) return test_.inputs[term.value].area_factor != 0;
    const auto first = term.kids.begin() + (term.accesses_memory() ? 1 : 0);
    return term.is_address_leaf() ||
           std::any_of(first, term.kids.end(), [&](const Term& kid) { return depends_on_area(kid); });
  }

  bool is_sum(const Term& term) const {
    return term.kids.empty() || !depends_on_area(term) ||
           (term.is(Op::add) && is_sum(term.kids[0]) && is_sum(term.kids[1]));
  }

  /// The interpreter has its area elsewhere, so an address can be compared only as a distance from that.
  bool is_observable() {
    const Term& tree = test_.tree;
    if (tree.leads_to_code()) return tree.kids[0].kids.empty() || tree.kids[0].is(Op::load);
    test_.gives_address = depends_on_area(tree);
    return is_sum(tree);
  }

  Bits fresh_value(Type type) {
    std::vector<Bits> others;
    for (const auto& [other_type, bits] : met_) {
      if (other_type == type) others.push_back(bits);
    }
    return met_.emplace_back(type, input_value(type, others, random_)).second;
  }

  bool fill_row() {
    met_.clear();
    for_each_term(test_.tree, [&](const Term& term) {
      if (term.is(Op::constant)) met_.emplace_back(term.type(), Bits{static_cast<std::uint64_t>(term.value)});
    });
    for (char& byte : row_) byte = static_cast<char>(random_.bits());
    for (std::size_t input = 0; input < inputs_.size(); ++input)
      inputs_[input] = fresh_value(test_.inputs[input].type);
    if (!fill_cells() || !value_of(test_.tree, 0) || (test_.gives_address && !distance_of(test_.tree)))
      return false;

    for (std::size_t number = 0; number < inputs_.size(); ++number) {
      const Variable& input = test_.inputs[number];
      Bits bits = inputs_[number];
      if (input.home.type != input.type) bits.low ^= random_.bits() << bit_width(input.type);
      write(input.home, bits);
    }
    for (const Field& bystander : test_.bystanders) write(bystander, distinct_value(bystander.type, random_));
    return true;
  }

  /// Each row has its cells in the same places.
  bool fill_cells() {
    std::vector<bool> is_taken(inputs_.size());
    const bool is_first = test_.rows.empty();
    if (is_first) test_.cells.clear();
    for (std::size_t number = 0; number < accesses_.size(); ++number) {
      const Term& access = *accesses_[number];
      aim(access.kids[0], number % 2 == 0 ? 16 : 32, is_taken);
      const auto offset = offset_of(access);
      if (!offset) return false;
      if (is_first) test_.cells.push_back({access.typed.type, *offset});
      if (*offset != test_.cells[number].offset) return false;
      if (!access.is(Op::store)) write(test_.cells[number], fresh_value(access.type()));
    }
    return are_cells_apart();
  }

  /// A cell that an address is computed from must not be overwritten, by a later cell or by a code address.
  bool are_cells_apart() const {
    for (std::size_t number = 0; number < accesses_.size(); ++number) {
      const Field cell = test_.cells[number];
      if (offset_of(*accesses_[number]) != cell.offset) return false;
      const bool is_in_last = cell.offset - test_.cells.back().offset < byte_width(layout_.pointer);
      if (test_.tree.leads_to_code() && number + 1 < accesses_.size() && is_in_last) return false;
    }
    return true;
  }

  void write(Field field, Bits bits) { write_scalar(layout_, field.type, bits, &row_[field.offset]); }

  Case& test_;
  const codegen::Target& target_;
  const ir::DataLayout& layout_;
  Random& random_;
  std::vector<const Term*> accesses_;
  std::vector<Bits> inputs_;
  std::vector<std::pair<Type, Bits>> met_;
  std::string row_;
};

}  // namespace

bool add_rows(Case& test, const codegen::Target& target, Random& random) {
  return RowMaker(test, target, random).run();
}

}  // namespace tessera::cli::target_test
