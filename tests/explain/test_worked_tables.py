"""Each explanation's worked table follows from the recurrence that it states, and ends in the library's answer."""
import json
import math
import os
import random
import re
import sys
import unittest
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from support.emitted import output, run
from support.listing import Listing

WAYS = sys.argv[1]
FIRST_SEED = int(os.environ.get("WAYS_FIRST_SEED", 0))
SEEDS = int(os.environ.get("WAYS_SEEDS", 10))


class Case(NamedTuple):
    model: str
    stdin: str = ""
    layout: str = ""
    method: str = "auto"


def numbers(rng: random.Random, count: int, least: int = 1, most: int = 4) -> str:
    return " ".join(str(rng.randint(least, most)) for _ in range(count))


def some(rng: random.Random, least: int, most: int, *lines: str) -> str:
    return "; ".join(rng.sample(lines, rng.randint(least, most)))


def sequence(rng: random.Random) -> Case:
    n = rng.randint(3, 4)
    rules = some(rng, 1, 2, "require total(a[i] * x[i]) <= k + 4", "forbid x[i] == x[i+1]", "require x[1] <= x[n]",
                 "require sum(x) % k == 1", "require x[i-1] + x[i+1] != a[i]", 'forbid "11"', 'require "^1.*2$"',
                 "require count(1) > count(2)", "require sum(x[1..i]) <= i + 1", "forbid x[2] == 0",
                 "require max(x) == 2", "require distinct(x) == 2", "require number(x, 3) % k == 0",
                 "require number(x, 3) <= 7 * k", "require sum(x[i..i+1]) <= 3", "require xor(x) != 1",
                 "let h[0] = 1; let h[i] = max(0, h[i-1] + x[i] - 1); require h[i] <= 2",
                 "forbid x[i] == c and x[i+1] == c for c in 1..2", "require places(x[i] < x[i+1]) >= 1")
    asked = rng.choice(["maximize total(a[i] * x[i])", "minimize total(abs(x[i] - x[i+1]) * a[i]) - 2 * count(0) + k",
                        "maximize max(x) - x[1]", "average sum(x)", "average count(1) >= 2", "weight a[i] + x[i]",
                        "weight 1/2 if x[i] == x[i-1] else a[i]; average total(a[i] * x[i]) + 1", "require a[1] > 0",
                        "weight number(x, 10)", "weight sum(x)^2"])
    return Case(f"input n, k, a[n]; sequence n of 0..2; {rules}; {asked}", f"{n} {rng.randint(2, 3)} {numbers(rng, n)}")


def ring(rng: random.Random) -> Case:
    rules = some(rng, 1, 2, "require distinct(x) == n", "forbid x[i] == x[i+1]", "require x[1] == 1",
                 "require c[x[i-1], x[i]] > 1")
    asked = rng.choice(["minimize total(c[x[i], x[i+1]])", "weight c[x[i], x[i+1]]", "average total(c[i, x[i]])"])
    return Case(f"input n, c[n, n]; sequence n of 1..n; wrap; {rules}; {asked}", f"3 {numbers(rng, 9)}")


def board(rng: random.Random) -> Case:
    rows, columns = rng.choice([(2, 2), (2, 3), (3, 2)])
    rules = some(rng, 1, 2, "forbid x[i, j] + x[i, j+1] == 2", "forbid x[i, j] + x[i+1, j] == 2",
                 "require x[1, 2] == 0", "forbid x[i, j] > x[i+1, j-1]", "require sum(x) % 2 == 0")
    asked = rng.choice(["maximize total(a[i, j] * x[i, j])", "weight a[i, j] + x[i, j]", "average sum(x)"])
    return Case(f"input r, c, a[r, c]; board r by c of 0..1; {rules}; {asked}",
                f"{rows} {columns} {numbers(rng, rows * columns)}", "sides = r, c")


def routes(rng: random.Random) -> Case:
    onwards = ["maximize total(a[i, j]) - steps()", "weight a[i, j] / 2; average steps()", "weight 2^steps()",
               "require total(a[i, j]) % 2 == 0", "require places(a[i, j] > 2) <= 2; minimize total(a[i+di, j+dj])",
               "average total(a[i, j]) > 9", "require a[i, j] + di > 1; weight a[i, j]"]
    moves, asked = rng.choice([
        ("move right, down; move (1, 1) where a[i, j] > 1", rng.choice(onwards)),
        ("move (0, d) for d in 1..2; move down; end where i == r", rng.choice(onwards)),
        ("move wazir where a[i+di, j+dj] > a[i, j]; start anywhere; end anywhere", rng.choice(onwards)),
        ("move wazir; blocked at (2, 2)", rng.choice(["minimize total(a[i, j])", "minimize steps()"])),
        (f"move wazir; steps {rng.choice(['3', '2..4'])}; end anywhere", rng.choice(onwards[:3]))])
    rows = rng.randint(2, 3)
    return Case(f"input r, c, a[r, c]; paths r by c; {moves}; {asked}", f"{rows} 3 {numbers(rng, 3 * rows)}",
                "sides = r, c")


def edges(rng: random.Random, vertices: int, more: int) -> str:
    pairs = [(rng.randint(1, v - 1), v) for v in range(2, vertices + 1)]
    pairs += [(u, v) for u, v in (sorted(rng.sample(range(1, vertices + 1), 2)) for _ in range(more))]
    return " ".join(f"{u} {v} {rng.randint(1, 5)}" for u, v in pairs)


def walks(rng: random.Random) -> Case:
    asked = rng.choice(["", "; maximize total(road[e, 3] + v)", " both ways; minimize total(road[e, 3])",
                        " both ways; steps 3; weight road[e, 3]", "; require steps() >= 2; end where v > 2",
                        "; weight 1 / road[e, 3]; average total(road[e, 3])"])
    return Case(f"input n, m, road[m, 3]; paths n; edges road{asked}", f"4 6 {edges(rng, 4, 3)}", "links = road")


def graph(rng: random.Random, more: int, *others: str) -> Case:
    rules = some(rng, 1, 2, "forbid x[u] + x[v] == 2", "require x[u] >= x[v] or road[e, 3] > 2", "forbid x[v] > v % 3",
                 *others)
    asked = rng.choice(["", "; maximize total(v * x[v])", "; minimize total(road[e, 3] * (x[u] == x[v])) - count(1)",
                        "; weight road[e, 3] + x[u]; weight 1 + x[v]"])
    return Case(f"input n, m, road[m, 3]; graph n of 0..1; edges road; {rules}{asked}",
                f"4 {3 + more} {edges(rng, 4, more)}", "links = road")


def connections(rng: random.Random) -> Case:
    asked = rng.choice(["", "; maximize total(road[e, 3] * x[e])", "; average sum(x)"])
    return rng.choice([
        Case(f"input n, m, road[m, 3]; graph n; edges road; choose {rng.choice(['forest', 'path', 'matching'])}{asked}",
             f"4 4 {edges(rng, 4, 1)}"),
        Case(f"board 2 by 3; choose {rng.choice(['spanning tree', 'cycle', 'path from (1, 1)'])}"),
        Case(f"board 2 by 3 of 0..1; require components(1) == {rng.randint(1, 2)}"),
        Case(f"board 2 by 3; piece k attacks {rng.choice(['king', 'rook'])}; maximize count(k)"),
        Case("board 2 by 4; tile 1 by 2; tile 1 by 1")])


def merged(rng: random.Random) -> Case:
    motions = ", ".join(rng.sample(["rotation", "reflection", "renaming"], rng.randint(1, 3)))
    return Case(rng.choice([
        f"sequence {rng.randint(3, 5)} of 1..2; wrap; up to {motions}",
        "sequence 4 of 1..3; wrap; forbid x[i] == x[i+1]; up to rotation, renaming",
        f"board 3 by 3; piece k attacks king; up to {rng.choice(['rotation', 'reflection'])}",
        "board 2 by 4; tile 1 by 2; up to reflection",
        f"sequence 4 of 0..{rng.randint(1, 2)}; observe {rng.choice(['max(x[i], x[i+1])', 'total(i * x[i] % 3)'])}",
        "sequence 4 of 0..2; forbid x[i] == x[i+1]; observe sum(x)"]))


def shortcuts(rng: random.Random) -> list[Case]:
    n, k = rng.randint(4, 5), rng.randint(1, 3)
    totals = [f"sequence {n} of 1..3; require count(1) <= {k}", f"sequence 3 of 1..4; require {k + 3} <= sum(x) <= 8",
              f"sequence 3 of 0, 1, 3; require sum(x) % 4 == {k}",
              f"sequence {n} of 1..4; require distinct(x) >= {k + 1}",
              f"sequence 3 of 0..3; require x[i] <= x[i+1]; require sum(x) == {k + 2}",
              f"sequence {n} of 1..4; require count(1) == 2 and count(2) == {min(k, 2)}",
              f"sequence {n} of 1..3; require count(1) % 2 == 0 and count(2) <= {k}",
              f"sequence {2 * n} of 1, -1; require 0 <= sum(x[1..i]) <= {k + 1}",
              f"sequence {n + 1} of -1..1; require sum(x[1..i]) >= 0; require sum(x) == {k - 1}",
              f"paths {n} by 5; move right, down; blocked at (2, {k}); blocked at (3, 4)",
              f"paths {n} by 4; move right, down, (1, 1); blocked at ({k}, 3)"]
    orders = [f"require x[i] <= i + {k}", f"require places(x[i] == i) == {k - 1}", f"forbid abs(x[i] - i) == {k}",
              "require (x[i] < x[i+1]) == (i % 2 == 1)", f"require places(x[i] > x[i+1]) == {k}",
              f"require sum(x[a] > x[b] for a in 1..{n} for b in a + 1..{n}) == {k}",
              "require places(x[i-1] < x[i] and x[i] > x[i+1]) == 1",
              f"require places((x[i-1] < x[i]) != (x[i] < x[i+1])) == {min(k, 2)}",
              f"require places(x[i] == max(x[1..i])) == {k}"]
    return [*(Case(model, method="totals") for model in totals),
            *(Case(f"sequence {n} of 1..{n + k // 3}; require distinct(x) == {n}; {rule}", method="permutations")
              for rule in orders),
            Case(f"board {n} by 4; piece q attacks queen; require count(q) == 4", method="search")]


def combined(worked: Any, entry: Any) -> Fraction | None:
    """An entry's value by its own terms."""
    parts = [[Fraction(term["price"]), *(Fraction(worked["entries"][k]["value"]) for k in term["from"])]
             for term in entry["terms"]]
    if worked["combine"] == "sum":
        return sum((math.prod(part) for part in parts), Fraction(0))
    return {"max": max, "min": min}[worked["combine"]]((sum(part, Fraction(0)) for part in parts), default=None)


class WorkedTables(unittest.TestCase):
    def check_sheet(self, part: Any, case: Case) -> None:
        worked = part["worked"]
        for number, entry in enumerate(worked["entries"]):
            self.assertEqual(entry["value"] and Fraction(entry["value"]), combined(worked, entry), entry)
            self.assertTrue(all(k < number for term in entry["terms"] for k in term["from"]), entry)
            if entry["row"] is not None and entry["terms"]:
                self.assertEqual(part["table"]["rows"][entry["row"]][entry["column"]], entry["value"])
        if not worked["made_up"]:
            solved = run([WAYS, "solve", "-e", case.model], case.stdin)
            self.assertEqual(worked["answer"], solved.stdout.strip() or None)

    def check_listing(self, listing: Listing, worked: Any, *stages: list[str]) -> None:
        for lines in stages:
            try:
                listing.run(lines)
            except ZeroDivisionError:
                self.assertIsNone(worked["answer"])
                return
        entries = [entry for entry in worked["entries"] if "[" in entry["name"] and entry["value"]]
        for entry in entries:
            self.assertEqual(listing.entry(entry["name"]), Fraction(entry["value"]), entry["name"])
        self.assertLessEqual(sum(number != 0 for number in listing.names["dp"].values()), len(entries))
        answer = listing.names["answer"]
        self.assertEqual(None if answer in (math.inf, -math.inf) else answer,
                         worked["answer"] and Fraction(worked["answer"]))

    def check_cases(self, make: Callable[[random.Random], Case], runs: bool = True, floor: float = 0.6) -> None:
        """Every fourth is explained without its input."""
        checked = 0
        for seed in range(FIRST_SEED, FIRST_SEED + SEEDS):
            case = make(random.Random(seed))
            given = ["--input", "-"] if case.stdin and (seed % 4 or "graph n of" in case.model) else []
            with self.subTest(model=case.model, stdin=given and case.stdin):
                lesson = json.loads(output([WAYS, "explain", "-e", case.model, "--format", "json", *given],
                                           case.stdin if given else ""))
                worked = lesson["worked"]
                if worked is None or worked["entries"][-1]["name"] not in ("answer", "top", "bottom"):
                    continue
                self.check_sheet(lesson, case)
                is_listing = not any("choice" in line or "border" in line for line in lesson["equations"])
                if runs and is_listing:
                    listing = Listing(worked, layout=case.layout)
                    listing.steps = lesson["steps"]
                    self.check_listing(listing, worked, lesson["base_case"], lesson["equations"], lesson["answer"])
                checked += is_listing or not runs
        self.assertGreaterEqual(checked, floor * SEEDS)

    def test_sequences(self) -> None:
        self.check_cases(sequence)

    def test_rings(self) -> None:
        self.check_cases(ring)

    def test_boards(self) -> None:
        self.check_cases(board)

    def test_routes_over_maps(self) -> None:
        self.check_cases(routes)

    def test_routes_along_graphs(self) -> None:
        self.check_cases(walks)

    def test_awkward_wordings(self) -> None:
        """Signs before remainders, totals within sets, shifted definitions, and moves that a `for` takes back."""
        cells = "input n, a[n]; sequence n of 0..2; require a[1] > 0; "
        tree = "input n, road[n - 1, 3]; graph n of 0..1; edges road; "
        cases = [Case(cells + asked, "3 2 1 3") for asked in [
            "maximize total(-x[i] % 3)", "average -total(x[i] % 2)", "require n % 2 + sum(x) <= 3",
            "require -max(x) < -1", "require x[i] in {x[1], 0}", 'require "11"; forbid "11"',
            "let p[i] = sum(x[1..i]) + a[i]; require p[i+1] <= 5", "weight (i + 1.5) * x[i+1]",
            "require x[i] <= x[i+1] + sum(a[i] for i in 2..2)"]]
        cases += [Case(tree + asked, "3 1 2 3 3 2 2", "links = road") for asked in [
            "weight road[e, 3]", "maximize places(x[u] < x[v]) - total(x[v] % 2)"]]
        cases.append(Case("input r, c, a[r, c]; paths r by c; move (d, 1) for d in -1..1; start where j == 1; "
                          "end where j == c; maximize total(a[i, j])", "", "sides = r, c"))
        for case in cases:
            with self.subTest(model=case.model):
                lesson = self.explained(case)
                listing = Listing(lesson["worked"], layout=case.layout)
                listing.steps = lesson["steps"]
                self.check_listing(listing, lesson["worked"], lesson["base_case"], lesson["equations"],
                                   lesson["answer"])
        for asked in ["wrap; require x[n+1] == x[2]", "let s = x[i] + x[i+1]; require s <= 2",
                      "wrap; let p[i] = x[i] * i; require p[i] != p[i+1]"]:
            self.assertNotIn("for i in 1..n:", self.explained(Case(cells + asked, "3 2 1 3"))["equations"])
        self.assertIn("topological", self.explained(Case("paths 4 by 4; move (-k, 1), down"))["equations"][0])

    def explained(self, case: Case) -> Any:
        given = ["--input", "-"] if case.stdin else []
        return json.loads(output([WAYS, "explain", "-e", case.model, "--format", "json", *given], case.stdin))

    def test_trees(self) -> None:
        self.check_cases(lambda rng: graph(rng, 0))

    def test_eliminations(self) -> None:
        self.check_cases(lambda rng: graph(rng, 2, "require sum(x) == 2", "require sum(around(v)) > 0"), runs=False)

    def test_frontiers(self) -> None:
        self.check_cases(connections, runs=False)

    def test_classes_and_observations(self) -> None:
        self.check_cases(merged, runs=False)

    def test_shortcuts(self) -> None:
        names: Counter[str] = Counter()
        for seed in range(FIRST_SEED, FIRST_SEED + max(SEEDS // 10, 1)):
            for case in shortcuts(random.Random(seed)):
                with self.subTest(model=case.model):
                    shortcut = json.loads(output([WAYS, "explain", "-e", case.model, "--method", case.method,
                                                  "--format", "json"]))["shortcut"]
                    worked = shortcut["worked"]
                    self.check_sheet(shortcut, case)
                    names[shortcut["name"]] += 1
                    if case.method == "search":
                        continue
                    listing = Listing(worked)
                    given = [f"{entry['name']} = {entry['value']}" for entry in worked["entries"]
                             if re.match(r"rooks|fill", entry["name"])]
                    self.check_listing(listing, worked, given, shortcut["equations"])
        self.assertGreaterEqual(len(names), 12, names)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
