#!/usr/bin/env python3
"""Races tessera-qbe against qbe and as, on the IL that cproc makes of Lua and SQLite, and checks their output.

Times are the best CPU time of several rounds, taken in turn. The output of gcc's build is taken as right.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from race import PROGRAMS, ROOT, Program, Stopwatch

# cproc's own driver passes the first two lines. It lacks volatile stores, long double and some attributes.
PREPROCESSOR = """cpp -P -U__GNUC__ -U__GNUC_MINOR__ -D__STDC_NO_ATOMICS__ -D__STDC_NO_COMPLEX__
    -U__SIZEOF_INT128__ -U__PIC__ -D__extension__=
    -w -Dvolatile= -D__attribute__(x)= -DLONGDOUBLE_TYPE=double""".split()
PEER = "qbe, as"
FLAGS: dict[str, list[str]] = {
    "tessera-qbe -c": ["-c"], "tessera-qbe -O0 -c": ["-O0", "-c"], "tessera-qbe, as": [], PEER: []}


def make_il(cproc: Path, program: Program, sources: Path, folder: Path) -> list[Path]:
    made = []
    for file in program.files(sources):
        text = Stopwatch().run(*PREPROCESSOR, f"-I{sources / program.folder}", *program.flags.split(), file)
        made.append(folder / f"{file.stem}.ssa")
        made[-1].write_bytes(Stopwatch().run(cproc, given=text))
    return made


def build(compiler: Path, flags: list[str], files: list[Path], executable: Path) -> float:
    watch = Stopwatch()
    objects = [file.with_suffix(".o") for file in files]
    for file, object_file in zip(files, objects):
        if "-c" in flags:
            watch.run(compiler, *flags, "-o", object_file, file)
        else:
            watch.run("as", "-o", object_file, given=watch.run(compiler, *flags, file))
    Stopwatch().run("cc", "-no-pie", *objects, "-lm", "-o", executable)
    return watch.seconds


def race(program: Program, args: argparse.Namespace, folder: Path) -> float:
    """Gives how many times as fast as QBE's the optimised code is."""
    program.build(["gcc"], args.sources, folder / "reference")
    expected = program.run(Stopwatch(), folder / "reference", args.sources)
    files = make_il(args.cproc_qbe, program, args.sources, folder)
    compiling: dict[str, list[float]] = {name: [] for name in FLAGS}
    running: dict[str, list[float]] = {name: [] for name in FLAGS}
    for _ in range(args.rounds):
        for name, flags in FLAGS.items():
            compiling[name].append(build(args.qbe if name == PEER else args.tessera_qbe, flags, files, folder / "made"))
            watch = Stopwatch()
            if program.run(watch, folder / "made", args.sources) != expected:
                sys.exit(f"{program.folder} prints something else when built with {name}")
            running[name].append(watch.seconds)
    for name in FLAGS:
        compiles, runs = min(compiling[name]), min(running[name])
        print(f"{program.folder:8} {name:19} compiles in {compiles:.3f} s ({compiles / min(compiling[PEER]):.2f} of "
              f"QBE's time), runs in {runs:.3f} s ({min(running[PEER]) / runs:.2f} times as fast)", flush=True)
    return min(running[PEER]) / min(running["tessera-qbe -c"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="a folder with lua5.4 and sqlite3, as for race.py")
    parser.add_argument("--qbe", type=Path, required=True)
    parser.add_argument("--cproc-qbe", type=Path, required=True, help="cproc's compiler proper")
    parser.add_argument("--tessera-qbe", type=Path, default=ROOT / "build/bin/tessera-qbe")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    speeds = []
    for program in PROGRAMS[:2]:
        with tempfile.TemporaryDirectory() as folder:
            speeds.append(race(program, args, Path(folder)))
    print(f"geometric mean of the optimised code: {geometric_mean(speeds):.2f} times as fast")


if __name__ == "__main__":
    main()
