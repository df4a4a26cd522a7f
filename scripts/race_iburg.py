#!/usr/bin/env python3
"""Races Tessera's matchers against iburg's on the machine grammars of lcc.

All three label the same pointer trees in one program, in turn, and the best CPU time of each counts. The trees
are random derivations of the grammar's start. A cost that lcc computes at run time is taken as 1. The race fails
if one of Tessera's covers is dearer than iburg's, or if its two matchers disagree.
"""

import argparse
import random
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HARNESS = ROOT / "bench/iburg"
MACHINES = ("alpha", "mips", "sparc", "x86", "x86linux")
RULE = re.compile(r'^(\w+)\s*:([^"\n]+)"(?:[^"\\]|\\.)*"(.*)$', re.MULTILINE)
# Each contestant's copy of the interface becomes local to its object.
KEEP_ONLY = "--keep-global-symbol="


@dataclass
class Rule:
    nonterminal: str
    pattern: str
    cost: int

    def names(self) -> list[str]:
        return re.findall(r"\w+", self.pattern)


class Grammar:
    def __init__(self, machine_description: str) -> None:
        declarations, rules = machine_description.split("\n%%\n")[:2]
        terms = "\n".join(re.findall(r"^%term.*", declarations, re.MULTILINE))
        self.numbers = {name: int(number) for name, number in re.findall(r"(\w+)=(\d+)", terms)}
        self.rules = [Rule(left, re.sub(r"\s", "", pattern), constant_cost(cost.strip()))
                      for left, pattern, cost in RULE.findall(rules)]

    def as_brg(self) -> str:
        terms = "".join(f"%term {name}={number}\n" for name, number in self.numbers.items())
        rules = "".join(f"{rule.nonterminal}: {rule.pattern} = {number} ({rule.cost});\n"
                        for number, rule in enumerate(self.rules, 1))
        return f"%start stmt\n{terms}%%\n{rules}"


def constant_cost(text: str) -> int:
    return int(text) if text.isdigit() else 1 if text else 0


def operand_count(pattern: str, after_name: int) -> int:
    if not pattern.startswith("(", after_name):
        return 0
    depth = 0
    for character in pattern[after_name:]:
        depth += {"(": 1, ")": -1}.get(character, 0)
        if depth == 0 or (depth == 1 and character == ","):
            break
    return 1 + depth


class TreeMaker:
    """Derives trees by random rules. Near the depth limit it takes only rules that can still end."""

    def __init__(self, grammar: Grammar, seed: int) -> None:
        self.grammar = grammar
        self.random = random.Random(seed)
        self.rules_within: list[dict[str, list[Rule]]] = [{}]
        self.nodes: list[str] = []

    def rules(self, depth: int) -> dict[str, list[Rule]]:
        while len(self.rules_within) <= depth:
            below = self.rules_within[-1]
            self.rules_within.append({})
            for rule in self.grammar.rules:
                if all(name in self.grammar.numbers or name in below for name in rule.names()):
                    self.rules_within[-1].setdefault(rule.nonterminal, []).append(rule)
        return self.rules_within[depth]

    def derive(self, nonterminal: str, depth: int) -> None:
        pattern = self.random.choice(self.rules(depth)[nonterminal]).pattern
        for name in re.finditer(r"\w+", pattern):
            if name[0] in self.grammar.numbers:
                self.nodes.append(f"{self.grammar.numbers[name[0]]} {operand_count(pattern, name.end())}")
            else:
                self.derive(name[0], depth - 1)


def race(grammar: Grammar, options: argparse.Namespace, folder: Path) -> str:
    def run(*command: str | Path, given: str = "") -> str:
        return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout

    compiler = [*shlex.split(options.cc), "-DNDEBUG", f"-I{HARNESS}"]
    generators = {"iburg": [options.iburg], "tables": [options.tessera, "gen"],
                  "dp": [options.tessera, "gen", "--matcher=dp"]}
    for name, generator in generators.items():
        (folder / f"{name}.c").write_text(run(*generator, "-I", given=grammar.as_brg()))
        run(*compiler, f"-I{folder}", f'-DMATCHER="{name}.c"', f"-DCONTESTANT={name}",
            "-c", HARNESS / "contestant.c", "-o", folder / f"{name}.o")
        run("objcopy", KEEP_ONLY + name, folder / f"{name}.o")
    run(*compiler, HARNESS / "race.c", *(folder / f"{name}.o" for name in generators), "-o", folder / "race")

    maker = TreeMaker(grammar, options.seed)
    trees = 0
    while len(maker.nodes) < options.nodes:
        maker.derive("stmt", options.depth)
        trees += 1
    iburg, tables, dp, nodes, dearer, different = map(
        float, run(folder / "race", str(options.rounds), given="\n".join(maker.nodes)).split())
    return (f"{len(grammar.rules):6}{nodes / trees:12.1f}{iburg:8.2f}{tables:8.2f}{dp:8.2f}"
            f"{iburg / tables:14.2f}{iburg / dp:10.2f}{dearer:14.0f}{1 - different / trees:12.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("iburg", type=Path, help="iburg's built program")
    parser.add_argument("lcc", type=Path, help="lcc's folder")
    parser.add_argument("--tessera", type=Path, default=ROOT / "build/bin/tessera")
    parser.add_argument("--cc", default="gcc -O2", help="compiles all three matchers")
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--depth", type=int, default=5, help="of a derivation, in rules")
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    print("Times are nanoseconds a node.")
    print("grammar   rules  nodes/tree   iburg  tables      dp  iburg/tables  iburg/dp  iburg dearer  same cover")
    for machine in MACHINES:
        grammar = Grammar((options.lcc / "src" / f"{machine}.md").read_text())
        with tempfile.TemporaryDirectory() as folder:
            print(f"{machine:9}{race(grammar, options, Path(folder))}", flush=True)


if __name__ == "__main__":
    main()
