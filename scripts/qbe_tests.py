#!/usr/bin/env python3
"""Runs the tests in QBE's own `test` folder through tessera-qbe: for each target, level and kind of output."""

import argparse
import itertools
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MACHINES = {"amd64_sysv": "x86_64", "arm64": "aarch64", "rv64": "riscv64"}
WAYS = [["-O2"], ["-O0"], ["-O2", "-c"], ["-O0", "-c"]]
TIMEOUT_SECONDS = 60


def part_of(text: str, name: str) -> str:
    """A test keeps its C driver and its output in comments."""
    found = re.search(rf"^# >>> {name}.*?\n(.*?)^# <<<", text, re.M | re.S)
    return re.sub(r"^# |#$", "", found[1], flags=re.M) if found else ""


def failure_of(program: Path, test: Path, target: str, flags: list[str]) -> str | None:
    text = test.read_text()
    machine = MACHINES[target]
    with tempfile.TemporaryDirectory() as folder:
        made = "test.o" if "-c" in flags else "test.s"
        Path(folder, "driver.c").write_text(part_of(text, "driver"))
        commands: list[list[str | Path]] = [
            [program, "-t", target, *flags, "-o", made, test],
            [f"{machine}-linux-gnu-gcc", "-w", "-static", "driver.c", made],
            [*([] if machine == "x86_64" else [f"qemu-{machine}"]), "./a.out", "a", "b", "c"],
        ]
        expected = part_of(text, "output")
        for command in commands:
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
            # As in QBE's own runner, a test that states its output may end with any status.
            if done.returncode != 0 and not (expected and command is commands[-1] and done.returncode > 0):
                return f"'{command[0]}' ends with status {done.returncode}\n{done.stderr}"
    return "its output is wrong" if expected and done.stdout != expected else None


def is_skipped(test: Path, target: str) -> bool:
    first_line = test.read_text().partition("\n")[0].split()
    return "skip" in first_line and target in first_line


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the `test` folder of QBE")
    parser.add_argument("--tessera-qbe", type=Path, default=ROOT / "build/bin/tessera-qbe")
    parser.add_argument("--target", choices=MACHINES, action="append", help="by default all")
    args = parser.parse_args()
    tests = sorted(args.folder.resolve().glob("[!_]*.ssa"))

    all_pass = bool(tests)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for target, flags in itertools.product(args.target or MACHINES, WAYS):
            wanted = [test for test in tests if not is_skipped(test, target)]
            failures = list(pool.map(lambda test: failure_of(args.tessera_qbe.resolve(), test, target, flags), wanted))
            for test, failure in zip(wanted, failures):
                if failure:
                    print(f"{test.name}: {failure}")
            all_pass &= not any(failures)
            print(f"{target} {' '.join(flags)}: {failures.count(None)} of {len(wanted)} pass, "
                  f"{len(tests) - len(wanted)} skip themselves", flush=True)
    return 0 if all_pass else 1


if __name__ == "__main__":
    sys.exit(main())
