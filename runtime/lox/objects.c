// Classes, properties and calls, where the compiled code's own quick way does not apply.

/// `superclass` is `lox_undefined` if none is named.
Class* __lox_make_class(Value* frame, uint32_t site, const Declaration* declaration, Value superclass) {
  enter(frame, site);
  if (superclass != lox_undefined && tag_of(superclass) != lox_class_tag) fail("Superclass must be a class.");
  pinned[0] = superclass;
  Class* const class = allocate(sizeof(Class) + declaration->capture_count * sizeof(Value), lox_class_tag);
  class->superclass = (Class*)superclass;
  class->family = find_family(declaration, superclass ? class->superclass->family : NULL);
  return class;
}

static Instance* instantiate(Class* class) {
  pinned[0] = (Value) class;
  Instance* const instance = allocate(instance_size(class->family->capacity), class->family->empty_shape);
  instance->link = &class->object;
  return instance;
}

Instance* __lox_instantiate(Value* frame, uint32_t site, Class* class) {
  enter(frame, site);
  return instantiate(class);
}

// A site that meets several shapes finds again here what it has cached before.

enum { recent_count = 1 << 11 };

static struct {
  Cache cache;
  uint32_t site;
} recent[recent_count];

static inline uint32_t recent_place(uint32_t site, uint32_t shape) {
  return (site * 37 + shape) % recent_count;
}

static void remember(uint32_t site, Cache cache) {
  const uint32_t place = recent_place(site, cache.shape);
  recent[place].site = site;
  recent[place].cache = program->sites[site].cache = cache;
}

static inline const Cache* recall(uint32_t site, const Instance* instance) {
  const uint32_t place = recent_place(site, instance->object.tag);
  if (recent[place].site != site || recent[place].cache.shape != instance->object.tag) return NULL;
  program->sites[site].cache = recent[place].cache;
  return &recent[place].cache;
}

// Fields

static inline Value* field_of(Instance* instance, uint32_t field) {
  const uint32_t capacity = shapes[instance->object.tag].capacity;
  return field < capacity ? &fields_of(instance)[field] : &((Annex*)instance->link)->fields[field - capacity];
}

/// Makes sure of room for one more field.
static void extend(Instance* instance) {
  const Shape shape = shapes[instance->object.tag];
  if (shape.field_count < shape.capacity) return;
  if (shape.field_count >= shape.family->capacity && instance_size(shape.field_count) < lox_largest_cell / 2)
    set_capacity(shape.family, shape.field_count + 1 + shape.field_count / 4);

  const size_t used = shape.field_count - shape.capacity;
  if (used > 0 && used < ((Annex*)instance->link)->capacity) return;
  const size_t capacity = 2 * used + 2;
  Annex* const annex = allocate(sizeof(Annex) + capacity * sizeof(Value), lox_annex_tag);
  annex->class = class_of(instance);
  annex->capacity = capacity;
  if (used > 0) memcpy(annex->fields, ((Annex*)instance->link)->fields, used * sizeof(Value));
  instance->link = &annex->object;
}

static void remember_field(uint32_t site, uint32_t shape, uint32_t field, uint32_t next_shape) {
  if (field < shapes[shape].capacity) remember(site, (Cache){shape, instance_size(field), .next_shape = next_shape});
}

SELDOM void set_field(Value* frame, uint32_t site_number, Instance* instance, Value value) {
  Site* const site = enter(frame, site_number);
  const uint32_t shape = instance->object.tag;
  if (shape < lox_first_shape) fail_with(lox_has_no_fields);
  Property* const property = find_property(shape, site->name);
  uint32_t field = property->field;
  if (property->field == no_field) {
    const Shape old = shapes[shape];
    field = old.field_count;
    if (property->next_shape == 0)
      property->next_shape = add_shape((Shape){old.family, old.capacity, field + 1, site->name, shape});
    pinned[0] = (Value)instance;
    pinned[1] = value;
    extend(instance);
  }
  *field_of(instance, field) = value;
  instance->object.tag = property->next_shape;
  remember_field(site_number, shape, field, property->next_shape);
}

void __lox_set(Value* frame, uint32_t site, Instance* instance, Value value) {
  const Cache* const cache = recall(site, instance);
  if (cache) {
    instance->object.tag = cache->next_shape;
    *(Value*)((char*)instance + cache->offset) = value;
  } else {
    set_field(frame, site, instance, value);
  }
}

// Methods

/// Also sets `program->owner`.
static inline const Method* method_of(const Property* property, Class* class) {
  const Method* const method = property->method;
  if (!method) fail("Undefined property '%s'.", text_of(current_site->name));
  if (method->reads_owner) {
    for (uint32_t step = 0; step < property->distance; ++step) class = class->superclass;
  }
  program->owner = class;
  return method;
}

static Value bind(const Method* method, Value receiver) {
  pinned[0] = receiver;
  pinned[1] = (Value)program->owner;
  BoundMethod* const bound = allocate(sizeof(BoundMethod), lox_bound_method_tag);
  bound->receiver = receiver;
  bound->owner = program->owner;
  bound->method = method;
  return (Value)bound;
}

SELDOM Value get_property(Value* frame, uint32_t site_number, Instance* instance) {
  Site* const site = enter(frame, site_number);
  const uint32_t shape = instance->object.tag;
  if (shape < lox_first_shape) fail_with(lox_has_no_properties);
  const Property* const property = find_property(shape, site->name);
  if (property->field == no_field) return bind(method_of(property, class_of(instance)), (Value)instance);
  remember_field(site_number, shape, property->field, shape);
  return *field_of(instance, property->field);
}

Value __lox_get(Value* frame, uint32_t site, Instance* instance) {
  const Cache* const cache = recall(site, instance);
  return cache ? *(Value*)((char*)instance + cache->offset) : get_property(frame, site, instance);
}

static const Method* inherited_method(Class* superclass) {
  return method_of(find_property(superclass->family->first_shape, current_site->name), superclass);
}

Value __lox_bind_super(Value* frame, uint32_t site, Class* superclass, Value receiver) {
  enter(frame, site);
  return bind(inherited_method(superclass), receiver);
}

// Calls. Each of these gives the code to call, and leaves its first argument in `program->receiver`.

static inline void check_arity(uint32_t arity, uint32_t count) {
  if (arity != count) fail("Expected %u arguments but got %u.", arity, count);
}

static inline void* prepare_method(const Method* method, Value receiver, uint32_t count) {
  check_arity(method->arity, count);
  program->receiver = receiver;
  return method->code;
}

static Value initialise_nothing(Value* frame, Value receiver) {
  return receiver;
}

static void* prepare_call(Value callee, uint32_t count) {
  const uint32_t tag = tag_of(callee);
  if (tag == lox_bound_method_tag) {
    const BoundMethod* const bound = (BoundMethod*)callee;
    program->owner = bound->owner;
    return prepare_method(bound->method, bound->receiver, count);
  }
  if (tag == lox_class_tag) {
    static const Method no_initialiser = {initialise_nothing};
    Class* const class = (Class*)callee;
    const Value instance = (Value)instantiate(class);
    const Property* const init = find_property(class->family->first_shape, lox_init_name);
    return prepare_method(init->method ? method_of(init, class) : &no_initialiser, instance, count);
  }
  if (tag < lox_closure_tag || tag >= lox_first_shape) fail_with(lox_is_not_callable);
  check_arity(tag - lox_closure_tag, count);
  program->receiver = callee;
  return ((Closure*)callee)->code;
}

void* __lox_prepare_call(Value* frame, uint32_t site, Value callee, uint32_t count) {
  enter(frame, site);
  return prepare_call(callee, count);
}

SELDOM void* prepare_property(Value* frame, uint32_t site_number, Instance* instance, uint32_t count) {
  Site* const site = enter(frame, site_number);
  const uint32_t shape = instance->object.tag;
  if (shape < lox_first_shape) fail_with(lox_has_no_methods);
  const Property* const property = find_property(shape, site->name);
  if (property->field != no_field) return prepare_call(*field_of(instance, property->field), count);
  const Method* method = property->method;
  if (!method || method->reads_owner) {
    method = method_of(property, class_of(instance));
  } else {
    remember(site_number, (Cache){shape, .code = method->code});
  }
  return prepare_method(method, (Value)instance, count);
}

void* __lox_prepare_method(Value* frame, uint32_t site, Instance* instance, uint32_t count) {
  const Cache* const cache = recall(site, instance);
  if (!cache) return prepare_property(frame, site, instance, count);
  program->receiver = (Value)instance;
  return cache->code;
}

void* __lox_prepare_super(Value* frame, uint32_t site, Class* superclass, uint32_t count) {
  enter(frame, site);
  return prepare_method(inherited_method(superclass), lox_undefined, count);
}
