#!/usr/bin/env python3
"""Runs random programs from Csmith, built by a compiler and by a peer, and holds their checksums together.

A program that Csmith or the peer's build does not finish in time is left out, and another seed takes its place.
"""

import argparse
import itertools
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HEADERS = "-I/usr/include/csmith"
PEER_SECONDS = 1
OWN_SECONDS = 60


def output_of(*command: str | Path, folder: str, seconds: int = OWN_SECONDS) -> str:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True, timeout=seconds).stdout


def judge(seed: int, args: argparse.Namespace) -> str | None:
    """What went wrong, an empty string if nothing did, or None if the seed is left out."""
    with tempfile.TemporaryDirectory() as folder:
        def checksum(compiler: str, seconds: int) -> str:
            output_of(*shlex.split(compiler), "-w", HEADERS, "random.c", "-o", "random", folder=folder)
            return output_of(*shlex.split(args.runner), "./random", folder=folder, seconds=seconds)

        try:
            output_of("csmith", "--seed", str(seed), "--no-packed-struct", "-o", "random.c", folder=folder)
            expected = checksum(args.peer, PEER_SECONDS)
        except subprocess.TimeoutExpired:
            return None
        try:
            return "" if checksum(args.compiler, OWN_SECONDS) == expected else "the checksums differ"
        except subprocess.CalledProcessError as error:
            return f"{error} {error.stderr}"
        except subprocess.TimeoutExpired as error:
            return str(error)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("compiler", help="its whole path and its flags, such as '$PWD/build/bin/tessera-cc -O2'")
    parser.add_argument("--peer", default="gcc")
    parser.add_argument("--runner", default="", help="an emulator for both")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    seeds = itertools.count(args.first_seed)

    def agrees(_: int) -> bool:
        while (fault := judge(seed := next(seeds), args)) is None:
            pass
        if fault:
            print(f"seed {seed}: {fault}", flush=True)
        return not fault

    with ThreadPoolExecutor(args.jobs) as pool:
        passed = sum(pool.map(agrees, range(args.count)))
    print(f"{passed} of {args.count} programs agree")
    return 0 if passed == args.count else 1


if __name__ == "__main__":
    sys.exit(main())
