#!/usr/bin/env python3
"""Runs the examples in Markdown pages and compares what they print with what the pages show.

A `console` block holds `$ command` lines, each followed by its output (standard output and standard error
together). A line `...` stands for any lines, and a command goes on after a final backslash or while a quote is
open. Commands run under sh, in one scratch folder for each page. A block of another language whose first line
is a comment with a file's name, such as `# queens.ways`, is saved under that name. Every `ways` block
must have such a name, which a later command uses. `sh` blocks build or install, so only their syntax is checked.
"""
import argparse
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator

BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|//|/\*) ([\w-]+\.\w+)(?: \*/)?$")
SECONDS = 120


@dataclass
class Example:
    line: int
    command: str
    shown: list[str] = field(default_factory=list)


def is_unfinished(command: str) -> bool:
    return command.endswith("\\") or subprocess.run(["sh", "-nc", command], capture_output=True).returncode != 0


def examples_in(lines: list[str], first_line: int) -> list[Example]:
    found: list[Example] = []
    for number, line in enumerate(lines, first_line):
        if found and not found[-1].shown and is_unfinished(found[-1].command):
            found[-1].command += "\n" + line
        elif line.startswith("$ ") or not found:
            found.append(Example(number, line.removeprefix("$ ")))
        else:
            found[-1].shown.append(line)
    return found


def read_page(page: Path, folder: Path) -> Iterator[Example]:
    """Saves each file as it is reached, so that a page may give a new version of one."""
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        lines = [line.removeprefix(block[1]) for line in block[3].split("\n")[:-1]]
        if block[2] == "console":
            yield from examples_in(lines, text.count("\n", 0, block.start()) + 2)
        elif block[2] != "sh" and lines and (name := FILE_NAME.match(lines[0])):
            (folder / name[1]).write_text("\n".join(lines) + "\n", encoding="utf-8")


def idle_blocks(page: Path) -> Iterator[str]:
    """Finds the blocks that would go stale unnoticed."""
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start()) + 1
        name = FILE_NAME.match(block[3].partition("\n")[0].strip())
        if block[2] == "sh" and is_unfinished(block[3]):
            yield f"{page}:{line}: the shell cannot parse this block"
        elif block[2] in ("ways", "c", "cpp", "python") and not (
                name and re.search(rf"^ *\$ .*\b{re.escape(name[1])}\b", text[block.end():], re.MULTILINE)):
            yield f"{page}:{line}: no later command uses this block"


def agrees(shown: list[str], printed: str) -> bool:
    form = "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line.rstrip()) + r" *\n" for line in shown)
    return re.fullmatch(form + r"\n*", printed if printed.endswith("\n") or not printed else printed + "\n") is not None


def fault_of(example: Example, folder: Path, environment: dict[str, str]) -> str:
    done = subprocess.run(["sh", "-c", example.command], cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=SECONDS)
    printed = done.stdout.decode(errors="replace")
    shown = "\n".join(example.shown).rstrip("\n").splitlines()
    if not agrees(shown, printed):
        return f"printed:\n{printed[:3000]}"
    return f"exited with {done.returncode}, and showed nothing" if done.returncode and not shown else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path, help="the `ways` to put on PATH")
    parser.add_argument("pages", type=Path, nargs="+")
    arguments = parser.parse_args()
    environment = {**os.environ, "PATH": f"{arguments.program.resolve().parent}{os.pathsep}{os.environ['PATH']}"}
    passed = failed = 0
    for page in arguments.pages:
        for fault in idle_blocks(page):
            print(fault, flush=True)
            failed += 1
        with tempfile.TemporaryDirectory() as scratch:
            for example in read_page(page, Path(scratch)):
                if fault := fault_of(example, Path(scratch), environment):
                    print(f"{page}:{example.line}: $ {example.command}\n{fault}", flush=True)
                failed += bool(fault)
                passed += not fault
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
