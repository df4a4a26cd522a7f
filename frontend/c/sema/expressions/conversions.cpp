#include "frontend/c/sema/expressions/conversions.hpp"

#include "frontend/c/sema/expansions/atomic_object.hpp"

namespace tessera::c {

bool Conversions::require_supported(Type type, Location location) const {
  if (types_[type].category != Category::unsupported) return true;
  error(location, "values of type '{}' are not supported", {type});
  return false;
}

ExprId Conversions::special_value(ExprId id) {
  const Type type = type_of(id);
  const Location location = location_of(id);
  switch (types_[type].category) {
    case Category::error: return ExprId::invalid;
    case Category::nothing: return id;
    case Category::array: return decay(id);
    case Category::function: return build_.address_of(id, types_.pointer_to(type.plain()), location);
    default: break;
  }
  if (!require_supported(type, location) || !require_complete(type, location, "the value")) {
    return ExprId::invalid;
  }
  if (type.is_atomic() && tree_.is_lvalue(id)) {
    Steps steps(build_, location);
    return steps.finish(AtomicObject(steps, steps.address_of(id)).load(MemoryOrder::sequential));
  }
  return types_[type].is_scalar() ? read_constant_object(id) : id;
}

ExprId Conversions::decay(ExprId array) {
  if (const Local& owner = tree_[tree_.local_of(array)]; owner.is_register) {
    return error(location_of(array), "cannot take the address of register variable '{}'", {owner.name});
  }
  return build_.decay(array);
}

/// Like gcc, a static initialiser may read a constant object whose own initialiser is known.
ExprId Conversions::read_constant_object(ExprId id) {
  const auto address = build_.static_address(id);
  if (!address || bit_field_of(id) || type_of(id).is_volatile()) return id;
  const Global& object = globals_[address->global];
  const TypeInfo& type = info_of(id);
  const std::uint64_t offset = address->addend;
  const std::uint64_t size = types_[object.type].size;
  if (!object.is_initialized || !object.is_read_only() || object.is_weak) return id;
  if (offset > size || type.size > size - offset) return id;

  const ir::DataLayout& layout = types_.layout();
  const Image::Address* stored = object.image.find_address(layout, offset, type.size);
  if (!stored) {
    const ir::Bits bits = object.image.read(layout, offset, type.scalar);
    return build_.add(type_of(id).plain(), location_of(id), expr::Constant{bits});
  }
  const bool is_whole = stored->offset == offset && type.scalar == layout.pointer;
  return is_whole ? build_.add(type_of(id).plain(), location_of(id), stored->target) : id;
}

const Member* Conversions::bit_field_of(ExprId id) const {
  const Expr& operand = tree_[id];
  if (const auto* access = operand.as<expr::MemberAccess>()) {
    return types_[access->member].is_bit_field ? &types_[access->member] : nullptr;
  }
  if (const auto* assignment = operand.as<expr::Assign>()) return bit_field_of(assignment->target);
  if (const auto* update = operand.as<expr::Update>()) return bit_field_of(update->target);
  if (const auto* comma = operand.as<expr::Comma>()) return bit_field_of(comma->right);
  return nullptr;
}

Type Conversions::promoted_type(ExprId id) const {
  const Type type = type_of(id);
  if (type.is(int_type)) return int_type;
  if (const Member* field = types_[type].is_integer() ? bit_field_of(id) : nullptr) {
    const unsigned int_width = types_[int_type].bit_width();
    if (field->bit_width < int_width) return int_type;
    if (field->bit_width == int_width) return types_[type].is_signed ? int_type : unsigned_type;
  }
  return types_.promoted(type);
}

ExprId Conversions::condition(ExprId id) {
  id = value(id);
  if (id == ExprId::invalid || info_of(id).is_scalar()) return id;
  if (info_of(id).is_pair()) return build_.compare_with_zero(ir::Op::ne, id);
  return error(location_of(id), "a scalar is required here, not '{}'", {type_of(id)});
}

ExprId Conversions::convert_implicitly(ExprId id, Type target, std::string_view purpose) {
  id = value(id);
  const Type source = type_of(id);
  const TypeInfo& from = types_[source];
  const TypeInfo& to = types_[target];
  if (source.is(target) && !from.is_void()) return id;
  if (source.is_error() || target.is_error() || !require_supported(target, location_of(id))) {
    return ExprId::invalid;
  }

  if (to.is_pointer() && from.is_pointer()) {
    check_pointer_targets(id, target, purpose);
  } else if (to.is_pointer() && from.is_integer()) {
    if (!build_.is_null_pointer(id)) {
      warning(location_of(id), "{} makes pointer '{}' from integer '{}' without a cast",
              {purpose, target, source}, "int-conversion");
    }
  } else if (to.is_integer() && from.is_pointer()) {
    if (!target.is(bool_type)) {
      warning(location_of(id), "{} makes integer '{}' from pointer '{}' without a cast",
              {purpose, target, source}, "int-conversion");
    }
  } else if (!to.is_arithmetic() || !from.is_arithmetic()) {
    return error(location_of(id), "incompatible types in {}: cannot convert '{}' to '{}'",
                 {purpose, source.plain(), target.plain()});
  }
  return build_.convert(id, target);
}

bool Conversions::fits_pointer(ExprId id, Type target) const {
  const Type from = info_of(id).base.plain();
  const Type to = types_[target].base.plain();
  if (from == void_type || to == void_type || compatible(types_, from, to)) return true;
  return types_[from].is_integer() && types_[to].is_integer() && types_[from].rank == types_[to].rank;
}

void Conversions::check_pointer_targets(ExprId id, Type target, std::string_view purpose) const {
  const Type to = types_[target].base;
  const Qualifiers lost =
      info_of(id).base.qualifiers() & ~to.qualified(to.is(void_type) ? atomic_qualifier : 0).qualifiers();
  if (!fits_pointer(id, target)) {
    warning(location_of(id), "{} converts between incompatible pointer types '{}' and '{}'",
            {purpose, type_of(id).plain(), target.plain()}, "incompatible-pointer-types");
  } else if (lost != 0) {
    warning(location_of(id), "{} discards qualifiers in converting '{}' to '{}'",
            {purpose, type_of(id).plain(), target.plain()}, "discarded-qualifiers");
  }
}

ExprId Conversions::convert_argument(ExprId id, Type parameter) {
  id = value(id);
  if (types_.record(parameter).is_transparent) {
    for (const Member& member : types_.members(parameter)) {
      const bool is_pointer = info_of(id).is_pointer() && fits_pointer(id, member.type);
      const bool suits_pointer =
          types_[member.type].is_pointer() && (is_pointer || build_.is_null_pointer(id));
      if (suits_pointer || compatible(types_, type_of(id).plain(), member.type.plain())) {
        return wrap_in_union(build_.convert(id, member.type), parameter, member);
      }
    }
  }
  return convert_implicitly(id, parameter, "passing an argument");
}

ExprId Conversions::wrap_in_union(ExprId id, Type type, const Member& member) {
  const List<Element> elements = tree_.elements.single({{.type = member.type}, id});
  const expr::Initialize literal{build_.temporary(type.plain()), elements};
  return build_.detach(build_.add(type.plain(), location_of(id), literal));
}

ExprId Conversions::cast(const TypeName& target, ExprId operand) {
  operand = value(operand);
  if (operand == ExprId::invalid || target.type.is_error()) return ExprId::invalid;
  if (!require_supported(target.type, target.location)) return ExprId::invalid;
  return build_.after(target.setup, cast_value(operand, target.type.plain(), target.location));
}

ExprId Conversions::cast_value(ExprId operand, Type type, Location location) {
  const TypeInfo& from = info_of(operand);
  const TypeInfo& to = types_[type];
  if (!to.is_void() && !to.is_array() && !require_complete(type, location, "the cast")) {
    return ExprId::invalid;
  }
  if (type_of(operand).is(type)) {
    if (build_.is_known(operand)) return operand;
    return build_.add(type, location, expr::Cast{operand});
  }

  const auto is_word = [](const TypeInfo& info) { return info.is_pointer() || info.is_integer(); };
  if (to.is_void() || (from.is_arithmetic() && to.is_arithmetic()) || (is_word(from) && is_word(to))) {
    return build_.convert(operand, type);
  }
  if (types_.record(type).is_union) {
    for (const Member& member : types_.members(type)) {
      if (!member.is_bit_field && compatible(types_, type_of(operand).plain(), member.type.plain())) {
        return wrap_in_union(operand, type, member);
      }
    }
  }
  return error(location, "cannot cast '{}' to '{}'", {type_of(operand).plain(), type});
}

}  // namespace tessera::c
