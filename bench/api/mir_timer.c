// Prints the least time that MIR takes from a module's IR to callable code at its level 2.
//
//   mir_timer FILE.bmir ROUNDS
#include <dlfcn.h>
#include <stdlib.h>
#include <time.h>

#include "mir-gen.h"

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static void* resolve(const char* name) {
  return dlsym(RTLD_DEFAULT, name);
}

int main(int count, char** arguments) {
  FILE* const file = count == 3 ? fopen(arguments[1], "rb") : NULL;
  if (!file) return 1;
  // One context serves all rounds, so that its buffers are warm.
  const MIR_context_t context = MIR_init();
  MIR_set_func_redef_permission(context, 1);
  MIR_gen_init(context);
  MIR_gen_set_optimize_level(context, 2);
  double least = 1e9;
  for (int rounds = atoi(arguments[2]); rounds > 0; --rounds) {
    rewind(file);
    MIR_read(context, file);
    const double start = now();
    MIR_load_module(context, DLIST_TAIL(MIR_module_t, *MIR_get_module_list(context)));
    MIR_link(context, MIR_set_gen_interface, resolve);
    const double taken = now() - start;
    if (taken < least) least = taken;
  }
  printf("%g s\n", least);
}
