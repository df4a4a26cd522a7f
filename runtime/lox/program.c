// The start of a program, its strings and its output.

static Value read_clock(Value* frame, Value closure) {
  return ~(Double){(double)clock() / CLOCKS_PER_SEC}.bits;
}

SELDOM bool is_above(const void* caller_local) {
  const char local = 0;
  return (uint64_t)&local > (uint64_t)caller_local;
}

static void limit_stacks(void) {
  // The last quarter of the machine's stack is for the environment, the deepest frame and the C library.
  enum { largest_stack = 64 << 20 };
  struct rlimit stack;
  getrlimit(RLIMIT_STACK, &stack);
  program->machine_stack_limit =
      (uint64_t)&stack - (stack.rlim_cur < largest_stack ? stack.rlim_cur : largest_stack) / 4 * 3;

  // That limit never stops the reference interpreter, whose stack grows upward. It keeps a value for each node
  // of each open call, so there the frames run out when it is half full.
  enum { interpreted_values = 1 << 23 };
  const size_t words = is_above(&stack) ? interpreted_values / program->nodes_per_word : lox_stack_words;
  program->frame_limit = program->stack + words;
}

/// Gives the function `clock`.
Closure* __lox_start(struct LoxProgram* started) {
  static Closure clock_function = {{lox_closure_tag, lox_permanent}, read_clock, lox_no_name};
  program = started;
  always_collects = getenv("TESSERA_LOX_STRESS_GC") != NULL;
  resize_properties(256);
  rebuild_string_table(256, 0);
  for (size_t number = 0; number < program->string_count; ++number) add_literal(program->strings[number]);
  limit_stacks();
  return &clock_function;
}

/// Gives the exit status.
int __lox_finish(void) {
  current_site = NULL;
  if (fflush(stdout) != 0 || ferror(stdout)) fail("Could not write the output.");
  return 0;
}

String* __lox_concatenate(Value* frame, uint32_t site, Value left_value, Value right_value) {
  enter(frame, site);
  if (tag_of(left_value) != lox_string_tag || tag_of(right_value) != lox_string_tag)
    fail_with(lox_operands_do_not_add);
  const String* const left = (String*)(pinned[0] = left_value);
  const String* const right = (String*)(pinned[1] = right_value);
  const uint32_t hash = left->hash * right->scale + right->hash;
  String* const known = find_concatenation(left, right, hash);
  if (known) return known;

  const size_t length = left->length + right->length;
  String* const string = allocate(sizeof(String) + (length + 7) / 8 * 8, lox_string_tag);
  string->length = length;
  string->hash = hash;
  string->scale = left->scale * right->scale;
  memcpy(characters_of(string), characters_of(left), left->length);
  memcpy(characters_of(string) + left->length, characters_of(right), right->length);
  add_string(string);
  return string;
}

static void print_object(Object* object) {
  if (object->tag >= lox_first_shape) {
    printf("%s instance\n", text_of(shapes[object->tag].family->declaration->name));
  } else if (object->tag == lox_string_tag) {
    fwrite(characters_of((String*)object), 1, ((String*)object)->length, stdout);
    putchar('\n');
  } else if (object->tag == lox_class_tag) {
    puts(text_of(((Class*)object)->family->declaration->name));
  } else {
    const uint32_t name =
        object->tag == lox_bound_method_tag ? ((BoundMethod*)object)->method->name : ((Closure*)object)->name;
    printf(name == lox_no_name ? "<native fn>\n" : "<fn %s>\n", text_of(name));
  }
}

void __lox_print(Value value) {
  if (is_number(value)) {
    // Machines differ in the sign of a NaN.
    const double number = (Double){.bits = ~value}.number;
    printf(number == number ? "%g\n" : "nan\n", number);
  } else if (is_object(value)) {
    print_object((Object*)value);
  } else {
    puts(value == lox_nil ? "nil" : value == lox_true ? "true" : "false");
  }
}
