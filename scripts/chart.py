#!/usr/bin/env python3
"""Draws compile speed against run speed from what `race.py --json` saved. It needs matplotlib."""

import argparse
import json
from pathlib import Path

import matplotlib  # type: ignore
from matplotlib.figure import Figure  # type: ignore

# Both can be read on white and on black, so the picture needs no background.
PLAIN = "#7d8590"
OWN = "#e8590c"
# A label takes the first of these at which it covers nothing.
PLACES = [
    {"position": (7, 0), "ha": "left", "va": "center"},
    {"position": (0, -8), "ha": "center", "va": "top"},
    {"position": (0, 7), "ha": "center", "va": "bottom"},
    {"position": (-7, 0), "ha": "right", "va": "center"},
]


def label_of(command: str) -> str:
    program, *flags = command.split()
    return " ".join([Path(program).name, *flags])


def draw(reference: str, points: dict[str, tuple[float, float]]) -> Figure:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    compiling, running = zip(*points.values())
    left, right, top = min(compiling) / 2, max(compiling) * 3, max(running) * 1.15
    axes.set(xscale="log", xlim=(left, right), ylim=(0, top),
             xlabel=f"compiles this many times as fast as {reference}",
             ylabel=f"its code runs at this speed ({reference} = 1)")
    axes.xaxis.set_major_locator(matplotlib.ticker.LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.minorticks_off()
    axes.grid(color=PLAIN, alpha=0.2)
    axes.spines[["top", "right"]].set_visible(False)

    colours = {command: OWN if label_of(command).startswith("tessera") else PLAIN for command in points}
    dots = [axes.plot(*point, "o", color=colours[command])[0] for command, point in points.items()]
    figure.draw_without_rendering()
    taken = [dot.get_window_extent() for dot in dots]
    for command, point in points.items():
        label = axes.annotate(label_of(command), point, (0, 0), textcoords="offset points", color=colours[command],
                              weight="bold" if colours[command] == OWN else "normal", parse_math=False)
        for place in PLACES:
            label.set(**place)
            if label.get_window_extent().count_overlaps(taken) == 0:
                break
        taken.append(label.get_window_extent())
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="its extension picks the format")
    args = parser.parse_args()
    try:
        results = json.loads(args.results.read_text())
        points = {results["reference"]: (1.0, 1.0)}
        points |= {name: (rows["mean"]["compiles"], rows["mean"]["runs"])
                   for name, rows in results["compilers"].items()}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SystemExit(f"{args.results}: cannot read the results of a race: {error}") from error

    colours = dict.fromkeys(["axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], PLAIN)
    matplotlib.rcParams.update({**colours, "font.size": 11, "svg.hashsalt": "tessera"})
    draw(results["reference"], points).savefig(args.output, transparent=True, metadata={"Date": None})


if __name__ == "__main__":
    main()
