// Reading and writing text files.

int __pascal_eoln(FileVariable* file, int line) {
  return before_end(file, line)->is_at_line_end;
}

int __pascal_read_char(FileVariable* variable, int line) {
  struct File* const file = before_end(variable, line);
  file->is_filled = false;
  return file->buffer[0];
}

struct FileSource {
  struct Source source;
  struct File* file;
  int line;
};

static int peek_in_file(struct Source* source) {
  struct FileSource* const from = (struct FileSource*)source;
  if (!from->file->is_filled) fill(from->file, from->line);
  return from->file->buffer[0];
}

static void skip_in_file(struct Source* source) {
  ((struct FileSource*)source)->file->is_filled = false;
}

static struct FileSource after_spaces(FileVariable* variable, int line) {
  struct File* file;
  while ((file = before_end(variable, line))->buffer[0] == ' ' || file->buffer[0] == '\t') file->is_filled = false;
  return (struct FileSource){{peek_in_file, skip_in_file}, file, line};
}

int __pascal_read_integer(FileVariable* file, int line) {
  struct FileSource from = after_spaces(file, line);
  int value;
  if (!scan_integer(&from.source, &value)) fail(line, "the text that is read is no integer, or one too large");
  return value;
}

double __pascal_read_real(FileVariable* file, int line) {
  struct FileSource from = after_spaces(file, line);
  double value;
  if (!scan_real(&from.source, &value)) fail(line, "the text that is read is no number, or one too large");
  return value;
}

void __pascal_read_string(FileVariable* file, unsigned char* string, int capacity, int line) {
  int length = 0;
  while (length < capacity && !before_end(file, line)->is_at_line_end) string[++length] = __pascal_read_char(file, line);
  string[0] = length;
  if (length == UCHAR_MAX && !__pascal_eoln(file, line)) fail(line, "the line is longer than a string can be");
}

void __pascal_readln(FileVariable* variable, int line) {
  for (bool is_done = for_reading(variable, line)->is_at_end; !is_done; (*variable)->is_filled = false)
    is_done = for_reading(variable, line)->is_at_line_end;
}

static void put_repeated(struct File* file, char c, int count) {
  for (; count > 0; --count) putc_unlocked(c, file->stream);
}

static void put_text(struct File* file, const char* text, int length) {
  if (length > 0) file->is_in_line = true;
  fwrite_unlocked(text, 1, length, file->stream);
}

void __pascal_write_text(FileVariable* variable, const char* text, int length, int width, int line) {
  struct File* const file = for_writing(variable, line);
  put_repeated(file, ' ', width - length);
  put_text(file, text, width > 0 && width < length ? width : length);
}

void __pascal_write_char(FileVariable* variable, int value, int width, int line) {
  struct File* const file = for_writing(variable, line);
  put_repeated(file, ' ', width - 1);
  putc_unlocked(value, file->stream);
  file->is_in_line = true;
}

void __pascal_write_integer(FileVariable* file, int value, int width, int line) {
  char text[sizeof "-2147483648"];
  const char* const start = format_integer(text + sizeof text, value);
  const int length = text + sizeof text - start;
  __pascal_write_text(file, start, length, width > length ? width : length, line);
}

void __pascal_write_boolean(FileVariable* file, int value, int width, int line) {
  __pascal_write_text(file, value ? "true" : "false", value ? 4 : 5, width, line);
}

static void put_digits(struct File* file, const struct Digits* digits, int width) {
  put_repeated(file, ' ', width - digits->length - digits->zeros);
  put_text(file, digits->text, digits->split);
  put_repeated(file, '0', digits->zeros);
  put_text(file, digits->text + digits->split, digits->length - digits->split);
}

void __pascal_write_real(FileVariable* file, double value, int width, int line) {
  struct Digits digits;
  format_floating(&digits, value, width);
  put_digits(for_writing(file, line), &digits, width);
}

void __pascal_write_fixed(FileVariable* file, double value, int width, int decimals, int line) {
  struct Digits digits;
  format_fixed(&digits, value, decimals > 0 ? decimals : 0);
  put_digits(for_writing(file, line), &digits, width);
}

void __pascal_writeln(FileVariable* variable, int line) {
  struct File* const file = for_writing(variable, line);
  if (putc_unlocked('\n', file->stream) == EOF) fail_on(file, "write", line);
  file->is_in_line = false;
}

void __pascal_page(FileVariable* file, int line) {
  if (for_writing(file, line)->is_in_line) __pascal_writeln(file, line);
  putc_unlocked('\f', (*file)->stream);
}
