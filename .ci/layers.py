"""Checks the shape of src/: includes run one way at every depth, only the front end sees the syntax tree,
and each folder is small enough to take in at a glance."""
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath

SOURCE = Path(__file__).resolve().parent.parent / "src"
BELOW: dict[str, list[str]] = {
    "base": [], "kernel": ["base"], "algebra": ["base"], "lang": ["base"], "input": ["lang"],
    "lower": ["lang", "kernel"],
    "compile": ["lower"], "measure": ["compile", "kernel", "algebra"], "trellis": ["measure"],
    "count": ["trellis", "input"], "outcome": ["count"], "draw": ["outcome"], "scheme": ["compile"],
    "explain": ["symmetry", "scheme"],
    "emit": ["explain"], "symmetry": ["outcome"], "checkpoint": ["symmetry"],
    "api": ["draw", "emit", "checkpoint"],
    "cli": [], "mpi": ["cli"],
}
SYNTAX_TREE = PurePosixPath("lang/tree.h")
FRONT_END = ("lang", "lower")
MOST_FILES = 16

Includes = dict[PurePosixPath, list[PurePosixPath]]


def read_includes() -> Includes:
    """The project's own headers that each file names, by their paths under src/."""
    def named(file: Path) -> list[PurePosixPath]:
        names = re.findall(r'^#\s*include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE)
        found = (next((path for path in (file.parent / name, SOURCE / name) if path.exists()), None) for name in names)
        return [PurePosixPath(path.resolve().relative_to(SOURCE)) for path in found if path]

    files = sorted(file for file in SOURCE.rglob("*") if file.is_file())
    return {PurePosixPath(file.relative_to(SOURCE)): named(file) for file in files}


def allowed(folder: str) -> set[str]:
    return {folder}.union(*map(allowed, BELOW[folder]))


def upward_includes(includes: Includes) -> Iterator[str]:
    for file, headers in includes.items():
        yield from (f"{file} may not include {header}" for header in headers
                    if header.parts[0] not in allowed(file.parts[0]))


def circles(includes: Includes) -> Iterator[str]:
    """Among the members of one folder, a subfolder is one node, and so is a source file with its header."""
    def member(path: PurePosixPath, depth: int) -> str:
        return path.stem if depth == len(path.parts) - 1 else path.parts[depth] + "/"

    needs: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for file, headers in includes.items():
        for header in headers:
            depth = next((k for k, (a, b) in enumerate(zip(file.parts, header.parts)) if a != b), 0)
            if member(file, depth) != member(header, depth):
                needs["/".join(file.parts[:depth])][member(file, depth)].add(member(header, depth))
    for folder, members in needs.items():
        try:
            TopologicalSorter(members).prepare()
        except CycleError as circle:
            yield f"a circle of includes in src/{folder}: {' -> '.join(reversed(circle.args[1]))}"


def sights_of_the_tree(includes: Includes) -> Iterator[str]:
    def sees(file: PurePosixPath, seen: set[PurePosixPath]) -> bool:
        seen.add(file)
        return file == SYNTAX_TREE or any(header not in seen and sees(header, seen) for header in includes[file])

    if SYNTAX_TREE not in includes:
        yield f"the syntax tree is no longer in {SYNTAX_TREE}"
    yield from (f"{file} includes the syntax tree; read the lowered rules instead" for file in includes
                if file.parts[0] not in FRONT_END and sees(file, set()))


def crowded_folders(includes: Includes) -> Iterator[str]:
    sizes = Counter(file.parent for file in includes)
    yield from (f"src/{folder} has {size} files; split it" for folder, size in sizes.items() if size > MOST_FILES)


def main() -> int:
    includes = read_includes()
    faults = [fault for check in (upward_includes, circles, sights_of_the_tree, crowded_folders)
              for fault in check(includes)]
    print("\n".join(faults) or f"includes run one way in {len(includes)} files")
    return 1 if faults or not includes else 0


if __name__ == "__main__":
    sys.exit(main())
