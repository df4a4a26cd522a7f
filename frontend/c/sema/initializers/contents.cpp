#include "frontend/c/sema/initializers/contents.hpp"

namespace tessera::c {
namespace {

/// Visits each copy of a part that the ranges ask for, in rising order.
template <class Visit>
void for_each_copy(Subobject part, Contents::Ranges ranges, const Visit& visit) {
  if (ranges.empty()) return visit(part);
  const Cursor::Range& range = ranges.front();
  const std::uint64_t count = range.stride == 0 ? 1 : range.count;
  part.offset -= (count - 1) * range.stride;
  for (std::uint64_t copy = 0; copy < count; ++copy, part.offset += range.stride) {
    for_each_copy(part, ranges.subspan(1), visit);
  }
}

}  // namespace

std::uint64_t Contents::size_of(const Subobject& part) const {
  const TypeTable& types = program_->types;
  return part.bit_field == MemberId::none ? types[part.type].size : types[part.bit_field].unit_size;
}

bool Contents::store(const Subobject& part, ExprId value, Ranges ranges) {
  if (ranges.empty()) return add({part, value});
  const bool is_repeatable = is_static_ || build_->string_of(value);
  TreeBuilder::Saved saved = is_repeatable ? TreeBuilder::Saved{value, value} : build_->save(value);
  bool succeeds = true;
  for_each_copy(part, ranges, [&](const Subobject& copy) {
    succeeds &= add({copy, std::exchange(saved.first, saved.again)});
  });
  return succeeds;
}

bool Contents::add(const Element& element) {
  const Subobject& part = element.part;
  if (part.offset >= end_ && part.bit_field == MemberId::none) covered_ += size_of(part);
  end_ = std::max(end_, part.offset + size_of(part));
  if (is_static_) return write_constant(element);
  program_->tree.elements.append(elements_, element);
  return true;
}

void Contents::clear_one(const Subobject& part) {
  if (part.offset < end_ && part.bit_field == MemberId::none) add({part});
}

void Contents::clear(const Subobject& part, Ranges ranges) {
  for_each_copy(part, ranges, [&](const Subobject& copy) { clear_one(copy); });
}

void Contents::select_member(const Subobject& part, std::uint64_t position, Ranges ranges) {
  if (position == 0 && selected_members_.empty()) return;
  for_each_copy(part, ranges, [&](const Subobject& copy) {
    if (std::exchange(selected_members_[{copy.offset, copy.type.entry()}], position) != position) {
      clear_one(copy);
    }
  });
}

bool Contents::write_constant(const Element& element) {
  const TypeTable& types = program_->types;
  const ir::DataLayout& layout = types.layout();
  const auto& [type, bit_field, offset] = element.part;
  const Expr& value = program_->tree[element.value];
  if (element.value == ExprId::none) {
    image_.clear(layout, offset, types[type].size);
  } else if (const auto* constant = value.as<expr::Constant>()) {
    if (bit_field == MemberId::none) {
      image_.write(layout, offset, types[type].scalar, constant->bits);
    } else {
      image_.write_bit_field(layout, offset, types[bit_field], constant->bits.low);
    }
  } else if (const auto* pair = value.as<expr::Pair>()) {
    const std::span<const Member> parts = types.members(type);
    return write_constant({{.type = parts[0].type, .offset = offset + parts[0].offset}, pair->low}) &&
           write_constant({{.type = parts[1].type, .offset = offset + parts[1].offset}, pair->high});
  } else if (const auto* address = value.as<expr::AddressConstant>();
             address && bit_field == MemberId::none) {
    if (program_->globals[address->global].is_thread_local) return false;
    image_.write_address(layout, offset, *address);
  } else {
    return bit_field == MemberId::none && copy_constant_object(element.part, element.value);
  }
  return true;
}

/// As in gcc, a compound literal and a read-only object count as constant if their initialisers do.
bool Contents::copy_constant_object(const Subobject& part, ExprId value) {
  const TypeTable& types = program_->types;
  const Tree& tree = program_->tree;
  if (const auto* cast = tree[value].as<expr::Cast>()) value = cast->operand;
  if (const auto* literal = tree[value].as<expr::Initialize>()) {
    for (Element element : tree.elements[literal->elements]) {
      element.part.offset += part.offset;
      if (!write_constant(element)) return false;
    }
    return true;
  }
  const auto source = build_->static_address(value);
  if (!source || (types[part.type].is_scalar() && !tree[value].is<expr::GlobalRef>())) return false;
  const Global& object = program_->globals[source->global];
  const bool is_literal = object.name == no_name;
  if (!object.is_initialized || object.is_weak || !(object.is_read_only() || is_literal)) return false;
  image_.copy(types.layout(), part.offset, object.image, source->addend, types[part.type].size);
  return true;
}

/// One copy from constant data is shorter than many stores, unless most of the data would be zeros.
bool Contents::is_worth_an_image(Type whole) const {
  constexpr std::uint64_t least_element_count = 16;
  constexpr std::uint64_t most_bytes_per_element = 32;
  return elements_.size >= least_element_count &&
         program_->types[whole].size <= elements_.size * most_bytes_per_element;
}

List<Element> Contents::take_elements(Type whole, Location location) {
  ListPool<Element>& pool = program_->tree.elements;
  if (is_worth_an_image(whole)) {
    bool is_constant = true;
    for (const Element& element : pool[elements_]) is_constant = is_constant && write_constant(element);
    if (is_constant) {
      return pool.single({{whole}, build_->global(build_->literal(whole, take_image()), location)});
    }
  }
  if (covered_ < program_->types[whole].size) pool.prepend(elements_, {{whole}});
  return elements_;
}

}  // namespace tessera::c
