"""Python's numbers and arrays, taken exactly or refused. No array library is imported."""
from __future__ import annotations

import math
import operator
from array import array
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from ._errors import invalid

EXACT_FLOATS = 2**53
WORD = range(-2**63, 2**63)


def refuse(name: str, wanted: str, value: object, advice: str = "") -> TypeError:
    return TypeError(f"`{name}` takes {wanted}, not {type(value).__name__}" + (advice and f"; {advice}"))


def is_graph(value: object) -> bool:
    return hasattr(value, "nodes") and hasattr(value, "edges")


def is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes)) and getattr(value, "ndim", 1) != 0


def items_of(name: str, wanted: str, value: Any) -> list[Any]:
    """A mapping, a graph and a data frame would each give their keys if they were simply iterated."""
    if type(value) is list:
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    elif hasattr(value, "__array__"):
        value = value.__array__().tolist()
    if not is_collection(value) or isinstance(value, Mapping) or is_graph(value):
        raise refuse(name, wanted, value)
    return sorted(value) if isinstance(value, Set) else list(value)


def fraction_of(name: str, value: Any) -> Fraction:
    """A float stands for the decimal that it prints as, so 0.1 is a tenth."""
    try:
        if hasattr(value, "numerator") and isinstance(value, Rational):
            return Fraction(*(int(part() if callable(part) else part) for part in (value.numerator, value.denominator)))
        if isinstance(value, (str, Decimal, Real)):
            return Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        raise invalid(f"`{name}` cannot be {str(value)[:40]!r}") from None
    return Fraction(any_integer_of(name, value, "a number"))


def any_integer_of(name: str, value: Any, wanted: str = "an integer") -> int:
    try:
        return operator.index(value)
    except TypeError:
        if getattr(value, "ndim", None) == 0 and hasattr(value, "item"):
            value = value.item()
        if not isinstance(value, (Real, Decimal)):
            raise refuse(name, wanted, value) from None
    if not math.isfinite(value) or value != math.trunc(value):
        raise invalid(f"`{name}` takes {wanted}, not {value}")
    if not isinstance(value, (Rational, Decimal)) and abs(math.trunc(value)) > EXACT_FLOATS:
        raise invalid(f"`{name}` is the float {value}, which may have been rounded", "give an int, such as 10**18")
    return math.trunc(value)


def integer_of(name: str, value: Any, allowed: range = WORD) -> int:
    number = value if type(value) is int else any_integer_of(name, value)
    if number not in allowed:
        least, most = ({-2**63: "-2^63", 2**63 - 1: "2^63-1", 2**64 - 1: "2^64-1"}.get(end, end)
                       for end in (allowed[0], allowed[-1]))
        raise invalid(f"`{name}` must be from {least} to {most}")
    return number


def packed_integers(name: str, values: list[Any]) -> bytes:
    try:
        return array("q", map(operator.index, values)).tobytes()  # by itself, Python 3.9 would cut a Decimal
    except (TypeError, OverflowError):
        return array("q", [integer_of(name, value) for value in values]).tobytes()
