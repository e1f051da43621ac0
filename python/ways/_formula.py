"""Proved formulas, and their forms in SymPy."""
from __future__ import annotations

import importlib
import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from . import _native
from ._request import Request

MOST_TYPESET_ORDER = 40


def integers(texts: list[str]) -> tuple[int, ...]:
    """By way of Decimal, since int() refuses thousands of digits."""
    return tuple(int(Decimal(text)) for text in texts)


def polynomial(sympy: Any, coefficients: tuple[int, ...] | list[int], variable: Any) -> Any:
    return sympy.Add(*(coefficient * variable**power for power, coefficient in enumerate(coefficients)))


@dataclass(frozen=True)
class Verdict:
    """True if the recurrence is proved from n = `valid_from` on; else `fails_at` is the first n that fails."""
    proved: bool
    valid_from: int | None = None
    fails_at: int | None = None

    def __bool__(self) -> bool:
        return self.proved


class Formula:
    """The generating function `numerator` / `denominator`, whose coefficients run from z^0 up.

    The recurrence of that `order` holds from n = `valid_from` on, and `terms` begin at n = `offset`.
    """

    def __init__(self, request: Request) -> None:
        self._request = request
        self._texts: dict[str, str] = {}
        found = json.loads(self.format("json"))
        self.parameter: str = found["parameter"]
        self.numerator = integers(found["numerator"])
        self.denominator = integers(found["denominator"])
        self.order: int = found["order"]
        self.valid_from: int = found["valid_from"]
        self.offset: int = found["offset"]
        self.terms = integers(found["terms"])
        self.growth = Decimal(found["growth"])
        self.capacity: float | None = found["capacity"]

    @property
    def signature(self) -> tuple[int, ...]:
        """The c of a(n) = c[0] a(n-1) + c[1] a(n-2) + ..."""
        return tuple(-coefficient for coefficient in self.denominator[1:])

    def format(self, format: str = "text") -> str:
        """As "text", "json", "latex", "gp", "mathematica" or "oeis". Each finds the formula once more."""
        if format not in self._texts:
            self._texts[format] = self._request.write("formula", format)
        return self._texts[format]

    def sympy(self, z: Any = None) -> Any:
        """The generating function in SymPy, in the symbol `z`."""
        sympy = importlib.import_module("sympy")
        z = sympy.Symbol("z") if z is None else z
        return polynomial(sympy, self.numerator, z) / polynomial(sympy, self.denominator, z)

    def recurrence(self, n: Any = None) -> Any:
        """The recurrence in SymPy, as an equation for the function `a`."""
        sympy = importlib.import_module("sympy")
        n = sympy.Symbol(self.parameter) if n is None else n
        a = sympy.Function("a")
        return sympy.Eq(a(n), sympy.Add(*(factor * a(n - back) for back, factor in enumerate(self.signature, 1))))

    def polynomial(self, n: Any = None) -> Any:
        """The terms from `valid_from - order` on in SymPy, as a polynomial or a Piecewise of them.

        None if they are neither, or if the period is above 60 or the order above 400.
        """
        sympy = importlib.import_module("sympy")
        n = sympy.Symbol(self.parameter) if n is None else n
        pieces = [polynomial(sympy, coefficients, n) / divisor
                  for divisor, *coefficients in self._request.run(_native.polynomials, self._request.open())]
        cases = [(piece, sympy.Eq(sympy.Mod(n, len(pieces)), residue)) for residue, piece in enumerate(pieces[:-1])]
        return sympy.Piecewise(*cases, (pieces[-1], True)) if pieces else None

    def __str__(self) -> str:
        return self.format().rstrip("\n")

    def __repr__(self) -> str:
        return f"<ways.Formula in {self.parameter}, of order {self.order}>"

    def _sympy_(self) -> Any:
        return self.sympy()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_latex_(self) -> str | None:
        """Every notebook typesets `aligned` between dollars; not all take a bare `align*`."""
        if self.order > MOST_TYPESET_ORDER:
            return None
        return "$$" + self.format("latex").strip().replace("{align*}", "{aligned}") + "$$"
