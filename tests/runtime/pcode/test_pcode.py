#!/usr/bin/env python3
"""Tests the P-code target and the P-machine through the command line."""

import os
import random
import re
import resource
import subprocess
import unittest
from pathlib import Path

from tool_test_case import ROOT, ToolTestCase

HERE = Path(__file__).resolve().parent
TOOL = Path(os.environ["TESSERA_BUILD"], "bin/tessera-pcode")
MAGIC = b"\x7fPCODE\r\n"
START = '.pcode 1\n.export main\nmain:\n enter 32\n signature "() -> (i32)"\n'
SEVEN = START + " push.i32 3\n push.i32 4\n add.i32\n move.i32 -> $16\n return\n"
HELLO = """
int printf(const char *, ...);
static const char *words[] = {"hello", "world"};
struct pair { int a; double b; };
static int first(struct pair p) { return p.a; }
int main(int count, char **given) {
  int (*get)(struct pair) = first;
  for (int i = 0; i < 2; ++i) printf("%s %s\\n", words[i], given[count - 1]);
  return get((struct pair){3, 4});
}
"""


class PcodeTestCase(ToolTestCase):
    def compile(self, *words: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
        return self.tessera("compile", "--target=pcode", *words, status=status)

    def run_on_pcode(self, *words: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
        return self.tessera("run", "--target=pcode", *words, status=status)

    def start(self, *words: str | Path) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(words, cwd=self.folder, capture_output=True, timeout=60)

    def contents(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()


class Programs(PcodeTestCase):
    def test_target_test_reaches_every_rule_and_runs_every_program(self) -> None:
        report = self.tessera("target", "test", "pcode").stdout
        self.assertIn("each listing assembles back to the same object", report)
        self.assertRegex(report, r"programs: +\d+ pass, 0 fail, 1 skipped\nrules: +(\d+) of \1 reached")

    def test_the_other_matchers_give_right_programs(self) -> None:
        for expected in sorted((ROOT / "tests/programs").rglob("*.expected")):
            if expected.stem == "thread_local":
                continue
            source = next(path for path in expected.parent.glob(f"{expected.stem}.*") if path != expected)
            for matcher in "dp", "munch":
                with self.subTest(source=source.name, matcher=matcher):
                    self.assertEqual(self.run_on_pcode(f"--matcher={matcher}", source).stdout, expected.read_text())

    def test_the_host_and_the_program_call_each_other(self) -> None:
        self.assertEqual(self.run_on_pcode(HERE / "host.c").stdout, (HERE / "host.expected").read_text())

    def test_library_calls_with_six_words_and_with_seven(self) -> None:
        self.tessera("compile", "-shared", "-fPIC", "-o", "libwords.so", self.write("words.c", """
            int six(int a, long b, int c, long d, int e, long f) { return a + 2*b + 4*c + 8*d + 16*e + 32*f; }
            long seven(int a, long b, int c, long d, int e, long f, int g) { return six(a, b, c, d, e, f) * g; }"""))
        main = self.write("a.c", """
            int six(int, long, int, long, int, long), printf(const char *, ...);
            long seven(int, long, int, long, int, long, int);
            int main(void) { printf("%ld %ld", (long)six(1, 2, 3, 4, 5, -6), seven(1, 2, 3, 4, 5, -6, 7)); }""")
        self.assertEqual(self.run_on_pcode(main, "libwords.so").stdout, "-63 -441")

    def test_a_library_call_from_the_smallest_frame(self) -> None:
        call = ' signature "() -> (i32)"\n call sched_yield\n add.i32 $-16, 7 -> $16\n return\n'
        self.run_on_pcode(self.write("a.s", START + call), status=7)

    def test_jumps_into_and_out_of_a_run(self) -> None:
        self.run_on_pcode(self.write("a.s", START + """
              move.i32 1 -> $-4
            again:
              add.i32 $-4, 2 -> $-4
              if.le.i32 $-4, 6, again
              if.eq.i32 $-4, 7, done
              move.i32 0 -> $-4
            done:
              move.i32 $-4 -> $16
              return
            """), status=7)

    def test_more_label_addresses_than_entrances(self) -> None:
        count = 2100
        table = "".join(f".address to{n}\n" for n in range(count))
        chain = "".join(f"to{n}:\n add.i32 $-4, {n} -> $-4\n jump_to [table+{8 * n + 8}]\n" for n in range(count))
        end = f"end:\n eq.i32 $-4, {sum(range(count))}\n add.i32 ^, 6 -> $16\n return\n"
        listing = f"{START} move.i32 0 -> $-4\n jump_to [table]\n{chain}{end}.data\ntable:\n{table}.address end\n"
        self.run_on_pcode(self.write("a.s", listing), status=7)

    def test_variadic_floats_of_each_width(self) -> None:
        source = self.write("a.tir", """tir 1
            function @sum(...) -> i32 {
              slot &list size(24) align(8)
              va_start(&list)
              %a = va_arg.f32(&list)
              %b = va_arg.f128(&list)
              ret ftoi.i32(add.f128(fext.f128(%a), %b))
            }
            function @main() -> i32 export {
              %sum = call(@sum, ..., f32(2.5), f128(39.5)) -> i32
              ret %sum
            }""")
        self.run_on_pcode(source, status=42)

    def test_stack_overflow_is_reported_within_a_gigabyte(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

        for body, place in [("return down(a, b) + 1;", "'down'"),
                            ("char big[500 << 20]; big[0] = 1; return big[0];", "'down'"),
                            ("for (;;) *(char *)__builtin_alloca(1 << 20) = 1;", "'alloca'"),
                            ("int two[2]; qsort(two, 2, 4, down); return 0;", "'down'")]:
            with self.subTest(body):
                self.compile(self.write("a.c", "#include <stdio.h>\n#include <stdlib.h>\n"
                                        f"int down(const void *a, const void *b) {{ {body} }}\n"
                                        'int main(void) { puts("start"); return down(0, 0); }'))
                done = subprocess.run([TOOL, "run", "a.out"], cwd=self.folder, capture_output=True, preexec_fn=limit)
                self.assertEqual((done.returncode, done.stdout), (1, b"start\n"))
                self.assertIn(f"error: stack overflow in {place}", done.stderr.decode())

    def test_trace_shows_each_instruction_and_the_stack(self) -> None:
        trace = self.run_on_pcode("--trace", self.write("a.s", SEVEN), status=7).stderr
        self.assertEqual(re.sub(" +", " ", trace), "main push.i32 3 |\nmain push.i32 4 | 3\nmain add.i32 | 3 4\n"
                         "main move.i32 -> $16 | 7\nmain return |\n")
        self.assertIn("--target=pcode", self.tessera("run", "--trace", self.write("a.c", HELLO), status=2).stderr)


class Linking(PcodeTestCase):
    def test_a_program_runs_from_its_file_and_by_itself(self) -> None:
        self.compile(self.write("a b.c", HELLO), "-o", "a b.pcode")
        self.assertEqual(self.tessera("run", "a b.pcode", "--", "x", status=3).stdout, "hello x\nworld x\n")
        self.assertEqual(self.start("./a b.pcode", "--trace").stdout, b"hello --trace\nworld --trace\n")

    def test_archives_weak_symbols_and_internal_names(self) -> None:
        self.compile("-c", self.write("used.c", "static int n = 20; int f(void) { return n; }"),
                     self.write("a_member_that_nothing_needs.c", "int lost(void); int g(void) { return lost(); }"))
        self.assertEqual(self.start("ar", "rcs", "libtwo.a", "a_member_that_nothing_needs.o", "used.o").returncode, 0)
        main = self.write("main.c", "static int n = 1; int f(void); __attribute__((weak)) int h(void) { return 9; }\n"
                                    "int main(void) { return n + f() + h(); }")
        self.run_on_pcode(main, "libtwo.a", status=30)
        self.run_on_pcode(main, self.write("strong.c", "int h(void) { return 100; }"), "-L.", "-ltwo", status=121)

    def test_a_shared_library_of_the_host(self) -> None:
        self.tessera("compile", "-shared", "-fPIC", "-o", "libtwice.so",
                     self.write("twice.c", "int twice(int (*f)(int)) { return f(f(1)); }"))
        main = self.write("a.c", "int twice(int (*)(int)); int f(int n) { return 5 * n; }\n"
                                 "int main() { return twice(f); }")
        self.run_on_pcode(main, "-L.", "-ltwice", status=25)
        self.run_on_pcode(main, "libtwice.so", status=25)

    def test_a_failed_link_names_its_cause_and_writes_nothing(self) -> None:
        main = self.write("main.c", "int f(void); int main(void) { return f(); }")
        other = self.write("f.c", "int f(void) { return 0; }")
        self.tessera("compile", "-c", other)
        for words, message in [([main], "undefined reference to 'f'"), ([other], "undefined reference to 'main'"),
                               ([main, other, other], "'f' is defined more than once"),
                               ([main, "f.o"], "'f.o' is not a P-code file"),
                               ([main, other, "-shared"], "'-shared' is not supported")]:
            self.assertIn(message, self.compile(*words, status=1).stderr)
            self.assertFalse((self.folder / "a.out").exists())


class Files(PcodeTestCase):
    def test_a_listing_assembles_back_to_the_same_code(self) -> None:
        self.compile(self.write("a.c", HELLO), "-lm", "-o", "direct.pcode")
        self.compile("-S", "a.c")
        untidy = b"\xef\xbb\xbf" + self.contents("a.s").replace(b"\n", b" ; \xc3\xa9\r\n").rstrip()
        (self.folder / "untidy.s").write_bytes(untidy)
        (self.folder / "listed.s").write_bytes(self.start(TOOL, "list", "direct.pcode").stdout)
        for words in ("a.s", "-lm"), ("untidy.s", "-lm"), ("listed.s",):
            self.compile(*words, "-o", "again.pcode")
            self.assertEqual(self.contents("again.pcode"), self.contents("direct.pcode"), words)

    def test_mistakes_in_a_listing_are_located(self) -> None:
        for text, line, message in [
                ("main:\n", 1, "a listing starts with '.pcode 1'"),
                (".pcode 2\n", 1, "P-code of version 2"),
                (START + " frob\n", 6, "no instruction or directive 'frob'"),
                (START + " push.i32 [$8\n", 6, "expected ']'"),
                (START + " add.i32 1\n", 6, "takes 2 operands, not 1"),
                (START + " add.i32 1, 2\n", 6, "operand 1 of 'add.i32' cannot have this form"),
                (START + " add.i32\n", 6, "takes 2 cells from a stack of 0"),
                (START + " push.i32 1\n return\n", 7, "the stack must be empty"),
                (START + " push.i32 1\n" * 129, 134, "more than 128 cells"),
                (START + " jump away\n", 6, "'away' is no label in this function"),
                (START + "main:\n", 6, "'main' is defined more than once"),
                (START + " fence\n", 6, "runs past the end"),
                (START + ' signature "(i7) -> ()"\n', 6, "is no signature"),
                (START + " return\n.data\nd:\n.bytes 256\n", 9, "expected a number from 0 to 255")]:
            with self.subTest(message):
                report = self.compile("-c", self.write("a.s", text), status=1).stderr
                self.assertRegex(report, rf"^a.s:{line}:\d+: error: .*{re.escape(message)}")

    def test_damage_is_named(self) -> None:
        self.compile("-c", self.write("a.s", SEVEN))
        good = self.contents("a.o")
        code = len(MAGIC) + 3
        for damaged, message in [(b"", "is not a P-code file"),
                                 (good[:-4], "ends too soon"),
                                 (good + b"\0", "bytes follow its end"),
                                 (MAGIC + b"\2" + good[len(MAGIC) + 1:], "version 2, and this Tessera reads version 1"),
                                 (good[:code] + b"\xff\x7f" + good[code + 1:], "an opcode is out of range"),
                                 (good[:code + 2] + b"\x09" + good[code + 3:], "a symbol's number is out of range")]:
            (self.folder / "a.pcode").write_bytes(damaged)
            self.assertIn(message, self.tessera("run", "a.pcode", status=1).stderr)

    def test_no_damage_crashes_the_loader(self) -> None:
        # Damaged code may do anything once it runs, so it is loaded beside a `main` that calls none of it.
        self.compile("-c", self.write("a.s", SEVEN), self.write("b.c", HELLO.replace("main", "other")))
        self.assertEqual(self.start(TOOL, "link", "-c", "a.o", "b.o", "-o", "both.o").returncode, 0)
        good = self.contents("both.o")
        chance = random.Random(1)
        statuses = set()
        for at in range(len(self.contents("a.o")), len(good)):
            for damaged in good[:at], good[:at] + bytes([chance.randrange(256)]) + good[at + 1:]:
                (self.folder / "a.pcode").write_bytes(damaged)
                done = self.start(TOOL, "run", "a.pcode")
                self.assertEqual(done.returncode, 1 if done.stderr else 7, (at, done.stderr))
                statuses.add(done.returncode)
        self.assertEqual(statuses, {1, 7})


if __name__ == "__main__":
    unittest.main()
