"""A model, and all that can be asked of it."""
from __future__ import annotations

import itertools
import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, Union, overload

from . import _native
from ._errors import LimitError, invalid, report
from ._formula import Formula, Verdict
from ._numbers import refuse
from ._outcomes import Outcome, OutcomeList, Outcomes, Space, gallery
from ._request import OPTIONS, Request, described, read_input

Number = Union[int, Fraction, Decimal]
Solution = Union[int, Fraction, Decimal, str, None]
Source = Union[str, "os.PathLike[str]"]
OnTerm = Callable[[dict[str, int], Any], object]

COUNT, SOLVE, SHOW = range(3)  # ways_question
NONE, INTEGER, FRACTION, DECIMAL = range(4)  # ways_value_kind
NAME = re.compile(r"[^\s;\"]+|[^\n;\"]+\.ways")  # which no model's text is


def value_of(parts: _native.Parts) -> Any:
    kind, numerator, denominator, text = parts
    if kind == INTEGER:
        return numerator
    if kind == FRACTION:
        return Fraction(numerator, denominator)
    if kind == DECIMAL:
        return Decimal(text or "")
    return int(text) if text and re.fullmatch("0|-?[1-9][0-9]*", text) else text


def nested(axes: Sequence[Sequence[int]], found: Callable[[tuple[int, ...]], Any], key: tuple[int, ...] = ()) -> Any:
    if len(key) == len(axes):
        return found(key)
    return [nested(axes, found, (*key, value)) for value in axes[len(key)]]


def read_source(source: Source) -> tuple[str, bytes]:
    if not isinstance(source, (str, os.PathLike)):
        raise refuse("model", "a model's text, a built-in name or a Path", source)
    if isinstance(source, str) and not NAME.fullmatch(source):
        return "<model>", source.encode()
    if isinstance(source, str) and source.isidentifier() and not os.path.isfile(source):
        return source, _native.builtin_text(report, source)
    from pathlib import Path  # only here, as it would slow `import ways`
    return read_input(Path(source))


class Best(NamedTuple):
    """The best value, and the first outcome that has it."""
    value: Solution
    outcome: Outcome | None

    def _repr_html_(self) -> str:
        return gallery([self.value] if self.outcome is None else [self.value, self.outcome], "")


class Explanation:
    """The dynamic program in words. Print it, or let a notebook typeset it."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._text = self.format()

    def format(self, format: str = "text") -> str:
        """As "text", "markdown", "json" or "dot"."""
        return self._request.write("explanation", format)

    def __repr__(self) -> str:
        return self._text.rstrip("\n")

    def _repr_markdown_(self) -> str:
        return self.format("markdown")


class Program(str):
    """Source code, which a notebook shows as such."""
    language = ""

    def _repr_markdown_(self) -> str:
        return f"````{self.language}\n{self}````"


class Model:
    """Parsed rules: their text, the name of a built-in model, or a file. Threads may share one.

    Every method takes the model's parameters as keywords, and also these options:

    mod, exact, digits  replace the model's `mod` and `digits`
    input               what its `input` lines read: text, bytes, a Path or an open file
    method              forces a method, such as "sweep"
    offset              the first n of a formula
    threads, max_memory, timeout
                        limits, the last two in bytes and seconds
    progress            a function that is given a Progress, or False for no bar in a notebook
    checkpoint          a folder in which work is saved, and from which it is resumed

    Options that are given here hold for every call. That is also the way to one whose name a parameter has taken.
    """

    def __init__(self, source: Source, /, **options: object) -> None:
        for name in options.keys() - OPTIONS:
            raise TypeError(f"Model() has no option `{name}`; parameters go to its methods, as in count({name}=...)")
        if hasattr(options.get("input"), "read"):
            options["input"] = read_input(options["input"])[1]
        self.__setstate__((*read_source(source), options))

    def __getstate__(self) -> tuple[str, bytes, Mapping[str, object]]:
        return self.name, self._bytes, self._options

    def __setstate__(self, state: tuple[str, bytes, Mapping[str, object]]) -> None:
        self.name, self._bytes, self._options = state
        self._parsed = described(_native.parse(report, self.name, self._bytes))

    @property
    def text(self) -> str:
        is_wide = self._bytes[:2] in (b"\xff\xfe", b"\xfe\xff")
        return self._bytes.decode("utf-16" if is_wide else "utf-8-sig", "replace")

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names that can be given values."""
        return tuple(self._parsed.parameters)

    def __repr__(self) -> str:
        return f"ways.Model({self.text if self.name == '<model>' else self.name!r})"

    def _request(self, keywords: Mapping[str, object], takes_ranges: bool = False) -> Request:
        return Request(self._parsed, self._options, keywords, takes_ranges)

    def _answer(self, question: int, keywords: Mapping[str, object]) -> Any:
        request = self._request(keywords)
        return value_of(request.run(_native.answer_once, request.open(), question))

    def count(self, /, **keywords: object) -> Number:
        """The number of outcomes, or the sum of their weights; with a goal, of the best ones."""
        number: Number = self._answer(COUNT, keywords)
        return number

    def solve(self, /, **keywords: object) -> Solution:
        """The best value, probability or average. Without an outcome, the model's `otherwise`, or None."""
        solution: Solution = self._answer(SOLVE, keywords)
        return solution

    def best(self, /, **keywords: object) -> Best:
        """What `solve` gives, with an outcome that attains it."""
        request = self._request(keywords)
        found = []

        def keep(case: int, values: object, by: object, parts: _native.Parts, shown: str | None) -> None:
            if case > 1:
                raise invalid("best() takes one case, but there are more", "give an input with one case")
            found.append(Best(value_of(parts), None if shown is None else Space(request).outcome(shown)))

        request.run(_native.answer_each, request.open(), SHOW, keep)
        if not found:
            raise LimitError("error: the input has no case\n")
        return found[0]

    def _each(self, question: int, on_term: OnTerm | None, keywords: Mapping[str, object]) -> list[Any]:
        request = self._request(keywords, takes_ranges=True)
        query = request.open()
        answers: dict[tuple[int, ...], Any] = {}

        def keep(case: int, values: tuple[int, ...], by: object, parts: _native.Parts, shown: object) -> None:
            answers[(case, *values)] = answer = value_of(parts)
            if on_term:
                on_term(dict(zip(request.ranges, values)), answer)

        if not all(request.ranges.values()):
            return list(nested(list(request.ranges.values()), answers.__getitem__))
        request.run(_native.answer_each, query, question, keep)
        cases = sorted({key[0] for key in answers})
        by_case = nested([cases, *request.ranges.values()], answers.__getitem__)
        return list(by_case[0] if cases == [0] and request.ranges else by_case)

    def terms(self, /, *, on_term: OnTerm | None = None, **keywords: object) -> list[Any]:
        """The count for each value of a range or a list, as in `terms(n=range(10))`, or for each case of an input.

        The terms share their work. Several ranges give nested lists, the first outermost, and cases go round those.
        `on_term(values, count)` is called as soon as each is done.
        """
        return self._each(COUNT, on_term, keywords)

    def solutions(self, /, *, on_term: OnTerm | None = None, **keywords: object) -> list[Any]:
        """As `terms`, with what `solve` gives."""
        return self._each(SOLVE, on_term, keywords)

    def by(self, statistic: str, /, **keywords: object) -> Any:
        """A dict from each value that the expression takes to its count. Ranges give lists of those, as in `terms`."""
        request = Request(described(_native.by(self._parsed.session, statistic)), self._options, keywords, True)
        query = request.open()
        tables: dict[tuple[int, ...], dict[int, Number]] = {}

        def keep(case: int, values: tuple[int, ...], by: int, parts: _native.Parts, shown: object) -> None:
            tables.setdefault(values, {})[by] = value_of(parts)

        if all(request.ranges.values()):
            request.run(_native.answer_each, query, COUNT, keep)
        return nested(list(request.ranges.values()), lambda values: dict(tables.get(values, ())))

    def formula(self, /, **keywords: object) -> Formula:
        """The proved recurrence and generating function, in the one parameter that is left without a value."""
        return Formula(self._request(keywords))

    def check(self, recurrence: object, /, **keywords: object) -> Verdict:
        """Proves or refutes a recurrence: a line from the OEIS, or a SymPy equation."""
        if hasattr(recurrence, "lhs") and hasattr(recurrence, "rhs"):
            recurrence = f"{recurrence.lhs} = {recurrence.rhs}".replace("**", "^")
        if not isinstance(recurrence, str):
            raise refuse("check", "a recurrence as text or a SymPy equation", recurrence)
        request, out = self._request(keywords), bytearray()
        failing = request.run(_native.prove, request.open(), recurrence, out)
        return Verdict(True, json.loads(out)["valid_from"]) if failing is None else Verdict(False, fails_at=failing)

    def outcomes(self, /, **keywords: object) -> Outcomes:
        """The lazy sequence of all the outcomes; with a goal, of the best ones."""
        space = Space(self._request(keywords))
        space.call(_native.open_outcomes)  # so that a fault in the values shows here
        return Outcomes(space)

    @overload
    def sample(self, /, draws: None = None, *, seed: int | None = None, **keywords: object) -> Outcome: ...

    @overload
    def sample(self, /, draws: int, *, seed: int | None = None, **keywords: object) -> OutcomeList: ...

    def sample(self, /, draws: int | None = None, *, seed: int | None = None,
               **keywords: object) -> Outcome | OutcomeList:
        """A random outcome, or a list of `draws` of them: uniform, or by weight. A seed draws what the command does."""
        return Space(self._request(keywords)).sample(draws, seed)

    def explain(self, /, **keywords: object) -> Explanation:
        """The states, the recurrence and the cost. Parameters may be left without values."""
        return Explanation(self._request(keywords))

    def emit(self, /, lang: str = "c", **keywords: object) -> Program:
        """A standalone solution, in which the values that are given are constants."""
        program = Program(self._request(keywords).write("program", lang))
        program.language = lang
        return program


def count(model: Source | Model, /, **keywords: object) -> Number:
    """Model(model).count(**keywords)"""
    return (model if isinstance(model, Model) else Model(model)).count(**keywords)


def solve(model: Source | Model, /, **keywords: object) -> Solution:
    """Model(model).solve(**keywords)"""
    return (model if isinstance(model, Model) else Model(model)).solve(**keywords)


def models() -> list[str]:
    """The names of the built-in models."""
    return list(iter(map(_native.builtin_name, itertools.count()).__next__, None))
