// A shape is a family of classes, the room in an instance, and the names of the fields in the order of their
// coming. Shapes and families are never freed: running the same code again makes no new ones.

typedef struct {
  Family* family;
  uint32_t capacity;
  uint32_t field_count;
  uint32_t last_name;
  uint32_t previous;  ///< The shape without the last field.
} Shape;

enum { no_field = -1 };

/// What a name means for one shape.
typedef struct {
  uint64_t key;
  union {
    const Method* method;  ///< Null if there is none, or a field hides it.
    Family* subfamily;     ///< Under the complement of a declaration's number.
  };
  int32_t field;
  uint32_t next_shape;  ///< After the field is set; 0 until that is needed.
  uint32_t distance;    ///< How many classes up the method is.
} Property;

static Shape* shapes;
static uint32_t shape_count = lox_first_shape;
static uint32_t shape_room;

static Property* properties;
static size_t property_count;
static size_t property_mask;

static uint32_t add_shape(Shape shape) {
  if (shape_count >= shape_room) {
    shape_room = 2 * shape_count;
    shapes = checked(realloc(shapes, shape_room * sizeof(Shape)));
  }
  shapes[shape_count] = shape;
  return shape_count++;
}

static inline uint64_t key_of(uint32_t shape, uint32_t name) {
  return (uint64_t)name << 32 | shape;
}

static inline Property* place_of(uint64_t key) {
  size_t at = key * 0x9e3779b97f4a7c15 >> 36;
  for (;; ++at) {
    Property* const property = &properties[at & property_mask];
    if (property->key == key || property->key == 0) return property;
  }
}

static void resize_properties(size_t size) {
  Property* const old = properties;
  const size_t old_size = old ? property_mask + 1 : 0;
  properties = checked(calloc(size, sizeof(Property)));
  property_mask = size - 1;
  for (size_t at = 0; at < old_size; ++at) {
    if (old[at].key != 0) *place_of(old[at].key) = old[at];
  }
  free(old);
}

static Property* add_property(Property property) {
  if (++property_count > property_mask / 4) resize_properties(2 * (property_mask + 1));
  Property* const place = place_of(property.key);
  *place = property;
  return place;
}

SELDOM Property* search_property(uint32_t shape, uint32_t name) {
  Property property = {.key = key_of(shape, name), .field = no_field};
  for (const Shape* part = &shapes[shape]; part->field_count > 0; part = &shapes[part->previous]) {
    if (part->last_name != name) continue;
    property.field = part->field_count - 1;
    property.next_shape = shape;
    return add_property(property);
  }
  for (const Family* family = shapes[shape].family; family; family = family->parent, ++property.distance) {
    const Method* const methods = (const Method*)(family->declaration + 1);
    for (uint32_t number = 0; number < family->declaration->method_count; ++number) {
      if (methods[number].name != name) continue;
      property.method = &methods[number];
      return add_property(property);
    }
  }
  return add_property(property);
}

/// The result lasts until the next search.
static inline Property* find_property(uint32_t shape, uint32_t name) {
  Property* const property = place_of(key_of(shape, name));
  return property->key != 0 ? property : search_property(shape, name);
}

static inline size_t instance_size(size_t capacity) {
  return sizeof(Instance) + capacity * sizeof(Value);
}

/// Gives later instances room for that many fields.
static void set_capacity(Family* family, uint32_t capacity) {
  static Cell* no_cells;
  const size_t size = instance_size(capacity);
  family->capacity = capacity;
  family->free_cells = size <= lox_largest_cell ? &program->free_cells[size / 8] : &no_cells;
  family->empty_shape = add_shape((Shape){family, capacity});
}

static Family* find_family(const Declaration* declaration, Family* parent) {
  const uint64_t key = key_of(parent ? parent->first_shape : 0, ~declaration->number);
  const Property* const known = place_of(key);
  if (known->key != 0) return known->subfamily;
  Family* const family = checked(malloc(sizeof(Family)));
  *family = (Family){.declaration = declaration, .parent = parent};
  // A subclass often sets the same fields again, so a long line of them must not add up without end.
  enum { largest_inherited_guess = 32 };
  const uint32_t inherited = parent ? parent->capacity : 0;
  set_capacity(family, declaration->field_guess +
                           (inherited < largest_inherited_guess ? inherited : largest_inherited_guess));
  family->first_shape = family->empty_shape;
  return add_property((Property){.key = key, .subfamily = family})->subfamily;
}
