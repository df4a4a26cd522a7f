#!/usr/bin/env python3
"""Tests `tessera target` on x86-64 as it is, and with mistakes planted in it. The program is in $TESSERA."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

Result = subprocess.CompletedProcess[str]

DESCRIPTION = (Path(__file__).parents[2] / "targets/x86_64/x86_64.mdesc").read_text()


class TargetTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="tessera test ")))
        self.temporary = self.enterContext(tempfile.TemporaryDirectory())

    def tearDown(self) -> None:
        self.assertEqual(os.listdir(self.temporary), [], "temporary files are left behind")

    def target(self, *words: str, status: int) -> Result:
        done = subprocess.run([os.environ["TESSERA"], "target", *words], cwd=self.folder, capture_output=True,
                              text=True, env={**os.environ, "TMPDIR": self.temporary})
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def report_on(self, old: str, new: str, *flags: str) -> str:
        self.assertEqual(DESCRIPTION.count(old), 1)
        (self.folder / "x86_64.mdesc").write_text(DESCRIPTION.replace(old, new))
        return self.target("test", "--fail-fast", *flags, "x86_64.mdesc", status=1).stderr

    def assert_blames(self, report: str, rule: str, severity: str = "error") -> None:
        line = DESCRIPTION.count("\n", 0, DESCRIPTION.index(rule)) + 1
        self.assertIn(str(line), re.findall(rf"^x86_64.mdesc:(\d+): {severity}", report, re.MULTILINE), report)

    def test_every_rule_is_reached_and_passes(self) -> None:
        done = self.target("test", "x86_64", status=0)
        self.assertRegex(done.stdout, r"rules: +(\d+) of \1 reached")
        self.assertRegex(done.stdout, r"peephole: +(\d+) of \1 rules reached")
        self.assertRegex(done.stdout, r"programs: +\d\d+ pass, 0 fail, 0 skipped")
        self.assertIn("the same as the assembler's", done.stdout)
        self.assertIn("testing rules: 100%\n", done.stderr)

    def test_a_wrong_value_is_shown_with_its_inputs(self) -> None:
        report = self.report_on('(xor, "xor", 6)', '(xor, "or", 1)')
        self.assert_blames(report, "d:gpr: op(a:gpr, b:rm)     cost 3")
        self.assertRegex(report, r"tree +xor\.i(.|\n)*> or[bwlq] (.|\n)*inputs +\$a(.|\n)*expected +-?\d.*\n +actual")

    def test_a_wrong_peephole_rule_fails_a_program(self) -> None:
        report = self.report_on("if is_in(m, r) && r.size == 4 &&", "if m.mode == DIRECT && m.base == r &&")
        self.assertRegex(report, r"error: (with the peephole pass|at -O2), (line|the program dies)")

    def test_a_missing_clobber(self) -> None:
        report = self.report_on("fix a rax  clobber rax rdx\n", "fix a rax  clobber rax\n")
        self.assert_blames(report, "cond: umul_overflows")

    def test_bytes_that_differ_from_the_text(self) -> None:
        report = self.report_on("bytes(3, 0xF0AE0F)", "bytes(3, 0xE8AE0F)")
        self.assert_blames(report, "stmt: fence")
        self.assertRegex(report, r"bytes are +lfence\n.* +mfence")

    def test_text_that_the_assembler_refuses(self) -> None:
        report = self.report_on('"cmov{', '"move_if{')
        self.assert_blames(report, "d:gpr: select")
        self.assertIn("no such instruction", report)

    def test_a_crash_is_pinned_on_its_rule(self) -> None:
        report = self.report_on('asm "mfence"    enc bytes(3, 0xF0AE0F)', 'asm "ud2" enc bytes(2, 0x0B0F)')
        self.assert_blames(report, "stmt: fence")
        self.assertIn("dies of signal 4", report)

    def test_a_missing_rule_is_the_fault_of_no_other(self) -> None:
        report = self.report_on("stmt: store(p:addr, a:xmm)", "stmt: store.f128(p:addr, a:xmm)")
        self.assertRegex(report, r"x86_64.mdesc: error: a tree cannot be compiled\n.*\n.*no rule for store")
        self.assertEqual(report.count("error:"), 1)

    def test_a_rule_of_the_harness_gives_one_error(self) -> None:
        report = self.report_on('(shr, "shr", 5)', '(shr, "shl", 4)')
        self.assertEqual(report.count("error:"), 1)
        self.assert_blames(report, "d:gpr: op(a:gpr, const k)  cost 3  tie d a  role writes  => shift", "note")

    def test_the_runner_gets_its_words_and_a_time_limit(self) -> None:
        done = self.target("test", "--timeout=1", "--runner", "sh -c 'echo \"$0\" >&2; exec sleep 9' a\\ b", "x86_64",
                           status=1)
        self.assertRegex(done.stderr, r"does not end within 1 s:\n +a b\n")
        self.assertIn("cannot start 'no emulator'",
                      self.target("test", "--runner='no emulator'", "x86_64", status=1).stderr)

    def test_list_and_wrong_calls(self) -> None:
        self.assertRegex(self.target("list", status=0).stdout, r"x86_64 \(default\)\n(.*\n)*  writes +assembly and obj")
        self.assertIn("--runner", self.target("test", "--help", status=0).stdout)
        for words in ((), ("mend",), ("test",), ("test", "vax"), ("list", "all"), ("test", "--runner='a", "x86_64")):
            self.target(*words, status=2)


if __name__ == "__main__":
    unittest.main()
