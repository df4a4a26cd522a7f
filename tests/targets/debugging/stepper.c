/* For gcc on x86-64: runs `outermost` with a trap after each instruction, and unwinds from each to `main`, whose
   registers must come out the same each time. Prints the number of steps and of faults. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unwind.h>

long outermost(long);
long innermost(long x) { return x; }

enum { trap_flag = 0x100, register_count = 6 };
static const int preserved[register_count] = {3, 6, 12, 13, 14, 15};
static volatile long steps, faults;

struct View {
  _Unwind_Word stack, registers[register_count];
};

int main(void);

static _Unwind_Reason_Code visit(struct _Unwind_Context* context, void* seen) {
  if (_Unwind_GetRegionStart(context) != (_Unwind_Ptr)main) return _URC_NO_REASON;
  struct View* view = seen;
  view->stack = _Unwind_GetCFA(context);
  for (int at = 0; at < register_count; ++at) view->registers[at] = _Unwind_GetGR(context, preserved[at]);
  return _URC_END_OF_STACK;
}

static void on_step(int number) {
  static struct View first;
  struct View view = {0};
  _Unwind_Backtrace(visit, &view);
  if (steps++ == 0) first = view;
  faults += view.stack == 0 || memcmp(&view, &first, sizeof view) != 0;
}

#define FLIP_TRAP_FLAG() \
  __asm__ volatile("pushf; .cfi_adjust_cfa_offset 8; xorq %0, (%%rsp); popf; .cfi_adjust_cfa_offset -8" \
                   : : "i"(trap_flag) : "memory")

__attribute__((noinline)) static void run(void) {
  FLIP_TRAP_FLAG();
  outermost(5);
  outermost(-1);
  FLIP_TRAP_FLAG();
}

int main(void) {
  signal(SIGTRAP, on_step);
  run();
  printf("%ld %ld\n", steps, faults);
}
