#!/usr/bin/env python3
"""The parts of C that not every machine has. Each program must print what it prints when gcc compiles it."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from tool_test_case import ToolTestCase

TESSERA = Path(os.environ["TESSERA_BUILD"], "bin/tessera")
PROGRAMS = Path(__file__).resolve().parent / "against_gcc"
INTERPRETED = ["--interpret", "-O0", "-DWITHOUT_THREADS"]
ON_P_MACHINE = ["--target=pcode", "-O2"]


class CTestCase(ToolTestCase):
    def output_of(self, *command: str | Path, status: int = 0) -> str:
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout


class Programs(CTestCase):
    def compare(self, name: str, *other_ways: list[str], library: str = "-lm") -> None:
        source = PROGRAMS / f"{name}.c"
        for target in "x86_64", "aarch64", "riscv64":
            is_host = target == "x86_64"
            self.output_of(f"{target}-linux-gnu-gcc", "-w", source, "-lm", "-latomic", "-o", "peer")
            runner = [] if is_host else [f"qemu-{target}", "-L", f"/usr/{target}-linux-gnu"]
            expected = self.output_of(*runner, "./peer")
            self.output_of(TESSERA, "compile", f"--target={target}", "-S", source, "-o", "own.s")
            ways = [[f"--target={target}", "own.s"], [f"--target={target}", "--verify", "-O2", str(source)]]
            ways += [[*way, str(source)] for way in other_ways if is_host]
            for way in ways:
                with self.subTest(way):
                    self.assertEqual(self.output_of(TESSERA, "run", *way, library), expected)

    def test_wide_integers(self) -> None:
        self.compare("wide_integers", INTERPRETED, ON_P_MACHINE)

    def test_overflow(self) -> None:
        self.compare("overflow", INTERPRETED, ON_P_MACHINE)

    def test_complex_numbers(self) -> None:
        self.compare("complex_numbers", INTERPRETED, ON_P_MACHINE)

    def test_atomics(self) -> None:
        self.compare("atomics", INTERPRETED, ON_P_MACHINE)
        self.compare("large_atomics", library="-latomic")

    def test_scopes(self) -> None:
        self.compare("scopes", INTERPRETED, ON_P_MACHINE)

    def test_constructors_and_aliases(self) -> None:
        self.compare("constructors", INTERPRETED)

    def test_sections(self) -> None:
        self.compare("sections")


class Symbols(CTestCase):
    def hidden_in(self, text: str, *flags: str) -> set[str]:
        self.write("a.c", text)
        self.output_of(TESSERA, "compile", "-c", "-fPIC", *flags, "a.c")
        return set(re.findall(r"HIDDEN +\w+ (\w+)", self.output_of("readelf", "-sW", "a.o")))

    def test_the_flag_hides_only_definitions_that_say_nothing(self) -> None:
        text = 'int used(void), data; __attribute__((visibility("default"))) int shown; int f() { return used(); }'
        self.assertEqual(self.hidden_in(text, "-fvisibility=hidden"), {"data", "f"})
        self.assertEqual(self.hidden_in(text, "-fvisibility=hidden", "-fvisibility=default"), set())

    def test_the_pragma_nests_and_holds_for_declarations(self) -> None:
        text = """#pragma GCC visibility push(hidden)
                  int declared(void), shown __attribute__((visibility("default")));
                  #pragma GCC visibility push(default)
                  int inner;
                  #pragma GCC visibility pop
                  int outer;
                  #pragma GCC visibility pop
                  int f() { return declared(); }"""
        self.assertEqual(self.hidden_in(text), {"declared", "outer"})

    def test_the_text_of_the_ir_keeps_them(self) -> None:
        self.write("a.c", """int f(void) __attribute__((alias("g")));
                             __attribute__((aligned(64))) int g(void) { return 1; }
                             _Complex float h(_Atomic int* p) { __asm__(""); return ++*p + *p; }""")
        text = self.output_of(TESSERA, "compile", "--emit=ir", "a.c")
        for part in "alias(@g)", "align(64)", " complex", "compare_swap.i32", "light_fence", "barrier":
            self.assertIn(part, text)
        self.write("a.tir", text)
        self.assertEqual(self.output_of(TESSERA, "compile", "--emit=ir", "a.tir"), text)

    def test_the_p_machine_says_what_it_lacks(self) -> None:
        for text, cause in (('int a; extern int b __attribute__((alias("a")));', "'b' is an alias"),
                            ("__attribute__((constructor)) void f() {}", "'f.constructor' cannot go to section"),
                            ("__attribute__((aligned(64))) void f() {}", "cannot align functions")):
            self.write("a.c", text)
            self.assertIn(cause, self.output_of(TESSERA, "compile", "--target=pcode", "-S", "a.c", status=1))

    def test_the_optimiser_learns_nothing_across_asm(self) -> None:
        self.write("a.c", """int shared;
                             int f() { shared = 1; __asm__("" ::: "memory"); return shared; }
                             int g() { int x = 1; __asm__("" : "+r"(x)); return x; }""")
        self.assertEqual(self.output_of(TESSERA, "compile", "-O2", "--emit=ir", "a.c").count("load."), 2)


if __name__ == "__main__":
    unittest.main()
