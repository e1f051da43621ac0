"""Runs the listing of an explanation, as docs/explain.md tells its notation. It knows nothing of `ways` itself."""
import math
import re
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

TABLES = "dp sums up x ways avoid count marked rooks power parts onto fill free first".split()


def flat(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)


class Table(dict[Any, Any]):
    """Takes its subscripts together, and has a value for an entry that nothing has reached."""

    def __init__(self, empty: Any) -> None:
        super().__init__()
        self.empty = empty

    def __getitem__(self, key: Any) -> Any:
        key = flat(key)
        inner = self.get(key[:1])
        return inner[key[1]] if isinstance(inner, dict) else self.get(key, self.empty)

    def __setitem__(self, key: Any, number: Any) -> None:
        if number not in (math.inf, -math.inf):
            super().__setitem__(flat(key), number)

    def under(self, *prefix: Any) -> list[Any]:
        rests = [key[len(prefix):] for key in self if key[:len(prefix)] == prefix]
        return [rest if len(rest) > 1 else rest[0] for rest in rests]


class Array(list[Any]):
    """Counts from 1. A slice is a range."""

    def __getitem__(self, key: Any) -> Any:
        first, *rest = flat(key)
        assert 1 <= first <= len(self), "a read outside an array"
        item = super().__getitem__(int(first) - 1)
        return item[rest[0]] if rest else item

    def __contains__(self, wanted: Any) -> bool:
        return any(wanted == (tuple(item) if isinstance(item, Array) else item) for item in self)


def span(first: Any, last: Any) -> range:
    return range(int(first), int(last) + 1)


def value_of(written: str) -> Any:
    def wrapped(item: Any) -> Any:
        if isinstance(item, str):
            return Array(int(letter) if letter.isdigit() else letter for letter in item)
        if isinstance(item, list):
            return Array(one for part in item for one in (part if isinstance(part, range) else [wrapped(part)]))
        return item
    written = re.sub(r"(\d+)\.\.(\d+)", r"span(\1, \2)", re.sub(r"(\d+)/(\d+)", r"Fraction(\1, \2)", written))
    return wrapped(eval(written, {"span": span, "Fraction": Fraction}))


def expression(words: str) -> str:
    words = re.sub(r"\b(sum|max|min)\(x\[(.+?)\.\.(.+?)\]\)", r"\1(x[place] for place in span(\2, \3))", words)
    words = re.sub(r" in ((?:(?! in )[^:{])+?)\.\.((?:[^():]|\([^()]*\))+?)(?=:|\)|\]$| for | if |$)",
                   r" in span(\1, \2)", words)
    words = words.replace("][", ", ").replace("^", "**").replace("{}", "frozenset()").replace("[0, ()", '[0, ""')
    return re.sub(r"(?<![\w.])(\d+)(?![\w.])", r"Fraction(\1)", words)


PHRASES = [
    (r"for each cell \(i, j\)(?:, (.*))?:", r'for i, j in in_order("\1"):'),
    (r"for each vertex u(?:, (.*))?:", r'for u in in_order("\1"):'),
    (r"for each cell \(i, j\) where (.*):", r'for i, j in [(i, j) for i, j in in_order("") if \1]:'),
    (r"for each vertex v where (.*):", r'for v in [v for v in in_order("") if \1]:'),
    (r"for each move \(di, dj\):", "for di, dj in moves(i, j):"),
    (r"for each edge e from u to v:", "for e, v in edges_from(u):"),
    (r"for each vertex (\w+), children first:", r"for \1 in children_first():"),
    (r"for the edge e = \(u, v\) between (\w+) and its parent (\w+):", r"for e, u, v, \2 in edge_above(\1):"),
    (r"for each (.+) in dp\[(.*)\]:", r"for \1 in dp.under(\2):"),
    (r"take the last R cells from (\w+)", r"x.update(zip(last_cells(k - 1), map(int, \1)))"),
    (r"(\w+) = the last R cells", r"\1 = ''.join(str(x[cell]) for cell in last_cells(k))"),
    (r"answer = len\(dp\[(.*)\]\)", r"answer = len(dp.under(\1))"),
    (r"(\w+)\((.*?)\) = (.*)", r"\1 = lambda \2: \3"),
]


def statement(line: str) -> str:
    words = line.lstrip()
    for pattern, replacement in PHRASES:
        if re.fullmatch(pattern, words):
            words = re.sub(pattern, replacement, words)
            break
    return " " * (len(line) - len(line.lstrip())) + expression(words.replace(": skip", ": continue"))


class Listing:
    """`layout` tells what a lesson takes from the model: the map's sides, or the graph's edges."""

    def __init__(self, worked: Any, names: Iterable[str] = (), layout: str = "") -> None:
        empty = {"sum": 0, "max": -math.inf, "min": math.inf}[worked["combine"]]
        self.names: dict[str, Any] = {
            "Fraction": Fraction, "span": span, "none": None, "floor": math.floor, "gcd": math.gcd,
            "product": math.prod, "sign": lambda number: (number > 0) - (number < 0),
            "xor": lambda *all: reduce(lambda a, b: int(a) ^ int(b), all),
            "C": lambda top, bottom: math.comb(int(top), int(bottom)) if 0 <= bottom <= top else 0,
            "factorial": lambda number: math.factorial(int(number)), "answer": empty, "top": 0, "bottom": 0,
            **{name: Table(empty) for name in TABLES}, **{name: name for name in names},
            **{name: value_of(written) for name, written in worked["values"].items()},
            **{letter.split(" = ")[0]: value_of(letter.split(" = ")[1]) for letter in worked["letters"]}}
        exec(layout, self.names)
        for name in ("in_order", "moves", "edges_from", "children_first", "children", "edge_above", "last_cells"):
            self.names[name] = getattr(self, name)
        self.steps: list[str] = []
        self.by_columns = False

    def run(self, lines: list[str]) -> None:
        """A line that skips outside any loop skips the rest."""
        self.by_columns |= bool(lines) and lines[0].startswith("for j ")
        for name in re.findall(r"^ *(\w+)\[.*\] = ", "\n".join(lines), re.MULTILINE):
            self.names.setdefault(name, Table(None))
        exec("\n".join(["for _ in [0]:", *("    " + statement(line) for line in lines), "    pass"]), self.names)

    def entry(self, name: str) -> Any:
        table, subscripts = name.split("[", 1)
        subscripts = re.sub(r"\{[^}]*\}", lambda found: f"frozenset([{found[0][1:-1]}])", subscripts)
        subscripts = re.sub(r"(?<!set)\(([^()]*)\)(?=\])", lambda found: repr(found[1].replace(",", "")), subscripts)
        return eval(f"{table}[{subscripts}".replace("][", ", "), self.names)

    def last_cells(self, filled: int) -> list[tuple[int, int]]:
        rows, columns = self.names["sides"]
        cells = [(i, j) for i in span(1, rows) for j in span(1, columns)]
        cells.sort(key=lambda cell: cell[::-1] if self.by_columns else cell)
        return cells[int(max(filled - self.names["R"], 0)):int(filled)]

    def moves(self, i: int, j: int) -> list[tuple[int, int]]:
        rows, columns = self.names["sides"]
        found = set()
        for step in self.steps:
            offsets, *condition = re.findall(r"`(.*?)`", step)
            for di, dj in eval(expression(f"[{offsets}]"), {**self.names, "i": i, "j": j}):
                if (di or dj) and 1 <= i + di <= rows and 1 <= j + dj <= columns:
                    here = {**self.names, "i": i, "j": j, "di": di, "dj": dj}
                    found |= {(di, dj)} if all(eval(expression(words), here) for words in condition) else set()
        return sorted(found)

    def edges_from(self, u: int) -> list[tuple[int, int]]:
        ways = [(0, 1), (1, 0)] if "both ways" in self.steps[0] else [(0, 1)]
        return sorted({(e, list(row)[to]) for e, row in enumerate(self.names["links"], 1) for start, to in ways
                       if list(row)[start] == u})

    def in_order(self, order: str) -> Iterator[Any]:
        after: Callable[[Any], list[Any]]
        nodes: list[Any]
        if "links" in self.names:
            nodes, after = list(span(1, self.names["n"])), lambda u: [v for _, v in self.edges_from(u)]
        else:
            nodes = [(i, j) for i in span(1, self.names["sides"][0]) for j in span(1, self.names["sides"][1])]
            after = lambda at: [(at[0] + di, at[1] + dj) for di, dj in self.moves(*at)]  # noqa: E731
        while nodes:
            chosen = nodes[0]
            if order == "nearest first":
                chosen = min(nodes, key=lambda node: self.names["dp"][node])
            elif order == "in topological order":
                waiting = {to for node in nodes for to in after(node)}
                chosen = next(node for node in nodes if node not in waiting)
            nodes.remove(chosen)
            yield chosen

    def edge_above(self, child: int) -> list[tuple[int, int, int, int]]:
        above = {1: (0, 0, 0, 0)}
        for _ in self.names["links"]:
            for e, (u, v, *_) in enumerate(self.names["links"], 1):
                if (u in above) != (v in above):
                    above[u if v in above else v] = (e, u, v, v if v in above else u)
        return [above[child]] if child != 1 else []

    def children(self, parent: int) -> list[int]:
        return [child for child in span(2, self.names["n"]) if self.edge_above(child)[0][3] == parent]

    def children_first(self, root: int = 1) -> list[int]:
        return [below for child in self.children(root) for below in self.children_first(child)] + [root]
