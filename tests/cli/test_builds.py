#!/usr/bin/env python3
"""What build systems ask of a C compiler."""

import os
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

from tool_test_case import ROOT, ToolTestCase

CC = Path(os.environ["TESSERA_BUILD"], "bin/tessera-cc")


class BuildTestCase(ToolTestCase):
    def cc(self, *words: str, given: str = "", status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([CC, *words], cwd=self.folder, input=given, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def status_of(self, program: str = "a.out") -> int:
        return subprocess.run([self.folder / program]).returncode

    def files(self) -> set[str]:
        return {path.name for path in self.folder.iterdir()}


class Dependencies(BuildTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("a $b#.h", '#pragma once\n#include <stddef.h>\n#include "inner.h"\n')
        self.write("inner.h", "")
        self.write("a.c", '#include "a $b#.h"\n#include "inner.h"\nint main(void) { return 0; }\n')

    def test_the_rule_names_each_header_once(self) -> None:
        self.assertEqual(self.cc("-MM", "a.c").stdout, "a.o: a.c \\\n a\\ $$b\\#.h \\\n inner.h\n")
        self.assertIn("stddef.h", self.cc("-M", "a.c").stdout)
        self.assertTrue(self.cc("-MM", "-MT", "$(x)", "-MQ$y", "a.c").stdout.startswith("$(x) $$y: a.c"))

    def test_the_file_lies_beside_the_object(self) -> None:
        (self.folder / "out").mkdir()
        self.cc("-MMD", "-MP", "-c", "a.c", "-o", "out/b.o")
        self.assertRegex((self.folder / "out/b.d").read_text(), r"(?s)^out/b\.o: a\.c .*\ninner\.h:\n$")
        for flags, name in (["-MD"], "a.d"), (["-MD", "-MFx.dep"], "x.dep"), (["-Wp,-MMD,.y.d"], ".y.d"):
            self.cc(*flags, "-c", "a.c")
            self.assertTrue((self.folder / name).read_text().startswith("a.o: a.c"))

    def test_a_faulty_source_gives_no_rule(self) -> None:
        self.cc("-MD", "-c", self.write("b.c", "int = 1;"), status=1)
        self.assertFalse({"b.d", "b.o"} & self.files())


class Inputs(BuildTestCase):
    def test_x_names_the_language_of_what_follows(self) -> None:
        self.write("f.txt", "int f(void) { return 5; }")
        self.cc("-c", self.write("g.c", "int g(void) { return 2; }"))
        self.cc("-xc", "-", "f.txt", "-x", "none", "g.o", given="int f(), g(); int main() { return f() * g(); }")
        self.assertEqual(self.status_of(), 10)
        self.assertIn("<stdin>:1:5: error", self.cc("-x", "c", "-c", "-", given="int = 1;", status=1).stderr)
        self.assertIn("42", self.cc("-E", "-DN=42", "-", given="N").stdout)
        self.assertIn("give -x", self.cc("-c", "-", status=2).stderr)

    def test_flags_come_from_files(self) -> None:
        self.write("more", "-o 'the program'\r\n")
        self.write("flags", '"-DN=3 + 4"\n@more a.c')
        self.write("a.c", "int main(void) { return N; }")
        self.cc("@flags")
        self.assertEqual(self.status_of("the program"), 7)
        self.assertIn("name itself", self.cc("@" + self.write("loop", "@loop"), status=2).stderr)

    def test_folders_are_searched_in_order(self) -> None:
        for name in "quote", "plain", "last":
            (self.folder / name).mkdir()
            self.write(f"{name}/a.h", name)
        self.write("last/stddef.h", "#error not this one")
        text = '#include "a.h"\n#include <a.h>\n#include <stddef.h>'
        flags = ["-E", "-P", "-idirafter", "last", "-Iplain", "-iquotequote", "-"]
        self.assertEqual(self.cc(*flags, given=text).stdout.split()[:2], ["quote", "plain"])
        self.assertIn("not this one", self.cc("-nostdinc", *flags, given=text, status=1).stderr)

    def test_assembly_with_macros_gets_the_macros(self) -> None:
        text = '.globl main\nmain: movl $(N), %eax\nret\n.section .note.GNU-stack,"",@progbits\n'
        self.cc("-DN=9", self.write("a.S", text))
        self.assertEqual(self.status_of(), 9)


class Flags(BuildTestCase):
    def test_questions_need_no_file(self) -> None:
        self.assertEqual(self.cc("-dumpmachine").stdout, "x86_64-linux-gnu\n")
        self.assertEqual(self.cc("--target=riscv64", "-dumpmachine").stdout, "riscv64-linux-gnu\n")
        self.assertEqual(self.cc("-dumpversion").stdout, "4.2.1\n")
        self.assertRegex(self.cc("-v").stderr, "(?s)tessera.*gcc")
        self.assertIn("libraries:", self.cc("-print-search-dirs").stdout)

    def test_warnings_become_errors_as_asked(self) -> None:
        name = self.write("a.c", "int main(void) { return undeclared(); }")
        for flags, status in [("-Wall -Wextra -Wno-such-thing", 0), ("-Werror", 1), ("-Werror -w", 0),
                              ("-Werror=implicit-function-declaration", 1), ("-Werror=int-conversion", 0),
                              ("-Werror -Wno-implicit-function-declaration", 0),
                              ("-Werror -Wno-error=implicit-function-declaration", 0)]:
            with self.subTest(flags=flags):
                self.cc("-fsyntax-only", *flags.split(), name, status=status)

    def test_a_shared_library_can_be_interposed(self) -> None:
        self.write("lib.c", "int n = 1; int one(void) { return 1; } int get(void) { return n + one(); }")
        self.write("a.c", "int n = 20; int one(void) { return 3; } int get(); int main() { return get(); }")
        self.cc("-O2", "-shared", "lib.c", "-o", "libget.so", "-Xlinker", "-soname=libget.so", "-z", "now")
        self.cc("a.c", "-L.", "-lget", "-Wl,-rpath,$ORIGIN")
        self.assertEqual(self.status_of(), 23)


class Output(BuildTestCase):
    def test_it_is_the_same_wherever_memory_lies_and_whatever_was_in_it(self) -> None:
        for source in sorted((ROOT / "tests/programs").glob("*/*")):
            if source.suffix == ".expected":
                continue
            command = [str(CC), "-O2", "-w", "-c", str(source), "-o", "-"]
            outputs = {subprocess.check_output(command, env={"MALLOC_PERTURB_": byte}) for byte in ("1", "200")}
            self.assertEqual(len(outputs), 1, source)


class Mishaps(BuildTestCase):
    def test_a_full_disk_leaves_the_old_output(self) -> None:
        def limit_files() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.write("a.o", "old")
        done = subprocess.run([CC, "-c", self.write("a.c", "char a[5000] = {1};")], cwd=self.folder,
                              capture_output=True, text=True, preexec_fn=limit_files)
        self.assertEqual((done.returncode, self.files()), (1, {"a.c", "a.o"}))
        self.assertIn("cannot write 'a.o'", done.stderr)
        self.assertEqual((self.folder / "a.o").read_text(), "old")

    def test_an_interrupted_linker_leaves_nothing(self) -> None:
        (self.folder / self.write("cc", "#!/bin/sh\necho half > a.out\nexec sleep 60\n")).chmod(0o755)
        self.write("a.c", "int main(void) { return 0; }")
        with subprocess.Popen([CC, "a.c"], cwd=self.folder, start_new_session=True, stderr=subprocess.DEVNULL,
                              env={"PATH": f"{self.folder}:/bin", "TMPDIR": str(self.folder)}) as compiler:
            while "a.out" not in self.files() and compiler.poll() is None:
                time.sleep(0.01)
            os.killpg(compiler.pid, signal.SIGTERM)
        self.assertEqual((compiler.returncode, self.files()), (-signal.SIGTERM, {"a.c", "cc"}))

    def test_a_crash_names_the_function_and_the_pass(self) -> None:
        # The dump fills its pipe, which holds the compiler still within the optimiser.
        name = self.write("a.c", f"void g(int); void long_one(void) {{ {'g(1);' * 30_000} }}")
        with subprocess.Popen([CC, "-O2", "-c", "--print-after=ssa", name], cwd=self.folder, text=True,
                              stderr=subprocess.PIPE) as compiler:
            assert compiler.stderr is not None
            compiler.stderr.read(1)
            compiler.send_signal(signal.SIGSEGV)
            self.assertRegex(compiler.stderr.read()[-200:], "internal error: function 'long_one', pass '.*': Segm")
        self.assertEqual(compiler.returncode, 70)


if __name__ == "__main__":
    unittest.main()
