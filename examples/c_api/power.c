/* Builds a function that raises a number to one fixed power, shows its assembly, and calls it.
 *
 *   cc power.c $(pkg-config --cflags --libs tessera) -o power && ./power 13
 */
#include <stdio.h>
#include <stdlib.h>
#include <tessera/tessera.h>

static void build_power(tessera_module* module, unsigned long exponent) {
  const tessera_type number = TESSERA_F64;
  const tessera_signature signature = {&number, 1, &number, 1, 0};
  tessera_function* const f = tessera_define(module, tessera_declare(module, "power", &signature, 0));

  tessera_value square = tessera_parameter(f, 0);
  tessera_value result = tessera_floating(f, number, 1);
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result = tessera_binary(f, TESSERA_MUL, result, square);
    square = tessera_binary(f, TESSERA_MUL, square, square);
  }
  tessera_ret(f, &result, 1);
}

int main(int count, char** arguments) {
  const unsigned long exponent = count > 1 ? strtoul(arguments[1], NULL, 10) : 10;
  tessera_module* const module = tessera_module_new(NULL, 0);
  tessera_jit* const jit = tessera_jit_new();
  build_power(module, exponent);
  tessera_optimise(module, 2);
  const char* const assembly = tessera_assembly(module);

  /* One check serves for all the calls before it. */
  const int works = tessera_jit_add(jit, module) != 0;
  if (works) {
    double (*const power)(double) = (double (*)(double))tessera_jit_address_of(jit, "power");
    printf("%s\n2^%lu = %g\n", assembly, exponent, power(2));
  } else {
    fprintf(stderr, "%s\n", tessera_error(module));
  }
  tessera_module_free(module);
  tessera_jit_free(jit);
  return works ? EXIT_SUCCESS : EXIT_FAILURE;
}
