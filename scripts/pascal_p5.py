#!/usr/bin/env python3
"""Runs the acceptance test, the samples and the rejection tests of samiam95124/Pascal-P5.

The acceptance test and the samples print some values that each implementation defines. Such lines are shown, for a
person to judge. Other flags, such as --target or -O0, go to Tessera.
"""

import argparse
import difflib
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REFUSED = 1


def run(command: list[str], source: Path) -> subprocess.CompletedProcess[bytes]:
    given = source.with_suffix(".inp") if source.with_suffix(".inp").exists() else Path(os.devnull)
    text = source.read_bytes()
    # One sample has in comments what other implementations than P5 need.
    for statement in (b"prd: text;", b"reset(prd);"):
        text = text.replace(b"{ " + statement + b" }", statement)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, source.name).write_bytes(text)
        return subprocess.run([*command, source.name, "--", given], cwd=folder, input=given.read_bytes(),
                              capture_output=True, timeout=120)


def words_by_line(output: bytes) -> list[str]:
    """P5's interpreter frames what a program prints, and widths of fields are each implementation's own."""
    text = output.decode("latin-1").replace("\r", "")
    text = text.partition("Running program\n")[2].rpartition("program complete")[0] or text
    return [" ".join(line.lower().split()) for line in text.strip().splitlines()]


def accepts(command: list[str], source: Path, comparison: Path) -> bool:
    done = run(command, source)
    expected = words_by_line(comparison.read_bytes())
    changes = list(difflib.unified_diff(expected, words_by_line(done.stdout), n=0, lineterm=""))[2:]
    print(f"{source.name}: exit status {done.returncode}, {len(expected)} lines", done.stderr.decode())
    print("".join(f"  {line}\n" for line in changes if not line.startswith("@@")), end="")
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("suite", type=Path, help="a checkout of the project")
    parser.add_argument("--tessera", type=Path, default=ROOT / "build/bin/tessera", help="the program to test")
    arguments, flags = parser.parse_known_args()
    tests = arguments.suite.resolve() / "standard_tests"
    rejections = sorted(tests.glob("iso7185prt*.pas"))
    if not rejections:
        parser.error(f"{tests} holds no rejection tests")
    command = [str(arguments.tessera.resolve()), "run", "-std=iso7185", "--verify", *flags]

    accepted = [accepts(command, tests / "iso7185pat.pas", tests.parent / "gpc/bit32/standard_tests/iso7185pat.cmp")]
    for source in sorted(tests.parent.glob("sample_programs/*.pas")):
        accepted.append(accepts(command, source, source.with_suffix(".cmp")))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        statuses = list(pool.map(lambda source: run(command, source).returncode, rejections))
    for source, status in zip(rejections, statuses):
        if status != REFUSED:
            print(f"{source.name}: {'not refused' if status == 0 else f'exit status {status}'}")
    print(f"{statuses.count(REFUSED)} of {len(rejections)} rejection tests are refused")
    return 0 if all(accepted) and set(statuses) <= {0, REFUSED} else 1


if __name__ == "__main__":
    sys.exit(main())
