// What compiled Lox calls. It is one unit, so that the C library's headers are read once for each link.
// A function that may fail or collect takes its caller's frame and the number of its site.
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "layout.h"

// Each part uses those before it.
#include "values.c"
#include "failures.c"
#include "shapes.c"
#include "string_table.c"
#include "heap.c"
#include "objects.c"
#include "program.c"
