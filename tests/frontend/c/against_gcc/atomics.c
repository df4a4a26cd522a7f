#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { thread_count = 3, round_count = 20000 };

struct Halves {
  short low, high;
};

static struct {
  atomic_uchar byte;
  atomic_uchar neighbour;
  atomic_short half;
} narrow;
static atomic_int whole;
static long legacy;
static _Atomic double real;
static _Atomic struct Halves halves;
static atomic_flag lock = ATOMIC_FLAG_INIT;
static int guarded;
static atomic_bool may_start;

static void* work(void* unused) {
  while (!atomic_load_explicit(&may_start, memory_order_acquire)) continue;
  for (int round = 0; round < round_count; round++) {
    narrow.byte++, narrow.neighbour -= 3, narrow.half += 1, real += 0.5;
    atomic_fetch_add_explicit(&whole, 2, memory_order_relaxed);
    __sync_fetch_and_sub(&legacy, 1L << 32);
    struct Halves old = halves;
    while (!atomic_compare_exchange_weak(&halves, &old, ((struct Halves){old.low + 1, old.high - 1}))) continue;
    if (round % 64 != 0) continue;
    while (atomic_flag_test_and_set(&lock)) sched_yield();
    guarded++;
    atomic_flag_clear_explicit(&lock, memory_order_release);
  }
  return unused;
}

#define SHOW(value) printf("%lld ", (long long)(value))
#define OPERATIONS(Type)                                                                  \
  {                                                                                       \
    Type object = -2, expected = 5;                                                       \
    SHOW(__atomic_fetch_nand(&object, 6, __ATOMIC_SEQ_CST));                              \
    SHOW(__atomic_xor_fetch(&object, 3, __ATOMIC_RELAXED));                               \
    SHOW(__atomic_compare_exchange_n(&object, &expected, 9, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)); \
    SHOW(__sync_val_compare_and_swap(&object, expected, -100));                           \
    SHOW(__sync_bool_compare_and_swap(&object, expected, 1));                             \
    SHOW(__atomic_exchange_n(&object, 8, 0));                                             \
    SHOW(__sync_or_and_fetch(&object, 1));                                                \
    __atomic_store(&object, &expected, __ATOMIC_RELEASE);                                 \
    SHOW(__atomic_load_n(&object, __ATOMIC_CONSUME));                                     \
    __sync_lock_release(&object);                                                         \
    printf("%d\n", (int)object);                                                          \
  }

int main(void) {
  OPERATIONS(signed char) OPERATIONS(unsigned short) OPERATIONS(int) OPERATIONS(unsigned) OPERATIONS(long);
  int array[4];
  int* _Atomic cursor = array;
  SHOW(cursor++ - array), SHOW((cursor += 2) - array), SHOW(whole = 7), SHOW(whole <<= 2);
  SHOW(__sync_lock_test_and_set(&legacy, 8)), SHOW(_Alignof(_Atomic struct Halves)), SHOW(atomic_is_lock_free(&whole));
#ifdef __tessera__
  /* gcc's header counts bytes here, against the standard. */
  if (atomic_fetch_sub(&cursor, 1) != array + 3 || cursor != array + 2) return 1;
#endif

  may_start = 0;
#ifdef WITHOUT_THREADS
  may_start = 1;
  for (int number = 0; number < thread_count; number++) work(0);
#else
  pthread_t threads[thread_count];
  for (int number = 0; number < thread_count; number++) pthread_create(&threads[number], 0, work, 0);
  may_start = 1;
  for (int number = 0; number < thread_count; number++) pthread_join(threads[number], 0);
#endif
  const struct Halves last = halves;
  printf("%d %d %d %d %ld %g %d %d %d\n", narrow.byte, narrow.neighbour, narrow.half, whole, legacy, real, last.low,
         last.high, guarded);
}
