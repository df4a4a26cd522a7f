#!/usr/bin/env python3
"""Each pass does its job on a small program, and can be switched off. The program to test is in $TESSERA."""

import os
import re
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

DECLARATIONS = "int g(int); void* memcpy(void*, const void*, unsigned long);\n"


@dataclass(frozen=True)
class Case:
    """One pattern is found only with the pass, or the other only without it."""

    name: str
    source: str
    adds: str = ""
    removes: str = ""
    product: str = "--emit=ir"


# A jump back to a label that stands earlier in the assembly.
LOOP = r"(?s)\n(\.L\w+):.*\tj\w+ \1\n"
FAST_PATH = "int f(int a, int b) { if (a > b) return a; while (g(a)) a += b; return a + b; }"

CASES = [
    Case("ssa", "int f(int a) { int b = a + 1; return b; }", removes="var "),
    Case("branches", "int f(int a) { goto next; next: return a; }", removes="jump"),
    Case("values", "int f(int* p) { *p = 20; return *p + 22; }", adds=r"ret.*\b42\b"),
    Case("dead-code", "int f(int a) { a * a; return a; }", removes="mul"),
    Case("known-calls", "int f(char* p) { int a; memcpy(&a, p, 4); return a; }", removes="call"),
    Case("inline", "static int h(int a) { return a + 1; } int f(int a) { return h(a); }", removes="call"),
    Case("slots", "int f(int n) { struct { int a, b; } s = {1, 2}; while (g(n)) s.a += s.b; return s.a; }",
         removes="slot"),
    Case("tail-recursion", "int f(int a, int b) { return b ? f(b, a % b) : a; }", removes="call"),
    Case("thread", "int f(int a) { int b = 0; if (a) { g(1); b = 1; } if (b) g(2); return 0; }",
         removes=r"(?s)branch.*branch"),
    Case("byte-loads", "int f(unsigned char* p) { return p[0] | p[1] << 8; }", adds="load.i16"),
    Case("rotate", "void f(int n) { while (n > 0) n = g(n); }", adds=r"(?s)branch.*branch"),
    Case("hoist", "void f(int* p, int a, int b) { do *p++ = a * b; while (*p); }", removes=r"(?s)\n\w+:.*mul"),
    Case("close-loops", "int f(int n) { int a = 0, i; for (i = 0; i < n; i++) a += i; return a; }",
         removes=LOOP, product="-S"),
    Case("close-loops", "void f(long* p, int n) { for (long i = 0; i < n; i++) p[i] = 0; }", adds="zero_memory"),
    Case("strength", "void f(int* p, int n, int k) { for (int i = 0; i < n; i++) *p++ = i * k; }", removes="mul.i32"),
    Case("if-convert", "int f(int a, int b) { if (b > a) a = b; return a; }", removes="branch"),
    Case("division", "int f(int a) { return a / 7; }", removes="div"),
    Case("dead-stores", "void f(int* p, int* q) { *p = 77; *q = 1; *p = 2; }", removes="77"),
    Case("tail-calls", "int f(int a) { return g(a + 1); }", removes="call", product="-S"),
    Case("extensions", "int f(unsigned char* p, int a) { unsigned char c = *p; if (a) g(c); return c; }",
         removes=r"movzbl %", product="-S"),
    Case("sink", "int f(int a, int b) { int c = a * b; return a ? g(a) : g(c); }", adds=r"(?s)branch.*mul"),
    Case("fast-paths", FAST_PATH, removes=r"(?s)(push|%rsp).*\tcmp", product="-S"),
    Case("peephole", "int f(int a, int b) { a &= b; if (a) return g(a); return 5; }", removes="test", product="-S"),
    Case("align-loops", "int f(int* p) { int a = 0; while (*p) a ^= *p++; return a; }",
         adds=r"(?s)\nf:.*align", product="-S"),
]

DISPATCH = """
long f(const unsigned char* code, long* stack) {
  long top = 0;
  for (;;) {
    switch (*code++) {
      case 0: return top;
      case 1: *stack++ = top; top = *code++; break;
      case 2: top += *--stack; break;
      case 3: top *= *--stack; break;
      case 4: code -= top ? *code : -1; break;
      case 5: top = g(top); break;
    }
  }
}
"""


def compile_c(source: str, *flags: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "case.c").write_text(DECLARATIONS + source)
        return subprocess.run([os.environ["TESSERA"], "compile", "-O2", "--verify", "case.c", "-o", "-", *flags],
                              cwd=folder, capture_output=True, text=True)


class Passes(unittest.TestCase):
    def output(self, source: str, *flags: str) -> str:
        done = compile_c(source, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_each_does_its_job_unless_it_is_disabled(self) -> None:
        for case in CASES:
            with self.subTest(case.name):
                enabled = self.output(case.source, case.product)
                disabled = self.output(case.source, case.product, f"--disable-pass={case.name}")
                having, lacking = (enabled, disabled) if case.adds else (disabled, enabled)
                self.assertRegex(having, case.adds or case.removes)
                self.assertNotRegex(lacking, case.adds or case.removes)

    def test_a_misspelt_name_gets_the_list_and_each_on_it_has_a_case(self) -> None:
        for flag in ("--disable-pass", "--print-after"):
            done = compile_c("", "-S", f"{flag}=inlien")
            self.assertEqual(done.returncode, 2)
            self.assertIn("there is no pass 'inlien'", done.stderr)
            listed = done.stderr.split("the passes are ")[1].splitlines()[0].split(", ")
            self.assertLessEqual(set(listed), {case.name for case in CASES})

    def test_a_dispatch_loop_keeps_its_variables_in_registers(self) -> None:
        assembly = self.output(DISPATCH, "-S")
        self.assertIn("jmp *", assembly)
        self.assertNotRegex(assembly, r"\(%rsp")
        self.assertNotIn("movq %rsp, %rbp", assembly)

    def test_a_fast_path_has_no_frame(self) -> None:
        paths = re.split(r"\n\.L\w+:|\tj\w+ .*", self.output(FAST_PATH, "-S"))
        self.assertNotRegex(paths[0], "push|%rsp")
        self.assertTrue([path for path in paths if "\tret" in path and not re.search("pop|%rsp|leave", path)])

    def test_a_signed_sum_is_taken_to_fit_unless_overflow_wraps(self) -> None:
        source = "long f(int a) { return a + 1; }"
        self.assertRegex(self.output(source, "--emit=ir"), r"add\.i64\(sext")
        for flag in ("-fwrapv", "-fno-strict-overflow"):
            self.assertRegex(self.output(source, "--emit=ir", flag), r"sext\.i64\(add\.i32\(")

    def test_print_after_shows_the_function_at_that_point(self) -> None:
        printed = compile_c("int f(int a) { return a / 7; }", "-S", "--print-after=inline", "--print-after=division")
        self.assertRegex(printed.stderr, r"(?s)^; after inline\n.*div\.i32.*; after division\n.*mul\.")

    def test_the_time_report_names_the_passes_that_ran(self) -> None:
        report = compile_c(DISPATCH, "-S", "--time-report", "--disable-pass=rotate").stderr
        for name in ("ssa", "values", "hoist", "peephole"):
            self.assertRegex(report, rf"{name} +\d")
        self.assertNotIn("rotate", report)


if __name__ == "__main__":
    unittest.main()
