"""Compiles C to WebAssembly objects, on every core, and keeps those that are up to date."""
import hashlib
import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

# Words and pointers have 64 bits, as everywhere else, and the linker lowers them to what every browser runs.
TARGET = "-sMEMORY64=2"
ENTRY = "run_whole"


class Unit(NamedTuple):
    source: Path
    flags: tuple[str, ...]


def output_of(command: Sequence[str | Path]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def write_if_changed(file: Path, content: str) -> None:
    if not file.exists() or file.read_text(encoding="utf-8") != content:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content, encoding="utf-8")


def is_fresh(made: Path, sources: Iterable[Path]) -> bool:
    return made.exists() and all(file.exists() and file.stat().st_mtime <= made.stat().st_mtime for file in sources)


class Compiler:
    """Runs clang with emcc's flags, since emcc itself takes longer to start than most files take to compile."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tools = Path(output_of(["em-config", "LLVM_ROOT"]).strip())
        self.flags = shlex.split(output_of(["emcc", TARGET, "--cflags"]))
        folder.mkdir(parents=True, exist_ok=True)

    def compile_one(self, unit: Unit) -> Path:
        made = self.folder / f"{unit.source.stem}-{hashlib.sha256(repr(unit).encode()).hexdigest()[:12]}.o"
        rule = made.with_suffix(".d")
        if not rule.exists() or not is_fresh(made, map(Path, shlex.split(rule.read_text().replace("\\\n", ""))[1:])):
            output_of([self.tools / "clang", *self.flags, *unit.flags, "-MMD", "-c", unit.source, "-o", made])
        return made

    def compile(self, units: Iterable[Unit]) -> list[Path]:
        with ThreadPoolExecutor(int(os.environ.get("EMCC_CORES", 0)) or os.cpu_count()) as pool:
            return list(pool.map(self.compile_one, units))

    def missing_names(self, objects: Sequence[Path]) -> set[str]:
        """What these objects lack, in the code that can be reached from the entry."""
        link = subprocess.run([self.tools / "wasm-ld", "-mwasm64", "--no-entry", f"--export={ENTRY}", "--error-limit=0",
                               "-o", self.folder / "trial.wasm", *objects], stderr=subprocess.PIPE, text=True)
        return set(re.findall(r"undefined symbol: (\w+)", link.stderr))
