#!/usr/bin/env python3
import re
import unittest

from tool_test_case import NEXT_LINE, TOY, ToolTestCase

# A line to add to the toy machine, with a backquote before the place that the message must point at.
FIRST_MISTAKES = [
    ('d:gpr: `mull(a:gpr, b:gpr) asm "mul {d}, {a}, {b}"', "error", "did you mean 'mul'?"),
    ('d:gpr: `NEG(a:gpr) asm "neg {d}, {a}"', "error", "did you mean 'neg'?"),
    ('d:gpr: neg(a:`grp) asm "neg {d}, {a}"', "error", "no nonterminal named 'grp'; did you mean 'gpr'?"),
    ('d:gpr: neg.`i31(a:gpr) asm "neg {d}, {a}"', "error", "no type named 'i31'; did you mean 'i32'?"),
    ('d:gpr: neg(a:gpr) `cots 2 asm "neg {d}, {a}"', "error", "'cots' is not a keyword; did you mean 'cost'?"),
    ('d:gpr: neg(a:gpr) clobber `r8 asm "neg {d}, {a}"', "error", "no register named 'r8'"),
    ('d:gpr: neg(const k) if `fit_signed(k, 8) asm "li {d}, -{k}"', "error", "did you mean 'fits_signed'?"),
    ('d:gpr: neg(p:addr) asm "neg {d}, {p.`ofset}"', "error", "no field 'ofset'; did you mean 'offset'?"),
    ("`big_endain = 1", "error", "did you mean 'big_endian'?"),
    ('gpr: neg(a:gpr) asm "neg {`d}, {a}"', "error", "'d' is not an operand, a parameter"),
    ('d:gpr: neg(gpr) asm "neg {d}, {`gpr}"', "error", "name the operand, as in 'a:gpr'"),
    ('d:gpr: neg(k:`const) asm "li {d}, -{k}"', "error", "a leaf takes it after, as in 'const k'"),
    ('d:gpr: neg(`reg) asm "neg {d}"', "error", "the name of a class matches its registers"),
    ('d:gpr: `neg(a:gpr, b:gpr) asm "neg {d}, {a}"', "error", "'neg' takes 1 operand, not 2"),
    ('d:gpr: `store(p:addr, a:gpr) asm "st {a}, {p}"', "error", "this 'store' gives something else"),
    ('d:gpr: neg(a:gpr) asm "neg {d}, {a}"`;', "error", "needs no ';' at its end"),
    ('d:gpr: neg(a:gpr) `"neg {d}, {a}"', "error", "assembly text follows 'asm'"),
    ("d:gpr: neg(a:gpr) asm `'neg {d}, {a}'", "error", "between double quotes"),
    ("addr: symbol s `-> Address()", "error", "an action follows '=>'"),
    ('d:gpr: neg(a:gpr) asm "neg {d}, {a}" `cost 2', "error", "clauses stand between a rule's pattern and its action"),
    ("`// the end", "error", "a comment starts with '#'"),
    ('d:gpr: neg(a:gpr) if a `> 0 asm "neg {d}, {a}"', "error", "only the values of 'const' leaves"),
    ('`d:gpr: neg(a:gpr) asm "neg %0, %1"', "warning", "does not name its operand 'd', which a string writes as {d}"),
    ('`d:gpr: neg(a:gpr) asm "neg {d}"', "warning", "does not name its operand 'a'"),
    ('`gpr: neg(a:gpr) asm "neg {a}"', "warning", "does not name its result"),
    ('`d:gpr: neg(a:gpr) early d fix d r1 fix a r1 asm "neg"', "error",
     "'a' may need r1 for its value while 'd' overwrites it"),
    ('`d:gpr: neg(a:gpr) clobber r1 r2 r3 r4 r5 r6 asm "neg {d}, {a}"', "error", "needs 1 of class 'gpr' at once"),
    ('operand count  count: n:gpr fix n r1  `d:gpr: shl(a:gpr, count) fix a r1 asm "sll {d}"', "error",
     "'a' may need r1 for its value while 'count' also needs it"),
    ('`d:gpr: mul(a:gpr, const k) if k > 5 && k < 3 asm "muli {d}, {a}, {k}"', "warning", "meet its guard"),
    ('`d:gpr: neg(const.i8 k) if k > 200 asm "li {d}, -{k}"', "warning", "can never win"),
    ('`d:gpr: neg(a:gpr) if 0 asm "neg {d}, {a}"', "warning", "its guard never holds"),
    ('`d:gpr: mul.i32(a:gpr, const k) cost 4 asm "muli {d}, {a}, {k}"', "warning",
     "it costs 4, and the rule at m.mdesc:22 costs 3"),
    ('`d:gpr: sub.i32(a:gpr, b:gpr) cost 2 asm "subu {d}, {a}, {b}"', "warning", "costs 2 and is preferred"),
    ('`d:gpr: not(load(p:addr)) asm "ldn {d}, {p}"', "warning", "not.i8 falls back on other operators"),
    ('`addr: sub(b:gpr, const 1) cost 9 => Address(base = b, offset = -1)', "warning", "can never win"),
    ("operand `imm: integer  imm: const k => k", "warning", "'imm' is unreachable"),
    ('operand `imm: integer  d:gpr: neg(k:imm) asm "li {d}, -{k}"', "warning", "no tree can be 'imm'"),
    ("operand x: Address  `x: p:addr => p  addr: p:x => p", "warning", "a cycle that costs nothing: x: addr: x"),
    ("operator `push(1)", "error", "no rule covers 'push'"),
]


class CheckTest(ToolTestCase):
    def gap_of(self, description: str) -> str:
        found = re.search(r"^m.mdesc:\d+:\d+: error: no rules cover ([^;\n]*)",
                          self.tessera("check", description, status=1).stderr, re.MULTILINE)
        assert found
        # Another matcher than the one that found it agrees.
        self.assertIn("No cover", self.tessera("explain", description, found[1], status=1).stdout)
        return found[1]

    def test_a_whole_description_has_no_findings(self) -> None:
        done = self.tessera("check", "--strict", self.write("m.mdesc", TOY))
        self.assertIn("Every well-typed tree has a cover.", done.stdout)
        self.assertRegex(done.stdout, r"on a wider type:\n  add.{i8,i16} ")
        self.assertRegex(done.stdout, r"on branches:\n  select")
        self.assertEqual(self.tessera("check", "--strict", "--quiet", "x86_64").stdout, "")

    def test_each_first_mistake_is_located_and_named(self) -> None:
        for line, severity, cause in FIRST_MISTAKES:
            with self.subTest(line):
                self.write("m.mdesc", TOY + line.replace("`", "") + "\n")
                first = self.tessera("check", "--strict", "m.mdesc", status=1).stderr.partition("\n")[0]
                self.assertRegex(first, rf"^m.mdesc:{NEXT_LINE}:{line.index('`') + 1}: {severity}: ")
                self.assertIn(cause, first)

    def test_a_missing_machine_line_is_named(self) -> None:
        done = self.tessera("check", self.write("m.mdesc", "reg32: add(reg32, reg32)"), status=1)
        self.assertIn("need a line 'machine NAME'", done.stderr)

    def test_warnings_alone_succeed(self) -> None:
        self.assertIn("warning", self.tessera("check", self.write("m.mdesc", TOY + "operand unused")).stderr)

    def test_a_missing_operator_is_a_gap(self) -> None:
        self.assertEqual(self.gap_of(self.edited(TOY, '(xor, "xor")', "")), "xor.i32(reg.i32 v0, reg.i32 v1)")
        self.assertEqual(self.gap_of(self.edited(TOY, "stmt: trap", "#")), "trap")

    def test_a_guard_leaves_a_gap(self) -> None:
        guarded = self.edited(TOY, "const k  asm", "const k  if k != 70000  asm")
        self.assertEqual(self.gap_of(guarded), "const.i32 70000")

    def test_a_gap_can_lie_in_a_combination(self) -> None:
        rules = 'stmt: branch(ne(a:gpr, b:gpr))  asm "bne {a}, {b}, {target}" #'
        self.assertRegex(self.gap_of(self.edited(TOY, "stmt: branch(c:gpr)", rules)), r"^branch\(eq.i32\(")

    def test_guards_that_share_the_work_leave_no_gap(self) -> None:
        rules = 'd:gpr: const k  if k < 0  asm "lin {d}, {k}"  d:gpr: const k  if k >= 0  asm'
        self.tessera("check", "--strict", self.edited(TOY, "d:gpr: const k  asm", rules))

    def test_moves_and_spills_must_be_plain(self) -> None:
        done = self.tessera("check", self.edited(TOY, "d:gpr: copy", "#"), status=1)
        self.assertIn("moves between registers need one rule for copy.i8", done.stderr)
        done = self.tessera("check", self.edited(TOY, "load(p:addr)", "load(p:addr) clobber r1"), status=1)
        self.assertIn("m.mdesc:15:1: error: spills need one rule for load.i8(slot", done.stderr)

    def test_a_burg_grammar_has_only_uncovered_terminals_as_gaps(self) -> None:
        grammar = "%term A=1 B=2 C=3\n%%\nx: A = 1;\nx: B(B(x)) = 2;\nx: C = 3;\nx: A = 4 (1);\n"
        self.assertIn("g.brg:6:1: warning: this rule can never win",
                      self.tessera("check", self.write("g.brg", grammar)).stderr)
        done = self.tessera("check", self.edited(grammar, "x: C = 3;", "", "g.brg"), status=1)
        self.assertIn("g.brg:1:15: error: no rule covers 'C'", done.stderr)


if __name__ == "__main__":
    unittest.main()
