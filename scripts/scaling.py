#!/usr/bin/env python3
"""Compiles C programs of awkward shapes at two sizes, ten times apart, and shows how time and memory grow."""

import argparse
import os
import shlex
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path


def repeated(count: int, line: Callable[[int], str]) -> str:
    return "\n".join(line(i) for i in range(count))


def many_functions(count: int) -> str:
    return "int f0(int a, int *p);\n" + repeated(count, lambda i: f"""
        int f{i + 1}(int a, int *p) {{
          for (int k = 0; k < a; k++) p[k] += k * {i};
          return a > {i} ? f{i}(a - 1, p) + 1 : p[a];
        }}""")


def huge_function(count: int) -> str:
    return "int g(int);\nint f(int a, int b, int *p) {\n" + repeated(count, lambda i: f"""
        {{ int t = p[{i}] + a;
          if (t > b) a += g(t); else p[{i % 7}] = b ^= t;
          for (int k = 0; k < t; k++) b += p[k]; }}""") + "\nreturn a + b; }"


def huge_switch(count: int) -> str:
    return "int g(int);\nint f(int *p) { int a = 0, b = 1; for (;;) switch (*p++) {\n" + repeated(
        count, lambda i: f"case {i + i // 50 * 300}: a += b * {i}; if (a < *p) b = g(a); break;"
    ) + "\ndefault: return a + b; } }"


def deep_loops(count: int) -> str:
    """Written with labels, since statements may nest only so deep."""
    heads = repeated(count, lambda i: f"int i{i} = 0; top{i}: if (i{i} >= n) goto end{i}; a += p[i{i}] * n;")
    tails = repeated(count, lambda i: f"i{count - 1 - i}++; goto top{count - 1 - i}; end{count - 1 - i}:;")
    return f"int f(int n, int *p) {{ int a = 0;\n{heads}\n{tails}\nreturn a; }}"


def live_values(count: int) -> str:
    return ("int g(int);\nint f(int n, int *p) {\n" + repeated(count, lambda i: f"int v{i} = p[{i}];")
            + "\nwhile (n--) {\n"
            + repeated(count, lambda i: f"v{i} += v{(i + 1) % count} ^ n;" + ("if (*p) g(n);" if i % 8 == 0 else ""))
            + "\n}\n" + repeated(count, lambda i: f"p[{i}] = v{i};") + "\nreturn 0; }")


SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "many functions": (many_functions, 2000),
    "one huge function": (huge_function, 2000),
    "a huge switch": (huge_switch, 3000),
    "deep loop nests": (deep_loops, 500),
    "live values": (live_values, 1000),
}


def cost_of(compiler: list[str], source: Path) -> tuple[float, float]:
    """In seconds of CPU time, and megabytes."""
    command = [*compiler, "-c", str(source), "-o", str(source.with_suffix(".o"))]
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    if status != 0:
        sys.exit(f"{shlex.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", help="with its flags, such as 'build/bin/tessera-cc -O2'")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "shape.c"
        for name, (shape, count) in SHAPES.items():
            costs = []
            for size in (count, 10 * count):
                source.write_text(shape(size))
                costs.append(min(cost_of(shlex.split(args.compiler), source) for _ in range(args.rounds)))
            (time, memory), (large_time, large_memory) = costs
            print(f"{name:18} {count:5} to {10 * count:5}: {large_time:5.2f} s, {large_time / time:4.1f}x;"
                  f" {large_memory:4.0f} MB, {large_memory / memory:4.1f}x", flush=True)


if __name__ == "__main__":
    main()
