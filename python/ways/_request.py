"""A call's keywords, turned into the settings of a query. They are copied, so that it can be opened again."""
from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeVar

from . import _native
from ._errors import Error, invalid, report
from ._graphs import Nodes, graph_lines
from ._numbers import WORD, fraction_of, integer_of, is_collection, items_of, packed_integers, refuse
from ._progress import NotebookBar, Progress, in_notebook

T = TypeVar("T")
INTEGERS, FRACTIONS, CHARACTERS, WORDS, GRAPH = range(5)  # ways_holds
POSITIVE = range(1, 2**63)
NUMBER_OPTIONS = {"mod": POSITIVE, "digits": WORD, "offset": WORD, "threads": POSITIVE, "max_memory": POSITIVE}
OPTIONS = {*NUMBER_OPTIONS, "exact", "method", "input", "timeout", "progress", "checkpoint"}
SNAPSHOT_SECONDS = 180.0


class Parameter(NamedTuple):
    """As ways_parameter."""
    name: str
    holds: int = INTEGERS
    dimensions: int = 0
    sizes: tuple[str | None, str | None] = (None, None)
    has_default: bool = False
    ragged: bool = False
    one_way: bool = False


class Parsed(NamedTuple):
    session: _native.Session
    parameters: dict[str, Parameter]


def described(session: _native.Session) -> Parsed:
    return Parsed(session, {row[0]: Parameter(*row) for row in _native.parameters(session)})


def word_of(name: str, value: object) -> str:
    """An integer or a tuple may name a vertex."""
    if not isinstance(value, (str, Integral, tuple)):
        raise refuse(name, "a string", value)
    return str(value)


def row_of_characters(name: str, value: object) -> str:
    if isinstance(value, str):
        return value
    cells = [cell if isinstance(cell, str) else str(integer_of(name, cell)) for cell in items_of(name, "rows", value)]
    if any(len(cell) != 1 for cell in cells):
        raise invalid(f"each cell of `{name}` must be one character")
    return "".join(cells)


def even_runs(numbers: list[int]) -> list[range]:
    """The library takes a range far faster than a list of its numbers."""
    runs: list[range] = []
    for number in numbers:
        step = number - runs[-1][-1] if runs else 0
        if 0 < abs(step) < 2**63 and (len(runs[-1]) == 1 or step == runs[-1].step):
            runs[-1] = range(runs[-1].start, number + step, step)
        else:
            runs.append(range(number, number + 1))
    return runs


def read_input(value: Any) -> tuple[str, bytes]:
    if isinstance(value, os.PathLike):
        with open(value, "rb") as file:
            return os.fsencode(value).decode(errors="replace"), file.read()
    content = value.read() if hasattr(value, "read") else value
    if not isinstance(content, (str, bytes, bytearray)):
        raise refuse("input", "text, bytes, a Path or an open file", value)
    return "input", content.encode() if isinstance(content, str) else bytes(content)


class Request:
    def __init__(self, parsed: Parsed, defaults: Mapping[str, object], keywords: Mapping[str, object],
                 takes_ranges: bool = False) -> None:
        self.model = parsed.session
        self.takes_ranges = takes_ranges
        self.settings: list[tuple[Any, ...]] = []
        self.ranges: dict[str, Sequence[int]] = {}
        self.integers: dict[str, int] = {}
        self.nodes: Nodes = {}
        self.written_graphs: list[str] = []
        self.progress: Any = None
        arrays, options = [], {}
        for name, value in keywords.items():
            declared = parsed.parameters.get(name)
            if declared is None and name in OPTIONS:
                options[name] = value
            elif declared is None:
                self.settings.append((_native.set_integer, name, 0))  # the library suggests what was meant
            elif declared.holds == INTEGERS and not declared.dimensions:
                self.add_integer(name, value)
            else:
                arrays.append((declared, value))
        self.add_options(defaults)
        self.add_options(options)
        shapes = [(declared, self.add_array(declared, value)) for declared, value in arrays]
        if options.get("input", defaults.get("input")) is None:
            for declared, shape in shapes:
                self.add_sizes(parsed, declared, shape)

    def add_options(self, options: Mapping[str, Any]) -> None:
        if not options:
            return
        given = {name: value for name, value in options.items() if value is not None}
        if ("mod" in given) + ("digits" in given or bool(given.get("exact"))) > 1:
            raise invalid("`mod` does not go with `digits` or `exact`", "keep one")
        if given.pop("exact", False):
            self.settings.append((_native.set_number_option, "mod", 0))
        for name, value in given.items():
            if name in NUMBER_OPTIONS:
                self.settings.append((_native.set_number_option, name, integer_of(name, value, NUMBER_OPTIONS[name])))
            elif name == "method":
                self.settings.append((_native.set_method, word_of(name, value)))
            elif name == "input":
                self.settings.append((_native.set_input, *read_input(value)))
            elif name == "checkpoint":
                self.settings.append((_native.set_checkpoint, os.fsencode(value), SNAPSHOT_SECONDS))
            elif name == "timeout":
                if not isinstance(value, Real):
                    raise refuse(name, "a number of seconds", value)
                if not float(value) > 0:
                    raise invalid("`timeout` must be a positive number of seconds")
                self.settings.append((_native.set_timeout, float(value)))
            elif value is False or callable(value):
                self.progress = value
            else:
                raise refuse(name, "a function or False", value)

    def add_integer(self, name: str, value: Any) -> None:
        if type(value) is int or not is_collection(value):
            self.integers[name] = integer_of(name, value)
            self.settings.append((_native.set_integer, name, self.integers[name]))
            return
        if not self.takes_ranges:
            raise refuse(name, "an integer", value, "terms(), solutions() and by() take several")
        if isinstance(value, (itertools.count, itertools.cycle)):
            raise refuse(name, "finitely many integers", value, "give a long range, with on_term=")
        if not isinstance(value, range):
            value = [integer_of(name, item) for item in items_of(name, "integers", value)]
        self.ranges[name] = value
        runs = [value] if isinstance(value, range) else even_runs(value)
        pieces = [f"{integer_of(name, run[0])}..{integer_of(name, run[-1])}:{run.step}" for run in runs if run]
        self.settings.append((_native.set_typed, name, "[" + ", ".join(pieces or ["0..0"]) + "]"))

    def add_array(self, declared: Parameter, value: Any) -> tuple[int, ...]:
        """Gives the sizes that it has."""
        name = declared.name
        shape: tuple[int, ...] = ()
        if declared.holds in (INTEGERS, FRACTIONS):
            return self.add_numbers(declared, value)
        if declared.holds == GRAPH and isinstance(value, os.PathLike):
            content = read_input(value)[1]
            strings = [content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")]
        elif declared.holds == GRAPH:
            strings, self.nodes = graph_lines(name, value, declared.one_way)
            self.written_graphs.append(name)
        elif declared.holds == WORDS:
            strings = [word_of(name, word) for word in
                       (items_of(name, "a list of strings", value) if declared.dimensions else [value])]
            shape = (len(strings),)
        elif declared.dimensions == 2:
            rows = value.strip("\n").splitlines() if isinstance(value, str) else items_of(name, "rows", value)
            strings = [row_of_characters(name, row) for row in rows]
            shape = (len(strings), len(strings[0]) if strings else 0)
        else:
            strings = [row_of_characters(name, value)]
            shape = (len(strings[0]),)
        self.settings.append((_native.set_strings, name, tuple(string.encode() for string in strings)))
        return shape

    def add_numbers(self, declared: Parameter, value: Any) -> tuple[int, ...]:
        name = declared.name
        if declared.dimensions == 2:
            rows = [items_of(name, "rows of numbers", row) for row in items_of(name, "rows of numbers", value)]
            flat = list(itertools.chain.from_iterable(rows))
            shape = len(rows), len(rows[0]) if rows else self.width_of_empty(declared)
            if not declared.ragged and any(len(row) != shape[1] for row in rows):
                raise invalid(f"the rows of `{name}` differ in length")
        else:
            flat = items_of(name, "a list of numbers", value) if declared.dimensions else [value]
            rows, shape = [flat], (len(flat), 1)
        number_of: Any = fraction_of if declared.holds == FRACTIONS else integer_of
        if declared.holds == FRACTIONS:
            fractions = [fraction_of(name, item) for item in flat]
            flat = [item.numerator for item in fractions] + [item.denominator for item in fractions]
        if declared.ragged or (declared.holds == FRACTIONS and not all(part in WORD for part in flat)):
            typed = "\n".join(" ".join(str(number_of(name, item)) for item in row) for row in rows)
            self.settings.append((_native.set_typed, name, typed))
        else:
            self.settings.append((_native.set_numbers, name, packed_integers(name, flat), *shape))
        return shape

    def width_of_empty(self, declared: Parameter) -> int:
        written = declared.sizes[1] or ""
        return int(written) if written.isdecimal() else max(self.integers.get(written, 0), 0)

    def add_sizes(self, parsed: Parsed, declared: Parameter, shape: tuple[int, ...]) -> None:
        """With `input n, a[n]`, the list tells n."""
        for written, size in zip(declared.sizes[:1 if declared.ragged else 2], shape):
            sizing = parsed.parameters.get(written or "")
            if sizing and not sizing.has_default and written not in self.integers and written not in self.ranges:
                self.add_integer(sizing.name, size)

    def report_of_graphs(self, status: int, text: str) -> Error | None:
        """Warnings of slips in a graph file are dropped where this package has written the file."""
        return report(status, text) if status or Error(text).file not in self.written_graphs else None

    def open(self) -> _native.Session:
        query = _native.query(self.model, self.report_of_graphs if self.written_graphs else report)
        for setter, *arguments in self.settings:
            setter(query, *arguments)
        return query

    def run(self, work: Callable[..., T], query: _native.Session, *arguments: object) -> T:
        """Makes a call that may take long, and shows its progress."""
        bar = NotebookBar() if self.progress is None and in_notebook() else None
        watch = bar or self.progress
        if not watch:
            return work(query, *arguments)
        _native.set_progress(query, lambda phase, part, used: watch(Progress(phase, part if part >= 0 else None, used)))
        try:
            return work(query, *arguments)
        finally:
            _native.set_progress(query, None)
            if bar:
                bar.close()

    def write(self, what: str, format: str) -> str:
        out = bytearray()
        self.run(_native.write_text, self.open(), what, format, out)
        return out.decode()
