#!/usr/bin/env python3
"""Measures `ways` beside textbook programs, and against the limits that it should keep.

Exits with 1 if an answer is wrong or a limit is passed. The whole takes some minutes; name rows to run fewer.
"""
import argparse
import os
import shutil
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable

import pages
import tasks
from cases import read_cases
from measure import BENCH, Failure, Job, Reading, Stopwatch, describe_machine, show_megabytes, show_ratio, show_seconds


class Unavailable(Exception):
    """A row needs something that is not here."""


def is_within(limit: tasks.Limit, reading: Reading) -> bool:
    return reading.seconds < (limit.seconds or float("inf")) and reading.megabytes < (limit.megabytes or float("inf"))


@dataclass
class Benchmark:
    program: str
    watch: Stopwatch
    cases: Path | None
    write: bool

    def report(self, table: str, name: str, cells: list[str]) -> None:
        print(f"{name:17}{'; '.join(cells)}", flush=True)
        if self.write:
            pages.write_row(pages.PERFORMANCE, table, [f"`{name}`", *cells])

    def report_race(self, name: str, title: str, ours: Reading, rival_title: str, theirs: Reading) -> None:
        self.report("races", name, [title, show_seconds(ours.seconds), show_megabytes(ours.megabytes), rival_title,
                                    show_seconds(theirs.seconds), show_ratio(theirs.seconds / ours.seconds)])

    def report_limit(self, limit: tasks.Limit, reading: Reading) -> bool:
        bounds = [f"{bound:g} {unit}" for bound, unit in ((limit.seconds, "s"), (limit.megabytes, "MB")) if bound]
        kept = is_within(limit, reading)
        verdict = f"{'within' if kept else 'PAST'} {' and '.join(bounds)}"
        self.report("limits", limit.name,
                    [limit.title, show_seconds(reading.seconds), show_megabytes(reading.megabytes), verdict])
        return kept

    def race(self, race: tasks.Race) -> bool:
        textbook = BENCH / "textbook" / race.rival
        rival = [self.watch.compile(textbook)] if textbook.exists() else race.rival.split()
        if not shutil.which(rival[0]):
            raise Unavailable(rival[0])
        source = self.watch.save("input", race.make_input())
        our_source = source if race.same_input else Path(os.devnull)
        ours, theirs = self.watch.best(Job([self.program, *race.arguments], our_source), Job(rival, source))
        if race.same_answer and ours.output != theirs.output:
            raise Failure(f"ways printed {ours.output[:40]!r}, and its rival {theirs.output[:40]!r}")
        self.report_race(race.name, race.title, ours, race.rival_title, theirs)
        if self.write and race.headline:
            pages.write_row(pages.README, "headlines",
                            [race.title, race.rival_title, show_ratio(theirs.seconds / ours.seconds)])
        return True

    def read(self, limit: tasks.Limit) -> Reading:
        source = self.watch.save("input", limit.make_input())
        reading, = self.watch.best(Job([self.program, *limit.arguments], source, limit.piped))
        if limit.answer is not None and reading.output != limit.answer:
            raise Failure(f"{limit.name} printed {reading.output[:40]!r}, and not {limit.answer[:40]!r}")
        return reading

    def limit(self, limit: tasks.Limit) -> bool:
        return self.report_limit(limit, self.read(limit))

    def judge(self) -> bool:
        if not self.cases:
            raise Unavailable("--cases FILE")
        brief = Benchmark(self.program, Stopwatch(self.watch.folder, self.watch.patience / 10), None, False)
        readings = []
        for limit in read_cases(self.cases):
            readings.append(brief.read(limit))
            brief.report_limit(limit, readings[-1])
        worst = Reading(max(one.seconds for one in readings), max(one.megabytes for one in readings), b"")
        title = f"the worst of {len(readings)} judges' tasks at full size"
        all_of_them = tasks.Limit("judge", title, [], seconds=tasks.JUDGE_SECONDS, megabytes=tasks.JUDGE_MEGABYTES)
        return self.report_limit(all_of_them, worst)

    def ranks(self) -> bool:
        if not shutil.which("mpirun") or not shutil.which(self.program + "-mpi"):
            raise Unavailable("mpirun and ways-mpi")
        options = ["--oversubscribe", "--bind-to", "none", *(["--allow-run-as-root"] if os.geteuid() == 0 else [])]
        command = [self.program + "-mpi", *tasks.RANKS_ARGUMENTS]
        two, one = self.watch.best(*(Job(["mpirun", *options, "-n", n, *command], Path(os.devnull)) for n in "21"))
        if two.output != one.output:
            raise Failure("two ranks and one rank disagree")
        self.report_race("ranks", "hard squares, 34 by 34, exact, on two MPI ranks of one thread", two, "one rank", one)
        return one.seconds / two.seconds >= tasks.LEAST_GAIN_OF_TWO_RANKS


ROWS: dict[str, Callable[[Benchmark], bool]] = {
    **{race.name: partial(Benchmark.race, race=race) for race in tasks.RACES},
    "ranks": Benchmark.ranks,
    **{limit.name: partial(Benchmark.limit, limit=limit) for limit in tasks.LIMITS},
    "judge": Benchmark.judge,
}


def run_row(benchmark: Benchmark, name: str) -> bool:
    try:
        return ROWS[name](benchmark)
    except Unavailable as needed:
        print(f"{name:17}skipped: it needs {needed}", flush=True)
        return True
    except Failure as failure:
        print(f"{name:17}FAILED: {failure}", flush=True)
        return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--program", default=str(BENCH.parent / "build" / "ways"), help="default: build/ways")
    parser.add_argument("--cases", type=Path, help="judges' tasks for the row `judge`; bench/cases.py has the format")
    parser.add_argument("--seconds", type=float, default=4, help="how long to repeat each row (default: 4)")
    parser.add_argument("--write", action="store_true", help="put the figures in docs/performance.md and the README")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - ROWS.keys():
        parser.error(f"no such row: {', '.join(sorted(unknown))}; there are {', '.join(ROWS)}")
    if not (program := shutil.which(arguments.program)):
        parser.error(f"{arguments.program} is not there; build it with scripts/setup")
    machine = describe_machine(program)
    print(machine, flush=True)
    if arguments.write:
        pages.rewrite(pages.PERFORMANCE, "machine", lambda _: [f"Measured on: {machine}."])
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(program, Stopwatch(Path(folder), arguments.seconds), arguments.cases, arguments.write)
        verdicts = [run_row(benchmark, name) for name in arguments.rows or ROWS]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
