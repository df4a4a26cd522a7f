#!/usr/bin/env python3
"""Plants one mistake at a time in a description, and counts how many `check` or `target test` catches.

A mutation counts only if it changes what the description means:
  - One that the reader refuses is set aside, since no tool is needed for it.
  - A dropped rule counts if it is needed, which means that a test program no longer compiles.
  - Operands are swapped only where their order matters: not those of a commutative operator, nor two that
    are written alike.
  - A register is not taken out of a list of clobbers if the rule fixes an operand to it, which has that effect.
  - The entries of a `list` are left alone, since no rule need select them.
  - Every other kind changes the instruction, its bytes, or the trees and registers that it may be given.
The tools under test have no say in this. Each survivor is printed, and counts against them.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GOAL_PERCENT = 95
RULE = re.compile(r"^( *)(?:\w+:)?\w+: .*\n(?:\1    .*\n)*", re.MULTILINE)
TABLE = re.compile(r"^table \w+ \(([^)]*)\) =((?:\s*\([^)]*\))+)", re.MULTILINE)
OPERAND = r"(?:\w+:\w+|const \w+|load\(\w+\))"
COMMUTATIVE = set(re.findall(r'"(\w+)",.*commutative\)', (ROOT / "ir/operators.def").read_text()))


@dataclass(frozen=True, order=True)
class Edit:
    start: int
    end: int
    text: str

    def applied_to(self, source: str) -> str:
        return source[:self.start] + self.text + source[self.end:]

    def shown_in(self, source: str) -> str:
        line = source.count("\n", 0, self.start) + 1
        return f"line {line}: {source[self.start:self.end].strip()!r} becomes {self.text!r}"


def edits(pattern: str, source: str, *replacements: Callable[[re.Match[str]], str]) -> Iterator[Edit]:
    """Leaves out comments, and the properties before the first register."""
    for match in re.compile(pattern).finditer(source, source.index("\nregisters")):
        if "#" not in source[source.rfind("\n", 0, match.start()):match.start()]:
            yield from (Edit(*match.span(), new) for replace in replacements if (new := replace(match)) != match[0])


def rows_of(table: re.Match[str]) -> list[list[str]]:
    return [row.split(", ") for row in re.findall(r"\(([^)]*)\)", table[2])]


def is_ordered(name: str, source: str, position: int) -> bool:
    """`name` is an operator, or a column in the loop around `position`."""
    loops = re.findall(r"^for (\w+)[^}]*?$", source[:position], re.MULTILINE)
    for table in TABLE.finditer(source):
        columns = table[1].split(", ")
        if loops and table[0].split()[1] == loops[-1] and name in columns:
            return any(row[columns.index(name)] not in COMMUTATIVE for row in rows_of(table))
    return name not in COMMUTATIVE


def dropped_rules(source: str) -> Iterator[Edit]:
    return (Edit(*rule.span(), "") for rule in RULE.finditer(source))


def swapped_operands(source: str) -> Iterator[Edit]:
    def in_pattern(match: re.Match[str]) -> str:
        matters = is_ordered(match[1], source, match.start())
        return f"{match[1]}{match[2]}({match[4]}, {match[3]})" if matters else match[0]

    yield from edits(rf"(\w+)((?:\.\w+)?)\(({OPERAND}), ({OPERAND})\)", source, in_pattern)
    yield from edits(r"(\$?\{[^{}]+\}), (\{[^{}]+\})", source, lambda it: f"{it[2]}, {it[1]}")
    yield from edits(r"\b([a-z]), direct\(([a-z])\)", source, lambda it: f"{it[2]}, direct({it[1]})")
    yield from edits(r"c:cond, (\w:\w+), (\w:\w+)", source, lambda it: f"c:cond, {it[2]}, {it[1]}")


def wrong_bytes(source: str) -> Iterator[Edit]:
    def flipped(bit: int) -> Callable[[re.Match[str]], str]:
        return lambda it: f"0x{int(it[0], 16) ^ bit:0{len(it[0]) - 2}X}"

    return edits(r"\b0x(?:[0-9A-F]{2})+\b", source, flipped(1), flipped(2), flipped(8))


def wrong_text(source: str) -> Iterator[Edit]:
    """A mnemonic gives way to the one before it or after it in the file, which is most like it."""
    lists = [range(*it.span()) for it in re.finditer(r"^list .*", source, re.MULTILINE)]
    found = [edit for edit in edits(r'(?<=[ (]")[a-z][a-z0-9]+(?=[" {])', source, lambda it: "")
             if not any(edit.start in span for span in lists)]
    names = [source[edit.start:edit.end] for edit in found]
    for number, edit in enumerate(found):
        for other in {names[number - 1], names[(number + 1) % len(names)]} - {names[number]}:
            yield Edit(edit.start, edit.end, other)


def wrong_instructions(source: str) -> Iterator[Edit]:
    """The text and the bytes agree, but are those of another operator."""
    for table in TABLE.finditer(source):
        rows = rows_of(table)
        for row in rows:
            start = source.index("(" + ", ".join(row) + ")", table.start(2)) + 1
            for other in rows:
                if other[1:] != row[1:]:
                    yield Edit(start, start + len(", ".join(row)), ", ".join([row[0], *other[1:]]))
    # The first of a pair has the earlier or the cheaper rule, which wins once it claims the second.
    for pair in ("zext sext", "ctz clz", "neg abs", "sub_overflows add_overflows", "mul_overflows umul_overflows"):
        old, new = pair.split()
        yield from (Edit(edit.start, edit.end, new) for edit in edits(rf"(?<=: ){old}\b", source, lambda it: ""))


def loosened_guards(source: str) -> Iterator[Edit]:
    yield from edits(r"(?<=  )if [^\n]*?(?=  |\n)", source, lambda it: "")
    yield from edits(r"(?<=  )if \w+\((\w)\)", source, lambda it: f"{it[0]} || fits_unsigned({it[1]}, 32)")
    yield from edits(r"(fits_\w+\(.*?, )(\d+)\)", source, lambda it: f"{it[1]}{int(it[2]) + 1})")
    yield from edits(r"(?<=k <= )\d+", source, lambda it: str(int(it[0]) + 1))
    yield from edits(r"k == (\d+)(?= \|\|)", source, lambda it: f"{it[0]} || k == {2 * int(it[1]) + 1}")
    yield from edits(r"(?<=const )0|(?<=const\.Float )0", source, lambda it: "any")


def removed_constraints(source: str) -> Iterator[Edit]:
    yield from edits(r"  (?:tie \w+ \w+|fix \w+ \w+|early \w+|clobber(?: \w+)+)", source, lambda it: "")
    for rule in RULE.finditer(source):
        for clobbers in re.finditer(r"clobber(?: \w+){2,}", rule[0]):
            start, end = (rule.start() + at for at in clobbers.span())
            for register in set(clobbers[0].split()[1:]) - set(re.findall(r"fix \w+ (\w+)", rule[0])):
                yield Edit(start, end, clobbers[0].replace(f" {register}", ""))


KINDS = (dropped_rules, swapped_operands, wrong_bytes, wrong_text, wrong_instructions, loosened_guards,
         removed_constraints)


def mutations(source: str, seed: int) -> Iterator[tuple[str, Edit]]:
    """Takes the kinds in turn, and no mutation twice."""
    pools = {kind.__name__.replace("_", " "): sorted(set(kind(source))) for kind in KINDS}
    for pool in pools.values():
        random.Random(seed).shuffle(pool)
    while any(pools.values()):
        yield from ((kind, pool.pop()) for kind, pool in pools.items() if pool)


class Tools:
    def __init__(self, tessera: Path, mutant: Path, uses_check: bool) -> None:
        self.tessera = tessera
        self.mutant = mutant
        self.uses_check = uses_check

    def fails(self, *words: str | Path) -> bool:
        done = subprocess.run([self.tessera, *words], capture_output=True, cwd=self.mutant.parent)
        if done.returncode not in (0, 1):
            sys.exit(f"tessera {words[0]} ends with status {done.returncode}:\n{done.stderr.decode(errors='replace')}")
        return done.returncode == 1

    def changes_meaning(self, edit: Edit, source: str) -> bool:
        if self.fails("gen", "--matcher=dp", self.mutant):
            return False
        if RULE.fullmatch(source[edit.start:edit.end]) is None:
            return True
        programs = sorted(path for path in (ROOT / "tests/programs").glob("*/*") if path.suffix != ".expected")
        return any(self.fails("compile", "-S", "-o", "-", f"--target={self.mutant}", path) for path in programs)

    def objector(self) -> str | None:
        if self.fails("target", "test", "--fail-fast", "--timeout=5", self.mutant):
            return "target test"
        return "check" if self.uses_check and self.fails("check", self.mutant) else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tessera", type=Path, help="the program to test")
    parser.add_argument("--description", type=Path, default=ROOT / "targets/x86_64/x86_64.mdesc")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-check", action="store_true", help="count only what `target test` catches")
    arguments = parser.parse_args()
    source = arguments.description.read_text()

    tried: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        tools = Tools(arguments.tessera.resolve(), Path(folder, arguments.description.name), not arguments.no_check)
        tools.mutant.write_text(source)
        if objector := tools.objector():
            sys.exit(f"{objector} fails on the description as it is")
        for kind, edit in mutations(source, arguments.seed):
            if tried.total() == arguments.count:
                break
            tools.mutant.write_text(edit.applied_to(source))
            if not tools.changes_meaning(edit, source):
                continue
            objector = tools.objector()
            tried[kind] += 1
            caught[kind] += objector is not None
            print(f"{objector or 'SURVIVES':<12} {edit.shown_in(source)}", flush=True)

    for kind in tried:
        print(f"{kind}: {caught[kind]} of {tried[kind]}")
    print(f"{caught.total()} of {tried.total()} mutations are caught")
    return 0 if tried.total() == arguments.count and 100 * caught.total() >= GOAL_PERCENT * tried.total() else 1


if __name__ == "__main__":
    sys.exit(main())
