// Small variables are cut from chunks, and wait in one list for each size once they are disposed of.

enum { granule = 8, largest_small = 256, chunk_size = 1 << 18 };

static void** free_lists[largest_small / granule + 1];
static char* chunk_next;
static size_t chunk_left;

static size_t granules_in(size_t size) {
  return size == 0 ? 1 : (size + granule - 1) / granule;
}

void* __pascal_new(size_t size, int line) {
  if (size > largest_small) return zeroed_memory(size, line);
  const size_t count = granules_in(size);
  void** const reused = free_lists[count];
  if (reused) {
    free_lists[count] = *reused;
    return memset(reused, 0, count * granule);
  }
  if (chunk_left < count * granule) chunk_next = zeroed_memory(chunk_left = chunk_size, line);
  chunk_left -= count * granule;
  chunk_next += count * granule;
  return chunk_next - count * granule;
}

void __pascal_dispose(void* variable, size_t size) {
  if (size > largest_small) {
    free(variable);
  } else {
    *(void**)variable = free_lists[granules_in(size)];
    free_lists[granules_in(size)] = variable;
  }
}
