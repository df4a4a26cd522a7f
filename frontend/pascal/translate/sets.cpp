// A set is computed in up to four words, each a value of its own, so that small sets stay in registers.
#include <algorithm>

#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

constexpr ir::Type word_type = ir::Type::i64;
constexpr std::int64_t word_bits = set_word_bits;
constexpr std::int64_t word_size = word_bits / 8;
constexpr std::string_view bad_member = "a member of the set is out of range";

/// `first` to `last`. They are the same value for a single one.
struct Members {
  Operand first;
  Operand last;
};

std::vector<Members> members_of(Translation& t, const Node& set) {
  std::vector<Members> members;
  for (const Node& node : set.children()) {
    const Node& start = node.is(Kind::range) ? node[0] : node;
    const Operand first =
        members.empty() ? evaluate_ordinal(t, start) : evaluate_as(t, members[0].first.type->host, start);
    members.push_back({first, node.is(Kind::range) ? evaluate_as(t, first.type->host, node[1]) : first});
  }
  return members;
}

Value word_at(Emitter& out, const SetWords& words, std::size_t number) {
  return number < words.size() ? words[number] : out.integer(word_type, 0);
}

Value bit_for(Emitter& out, Value member) {
  const Value count = out.resize(word_type, out.with(Op::bit_and, member, word_bits - 1), false);
  return out.binary(Op::shl, out.integer(word_type, 1), count);
}

/// The bits of word `number` for the members from `first` on.
Value bits_from(Emitter& out, Value first, std::int64_t number) {
  const Value above = out.select(out.with(Op::lt, first, (number + 1) * word_bits),
                                 out.unary(Op::neg, bit_for(out, first)), out.integer(word_type, 0));
  return out.select(out.with(Op::lt, first, number * word_bits), out.integer(word_type, -1), above);
}

void add_members(Emitter& out, Operand& set, const Members& members) {
  const Value first = members.first.value;
  const Value last = members.last.value;
  Range range{members.first.range.low, members.last.range.high};
  if (out.checks() && !byte_range.contains(range)) {
    out.if_then(first == last ? out.number(1) : out.binary(Op::le, first, last), [&] {
      out.check_range(first, byte_range, bad_member);
      if (first != last) out.check_range(last, byte_range, bad_member);
    });
  }
  range = {std::max(range.low, byte_range.low), std::min(range.high, byte_range.high)};
  if (range.count() <= 0) return;
  set.range = set.words.empty()
                  ? range
                  : Range{std::min(range.low, set.range.low), std::max(range.high, set.range.high)};
  set.words.resize(set.range.high / word_bits + 1, out.integer(word_type, 0));

  for (std::int64_t number = range.low / word_bits; number <= range.high / word_bits; ++number) {
    Value bits = Value::none;
    if (first != last) {
      const Value from_first = bits_from(out, first, number);
      bits = out.binary(Op::bit_and, from_first,
                        out.unary(Op::bit_not, bits_from(out, out.with(Op::add, last, 1), number)));
    } else if (bits = bit_for(out, first); range.low / word_bits != range.high / word_bits) {
      bits = out.select(out.with(Op::eq, out.with(Op::shr, first, std::countr_zero(set_word_bits)), number),
                        bits, out.integer(word_type, 0));
    }
    set.words[number] = out.binary(Op::bit_or, set.words[number], bits);
  }
}

Operand set_of(Translation& t, std::span<const Members> members) {
  Operand set{t.types.constructed_set_of(members.empty() ? nullptr : members[0].first.type->host)};
  for (const Members& each : members) add_members(t.out, set, each);
  return set;
}

SetWords combine(Emitter& out, Op op, const SetWords& a, const SetWords& b) {
  SetWords words(op == Op::bit_and ? std::min(a.size(), b.size()) : std::max(a.size(), b.size()));
  for (std::size_t number = 0; number < words.size(); ++number) {
    const Value left = word_at(out, a, number);
    words[number] = out.binary(op, left, word_at(out, b, number));
  }
  return words;
}

SetWords without(Emitter& out, SetWords a, const SetWords& b) {
  for (std::size_t number = 0; number < std::min(a.size(), b.size()); ++number)
    a[number] = out.binary(Op::bit_and, a[number], out.unary(Op::bit_not, b[number]));
  return a;
}

/// `op` is `eq` to ask whether there are no members.
Value test_all(Emitter& out, Op op, const SetWords& words) {
  Value all = out.integer(word_type, 0);
  for (const Value word : words) all = out.binary(Op::bit_or, all, word);
  return out.with(op, all, 0);
}

/// `word_of(number)` gives one of the `count` words.
template <class WordOf>
Value has_member(Emitter& out, const Operand& member, std::size_t count, WordOf word_of) {
  const auto test = [&] {
    const Value word = word_of(count == 1 ? out.number(0)
                                          : out.with(Op::shr, member.value, std::countr_zero(set_word_bits)));
    const Value position = out.resize(word_type, out.with(Op::bit_and, member.value, word_bits - 1), false);
    return out.with(Op::ne, out.with(Op::bit_and, out.binary(Op::shr, word, position), 1), 0);
  };
  const std::int64_t end = word_bits * count;
  // A variable that was never set must not lead to a load from outside the set.
  if (count == 1 && Range{0, end - 1}.contains(member.range)) return test();
  const ir::VariableId result = out.new_variable(ir::Type::i32);
  out.set(result, out.number(0));
  out.if_then(out.with(Op::ult, member.value, end), [&] { out.set(result, test()); });
  return out.get(result);
}

Value has_member_at(Emitter& out, const Operand& member, Value address, std::size_t count) {
  return has_member(out, member, count, [&](Value number) {
    const Value offset = out.with(Op::shl, out.resize(out.pointer_type(), number, false),
                                  std::countr_zero<std::uint64_t>(word_size));
    return out.load(word_type, out.binary(Op::add, address, offset));
  });
}

Value has_member_in(Emitter& out, const Operand& member, const SetWords& words) {
  if (words.size() <= 1) return has_member(out, member, 1, [&](Value) { return word_at(out, words, 0); });
  const ir::DataLayout& layout = out.module().layout;
  std::string bytes(words.size() * word_size, '\0');
  if (std::ranges::all_of(words, [&](Value word) { return out.integer_of(word).has_value(); })) {
    for (std::size_t number = 0; number < words.size(); ++number)
      write_scalar(layout, word_type, ir::integer_bits(word_type, *out.integer_of(words[number])),
                   &bytes[number * word_size]);
    return has_member_at(out, member, out.address_of_bytes(bytes, layout.alignment(word_type)), words.size());
  }
  const Value address = out.temporary(bytes.size(), layout.alignment(word_type));
  for (std::size_t number = 0; number < words.size(); ++number)
    out.store(out.offset(address, number * word_size), words[number]);
  return has_member_at(out, member, address, words.size());
}

Value is_among(Emitter& out, Value value, std::span<const Members> members) {
  Value found = out.number(0);
  for (const auto& [first, last] : members) {
    const Value is_above = out.binary(first.value == last.value ? Op::eq : Op::ge, value, first.value);
    const Value is_in = first.value == last.value
                            ? is_above
                            : out.binary(Op::bit_and, is_above, out.binary(Op::le, value, last.value));
    found = out.binary(Op::bit_or, found, is_in);
  }
  return found;
}

}  // namespace

Operand construct_set(Translation& t, const Node& node) {
  return set_of(t, members_of(t, node));
}

Operand read_set(Translation& t, const Type* type, Value address) {
  Operand set{type, Value::none, type->range};
  for (std::uint64_t offset = 0; offset < type->size; offset += word_size)
    set.words.push_back(t.out.load(word_type, t.out.offset(address, offset)));
  return set;
}

void assign_set(Translation& t, const Place& place, const Operand& set) {
  Emitter& out = t.out;
  const Range allowed = place.type->range;
  if (out.checks() && !allowed.contains(set.range)) {
    const Members all{whole_number(t, allowed.low), whole_number(t, allowed.high)};
    out.fail_if(test_all(out, Op::ne, without(out, set.words, set_of(t, {&all, 1}).words)), bad_member);
  }
  for (std::uint64_t offset = 0; offset < place.type->size; offset += word_size) {
    const Value address = out.offset(place.address, offset);
    out.store(address, word_at(out, set.words, offset / word_size));
  }
}

std::optional<Operand> apply_to_sets(Translation& t, TokenKind op, const Operand& a, const Operand& b) {
  Emitter& out = t.out;
  const Type* const type = a.type->is_constructed && b.type->element != nullptr ? b.type : a.type;
  const Range both = a.words.empty() ? b.range
                     : b.words.empty()
                         ? a.range
                         : Range{std::min(a.range.low, b.range.low), std::max(a.range.high, b.range.high)};
  switch (op) {
    case TokenKind::plus: return Operand{type, Value::none, both, combine(out, Op::bit_or, a.words, b.words)};
    case TokenKind::minus: return Operand{type, Value::none, a.range, without(out, a.words, b.words)};
    case TokenKind::star:
      return Operand{type, Value::none, a.range, combine(out, Op::bit_and, a.words, b.words)};
    case TokenKind::equal:
      return truth(t, test_all(out, Op::eq, combine(out, Op::bit_xor, a.words, b.words)));
    case TokenKind::unequal:
      return truth(t, test_all(out, Op::ne, combine(out, Op::bit_xor, a.words, b.words)));
    case TokenKind::less_or_equal: return truth(t, test_all(out, Op::eq, without(out, a.words, b.words)));
    case TokenKind::greater_or_equal: return truth(t, test_all(out, Op::eq, without(out, b.words, a.words)));
    default: return std::nullopt;
  }
}

Operand membership(Translation& t, const Operand& member, const Node& set) {
  const auto check = [&](const Type* type) {
    if (!type->is(Type::set)) fail(set, "expected a set, not {}", type->description());
    if (!member.type->is(Type::ordinal) ||
        (type->element != nullptr && type->element->host != member.type->host))
      fail(set, "{} cannot be in {}", member.type->description(), type->description());
  };
  if (const std::optional<Place> place = try_place(t, set)) {
    check(place->type);
    return truth(t, has_member_at(t.out, member, place->address, place->type->size / word_size));
  }
  if (!set.is(Kind::set)) {
    const Operand operand = evaluate(t, set);
    check(operand.type);
    return truth(t, has_member_in(t.out, member, operand.words));
  }

  const std::vector<Members> members = members_of(t, set);
  check(t.types.constructed_set_of(members.empty() ? nullptr : members[0].first.type->host));
  const auto is_small_constant = [&](const Members& each) {
    return t.out.integer_of(each.first.value) && t.out.integer_of(each.last.value) &&
           byte_range.contains({each.first.range.low, each.last.range.high});
  };
  if (members.size() < 2 || !std::ranges::all_of(members, is_small_constant))
    return truth(t, is_among(t.out, member.value, members));
  return truth(t, has_member_in(t.out, member, set_of(t, members).words));
}

}  // namespace tessera::pascal
