#!/usr/bin/env python3
"""Runs the tests of munificent/craftinginterpreters, as they apply to clox.

Other flags, such as --interpret, --target or -O0, go to `tessera run`.
"""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REJECTED = 65
FAILED = 70
# The benchmarks, the early chapters, and the sizes that only clox's bytecode limits.
LEFT_OUT = re.compile(r"^(benchmark|expressions|scanning)/|^limit/(?!stack_overflow)")


def expectations(source: Path) -> tuple[int, list[str], list[str]]:
    """The exit status, the output, and patterns for the first lines of the messages."""
    status, output, messages = 0, [], []
    for number, line in enumerate(source.read_text().split("\n"), 1):
        if found := re.search(r"// expect: ?(.*)", line):
            output.append(found[1])
        elif found := re.search(r"// (?:\[(?:c )?line (\d+)\] )?(Error.*)", line):
            status = REJECTED
            messages.append(re.escape(f"[line {found[1] or number}] {found[2]}"))
        elif found := re.search(r"// expect runtime error: (.+)", line):
            status = FAILED
            messages += [re.escape(found[1]), rf"\[line {number}\] in .*"]
    return status, output, messages


def fault_of(command: list[str], source: Path) -> str:
    status, output, messages = expectations(source)
    done = subprocess.run([*command, source], capture_output=True, text=True, timeout=120)
    errors = done.stderr.splitlines()
    if status == FAILED:
        del errors[len(messages):]
    are_right = len(errors) == len(messages) and all(map(re.fullmatch, messages, errors))
    if are_right and done.returncode == status and done.stdout.splitlines() == output:
        return ""
    return f"{source}: status {done.returncode}, not {status}; expected {output}\n{done.stdout}{done.stderr}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--tessera", default=str(ROOT / "build/bin/tessera"))
    parser.add_argument("--stress", action="store_true", help="collects at every allocation")
    args, flags = parser.parse_known_args()
    if args.stress:
        os.environ["TESSERA_LOX_STRESS_GC"] = "1"

    tests = args.checkout / "test"
    sources = [path for path in sorted(tests.rglob("*.lox")) if not LEFT_OUT.match(str(path.relative_to(tests)))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = list(pool.map(lambda source: fault_of([args.tessera, "run", *flags], source), sources))
    for fault in filter(None, faults):
        print(fault)
    print(f"{faults.count('')} of {len(sources)} tests pass")
    return 0 if sources and not any(faults) else 1


if __name__ == "__main__":
    sys.exit(main())
