#!/usr/bin/env python3
"""Runs random IR on every target, at -O0 and -O2, and holds it against the reference interpreter.

Run scripts/test first, whose own round is number 0. A round has 40 modules for each target, and more for the host.
"""

import argparse
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--first-round", type=int, default=1)
    args = parser.parse_args()
    failed = [number for number in range(args.first_round, args.first_round + args.rounds)
              for program in ("targets_test", "optimiser_test")
              if subprocess.run([ROOT / "build/bin" / program, "--gtest_filter=RandomModules.*", "--gtest_brief=1",
                                 f"--gtest_random_seed={number}"]).returncode != 0]
    print(f"rounds that fail: {sorted(set(failed))}" if failed else f"all {args.rounds} rounds pass")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
