"""What the tests of the tools for descriptions share. The build folder is in $TESSERA_BUILD."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
X86_64 = (ROOT / "targets/x86_64/x86_64.mdesc").read_text()

# Whole, and without a finding. What the tests add starts on line NEXT_LINE.
TOY = """\
machine toy
pointer = i32
registers r0..r7
class gpr (i8 i16 i32) = r1..r6
record Address(base: register, offset) asm "{offset}({base})"
operand addr: Address
addr: b:gpr  => Address(base = b)
addr: slot s  => Address(base = frame, offset = s)
addr: add(b:gpr, const k)  if fits_signed(k, 12)  => Address(base = b, offset = k)
d:gpr: const k  asm "li {d}, {k}"
d:gpr: symbol s  asm "la {d}, {s}"
d:gpr: import s  asm "la {d}, {s}"
d:gpr: p:addr  asm "lea {d}, {p}"
d:gpr: copy(a:gpr)  asm "mv {d}, {a}"
d:gpr: load(p:addr)  asm "ld{size} {d}, {p}"
stmt: store(p:addr, a:gpr)  asm "st{size} {a}, {p}"
table Unary (op, name) = (sext, "sx") (zext, "zx") (trunc, "tr")
for Unary { d:gpr: op(a:gpr)  asm "{name}{source_size} {d}, {a}" }
table Binary (op, name) = (add, "add") (sub, "sub") (mul, "mul") (div, "div") (rem, "rem") (udiv, "divu")
  (urem, "remu") (and, "and") (or, "or") (xor, "xor") (shl, "sll") (shr, "srl") (sar, "sra")
  (eq, "seq") (ne, "sne") (lt, "slt") (le, "sle") (ult, "sltu") (ule, "sleu")
for Binary { d:gpr: op.i32(a:gpr, b:gpr)  cost 2  asm "{name} {d}, {a}, {b}" }
stmt: branch(c:gpr)  asm "bnez {c}, {target}"
stmt: jump  asm "j {target}"
stmt: jump_indirect(a:gpr)  asm "jr {a}"
stmt: call(a:gpr)  asm "jalr {a}"
stmt: ret  asm "ret"
stmt: trap  asm "break"
"""
NEXT_LINE = TOY.count("\n") + 1


class ToolTestCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="tessera test ")))

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def edited(self, text: str, old: str, new: str, name: str = "m.mdesc") -> str:
        self.assertIn(old, text)
        return self.write(name, text.replace(old, new))

    def tessera(self, *words: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([Path(os.environ["TESSERA_BUILD"], "bin/tessera"), *words], cwd=self.folder,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done
