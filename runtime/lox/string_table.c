// Equal strings are one object. The table that finds it keeps no string alive.

/// The hash is here too, so that a search touches no other string.
typedef struct {
  String* string;
  uint32_t hash;
} StringEntry;

static StringEntry* string_table;
static size_t string_count;
static size_t string_mask;

static inline size_t first_place(uint32_t hash) {
  return hash * 0x9e3779b97f4a7c15 >> 32;
}

static void insert_string(StringEntry entry) {
  size_t at = first_place(entry.hash);
  while (string_table[at & string_mask].string) ++at;
  string_table[at & string_mask] = entry;
  ++string_count;
}

/// Keeps the strings that have at least that mark.
static void rebuild_string_table(size_t size, uint32_t least_mark) {
  StringEntry* const old = string_table;
  const size_t old_size = old ? string_mask + 1 : 0;
  string_table = checked(calloc(size, sizeof(StringEntry)));
  string_mask = size - 1;
  string_count = 0;
  for (size_t at = 0; at < old_size; ++at) {
    if (old[at].string && old[at].string->object.mark >= least_mark) insert_string(old[at]);
  }
  free(old);
}

static void add_string(String* string) {
  if (string_count > string_mask / 2) rebuild_string_table(2 * (string_mask + 1), 0);
  insert_string((StringEntry){string, string->hash});
}

static void add_literal(String* string) {
  const uint32_t base = 0x2c9277b5;
  string->scale = 1;
  for (size_t at = 0; at < string->length; ++at) {
    string->hash = string->hash * base + (unsigned char)characters_of(string)[at] + 1;
    string->scale *= base;
  }
  add_string(string);
}

/// Gives null if there is no string yet that is the one followed by the other.
static inline String* find_concatenation(const String* left, const String* right, uint32_t hash) {
  for (size_t at = first_place(hash); string_table[at & string_mask].string; ++at) {
    if (string_table[at & string_mask].hash != hash) continue;
    String* const string = string_table[at & string_mask].string;
    if (string->length == left->length + right->length &&
        memcmp(characters_of(string), characters_of(left), left->length) == 0 &&
        memcmp(characters_of(string) + left->length, characters_of(right), right->length) == 0)
      return string;
  }
  return NULL;
}
