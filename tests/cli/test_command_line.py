#!/usr/bin/env python3
"""Tests an installed Tessera as its users call it. The build folder is in $TESSERA_BUILD."""

import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

Result = subprocess.CompletedProcess[str]

HELLO = '#include <stddef.h>\n#include <stdio.h>\nint main(void) { printf("%zu\\n", sizeof(size_t)); }\n'


class CommandLineTest(unittest.TestCase):
    programs: Path

    @classmethod
    def setUpClass(cls) -> None:
        prefix = cls.enterClassContext(tempfile.TemporaryDirectory(prefix="tessera prefix "))
        subprocess.run(["cmake", "--install", os.environ["TESSERA_BUILD"], "--prefix", prefix], check=True,
                       capture_output=True)
        cls.programs = Path(prefix, "bin")

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="tessera test ")))
        self.temporary = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("hello.c", HELLO)

    def tearDown(self) -> None:
        self.assertEqual(os.listdir(self.temporary), [], "temporary files are left behind")

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def call(self, *words: str | Path, status: int = 0) -> Result:
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, input="typed\n",
                              env={**os.environ, "TMPDIR": str(self.temporary)})
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def tessera(self, *words: str, status: int = 0) -> Result:
        return self.call(self.programs / "tessera", *words, status=status)

    def cc(self, *words: str, status: int = 0) -> Result:
        return self.call(self.programs / "tessera-cc", *words, status=status)

    def assert_files(self, *names: str) -> None:
        self.assertCountEqual(os.listdir(self.folder), names)

    def test_help_and_version(self) -> None:
        self.assertIn("compile", self.tessera("--help").stdout)
        for command, flag in (("compile", "--emit"), ("run", "--interpret"), ("gen", "--matcher")):
            self.assertIn(flag, self.tessera(command, "--help").stdout)
        self.assertRegex(self.cc("--version").stdout, r"^tessera \d+\.\d+\.\d+\n$")

    def test_each_stage_feeds_the_next(self) -> None:
        self.cc("-E", "hello.c", "-o", "a.i")
        self.cc("--emit=ir", "a.i", "-ob.tir")
        self.cc("-S", "b.tir")
        self.cc("-c", "b.s")
        self.tessera("compile", "b.o")
        self.assertEqual(self.call("./a.out").stdout, "8\n")
        self.assert_files("hello.c", "a.i", "b.tir", "b.s", "b.o", "a.out")

    def test_early_stages_go_to_the_standard_output(self) -> None:
        self.write("a.c", "int answer = 42;")
        self.assertIn("a.c:1:14\tnumber\t42\n", self.cc("--emit=tokens", "a.c").stdout)
        self.assertIn("answer", self.cc("--emit", "tree", "a.c").stdout)
        self.assertIn("answer:", self.cc("-S", "a.c", "-o", "-").stdout)
        self.assertIn("total", self.cc("-fsyntax-only", "--time-report", "a.c").stderr)
        self.assert_files("hello.c", "a.c")

    def test_preprocessor_flags_in_gccs_forms(self) -> None:
        self.write("in c/a.h", "A B C(1) __STDC_VERSION__ __STRICT_ANSI__")
        self.write("first.h", "first")
        self.write("a.c", "#include <a.h>")
        for include in (["-I", "in c"], ["-Iin c"], ["-isystem", "in c"]):
            done = self.cc("-E", "-P", *include, "-DA=x=-1", "-D", "B", "-UB", "-DC(x)=x x", "-std=c99",
                           "-include", "first.h", "a.c")
            self.assertEqual(done.stdout, "first\nx=-1 B 1 1 199901L 1\n")

    def test_flags_that_change_no_meaning_give_the_same_object(self) -> None:
        self.cc("-c", "hello.c")
        self.cc("-O", "-O2", "-Os", "-g", "-ggdb3", "-W", "-Wall", "-Wno-unused", "-pedantic", "-pipe", "-m64",
                "-fno-strict-aliasing", "--target=x86_64", "--matcher=dp", "-g0", "hello.c", "-c", "-o", "other.o")
        self.assertEqual((self.folder / "hello.o").read_bytes(), (self.folder / "other.o").read_bytes())

    def test_wrong_calls_exit_with_2(self) -> None:
        for words, message in [
            ("", "no input file"),
            ("hello.c -o", "argument for option '-o' is missing"),
            ("hello.c --bogus", "--bogus"),
            ("hello.c -funsigned-char", "'-funsigned-char' is not supported"),
            ("hello.c -m32", "'-m32' is not supported"),
            ("hello.c -std=c++17", "-std= takes one of"),
            ("hello.c --target=vax", "the targets are x86_64"),
            ("hello.c notes.txt", "cannot tell the language of 'notes.txt'"),
            ("-c hello.c hello.c -o both.o", "-o names one file"),
            ("hello.c -o ./hello.c", "would overwrite the input"),
        ]:
            with self.subTest(words):
                self.assertIn(message, self.cc(*words.split(), status=2).stderr)
        self.assertIn("no command 'build'", self.tessera("build", status=2).stderr)
        self.assert_files("hello.c")
        self.assertEqual((self.folder / "hello.c").read_text(), HELLO)

    def test_faulty_input_exits_with_1_and_leaves_no_output(self) -> None:
        self.write("a.c", "int a = ;")
        self.write("b.tir", "tir 1\nnonsense")
        self.write("c.c", "void absent(void); int main(void) { absent(); }")
        self.assertRegex(self.cc("a.c", "b.tir", status=1).stderr, r"(?s)^a\.c:1:9: error: .*\nb\.tir:2:1: error: ")
        self.assertIn("cannot read 'none.c'", self.cc("-c", "none.c", status=1).stderr)
        self.assertIn("cannot write", self.cc("-c", "hello.c", "-o", "none/a.o", status=1).stderr)
        self.assertIn("absent", self.cc("c.c", status=1).stderr)
        self.assert_files("hello.c", "a.c", "b.tir", "c.c")

    def test_w_silences_warnings(self) -> None:
        self.write("a.c", "#warning mind this\n")
        self.assertIn("a.c:1:2: warning: #warning mind this", self.cc("-c", "a.c").stderr)
        self.assertEqual(self.cc("-c", "-w", "a.c").stderr, "")

    def test_libraries_keep_their_order(self) -> None:
        self.write("seven.c", "int base = 7; int seven(void) { return base; }")
        self.write("main.c", "int seven(void); int main(void) { return seven(); }")
        self.cc("-c", "seven.c")
        self.call("ar", "rcs", "libstatic.a", "seven.o")
        self.tessera("run", "main.c", "-L", ".", "-lstatic", status=7)
        self.assertIn("seven", self.cc("-L.", "-lstatic", "main.c", status=1).stderr)

        self.cc("-shared", "-fPIC", "seven.c", "-o", "libshared.so")
        self.tessera("run", "main.c", "-L.", "-l", "shared", f"-Wl,-rpath,{self.folder}", status=7)
        self.tessera("run", "--interpret", "main.c", "-L.", "-lshared", status=7)

    def test_the_interpreter_exchanges_aggregates_with_a_library(self) -> None:
        here = Path(__file__).resolve().parent
        self.call("cc", "-shared", "-fPIC", "-DLIBRARY", here / "aggregates.c", "-o", "libaggregates.so")
        done = self.tessera("run", "--interpret", str(here / "aggregates.c"), "-L.", "-laggregates")
        self.assertEqual(done.stdout, "13 kinds agree\n")

    def test_run_hands_on_arguments_input_and_status(self) -> None:
        self.write("a;b.c", "#include <stdio.h>\nint more(void);\nint main(int count, char **words) {\n"
                   'printf("%s|%s|%c", words[1], words[2], getchar()); return count + more(); }')
        self.write("more.tir", "tir 1\nfunction @more() -> i32 export { ret 40 }")
        for mode in ("--verify", "--interpret"):
            done = self.tessera("run", mode, "a;b.c", "more.tir", "--", "-c", "$HOME *", status=43)
            self.assertEqual(done.stdout, "-c|$HOME *|t")

    def test_run_shows_how_a_program_died(self) -> None:
        self.write("a.c", "int main(int count, char **words) {\n  return 7 / (count - 1);\n}")
        self.tessera("run", "a.c", status=-signal.SIGFPE)
        self.assertRegex(self.tessera("run", "--interpret", "a.c", status=1).stderr,
                         r"in function 'main' at a\.c:2:\d+: div\.i32\(7, 0\) has no defined result")

    def test_gen_writes_either_matcher(self) -> None:
        description = str(next(Path(__file__).resolve().parents[2].glob("targets/*/*.mdesc")))
        self.tessera("gen", description, "-o", "tables.hpp")
        self.assertNotEqual(self.tessera("gen", "--matcher=dp", description).stdout,
                            (self.folder / "tables.hpp").read_text())
        self.write("bad.mdesc", "?")
        self.assertIn("bad.mdesc:1:1: error", self.tessera("gen", "bad.mdesc", "-o", "bad.hpp", status=1).stderr)
        self.assert_files("hello.c", "tables.hpp", "bad.mdesc")

    def test_the_examples_run(self) -> None:
        examples = Path(__file__).resolve().parents[2] / "examples"
        self.assertIn("@@@@@@@@", self.tessera("run", str(examples / "mandelbrot.c")).stdout)
        self.assertEqual(self.tessera("run", str(examples / "gcd.tir")).stdout, "gcd(1071, 462) = 21 = 21\n")


if __name__ == "__main__":
    unittest.main()
