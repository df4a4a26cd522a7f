/* As much of printf as the test programs use: no flag but 0, and no more precision than a double has. */
#include "stdio.h"
#include "string.h"

static int count;

static void put(int character) {
  putchar(character);
  count++;
}

static void put_text(const char *text, size_t limit) {
  while (limit-- != 0 && *text != 0) put(*text++);
}

static void put_unsigned(unsigned long long number, unsigned base, int width, char padding) {
  if (number >= base) {
    put_unsigned(number / base, base, width - 1, padding);
  } else {
    while (--width > 0) put(padding);
  }
  put("0123456789abcdef"[number % base]);
}

static void put_exponent(char letter, int exponent, int width) {
  put(letter);
  put(exponent < 0 ? '-' : '+');
  put_unsigned(exponent < 0 ? -exponent : exponent, 10, width, '0');
}

/* The exact digits of a double. Those from `first` to before `end` can differ from 0. */
enum { UNITS = 320, DIGIT_COUNT = 1400 };
struct decimal {
  char digits[DIGIT_COUNT];
  int first;
  int end;
};

static void add_at(struct decimal *number, int at, int carry) {
  for (; carry != 0; at--) {
    const int sum = number->digits[at] + carry;
    carry = sum >= 10;
    number->digits[at] = carry ? sum - 10 : sum;
    if (at < number->first) number->first = at;
  }
}

static void make_decimal(struct decimal *number, unsigned long long significand, int exponent) {
  *number = (struct decimal){.first = UNITS + 1, .end = UNITS + 1};
  for (; significand != 0; significand /= 10) number->digits[--number->first] = significand % 10;
  for (; exponent > 0; exponent--) {
    for (int at = number->first; at < number->end; at++) add_at(number, at, number->digits[at]);
  }
  for (; exponent < 0; exponent++) {
    int carry = 0;
    for (int at = number->first; at < number->end; at++) {
      const int value = number->digits[at] + (carry ? 10 : 0);
      number->digits[at] = value >> 1;
      carry = value & 1;
    }
    if (carry) number->digits[number->end++] = 5;
  }
  while (number->first < number->end && number->digits[number->first] == 0) number->first++;
  if (number->first == number->end) number->first = UNITS;
}

/* Keeps the digits before `end`; a tie goes to the even one. */
static void round_decimal(struct decimal *number, int end) {
  int is_above_tie = number->digits[end - 1] & 1;
  for (int at = end + 1; at < number->end; at++) is_above_tie |= number->digits[at] != 0;
  add_at(number, end - 1, number->digits[end] + is_above_tie > 5);
  number->end = end;
}

static void put_digits(const struct decimal *number, int first, int units) {
  for (int at = first; at <= units || at < number->end; at++) {
    if (at == units + 1) put('.');
    put('0' + number->digits[at]);
  }
}

static void put_decimal(struct decimal *number, char style, int precision) {
  round_decimal(number, style == 'f' ? UNITS + 1 + precision : number->first + precision);
  const int exponent = UNITS - number->first;
  while (style == 'g' && number->end > number->first && number->digits[number->end - 1] == 0) number->end--;
  if (style == 'f' || (exponent >= -4 && exponent < precision))
    return put_digits(number, exponent < 0 ? UNITS : number->first, UNITS);
  put_digits(number, number->first, number->first);
  put_exponent('e', exponent, 2);
}

static void put_double(double value, char style, int precision) {
  unsigned long long bits;
  memcpy(&bits, &value, sizeof bits);
  const int field = bits >> 52 & 0x7FF;
  const int exponent = (field == 0 ? 1 : field) - 1023;
  unsigned long long fraction = bits << 12;
  if (bits >> 63) put('-');
  if (field == 0x7FF) return put_text(fraction == 0 ? "inf" : "nan", -1);

  if (style == 'a') {
    put_text(field == 0 ? "0x0." : "0x1.", fraction == 0 ? 3 : 4);
    for (; fraction != 0; fraction <<= 4) put_unsigned(fraction >> 60, 16, 0, 0);
    return put_exponent('p', bits << 1 == 0 ? 0 : exponent, 0);
  }
  struct decimal number;
  make_decimal(&number, (unsigned long long)(field != 0) << 52 | fraction >> 12, exponent - 52);
  put_decimal(&number, style, precision < 0 ? 6 : precision);
}

static int read_number(const char **format) {
  int number = 0;
  while (**format >= '0' && **format <= '9') number = number * 10 + *(*format)++ - '0';
  return number;
}

int vprintf(const char *format, va_list arguments) {
  for (count = 0; *format != 0; format++) {
    if (*format != '%' || *++format == '%') {
      put(*format);
      continue;
    }
    const char padding = *format == '0' ? '0' : ' ';
    int width = read_number(&format);
    const int precision = *format == '.' ? (format++, read_number(&format)) : -1;
    int longs = 0;
    for (; *format == 'l' || *format == 'L' || *format == 'z'; format++) longs++;

    if (*format == 'c') {
      put(va_arg(arguments, int));
    } else if (*format == 's') {
      put_text(va_arg(arguments, const char *), precision);
    } else if (*format == 'd') {
      const long long number = longs == 0   ? va_arg(arguments, int)
                               : longs == 1 ? va_arg(arguments, long)
                                            : va_arg(arguments, long long);
      if (number < 0) put('-'), width--;
      put_unsigned(number < 0 ? -(unsigned long long)number : number, 10, width, padding);
    } else if (*format == 'u' || *format == 'x') {
      const unsigned long long number = longs == 0   ? va_arg(arguments, unsigned)
                                        : longs == 1 ? va_arg(arguments, unsigned long)
                                                     : va_arg(arguments, unsigned long long);
      put_unsigned(number, *format == 'u' ? 10 : 16, width, padding);
    } else {
      put_double(format[-1] == 'L' ? va_arg(arguments, long double) : va_arg(arguments, double), *format, precision);
    }
  }
  return count;
}

int printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
  return count;
}

int puts(const char *text) {
  return printf("%s\n", text);
}
