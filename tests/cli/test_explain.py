#!/usr/bin/env python3
import re
import unittest
from xml.etree import ElementTree

from tool_test_case import NEXT_LINE, TOY, ToolTestCase

SOURCE = "int other(void) { return 1; }\nvoid bump(int* p, long i) { p[i] += STEP; }\n"


class ExplainTest(ToolTestCase):
    def why_not(self, rule: str, tree: str) -> str:
        return self.tessera("explain", self.write("m.mdesc", TOY + rule), tree, "--why-not", str(NEXT_LINE)).stdout

    def test_a_tree_needs_no_build(self) -> None:
        text = self.tessera("explain", self.write("m.mdesc", TOY), "load(add(p, 8))").stdout
        self.assertEqual(re.sub(r"r[1-6]", "rN", text), """\
The tree, with the cost of each nonterminal:
  #4 load.i32          gpr=1 addr=1
    #3 add.i32         gpr=1 addr=0
      #1 reg.i32 p     gpr=0 addr=0
      #2 const.i32 8   gpr=1 addr=1
Cover, of cost 1:
  #4 gpr: load(p:addr)             cost 1   m.mdesc:15
    #3 addr: add(b:gpr, const k)   cost 0   m.mdesc:9
      #1 gpr: reg                  cost 0   m.mdesc:4
Instructions:
  ld4 rN, 8(rN)
""")

    def test_a_function_of_a_source_file(self) -> None:
        text = self.tessera("explain", "-D", "STEP=3", self.write("a.c", SOURCE), "bump").stdout
        self.assertRegex(text, r"stmt: store\(p:addr, add\(load\(p\), const k\)\) .* targets/x86_64/x86_64.mdesc:\d+")
        self.assertIn("Instructions:\n  addl $3, 0(%rdi,%rsi,4)\n", text)
        self.assertNotIn("other", text)
        self.assertIn("did you mean 'bump'?", self.tessera("explain", "-DSTEP", "a.c", "bumq", status=1).stderr)

    def test_why_not_names_the_node(self) -> None:
        text = self.why_not('d:gpr: add(a:gpr, mul(b:gpr, c:gpr)) asm "madd {d}, {a}, {b}, {c}"', "add(a, sub(b, c))")
        self.assertIn("at #5 (add.i32): #4 (sub.i32) is not mul.{i8,i16,i32}", text)

    def test_why_not_names_the_guard(self) -> None:
        rule = 'd:gpr: and(a:gpr, const k) if k >= 0 && fits_signed(k + 1, 12) asm "andi {d}, {a}, {k}"'
        self.assertIn("the guard 'fits_signed(k + 1, 12)' fails on #1 (const.i32 5000)",
                      self.why_not(rule, "and(5000, a)"))
        self.assertIn("'a' stands for both #1 (reg.i32 x) and #2 (reg.i32 y), which differ",
                      self.why_not('d:gpr: mul(a:gpr, a) asm "sqr {d}, {a}"', "mul(x, y)"))

    def test_why_not_names_the_rival(self) -> None:
        rule = 'd:gpr: add(a:gpr, const k) cost {} asm "addi {{d}}, {{a}}, {{k}}"'
        self.assertIn("it matches at cost 2, but 'gpr: p:addr' at m.mdesc:13 costs 1",
                      self.why_not(rule.format(2), "add(a, 1)"))
        self.assertIn("takes this node with 'addr: add(b:gpr, const k)' at m.mdesc:9",
                      self.why_not(rule.format(1), "load(add(a, 1))"))
        self.assertIn("it is chosen", self.why_not(rule.format(1), "add(a, 1)"))
        self.assertIn("fits no node", self.why_not(rule.format(1), "sub(a, 1)"))

    def test_mistakes_in_a_tree_are_located(self) -> None:
        for tree, message in (("add(a, mull(b, c))", "tree:1:8: error: there is no operator named 'mull'; did you"),
                              ("add(a.i32, b.f64)", "tree:1:1: error: 'add' does not exist for these types"),
                              ("add(a, b", "tree:1:9: error: expected ')'")):
            self.assertIn(message, self.tessera("explain", tree, status=1).stderr)
        self.assertIn("no rule starts on line 1", self.tessera("explain", "neg(a)", "--why-not=1", status=2).stderr)

    def test_a_picture_keeps_text_as_text(self) -> None:
        description = self.edited(TOY, '"ld{size}', '"<b>&amp;\\"\\\\N{size}')
        self.tessera("explain", description, "load(add(p, 8))", "--format=svg", "-o", "a.svg")
        text = "\n".join(ElementTree.parse(self.folder / "a.svg").getroot().itertext())
        self.assertIn('<b>&amp;"\\N4 r', text)
        self.assertIn("addr: add(b:gpr, const k)", text)


if __name__ == "__main__":
    unittest.main()
