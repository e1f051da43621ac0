#!/usr/bin/env python3
"""Measures square boards of growing width: time, memory, and additions for each cycle of the CPU.

Takes about half a minute. With --write it needs matplotlib.
"""
import argparse
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pages
from measure import BENCH, Failure, Job, Reading, Stopwatch, describe_machine, show_megabytes, show_seconds

PLOT = BENCH.parent / "docs" / "images" / "widths.svg"


@dataclass(frozen=True)
class Board:
    title: str
    rules: str
    widths: range

    def model(self, width: int) -> str:
        return f"board {width} by {width}{self.rules}; mod 1e9+7"


BOARDS = [
    Board("hard squares", "; piece a attacks wazir", range(23, 40, 4)),
    Board("kings", "; piece a attacks king", range(22, 39, 4)),
    Board("knights", "; piece a attacks knight", range(10, 19, 2)),
    Board("monomer-dimer tilings", "; tile 1 by 1; tile 1 by 2", range(19, 28, 2)),
    Board("3-colourings", " of 1..3; forbid x[i,j] == x[i+1,j] or x[i,j] == x[i,j+1]", range(16, 25, 2)),
    Board("dominating sets", " of 0, 1; require x[i,j] == 1 or count(1, around(wazir)) > 0", range(10, 19, 2)),
]

Curves = dict[Board, list[Reading]]


def width_table(curves: Curves) -> list[str]:
    rows = []
    for board, readings in curves.items():
        rows += [[f"**{board.title}**", *(f"**{width}**" for width in board.widths)],
                 ["time", *(show_seconds(one.seconds) for one in readings)],
                 ["memory", *(show_megabytes(one.megabytes) for one in readings)]]
    return pages.table(["Board", *["Width"] * (len(rows[0]) - 1)], rows)


def addition_table(watch: Stopwatch, counter: Path, boards: list[Board]) -> list[str]:
    def numbers(*arguments: str) -> list[float]:
        return [float(word) for word in watch.once(Job([str(counter), *arguments], Path(os.devnull))).output.split()]

    cycles, cached, bandwidth = numbers()
    rows = []
    for board in boards:
        width = board.widths[-2]
        additions, passed, seconds = numbers(board.model(width))
        rates = additions / seconds, cached, additions / passed * bandwidth
        rows.append([f"{board.title}, {width} by {width}", f"{additions / 1e9:.3g}",
                     *(f"{rate / cycles:.1f}" for rate in rates)])
    heads = ["Board", "Additions (billions)", "Each cycle", "Limit of the CPU", "Limit of memory"]
    return [*pages.table(heads, rows), "",
            f"The core ran at {cycles / 1e9:.1f} GHz, and read and wrote back {bandwidth / 1e9:.1f} GB a second."]


def plot(curves: Curves) -> None:
    import matplotlib  # type: ignore
    matplotlib.use("svg")
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "ways"})
    from matplotlib import pyplot
    figure, (times, sizes) = pyplot.subplots(1, 2, figsize=(10, 4), layout="constrained")
    for (board, readings), marker in zip(curves.items(), "os^Dvx"):
        times.plot(board.widths, [one.seconds for one in readings], marker=marker, label=board.title)
        sizes.plot(board.widths, [one.megabytes for one in readings], marker=marker)
    for axes, unit in (times, "seconds"), (sizes, "megabytes"):
        axes.set(xlabel="width and height", ylabel=unit, yscale="log")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.grid(alpha=0.3)
    sizes.legend(*times.get_legend_handles_labels(), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=BENCH.parent / "build", help="the build folder (default: build)")
    parser.add_argument("--seconds", type=float, default=0.3, help="how long to repeat each width (default: 0.3)")
    parser.add_argument("--write", action="store_true", help="put the tables and the plot in docs/")
    arguments = parser.parse_args()
    program, counter = arguments.build / "ways", arguments.build / "bench_additions"
    for needed in program, counter:
        if not needed.exists():
            parser.error(f"{needed} is not there; build it with scripts/test")
    with tempfile.TemporaryDirectory() as folder:
        watch = Stopwatch(Path(folder), arguments.seconds)
        curves = {board: [watch.best(Job([str(program), "count", "-e", board.model(width)], Path(os.devnull)))[0]
                          for width in board.widths] for board in BOARDS}
        parts = {"widths": [*width_table(curves), "", f"Measured on: {describe_machine(str(program))}."],
                 "additions": addition_table(watch, counter, BOARDS)}
    for name, lines in parts.items():
        print(*lines, "", sep="\n")
        if arguments.write:
            pages.rewrite(pages.PERFORMANCE, name, lambda _: lines)
    if arguments.write:
        plot(curves)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"FAILED: {failure}")
