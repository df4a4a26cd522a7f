#!/usr/bin/env python3
"""Races native Lox against clox, on the benchmarks of munificent/craftinginterpreters or on other programs.

Times are the best CPU time of several rounds, taken in turn. zoo_batch runs for ten seconds, so it runs once and
scores by the batches done. The two equality benchmarks are left out, since their loops optimise away.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from race import ROOT, Stopwatch
from race_pascal import best_times


def race(source: Path, own: Path, clox: Path, rounds: int) -> float:
    if source.stem == "zoo_batch":
        ours, theirs = (float(output.split()[1]) for output in (Stopwatch().run(own), Stopwatch().run(clox, source)))
        print(f"{source.stem:14} {ours:.0f} batches, clox {theirs:.0f}: {ours / theirs:.2f} times as fast", flush=True)
        return ours / theirs
    (ours, theirs), outputs = best_times([[own], [clox, source]], rounds)
    # A program that reads the clock prints its time last.
    end = -1 if "clock()" in source.read_text() else None
    if len({tuple(output.splitlines()[:end]) for output in outputs}) != 1:
        sys.exit(f"{source.name} prints different things: {outputs}")
    print(f"{source.stem:14} {ours:.3f} s, clox {theirs:.3f} s: {theirs / ours:.2f} times as fast", flush=True)
    return theirs / ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clox", type=Path)
    parser.add_argument("paths", type=Path, nargs="+", help="programs, or folders such as a checkout's test/benchmark")
    parser.add_argument("--tessera", default=ROOT / "build/bin/tessera-cc")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    sources = [source for path in args.paths for source in (sorted(path.glob("*.lox")) if path.is_dir() else [path])]
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        own = Path(folder) / "own"
        for source in sources:
            if source.stem.endswith("equality"):
                continue
            Stopwatch().run(args.tessera, "-O2", "-o", own, source)
            ratios.append(race(source, own, args.clox.resolve(), args.rounds))
    print(f"geometric mean: {geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
