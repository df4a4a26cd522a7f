// The collector marks, and moves nothing. A page has cells of one size, and is swept when they are needed.
//
// The program does not clear its frames, so they may hold values of calls that have ended. Those are still
// objects, because each collection marks all of the stack that is in use, and clears the rest.

enum { page_size = 32 << 10, least_allowance = 1 << 20 };

/// A page, or one large object. The cells follow.
typedef struct Block {
  struct Block* next;
  size_t size;
} Block;

typedef struct {
  Block* swept;
  Block* unswept;
} Pages;

static Pages pages[lox_largest_cell / 8 + 1];
static Block* large_objects;

static bool always_collects;
/// The bytes that may be handed out before the next collection.
static int64_t allowance = least_allowance;
static uint32_t collection = 1;
static size_t live_bytes;

/// What the runtime itself needs after an allocation.
static Value pinned[2];

static Object** grey;
static size_t grey_count;
static size_t grey_room;

SELDOM void grow_grey(void) {
  grey_room = 2 * grey_room + 1024;
  grey = checked(realloc(grey, grey_room * sizeof(Object*)));
}

/// An object is not touched until its turn comes.
static inline void reach(Value value) {
  if (!is_object(value)) return;
  if (grey_count == grey_room) grow_grey();
  grey[grey_count++] = (Object*)value;
}

static inline void reach_all(const Value* values, size_t count) {
  while (count > 0) reach(values[--count]);
}

/// Reaches what the object holds, and gives its size.
static size_t trace(Object* object) {
  if (object->tag >= lox_first_shape) {
    Instance* const instance = (Instance*)object;
    const Shape* const shape = &shapes[object->tag];
    const bool has_annex = shape->field_count > shape->capacity;
    if (instance->link->mark < collection) reach((Value)instance->link);
    if (has_annex) reach_all(((Annex*)instance->link)->fields, shape->field_count - shape->capacity);
    reach_all(fields_of(instance), has_annex ? shape->capacity : shape->field_count);
    return instance_size(shape->capacity);
  }
  switch (object->tag) {
    case lox_string_tag: return sizeof(String) + ((String*)object)->length + 2 * sizeof(StringEntry);
    case lox_box_tag: reach(((struct LoxBox*)object)->value); return sizeof(struct LoxBox);
    case lox_annex_tag:
      reach((Value)((Annex*)object)->class);
      return sizeof(Annex) + ((Annex*)object)->capacity * sizeof(Value);
    case lox_bound_method_tag:
      reach(((BoundMethod*)object)->receiver);
      reach((Value)((BoundMethod*)object)->owner);
      return sizeof(BoundMethod);
    case lox_class_tag: {
      Class* const class = (Class*)object;
      reach((Value) class->superclass);
      reach_all((Value*)(class + 1), class->family->declaration->capture_count);
      return sizeof(Class) + class->family->declaration->capture_count * sizeof(Value);
    }
    default: {
      Closure* const closure = (Closure*)object;
      reach_all((Value*)(closure + 1), closure->capture_count);
      return sizeof(Closure) + closure->capture_count * sizeof(Value);
    }
  }
}

static void mark_from(const Value* roots, size_t count) {
  reach_all(roots, count);
  live_bytes += count * sizeof(Value);
  while (grey_count > 0) {
    Object* const object = grey[--grey_count];
    if (object->mark >= collection) continue;
    object->mark = collection;
    live_bytes += trace(object);
  }
}

/// No value is 0 and each frame ends with a site, so more zeros than a frame has words are the end.
static void clear_stack_from(Value* word) {
  for (size_t zeros = 0; zeros <= program->largest_frame; *word++ = 0) zeros = *word == 0 ? zeros + 1 : 0;
}

static bool is_empty(const Block* page) {
  const char* const end = (const char*)page + page_size - page->size;
  for (const char* cell = (const char*)(page + 1); cell <= end; cell += page->size) {
    if (((const Object*)cell)->mark == collection) return false;
  }
  return true;
}

/// All pages become unswept. Those that nothing has needed since the last collection go, if they are empty.
static void retire(Pages* list) {
  for (Block *page = list->unswept, *next; page; page = next) {
    next = page->next;
    if (is_empty(page)) {
      free(page);
    } else {
      page->next = list->swept;
      list->swept = page;
    }
  }
  *list = (Pages){.unswept = list->swept};
}

static void sweep_large_objects(void) {
  for (Block** link = &large_objects; *link;) {
    Block* const block = *link;
    if (((Object*)(block + 1))->mark == collection) {
      link = &block->next;
    } else {
      *link = block->next;
      free(block);
    }
  }
}

static void collect(void) {
  for (size_t words = 0; words <= lox_largest_cell / 8; ++words) {
    retire(&pages[words]);
    program->free_cells[words] = NULL;
  }
  ++collection;
  live_bytes = 0;
  Value* const top = current_frame + current_site->frame_words;
  clear_stack_from(top);
  mark_from(program->stack, top - program->stack);
  mark_from(program->globals, program->global_count);
  mark_from(pinned, sizeof pinned / sizeof(Value));
  if (string_count > program->string_count) rebuild_string_table(string_mask + 1, collection);
  sweep_large_objects();
  allowance = least_allowance + live_bytes + program->string_count * sizeof(StringEntry);
}

/// Gives a list of the page's free cells.
static Cell* sweep(Block* page) {
  const size_t size = page->size;
  const uint32_t live = collection;
  size_t free_bytes = 0;
  Cell* first;
  Cell** link = &first;
  char* const end = (char*)page + page_size - size;
  for (char* at = (char*)(page + 1); at <= end; at += size) {
    Cell* const cell = (Cell*)at;
    if (cell->object.mark == live) continue;
    *link = cell;
    link = &cell->next;
    free_bytes += size;
  }
  *link = NULL;
  allowance -= free_bytes;
  return first;
}

SELDOM void* allocate_slowly(size_t size) {
  if (allowance < 0 || always_collects) collect();
  if (size > lox_largest_cell) {
    Block* const block = checked(malloc(sizeof(Block) + size));
    *block = (Block){large_objects, size};
    large_objects = block;
    allowance -= size;
    return memset(block + 1, 0, sizeof(Object));
  }
  Pages* const list = &pages[size / 8];
  Cell* cell = NULL;
  while (!cell) {
    Block* const page = list->unswept ? list->unswept : checked(calloc(1, page_size));
    list->unswept = page->next;
    *page = (Block){list->swept, size};
    list->swept = page;
    cell = sweep(page);
  }
  if (!always_collects) program->free_cells[size / 8] = cell->next;
  return cell;
}

/// `size` is a multiple of 8.
static inline void* allocate(size_t size, uint32_t tag) {
  Cell* cell = size <= lox_largest_cell ? program->free_cells[size / 8] : NULL;
  if (cell) {
    program->free_cells[size / 8] = cell->next;
  } else {
    cell = allocate_slowly(size);
  }
  cell->object.tag = tag;
  return cell;
}

void* __lox_allocate(Value* frame, uint32_t site, size_t size) {
  enter(frame, site);
  return allocate_slowly(size);
}
