#!/usr/bin/env python3
"""Builds Lua, SQLite, bzip2 and zlib with several C compilers, checks their output, and times both.

Each compiler is held against gcc -O2, whose output is taken as right. Compile time is the CPU time of one `-c`
for each file. Both times are the best of several rounds, taken in turn with the other compilers'.
"""

import argparse
import json
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = "gcc -O2"


class Stopwatch:
    """Adds up the CPU time of the commands that it runs."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def run(self, *command: str | Path, given: bytes = b"") -> bytes:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        output = subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.seconds += after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return output


def run_lua(watch: Stopwatch, program: Path, sources: Path) -> bytes:
    return watch.run(program, ROOT / "bench/programs/work.lua")


def run_sqlite(watch: Stopwatch, program: Path, sources: Path) -> bytes:
    output = watch.run(program, "--size", "30", "--memdb", "--verify")
    return b"".join(re.findall(rb"Verification Hash.*", output))


def run_packer(watch: Stopwatch, program: Path, sources: Path) -> bytes:
    packed = watch.run(program, "-9", given=(sources / "sqlite3/sqlite3.c").read_bytes())
    return packed + watch.run(program, "-d", given=packed)


@dataclass(frozen=True)
class Program:
    folder: str
    patterns: str
    flags: str
    run: Callable[[Stopwatch, Path, Path], bytes]

    def files(self, sources: Path) -> list[Path]:
        tree = sources / self.folder
        return [file for pattern in self.patterns.split() for file in tree.glob(pattern) if file.name != "luac.c"]

    def build(self, compiler: list[str], sources: Path, program: Path) -> float:
        tree = sources / self.folder
        files = self.files(sources)
        objects = [program.with_name(f"{file.stem}.o") for file in files]
        watch = Stopwatch()
        for file, object_file in zip(files, objects):
            watch.run(*compiler, "-w", f"-I{tree}", *self.flags.split(), "-c", file, "-o", object_file)
        Stopwatch().run(*compiler, *sorted(objects), "-lm", "-o", program)
        return watch.seconds


PROGRAMS = [
    Program("lua5.4", "src/*.c", "-DLUA_USE_POSIX", run_lua),
    Program("sqlite3", "sqlite3.c test/speedtest1.c", "-DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION", run_sqlite),
    Program("bzip2", "blocksort.c huffman.c crctable.c randtable.c compress.c decompress.c bzlib.c bzip2.c", "",
            run_packer),
    Program("zlib", "*.c test/minigzip.c", "-DHAVE_UNISTD_H", run_packer),
]


def race(program: Program, compilers: list[str], sources: Path, rounds: int) -> dict[str, tuple[float, float]]:
    """How many times as fast as the reference each compiler compiles, and its code runs."""
    compiling: dict[str, list[float]] = {compiler: [] for compiler in [REFERENCE, *compilers]}
    running: dict[str, list[float]] = {compiler: [] for compiler in compiling}
    expected = b""
    with tempfile.TemporaryDirectory() as scratch:
        executable = Path(scratch) / "program"
        for compiler in list(compiling) * rounds:
            compiling[compiler].append(program.build(shlex.split(compiler), sources, executable))
            watch = Stopwatch()
            output = program.run(watch, executable, sources)
            running[compiler].append(watch.seconds)
            expected = expected or output
            if not output or output != expected:
                sys.exit(f"{program.folder} built by {compiler} gives the wrong output")
    return {compiler: (min(compiling[REFERENCE]) / min(compiling[compiler]),
                       min(running[REFERENCE]) / min(running[compiler])) for compiler in compilers}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", type=Path, help="holds lua5.4, sqlite3 (with sqlite3.c made), bzip2 and zlib")
    parser.add_argument("compilers", nargs="+", help="each with its flags, such as 'build/bin/tessera-cc -O0'")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also saves the results, for chart.py")
    args = parser.parse_args()
    for compiler in args.compilers:
        if shutil.which(shlex.split(compiler)[0]) is None:
            parser.error(f"cannot find '{compiler}'")

    results = {program.folder: race(program, args.compilers, args.sources, args.rounds) for program in PROGRAMS}
    saved = {}
    for compiler in args.compilers:
        rows = {name: result[compiler] for name, result in results.items()}
        compile_ratios, run_ratios = zip(*rows.values())
        rows["mean"] = (geometric_mean(compile_ratios), geometric_mean(run_ratios))
        for name, (compile_ratio, run_ratio) in rows.items():
            print(f"{compiler}: {name:8} compiles {compile_ratio:6.1f}x, runs {run_ratio:.2f}x as fast as {REFERENCE}")
        saved[compiler] = {name: {"compiles": ratios[0], "runs": ratios[1]} for name, ratios in rows.items()}
    if args.json:
        args.json.write_text(json.dumps({"reference": REFERENCE, "compilers": saved}, indent=2) + "\n")


if __name__ == "__main__":
    main()
