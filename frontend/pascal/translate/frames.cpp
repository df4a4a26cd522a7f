// Where variables live. Those that inner routines use lie in one record, to which their static links point.
#include "frontend/pascal/translate/translation.hpp"

namespace tessera::pascal {
namespace {

const Type* stored_type_of(const Translation& t, const Variable& variable) {
  return variable.is_reference ? t.types.nil : variable.type;
}

void make_global(Translation& t, Variable& variable) {
  const bool is_named = variable.token != nullptr && variable.token->kind == TokenKind::identifier;
  variable.home = Variable::global;
  variable.symbol = t.out.add_data(
      is_named ? variable.owner->path + '.' + std::string(t.names.text(variable.token->name)) : "",
      {.size = std::max<std::uint64_t>(variable.type->size, 1), .alignment = variable.type->alignment});
}

}  // namespace

void share(Translation& t, Variable& variable) {
  if (variable.home != Variable::undecided) return;
  if (variable.owner->is_program()) return make_global(t, variable);
  const Type* const type = stored_type_of(t, variable);
  variable.home = Variable::in_frame;
  variable.offset = align_up(variable.owner->frame_size, type->alignment);
  variable.owner->frame_size = variable.offset + type->size;
}

void settle(Translation& t, Variable& variable) {
  if (variable.home != Variable::undecided) return;
  const Type* const type = stored_type_of(t, variable);
  if (type->is_scalar()) {
    variable.home = Variable::in_register;
    variable.id = t.out.new_variable(t.out.value_type(type));
  } else if (variable.owner->is_program() && !type->is(Type::set)) {
    make_global(t, variable);
  } else {
    variable.home = Variable::in_slot;
    variable.slot = t.out.new_slot(std::max<std::uint64_t>(type->size, 1), type->alignment);
  }
}

Value frame_of(Translation& t, const Routine& routine) {
  if (&routine == t.routine) return t.frame;
  Value frame = t.link;
  for (const Routine* outer = t.routine->parent; outer != &routine; outer = outer->parent)
    frame = t.out.load(t.out.pointer_type(), frame);
  return frame;
}

Place home_of(Translation& t, Variable& variable) {
  if (variable.owner != t.routine) share(t, variable);
  Place place{stored_type_of(t, variable), Value::none, &variable};
  if (variable.home == Variable::in_slot) place.address = t.out.address_of(variable.slot);
  if (variable.home == Variable::global) place.address = t.out.address_of(variable.symbol);
  if (variable.home == Variable::in_frame)
    place.address = t.out.offset(frame_of(t, *variable.owner), variable.offset);
  return place;
}

Place place_of(Translation& t, Variable& variable) {
  return variable.is_reference ? Place{variable.type, read_home(t, variable), &variable}
                               : home_of(t, variable);
}

Value read_home(Translation& t, Variable& variable) {
  return read(t, home_of(t, variable)).value;
}

void write_home(Translation& t, Variable& variable, Value value) {
  const Place home = home_of(t, variable);
  if (home.address == Value::none) return t.out.set(variable.id, value);
  t.out.store_scalar(home.type, home.address, value);
}

}  // namespace tessera::pascal
