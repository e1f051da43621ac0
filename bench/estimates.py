#!/usr/bin/env python3
"""Compare what `ways explain` foretells with what `ways solve` then takes, as a whole process.

An estimate holds if the time and the peak memory are both within a factor of 3. One that is labelled as a lower bound
holds if neither is below it. Exits 1 if fewer than nine tenths hold, or if a bound is false.

It runs the benchmark's own counts, or the tasks under each FOLDER. A task is a folder with model.ways, and perhaps a
file `input`, or an input.py that prints one.
"""
import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from measure import Failure, Job, Reading, Stopwatch, show_megabytes, show_seconds
from tasks import LIMITS, RACES, MakeInput

FACTOR, LEAST_SHARE = 3, 0.9


@dataclass(frozen=True)
class Task:
    name: str
    arguments: list[str]  # after the command word
    make_input: MakeInput


@dataclass(frozen=True)
class Estimate:
    method: str
    seconds: float
    megabytes: float
    at_least: bool


def own_tasks() -> Iterator[Task]:
    for race in RACES:
        yield Task(race.name, race.arguments[1:], race.make_input if race.same_input else bytes)
    for limit in LIMITS:
        if limit.arguments[0] == "count" and not limit.piped:
            yield Task(limit.name, limit.arguments[1:], limit.make_input)


def input_of(task: Path) -> bytes:
    if (task / "input").exists():
        return (task / "input").read_bytes()
    return subprocess.check_output([sys.executable, task / "input.py"]) if (task / "input.py").exists() else b""


def tasks_under(folder: Path) -> Iterator[Task]:
    for model in sorted(folder.rglob("model.ways")):
        yield Task(model.parent.name, [str(model)], partial(input_of, model.parent))


def foretell(watch: Stopwatch, program: str, task: Task, given: Path) -> Estimate:
    source = ["--input", str(given)] if given.stat().st_size else []
    told = watch.once(Job([program, "explain", *task.arguments, *source, "--format", "json"], given))
    plan = json.loads(told.output).get("method")
    if not plan:
        raise Failure("explain gives no estimate")
    return Estimate(plan["name"], float(plan["seconds"]), float(plan["bytes"]) / 1e6, plan["at_least"])


def judge(told: Estimate, taken: Reading) -> str:
    ratios = taken.seconds / max(told.seconds, 1e-9), taken.megabytes / max(told.megabytes, 1e-9)
    if told.at_least:
        return "a true bound" if min(ratios) >= 1 else "a false bound"
    return "close" if 1 / FACTOR <= min(ratios) and max(ratios) <= FACTOR else "off"


def compare(watch: Stopwatch, program: str, task: Task) -> str:
    if watch.processor_time:
        task = replace(task, arguments=[*task.arguments, "--threads", "1"])
    given = watch.save("input", task.make_input())
    try:
        told = foretell(watch, program, task, given)
        taken, = watch.best(Job([program, "solve", *task.arguments], given))
    except Failure as why:
        print(f"{task.name:26} {str(why)[:90]}", flush=True)
        return "missing"
    verdict = judge(told, taken)
    print(f"{task.name:26} {told.method:12} told {show_seconds(told.seconds):>9} {show_megabytes(told.megabytes):>8}, "
          f"took {show_seconds(taken.seconds):>9} {show_megabytes(taken.megabytes):>8}: {verdict}", flush=True)
    return verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="run only these tasks")
    parser.add_argument("--patience", type=float, default=0.5, help="repeat each run for so many seconds")
    parser.add_argument("--busy", action="store_true", help="on a busy machine: use one thread, and processor time")
    options = parser.parse_args()
    tasks = [task for folder in options.folders for task in tasks_under(folder)] if options.folders else own_tasks()
    with tempfile.TemporaryDirectory() as scratch:
        watch = Stopwatch(Path(scratch), options.patience, options.busy)
        verdicts = Counter(compare(watch, options.program, task) for task in tasks
                           if not options.only or task.name in options.only)
    held = verdicts["close"] + verdicts["a true bound"]
    print(f"{held} of {verdicts.total()} hold; " + ", ".join(f"{what}: {n}" for what, n in sorted(verdicts.items())))
    return 0 if held and held >= LEAST_SHARE * verdicts.total() and not verdicts["a false bound"] else 1


if __name__ == "__main__":
    sys.exit(main())
