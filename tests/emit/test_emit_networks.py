"""Programs for random routes and graphs print what `solve` prints, and stop where it fails.

Further arguments are the number of models and the seed."""
import collections
import random
import re
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.batches import build_batch, run_python
from support.emitted import output, run

WAYS = sys.argv[1]
MODELS, SEED = (int(word) for word in sys.argv[2:4]) if len(sys.argv) > 2 else (24, 1)
INPUTS = 3

FORWARD = ["move right, down", "move right, down, (1, 1), (1, -1)", "slide right, down", "move down; slide (1, 1)",
           "move (0, d) for d in 1..k; move down", "move (0, abs(a[i, j])), down, right",
           "move down, right; move (1, 1) where a[i, j] > 0", "slide (0, j), down; move (1, 2)",
           "move (d, 1) where a[i + di, j + dj] != 2 for d in 0..2"]
ANY_WAY = ["move wazir", "move knight, right", "slide wazir", "move (0, -a[i, j]), right, down",
           "move king where a[i + di, j + dj] < a[i, j]", "move up, right, (1, 1)"]
PLACES = ["", "", "start anywhere", "end anywhere", "blocked where a[i, j] == 3", "start at (r, 1); end where j == c",
          "start anywhere; end anywhere; blocked at (2, 2)"]
EDGES = ["edges road", "edges road", "edges road both ways", "edges road; edge (p, p + 1) both ways for p in 1..k - r"]
VERTICES = ["", "start anywhere", "end anywhere", "blocked where a[v, 1] == 3; end anywhere", "start at 2"]
MAP_TERMS = ["a[i, j]", "i + j", "a[i, j] > 1", "di", "abs(a[i + di, j + dj] - a[i, j])", "dj * a[i, j]"]
ARC_TERMS = ["a[v, 1]", "v", "road[e, 3]", "abs(u - v)", "road[e, 3] * a[u, 1]"]
FILL_TERMS = ["x[v]", "a[v, 1] * x[v]", "x[u] != x[v]", "road[e, 3] * (x[u] > x[v])", "x[v] == 1"]
FILL_RULES = ["require x[u] != x[v]", "forbid x[u] == 1 and x[v] >= 1", "require x[u] <= x[v] + d for d in 1..k",
              "require x[p] == a[p, 1] % 2 for p in 2..k", "forbid x[v] == a[v, 1]", "weight x[u] + 2 * x[v] - 1"]
TREE_RULES = ["require x[v] + sum(around(v)) >= 1", "forbid count(x[v], around(v)) > 1", "require sum(x) == k",
              "require count(1) % 2 == 0", "require places(sum(around(v)) == 1) <= k"]
RULES = ["", "require {} != 2", "require total({}) <= 3 * k", "require total({}) % 3 == 1",
         "forbid total({}) == 2 * places({})", "require 9 - total({}) > d for d in 0..k"]
MEASURES = ["", "mod 7", "weight {}", "minimize total({})", "minimize total({}) + 1; otherwise -1",
            "maximize 2 * total({}) - total({}); otherwise \"NO\"", "maximize -total({})", "weight total({}) + 1",
            "weight (1/2)^places({}); average total({}) / 2", "average total({}) > 2; mod 998244353",
            "weight 1 + ({}) / 7; digits 4", "minimize abs(total({}) - k)"]
STEPS = ["steps k", "steps 1..k + 2"]
FAR_STEPS = ["steps 1e9 + k; mod 1e9+7", "steps k..1e12; weight {}; mod 1e9+9", "steps 1e9 + k; minimize total({})"]

# What shows that each kind of program was written.
KINDS = ["Only the rows", "sliding", "topological", "breadth first", "Dijkstra", "squaring", "add_to_bag", "holds",
         "states["]
MESSAGE = r"\A[a-z]+( [a-z]+)+\n\Z"


def random_model(rng: random.Random, kind: int) -> str:
    pick = rng.choice
    rule, measure = pick(RULES) if rng.random() < 0.5 else "", pick(MEASURES)
    terms = MAP_TERMS if kind < 6 else ARC_TERMS if kind < 9 else FILL_TERMS
    if kind < 9:
        lines = ["paths r by c", pick(FORWARD if kind == 1 else FORWARD + ANY_WAY), pick(PLACES)]
        if kind >= 6:
            lines = ["paths r", pick(EDGES), pick(VERTICES)]
        if kind == 0:
            lines[1], rule, measure = pick(FORWARD[2:4]), "", pick(["", "maximize steps()", "weight 2^steps()"])
        if kind == 1 and rng.random() < 0.5:
            lines[:2] = "paths 1 by c", pick(["move (0, d) for d in 1..3", "move right, (0, 2), (1, -1)"])
        if kind in (2, 3):
            lines[1], rule, measure = pick(ANY_WAY), "", "minimize steps()" if kind == 2 else "minimize total({})"
        if kind in (4, 7):
            lines.append(pick(STEPS))
        if kind in (5, 8) and rng.random() < 0.5:
            rule, measure = "", pick(FAR_STEPS)
    else:
        lines = [f"graph r of {pick(['0..1', '0..k', '2, 0, 1'])}", "edges road", pick(FILL_RULES)]
        rule = pick(TREE_RULES) if kind == 11 else rule if kind == 10 else ""
    model = "; ".join(line for line in ["input r, c, k, m, a[r, c], road[m, 3]", *lines, rule, measure] if line)
    return re.sub("{}", lambda _: f"({pick(terms)})", model)


def random_input(rng: random.Random, forest: bool) -> str:
    rows, columns, lowest = rng.randint(1, 5), rng.randint(1, 4), rng.choice([0, 0, 0, -2])
    if forest:
        pairs = [rng.sample([v, rng.randint(1, v - 1)], 2) for v in range(2, rows + 1) if rng.random() < 0.9]
    else:
        pairs = [[rng.randint(1, rows), rng.randint(1, rows)] for _ in range(rng.randint(0, 8))]
        if rng.random() < 0.6:
            pairs = [sorted(pair) for pair in pairs if pair[0] != pair[1]]
    numbers = [rows, columns, rng.randint(0, 4), len(pairs), *(rng.randint(lowest, 3) for _ in range(rows * columns))]
    return " ".join(map(str, numbers + [n for pair in pairs for n in (*pair, rng.randint(lowest, 4))]))


class Networks(unittest.TestCase):
    def test_random_models(self) -> None:
        rng = random.Random(SEED)
        models = [random_model(rng, k % 12) for k in range(MODELS)]
        sources = {language: [output([WAYS, "emit", "-e", model, "--lang", language]) for model in models]
                   for language in ("c", "cpp", "python")}
        met: collections.Counter[str] = collections.Counter()
        with tempfile.TemporaryDirectory() as folder:
            with ThreadPoolExecutor() as pool:
                batches = list(pool.map(lambda language: build_batch(sources[language], language, Path(folder)),
                                        ("c", "cpp")))
            for k, model in enumerate(models):
                met.update(kind for kind in KINDS if kind in sources["c"][k])
                for _ in range(INPUTS):
                    given = random_input(rng, "states[" in sources["c"][k])
                    solved = run([WAYS, "solve", "-e", model], given)
                    met["failed" if solved.returncode else "answered"] += 1
                    results = [done.stdout + done.stderr for done in (run([b, str(k)], given) for b in batches)]
                    for printed in [*results, "".join(run_python(sources["python"][k], given))]:
                        with self.subTest(model=model, given=given, solve=solved.stderr):
                            self.assertRegex(printed, MESSAGE if solved.returncode else rf"\A{solved.stdout}\Z")
        self.assertEqual([kind for kind in [*KINDS, "failed"] if not met[kind]], [])
        self.assertGreater(met["answered"], 2 * MODELS)

    def test_bad_graphs_stop_the_program(self) -> None:
        model = "input n, link[n - 1, 2]; graph n of red, green; edges link; forbid x[u] == x[v] == red"
        source = output([WAYS, "emit", "-e", model, "--lang", "python"])
        self.assertEqual("".join(run_python(source, "3 1 2 3 2")), "5\n")
        self.assertIn("is for trees", "".join(run_python(source, "3 1 2 2 1")))
        self.assertIn("no vertex", "".join(run_python(source, "3 1 2 2 4")))

    def test_refusals_name_what_is_in_the_way(self) -> None:
        for model, part in [("graph n of 0..1; edge (1, 2); require x[1] == x[n]", "x[n]"),
                            ("graph n of 0..2; edge (1, 2); require distinct(x) == 2", "distinct(x)"),
                            ("paths n by n; move right, down; require i < steps()", "steps()"),
                            ("input g as graph; paths g", "g")]:
            done = run([WAYS, "emit", "-e", model, "--lang", "c"])
            self.assertEqual((done.returncode, done.stdout), (3, ""))
            self.assertIn(f"`{part}` is in the way", done.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
