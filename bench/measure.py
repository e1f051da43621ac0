"""Times whole processes, and finds their peak memory."""
import os
import platform
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
MOST_ROUNDS = 40


class Failure(Exception):
    """A program failed, or gave a wrong answer."""


@dataclass(frozen=True)
class Job:
    command: list[str]
    input: Path
    piped: bool = False


@dataclass(frozen=True)
class Reading:
    seconds: float
    megabytes: float
    output: bytes


class Stopwatch:
    """Works in a scratch folder, and repeats each measurement for about `patience` seconds."""

    def __init__(self, folder: Path, patience: float, processor_time: bool = False) -> None:
        self.folder = folder
        self.patience = patience
        self.processor_time = processor_time
        self.launcher = self.compile(BENCH / "launch.c")

    def compile(self, source: Path) -> str:
        program = self.folder / source.stem
        if not program.exists():
            subprocess.run([os.environ.get("CC", "cc"), "-O3", "-march=native", "-D_GNU_SOURCE", "-o", program, source],
                           check=True)
        return str(program)

    def save(self, name: str, content: bytes) -> Path:
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def once(self, job: Job) -> Reading:
        report, output = self.folder / "report", self.folder / "output"
        command = [self.launcher, str(report), *job.command]
        if job.piped:
            command = ["sh", "-c", 'cat | "$@"', "sh", *command]
        with job.input.open("rb") as source, output.open("wb") as sink:
            done = subprocess.run(command, stdin=source, stdout=sink, stderr=subprocess.PIPE)
        if done.returncode:
            message = done.stderr.decode(errors="replace").partition("\n")[0]
            raise Failure(f"{Path(job.command[0]).name} exited with {done.returncode}: {message}")
        seconds, kilobytes, busy = report.read_text().split()
        return Reading(float(busy if self.processor_time else seconds), int(kilobytes) * 1024 / 1e6,
                       output.read_bytes().strip())

    def best(self, *jobs: Job) -> list[Reading]:
        """The jobs take turns. Each gets its least time and its greatest memory."""
        deadline = time.monotonic() + self.patience
        rounds = [[self.once(job) for job in jobs]]
        while len(rounds) < MOST_ROUNDS and time.monotonic() < deadline:
            rounds.append([self.once(job) for job in jobs])
        return [Reading(min(run.seconds for run in runs), max(run.megabytes for run in runs), runs[0].output)
                for runs in zip(*rounds)]


def show_seconds(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def show_megabytes(megabytes: float) -> str:
    return f"{megabytes:.{0 if megabytes >= 10 else 1}f} MB"


def show_ratio(ratio: float) -> str:
    return f"{ratio:.0f}×" if ratio >= 10 else f"{ratio:.2g}×"


def describe_machine(program: str) -> str:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    version = subprocess.run([program, "--version"], capture_output=True, text=True).stdout.split("\n")[0]
    compiler = subprocess.run([os.environ.get("CC", "cc"), "--version"], capture_output=True, text=True).stdout
    return (f"{cpu[1] if cpu else platform.machine()}, {len(os.sched_getaffinity(0))} cores; {version}; "
            f"{compiler.splitlines()[0]}")
