#!/usr/bin/env python3
"""Reads the command's JSON, SVG and grids back with other parsers, and compares them with the text form."""

import json
import os
import pty
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

WAYS = sys.argv.pop(1)
IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
SVG = "{http://www.w3.org/2000/svg}"
CELL = 40

AZTEC = "board 16 by 16; blocked where abs(2*i - 17) + abs(2*j - 17) > 16; tile 1 by 2"
TILINGS = [
    'board 5 by 5; blocked at (2, 3); tile bar = 1 by 3; tile "##/#."; tile dot = 1 by 1',
    'board 4 by 6; tile "###/#.#/###"; tile "###/#.#/##."; tile 1 by 1; tile 2 by 2',
    'board 4 by 4; wrap i, j; tile 1 by 2; tile "#./.#"',
]


def ways(*arguments: str) -> str:
    return subprocess.run([WAYS, *arguments], capture_output=True, check=True, input=b"").stdout.decode()


def sample(model: str, form: str, draws: int = 8) -> str:
    return ways("sample", "-e", model, "--seed", "1", "--draws", str(draws), "--format", form)


def drawings(svg: str) -> list[ElementTree.Element]:
    return ElementTree.fromstring(svg).findall(SVG + "g")


def covers(outline: str, row: int, column: int) -> bool:
    """Whether a ray from the middle of the cell crosses the outline an odd number of times."""
    x, y, crossings = (column - 0.5) * CELL, (row - 0.5) * CELL, 0
    for loop in outline.split("Z"):
        points = [(int(a), int(b)) for a, b in re.findall(r"(\d+) (\d+)", loop)]
        for (x0, y0), (x1, y1) in zip(points, points[1:] + points[:1]):
            assert x0 == x1 or y0 == y1
            crossings += x0 > x and (y0 < y) != (y1 < y)
    return crossings % 2 == 1


def on_terminal(environment: dict[str, str]) -> str:
    master, terminal = pty.openpty()
    command = [WAYS, "sample", "-e", "board 2 by 3; tile 1 by 2", "--seed", "1", "--format", "grid"]
    subprocess.run(command, stdout=terminal, check=True, env={"TERM": "xterm", **environment})
    os.close(terminal)
    shown = b""
    while "┘".encode() not in shown or not shown.endswith(b"\n"):
        shown += os.read(master, 4096)
    os.close(master)
    return shown.decode().replace("\r", "")


class Pictures(unittest.TestCase):
    def test_the_readme_shows_what_the_command_draws(self) -> None:
        self.assertEqual(sample(AZTEC, "svg", 3), (IMAGES / "tilings.svg").read_text())

    def test_json_holds_the_cells_of_the_text(self) -> None:
        for item in json.loads(sample("sequence 5 of skip, 9..10", "json")):
            self.assertEqual(" ".join(item["symbols"]), item["text"])
        for item in json.loads(sample("board 2 by 3 of 0..2; blocked at (1, 2)", "json")):
            self.assertEqual("/".join("".join(name or "#" for name in row) for row in item["rows"]), item["text"])
        for item in json.loads(sample("paths 4 by 4; move right, (1, -1); start anywhere", "json")):
            self.assertEqual(" ".join(f"({row},{column})" for row, column in item["path"]), item["text"])
        for item in json.loads(sample(TILINGS[0], "json")):
            rows = [["#"] * 5 for _ in range(5)]
            for number, tile in enumerate(item["tiles"], 1):
                for row, column in tile["cells"]:
                    rows[row - 1][column - 1] = f"{tile['name']}:{number}" if tile["name"] else str(number)
            self.assertEqual("/".join(" ".join(row) for row in rows), item["text"])

    def test_no_outcome_is_still_a_document(self) -> None:
        self.assertEqual(json.loads(ways("list", "-e", "board 3 by 3; tile 1 by 2", "--format", "json")), [])
        self.assertEqual(drawings(ways("list", "-e", "board 3 by 3; tile 1 by 2", "--format", "svg")), [])

    def test_an_outline_encloses_just_its_tile(self) -> None:
        for model in TILINGS:
            for item, drawing in zip(json.loads(sample(model, "json")), drawings(sample(model, "svg")), strict=True):
                for tile, path in zip(item["tiles"], drawing.findall(SVG + "path"), strict=True):
                    inside = [[r, c] for r in range(8) for c in range(8) if covers(path.attrib["d"], r, c)]
                    self.assertEqual(inside, tile["cells"])

    def test_a_wall_parts_any_two_tiles(self) -> None:
        for model in TILINGS:
            grids = sample(model, "grid").split("\n\n")
            for item, grid in zip(json.loads(sample(model, "json")), grids, strict=True):
                lines = [line for line in grid.splitlines() if " = " not in line]
                rows = [row.split() for row in item["text"].split("/")]
                pitch = (len(lines[0]) - 1) // len(rows[0])
                for r, row in enumerate(rows):
                    for c, name in enumerate(row):
                        self.assertEqual(lines[2 * r + 1][pitch * c] == "│", c == 0 or row[c - 1] != name)
                        self.assertEqual(lines[2 * r][pitch * c + 1] == "─", r == 0 or rows[r - 1][c] != name)

    def test_a_route_joins_the_cells_of_its_path(self) -> None:
        model = "paths 5 by 7; slide right; move (1, -1), (2, 1)"
        for item, drawing in zip(json.loads(sample(model, "json")), drawings(sample(model, "svg")), strict=True):
            middles = [f"{column * CELL - CELL // 2},{row * CELL - CELL // 2}" for row, column in item["path"]]
            self.assertEqual([line.attrib["points"].split() for line in drawing.iter(SVG + "polyline")], [middles])

    def test_names_stay_text(self) -> None:
        model = "sequence 1 of '<', '&', '>', '\"', ']', 가나"
        names = ["<", "&", ">", '"', "]", "가나"]
        listed = json.loads(ways("list", "-e", model, "--format", "json"))
        self.assertEqual([item["symbols"] for item in listed], [[name] for name in names])
        drawn = drawings(ways("list", "-e", model, "--format", "svg"))
        self.assertEqual([drawing.findtext(SVG + "text") for drawing in drawn], names)

    @unittest.skipUnless(shutil.which("dot"), "Graphviz is not installed")
    def test_graphviz_draws_the_names_and_the_symbols(self) -> None:
        names = ["node", "New York", 'a "b"', "c\\n", "&lt;", "가"]
        quoted = ['"' + name.replace('"', '""') + '"' for name in names]
        graph = "g=" + "/".join(f"{a},{b}" for a, b in zip(quoted, quoted[1:]))
        model = "input g as graph; graph g of '\"', red; forbid x[u] == x[v]; maximize x[1] == red"
        for command in (["list"], ["sample", "--seed", "1"], ["unrank", "--rank", "0"], ["solve", "--show"]):
            written = ways(*command, "-e", model, graph, "--format", "dot")
            drawn = subprocess.run(["dot", "-Tsvg"], input=written.encode(), capture_output=True, check=True)
            self.assertEqual(drawn.stderr, b"")
            groups = list(ElementTree.fromstring(drawn.stdout).iter(SVG + "g"))
            self.assertEqual(sorted([line.text or "" for line in group.iter(SVG + "text")]
                                    for group in groups if group.get("class") == "node"),
                             sorted([name, ["red", '"'][k % 2]] for k, name in enumerate(names)))
            self.assertEqual(sum(group.get("class") == "edge" for group in groups), len(names) - 1)
        self.assertEqual(json.loads(ways("list", "-e", model, graph, "--format", "json"))[0]["vertices"], names)

    def test_only_a_terminal_gets_colour(self) -> None:
        plain = sample("board 2 by 3; tile 1 by 2", "grid", 1)
        self.assertNotIn("\033", plain)
        self.assertEqual(on_terminal({"NO_COLOR": "1"}), plain)
        coloured = on_terminal({})
        self.assertIn("\033[", coloured)
        self.assertEqual(re.sub("\033[^m]*m", "", coloured), plain)

    def test_a_vast_sheet_is_refused(self) -> None:
        done = subprocess.run([WAYS, "list", "-e", "sequence 9 of 0..9", "--format", "svg"], capture_output=True)
        self.assertEqual((done.returncode, done.stdout), (3, b""))
        self.assertIn(b"--limit", done.stderr)


if __name__ == "__main__":
    unittest.main()
