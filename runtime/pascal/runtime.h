// What compiled Pascal calls. `line` is where a failure is reported.
#pragma once

#include <stddef.h>

_Noreturn void __pascal_fail(const char* cause, int line);
_Noreturn void __pascal_halt(int status);
void __pascal_start(const char* source, int argc, char** argv);

// The heap. New memory is zero.
void* __pascal_new(size_t size, int line);
void __pascal_dispose(void* variable, size_t size);

// A file variable holds a pointer, which is null until it is first used. `size` is that of an element, or -1 for
// text.
typedef struct File* FileVariable;

void __pascal_bind_input(FileVariable* file);
void __pascal_bind_output(FileVariable* file);
/// `position` counts the program's arguments from 1.
void __pascal_bind_argument(FileVariable* file, const char* name, int position);
/// Those whose variables lie in that memory.
void __pascal_close_files(void* start, size_t size);
void __pascal_reset(FileVariable* file, int size, int line);
void __pascal_rewrite(FileVariable* file, int size, int line);
void* __pascal_buffer(FileVariable* file, int size, int line);
void __pascal_get(FileVariable* file, int line);
void __pascal_put(FileVariable* file, int line);
int __pascal_eof(FileVariable* file, int line);

int __pascal_eoln(FileVariable* file, int line);
int __pascal_read_char(FileVariable* file, int line);
int __pascal_read_integer(FileVariable* file, int line);
double __pascal_read_real(FileVariable* file, int line);
void __pascal_read_string(FileVariable* file, unsigned char* string, int capacity, int line);
void __pascal_readln(FileVariable* file, int line);

void __pascal_write_char(FileVariable* file, int value, int width, int line);
void __pascal_write_integer(FileVariable* file, int value, int width, int line);
void __pascal_write_boolean(FileVariable* file, int value, int width, int line);
void __pascal_write_real(FileVariable* file, double value, int width, int line);
void __pascal_write_fixed(FileVariable* file, double value, int width, int decimals, int line);
void __pascal_write_text(FileVariable* file, const char* text, int length, int width, int line);
void __pascal_writeln(FileVariable* file, int line);
void __pascal_page(FileVariable* file, int line);

// A string is a byte for its length, and then its characters. A text may lie in the string that is changed. What
// does not fit a capacity below 255 is cut off; more than 255 characters are a failure.
void __pascal_assign(unsigned char* string, int capacity, const char* text, int length, int line);
void __pascal_join(unsigned char* string, const char* a, int a_length, const char* b, int b_length, int line);
int __pascal_compare(const char* a, int a_length, const char* b, int b_length);
void __pascal_copy(unsigned char* string, const char* text, int length, int first, int count, int line);
int __pascal_pos(const char* part, int part_length, const char* text, int length);
void __pascal_change_case(unsigned char* string, int to_upper);
void __pascal_delete(unsigned char* string, int first, int count);
void __pascal_insert(unsigned char* string, int capacity, const char* text, int length, int position, int line);
void __pascal_str_integer(unsigned char* string, int capacity, int value, int width, int line);
/// A negative `decimals` asks for an exponent.
void __pascal_str_real(unsigned char* string, int capacity, double value, int width, int decimals, int line);
/// They give 0, or the position of the first character at fault.
int __pascal_val_integer(const char* text, int length, int* value);
int __pascal_val_real(const char* text, int length, double* value);
