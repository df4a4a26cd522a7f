// What compiled Lox and its runtime both know. The front end includes this too, for the offsets.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): this is C too.

// A value has 64 bits. A number is the complement of its double, and has a bit set above the low 48: only NaNs
// that no arithmetic gives would not. An object is its address. The rest are these.
enum { lox_undefined, lox_nil, lox_false, lox_true, lox_least_object = 8, lox_address_bits = 48 };

enum {
  lox_string_tag = 1,
  lox_box_tag,
  lox_class_tag,
  lox_bound_method_tag,
  lox_annex_tag,
  lox_closure_tag,  ///< Plus the number of parameters.
  lox_first_shape = lox_closure_tag + 256,
};

enum {
  lox_largest_cell = 512,
  lox_stack_words = 1 << 21,
  lox_permanent = INT32_MAX,  ///< The mark of an object in the program's data.
};

enum LoxFailure {
  lox_operand_is_no_number,
  lox_operands_are_no_numbers,
  lox_operands_do_not_add,
  lox_variable_is_undefined,
  lox_has_no_properties,
  lox_has_no_fields,
  lox_has_no_methods,
  lox_is_not_callable,
  lox_stack_overflows,
};

struct LoxObject {
  uint32_t tag;   ///< An instance has the number of its shape.
  uint32_t mark;  ///< The last collection that found it.
};

struct LoxCell {
  struct LoxObject object;
  struct LoxCell* next;
};

/// The characters follow.
struct LoxString {
  struct LoxObject object;
  uint64_t length;
  uint32_t hash;   ///< A polynomial of the characters, so that a concatenation need not read them.
  uint32_t scale;  ///< Its base, to the power of the length.
};

/// Holds a variable that is both captured and assigned.
struct LoxBox {
  struct LoxObject object;
  uint64_t value;
};

/// The captures follow. All code takes a frame, then the closure or the receiver, and then the arguments.
struct LoxClosure {
  struct LoxObject object;
  void* code;
  uint32_t name;  ///< Like every name, a place in `LoxProgram::strings`.
  uint32_t capture_count;
};

struct LoxMethod {
  void* code;
  uint32_t name;
  uint16_t arity;
  uint16_t reads_owner;  ///< Whether it needs `LoxProgram::owner`.
};

/// A class as it is written. The methods follow.
struct LoxDeclaration {
  uint32_t number;
  uint32_t name;
  uint32_t method_count;
  uint32_t capture_count;
  uint64_t field_guess;
};

/// The classes that one declaration makes from superclasses of one family. They share their shapes.
struct LoxFamily {
  struct LoxCell** free_cells;  ///< Of the size of a new instance.
  uint32_t empty_shape;
  uint32_t capacity;  ///< The fields that a new instance has room for.
  uint32_t first_shape;
  const struct LoxDeclaration* declaration;
  struct LoxFamily* parent;
};

/// The captures of all its methods follow.
struct LoxClass {
  struct LoxObject object;
  struct LoxFamily* family;
  struct LoxClass* superclass;
};

/// The fields follow.
struct LoxInstance {
  struct LoxObject object;
  struct LoxObject* link;  ///< The class; or, once the fields do not fit, an annex that has it.
};

/// What a property's name means for one shape.
struct LoxCache {
  uint32_t shape;
  uint32_t offset;
  union {
    uint32_t next_shape;
    void* code;
  };
};

/// A place in the code that calls, allocates or fails.
struct LoxSite {
  struct LoxCache cache;
  uint32_t name;
  uint32_t line;
  uint32_t function;
  uint32_t frame_words;  ///< A callee's frame starts this far on, after the complement of the site's number.
};

/// The first strings of each program.
enum { lox_no_name, lox_init_name };

struct LoxProgram {
  struct LoxString** strings;
  struct LoxSite* sites;
  uint64_t* globals;
  /// The frames, which hold the objects that are needed after a call.
  uint64_t* stack;
  uint64_t string_count;
  uint64_t global_count;
  uint64_t largest_frame;
  /// The most nodes of IR that a function has for each word of its frame.
  uint64_t nodes_per_word;

  uint64_t* frame_limit;
  uint64_t machine_stack_limit;
  /// For the code that the runtime has just found: its first argument, and the class that declares it.
  uint64_t receiver;
  struct LoxClass* owner;
  struct LoxCell* free_cells[lox_largest_cell / 8 + 1];  ///< By their size in words.
};
