// The routines on `string`.

static int clamped(int value, int low, int high) {
  return value < low ? low : value > high ? high : value;
}

static int fitted(int length, int capacity, int line) {
  if (length > capacity && capacity == UCHAR_MAX) fail(line, "a string cannot have more than 255 characters");
  return length < capacity ? length : capacity;
}

void __pascal_assign(unsigned char* string, int capacity, const char* text, int length, int line) {
  length = fitted(length, capacity, line);
  memmove(string + 1, text, length);
  string[0] = length;
}

void __pascal_join(unsigned char* string, const char* a, int a_length, const char* b, int b_length, int line) {
  string[0] = fitted(a_length + b_length, UCHAR_MAX, line);
  if (a != (const char*)string + 1) memcpy(string + 1, a, a_length);
  memcpy(string + 1 + a_length, b, b_length);
}

int __pascal_compare(const char* a, int a_length, const char* b, int b_length) {
  const int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
  return order != 0 ? order : a_length - b_length;
}

void __pascal_copy(unsigned char* string, const char* text, int length, int first, int count, int line) {
  const int skipped = clamped(first, 1, length + 1) - 1;
  __pascal_assign(string, UCHAR_MAX, text + skipped, clamped(count, 0, length - skipped), line);
}

int __pascal_pos(const char* part, int part_length, const char* text, int length) {
  for (int at = 0; part_length > 0 && at + part_length <= length; ++at) {
    if (text[at] == part[0] && memcmp(text + at, part, part_length) == 0) return at + 1;
  }
  return 0;
}

void __pascal_change_case(unsigned char* string, int to_upper) {
  for (int at = 1; at <= string[0]; ++at) {
    if ((unsigned)(string[at] - (to_upper ? 'a' : 'A')) <= 'z' - 'a') string[at] ^= 'a' ^ 'A';
  }
}

void __pascal_delete(unsigned char* string, int first, int count) {
  if (first < 1 || first > string[0]) return;
  const int rest = string[0] - first + 1;
  count = clamped(count, 0, rest);
  memmove(string + first, string + first + count, rest - count);
  string[0] -= count;
}

void __pascal_insert(unsigned char* string, int capacity, const char* text, int length, int position, int line) {
  char whole[2 * UCHAR_MAX];
  const int before = clamped(position, 1, string[0] + 1) - 1;
  length = fitted(length, capacity, line);
  memcpy(whole, string + 1, before);
  memcpy(whole + before, text, length);
  memcpy(whole + before + length, string + 1 + before, string[0] - before);
  __pascal_assign(string, capacity, whole, string[0] + length, line);
}

static void assign_padded(unsigned char* string, int capacity, const char* text, int length, int width, int line) {
  string[0] = fitted(width > length ? width : length, capacity, line);
  const int padding = width > length ? clamped(width - length, 0, string[0]) : 0;
  memset(string + 1, ' ', padding);
  memcpy(string + 1 + padding, text, string[0] - padding);
}

void __pascal_str_integer(unsigned char* string, int capacity, int value, int width, int line) {
  char text[sizeof "-2147483648"];
  const char* const start = format_integer(text + sizeof text, value);
  assign_padded(string, capacity, start, text + sizeof text - start, width, line);
}

void __pascal_str_real(unsigned char* string, int capacity, double value, int width, int decimals, int line) {
  struct Digits digits;
  if (decimals < 0) {
    format_floating(&digits, value, width);
  } else {
    format_fixed(&digits, value, decimals);
  }
  assign_padded(string, capacity, digits.text, digits.length, width - digits.zeros, line);
}

struct TextSource {
  struct Source source;
  const char* text;
  int length;
  int next;
};

static int peek_in_text(struct Source* source) {
  const struct TextSource* const from = (struct TextSource*)source;
  return from->next < from->length ? (unsigned char)from->text[from->next] : EOF;
}

static void skip_in_text(struct Source* source) {
  ++((struct TextSource*)source)->next;
}

static struct TextSource source_of(const char* text, int length) {
  struct TextSource from = {{peek_in_text, skip_in_text}, text, length, 0};
  while (peek_in_text(&from.source) == ' ') ++from.next;
  return from;
}

int __pascal_val_integer(const char* text, int length, int* value) {
  struct TextSource from = source_of(text, length);
  return scan_integer(&from.source, value) && from.next == length ? 0 : from.next + 1;
}

int __pascal_val_real(const char* text, int length, double* value) {
  struct TextSource from = source_of(text, length);
  return scan_real(&from.source, value) && from.next == length ? 0 : from.next + 1;
}
