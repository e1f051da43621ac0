"""Runs the command, and builds and runs the programs that it emits."""
import os
import subprocess
import sys
from pathlib import Path

COMPILERS = {"c": [os.environ.get("CC", "cc"), "-std=c11"], "cpp": [os.environ.get("CXX", "c++"), "-std=c++17"]}
WARNINGS = ["-Wall", "-Wextra", "-Werror"]


def run(command: list[str], stdin: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=300, check=False)


def output(command: list[str], stdin: str = "") -> str:
    done = run(command, stdin)
    if done.returncode:
        raise AssertionError(f"{command} with the input {stdin!r} ended with {done.returncode}:\n{done.stderr}")
    return done.stdout


def build(ways: str, arguments: list[str], language: str, folder: Path) -> list[str]:
    """Returns the command that runs the program. The next build in the folder replaces it."""
    source = folder / f"program.{'py' if language == 'python' else language}"
    source.write_text(output([ways, "emit", *arguments, "--lang", language]), encoding="utf-8")
    if language == "python":
        return [sys.executable, "-S", "-X", "utf8", str(source)]
    output([*COMPILERS[language], *WARNINGS, str(source), "-o", str(folder / "program")])
    return [str(folder / "program")]
