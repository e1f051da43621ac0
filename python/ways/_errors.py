"""The library's messages, as exceptions and warnings."""
from __future__ import annotations

import re
import sys
import warnings
from types import FrameType

from . import _native

# The library's hints are worded for the command. The first that matches at a place wins.
IN_PYTHON = {
    "--mod 1e9+7": "mod=10**9+7", "--mod": "mod=", "--exact": "exact=True", "--digits": "digits=",
    "--method": "method=", "--timeout": "timeout=", "--max-memory": "max_memory=", "--input FILE": "input=",
    "--show": "best()", "--format ": "the format ", "on standard input or ": "as a keyword or ",
    "on the command line": "as a keyword", "call ways_answer_each": "call terms() or solutions()",
    "`ways count` still gives the terms": "terms() still gives the terms", "=0..20": "=range(21)",
    "`ways count`": "count()", "`ways solve`": "solve()", "`ways list`": "iterating",
    "`ways models`": "ways.models()",
}
COMMAND_WORDS = re.compile("|".join(map(re.escape, IN_PYTHON)))


class Message(Exception):
    """A message in parts. Those that are absent are None; lines and columns count from 1."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        message, file, line, column, excerpt, hint = _native.message_parts(text)
        self.message: str = message or text
        self.file: str | None = file[2:] if file in ("--by", "--check") and file else file
        self.line: int | None = line or None
        self.column: int | None = column or None
        self.excerpt: str | None = excerpt if excerpt and excerpt.strip(" ^\n") else None
        self.hint: str | None = hint and COMMAND_WORDS.sub(lambda found: IN_PYTHON[found[0]], hint)

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}: " if self.line else ""
        return "\n".join(filter(None, (place + self.message, self.excerpt, self.hint and f"hint: {self.hint}")))


class Error(Message):
    """Any failure of the library. It has `message`, `file`, `line`, `column`, `excerpt` and `hint`."""
    __module__ = "ways"


class RejectedError(Error, ValueError):
    """An outcome breaks the rules."""
    __module__ = "ways"


class InvalidError(Error, ValueError):
    """A fault in the model, a value or the input."""
    __module__ = "ways"


class LimitError(Error):
    """A valid question is past a limit, or has no such answer."""
    __module__ = "ways"


class FileError(Error, OSError):
    """A checkpoint cannot be read or written."""
    __module__ = "ways"


class ModelWarning(Message, UserWarning):
    """The model may not say what was meant. It has the parts of an Error."""
    __module__ = "ways"


BY_STATUS = {1: RejectedError, 2: InvalidError, 3: LimitError, 4: FileError}


def invalid(message: str, hint: str = "") -> InvalidError:
    return InvalidError(f"error: {message}\n" + (hint and f"hint: {hint}\n"))


def report(status: int, text: str) -> Error | None:
    """Gives the exception for a failure. For status 0 it warns, at the line that called the package."""
    if status:
        return BY_STATUS.get(status, Error)(text)
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(ModelWarning(text), stacklevel=level)
    return None
