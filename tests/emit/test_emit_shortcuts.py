"""The programs for closed forms and searches print what `solve` prints, on random models and inputs.

A second argument gives another seed, and a third the number of models of each form."""
import random
import re
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.batches import build_batch, run_python
from support.emitted import COMPILERS, output, run

WAYS = sys.argv[1]
SEED, ROUNDS = (*map(int, sys.argv[2:]), *(1, 1)[len(sys.argv) - 2:])
CASES = 30
INPUT = "input t cases; input n, m, k, h, p, a[n], q, bad[q, 2], s[q] of \"()\""
ANY, MODULAR = "«|; mod 1e9+7|; mod 5|; mod 12|; mod p|; mod 2^61-1|; mod 1»", "; mod «1e9+7|3|8|p|2^62»"

# In a pattern, «A|B» is one of A and B, and $ stands for the total that follows ~.
ON_TOTAL = ("«require $ == k|require $ <= k|forbid $ < k - 1|require h <= $ <= k|require 2 * $ == k + n|"
            "require $ in h..k; forbid $ % 3 == 1|require 3 * $ > k; weight $ - h|forbid not n - $ == k|"
            "require $ >= h; require $ < k or $ == n»")
ONCE = ("«require distinct(x) == n|forbid distinct(x) < n|require distinct(x[1..i]) == i|require count(x[i], x) == 1|"
        "require count(x[i], x[1..i-1]) == 0|require x[u] != x[v] for u in 1..n for v in u+1..n|"
        "forbid x[u] == x[v] for u in 1..n for v in 1..n if u != v|require all(x[u] != x[i] for u in 1..i-1)|"
        "forbid x[i] == x[i+d] for d in 1..n»")
SQUARE = f"sequence n of 1..n; «{ONCE}|require count(c) == 1 for c in 1..n»"
WIDE = f"«{SQUARE}|sequence n of 1..m; require count(c) <= 1 for c in 1..m|sequence n of h..m+1; {ONCE}»"
WALK = ("sequence n of «1, -1|-1..1|1, 0, -1»; "
        "«|require sum(x) == h - 1|require sum(x) >= h|weight 2 + k if x[i] > 0 else 3»")
BRACKETS = ("sequence n of \"()\"; "
            "require count('(', x[1..i]) >= count(')', x[1..i]); «|require count('(') == count(')')»")
PIECES = "«require $ == k|require $ == n|require $ <= h||weight $ + 1|average $»"

# Each form is known by some words of its program.
FORMS = [
    ("binomial chooses those cells", f"sequence n of «0..1|3, -1|1, 5, 7; forbid x[i] == 5»; {ON_TOTAL}{ANY}~sum(x)"),
    ("binomial chooses those cells",
     f"sequence n of 1..4; «|weight x[i] + h»; {ON_TOTAL}{ANY}~«count(2..3)|places(x[i] > 1)»"),
    ("binomial chooses those cells",
     "sequence n of 0..1; weight 1/3 if x[i] else 2/3; average $ «|> k»; mod 1e9+7~sum(x)"),
    ("equally common", f"sequence n of «1..4|0, 4, 2|-1..1»; {ON_TOTAL}{ANY}~«sum(x)|total(1 - x[i])»"),
    ("P Q' = n P' Q", f"sequence n of 0..3; {ON_TOTAL}; mod 998244353~«total(x[i] * x[i])|total(x[i] % 3)»"),
    ("P Q' = n P' Q", "sequence n of 0..3; require count(0) «==|>=|<» count(1) + h; mod 1e9+7"),
    ("walks_beside", f"{WALK}; «require sum(x[1..i]) >= 0|forbid sum(x[1..i]) > k - 2|require sum(x[1..i]) > 0»{ANY}"),
    ("walks_between", f"{WALK}; «require 0 <= sum(x[1..i]) <= k|require sum(x[1..i]) in h-2..k-1»{MODULAR}"),
    ("barred",
     f"{BRACKETS}; «require x[u] == s[u] for u in 1..q|require i > q or x[i] == s[i]|forbid x[3] == '('"
     f"|require x[1..q] == s»{ANY}"),
    ("Stars and bars count",
     f"sequence n of h..m; «require x[i] <= x[i+1]|forbid x[i] >= x[i-1]|require x[i+1] - x[i] > 1»{ANY}"),
    ("Gaussian", f"sequence n of «1|h - 1»..m; require x[i] «<|<=|>=» x[i+1]; {ON_TOTAL}{ANY}~sum(x)"),
    ("Less the least symbol", f"sequence n of «0|1|h - 1»..m; {ON_TOTAL}{ANY}~sum(x)"),
    ("A spare term", f"sequence n of «0|h - 1»..m; require «h <= $ <= k|$ > k»{MODULAR}~sum(x)"),
    ("cells that are counted", f"sequence n of 1..m; {ON_TOTAL}{ANY}~«count(h)|count(2..k)»"),
    ("its own choice", f"sequence n of h..m«|; require k > 1|; weight k»{ANY}"),
    ("are missed", f"sequence n of 1..m; «{ON_TOTAL}|require count(c) > 0 for c in 1..m»{ANY}~distinct(x)"),
    ("left -=", f"sequence «q|n» of \"«()|()3»\"; require count(c) == count(c, s) for c in \"()\"{ANY}"),
    ("left -=",
     f"sequence n of 1..m; «require count(c) == a[c] - 1 for c in 1..n|require count(h) == k and count(1) == 1»{ANY}"),
    ("words of each length",
     f"sequence n of 1..m; require «count(c) <= h|h <= 2 * count(c) <= k» for c in 1..«m|3»{ANY}"),
    ("one symbol fewer", f"{WIDE}{ANY}"),
    ("are nested", f"{WIDE}; «require x[i] <= a[i] + h|forbid x[i] < i - h|require x[i] > a[i] - k»{ANY}"),
    ("derangement", f"{SQUARE}; «require x[i] != i|{ON_TOTAL}|average $»{ANY}~places(x[i] == i)"),
    ("paths and cycles",
     f"{WIDE}; «forbid abs(x[i] - i) == h|forbid x[i] == i or x[i] == n + 1 - i|forbid x[i] == i + h»{ANY}"),
    ("paths and cycles", f"{SQUARE}; «forbid x[i] in {{i, i % n + 1}}|require (x[i] - i) % n > 1|{ON_TOTAL}»{ANY}"
                         "~places(«abs(x[i] - i) == 1|(x[i] + h - i) % n in {0, 2}|x[i] == i + 1 and i > h»)"),
    ("from a sweep",
     f"{WIDE}; «forbid (i, x[i]) in bad|forbid x[u] == v for u, v in bad|require abs(x[i] - i) > «1|h»"
     f"|require x[i] != a[i] and x[i] != i»{ANY}"),
    ("side by side", f"{SQUARE}; «forbid x[i+1] == x[i] + 1|require abs(x[i] - x[i-1]) «!=|>» 1|{ON_TOTAL}»{ANY}"
                     "~places(abs(x[i+1] - x[i]) == 1)"),
    ("inversions", f"{WIDE}; {ON_TOTAL}{ANY}~«sum(x[u] > x[v] for u in 1..n for v in u+1..n)|"
                   "sum(x[u] < x[v] for v in 1..n for u in 1..v)|total(sum(x[u] > x[i] for u in 1..i-1))»"),
    ("Eulerian", f"{WIDE}; require places(x[i] «<|>» x[i«+|-»1]) == k{MODULAR}"),
    ("no descent", f"{WIDE}; «require $ <= h|average $ * $«|; digits 3»|weight $»{ANY}~places(x[i] > x[i+1])"),
    ("no peak", f"{WIDE}; {ON_TOTAL}{ANY}~places(«x[i-1] < x[i] > x[i+1]|x[i] > x[i+1] and x[i+1] < x[i+2]»)"),
    ("a record",
     f"{WIDE}; {ON_TOTAL}{ANY}~places(«x[i] == max(x[1..i])|min(x[i..n]) >= x[i]|all(x[u] < x[i] for u in 1..i-1)»)"),
    ("below the last", f"{WIDE}; «require (x[i] < x[i+1]) == (a[i] > 2)|forbid x[i+1] > x[i+2] and i == h|"
                       f"require x[i-1] < x[i-2] or a[i] == 1|forbid x[i] < x[i+1] < x[i+2] < x[i+3]»{ANY}"),
    ("below the last",
     f"{WIDE}; require (x[i] - x[i-1]) * (x[i+1] - x[i]) < 0«|; forbid i == k and x[i] > x[i+1]»{ANY}"),
    ("moves go down", f"paths n by m; move right, down{ANY}"),
    ("first_met", f"paths n + 1 by m; move down, right; blocked where (i, j) in bad«|; blocked at (h, k)»{MODULAR}"),
    ("blocked diagonals",
     f"paths n by m; move right, down; blocked where «j > i|i - j >= k|j > i + h or i > j + k»{MODULAR}"),
    ("each rook", f"board n by m; piece R attacks rook; {PIECES}«|; mod 1e9+7»~count(R)"),
    ("Bishops", f"board n by n; piece B attacks bishop; {PIECES}«|; mod 1e9+7»~count(B)"),
    ("backtracking",
     f"board n by «n|m»; piece Q attacks queen«|, knight|, (1, -2)»; «|blocked where (i, j) in bad»; {PIECES}"
     "~count(Q)"),
]

# These only look like one of the forms.
OTHERS = [
    "sequence n of 1..n; require x[u] != x[v] for u in 1..n for v in u+2..n",
    "sequence n of 1..n; require x[u] != x[v] for u in 2..n for v in u+1..n",
    "sequence n of 1..n; require distinct(x) == n; require sum(x[u] > x[v] for u in 1..n for v in 1..n) == k",
    "sequence n of 1..n; require distinct(x) == n; require sum(x[u] > x[v] for u in 1..n for v in u+1..m) == k",
    "sequence n of 1..n; require distinct(x) == n; require x[i] < x[i+2]",
    "sequence n of 1..n; require distinct(x) == n; require x[i] < x[i+1] + 2",
    "sequence n of 1..n; require distinct(x) == n; require places(x[i+1] > x[i+2]) == k",
    "sequence n of 1..n; require distinct(x) == n; forbid x[i+1] == x[i] + 1 and i > k",
    "sequence n of 1..n; require distinct(x) == n; require abs(x[i] - i) <= k",
    "sequence n of 1..n; require distinct(x) == n; wrap; forbid x[i+1] == x[i] + 1",
    "sequence n of 1..n; require distinct(x) == n; weight x[1]",
    "sequence n of 1..m; require x[i+1] <= x[i+2]",
    "sequence n of 0..1; require total(a[i] * x[i]) == k",
    "sequence n of 0..1; require sum(x[2..n]) == k",
    "sequence n of 0..1; require sum(x) == k; weight i + x[i]",
    "sequence n of 2, -1; require sum(x[1..i]) >= k",
    "sequence n of 0..2; require sum(x) == k; require count(1) + count(2) == h",
]


def choose(rng: random.Random, pattern: str) -> str:
    while "«" in pattern:
        pattern = re.sub("«([^«»]*)»", lambda found: str(rng.choice(found[1].split("|"))), pattern)
    model, _, total = pattern.partition("~")
    if "average" in model:  # a denominator needs an inverse, and a mean needs an outcome
        model = re.sub(r"; mod [^;]*$", "; mod 1e9+7" if "1/3" in model else "", model)
        model += "" if "mod" in model else "; otherwise -1"
    return re.sub("(; )+", "; ", f"{INPUT}; {model}".replace("$", total))


def random_case(rng: random.Random, model: str) -> list[object]:
    n, q = rng.randint(0, 9 if "..i]) " in model and " of 1.." not in model else 5), rng.randint(0, 5)
    return [n, rng.randint(0, 5), rng.choice([rng.randint(0, 3), rng.randint(-1, 12)]), rng.randint(0, 3),
            rng.choice([1, 2, 7, 36, 1000]), *(rng.randint(1, 4) for _ in range(n)), q,
            *(rng.randint(1, 5) for _ in range(2 * q)), "".join(rng.choices("(()", k=q))]


class Shortcuts(unittest.TestCase):
    def test_each_form_agrees_with_solve(self) -> None:
        rng = random.Random(SEED)
        models = [(words, choose(rng, pattern)) for words, pattern in FORMS * ROUNDS]
        # C is slow to build in batches, and is much like C++, so it gets every other model.
        sources = {language: [output([WAYS, "emit", "-e", model, "--lang", language]) for _, model in models[::step]]
                   for language, step in (("c", 2), ("cpp", 1), ("python", 1))}
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
            in_c, in_cpp = pool.map(lambda lang: build_batch(sources[lang], lang, Path(folder)), COMPILERS)
            for k, (words, model) in enumerate(models):
                given = f"{CASES}\n" + "\n".join(" ".join(map(str, random_case(rng, model))) for _ in range(CASES))
                with self.subTest(model=model):
                    self.assertIn(words, sources["cpp"][k].replace("\n// ", " "))
                    expected = output([WAYS, "solve", "-e", model], given)
                    self.assertEqual(run_python(sources["python"][k], given), (expected, ""), given)
                    self.assertEqual(output([in_cpp, str(k)], given), expected, given)
                    if k % 2 == 0:
                        self.assertEqual(output([in_c, str(k // 2)], given), expected, given)

    def test_large_sizes(self) -> None:
        crowd = " ".join(f"{2 + k % 37} {3 + k * k % 91}" for k in range(3000))
        for model, given in [
            ("sequence n of 0..1; require sum(x) == k; mod 1e9+7", "1000000000000 20"),
            ("sequence n of 0..1; require sum(x) == k; mod 720720", "1000000000000 20"),
            ("sequence n of 0..1; require sum(x) == k; mod 13", "1000000000000 371293"),
            ("input q, bad[q, 2]; paths n by n; move right, down; blocked where (i, j) in bad; mod 1e9+7",
             f"99 3000 {crowd}"),
        ]:
            source = output([WAYS, "emit", "-e", model, "--lang", "python"])
            numbers = given.split(maxsplit=1)
            settings = [f"n={numbers[0]}"] + ([] if "bad" in model else [f"k={numbers[1]}"])
            expected = output([WAYS, "solve", "-e", model, *settings], numbers[1])
            self.assertEqual(run_python(source, given), (expected, ""))

    def test_near_misses_are_declined(self) -> None:
        for model in OTHERS:
            source = run([WAYS, "emit", "-e", f"{INPUT}; {model}", "--lang", "c"]).stdout.replace("\n// ", " ")
            told = [words for words, _ in FORMS if words in source.split("#include")[0]]
            self.assertEqual(told, [], model)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
