#!/usr/bin/env python3
"""Checks that two C compilers agree on how random signatures are passed, in both directions.

Each round writes a file of callers and a file of callees. A callee checks every value that it gets, and its
caller checks the result. One compiler builds each file, and then they swap.
"""

import argparse
import random
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PROMOTED = ["int", "unsigned", "long", "unsigned long long", "void *", "double", "long double", "__int128",
            "_Complex float", "_Complex double", "_Complex long double"]
SCALARS = PROMOTED + ["_Bool", "char", "signed char", "unsigned char", "short", "unsigned short", "float"]
# Small members make the aggregates that travel in registers, where conventions have most of their rules.
MEMBERS = SCALARS + 3 * ["char", "short", "int", "float", "float", "double"]


@dataclass(frozen=True)
class Leaf:
    path: str
    scalar: str
    bits: int = 0


@dataclass(frozen=True)
class CType:
    name: str
    leaves: tuple[Leaf, ...]


@dataclass(frozen=True)
class Variable:
    name: str
    type: CType
    values: tuple[str, ...]

    def declaration(self) -> str:
        return f"{self.type.name} {self.name}"

    def pairs(self) -> Iterator[tuple[str, str]]:
        return ((self.name + leaf.path, value) for leaf, value in zip(self.type.leaves, self.values))

    def filling(self) -> list[str]:
        return [f"{self.declaration()};", *(f"{place} = {value};" for place, value in self.pairs())]

    def checks(self) -> list[str]:
        return [f"CHECK({place} == {value});" for place, value in self.pairs()]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.shared = [
            "#include <stdarg.h>",
            "#ifndef __SIZEOF_INT128__\n#define __int128 long long\n#endif",
            "void fail(const char *function, const char *check);",
            "#define CHECK(test) ((test) ? (void)0 : fail(__func__, #test))",
        ]
        self.callers: list[str] = []
        self.callees: list[str] = []

    def scalar(self, choices: list[str]) -> CType:
        name = self.random.choice(choices)
        return CType(name, (Leaf("", name),))

    def member(self, name: str, depth: int) -> tuple[str, list[Leaf]]:
        if self.random.random() < 0.1:
            bits = self.random.randint(1, 20)
            return f"unsigned {name} : {bits};", [Leaf(f".{name}", "unsigned", bits)]
        inner = self.aggregate(depth - 1) if depth > 0 and self.random.random() < 0.2 else self.scalar(MEMBERS)
        length = self.random.choice([0, 0, 0, 0, 0, 0, 1, 2, 3, 7])
        indices = [f"[{index}]" for index in range(length)] or [""]
        leaves = [Leaf(f".{name}{at}{leaf.path}", leaf.scalar, leaf.bits) for at in indices for leaf in inner.leaves]
        return f"{inner.name} {name}{f'[{length}]' if length else ''};", leaves

    def aggregate(self, depth: int) -> CType:
        members = [self.member(f"m{index}", depth) for index in range(self.random.choice([1, 1, 2, 2, 2, 3, 4]))]
        kind = self.random.choice(["struct", "struct", "struct", "union"])
        attribute = self.random.choice(20 * [""] + ["packed", "packed", "aligned(16)", "aligned(32)"])
        name = f"{kind} t{len(self.shared)}"
        body = " ".join(text for text, _ in members)
        self.shared.append(f"{name} {{ {body} }} __attribute__(({attribute}));")
        live = members if kind == "struct" else [self.random.choice(members)]
        return CType(name, tuple(leaf for _, leaves in live for leaf in leaves))

    def value(self, leaf: Leaf) -> str:
        if leaf.scalar.startswith("_Complex"):
            part = Leaf("", leaf.scalar.removeprefix("_Complex "))
            return f"__builtin_complex({self.value(part)}, {self.value(part)})"
        if leaf.scalar == "__int128":
            return f"(__int128)((unsigned __int128){self.random.getrandbits(63)} * {self.random.getrandbits(64)}ULL)"
        if leaf.scalar in ("float", "double", "long double"):
            return f"({leaf.scalar})({self.random.randint(-10**6, 10**6)} / 7.0L)"
        return f"({leaf.scalar}){self.random.getrandbits(1 if leaf.scalar == '_Bool' else leaf.bits or 64)}ULL"

    def variable(self, name: str, scalars: list[str]) -> Variable:
        ctype = self.aggregate(2) if self.random.random() < 0.5 else self.scalar(scalars)
        return Variable(name, ctype, tuple(self.value(leaf) for leaf in ctype.leaves))

    def add_function(self, name: str) -> None:
        count = self.random.randint(1, 14)
        is_variadic = self.random.random() < 0.35
        fixed_count = self.random.randint(1, count) if is_variadic else count
        # `va_start` needs a last parameter that promotion leaves alone.
        arguments = [self.variable(f"a{index}", PROMOTED if is_variadic and index + 1 >= fixed_count else SCALARS)
                     for index in range(count)]
        result = self.variable("result", SCALARS)
        parameters = [argument.declaration() for argument in arguments[:fixed_count]] + ["..."] * is_variadic
        head = f"{result.type.name} {name}({', '.join(parameters)})"
        self.shared.append(f"{head};")

        self.callees.append(f"{head} {{")
        if is_variadic:
            self.callees.append(f"va_list rest; va_start(rest, a{fixed_count - 1});")
            self.callees += [f"{it.declaration()} = va_arg(rest, {it.type.name});" for it in arguments[fixed_count:]]
            self.callees.append("va_end(rest);")
        self.callees += [check for argument in arguments for check in argument.checks()]
        self.callees += [*result.filling(), "return result;", "}"]

        callee = name if self.random.random() < 0.7 else "pointer"
        self.callers += [f"static void call_{name}(void) {{", f"__typeof__({name}) *volatile pointer = {name};"]
        self.callers += [line for argument in arguments for line in argument.filling()]
        self.callers.append(f"{result.declaration()} = {callee}({', '.join(it.name for it in arguments)});")
        self.callers += [*result.checks(), "}"]

    def write(self, folder: Path, count: int) -> None:
        for index in range(count):
            self.add_function(f"f{index}")
        main = [
            "int printf(const char *, ...);",
            "static int failures;",
            'void fail(const char *function, const char *check) { printf("%s: %s\\n", function, check); failures++; }',
            "int main(void) {",
            *(f"call_f{index}();" for index in range(count)),
            "return failures != 0;",
            "}\n",
        ]
        (folder / "callers.c").write_text("\n".join(self.shared + self.callers + main))
        (folder / "callees.c").write_text("\n".join(self.shared + self.callees))


def agree(folder: Path, caller: list[str], callee: list[str], runner: list[str]) -> bool:
    for compiler, name in ((caller, "callers"), (callee, "callees")):
        subprocess.run([*compiler, "-w", "-c", folder / f"{name}.c", "-o", folder / f"{name}.o"], check=True)
    subprocess.run([*caller, folder / "callers.o", folder / "callees.o", "-o", folder / "program"], check=True)
    return subprocess.run([*runner, folder / "program"], timeout=60).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", type=shlex.split, help="such as build/bin/tessera-cc")
    parser.add_argument("--peer", type=shlex.split, default="gcc -O1 -Wno-psabi -Wno-packed-bitfield-compat")
    parser.add_argument("--runner", type=shlex.split, default=[], help="an emulator, with its flags")
    parser.add_argument("--seed", type=int, default=1, help="of the first round")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--functions", type=int, default=100, help="in each round")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the last round's files")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        for seed in range(args.seed, args.seed + args.rounds):
            Generator(seed).write(folder, args.functions)
            for caller, callee in ((args.compiler, args.peer), (args.peer, args.compiler)):
                if not agree(folder, caller, callee, args.runner):
                    print(f"seed {seed}: calls from {caller[0]} to {callee[0]} go wrong")
                    return 1
    print(f"{args.rounds * args.functions} signatures agree in both directions")
    return 0


if __name__ == "__main__":
    sys.exit(main())
