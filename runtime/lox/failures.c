// Run-time errors, and their traces.

enum { failure_status = 70, longest_trace = 64 };

/// Where the program called the runtime.
static Value* current_frame;
static Site* current_site;

static inline Site* enter(Value* frame, uint32_t site) {
  current_frame = frame;
  return current_site = &program->sites[site];
}

/// Moves to the caller's frame, and gives its site; null for the script.
static const Site* leave(Value** frame) {
  if (*frame == program->stack) return NULL;
  const Site* const site = &program->sites[~(*frame)[-1]];
  *frame -= site->frame_words;
  return site;
}

static void print_trace(void) {
  size_t depth = 1;
  for (Value* frame = current_frame; leave(&frame);) ++depth;
  Value* frame = current_frame;
  size_t level = 0;
  for (const Site* site = current_site; site; site = leave(&frame), ++level) {
    if (level >= longest_trace / 2 && depth - level > longest_trace / 2) {
      if (level == longest_trace / 2) fprintf(stderr, "... %zu more calls ...\n", depth - longest_trace);
    } else if (site->function == lox_no_name) {
      fprintf(stderr, "[line %u] in script\n", site->line);
    } else {
      fprintf(stderr, "[line %u] in %s()\n", site->line, text_of(site->function));
    }
  }
}

static _Noreturn void fail(const char* format, ...) {
  fflush(stdout);
  va_list values;
  va_start(values, format);
  vfprintf(stderr, format, values);
  va_end(values);
  fputc('\n', stderr);
  if (current_site) print_trace();
  exit(failure_status);
}

static _Noreturn void fail_with(enum LoxFailure failure) {
  static const char* const messages[] = {
      [lox_operand_is_no_number] = "Operand must be a number.",
      [lox_operands_are_no_numbers] = "Operands must be numbers.",
      [lox_operands_do_not_add] = "Operands must be two numbers or two strings.",
      [lox_variable_is_undefined] = "Undefined variable '%s'.",
      [lox_has_no_properties] = "Only instances have properties.",
      [lox_has_no_fields] = "Only instances have fields.",
      [lox_has_no_methods] = "Only instances have methods.",
      [lox_is_not_callable] = "Can only call functions and classes.",
      [lox_stack_overflows] = "Stack overflow.",
  };
  fail(messages[failure], text_of(current_site->name));
}

_Noreturn void __lox_fail(Value* frame, uint32_t site, enum LoxFailure failure) {
  enter(frame, site);
  fail_with(failure);
}

static void* checked(void* memory) {
  if (!memory) fail("Out of memory.");
  return memory;
}
