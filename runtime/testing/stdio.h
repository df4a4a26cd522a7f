/* This folder stands in for the C library when `tessera target test` runs its programs on a target without one. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

int putchar(int character);
int puts(const char *text);
int printf(const char *format, ...);
int vprintf(const char *format, va_list arguments);
