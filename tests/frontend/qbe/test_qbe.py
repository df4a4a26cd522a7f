#!/usr/bin/env python3
"""The messages about faulty IL, and tessera-qbe. The programs that run well are in tests/programs/qbe."""

import os
import random
import re
import subprocess
import unittest
from pathlib import Path

from tool_test_case import ROOT, ToolTestCase

HELLO = ('data $s = { b "hello", b 0 }\n'
         "export function w $main() {\n@start\n\tcall $puts(l $s) # greet\n\tret 0\n}\n")


class QbeTestCase(ToolTestCase):
    def qbe(self, *words: str, given: str = "", statuses: tuple[int, ...] = (0,)) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([Path(os.environ["TESSERA_BUILD"], "bin/tessera-qbe"), *words], cwd=self.folder,
                              input=given, capture_output=True, text=True)
        self.assertIn(done.returncode, statuses, done.stderr + given)
        return done


class Messages(QbeTestCase):
    def refused(self, source: str, message: str) -> None:
        """A backquote stands before the token at fault, and a semicolon for a newline."""
        with self.subTest(source=source):
            lines = source[:source.index("`")].split(";")
            errors = self.qbe("-o", "a.s", given=source.replace("`", "").replace(";", "\n"), statuses=(1,)).stderr
            self.assertRegex(errors, rf"^-:{len(lines)}:{len(lines[-1]) + 1}: error: {re.escape(message)}")
            self.assertFalse((self.folder / "a.s").exists())

    def test_faulty_bodies(self) -> None:
        for body, message in [
            ("%x =w `ad 1, 2", "'ad' is no instruction or keyword"),
            ("%x =w add 1 `2", "expected the end of the line, not an integer"),
            ("%x =w `add 1", "'add' has too few operands"),
            ("%x =w neg 1, `2", "'neg' has too many operands"),
            ("%x =`d and 1, 2", "the result of 'and' has the type w or l, not 'd'"),
            ("%x =w `storew 1, 2", "'storew' has no result"),
            ("`add 1, 2", "the result of 'add' needs a temporary"),
            ("%x =l add `%a, 1", "'%a' has the type w, not l"),
            ("%x =w add `%y, 1", "'%y' is never assigned"),
            ("`%a =s copy 0", "'%a' has another type"),
            ("%x =w copy `@start", "expected a value"),
            ("jmp `@nowhere;@b", "'@nowhere' is not defined"),
            ("jmp `@start;@b", "nothing can jump to the first block"),
            ("`@start", "'@start' is defined twice"),
            ("hlt;`%x =w copy 1", "expected a label"),
            ("ret `1;@b", "this function has no return type"),
            ("%x =w `phi @start 1", "a phi must stand at the head"),
            ("@b;@c;%x =w phi `@start 1", "'@start' does not lead to this block"),
            ("@b;%x =w phi @start 1, `@start 2", "the phi names '@start' twice"),
            ("jnz %a, @b, @c;@b;@c;%x =w `phi @b 1", "the phi lacks a value"),
            ("blit 0, 0, `%a", "expected a number"),
            ("%x =l alloc4 `-1", "expected a size"),
            ("`vastart 0", "'vastart' needs a function with '...'"),
            ("call $g(env 1, `env 2)", "there can be only one 'env'"),
            ("call $g(`:t 1)", "the type ':t' is not defined"),
            ("%x =l copy thread `$f", "'$f' stands with 'thread' here"),
            ("`dbgloc 1", "no 'dbgfile'"),
        ]:
            self.refused(f"function $f(w %a) {{;@start;{body};ret;}}", message)

    def test_faulty_definitions(self) -> None:
        for source, message in [
            ("function $f() {;@start;`}", "the last block does not end with a jump"),
            ("function $f() {;@start;ret;`", "expected a label, an instruction or '}', not the end of the file"),
            ("function $f(..., `w %a) {;@start;ret;}", "no parameter can follow '...'"),
            ("`thread function $f() {;@start;ret;}", "only data can be 'thread'"),
            ("export `type :t = { w }", "expected 'function' or 'data'"),
            ("`}", "expected a definition"),
            ("data $d = { b 1 } data `$d = { b 2 }", "'$d' is defined twice"),
            ('data $d = { b `"open }', "this string does not end"),
            ('data $d = { w `"text" }', "a string needs a field of type 'b'"),
            ("data $d = { w `$d }", "an address needs a field of type 'l'"),
            ("data $d = { l `18446744073709551616 }", "this number does not fit"),
            ("data $d = { z `-1 }", "'$d' would take 2 GB or more"),
            ("data $d = align `3 { b 1 }", "an alignment is a power of two"),
            ("data $d = { b 1 `? }", "stray character '?'"),
            ('section "s" `"ax" data $d = { b 1 }', "this definition's section can have only"),
            ("type :t = { `8 }", "an opaque type needs an 'align'"),
            ("type :t = { l 1000000 } type :u = { `:t 1000000 }", "':u' would take 2 GB or more"),
        ]:
            self.refused(source, message)

    def test_damaged_programs_are_compiled_or_refused(self) -> None:
        chance = random.Random(1)
        for source in sorted((ROOT / "tests/programs/qbe").glob("*.ssa")):
            words = re.findall(r"[%@$:]?[\w.]+\s*|.\s*", source.read_text())
            for _ in range(100):
                damaged = list(words)
                at = chance.randrange(len(words))
                damaged[at] = chance.choice([word for word in words if word[0] == words[at][0]] + [""])
                self.qbe(chance.choice(["-O0", "-O2"]), given="".join(damaged), statuses=(0, 1))


class CommandLine(QbeTestCase):
    def test_it_is_a_filter_that_optimises(self) -> None:
        self.assertEqual(self.tessera("run", self.write("a.s", self.qbe(given=HELLO).stdout)).stdout, "hello\n")
        product = "export function w $f(w %a) {\n@s\n%b =w sub %a, %a\nret %b\n}"
        self.assertNotIn("sub", self.qbe(given=product).stdout)
        self.assertIn("sub", self.qbe("-O0", given=product).stdout)

    def test_files_make_one_output(self) -> None:
        data, code = HELLO.split("\n", 1)
        self.qbe("-c", "-oa.o", self.write("a b.ssa", "\ufeff" + code.replace("\n", "\r\n")), "-", given=data)
        self.assertEqual(self.tessera("run", "a.o").stdout, "hello\n")

    def test_targets_have_the_names_of_qbe(self) -> None:
        self.assertEqual(self.qbe("-t?").stdout, "amd64_sysv\n")
        for target, call in [("amd64_sysv", "call puts@PLT"), ("arm64", "bl puts"), ("rv64", "call puts@plt")]:
            self.assertIn(call, self.qbe("-t", target, given=HELLO).stdout)

    def test_wrong_calls(self) -> None:
        self.write("a.ssa", HELLO)
        self.assertIn("Usage: tessera-qbe", self.qbe("-h").stdout)
        for words, message in [("-t arm64_apple", "Linux and ELF"), ("-t vax", "no target 'vax'"), ("-Ox", "-O takes"),
                               ("-o a.ssa", "would overwrite"), ("-dP", "unrecognised")]:
            self.assertIn(message, self.qbe(*words.split(), "a.ssa", statuses=(2,)).stderr)

    def test_linkage_and_positions_reach_the_ir(self) -> None:
        text = self.tessera("compile", "--emit=ir", self.write("a.ssa", """
            export thread data $t = { w 1 }
            common data $c = { z 8 }
            section ".init_array" "aw" data $i = { l $f }
            dbgfile "a.src"
            function $f() {
            @start
                dbgloc 12, 5
                storew 2, thread $t
                ret
            }""")).stdout
        for line in ["@t data export thread_local", "@c data weak", '@i data section(".init_array")', 'source "a.src"',
                     "at 0, 12, 5"]:
            self.assertIn(line, text)


if __name__ == "__main__":
    unittest.main()
