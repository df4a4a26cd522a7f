#!/usr/bin/env python3
"""Runs the programs of GCC's gcc.c-torture/execute folder. Each checks itself.

A test passes, is refused with status 1, crashes or hangs the compiler, or is wrong. Those that ask for options of
their own are left out. A refused or wrong one counts only if the peers pass it.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def status_of(command: list[str], folder: str) -> int | None:
    try:
        return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=60).returncode
    except subprocess.TimeoutExpired:
        return None


def verdict_on(test: Path, compiler: str, runner: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        status = status_of([*shlex.split(compiler), "-w", str(test), "-lm", "-o", "test"], folder)
        if status != 0:
            return "refused" if status == 1 else "crashed"
        return "passed" if status_of([*shlex.split(runner), "./test"], folder) == 0 else "wrong"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("compiler", help="its whole path and its flags, such as '$PWD/build/bin/tessera-cc -O2'")
    parser.add_argument("--peer", action="append", help="may be repeated; by default gcc and clang")
    parser.add_argument("--runner", default="", help="an emulator for all")
    args = parser.parse_args()
    tests = [test for test in sorted(args.folder.resolve().glob("*.c")) if b"-options" not in test.read_bytes()]
    if not tests:
        parser.error(f"{args.folder} holds no tests")

    def judge(test: Path) -> str:
        verdict = verdict_on(test, args.compiler, args.runner)
        peers = args.peer or ["gcc", "clang", "clang -O2"]
        if verdict in ("passed", "crashed") or all(verdict_on(test, it, args.runner) == "passed" for it in peers):
            return verdict
        return "left out"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(judge, tests))
    for kind in "refused", "crashed", "wrong":
        print(f"{kind}:", *(test.name for test, verdict in zip(tests, verdicts) if verdict == kind))
    print(", ".join(f"{verdicts.count(kind)} {kind}" for kind in ("passed", "refused", "crashed", "wrong", "left out")))
    return 1 if {"crashed", "wrong"} & set(verdicts) else 0


if __name__ == "__main__":
    sys.exit(main())
