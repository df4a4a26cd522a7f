#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tessera/tessera.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

static const tessera_type i64 = TESSERA_I64;
static const tessera_signature unary = {&i64, 1, &i64, 1, 0};

/* The operators have the same numbers as in C++, so each gives the IR's operator of its name. */
static void operators(void) {
  const char* name = "neg abs not clz ctz popcount bswap add sub mul div rem udiv urem and or xor shl shr sar eq ne "
                     "lt le gt ge ult ule ugt uge unordered add_overflows sub_overflows mul_overflows "
                     "umul_overflows sext zext trunc fext ftrunc itof utof ftoi ftou bitcast ";
  for (tessera_op op = TESSERA_NEG; op <= TESSERA_BITCAST; ++op, name = strchr(name, ' ') + 1) {
    tessera_module* const module = tessera_module_new(NULL, 0);
    tessera_function* const f = tessera_define(module, tessera_declare(module, "f", &unary, 0));
    const tessera_value x = tessera_parameter(f, 0);
    tessera_value made = 0;
    for (tessera_type from = TESSERA_I8; from <= TESSERA_F64 && !made; ++from) {
      for (tessera_type to = TESSERA_I8; to <= TESSERA_F64 && !made; ++to) {
        tessera_clear_error(module);
        const tessera_value a = tessera_load(f, from, x, 0, 0);
        made = op < TESSERA_ADD    ? tessera_unary(f, op, a)
               : op < TESSERA_SEXT ? tessera_binary(f, op, a, a)
               : from != to        ? tessera_convert(f, op, to, a)
                                   : 0;
      }
    }
    tessera_ret(f, &x, 1);
    char wanted[32];
    sprintf(wanted, " %.*s.", (int)strcspn(name, " "), name);
    CHECK(tessera_text(module) && strstr(tessera_text(module), wanted));
    tessera_module_free(module);
  }
  CHECK(*name == '\0');
}

/* Adds up `table[i]` for each `i` below its parameter, but takes 100 for the third. */
static void build_sum(tessera_module* module) {
  static const int64_t numbers[] = {1, 2, 3, 4};
  const tessera_symbol table = tessera_declare_data(module, "table", TESSERA_INTERNAL);
  tessera_define_data(module, table, &(tessera_data){.bytes = numbers, .size = sizeof numbers});
  tessera_function* const f = tessera_define(module, tessera_declare(module, "sum", &unary, 0));
  const tessera_value x = tessera_parameter(f, 0);
  const tessera_block empty = tessera_new_block(f), third = tessera_new_block(f), other = tessera_new_block(f);
  tessera_multiway(f, x, (tessera_case[]){{0, empty}, {3, third}}, 2, other);

  tessera_start(f, empty);
  tessera_ret(f, &x, 1);
  const tessera_variable term = tessera_new_variable(f, i64);
  const tessera_block join = tessera_new_block(f);
  tessera_start(f, third);
  tessera_set(f, term, tessera_integer(f, i64, 100));
  tessera_jump(f, join);
  tessera_start(f, other);
  const tessera_value offset = tessera_binary(f, TESSERA_MUL, x, tessera_integer(f, i64, 8));
  tessera_set(f, term, tessera_load(f, i64, tessera_binary(f, TESSERA_ADD, tessera_address_of(f, table), offset), -8, 0));
  tessera_start(f, join);
  const tessera_value less = tessera_binary(f, TESSERA_SUB, x, tessera_integer(f, i64, 1));
  const tessera_value rest = tessera_call(f, tessera_declare(module, "sum", &unary, 0), &less, 1);
  const tessera_value sum = tessera_binary(f, TESSERA_ADD, rest, tessera_get(f, term));
  tessera_ret(f, &sum, 1);
}

static void running(void) {
  tessera_module* const module = tessera_module_new("x86_64", 0);
  tessera_jit* const jit = tessera_jit_new();
  build_sum(module);
  tessera_optimise(module, 2);
  const tessera_code code = tessera_jit_add(jit, module);
  size_t size;
  CHECK(code && memcmp(tessera_object(module, &size), "\177ELF", 4) == 0 && size > 64);
  tessera_module_free(module);
  CHECK(((int64_t(*)(int64_t))tessera_jit_address_of(jit, "sum"))(4) == 107);
  CHECK(!tessera_jit_address_of(jit, "table"));
  CHECK(tessera_jit_remove(jit, code) && !tessera_jit_remove(jit, code));
  tessera_jit_free(jit);
}

static void errors(void) {
  tessera_module* module = tessera_module_new(NULL, 0);
  tessera_function* const f = tessera_define(module, tessera_declare(module, "f", &unary, 0));
  const tessera_value x = tessera_parameter(f, 0);
  CHECK(!tessera_binary(f, TESSERA_ADD, x, tessera_floating(f, TESSERA_F64, 1)));
  tessera_ret(f, NULL, 1);
  CHECK(!tessera_assembly(module) && strstr(tessera_error(module), "i64 and f64"));
  tessera_clear_error(module);
  CHECK(!tessera_declare(module, NULL, &unary, 0) && strstr(tessera_error(module), "NULL"));
  tessera_clear_error(module);
  tessera_ret(f, &x, 1);
  CHECK(tessera_assembly(module) && !tessera_error(module));
  tessera_module_free(module);

  module = tessera_parse("tir 1\nnonsense", "a.tir", NULL, 0);
  tessera_clear_error(module);
  CHECK(!tessera_text(module) && strstr(tessera_error(module), "a.tir:2:1: error"));
  tessera_module_free(module);
  CHECK(!tessera_parameter(NULL, 0) && !tessera_text(NULL) && !tessera_jit_add(NULL, NULL));
}

int main(void) {
  operators();
  running();
  errors();
}
