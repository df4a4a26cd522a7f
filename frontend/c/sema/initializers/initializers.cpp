#include "frontend/c/sema/initializers/initializers.hpp"

namespace tessera::c {
namespace {

/// An initialiser is built in memory, up to the last subobject that it mentions.
constexpr std::uint64_t reach_limit = std::uint64_t{1} << 29;
/// How many copies of one item its ranges may ask for.
constexpr std::uint64_t copy_limit = 1 << 24;

}  // namespace

Initializers::Frame::~Frame() {
  while (owner_.open_.size() > depth_) owner_.open_.pop_back();
  owner_.shared_.in_static_initializer = was_static_;
}

void Initializers::begin(InitializedObject object, Location location) {
  const bool is_static = object.global != GlobalId::none;
  Type type = is_static ? globals_[object.global].type : tree_[object.local].type;
  if (types_[type].is_variable_length) {
    error(location, "a variable-length array cannot be initialized");
    type = error_type;
  } else if (!types_[type].is_array() && !require_complete(type, location, "the initialized object")) {
    type = error_type;
  }
  shared_.in_static_initializer = is_static;
  open_.push_back({object, type, location, Cursor(types_, type), Contents(shared_.program, build_, is_static),
                   tree_.expressions.size()});
}

Type Initializers::completed_type() {
  const Open& open = current();
  if (types_[open.type].is_complete) return open.type;
  return types_.array_of(types_.element(open.type), std::max(open.cursor.outer_length(), open.string_length));
}

ExprId Initializers::finish() {
  Open& open = current();
  const Type type = completed_type();
  if (open.object.global != GlobalId::none) {
    Global& global = globals_[open.object.global];
    global.type = type;
    global.is_initialized = true;
    global.initialized_size = open.reach;
    global.image = open.contents.take_image();
    return build_.add(type, open.location, expr::GlobalRef{open.object.global});
  }
  tree_.locals[open.object.local].type = type;
  const expr::Initialize node{open.object.local, open.contents.take_elements(type, open.location)};
  return build_.add(type, open.location, node);
}

void Initializers::begin_literal(const TypeName& name) {
  InitializedObject object;
  if (in_function()) {
    object.local = build_.temporary(name.type);
  } else {
    object.global = globals_.add({.is_defined = true, .type = name.type, .location = name.location});
  }
  begin(object, name.location);
  current().setup = name.setup;
}

ExprId Initializers::finish_literal() {
  const ExprId literal = finish();
  const Open& open = current();
  if (open.setup == ExprId::none || open.type.is_error()) return literal;
  const ExprId address = build_.address_of(literal, types_.pointer_to(type_of(literal)), open.location);
  return build_.dereference(build_.after(open.setup, address), open.location);
}

/// Reports a flexible array member, `depth` levels inside the object, that cannot be given elements.
bool Initializers::require_room(Type type, std::size_t depth, Location location) {
  if (types_[type].is_complete || depth == 0) return true;
  if (depth == 1 && current().object.global != GlobalId::none) return true;
  error(location,
        "a flexible array member can be initialized only in the outermost struct of a static object");
  return false;
}

std::optional<Subobject> Initializers::next(Location location) {
  Open& open = current();
  const auto part = open.cursor.next();
  if (!part) {
    warning(location, "excess elements in an initializer");
    return part;
  }
  const std::size_t depth = open.cursor.depth();
  if (depth > 0 && !require_room(open.cursor.level().object.type, depth - 1, location)) return std::nullopt;
  if (part->offset > reach_limit) {
    error(location, "an initializer may not reach beyond the first {} bytes of its object", {reach_limit});
    return std::nullopt;
  }
  if (part->bit_field == MemberId::none) {
    open.reach = std::max(open.reach, part->offset + types_[part->type].size);
  }
  return part;
}

void Initializers::enter(const Subobject& object, bool is_braced) {
  Open& open = current();
  if (is_braced) open.contents.clear(object, open.cursor.ranges());
  if (types_.record(object.type).is_union) open.contents.select_member(object, 0, open.cursor.ranges());
  open.cursor.enter(object, is_braced);
}

void Initializers::open_braces(const Token& brace) {
  current().is_designating = false;
  enter(next(brace.location).value_or(Subobject{}), true);
}

void Initializers::close_braces(const Token& brace) {
  Cursor& cursor = current().cursor;
  if (types_[cursor.level().object.type].is_scalar() && !cursor.is_full()) {
    error(brace.location, "the initializer of a scalar is empty");
  }
  cursor.leave_braces();
  cursor.finish_item();
}

void Initializers::add_value(ExprId value) {
  place(value);
  Open& open = current();
  open.is_designating = false;
  open.cursor.finish_item();
  if (open.object.global != GlobalId::none) tree_.expressions.resize(open.first_node);
}

void Initializers::place(ExprId value) {
  Open& open = current();
  Cursor& cursor = open.cursor;
  const bool starts_braces = cursor.depth() > 0 && cursor.level().position == 0 && !open.is_designating;
  if (starts_braces && takes_string(cursor.level().object.type, value)) {
    const Subobject array = cursor.level().object;
    if (require_room(array.type, cursor.depth() - 1, location_of(value))) store(array, value);
    return cursor.fill_level();
  }
  while (const auto part = next(location_of(value))) {
    if (!require_room(part->type, cursor.depth(), location_of(value))) return;
    if (takes_whole(*part, value)) return store(*part, value);
    if (cursor.depth() == 0) {
      error(location_of(value), "'{}' cannot be initialized from '{}'", {part->type, type_of(value)});
      return;
    }
    enter(*part, false);
    if (cursor.is_full()) return warning(location_of(value), "excess elements in an initializer");
  }
}

bool Initializers::takes_string(Type array, ExprId value) const {
  if (!types_[array].is_array() || !build_.string_of(value)) return false;
  const Type element = types_[array].base;
  const Type unit = info_of(value).base;
  if (unit.is(char_type)) {
    return element.is(char_type) || element.is(signed_char_type) || element.is(unsigned_char_type);
  }
  return compatible(types_, element.plain(), unit.plain());
}

bool Initializers::takes_whole(const Subobject& part, ExprId value) const {
  if (!types_[part.type].is_aggregate() || type_of(value).is_error()) return true;
  if (types_[part.type].is_array()) return takes_string(part.type, value);
  return part.type.is(type_of(value));
}

/// The part of an array that a string fills.
Subobject Initializers::fit_string(const Subobject& part, ExprId value) {
  Open& open = current();
  std::uint64_t length = info_of(value).length;
  if (types_[part.type].is_complete) {
    if (length - 1 > types_[part.type].length) {
      warning(location_of(value), "the string is too long for the array");
    }
    length = std::min(length, types_[part.type].length);
  }
  if (part.type.is(open.type)) open.string_length = length;
  open.contents.clear(part, open.cursor.ranges());
  const Type filled = types_.array_of(types_.element(part.type), length);
  open.reach = std::max(open.reach, part.offset + types_[filled].size);
  return {.type = filled, .offset = part.offset};
}

void Initializers::store(const Subobject& part, ExprId value) {
  if (type_of(value).is_error()) return;
  const Location location = location_of(value);
  const bool is_string = types_[part.type].is_array();
  const Subobject target = is_string ? fit_string(part, value) : part;
  if (!is_string) value = conversions_.convert_implicitly(value, part.type, "initialization");
  if (value != ExprId::invalid && !current().contents.store(target, value, current().cursor.ranges())) {
    error(location, "the initializer of a static object is not constant");
  }
}

/// Goes to the object in which the next designator selects.
void Initializers::descend(Location location) {
  Open& open = current();
  if (std::exchange(open.is_designating, true)) {
    open.cursor.enter(next(location).value_or(Subobject{}), false);
  } else {
    open.cursor.return_to_braces();
  }
}

/// After a faulty designator, nothing more is said of the items up to the next designator.
void Initializers::abandon_item() {
  current().cursor.enter({}, false);
}

void Initializers::designate_member(const Token& name) {
  Open& open = current();
  for (;;) {
    descend(name.location);
    const Subobject object = open.cursor.level().object;
    const MemberId member = types_.find_member(object.type, name.name);
    if (member == MemberId::none) {
      if (!object.type.is_error()) {
        error(name.location, "'{}' has no member named '{}'", {object.type, name.name});
      }
      return abandon_item();
    }
    const Record& record = types_.record(object.type);
    const std::uint64_t position = index(member) - index(record.first_member);
    if (record.is_union) open.contents.select_member(object, position, open.cursor.ranges());
    open.cursor.move_to(position);
    if (types_[member].name == name.name) return;
  }
}

void Initializers::designate_elements(const Token& bracket, ExprId first, ExprId last) {
  descend(bracket.location);
  Cursor& cursor = current().cursor;
  const Type type = cursor.level().object.type;
  const TypeInfo& array = types_[type];
  const auto index_of = [&](ExprId id) {
    return integer_constant(id, "an index in an initializer").value_or(0);
  };
  const std::uint64_t low = index_of(first);
  const std::uint64_t high = last == ExprId::none ? low : index_of(last);
  if (type.is_error()) return abandon_item();

  const std::uint64_t longest = types_.greatest_size() / std::max<std::uint64_t>(types_[array.base].size, 1);
  if (!array.is_array()) {
    error(bracket.location, "an index stands in the initializer of '{}', which is not an array", {type});
  } else if (std::max(low, high) >= (array.is_complete ? array.length : longest)) {
    error(bracket.location, "an index in an initializer is outside the array");
  } else if (low > high) {
    error(bracket.location, "the range of indices is empty");
  } else if (high - low >= copy_limit / cursor.copy_count()) {
    error(bracket.location, "a range of indices may not repeat an item more than {} times", {copy_limit});
  } else {
    cursor.move_to(high);
    if (low < high) cursor.repeat(high - low + 1);
    return;
  }
  abandon_item();
}

}  // namespace tessera::c
