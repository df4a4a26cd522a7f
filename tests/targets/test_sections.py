#!/usr/bin/env python3
"""Thread-local data and named sections, in objects and in assembly, on each machine."""

import itertools
import subprocess
import unittest

from tool_test_case import ToolTestCase

MACHINES = ["x86_64", "aarch64", "riscv64"]

# Too large for the spare room that lets a late library get by with the model for executables.
LIBRARY = """
extern _Thread_local long shared;
_Thread_local int exported = 5;
static __thread char large[100000];
double NAME(int by, double kept) {
  static _Thread_local int calls = 100;
  large[99999] += by;
  shared += by;
  return ++calls + large[99999] + exported + kept;
}
"""

PROGRAM = """
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
_Thread_local long shared = 7;
extern _Thread_local int exported;
double early(int, double), linked(int, double), (*late)(int, double);
void *work(void *by) {
  exported += (long)by;
  double a = early((long)by, 0.5), b = late((long)by, 0.25), c = linked((long)by, 0);
  printf("%g %g %g %ld\\n", a, b, c, shared);
  return 0;
}
int main(void) {
  late = dlsym(dlopen("./late.so", RTLD_NOW), "late");
  work((void *)1);
  for (long by = 2; by < 4; by++) {
    pthread_t thread;
    pthread_create(&thread, 0, work, (void *)by);
    pthread_join(thread, 0);
  }
  work((void *)1);
}
"""
PRINTED = "108.5 108.25 107 10\n110.5 110.25 108 13\n112.5 112.25 109 16\n111.5 111.25 109 13\n"

SECTIONS = """tir 1
import @printf
import @__start_items data
import @__stop_items data
data @format constant section(".rodata.format") = "%d %ld\\n\\0"
data @flag section(".bss.flag") size(4) align(4)
data @first constant section("items") = i64(1)
data @second section("items") = i64(2)
data @constructor section(".init_array") = @prepare
function @prepare() section(".text.prepare") {
  store.i32(@flag, 3)
  store.i64(@second, 4)
  ret
}
function @main() -> i32 export {
  %0 = call(@printf, @format, ..., load.i32(@flag), sub.ptr(@__stop_items, @__start_items)) -> i32
  ret 0
}
"""


class Sections(ToolTestCase):
    def output_of(self, machine: str) -> str:
        runner = [] if machine == "x86_64" else [f"qemu-{machine}", "-L", f"/usr/{machine}-linux-gnu"]
        return subprocess.run([*runner, "./a.out"], cwd=self.folder, capture_output=True, text=True, check=True).stdout

    def test_each_thread_has_its_own_copy(self) -> None:
        self.write("main.c", PROGRAM)
        self.write("library.c", LIBRARY)
        for machine, (level, stage, suffix) in itertools.product(MACHINES, [("-O2", "-c", "o"), ("-O0", "-S", "s")]):
            with self.subTest(machine=machine, stage=stage):
                cc = ["compile", f"--target={machine}", level]
                self.tessera(*cc, stage, "main.c")
                for name, variable in [("early", "exported"), ("late", "exported"), ("linked", "own")]:
                    self.tessera(*cc, stage, "-fPIC", f"-DNAME={name}", f"-Dexported={variable}", "library.c",
                                 "-o", f"{name}.{suffix}")
                for name in ["early", "late"]:
                    self.tessera(*cc, "-shared", f"{name}.{suffix}", "-o", f"{name}.so")
                self.tessera(*cc, "-pthread", "-rdynamic", f"main.{suffix}", f"linked.{suffix}", "./early.so")
                self.assertEqual(self.output_of(machine), PRINTED)

    def test_named_sections(self) -> None:
        self.write("a.tir", SECTIONS)
        for machine, (stage, made) in itertools.product(MACHINES, [("-c", "a.o"), ("-S", "a.s")]):
            with self.subTest(machine=machine, stage=stage):
                self.tessera("compile", f"--target={machine}", "-O2", stage, "a.tir")
                self.tessera("compile", f"--target={machine}", made)
                self.assertEqual(self.output_of(machine), "3 16\n")

    def test_what_is_refused(self) -> None:
        for name, text, message in [
            ("a.c", "_Thread_local int x; int *p = &x;", "not constant"),
            ("a.c", "extern __thread int x; int f(void) { return x; }", "no rules for that"),
            ("a.tir", 'tir 1\ndata @x section("s") = i8(1)', "no named sections"),
            ("a.tir", "tir 1\nimport @x data thread_local\ndata @p = @x", "differs from thread to thread"),
            ("a.tir", "tir 1\nimport @f thread_local", "only data can be thread-local"),
            ("a.tir", 'tir 1\ndata @x section(".bss.x") = i8(1)', "holds only zeros"),
            ("a.tir", 'tir 1\ndata @x thread_local section(".data") = i8(1)', "shares none"),
            ("a.tir", 'tir 1\ndata @x section("a\\"b") = i8(1)', "cannot hold a quote"),
        ]:
            with self.subTest(text=text):
                target = "pcode" if message.startswith("no ") else "x86_64"
                done = self.tessera("compile", "-c", f"--target={target}", self.write(name, text), status=1)
                self.assertIn(message, done.stderr)


if __name__ == "__main__":
    unittest.main()
