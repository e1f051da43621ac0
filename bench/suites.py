#!/usr/bin/env python3
"""Runs the two suites that are kept outside the repository, and sums up what they print.

`gauntlet` times judges' tasks at full size beside contestants' programs, and `race` times large counts beside experts'
programs. Each compares the answers too. Exits with 1 if either fails. The whole takes about five minutes.
"""
import argparse
import re
import subprocess
import sys
from pathlib import Path

import pages
from measure import BENCH, show_ratio, show_seconds

TASK = re.compile(r"  (?P<name>\S+) .*; ratio (?P<ratio>[\d.e+-]+)")
GROUP = re.compile(r"(?P<name>\w+): (?P<passed>\d+ of \d+) pass, mean (?P<mean>[\d.]+) over the \d+ answered$")
RACE = re.compile(r"(?P<name>[\w-]+): .* (?P<rival>[\d.]+) ms; ratio (?P<ratio>[\d.]+), target (?P<target>[\d.]+): "
                  r"(?P<verdict>.*)")


def group_table(lines: list[str]) -> list[str]:
    rows = []
    ratios: list[tuple[float, str]] = []
    for line in lines:
        if task := TASK.match(line):
            ratios.append((float(task["ratio"]), task["name"]))
        elif group := GROUP.match(line):
            ends = [min(ratios), max(ratios)] if ratios else []
            rows.append([f"`{group['name']}`", group["passed"], f"{group['mean']}×",
                         *(f"{show_ratio(ratio)}, {name}" for ratio, name in ends)])
            ratios = []
    return pages.table(["Group", "Tasks that pass", "Mean ratio", "Least", "Greatest"], rows)


def race_table(lines: list[str]) -> list[str]:
    rows = [[f"`{race['name']}`", show_seconds(float(race["rival"]) / 1e3), show_ratio(float(race["ratio"])),
             f"{race['target']}×", race["verdict"].lower()] for race in map(RACE.match, lines) if race]
    return pages.table(["Race", "The rival's time", "Ratio", "Target", "Verdict"], rows)


def run_suite(script: Path, program: str) -> tuple[list[str], bool]:
    lines = []
    with subprocess.Popen([sys.executable, "-B", script, program], stdout=subprocess.PIPE, text=True) as suite:
        for line in suite.stdout or []:
            print(line, end="", flush=True)
            lines.append(line.rstrip())
    return lines, suite.returncode == 0


def main() -> int:
    tables = {"gauntlet": group_table, "race": race_table}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that holds the two scripts")
    parser.add_argument("--only", choices=tables, help="run just this suite")
    parser.add_argument("--program", default=str(BENCH.parent / "build" / "ways"), help="default: build/ways")
    parser.add_argument("--write", action="store_true", help="put the figures in docs/performance.md")
    arguments = parser.parse_args()
    verdicts = []
    for name in [arguments.only] if arguments.only else tables:
        if not (script := arguments.folder / name).is_file():
            parser.error(f"{script} is not there")
        lines, passed = run_suite(script, arguments.program)
        verdicts.append(passed)
        if arguments.write:
            pages.rewrite(pages.PERFORMANCE, name, lambda _: tables[name](lines))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
