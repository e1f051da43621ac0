#!/usr/bin/env python3
"""Writes src/base/character_widths.h from the Unicode Character Database:  character_widths.py [FOLDER]

FOLDER is where Debian's unicode-data puts it, unless another is named.
"""
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "src/base/character_widths.h"
CODE_POINTS = 0x110000
SOFT_HYPHEN = 0xAD
HEAD = """\
/* The characters that take no column of a terminal, or two: first, last and width, in ascending order.
 * Written by scripts/character_widths.py; do not edit. Derived from the Unicode Character Database {version},
 * {notice}, under the terms at https://www.unicode.org/license.txt. */
/* clang-format off */
"""


def codes_with(file: Path, *values: str) -> Iterator[int]:
    """The code points that a file of lines such as `0300..036F ; Mn` gives one of these values."""
    for line in file.read_text(encoding="utf-8").splitlines():
        codes, _, value = line.partition("#")[0].partition(";")
        if value.strip() in values:
            ends = [int(end, 16) for end in codes.split("..")]
            yield from range(ends[0], ends[-1] + 1)


def widths(folder: Path) -> list[int]:
    """Marks, format characters and the vowels and finals of Hangul join what is before them."""
    wide = set(codes_with(folder / "EastAsianWidth.txt", "W", "F"))
    joining = {*codes_with(folder / "extracted/DerivedGeneralCategory.txt", "Mn", "Me", "Cf"),
               *codes_with(folder / "HangulSyllableType.txt", "V", "T")}
    joining -= {SOFT_HYPHEN, *codes_with(folder / "PropList.txt", "Prepended_Concatenation_Mark")}  # these show
    return [0 if code in joining else 2 if code in wide else 1 for code in range(CODE_POINTS)]


def ranges(by_code: list[int]) -> Iterator[str]:
    for width, run in groupby(range(CODE_POINTS), by_code.__getitem__):
        codes = list(run)
        if width != 1:
            yield f"{{0x{codes[0]:05X}, 0x{codes[-1]:05X}, {width}}},"


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/unicode")
    title, _, notice = (folder / "EastAsianWidth.txt").read_text(encoding="utf-8").splitlines()[:3]
    head = HEAD.format(version=title.partition("-")[2].removesuffix(".txt"), notice=notice.removeprefix("# "))
    items = list(ranges(widths(folder)))
    lines = (" ".join(items[first:first + 4]) + "\n" for first in range(0, len(items), 4))
    TABLE.write_text(head + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
