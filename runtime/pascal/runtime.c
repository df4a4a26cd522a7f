// The whole runtime is one unit, so that the C library's headers are read once for each link.
#include "runtime.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each part uses those before it.
#include "program.c"
#include "heap.c"
#include "numbers.c"
#include "files.c"
#include "text.c"
#include "strings.c"
