/* Each way in which a program and the host's C library meet. */
#include <alloca.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern int nowhere(void) __attribute__((weak));

static jmp_buf landing;
static sigjmp_buf masked_landing;
static volatile sig_atomic_t caught;

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static int give_up(const void *a, const void *b) { longjmp(landing, 7); }
static void note(int signal) { caught = signal; }
static void leave(int signal) { siglongjmp(masked_landing, signal); }
static void farewell(void) { fputs("farewell\n", stdout); }
static long sum_to(long n) { return n == 0 ? 0 : n + sum_to(n - 1); }
static void *work(void *n) { return (void *)sum_to((long)n); }

static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vfprintf(stdout, format, list);
  va_end(list);
}

struct wide {
  _Alignas(64) int value;
};

static int aligned_value(int before, struct wide wide) { return (uintptr_t)&wide % 64 == 0 ? wide.value : -before; }

static int fill(int count) {
  char *bytes = alloca(count);
  memset(bytes, 1, count);
  return bytes[count - 1];
}

static void callbacks(void) {
  int numbers[] = {3, 1, 2};
  qsort(numbers, 3, sizeof *numbers, ascending);
  printf("%d %d %d\n", numbers[0], numbers[1], numbers[2]);
  switch (setjmp(landing)) {
    case 0: qsort(numbers, 3, sizeof *numbers, give_up); break;
    case 7: puts("out of qsort"); break;
  }
  void (*volatile jump)(jmp_buf, int) = _longjmp;
  switch (_setjmp(landing)) {
    case 0: jump(landing, 0); break;
    case 1: puts("0 becomes 1"); break;
  }
}

static void signals(void) {
  signal(SIGUSR1, note);
  raise(SIGUSR1);
  printf("%d\n", caught == SIGUSR1);
  signal(SIGUSR2, leave);
  for (volatile int round = 0; round < 2; ++round) {
    if (sigsetjmp(masked_landing, 1) == 0) {
      raise(SIGUSR2);
      puts("the signal stayed blocked");
    }
  }
}

static void threads(void) {
  pthread_t started[3];
  for (long i = 0; i < 3; ++i) pthread_create(&started[i], NULL, work, (void *)(10000 + i));
  for (int i = 0; i < 3; ++i) {
    void *result;
    pthread_join(started[i], &result);
    printf("%ld\n", (long)result);
  }
}

int main(void) {
  atexit(farewell);
  callbacks();
  signals();
  threads();
  say("%d %s %.1f %.2Lf %d %d %d %d\n", 1, "two", 3.0, powl(2, 0.5L), 5, 6, 7, 8);
  ldiv_t parts = ldiv(17, 5);
  printf("%ld %ld %d %.1f\n", parts.quot, parts.rem, div(9, 2).rem, fabsf(-1.5f));
  strtol("99999999999999999999", NULL, 10);
  printf("%d %d %d\n", errno == ERANGE, nowhere == NULL, aligned_value(1, (struct wide){5}));
  int filled = 0;
  for (int i = 0; i < 2000; ++i) filled += fill(100000);
  printf("%d\n", filled);
  exit(0);
}
