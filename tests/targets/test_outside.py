#!/usr/bin/env python3
"""Installs the build in $TESSERA_BUILD, and builds the scaffold and examples/mips32 against that."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

GREETING = """
#include <stdint.h>
int putchar(int);
void *memset(void *to, int byte, __SIZE_TYPE__ size) { return putchar('!'), to; }
int main(int count, char **arguments) {
  int64_t wide = INT64_C(1) << 40;
  putchar(wide * count / 3.0 > 7e11 ? arguments[1][0] : '?');
  memset(&wide, 0, count);
  return 7;
}
"""


class OutsideTest(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="tessera test ")))
        cls.call("cmake", "--install", os.environ["TESSERA_BUILD"], "--prefix", "prefix")
        cls.tessera("target", "new", "tiny")
        for source, build in ((Path("tiny"), "tiny/build"), (ROOT / "examples/mips32", "mips")):
            cls.call("cmake", "-GNinja", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={cls.folder / 'prefix'}",
                     "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror")
            cls.call("cmake", "--build", build)
        (cls.folder / "greeting.c").write_text(GREETING)

    @classmethod
    def call(cls, *command: str | Path, status: int = 0, path: str = os.environ["PATH"]) -> str:
        done = subprocess.run(command, cwd=cls.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              env={**os.environ, "PATH": path})
        assert done.returncode == status, f"{command} exits with {done.returncode}:\n{done.stdout}"
        return done.stdout

    @classmethod
    def tessera(cls, *words: str | Path, status: int = 0, path: str = os.environ["PATH"]) -> str:
        return cls.call(cls.folder / "prefix/bin/tessera", *words, status=status, path=path)

    def test_each_passes_its_checks(self) -> None:
        for target, least in (("tiny/build", 28), ("mips/libtessera_mips32.so", 35)):
            self.assertIn("No class holds i64", self.tessera("check", "--strict", target))
            report = self.tessera("target", "test", target)
            self.assertRegex(report, r"rules: +(\d+) of \1 reached")
            self.assertGreaterEqual(int(re.findall(r"programs: +(\d+) pass, 0 fail", report)[0]), least)

    def test_mips_calls_agree_with_gcc(self) -> None:
        compiler = shlex.join([str(self.folder / "prefix/bin/tessera-cc"), "--target=mips"])
        self.call(ROOT / "scripts/random_signatures.py", compiler, "--rounds=1", "--runner=qemu-mips",
                  "--peer=mips-linux-gnu-gcc -static -Wno-packed-bitfield-compat")

    def test_a_program_needs_no_library(self) -> None:
        self.assertEqual(self.tessera("run", "--target=tiny/build", "greeting.c", "--", "hi", status=7), "h!")
        for stage, file in (("-S", "greeting.s"), ("-c", "greeting.o")):
            self.tessera("compile", "--target=tiny/build", stage, "greeting.c")
            self.assertEqual(self.tessera("run", "--target=tiny/build", file, "--", "o", status=7), "o!")

    def test_an_edit_needs_a_build(self) -> None:
        description = self.folder / "tiny/tiny.mdesc"
        text = description.read_text()
        self.addCleanup(self.call, "cmake", "--build", "tiny/build")
        self.addCleanup(description.write_text, text)
        linker = '"-o{output}", "-L{folder}", "{inputs}", "-nostdlib"'
        description.write_text(text.replace('(sub, "sub")', '(sub, "add")').replace('"-nostdlib"', linker))
        self.assertIn("run 'cmake --build", self.tessera("target", "list", "tiny/build", status=1))

        self.call("cmake", "--build", "tiny/build")
        summary = self.tessera("target", "list", "tiny/build")
        self.assertIn(f"-oOUTPUT -L{self.folder}/tiny FILE... -nostdlib\n", summary)
        self.assertRegex(self.tessera("target", "test", "--fail-fast", "tiny/build", status=1),
                         r"tiny.mdesc:\d+: error: this rule fails(.|\n)*sub\.i")

    def test_what_is_no_target_is_refused(self) -> None:
        library = (self.folder / "mips/libtessera_mips32.so").read_bytes()
        (self.folder / "old.so").write_bytes(re.sub(rb"(tessera_target_entry_).", rb"\1x", library))
        (self.folder / "foreign.so").write_text("\x7fELF")
        for path, message in (("old.so", "another version"), ("foreign.so", "not a target"),
                              ("tiny", "holds no built target"), ("absent.so", "absent.so")):
            self.assertIn(message, self.tessera("compile", f"--target={path}", "greeting.c", status=1))

    def test_new_refuses_bad_names_and_overwrites_nothing(self) -> None:
        self.assertIn("exists already", self.tessera("target", "new", "tiny", status=1))
        for name in ("my-cpu", "6502", "class", "codegen", "x86_64"):
            self.tessera("target", "new", name, status=2)
            self.assertFalse((self.folder / name).exists())

    def test_a_missing_tool_names_its_package(self) -> None:
        for target, package in (("mips", "gcc-mips-linux-gnu"), ("riscv64", "gcc-riscv64-linux-gnu")):
            for command in (["run", f"--target={target}", "greeting.c"], ["target", "test", target]):
                self.assertIn(f"install the package {package}", self.tessera(*command, status=1, path="/absent"))

    def test_missing_headers_name_their_package(self) -> None:
        text = (ROOT / "targets/riscv64/riscv64.mdesc").read_text()
        (self.folder / "bare.mdesc").write_text(text.replace("/usr/riscv64-linux-gnu/include", "/absent"))
        report = self.tessera("compile", "--target=bare.mdesc", ROOT / "examples/mandelbrot.c", status=1)
        self.assertIn("install the package libc6-dev-riscv64-cross", report)


if __name__ == "__main__":
    unittest.main()
