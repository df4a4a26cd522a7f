#!/usr/bin/env python3
"""Races the JIT against that of vnmakarov/mir, from IR in memory to callable code, both at level 2.

Each makes its own IR of the same C files beforehand. Run scripts/test first.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEFINES = ["-w", "-DSQLITE_THREADSAFE=0", "-DSQLITE_OMIT_LOAD_EXTENSION"]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mir", type=Path, help="a checkout in which c2m and libmir.a are built")
    parser.add_argument("sources", type=Path, nargs="*", help="large C files, such as sqlite3.c")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        timer, own_ir, peer_ir = (Path(folder, name) for name in ("mir_timer", "a.tir", "a.bmir"))
        output_of("cc", "-O2", f"-I{args.mir}", ROOT / "bench/api/mir_timer.c", args.mir / "libmir.a",
                  "-Wl,--no-as-needed", "-lm", "-o", timer)
        for source, rounds in [(ROOT / "bench/programs/ten_lines.c", "2000"), *((it, "3") for it in args.sources)]:
            output_of(args.build / "bin/tessera-cc", *DEFINES, "--emit=ir", source, "-o", own_ir)
            output_of(args.mir / "c2m", *DEFINES, "-c", source, "-o", peer_ir)
            ours = float(output_of(args.build / "bin/jit_bench", own_ir, rounds).split()[0])
            theirs = float(output_of(timer, peer_ir, rounds).split()[0])
            print(f"{source.name}: {ours * 1000:.4g} ms, MIR {theirs * 1000:.4g} ms: {ours / theirs:.2f} of its time")


if __name__ == "__main__":
    main()
