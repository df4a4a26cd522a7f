#!/usr/bin/env python3
"""Compiles what `tessera gen` writes for other people's trees, as they would. TESSERA_BUILD is the build folder."""

import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parents[1] / "examples/matcher"
TESSERA = str(Path(os.environ["TESSERA_BUILD"]).resolve() / "bin/tessera")
STRICT = ("-Wall", "-Wextra", "-pedantic", "-Werror")
POINTER_STATES = "-DSTATE_TYPE=void*"
GRAMMAR = (HERE / "interface.brg").read_text()

# For interface.brg: a chain beats a leaf rule, the later of two equal rules wins, costs pass 16 bits,
# an operator has no rule, and a chain from a later rule beats an equal direct one.
TREES = "0  20000 7 0 0  7 7 7 7 0  20000 0 3  20000 4 0"
COVERS = "3 1 = 2\n400 1 3 1 = 5\n11 11 3 1 = 65536\nno cover\n3 31 3 1 = 6\n"


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *command: str, given: str = "", status: int = 0) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run(command, cwd=self.folder, input=given, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def gen(self, *arguments: str, given: str = "", status: int = 0) -> "subprocess.CompletedProcess[str]":
        return self.call(TESSERA, "gen", *arguments, given=given, status=status)


class IburgInterface(InFolder):
    def build(self, *flags: str, grammar: str = GRAMMAR, cc: tuple[str, ...] = (POINTER_STATES,)) -> str:
        """Returns the generator's messages."""
        messages = self.gen("-I", *flags, "-o", "matcher.c", given=grammar).stderr
        self.call("gcc", *STRICT, *cc, "matcher.c")
        return messages

    def covers(self, trees: str, mode: str = "") -> str:
        return self.call("./a.out", mode, given=trees).stdout

    def test_each_matcher_in_each_language_and_state_type(self) -> None:
        for matcher in ("--matcher=tables", "--matcher=dp"):
            for cc in (("-std=c89", "-DSTATE_TYPE=long"), ("-std=c17", "-O2", POINTER_STATES),
                       ("-xc++", "-DSTATE_TYPE=struct burm_state*")):
                with self.subTest(matcher=matcher, cc=cc):
                    self.assertEqual(self.build(matcher, cc=cc), "")
                    self.assertEqual(self.covers(TREES), COVERS)
                    self.assertEqual(self.covers(TREES, "by-hand"), COVERS)
                    self.assertEqual(self.covers("", "names"), "2 imm UNUSED reg: PAIR(WRAP(imm),reg)\n")

    def test_an_int_holds_the_states_of_tables_but_not_of_dp(self) -> None:
        self.build(cc=())
        self.assertEqual(self.covers(TREES), COVERS)
        self.gen("-I", "--matcher=dp", "-", "matcher.c", given=GRAMMAR)
        self.assertIn("STATE_TYPE_must_hold_a_pointer", self.call("gcc", "matcher.c", status=1).stderr)

    def test_deep_trees_and_undeclared_operators(self) -> None:
        for matcher in ("--matcher=tables", "--matcher=dp"):
            self.build(matcher)
            self.assertEqual(self.covers("20000 0 7 0  3", "deep"), "11\n0\n")
            for operator in (1, -1, 20001):
                self.assertEqual(self.call("./a.out", given=f"7 {operator}", status=-6).stdout,
                                 f"Bad operator {operator} in burm_state\n")

    def test_the_inner_states_of_dp_can_be_freed(self) -> None:
        self.build("--matcher=dp")
        self.assertEqual(self.covers(TREES, "free"), COVERS + "0 live\n")

    def test_trace(self) -> None:
        self.build("-T", cc=("-std=c89", POINTER_STATES))
        self.assertEqual(self.covers("7 0").splitlines(), [
            "at 0: reg: LEAF costs 5 against 32767", "at 0: imm: LEAF costs 1 against 32767",
            "at 0: reg: imm costs 2 against 5", "at 7: reg: WRAP(reg) costs 30002 against 32767", "10 3 1 = 30002"])

    def test_maxcost(self) -> None:
        self.build("-maxcost=32770")
        self.assertEqual(self.covers("7 7 0  7 7 7 0"), "11 3 1 = 32769\nno cover\n")
        self.build("-maxcost=32769")
        self.assertEqual(self.covers("7 7 0"), "no cover\n")
        refusal = self.gen("-maxcost=30000", given=GRAMMAR, status=1)
        self.assertIn("stdin:33:1: error: this rule costs more", refusal.stderr)

    def test_a_prefix_replaces_burm_everywhere(self) -> None:
        for flags in (("-p", "my"), ("-pmy", "-T"), ("-pmy", "--matcher=dp")):
            self.build(*flags, grammar=GRAMMAR.replace("burm", "my"))
            self.assertNotIn("burm", (self.folder / "matcher.c").read_text())

    def test_a_grammar_needs_no_trees(self) -> None:
        for matcher in ("--matcher=tables", "--matcher=dp"):
            self.build(matcher, grammar="%term A=1\n%%\na: A = 1;\n",
                       cc=("-c", POINTER_STATES, "-DPANIC(...)=(void)0"))

    def test_wrong_calls_write_nothing(self) -> None:
        (self.folder / "a.brg").write_text(GRAMMAR)
        for arguments in (("a.brg", "b.brg"), ("a.brg", "b.c", "-o", "c.c"), ("-p", "a-b", "a.brg", "b.c"),
                          ("-T", "--matcher=tables", "a.brg", "b.c"), ("-maxcost=0", "a.brg", "b.c"),
                          ("-I", str(EXAMPLE / "toy.mdesc"), "b.c")):
            self.gen(*arguments, status=2)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["a.brg"])

    def test_random_grammars_get_the_least_cost(self) -> None:
        head, _, tail = GRAMMAR.split("%%\n")
        warnings = set()
        for seed in range(8):
            grammar = RandomGrammar(seed)
            trees = [grammar.tree(5) for _ in range(200)]
            least = [str(grammar.costs(tree).get("reg", "cover")) for tree in trees]
            for matcher in ("--matcher=tables", "--matcher=dp"):
                warnings.add("do not close" in self.build(matcher, grammar=f"{head}%%\n{grammar.text()}%%\n{tail}"))
                covers = self.covers(" ".join(map(numbers_of, trees))).splitlines()
                self.assertEqual([cover.split()[-1] for cover in covers], least, f"seed {seed}")
        self.assertEqual(warnings, {False, True})


Tree = tuple[str, list["Tree"]]
OPERATORS = {"LEAF": (0, 0), "UNUSED": (3, 0), "WRAP": (7, 1), "PAIR": (20000, 2)}  # Number and operand count.
NONTERMINALS = ("reg", "imm", "mem")


def numbers_of(tree: Tree) -> str:
    return " ".join([str(OPERATORS[tree[0]][0]), *map(numbers_of, tree[1])])


def text_of(tree: Tree) -> str:
    return f"{tree[0]}({','.join(map(text_of, tree[1]))})" if tree[1] else tree[0]


class RandomGrammar:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        patterns = [self.operation(name, 0, NONTERMINALS) for name in OPERATORS]
        patterns += [self.tree(2, NONTERMINALS) for _ in range(18)]
        self.rules = [(NONTERMINALS[number % 3], pattern, self.random.randrange(6))
                      for number, pattern in enumerate(patterns)
                      if seed % 2 == 0 or pattern[0] in OPERATORS]  # Without chain rules, costs drift apart.

    def operation(self, name: str, depth: int, leaves: tuple[str, ...]) -> Tree:
        return name, [self.tree(depth, leaves) for _ in range(OPERATORS[name][1])]

    def tree(self, depth: int, leaves: tuple[str, ...] = ("LEAF", "UNUSED")) -> Tree:
        if depth == 0 or self.random.randrange(4) == 0:
            return self.random.choice(leaves), []
        return self.operation(self.random.choice(["LEAF", "WRAP", "PAIR", "PAIR"]), depth - 1, leaves)

    def text(self) -> str:
        return "".join(f"{left}: {text_of(pattern)} = {number} ({cost});\n"
                       for number, (left, pattern, cost) in enumerate(self.rules, 21))

    def costs(self, tree: Tree) -> dict[str, int]:
        """Applies every rule at every node until nothing gets cheaper."""
        best: dict[int, dict[str, int]] = {}

        def match(pattern: Tree, node: Tree) -> float:
            if pattern[0] in NONTERMINALS:
                return best[id(node)].get(pattern[0], float("inf"))
            return sum(map(match, pattern[1], node[1])) if pattern[0] == node[0] else float("inf")

        def label(node: Tree) -> dict[str, int]:
            for operand in node[1]:
                label(operand)
            here = best[id(node)] = {}
            for left, pattern, cost in self.rules * len(NONTERMINALS):
                if (total := cost + match(pattern, node)) < here.get(left, float("inf")):
                    here[left] = int(total)
            return here

        return label(tree)


class StandaloneHeader(InFolder):
    def test_the_example(self) -> None:
        self.gen(str(EXAMPLE / "toy.mdesc"), "-o", "toy.hpp")
        self.call("g++", "-std=c++20", "-fno-exceptions", *STRICT, "-I.", str(EXAMPLE / "toy.cpp"))
        self.assertEqual(self.call("./a.out").stdout.splitlines(), [
            "load r1, p", "load r2, 16(r1)", "shl r3, r2, 3", "store x, r3", "load r4, p", "inc 16(r4)"])

    def test_missing_and_ill_typed_actions_do_not_compile(self) -> None:
        description = (EXAMPLE / "toy.mdesc").read_text()
        for right, wrong in (("=> shift", "=> rotate"), ("=> load\n", "=> at_register\n"), ("=> add", "")):
            description = description.replace(right, wrong)
        self.gen("--matcher=dp", "-p", "toy_matcher", "-o", "toy.hpp", given=description)
        errors = self.call("g++", "-std=c++20", "-fsyntax-only", "-I.", str(EXAMPLE / "toy.cpp"), status=1).stderr
        self.assertIn("stdin:13: this rule needs the action 'reg rotate(Node, reg, std::int64_t)'", errors)
        self.assertIn("stdin:10: this rule needs the action 'reg at_register(Node, address)'", errors)
        self.assertIn("stdin:11: this rule needs an action", errors)
        self.assertEqual(errors.count("error:"), 3)


if __name__ == "__main__":
    unittest.main()
