#!/usr/bin/env python3
"""Runs the programs of the public suite c-testsuite/c-testsuite. Other flags, such as --interpret, go to Tessera."""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def failure_of(source: Path, command: list[str]) -> str | None:
    # Some of the programs write files.
    with tempfile.TemporaryDirectory() as folder:
        try:
            done = subprocess.run([*command, source], cwd=folder, stdin=subprocess.DEVNULL, timeout=120,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        except subprocess.TimeoutExpired:
            return "it does not end"
    if done.returncode != 0:
        first_line = done.stdout.decode(errors="replace").partition("\n")[0]
        return f"exit status {done.returncode}: {first_line}"
    return None if done.stdout == source.with_suffix(".c.expected").read_bytes() else "its output differs"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("suite", type=Path, help="a checkout of the suite, or its folder tests/single-exec")
    parser.add_argument("--tessera", type=Path, default=ROOT / "build/bin/tessera", help="the program to test")
    arguments, flags = parser.parse_known_args()
    expectations = sorted(arguments.suite.resolve().rglob("*.c.expected"))
    sources = [expected.with_suffix("") for expected in expectations]
    if not sources:
        parser.error(f"{arguments.suite} holds no NAME.c.expected")
    if not arguments.tessera.is_file():
        parser.error(f"{arguments.tessera} does not exist; 'scripts/run --version' builds it")

    command = [str(arguments.tessera.resolve()), "run", "-w", "--verify", *flags]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(lambda source: failure_of(source, command), sources))
    for source, failure in zip(sources, failures):
        if failure:
            print(f"{source.name}: {failure}")
    print(f"{failures.count(None)} of {len(sources)} programs pass")
    return 1 if any(failures) else 0


if __name__ == "__main__":
    sys.exit(main())
