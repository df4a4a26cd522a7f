/* Tessera's C interface. Each function is the member of the same name in tessera.hpp, which describes it.
 *
 * A faulty call gives 0 or NULL, and leaves a message for tessera_error. A module that has a message takes no
 * further call, so it is enough to check the last. Strings end with a zero, and are copied.
 */
#ifndef TESSERA_H
#define TESSERA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tessera_module tessera_module;
typedef struct tessera_function tessera_function;
typedef struct tessera_jit tessera_jit;

typedef uint32_t tessera_type;
typedef uint32_t tessera_op;
typedef uint64_t tessera_symbol;
typedef uint64_t tessera_value;
typedef uint64_t tessera_variable;
typedef uint64_t tessera_block;
typedef uint64_t tessera_code;

/* clang-format off */
enum {
  TESSERA_I8, TESSERA_I16, TESSERA_I32, TESSERA_I64, TESSERA_F32, TESSERA_F64, TESSERA_F80, TESSERA_F128,
  TESSERA_PTR, TESSERA_S8, TESSERA_U8, TESSERA_S16, TESSERA_U16, TESSERA_LINK
};

enum {
  TESSERA_NEG, TESSERA_ABS, TESSERA_NOT, TESSERA_CLZ, TESSERA_CTZ, TESSERA_POPCOUNT, TESSERA_BSWAP,

  TESSERA_ADD, TESSERA_SUB, TESSERA_MUL, TESSERA_DIV, TESSERA_REM, TESSERA_UDIV, TESSERA_UREM,
  TESSERA_AND, TESSERA_OR, TESSERA_XOR, TESSERA_SHL, TESSERA_SHR, TESSERA_SAR,

  TESSERA_EQ, TESSERA_NE, TESSERA_LT, TESSERA_LE, TESSERA_GT, TESSERA_GE,
  TESSERA_ULT, TESSERA_ULE, TESSERA_UGT, TESSERA_UGE, TESSERA_UNORDERED,
  TESSERA_ADD_OVERFLOWS, TESSERA_SUB_OVERFLOWS, TESSERA_MUL_OVERFLOWS, TESSERA_UMUL_OVERFLOWS,

  TESSERA_SEXT, TESSERA_ZEXT, TESSERA_TRUNC, TESSERA_FEXT, TESSERA_FTRUNC,
  TESSERA_ITOF, TESSERA_UTOF, TESSERA_FTOI, TESSERA_FTOU, TESSERA_BITCAST
};
/* clang-format on */

/* Options of a module */
enum { TESSERA_FOR_SHARED_LIBRARY = 1, TESSERA_KNOWS_C_LIBRARY = 2 };
/* Attributes of a symbol */
enum {
  TESSERA_INTERNAL = 1,
  TESSERA_WEAK = 2,
  TESSERA_HIDDEN = 4,
  TESSERA_NEVER_RETURNS = 8,
  TESSERA_RETURNS_TWICE = 16,
  TESSERA_ALWAYS_INLINE = 32,
  TESSERA_NEVER_INLINE = 64,
  TESSERA_PER_THREAD = 128
};
/* Kinds of access */
enum { TESSERA_VOLATILE = 1, TESSERA_UNALIGNED = 2 };

typedef struct {
  const tessera_type* parameters;
  size_t parameter_count;
  const tessera_type* results;
  size_t result_count;
  int is_variadic;
} tessera_signature;

typedef struct {
  tessera_type type;
  uint32_t count;
} tessera_member;

typedef struct {
  uint64_t offset;
  tessera_symbol symbol;
  int64_t addend;
} tessera_address;

typedef struct {
  const void* bytes; /* NULL for zeros */
  size_t size;
  uint32_t alignment; /* 0 for 16 */
  int is_constant;
  const tessera_address* addresses;
  size_t address_count;
} tessera_data;

typedef struct {
  int64_t value;
  tessera_block target;
} tessera_case;

/* Modules. A NULL target is the default. The first two give NULL only if memory runs out. */
tessera_module* tessera_module_new(const char* target, unsigned options);
tessera_module* tessera_parse(const char* text, const char* name, const char* target, unsigned options);
void tessera_module_free(tessera_module* module);
/* NULL if no call has failed. */
const char* tessera_error(const tessera_module* module);
/* Lets the building go on after a faulty call. */
void tessera_clear_error(tessera_module* module);

tessera_type tessera_struct_of(tessera_module* module, const tessera_member* members, size_t count);
tessera_type tessera_union_of(tessera_module* module, const tessera_member* members, size_t count);
uint64_t tessera_size_of(tessera_module* module, tessera_type type);
uint32_t tessera_alignment_of(tessera_module* module, tessera_type type);
uint64_t tessera_offset_of(tessera_module* module, tessera_type aggregate, unsigned member);

tessera_symbol tessera_declare(tessera_module* module, const char* name, const tessera_signature* signature,
                               unsigned attributes);
tessera_symbol tessera_declare_data(tessera_module* module, const char* name, unsigned attributes);
/* The function belongs to the module. */
tessera_function* tessera_define(tessera_module* module, tessera_symbol function);
void tessera_define_data(tessera_module* module, tessera_symbol symbol, const tessera_data* data);
tessera_symbol tessera_string(tessera_module* module, const char* text);

void tessera_optimise(tessera_module* module, int level);
/* An output lasts until the next one, or until the module is freed. */
const char* tessera_text(tessera_module* module);
const char* tessera_assembly(tessera_module* module);
const void* tessera_object(tessera_module* module, size_t* size);

/* Functions. Their messages go to their module. */
tessera_value tessera_parameter(tessera_function* f, unsigned position);
tessera_type tessera_type_of(tessera_function* f, tessera_value value);
void tessera_at(tessera_function* f, const char* file, unsigned line, unsigned column);

tessera_value tessera_integer(tessera_function* f, tessera_type type, int64_t number);
tessera_value tessera_floating(tessera_function* f, tessera_type type, double number);
tessera_value tessera_address_of(tessera_function* f, tessera_symbol symbol);
tessera_value tessera_unary(tessera_function* f, tessera_op op, tessera_value a);
tessera_value tessera_binary(tessera_function* f, tessera_op op, tessera_value a, tessera_value b);
tessera_value tessera_convert(tessera_function* f, tessera_op op, tessera_type type, tessera_value a);
tessera_value tessera_select(tessera_function* f, tessera_value condition, tessera_value if_true,
                             tessera_value if_false);

tessera_variable tessera_new_variable(tessera_function* f, tessera_type type);
tessera_value tessera_get(tessera_function* f, tessera_variable variable);
void tessera_set(tessera_function* f, tessera_variable variable, tessera_value value);

tessera_value tessera_slot(tessera_function* f, uint64_t size, uint32_t alignment);
tessera_value tessera_allocate(tessera_function* f, tessera_value size, uint32_t alignment);
tessera_value tessera_load(tessera_function* f, tessera_type type, tessera_value address, int64_t offset,
                           unsigned access);
void tessera_store(tessera_function* f, tessera_value value, tessera_value address, int64_t offset,
                   unsigned access);
void tessera_copy_memory(tessera_function* f, tessera_value destination, tessera_value source,
                         tessera_value size);
void tessera_zero_memory(tessera_function* f, tessera_value destination, tessera_value size);

tessera_value tessera_call(tessera_function* f, tessera_symbol function, const tessera_value* arguments,
                           size_t count);
tessera_value tessera_call_address(tessera_function* f, const tessera_signature* signature,
                                   tessera_value address, const tessera_value* arguments, size_t count);
tessera_value tessera_result(tessera_function* f, tessera_value first, unsigned position);
tessera_value tessera_variadic_arguments(tessera_function* f);
tessera_value tessera_next_argument(tessera_function* f, tessera_type type, tessera_value list);

tessera_block tessera_new_block(tessera_function* f);
void tessera_start(tessera_function* f, tessera_block block);
void tessera_cold(tessera_function* f);
void tessera_jump(tessera_function* f, tessera_block target);
void tessera_branch(tessera_function* f, tessera_value condition, tessera_block if_true,
                    tessera_block if_false);
void tessera_multiway(tessera_function* f, tessera_value value, const tessera_case* cases, size_t count,
                      tessera_block otherwise);
void tessera_ret(tessera_function* f, const tessera_value* results, size_t count);
void tessera_trap(tessera_function* f);
tessera_value tessera_landing(tessera_function* f, tessera_value room);
void tessera_jump_out(tessera_function* f, tessera_value room, tessera_value number);

/* The JIT. A failure of tessera_jit_add leaves its message in the module. The others give 0 or NULL for a name or
 * a code that they do not know. */
tessera_jit* tessera_jit_new(void);
void tessera_jit_free(tessera_jit* jit);
int tessera_jit_define(tessera_jit* jit, const char* name, const void* address);
tessera_code tessera_jit_add(tessera_jit* jit, tessera_module* module);
int tessera_jit_remove(tessera_jit* jit, tessera_code code);
void* tessera_jit_address_of(tessera_jit* jit, const char* name);

#ifdef __cplusplus
}
#endif

#endif
