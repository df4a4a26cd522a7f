#!/usr/bin/env python3
"""Fuzzes Tessera's readers with libFuzzer, under the address and undefined-behaviour sanitizers.

It needs Debian's clang and libclang-rt-dev; run scripts/test first. It builds in build/fuzz, and keeps each reader's
inputs and findings there. `TESSERA_READER=NAME build/fuzz/bin/fuzzer FILE` tries one input again.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
READERS = ["mdesc", "brg", "tir", "pcode", "c", "pas", "lox", "ssa"]
FLAGS = "-O1 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all"
LARGEST_INPUT = 6000


def seeds_of(reader: str) -> list[bytes]:
    if reader == "pcode":
        return [subprocess.run([ROOT / "build/bin/tessera-cc", "--target=pcode", stage, source, "-o", "-"],
                               capture_output=True).stdout
                for source in ROOT.glob("tests/programs/*/*.tir") for stage in ("-c", "-S")]
    names = subprocess.check_output(["git", "ls-files", "-z", f"*.{reader}"], cwd=ROOT, text=True)
    texts = [(ROOT / name).read_bytes() for name in names.split("\0") if name]
    return [re.sub(rb"#include.*", b"int printf(const char *, ...);", text) for text in texts]


def survives(reader: str, build: Path, seconds: int) -> bool:
    folder = build / reader
    (folder / "inputs").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds_of(reader)):
        (folder / f"inputs/seed-{number}").write_bytes(seed)
    with (folder / "log").open("w") as log:
        done = subprocess.run([build / "bin/fuzzer", "inputs", f"-max_total_time={seconds}", "-timeout=60",
                               f"-max_len={LARGEST_INPUT}", "-rss_limit_mb=4000"],
                              cwd=folder, stderr=log, env={**os.environ, "TESSERA_READER": reader})
    print(f"{reader}: {'nothing found' if done.returncode == 0 else f'see {log.name}'}", flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reader", action="append", choices=READERS, help="may be repeated; by default all")
    parser.add_argument("--seconds", type=int, default=600, help="for each reader")
    parser.add_argument("--jobs", default=str(os.cpu_count()), help="for the build")
    args = parser.parse_args()
    build = ROOT / "build/fuzz"
    subprocess.run(["cmake", "-GNinja", "-S", ROOT, "-B", build, "-DCMAKE_CXX_COMPILER=clang++", "-DTESSERA_TESTS=ON",
                    "-DCMAKE_BUILD_TYPE=None", f"-DCMAKE_CXX_FLAGS={FLAGS}", "--log-level=WARNING"], check=True)
    subprocess.run(["cmake", "--build", build, "--parallel", args.jobs, "--target", "fuzzer"], check=True)
    return 0 if all([survives(reader, build, args.seconds) for reader in args.reader or READERS]) else 1


if __name__ == "__main__":
    sys.exit(main())
