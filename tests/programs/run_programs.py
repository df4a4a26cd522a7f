#!/usr/bin/env python3
"""Runs each NAME.c, .pas, .lox, .ssa and .tir in every way there is, and holds its output against NAME.expected."""

import argparse
import difflib
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable

TIMEOUT_SECONDS = 120
SUFFIXES = (".c", ".pas", ".lox", ".ssa", ".tir")


class Failure(Exception):
    """A command failed, or printed something else than it should."""


def output_of(*command: str | Path, folder: Path) -> bytes:
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                              timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired as timeout:
        raise Failure(str(timeout)) from timeout
    if done.returncode != 0:
        raise Failure(f"exit status {done.returncode}\n{done.stderr.decode(errors='replace')}")
    return done.stdout


def expect_equal(wanted: bytes, got: bytes) -> None:
    if wanted != got:
        lines = (text.decode(errors="replace").splitlines(keepends=True) for text in (wanted, got))
        raise Failure("".join(list(difflib.unified_diff(next(lines), next(lines), "expected", "got"))[:40]))


class Program:
    """Each way of running it returns what it printed."""

    def __init__(self, tessera: Path, source: Path, folder: Path) -> None:
        self.source = source
        self.folder = folder
        self.tessera: Callable[..., bytes] = lambda *words: output_of(tessera, *words, folder=folder)

    def as_object(self, *flags: str) -> bytes:
        return self.tessera("run", "--verify", *flags, self.source)

    def as_assembly(self, *flags: str) -> bytes:
        self.tessera("compile", "-S", *flags, self.source, "-o", "program.s")
        return self.tessera("run", "program.s")

    def interpreted(self, *flags: str) -> bytes:
        return self.tessera("run", "--interpret", *flags, self.source)

    def through_text(self) -> bytes:
        text = self.tessera("compile", "-g", "--emit=ir", self.source)
        (self.folder / "program.tir").write_bytes(text)
        expect_equal(text, self.tessera("compile", "--emit=ir", "program.tir"))
        return self.tessera("run", "--interpret", "program.tir")


WAYS: dict[str, Callable[[Program], bytes]] = {
    "object": lambda program: program.as_object("-O0"),
    "object, dp": lambda program: program.as_object("-O0", "--matcher=dp"),
    "object, munch": lambda program: program.as_object("-O0", "--matcher=munch"),
    "object, -O1": lambda program: program.as_object("-O1"),
    "object, -O2": lambda program: program.as_object("-O2"),
    "object, -Os": lambda program: program.as_object("-Os"),
    "assembly": lambda program: program.as_assembly("-O0"),
    "assembly, -O3, dp": lambda program: program.as_assembly("-O3", "--matcher=dp"),
    "interpreted": Program.interpreted,
    "interpreted, -O2": lambda program: program.interpreted("-O2"),
    "printed as IR and read back": Program.through_text,
}


def failures_of(tessera: Path, source: Path) -> list[str]:
    expected = source.with_suffix(".expected")
    if not expected.exists():
        return [f"{source}: {expected.name} is missing"]
    failures = []
    for name, way in WAYS.items():
        with tempfile.TemporaryDirectory() as folder:
            try:
                expect_equal(expected.read_bytes(), way(Program(tessera, source, Path(folder))))
            except Failure as failure:
                failures.append(f"{source} ({name}): {failure}")
    return failures


def sources_in(path: Path) -> list[Path]:
    return sorted(file for file in path.rglob("*") if file.suffix in SUFFIXES) if path.is_dir() else [path]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tessera", type=Path, help="the program to test")
    parser.add_argument("paths", type=Path, nargs="*", default=[Path(__file__).parent],
                        help="programs, or folders of them; by default all")
    arguments = parser.parse_args()
    sources = [source for path in arguments.paths for source in sources_in(path.resolve())]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda source: failures_of(arguments.tessera.resolve(), source), sources))
    for failures in results:
        for failure in failures:
            print(failure)
    passed = results.count([])
    print(f"{passed} of {len(sources)} programs pass in all {len(WAYS)} ways")
    return 0 if sources and passed == len(sources) else 1


if __name__ == "__main__":
    sys.exit(main())
