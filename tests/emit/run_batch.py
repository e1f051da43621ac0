"""Builds and runs the programs that test_programs.c has written: run_batch.py FOLDER COUNT

Program k is pK.c, pK.cpp and pK.python. Given pK.input, each must print pK.answer.
"""
import subprocess
import sys
from pathlib import Path

from support.batches import build_batch, run_python


def main() -> int:
    folder, count, wrong = Path(sys.argv[1]), int(sys.argv[2]), 0
    for language in ("c", "cpp", "python"):
        sources = [(folder / f"p{k}.{language}").read_text(encoding="utf-8") for k in range(count)]
        batch = None if language == "python" else build_batch(sources, language, folder)
        for k, source in enumerate(sources):
            model, given, answer = ((folder / f"p{k}.{ending}").read_text(encoding="utf-8")
                                    for ending in ("ways", "input", "answer"))
            printed = "".join(run_python(source, given)) if not batch else subprocess.run(
                [batch, str(k)], input=given, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
                timeout=60, check=False).stdout
            if printed != answer:
                wrong += 1
                print(f"p{k}.{language}: {model}\n  printed {printed.split()}\n  and not {answer.split()}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
