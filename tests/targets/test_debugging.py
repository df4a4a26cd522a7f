#!/usr/bin/env python3
"""Unwind tables and line tables, as libgcc, readelf and gdb read them."""

import itertools
import re
import subprocess
import unittest
from bisect import bisect_left
from pathlib import Path

from tool_test_case import ToolTestCase

MACHINES = ["x86_64", "aarch64", "riscv64"]
LEVELS = ["-O0", "-O2"]
SOURCES = Path(__file__).resolve().parent / "debugging"
FRAMES = SOURCES / "frames.c"
KEPT = "10 11 12 13 14 15 8 4 2 0.5\n"

Row = tuple[int, str]

C = """\
int total;
static void add(int x) {
  total += x;
  if (x > 5)
    total = 0;
}
int main(void) {
  for (int i = 1; i < 3; i++) {
    add(i);
    total *= 2;
  }
  return total - 8;
}
"""

PASCAL = """\
program sums(output);
var total: integer;
procedure outer(n: integer);
  var i: integer;
  procedure add(x: integer);
  begin
    total := total + x;
    if x > 5 then
      total := 0
  end;
begin
  for i := 1 to n do begin
    add(i);
    total := total * 2
  end
end;
begin
  outer(2);
  writeln(total)
end.
"""

LOX = """\
fun show(x) {
  print x;
  print x + 1;
}
show(1);
print 3;
"""

QBE = """\
dbgfile "other.ha"
export function w $main() {
@start
  dbgloc 7, 2
  %a =w call $getpid()
  dbgloc 9
  ret 0
}
"""

TIR = """\
tir 1
source "other.x"
import @getpid
function @main() -> i32 export section(".text.other") {
  at 0, 7, 2
  %0 = call(@getpid) -> i32
  at 0, 9, 0
  ret 0
}
"""


class Debugging(ToolTestCase):
    def output(self, *words: str | Path) -> str:
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, timeout=60)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def gdb(self, *commands: str) -> str:
        words = [word for command in commands for word in ["-ex", command]]
        return self.output("gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", *words, "a.out")

    def assert_session(self, text: str, lines: list[int], backtrace: list[tuple[str, int]]) -> None:
        self.assertEqual([int(line) for line in re.findall(r"^(\d+)\t", text, re.MULTILINE)], lines, text)
        frames = re.findall(r"^#\d+ +(?:0x\w+ in )?(\S+) \(\) at .*:(\d+)$", text, re.MULTILINE)
        self.assertEqual([(name, int(line)) for name, line in frames], backtrace, text)

    def test_gdb_in_c(self) -> None:
        self.write("a b.c", C)
        for stage, made in [("-c", "a b.o"), ("-S", "a b.s")]:
            with self.subTest(stage=stage):
                self.tessera("compile", "-g", stage, "a b.c")
                self.tessera("compile", made)
                text = self.gdb("break 'a b.c':3", "run", "bt", "print (int)total", *["next"] * 5, "step",
                                "print (int)total", "continue")
                self.assert_session(text, [3, 4, 6, 10, 8, 9, 3], [("add", 3), ("main", 9)])
                self.assertEqual(re.findall(r"^\$\d = (\d+)", text, re.MULTILINE), ["0", "2"])
                self.assertIn("exited normally", text)

    def test_gdb_in_pascal(self) -> None:
        self.tessera("compile", "-g", self.write("sums.pas", PASCAL))
        text = self.gdb("break sums.pas:7", "run", "bt", "delete", *["next"] * 10)
        self.assert_session(text, [7, 8, 10, 14, 12, 13, 14, 12, 16, 19, 20],
                            [("sums.outer.add", 7), ("sums.outer", 13), ("main", 18)])

    def test_gdb_in_lox(self) -> None:
        self.tessera("compile", "-g", self.write("a.lox", LOX))
        text = self.gdb("break a.lox:2", "run", "bt", "next")
        self.assert_session(text, [2, 3], [("show.1", 2), ("main", 5)])

    def line_rows(self, path: str) -> list[Row]:
        text = self.output("readelf", "--wide", "--debug-dump=decodedline", path)
        rows = re.findall(r"^(\S.*?) +(\d+) +(0x\w+|0)\b", text, re.MULTILINE)
        return [(int(address, 16), f"{file}:{line}") for file, line, address in rows]

    def frame_rows(self, path: str) -> list[Row]:
        text = self.output("readelf", "--wide", "--debug-dump=frames-interp", path)
        rows = re.findall(r"^(?!0{16})([0-9a-f]{16}) (.*)", text, re.MULTILINE)
        return [(int(address, 16), rules) for address, rules in rows]

    def tables(self, machine: str, path: str) -> list[list[Row]]:
        """An assembler may pad and branch in other ways, so a place is the count of real instructions before it."""
        listing = self.output(f"{machine}-linux-gnu-objdump", "-d", "-j.text", "--no-show-raw-insn", path)
        starts = [int(address, 16) for address in re.findall(r"^ +(\w+):\t(?!.*nop|xchg)", listing, re.MULTILINE)]
        return [sorted((bisect_left(starts, address), text) for address, text in rows)
                for rows in [self.line_rows(path), self.frame_rows(path)]]

    def test_positions_in_ir(self) -> None:
        for name, text, source in [("a.ssa", QBE, "other.ha"), ("a.tir", TIR, "other.x")]:
            with self.subTest(name=name):
                self.tessera("compile", "-c", self.write(name, text))
                self.assertEqual({place for _, place in self.line_rows("a.o")}, {f"{source}:7", f"{source}:9"})

    def test_paths_stay_text(self) -> None:
        name = self.write('ä "b\\;.c', C)
        for stage, made in [("-c", "a.o"), ("-S", "a.s")]:
            self.tessera("compile", "-gdwarf-4", stage, name, "-o", made)
            self.tessera("compile", made)
            self.assertRegex(self.gdb("info line main"), f'Line [78] of "{re.escape(name)}"')

    def test_objects_and_assembly_agree_and_the_code_is_the_same(self) -> None:
        source = self.write("frames.c", FRAMES.read_text())
        for machine, level in itertools.product(MACHINES, LEVELS):
            with self.subTest(machine=machine, level=level):
                cc = ["compile", f"--target={machine}", level, "-fPIC"]
                for stage, made in [("-c", "a.o"), ("-S", "a.s")]:
                    self.tessera(*cc, "-g", stage, source, "-o", made)
                    self.tessera(*cc, "-shared", "-nostdlib", "-Wl,-Ttext=0x10000", made, "-o", f"{made}.so")
                for ours, theirs in zip(self.tables(machine, "a.o.so"), self.tables(machine, "a.s.so")):
                    self.assertGreater(len(ours), 30)
                    self.assertEqual(ours, theirs)
                self.tessera(*cc, "-c", source, "-o", "plain.o")
                code = ["readelf", "--hex-dump=.text"]
                self.assertEqual(self.output(*code, "a.o"), self.output(*code, "plain.o"))

    def test_unwinding_restores_the_registers(self) -> None:
        for machine in MACHINES:
            runner = [] if machine == "x86_64" else [f"qemu-{machine}", "-L", f"/usr/{machine}-linux-gnu"]
            compiler = ["g++", "-xc++"] if machine == "x86_64" else [f"{machine}-linux-gnu-gcc", "-fexceptions"]
            self.output(*compiler, "-O2", "-c", SOURCES / "unwinder.c")
            for level in LEVELS:
                with self.subTest(machine=machine, level=level):
                    self.tessera("compile", f"--target={machine}", level, "-fexceptions", "-c", FRAMES)
                    self.output(compiler[0], "frames.o", "unwinder.o")
                    self.assertEqual(self.output(*runner, "./a.out"), KEPT)

    def test_each_instruction_can_be_unwound(self) -> None:
        self.output("gcc", "-O2", "-c", SOURCES / "stepper.c")
        for level in LEVELS:
            with self.subTest(level=level):
                self.tessera("compile", level, FRAMES, "stepper.o")
                steps, faults = map(int, self.output("./a.out").split())
                self.assertGreater(steps, 1000)
                self.assertEqual(faults, 0)


if __name__ == "__main__":
    unittest.main()
