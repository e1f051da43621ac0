"""Progress: for the caller's function, or as a bar in a notebook."""
from __future__ import annotations

import sys
import time
from typing import Any, NamedTuple

QUIET_SECONDS = 1.0


class Progress(NamedTuple):
    """What is being done, the part of it that is done (None if unknown), and the bytes in use."""
    phase: str
    fraction: float | None
    memory: int


def ipython_shell() -> Any:
    """IPython is never imported for this: if it is running, it has been."""
    module = sys.modules.get("IPython")
    return module.get_ipython() if hasattr(module, "get_ipython") and module else None


def in_notebook() -> bool:
    return hasattr(ipython_shell(), "kernel")


class NotebookBar:
    """Appears once the work has lasted a while, and goes when it ends."""

    def __init__(self) -> None:
        self.due = time.monotonic() + QUIET_SECONDS
        self.shown: Any = None

    def __call__(self, told: Progress) -> None:
        if time.monotonic() < self.due:
            return
        value = "" if told.fraction is None else f' value="{told.fraction:.3f}"'
        label = f"{told.phase}, {told.memory / 2**20:,.0f} MiB"
        bundle = {"text/html": f"<progress{value}></progress> {label}", "text/plain": label}
        if self.shown:
            self.shown.update(bundle, raw=True)
        else:
            self.shown = sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)

    def close(self) -> None:
        if self.shown:
            self.shown.update({"text/plain": ""}, raw=True)
