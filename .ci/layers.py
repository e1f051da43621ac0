"""Checks that includes run one way: a folder of src/ includes only itself and the folders below it."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

SOURCE = Path(__file__).resolve().parent.parent / "src"
BELOW: dict[str, list[str]] = {
    "base": [], "kernel": ["base"], "algebra": ["base"], "lang": ["base"], "input": ["lang"], "lower": ["lang"],
    "compile": ["lower"], "measure": ["compile", "kernel", "algebra"], "trellis": ["measure"],
    "count": ["trellis", "input"], "outcome": ["count"], "draw": ["outcome"], "explain": ["outcome"],
    "emit": ["explain"], "checkpoint": ["count"], "api": ["draw", "emit", "checkpoint"],
    "cli": [], "mpi": ["cli"],
}

Includes = dict[PurePosixPath, list[PurePosixPath]]


def read_includes() -> Includes:
    """The project's own headers that each file names, by their paths under src/."""
    def named(file: Path) -> list[PurePosixPath]:
        names = re.findall(r'^#\s*include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE)
        found = (next((path for path in (file.parent / name, SOURCE / name) if path.exists()), None) for name in names)
        return [PurePosixPath(path.resolve().relative_to(SOURCE)) for path in found if path]

    return {PurePosixPath(file.relative_to(SOURCE)): named(file) for file in sorted(SOURCE.rglob("*")) if file.is_file()}


def allowed(folder: str) -> set[str]:
    return {folder}.union(*map(allowed, BELOW[folder]))


def upward_includes(includes: Includes) -> Iterator[str]:
    for file, headers in includes.items():
        yield from (f"{file} may not include {header}" for header in headers
                    if header.parts[0] not in allowed(file.parts[0]))


def main() -> int:
    includes = read_includes()
    faults = list(upward_includes(includes))
    print("\n".join(faults) or f"includes run one way in {len(includes)} files")
    return 1 if faults or not includes else 0


if __name__ == "__main__":
    sys.exit(main())
