"""Builds and runs the programs that test_programs.c has written: run_batch.py FOLDER COUNT

Program k is pK.c, pK.cpp and pK.python. Given pK.input, each must print pK.answer.
"""
import contextlib
import io
import os
import re
import subprocess
import sys
from pathlib import Path

WARNINGS = ["-Wall", "-Wextra", "-Werror"]


def build(folder: Path, count: int, language: str) -> Path:
    """One executable, whose argument picks the program. C++ has a namespace for each; C needs a file for each."""
    parts = [(folder / f"p{k}.{language}").read_text(encoding="utf-8").replace("int main(", f"void main{k}(")
             for k in range(count)]
    calls = "".join(f"case {k}: {f'p{k}::' * (language == 'cpp')}main{k}(); break;\n" for k in range(count))
    main = f"int main(int n, char **words) {{ switch (atoi(words[n - 1])) {{\n{calls}}} }}\n"
    if language == "cpp":
        includes = "".join(sorted({line for part in parts for line in re.findall(r"^#include.*\n", part, re.M)}))
        spaces = "".join(f"namespace p{k} {{\n#line 1 \"p{k}.cpp\"\n{part}}}\n"
                         + "".join(f"#undef {name}\n" for name in re.findall(r"^#define (\w+)", part, re.M))
                         for k, part in enumerate(parts))
        sources, compiler = [includes + spaces + main], [os.environ.get("CXX", "c++"), "-std=c++17"]
    else:
        heads = "#include <stdlib.h>\n" + "".join(f"void main{k}(void);\n" for k in range(count))
        sources, compiler = [*parts, heads + main], [os.environ.get("CC", "cc"), "-std=c11"]
    files = [folder / f"batch{k}.{language}" for k in range(len(sources))]
    for file, source in zip(files, sources):
        file.write_text(source, encoding="utf-8")
    subprocess.run([*compiler, *WARNINGS, *files, "-o", folder / language], check=True)
    return folder / language


def run_python(source: str, given: str) -> str:
    sys.stdin = io.StringIO(given)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            exec(source, {})
        except SystemExit as why:
            print(why)
    return printed.getvalue()


def main() -> int:
    folder, count, wrong = Path(sys.argv[1]), int(sys.argv[2]), 0
    for language in ("c", "cpp", "python"):
        batch = None if language == "python" else build(folder, count, language)
        for k in range(count):
            model, given, answer, source = ((folder / f"p{k}.{ending}").read_text(encoding="utf-8")
                                            for ending in ("ways", "input", "answer", language))
            printed = run_python(source, given) if not batch else subprocess.run(
                [batch, str(k)], input=given, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
                timeout=60, check=False).stdout
            if printed != answer:
                wrong += 1
                print(f"p{k}.{language}: {model}\n  printed {printed.split()}\n  and not {answer.split()}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
