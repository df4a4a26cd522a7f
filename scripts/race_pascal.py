#!/usr/bin/env python3
"""Races Tessera against Free Pascal on the programs in bench/programs/pascal, with checks on for both.

Times are the best CPU time of several rounds, taken in turn. Free Pascal checks ranges, overflow and files.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from race import ROOT, Stopwatch

FPC_FLAGS = ["-Miso", "-O2", "-Cr", "-Co", "-Ci", "-v0", "-l-"]
Command = list[str | Path]


def best_times(commands: list[Command], rounds: int) -> tuple[list[float], set[bytes]]:
    times: list[list[float]] = [[] for _ in commands]
    outputs = set()
    for _ in range(rounds):
        for command, taken in zip(commands, times):
            watch = Stopwatch()
            outputs.add(watch.run(*command))
            taken.append(watch.seconds)
    return [min(taken) for taken in times], outputs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fpc", default="fpc")
    parser.add_argument("--tessera", default=ROOT / "build/bin/tessera-cc")
    parser.add_argument("--compile", type=Path, metavar="FILE", help="also times this program from source to object")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        own, peer = Path(folder) / "own", Path(folder) / "peer"
        tessera: Command = [args.tessera, "-O2", "-o", own]
        fpc: Command = [args.fpc, *FPC_FLAGS, f"-FE{folder}", f"-o{peer}"]
        ratios = []
        for source in sorted((ROOT / "bench/programs/pascal").glob("*.pas")):
            best_times([[*tessera, source], [*fpc, source]], 1)
            (ours, theirs), outputs = best_times([[own], [peer]], args.rounds)
            if len(outputs) != 1:
                sys.exit(f"{source.name} prints different things: {outputs}")
            ratios.append(theirs / ours)
            print(f"{source.stem:10} {ours:.3f} s, fpc {theirs:.3f} s: {ratios[-1]:.2f} times as fast")
        print(f"geometric mean: {geometric_mean(ratios):.2f}")
        if args.compile:
            (ours, theirs), _ = best_times([[*tessera, "-c", args.compile], [*fpc, "-Cn", args.compile]], args.rounds)
            print(f"compiling {args.compile.name}: {ours:.3f} s, fpc {theirs:.3f} s: {ours / theirs:.2f} of its time")


if __name__ == "__main__":
    main()
