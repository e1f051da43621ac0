"""Builds and runs many emitted programs at little cost."""
import contextlib
import io
import re
import sys
from pathlib import Path

from support.emitted import COMPILERS, WARNINGS, output


def build_batch(sources: list[str], language: str, folder: Path) -> str:
    """One program, which runs the source whose number is its argument."""
    headers = sorted({line for source in sources for line in source.splitlines() if line.startswith("#include")})
    files, parts = [folder / f"batch.{language}"], []
    for k, source in enumerate(sources):
        source = re.sub(r"int main\((void)?\)", f"void main{k}(void)", source)
        if language == "c":
            files.append(folder / f"part{k}.c")
            files[-1].write_text(source)
            parts.append(f"void main{k}(void);")
        else:  # The headers take most of the time, so all go into one file.
            parts += [f"namespace part{k} {{", re.sub(r"(?m)^#include.*", "", source), f"}}\nusing part{k}::main{k};"]
            parts += [f"#undef {name}" for name in re.findall(r"(?m)^#define (\w+)", source)]
    calls = "".join(f"if (atoi(words[count - 1]) == {k}) main{k}();\n" for k in range(len(sources)))
    files[0].write_text("\n".join([*headers, *parts, f"int main(int count, char **words) {{\n{calls}}}\n"]))
    output([*COMPILERS[language], *WARNINGS, *map(str, files), "-o", f"{files[0]}.run"])
    return f"{files[0]}.run"


def run_python(source: str, given: str) -> tuple[str, str]:
    printed, kept = io.StringIO(), sys.stdin
    sys.stdin = io.StringIO(given)
    try:
        with contextlib.redirect_stdout(printed):
            exec(source, {})
    except SystemExit as stopped:
        return printed.getvalue(), f"{stopped}\n"
    finally:
        sys.stdin = kept
    return printed.getvalue(), ""
