"""Keeps the benchmark's tables in the manual up to date. Each stands between `<!-- bench: NAME -->` and
`<!-- bench: end -->`, and a row is known by its first cell, so a part of the benchmark can be run again."""
import re
from pathlib import Path
from typing import Callable

from measure import BENCH

PERFORMANCE, README = BENCH.parent / "docs" / "performance.md", BENCH.parent / "README.md"


def table_line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table(heads: list[str], rows: list[list[str]]) -> list[str]:
    return [table_line(heads), "|---|" + "--:|" * (len(heads) - 1), *map(table_line, rows)]


def rewrite(page: Path, name: str, change: Callable[[list[str]], list[str]]) -> None:
    text = page.read_text(encoding="utf-8")
    part = re.search(f"<!-- bench: {name} -->\n(.*?)<!-- bench: end -->", text, re.DOTALL)
    if not part:
        raise SystemExit(f"{page} has no place for the benchmark's {name}")
    lines = "".join(line + "\n" for line in change(part[1].splitlines()))
    page.write_text(text[:part.start(1)] + lines + text[part.end(1):], encoding="utf-8")


def write_row(page: Path, table: str, cells: list[str]) -> None:
    def change(lines: list[str]) -> list[str]:
        same = [line.startswith(table_line(cells[:1])) for line in lines] + [True]
        place = same.index(True)
        return [*lines[:place], table_line(cells), *lines[place + 1:]]
    rewrite(page, table, change)
