#!/usr/bin/env python3
"""Lox's messages, limits and collector. The programs that run well are in tests/programs/lox."""

import os
import unittest
from unittest import mock

from tool_test_case import ROOT, ToolTestCase

REJECTED = 65
FAILED = 70
MODES = ["-O0", "-O2", "--interpret", "--target=pcode"]


class Messages(ToolTestCase):
    def errors_of(self, source: str) -> list[str]:
        errors = self.tessera("compile", self.write("a.lox", source), status=REJECTED).stderr
        self.assertFalse((self.folder / "a.out").exists())
        return errors.splitlines()

    def test_each_faulty_declaration_gets_one_message(self) -> None:
        faults = [
            ("print 1 2 3;", " at '2': Expect ';' after value."),
            ("1 + a = 2;", " at '=': Invalid assignment target."),
            ("var 1;", " at '1': Expect variable name."),
            ("print # 1;", ": Unexpected character."),
            ("return;", " at 'return': Can't return from top-level code."),
            ("print this;", " at 'this': Can't use 'this' outside of a class."),
            ("super.a;", " at 'super': Can't use 'super' outside of a class."),
            ("class A { f() { super.f(); } }", " at 'super': Can't use 'super' in a class with no superclass."),
            ("class B { init() { return 1; } }", " at 'return': Can't return a value from an initializer."),
            ("{ var a; var a; }", " at 'a': Already a variable with this name in this scope."),
            ("{ var a = a; }", " at 'a': Can't read local variable in its own initializer."),
            (f"f({'0, ' * 255}1);", " at '1': Can't have more than 255 arguments."),
            ("class C < C {}", " at 'C': A class can't inherit from itself."),
            ("print (", " at end: Expect expression."),
        ]
        self.assertEqual(self.errors_of("\n".join(source for source, _ in faults)),
                         [f"[line {line}] Error{message}" for line, (_, message) in enumerate(faults, 1)])
        self.assertEqual(self.errors_of('print "a\nb'), ["[line 2] Error: Unterminated string."])

    def test_limits(self) -> None:
        for source, message in [("(" * 100_000, "Can't nest more than 1000 deep."),
                                ("fun f() {" * 100_000, "Can't nest more than 1000 deep."),
                                ("a" + ".b" * 100_000, "Can't chain more than 5000 calls and properties.")]:
            self.assertTrue(self.errors_of(source)[0].endswith(message))


class Running(ToolTestCase):
    def test_a_chain_of_operators_has_no_limit(self) -> None:
        text = f"var a = 1; print a{' + a' * 50_000}; if (a{' and a' * 50_000}) print nil{' or nil' * 50_000} or 2;"
        self.assertEqual(self.tessera("run", "-O0", self.write("a.lox", text)).stdout, "50001\n2\n")

    def failure_of(self, source: str, *flags: str) -> list[str]:
        return self.tessera("run", *flags, self.write("a.lox", source), status=FAILED).stderr.splitlines()

    def test_errors(self) -> None:
        for source, message in [
            ("-nil;", "Operand must be a number."),
            ("1 < true;", "Operands must be numbers."),
            ('"a" + 1;', "Operands must be two numbers or two strings."),
            ('"a" + nil;', "Operands must be two numbers or two strings."),
            ("a = 1; var a = 2;", "Undefined variable 'a'."),
            ("f(); fun f() {}", "Undefined variable 'f'."),
            ("1.a;", "Only instances have properties."),
            ('"a".b = 1;', "Only instances have fields."),
            ("class A { f() {} } A.f();", "Only instances have methods."),
            ("class A { f() {} } class B {} B().f();", "Undefined property 'f'."),
            ('"a"();', "Can only call functions and classes."),
            ("fun f(a) {} f();", "Expected 1 arguments but got 0."),
            ("class A {} A(1);", "Expected 0 arguments but got 1."),
            ("class A < clock {}", "Superclass must be a class."),
        ]:
            with self.subTest(source=source):
                self.assertEqual(self.failure_of(source, "--interpret"), [message, "[line 1] in script"])

    def test_a_trace_has_each_call(self) -> None:
        source = "fun f(x) { return -x; }\nclass A { init() {\nf(nil); } }\nfun g(make) { make(); }\ng(A);"
        for mode in MODES:
            self.assertEqual(self.failure_of(source, mode), [
                "Operand must be a number.", "[line 1] in f()", "[line 3] in init()", "[line 4] in g()",
                "[line 5] in script"])

    def test_deep_recursion_works_and_endless_recursion_fails(self) -> None:
        name = self.write("a.lox", "fun f(n) { if (n == 0) return 0; return 1 + f(n - 1); }\nprint f(30000);\nf(-1);")
        for mode in MODES:
            done = self.tessera("run", mode, name, status=FAILED)
            self.assertEqual(done.stdout, "30000\n")
            self.assertRegex(done.stderr, r"^Stack overflow\.\n(.*f\(\)\n){32}.* more calls .*\n(.*\n){31}.*script\n$")

    def test_large_frames_overflow_in_the_same_way(self) -> None:
        source = "class A { f(a) { this.f(a); print a" + ".b" * 300 + "; } }\nA().f(nil);"
        for mode in MODES:
            self.assertEqual(self.failure_of(source, mode)[0], "Stack overflow.")

    def test_a_collection_at_every_allocation_loses_nothing(self) -> None:
        program = ROOT / "tests/programs/lox/language.lox"
        expected = program.with_suffix(".expected").read_text()
        letters = [chr(ord("a") + number % 26) * (1 + number // 26) for number in range(100)]
        many_roots = "{" + "".join(f'var v{text} = "{text}" + "!";' for text in letters)
        many_roots += "".join(f"print v{text};" for text in letters) + "}"
        with mock.patch.dict(os.environ, TESSERA_LOX_STRESS_GC="1"):
            for mode in ("-O0", "-O2"):
                self.assertEqual(self.tessera("run", mode, program).stdout, expected)
            output = self.tessera("run", self.write("a.lox", many_roots)).stdout
        self.assertEqual(output.split(), [text + "!" for text in letters])

    def test_line_ends_and_a_byte_order_mark_change_nothing(self) -> None:
        name = self.write("a b.lox", '\ufeffprint "é\r\n" == "é\n"; // no last newline')
        self.assertEqual(self.tessera("run", "--interpret", name).stdout, "true\n")

    def test_listings(self) -> None:
        name = self.write("a.lox", "print -a.b;")
        self.assertEqual(self.tessera("compile", "--emit=tokens", name).stdout.split()[1::2],
                         ["print", "-", "a", ".", "b", ";"])
        self.assertEqual(self.tessera("compile", "--emit=tree", name).stdout,
                         "block\n  print\n    unary -\n      property b\n        variable a\n")


if __name__ == "__main__":
    unittest.main()
