#!/usr/bin/env python3
"""Times small counts from C and from Python, each from the model's text to the number.

Run it with a Python in which `ways` is installed. It takes a few seconds, and exits with 1 if Python adds too much.
"""
import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ways

ROOT = Path(__file__).resolve().parent.parent
MOST_MICROSECONDS = 200
CALLS, ROUNDS = 100, 15
COUNTS = [
    ("sequence n of 0..1", 10),
    ("board 2 by n; piece lion attacks wazir", 10),
    ("board n by n; tile 1 by 2", 4),
]

# It keeps one context for all the calls, as a C program would.
PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <ways.h>

static double now(void) {
    struct timespec read;
    clock_gettime(CLOCK_MONOTONIC, &read);
    return read.tv_sec + 1e-9 * read.tv_nsec;
}

static void ignore(void *user, const char *message) {}

int main(int argc, char **argv) {
    ways_context *ctx = ways_context_new();
    ways_on_warning(ctx, ignore, NULL);
    int calls = atoi(argv[3]);
    mpz_t count;
    mpz_init(count);
    double began = 0;
    for (int call = -calls; call < calls; call++) {
        ways_model *model;
        ways_query *query;
        if (call == 0)
            began = now();
        if (ways_model_parse(ctx, &model, "model", argv[1], strlen(argv[1])) || ways_query_new(ctx, &query, model) ||
            ways_query_set_integer(query, "n", atoi(argv[2])) || ways_count(query, count))
            return 1;
        ways_query_free(query);
        ways_model_free(model);
    }
    gmp_printf("%.9f %Zd\n", (now() - began) / calls, count);
}
"""


def seconds_in_c(program: Path, text: str, n: int) -> float:
    seconds, count = subprocess.check_output([str(program), text, str(n), str(CALLS)]).split()
    assert int(count) == ways.count(text, n=n)
    return float(seconds)


def seconds_in_python(text: str, n: int) -> float:
    began = time.perf_counter()
    for _ in range(CALLS):
        ways.count(text, n=n)
    return (time.perf_counter() - began) / CALLS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, nargs="?", default=ROOT / "build" / "libways.a")
    library = parser.parse_args().library
    most = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "count"
        subprocess.run(["cc", "-O2", f"-I{ROOT / 'include'}", "-o", str(program), "-xc", "-", "-xnone", str(library),
                        "-lgmp", "-lm", "-ldl", "-pthread"], input=PROGRAM, text=True, check=True)
        print("| Count | C | Python | Added |\n|---|--:|--:|--:|")
        for text, n in COUNTS:
            rounds = [(seconds_in_c(program, text, n), seconds_in_python(text, n)) for _ in range(ROUNDS)]
            in_c, in_python = (round(1e6 * min(side)) for side in zip(*rounds))
            print(f"| `{text}`, n = {n} | {in_c} µs | {in_python} µs | {in_python - in_c} µs |")
            most = max(most, in_python - in_c)
    return int(most >= MOST_MICROSECONDS)


if __name__ == "__main__":
    sys.exit(main())
