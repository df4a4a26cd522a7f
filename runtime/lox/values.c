// Values, and the objects that only the runtime looks into.

/// Keeps a function out of its callers, whose quick ways then need no frame.
#define SELDOM __attribute__((noinline)) static

typedef uint64_t Value;
typedef struct LoxObject Object;
typedef struct LoxCell Cell;
typedef struct LoxString String;
typedef struct LoxClosure Closure;
typedef struct LoxMethod Method;
typedef struct LoxDeclaration Declaration;
typedef struct LoxFamily Family;
typedef struct LoxClass Class;
typedef struct LoxInstance Instance;
typedef struct LoxCache Cache;
typedef struct LoxSite Site;

typedef struct {
  Object object;
  Value receiver;
  Class* owner;
  const Method* method;
} BoundMethod;

/// The fields that an instance has no room for.
typedef struct {
  Object object;
  Class* class;
  size_t capacity;
  Value fields[];
} Annex;

typedef union {
  double number;
  uint64_t bits;
} Double;

static struct LoxProgram* program;

static inline bool is_number(Value value) {
  return value >> lox_address_bits != 0;
}

static inline bool is_object(Value value) {
  return !is_number(value - lox_least_object);
}

/// 0 for what is no object.
static inline uint32_t tag_of(Value value) {
  return is_object(value) ? ((Object*)value)->tag : 0;
}

static inline char* characters_of(const String* string) {
  return (char*)(string + 1);
}

static inline Value* fields_of(Instance* instance) {
  return (Value*)(instance + 1);
}

static Class* class_of(const Instance* instance) {
  return instance->link->tag == lox_annex_tag ? ((Annex*)instance->link)->class : (Class*)instance->link;
}

/// A name ends with a zero.
static const char* text_of(uint32_t name) {
  return characters_of(program->strings[name]);
}
