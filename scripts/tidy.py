#!/usr/bin/env python3
"""Runs clang-tidy on all the C++ code, tests included, or on what has changed. Run scripts/test first."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RECENT_SECONDS = 24 * 60 * 60


def git(*words: str) -> str:
    return subprocess.run(["git", *words], cwd=ROOT, check=True, capture_output=True, text=True).stdout.strip()


def default_base() -> str:
    """A fresh clone does not know what was checked before, so the day up to the last commit counts as new."""
    last = int(git("log", "-1", "--format=%ct"))
    return os.environ.get("CI_BASE") or git("rev-list", "-1", f"--before=@{last - RECENT_SECONDS}", "HEAD")


def changed_files(base: str) -> set[Path]:
    tracked = git("diff", "--name-only", base) if base else git("ls-files")
    return {ROOT / name for name in f"{tracked}\n{git('ls-files', '--others', '--exclude-standard')}".splitlines()}


def all_sources(build: Path) -> list[Path]:
    files = {Path(entry["file"]).resolve() for entry in json.loads((build / "compile_commands.json").read_text())}
    return sorted(file for file in files if not file.is_relative_to(build))


def included_headers(file: Path, found: set[Path]) -> set[Path]:
    for line in file.read_text().splitlines():
        if line.startswith('#include "'):
            name = line.split('"')[1]
            for header in (ROOT / name, file.parent / name):
                if header.is_file() and header not in found:
                    found.add(header)
                    included_headers(header, found)
    return found


def sources_that_cover(changed: set[Path], sources: list[Path]) -> list[Path]:
    """The changed sources, and for each changed header one source that includes it."""
    if ROOT / ".clang-tidy" in changed:
        return sources
    chosen = []
    uncovered = set(changed)
    for source in sorted(sources, key=lambda source: source not in changed):
        covered = included_headers(source, {source}) & uncovered
        if covered:
            chosen.append(source)
            uncovered -= covered
    return chosen


def is_tidy(source: Path, build: Path) -> bool:
    done = subprocess.run(["clang-tidy", "--quiet", "--extra-arg=-w", "-p", build, source],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        print(done.stdout, flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT], help="only the sources in these places")
    parser.add_argument("--changed", action="store_true",
                        help="only what differs from the commit $CI_BASE, or else from the day before the last commit")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    arguments = parser.parse_args()

    build = arguments.build.resolve()
    sources = [source for source in all_sources(build)
               if any(source.is_relative_to(path.resolve()) for path in arguments.paths)]
    if arguments.changed:
        sources = sources_that_cover(changed_files(default_base()), sources)
    print(f"Running clang-tidy on {len(sources)} files", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda source: is_tidy(source, build), sources))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
