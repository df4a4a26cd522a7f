// Equal strings are one object. The table that finds it keeps no string alive.

/// The hash is here too, so that a search touches no other string.
typedef struct {
  String* string;
  uint32_t hash;
} StringEntry;

static StringEntry* string_table;
static size_t string_count;
static size_t string_mask;

static uint32_t hash_of(const char* characters, size_t length) {
  const uint64_t multiplier = 0x9e3779b97f4a7c15;
  uint64_t hash = length;
  uint64_t word;
  for (; length >= sizeof word; length -= sizeof word, characters += sizeof word) {
    memcpy(&word, characters, sizeof word);
    hash = (hash ^ word) * multiplier;
    hash ^= hash >> 32;
  }
  for (word = 0; length > 0;) word = word << 8 | (unsigned char)characters[--length];
  hash = (hash ^ word) * multiplier;
  return (hash ^ hash >> 32) * multiplier >> 32;
}

static void insert_string(StringEntry entry) {
  size_t at = entry.hash;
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

/// Gives an equal string that is already known, or else this one.
static String* intern(String* string) {
  const uint32_t hash = hash_of(characters_of(string), string->length);
  for (size_t at = hash; string_table[at & string_mask].string; ++at) {
    const StringEntry* const entry = &string_table[at & string_mask];
    if (entry->hash == hash && entry->string->length == string->length &&
        memcmp(characters_of(entry->string), characters_of(string), string->length) == 0)
      return entry->string;
  }
  if (string_count > string_mask / 2) rebuild_string_table(2 * (string_mask + 1), 0);
  insert_string((StringEntry){string, hash});
  return string;
}
