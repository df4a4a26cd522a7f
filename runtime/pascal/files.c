// Files and their buffer variables. A buffer is filled only when it is looked at, so that a program can ask
// before it waits for an answer.

enum Mode { undefined, reading, writing };
enum { text_size = -1 };

struct File {
  FILE* stream;
  enum Mode mode;
  int size;
  unsigned char* buffer;
  bool is_filled;
  bool is_at_end;
  bool is_at_line_end;
  bool is_in_line;  ///< The last character that was read or written ended no line.
  bool is_standard;
  const char* name;  ///< Null for one that lasts only as long as its variable.
  int position;      ///< Of its argument.
  FileVariable* variable;
  struct File* next;
};

static struct File* all_files;

static struct File* add_file(FileVariable* variable, const char* name) {
  struct File* const file = zeroed_memory(sizeof *file, 0);
  *file = (struct File){.name = name, .variable = variable, .next = all_files};
  return *variable = all_files = file;
}

static struct File* with_buffer(FileVariable* variable, int size, int line) {
  struct File* const file = *variable ? *variable : add_file(variable, NULL);
  if (!file->buffer) file->buffer = zeroed_memory(size > 0 ? size : 1, line);
  file->size = size;
  return file;
}

static void bind_standard(FileVariable* variable, const char* name, FILE* stream, enum Mode mode) {
  add_file(variable, name);
  struct File* const file = with_buffer(variable, text_size, 0);
  file->stream = stream;
  file->mode = mode;
  file->is_standard = true;
}

void __pascal_bind_input(FileVariable* file) {
  bind_standard(file, "input", stdin, reading);
}

void __pascal_bind_output(FileVariable* file) {
  bind_standard(file, "output", stdout, writing);
}

void __pascal_bind_argument(FileVariable* file, const char* name, int position) {
  add_file(file, name)->position = position;
}

static _Noreturn void fail_on(const struct File* file, const char* action, int line) {
  const char* const name = file->position > 0 ? arguments[file->position] : file->name;
  fail(line, name ? "cannot %s '%s': %s" : "cannot %s a temporary file%s: %s", action, name ? name : "", strerror(errno));
}

static void flush(struct File* file, int line) {
  if (file->mode == writing && (fflush(file->stream) != 0 || ferror(file->stream))) fail_on(file, "write", line);
}

_Noreturn void __pascal_halt(int status) {
  for (struct File* file = all_files; file; file = file->next) flush(file, 0);
  exit(status);
}

void __pascal_close_files(void* start, size_t size) {
  for (struct File** link = &all_files; *link;) {
    struct File* const file = *link;
    if ((size_t)file->variable - (size_t)start >= size) {
      link = &file->next;
      continue;
    }
    *link = file->next;
    if (file->stream) fclose(file->stream);
    free(file->buffer);
    free(file);
  }
}

static void open_file(struct File* file, enum Mode mode, int line) {
  if (file->is_standard) {
    if (mode != file->mode) fail(line, "'%s' cannot be %s", file->name, mode == reading ? "read" : "written");
    return;
  }
  if (file->name && file->position >= argument_count)
    fail(line, "the program needs the path of its file '%s' as argument %d", file->name, file->position);
  if (!file->name && mode == reading && file->mode == undefined) fail(line, "'reset' of a file that was never written");

  flush(file, line);
  if (!file->name && mode == reading) {
    rewind(file->stream);
  } else {
    if (file->stream) fclose(file->stream);
    file->stream = file->name ? fopen(arguments[file->position], mode == reading ? "r" : "w") : tmpfile();
    if (!file->stream) fail_on(file, "open", line);
  }
  file->mode = mode;
  file->is_filled = file->is_at_end = file->is_in_line = false;
}

void __pascal_reset(FileVariable* file, int size, int line) {
  open_file(with_buffer(file, size, line), reading, line);
}

void __pascal_rewrite(FileVariable* file, int size, int line) {
  open_file(with_buffer(file, size, line), writing, line);
}

/// A line ends with LF, with CR and LF, or with the file.
static void fill_with_character(struct File* file) {
  int c = getc_unlocked(file->stream);
  if (c == '\r' && (c = getc_unlocked(file->stream)) != '\n') {
    ungetc(c, file->stream);
    c = '\r';
  }
  file->is_at_end = c == EOF && !file->is_in_line;
  file->is_at_line_end = c == EOF || c == '\n';
  file->is_in_line = !file->is_at_line_end;
  file->buffer[0] = file->is_at_line_end ? ' ' : c;
}

static void fill(struct File* file, int line) {
  // A prompt must be seen before the program waits for its answer.
  if (file->is_standard && !file->is_in_line) fflush(stdout);
  if (file->size == text_size) {
    fill_with_character(file);
  } else {
    file->is_at_end = fread(file->buffer, file->size > 0 ? file->size : 1, 1, file->stream) != 1;
  }
  if (file->is_at_end && ferror(file->stream)) fail_on(file, "read", line);
  file->is_filled = true;
}

static inline struct File* for_reading(FileVariable* variable, int line) {
  struct File* const file = *variable;
  if (!file || file->mode != reading) fail(line, "the file is not open for reading");
  if (!file->is_filled) fill(file, line);
  return file;
}

static inline struct File* before_end(FileVariable* variable, int line) {
  struct File* const file = for_reading(variable, line);
  if (file->is_at_end) fail(line, "reading past the end of a file");
  return file;
}

static inline struct File* for_writing(FileVariable* variable, int line) {
  if (!*variable || (*variable)->mode != writing) fail(line, "the file is not open for writing");
  return *variable;
}

void* __pascal_buffer(FileVariable* variable, int size, int line) {
  struct File* const file = with_buffer(variable, size, line);
  if (file->mode == reading && !file->is_filled) fill(file, line);
  if (file->mode == writing) file->is_filled = true;
  return file->buffer;
}

void __pascal_get(FileVariable* file, int line) {
  before_end(file, line)->is_filled = false;
}

void __pascal_put(FileVariable* variable, int line) {
  struct File* const file = for_writing(variable, line);
  if (!file->is_filled) fail(line, "'put' of a buffer that has no value");
  fwrite(file->buffer, file->size > 0 ? file->size : 1, 1, file->stream);
  file->is_filled = false;
  file->is_in_line = true;
}

int __pascal_eof(FileVariable* file, int line) {
  return (*file && (*file)->mode == writing) || for_reading(file, line)->is_at_end;
}
