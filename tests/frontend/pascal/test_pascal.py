#!/usr/bin/env python3
"""Pascal's messages, checks and files. The programs that run well are in tests/programs/pascal."""

import re
import unittest

from tool_test_case import ROOT, ToolTestCase

DECLARATIONS = ("program p(input, output); type colour = (red, green); link = ^integer; "
                "var i, j: integer; d: 0..9; c: colour; p: link; a: array [1..3] of char; s: set of 1..5; f: text; ")


class Messages(ToolTestCase):
    def refused(self, source: str, message: str, *flags: str) -> None:
        """A backquote stands before the token at fault."""
        with self.subTest(source=source):
            name = self.write("a.pas", source.replace("`", ""))
            errors = self.tessera("compile", "-c", *flags, name, status=1).stderr
            self.assertRegex(errors, rf"^a\.pas:1:{source.index('`') + 1}: error: {re.escape(message)}")
            self.assertFalse((self.folder / "a.o").exists())

    def test_faulty_statements(self) -> None:
        for statement, message in [
            ("i := 1 `j := 2", "expected ';' or 'end', not 'j'"),
            ("`wrteln", "'wrteln' is not declared; did you mean 'writeln'?"),
            ("i := `1.5", "expected "),
            ("c := red `+ 1", "'+' does not apply"),
            ("for i := 1 to 2 do `i := 3", "'i' cannot be changed in the loop that it controls"),
            ("case i of 1: ; `1: end", ""),
            ("goto `5", "label 5 is not declared"),
            ("i := `2147483648", "this number is too large for an integer"),
            ("`break", "'break' is not in a loop"),
            ("writeln(`'open)", "this string does not end in its line"),
        ]:
            self.refused(f"{DECLARATIONS}begin {statement} end.", message)

    def test_faulty_declarations(self) -> None:
        self.refused("var a, `a: integer; begin end.", "'a' is already declared in this block")
        self.refused("var s: set of `0..256; begin end.", "the members of a set must lie in 0..255")
        self.refused("var a: `array [integer] of real; begin end.", "this type would take 1 GB or more")
        self.refused("procedure `p; forward; begin end.", "'p' never gets its block")
        self.refused("label 1; begin goto `1; begin 1: end end.", "label 1 marks no statement that this 'goto'")

    def test_the_standard_has_no_extensions(self) -> None:
        for rest, message in [
            ("begin `// x\nend.", "ISO 7185 has no '//' comments"),
            ("x`_y: char; begin end.", "ISO 7185 has no '_' in names"),
            ("`const k = 1; begin end.", "ISO 7185 has no other order"),
            ("begin case i of 1: else `j := 1 end end.", "ISO 7185 has no 'else'"),
            ("begin `inc(i) end.", "'inc' is not declared"),
        ]:
            self.refused(DECLARATIONS + rest, message, "-std=iso7185")

    def test_each_faulty_statement_is_reported(self) -> None:
        name = self.write("a.pas", "begin\nx := 1;\nwriteln;\ny := 2\nend.")
        errors = self.tessera("compile", name, status=1).stderr
        self.assertEqual(re.findall(r"a\.pas:(\d)", errors), ["2", "4"])

    def test_nesting_has_a_limit_and_length_has_none(self) -> None:
        name = self.write("deep.pas", f"begin writeln({'(' * 1_000_000}")
        self.assertIn("nested more than 1000 deep", self.tessera("compile", name, status=1).stderr)
        name = self.write("long.pas", f"var i: integer; begin i := 1; writeln(i{' + i' * 20_000}:1) end.")
        self.assertEqual(self.tessera("run", name).stdout, "20001\n")


class Checks(ToolTestCase):
    def test_a_failure_names_its_line(self) -> None:
        for statement, cause in [
            ("a[i + 4] := 'x'", "the index is out of range"),
            ("d := i - 1", "the value is out of range"),
            ("for d := 5 to i + 10 do", "the value is out of range"),
            ("p^ := 1", "the pointer is nil"),
            ("new(p); dispose(p); p^ := 1", "the pointer is nil"),
            ("j := maxint + i + 1", "the integer overflows"),
            ("j := (i + 65536) * 65536", "the integer overflows"),
            ("j := (i - maxint - 1) div (i - 1)", "the integer overflows"),
            ("j := 1 div i", "division by zero"),
            ("writeln(1 / i)", "division by zero"),
            ("j := 1 mod (i - 1)", "division by zero or a negative number in 'mod'"),
            ("case i of 1, 2: end", "no case has this value"),
            ("c := green; c := succ(c)", "the value has no successor"),
            ("s := [i]", "a member of the set is out of range"),
            ("j := trunc(1e10 + i)", "the real is too large for an integer"),
            ("rewrite(f); reset(f); get(f)", "reading past the end of a file"),
        ]:
            name = self.write("a b.pas", f"{DECLARATIONS}\nbegin i := 0; p := nil; write('before');\n{statement}\nend.")
            for way in "-O0", "-O2":
                with self.subTest(statement=statement, way=way):
                    done = self.tessera("run", way, name, status=1)
                    self.assertEqual((done.stdout, done.stderr), ("before", f"a b.pas:3: error: {cause}\n"))

    def checks_in(self, statements: str, *flags: str) -> int:
        name = self.write("a.pas", f"var a: array [1..100] of integer; i, n: integer; begin read(n); {statements}; "
                                   "writeln(a[7]) end.")
        return self.tessera("compile", "--emit=ir", "-O2", *flags, name).stdout.count("call(@__pascal_fail")

    def test_needless_checks_are_removed(self) -> None:
        self.assertEqual(self.checks_in("for i := 2 to 100 do a[i] := a[i - 1] div 2"), 0)
        self.assertEqual(self.checks_in("if (n > 0) and (n < 100) then a[n + 1] := n * n"), 0)
        self.assertEqual(self.checks_in("i := 1; while i <= 100 do begin a[i] := n; i := i + 1 end"), 0)
        self.assertEqual(self.checks_in("for i := 2 to 101 do a[i] := n"), 1)

    def test_no_checks_leaves_none(self) -> None:
        self.assertEqual(self.checks_in("case a[n] * n div n of 1: a[n + 1] := 2 end", "-fno-checks"), 0)


class Files(ToolTestCase):
    COPY = """program copy(source, output, target); var source, target: text; n: integer;
              begin reset(source); rewrite(target);
              while not eof(source) do begin readln(source, n); writeln(target, 2 * n:1) end end."""

    def test_the_heading_takes_the_arguments_in_order(self) -> None:
        (self.folder / "in put").write_bytes(b"1\r\n20\r\n300")
        self.tessera("run", self.write("a.pas", self.COPY), "--", "in put", "out")
        self.assertEqual((self.folder / "out").read_text(), "2\n40\n600\n")

    def test_a_missing_file_is_named(self) -> None:
        name = self.write("a.pas", self.COPY)
        self.assertIn("'source' as argument 1", self.tessera("run", name, status=1).stderr)
        self.assertIn("a.pas:2: error: cannot open 'none'", self.tessera("run", name, "--", "none", status=1).stderr)

    def test_sources_as_people_save_them(self) -> None:
        (self.folder / "a.pas").write_bytes("\ufeffbegin // é\r\n\twriteln('é');\r\nhalt(3)\r\nend.".encode())
        self.assertEqual(self.tessera("run", "a.pas", status=3).stdout, "é\n")

    def test_c_is_linked_in_and_calls_back(self) -> None:
        self.write("c.c", "double apply(double f(double), int* n) { return f(++*n); }")
        self.write("a.pas", """var n: integer;
            function apply(function f(x: real): real; var n: integer): real; external;
            function half(x: real): real; begin half := x / 2 end;
            begin n := 4; write(apply(half, n):3:1); writeln(n:2) end.""")
        self.tessera("compile", "-c", "a.pas", "c.c")
        for files in ("a.o", "c.o"), ("--interpret", "a.pas", "c.c"), ("--target=pcode", "a.pas", "c.c"):
            self.assertEqual(self.tessera("run", *files).stdout, "2.5 5\n")


class Example(ToolTestCase):
    def test_the_stages_are_as_the_example_shows_them(self) -> None:
        folder = ROOT / "examples/pascal"
        self.write("sum.pas", (folder / "sum.pas").read_text())
        stages = re.findall(r"```\n\$ tessera (.*?)\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)
        self.assertEqual(len(stages), 6)
        for command, shown in stages:
            for excerpt in shown.split("...\n"):
                self.assertIn(excerpt, self.tessera(*command.split()).stdout)


if __name__ == "__main__":
    unittest.main()
