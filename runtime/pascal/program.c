// The start of a program, and its failures.

static const char* source_name;
static int argument_count;
static char** arguments;

void __pascal_start(const char* source, int argc, char** argv) {
  source_name = source;
  argument_count = argc;
  arguments = argv;
}

/// `line` is 0 if no statement is at fault.
static _Noreturn void fail(int line, const char* format, ...) {
  fflush(NULL);
  fprintf(stderr, line > 0 ? "%s:%d: error: " : "%s: error: ", source_name, line);
  va_list values;
  va_start(values, format);
  vfprintf(stderr, format, values);
  va_end(values);
  fputc('\n', stderr);
  exit(1);
}

_Noreturn void __pascal_fail(const char* cause, int line) {
  fail(line, "%s", cause);
}

static void* zeroed_memory(size_t size, int line) {
  void* const memory = calloc(1, size);
  if (!memory) fail(line, "out of memory");
  return memory;
}
