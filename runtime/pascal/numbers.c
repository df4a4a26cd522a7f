// Numbers as text, for files and strings alike.

/// A real has no more digits that are not 0.
enum { most_decimals = 1100, digits_room = 1500 };

/// Some characters, and `zeros` zeros that belong before those from `split` on.
struct Digits {
  char text[digits_room];
  int length;
  int split;
  int zeros;
};

static bool is_digit(int c) {
  return c >= '0' && c <= '9';
}

/// Pascal rounds a tie away from 0, and `printf` to an even digit.
static double past_tie(double value, int decimals) {
  const double scaled = fabs(value) * pow(10, decimals);
  return scaled < 1e14 && scaled - floor(scaled) == 0.5 ? nextafter(value, 2 * value) : value;
}

static void format_fixed(struct Digits* digits, double value, int decimals) {
  const int shown = decimals < most_decimals ? decimals : most_decimals;
  digits->length = sprintf(digits->text, "%.*f", shown, past_tie(value, shown));
  if (digits->text[0] == '-' && digits->text[1 + strspn(digits->text + 1, "0.")] == '\0')
    memmove(digits->text, digits->text + 1, --digits->length);
  digits->split = digits->length;
  digits->zeros = decimals - shown;
}

static void format_floating(struct Digits* digits, double value, int width) {
  const int exponent = value == 0 || !isfinite(value) ? 0 : (int)floor(log10(fabs(value)));
  const int others = sizeof "-0.e+00" - (abs(exponent) < 100 ? 1 : 0);
  const int decimals = width > others ? width - others : 1;
  const int shown = decimals < most_decimals ? decimals : most_decimals;
  digits->length = sprintf(digits->text, "% .*e", shown, value == 0 ? 0 : past_tie(value, shown - exponent));
  digits->split = strcspn(digits->text, "e");
  digits->zeros = decimals - shown;
}

/// Writes backward, and gives the start.
static char* format_integer(char* end, int value) {
  unsigned rest = value < 0 ? -(unsigned)value : (unsigned)value;
  do *--end = '0' + rest % 10;
  while (rest /= 10);
  if (value < 0) *--end = '-';
  return end;
}

/// Where the characters of a number come from. `peek` gives EOF after the last.
struct Source {
  int (*peek)(struct Source*);
  void (*skip)(struct Source*);
};

/// False if there is no integer, or if it is too large.
static bool scan_integer(struct Source* source, int* value) {
  const bool is_negative = source->peek(source) == '-';
  if (is_negative || source->peek(source) == '+') source->skip(source);
  if (!is_digit(source->peek(source))) return false;
  long long size = 0;
  for (int c; is_digit(c = source->peek(source)); source->skip(source)) {
    size = 10 * size + (c - '0');
    if (size > (long long)INT_MAX + is_negative) return false;
  }
  *value = is_negative ? -size : size;
  return true;
}

static bool take_one_of(const char* wanted, struct Source* source, struct Digits* digits) {
  const int c = source->peek(source);
  if (c <= 0 || !strchr(wanted, c) || digits->length == digits_room - 1) return false;
  digits->text[digits->length++] = c;
  source->skip(source);
  return true;
}

static bool take_digits(struct Source* source, struct Digits* digits) {
  const int before = digits->length;
  while (take_one_of("0123456789", source, digits)) continue;
  return digits->length > before;
}

static bool scan_real(struct Source* source, double* value) {
  struct Digits digits;
  digits.length = 0;
  take_one_of("+-", source, &digits);
  if (!take_digits(source, &digits)) return false;
  if (take_one_of(".", source, &digits) && !take_digits(source, &digits)) return false;
  if (take_one_of("eE", source, &digits)) {
    take_one_of("+-", source, &digits);
    if (!take_digits(source, &digits)) return false;
  }
  digits.text[digits.length] = '\0';
  *value = strtod(digits.text, NULL);
  return digits.length < digits_room - 1 && isfinite(*value);
}
