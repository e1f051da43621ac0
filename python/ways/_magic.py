"""The cell magic %%ways."""
from __future__ import annotations

import re
from typing import Any

from ._errors import Error
from ._model import Model
from ._progress import ipython_shell

METHODS = "count solve best terms solutions by formula check outcomes sample explain emit model".split()
LINE = re.compile(r"\s*(?:(\w+)(?!\w|\s*=))?(.*?)(?:->\s*(\w+))?\s*", re.DOTALL)
BETWEEN_KEYWORDS = re.compile(r"(?<=[^\s,(])\s+(?=\w+=[^=])")


def compile_call(arguments: str) -> Any:
    """Keywords may be parted by spaces alone, as on the command line."""
    try:
        return compile(f"lambda _method: _method({arguments})", "%%ways", "eval")
    except SyntaxError:
        return compile(f"lambda _method: _method({BETWEEN_KEYWORDS.sub(', ', arguments)})", "%%ways", "eval")


def load_ipython_extension(shell: Any) -> None:
    """For `%load_ext ways`; `import ways` does the same."""
    def ways(line: str, cell: str) -> Any:
        """%%ways [METHOD] [ARGUMENTS] [-> NAME]

        The cell is a model. METHOD is one of Model's, by default `solve`, or `model` for the Model itself. The
        arguments are Python's, as in `%%ways terms n=range(10)`. `-> NAME` keeps the result instead of showing it.
        """
        parts = LINE.fullmatch(line)
        method, arguments, target = parts.groups() if parts else (None, line, None)
        if method and method not in METHODS:
            raise ValueError(f"%%ways has no method `{method}`; the choices are {', '.join(METHODS)}")
        call = eval(compile_call(arguments or ""), shell.user_ns)
        text = "\n" + cell  # so that the lines in a message are those of the cell
        try:
            result = call((lambda **options: Model(text, **options)) if method == "model"
                          else getattr(Model(text), method or "solve"))
        except Error as error:
            # The place is in the model, so Python's frames would only hide it.
            setattr(error, "_render_traceback_", f"{type(error).__name__}: {error}".splitlines)
            raise
        if target:
            shell.user_ns[target] = result
        return None if target else result

    setattr(ways, "_ipython_magic_no_var_expand", True)  # values are passed, never pasted
    shell.register_magic_function(ways, "cell")


def load_if_in_ipython() -> None:
    shell = ipython_shell()
    if shell:
        load_ipython_extension(shell)
