"""Outcomes: the lazy sequence of them all, and single ones that can draw themselves."""
from __future__ import annotations

import itertools
import json
import operator
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, SupportsIndex, TypeVar, overload

from . import _native
from ._errors import Error, InvalidError, LimitError, RejectedError
from ._numbers import integer_of, refuse
from ._request import Request

T = TypeVar("T")
SEEDS = range(2**64)
SHOWN_OUTCOMES, MOST_SHOWN_OUTCOMES = 6, 60
GRAPHVIZ_SECONDS = 10


class Uncounted(LimitError, TypeError):
    """From len(). As a TypeError, it lets list() go on with outcomes that can be listed but not counted."""


class Space:
    """One query's outcomes. It keeps their counts, and serves one thread at a time."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.query = request.open()
        self.lock = threading.RLock()
        self.size: int | None = None

    def call(self, work: Callable[..., T], *arguments: object) -> T:
        with self.lock:
            return self.request.run(work, self.query, *arguments)

    def outcome(self, text: str) -> Outcome:
        made = Outcome(text)
        made._space = self
        return made

    def write(self, outcomes: Sequence[str], format: str) -> str:
        out = bytearray()
        self.call(_native.write_outcomes, tuple(outcome.encode() for outcome in outcomes), format, out)
        return out.decode()

    def sample(self, draws: int | None, seed: int | None) -> Outcome | OutcomeList:
        seed = int.from_bytes(os.urandom(8), "little") if seed is None else integer_of("seed", seed, SEEDS)
        if draws is None:
            return self.outcome(self.call(_native.draw, seed))
        out = bytearray()
        self.call(_native.write_samples, seed, integer_of("draws", draws, range(2**63)), out)
        return OutcomeList(map(self.outcome, out.decode().split("\n")[:-1]))


def text_of(method: str, outcome: object) -> str:
    if not isinstance(outcome, str):
        raise refuse(method, "an outcome's text", outcome)
    return outcome


def run_graphviz(graph: str) -> str | None:
    import subprocess  # only here, as it would slow `import ways`
    try:
        drawn = subprocess.run(["dot", "-Tsvg"], input=graph, capture_output=True, encoding="utf-8", check=True,
                               timeout=GRAPHVIZ_SECONDS).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    return drawn[drawn.find("<svg"):]


def gallery(outcomes: Sequence[object], caption: str) -> str:
    """Pictures are images, since a notebook that is not trusted drops inline SVG."""
    import base64
    import html

    def shown(outcome: object) -> str:
        picture = outcome._repr_svg_() if isinstance(outcome, Outcome) else None
        text = html.escape(str(outcome))
        if not picture:
            return f"<div><code>{text}</code></div>"
        source = "data:image/svg+xml;base64," + base64.b64encode(picture.encode()).decode()
        return f'<img src="{source}" alt="{text}" style="display: inline-block; margin: 4px; max-width: 100%">'

    return "<div>" + "".join(map(shown, outcomes)) + (caption and f"<div>{caption}</div>") + "</div>"


class Outcome(str):
    """An outcome is its text. A copy or a pickle of it is a plain string."""
    _space: Space

    def format(self, format: str = "text") -> str:  # type: ignore[override]
        """As "text", "json", "grid", "colour-grid", "svg" or, on a graph, "dot"."""
        return self._space.write([self], format)

    @property
    def data(self) -> dict[str, Any]:
        """Its parts, such as `symbols`, `rows`, `tiles`, `path` or `ends`. Vertices are the graph's own nodes."""
        parts: dict[str, Any] = json.loads(self.format("json"))[0]
        nodes = self._space.request.nodes
        for key in {"vertices", "path"} & parts.keys() if nodes else ():
            parts[key] = [nodes.get(name, name) for name in parts[key]]
        if nodes and "ends" in parts:
            parts["ends"] = [tuple(nodes.get(name, name) for name in ends) for ends in parts["ends"]]
        return parts

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)

    def _repr_svg_(self) -> str | None:
        """A graph is drawn by Graphviz, if that is installed. What cannot be drawn is shown as text."""
        for format in "dot", "svg":
            try:
                written = self.format(format)
            except Error:
                continue
            picture = run_graphviz(written) if format == "dot" else written
            if picture:
                return picture
        return None


class OutcomeList(list[Outcome]):
    """A list, which a notebook draws."""

    def format(self, format: str = "text") -> str:
        """As an Outcome's. An SVG is one sheet."""
        return self[0]._space.write(self, format) if self else ""

    def _repr_html_(self) -> str | None:
        hidden = len(self) - MOST_SHOWN_OUTCOMES
        return gallery(self[:MOST_SHOWN_OUTCOMES], f"and {hidden} more" if hidden > 0 else "") if self else None


class Outcomes(Sequence[Outcome]):
    """All the outcomes in their order, or a slice of them. None is made until it is asked for.

    A loop over them all, `first` and `in` need no count. Anything else counts once, and keeps the counts.
    """

    def __init__(self, space: Space, ranks: range | None = None) -> None:
        self._space = space
        self._slice = ranks

    @property
    def _ranks(self) -> range:
        if self._slice is not None:
            return self._slice
        if self._space.size is None:
            self._space.size = self._space.call(_native.count_outcomes)
        return range(self._space.size)

    @property
    def size(self) -> int:
        """How many there are. Python's len() stops at 2^63 - 1, and this does not."""
        ranks = self._ranks
        return ranks.index(ranks[-1]) + 1 if ranks else 0

    def __len__(self) -> int:
        try:
            size = self.size
        except LimitError as error:
            raise Uncounted(*error.args) from None
        if size > sys.maxsize:
            raise OverflowError("there are too many outcomes for len(); use .size")
        return size

    def __bool__(self) -> bool:
        return bool(self.first(1))

    @overload
    def __getitem__(self, index: SupportsIndex) -> Outcome: ...

    @overload
    def __getitem__(self, index: slice) -> Outcomes: ...

    def __getitem__(self, index: SupportsIndex | slice) -> Outcome | Outcomes:
        if isinstance(index, slice):
            return Outcomes(self._space, self._ranks[index])
        try:
            rank = self._ranks[operator.index(index)]
        except IndexError:
            raise IndexError("there is no outcome of that index") from None
        return self._space.outcome(self._space.call(_native.unrank, f"{rank:x}"))

    def __iter__(self) -> Iterator[Outcome]:
        if self._slice is not None:
            yield from map(self.__getitem__, range(self.size))
            return
        walk = Space(self._space.request)  # each loop has its own place
        while (text := walk.call(_native.next_outcome)) is not None:
            yield self._space.outcome(text)

    def __reversed__(self) -> Iterator[Outcome]:
        return iter(self[::-1])

    def __contains__(self, outcome: object) -> bool:
        if not isinstance(outcome, str):
            return False
        try:
            self.check(outcome)
        except RejectedError:
            return False
        except InvalidError as error:
            if error.file not in ("outcome", None):  # a fault of the model's is not a no
                raise
            return False
        return self._slice is None or self._space.call(_native.rank, outcome) in self._slice

    def check(self, outcome: str) -> None:
        """Raises a RejectedError that names the rule and the cells, if the outcome breaks one."""
        self._space.call(_native.check, text_of("check", outcome))

    def index(self, value: str, start: int = 0, stop: int | None = None) -> int:
        """The outcome's index, without a search. A ValueError tells why it has none."""
        rank = self._space.call(_native.rank, text_of("index", value))
        if rank not in self._ranks[start:stop]:
            raise ValueError("the outcome obeys the rules, but is not in this slice")
        return self._ranks.index(rank)

    def count(self, value: str) -> int:
        """1 or 0, as for any sequence. `size` is the number of outcomes."""
        return int(value in self)

    def first(self, limit: int) -> OutcomeList:
        """The first few, at once even if there are too many to count."""
        return OutcomeList(itertools.islice(self, limit))

    @overload
    def sample(self, draws: None = None, *, seed: int | None = None) -> Outcome: ...

    @overload
    def sample(self, draws: int, *, seed: int | None = None) -> OutcomeList: ...

    def sample(self, draws: int | None = None, *, seed: int | None = None) -> Outcome | OutcomeList:
        """As Model.sample."""
        if self._slice is not None:
            raise TypeError("a slice of the outcomes cannot be sampled")
        return self._space.sample(draws, seed)

    def _start(self) -> tuple[OutcomeList, bool]:
        found = self.first(SHOWN_OUTCOMES + 1)
        return OutcomeList(found[:SHOWN_OUTCOMES]), len(found) > SHOWN_OUTCOMES

    def __repr__(self) -> str:
        """It does no work, since a debugger may ask for it at any time."""
        return "<ways.Outcomes>" if self._slice is None else "<a slice of ways.Outcomes>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        shown, more = self._start()
        printer.text("[" + ", ".join([*map(repr, shown), *["..."] * more]) + "]")

    def _repr_html_(self) -> str:
        shown, more = self._start()
        return gallery(shown, "and more" if more else "" if shown else "no outcomes")
