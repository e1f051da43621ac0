"""An explanation is enough to write the DP from, and each format is sound."""
import json
import re
import shutil
import sys
import unittest
from typing import Any
from xml.etree import ElementTree

from support.emitted import output, run

WAYS = sys.argv[1]

KNAPSACK = "input n, most, (w, v)[n]; sequence n of 0..1; require total(w[i] * x[i]) <= most; " \
    "maximize total(v[i] * x[i])"

SMALL = [
    "board 2 by n; piece lion attacks wazir",
    "board n by 3; piece k attacks king",
    "board 2 by n; piece r attacks rook",
    "board 3 by n; tile 1 by 2",
    "board 1 by n; tile 1 by k for k in 1..3",
    'sequence n of "OLA"; require count(L) <= 1; forbid "AAA"',
    "sequence n of 0..9; forbid x[1] == 0; require abs(x[i] - x[i+1]) == 1",
    "sequence n of 0..9; require x[i] <= x[i+1]",
    "sequence n of 1..3; wrap; forbid x[i] == x[i+1]",
    'sequence n of 0, 1; forbid "11"; require x[n-2] == 0',
    "sequence n of 0..2; forbid i % 3 == 0 and x[i] == x[i+1]",
    "sequence n of 0..9; require number(x, 10) % 7 == 3",
]

LARGE = [
    ["squares", "n=30"], ["queens", "n=12"], ["knights", "n=1000"], ["derangements", "n=9"], ["dyck"], ["dna"],
    ["-e", "board 11 by n; tile 1 by 2"], ["-e", "sequence n of 1..1000; forbid x[i] == x[i+1]"],
    ["-e", "sequence n of 1..1e6; forbid x[i] == x[i+1]"], ["gift", "rows=1000", "cols=1000"],
    ["-e", "paths n by n; move (1, -j), right", "n=1e9"],
]


def explain(arguments: list[str], form: str = "text", stdin: str = "") -> str:
    return output([WAYS, "explain", *arguments, "--format", form], stdin)


def lesson_of(arguments: list[str], stdin: str = "") -> Any:
    return json.loads(explain(arguments, "json", stdin))


def value_of(formula: str, row: dict[str, int]) -> int:
    """Works out the right side of an equation, all of whose terms are from one row."""
    total = 0
    for sign, times, state in re.findall(r"(- )?(?:(\d+)\*)?(?:all\[|dp\[[^]]*\]\[(\w+))", formula.split(" = ")[1]):
        total += (-1 if sign else 1) * int(times or 1) * (row[state] if state else sum(row.values()))
    return total


class Explain(unittest.TestCase):
    def test_the_equations_give_the_counts(self) -> None:
        for model in SMALL:
            with self.subTest(model=model):
                lesson = lesson_of(["-e", model])
                row = {state["name"]: int(state["base"]) for state in lesson["states"]}
                self.assertEqual(len({state["meaning"] for state in lesson["states"]}), len(row))
                first = lesson["base_row"] + lesson["tail"]
                counts = output([WAYS, "count", "-e", model, f"n={first}..{first + 12}"])
                for line in counts.splitlines():
                    self.assertEqual(value_of(lesson["answer"][0], row), int(line.split()[1]))
                    following = dict.fromkeys(row, 0)
                    for step in lesson["transitions"]:
                        following[step["to"]] += step["ways"] * row[step["from"]]
                    row = {name: value_of(equation, row) for name, equation in zip(row, lesson["equations"])}
                    self.assertEqual(row, following)
                    for state in lesson["states"]:
                        self.assertEqual(row[state["name"]], row[state["equals"] or state["name"]])

    def test_states_are_in_the_models_words(self) -> None:
        for arguments, meanings in [
            (["zoo"], ["the last column is empty", "the last column has lion below",
                       "the last column has lion on top"]),
            (["lunch"], [f"the last cell is {choice}" for choice in ("skip", 1, 2, 3, 4)]),
            (["gift"], ["the number of routes that reach the cell"]),
            (["-e", 'sequence n of 0, 1; forbid "010"'],
             ["it does not end with 0 or 01", "it ends with 0", "it ends with 01"]),
            (["-e", "board 2 by n; tile 1 by 2"], ["no tile sticks out", "tiles cover rows 1, 2 of the next column"]),
            (["-e", "sequence n of 1, 2; require sum(x) % 2 == 1"],
             [f"the sum of the cells so far is {rest} modulo 2" for rest in (0, 1)]),
            (["-e", "sequence n of a, b; require count(a) == 1"], ["exactly 1 more a must come", "no more a may come"]),
        ]:
            self.assertEqual([state["meaning"] for state in lesson_of(arguments)["states"]], meanings)

    def test_equal_counts_are_pointed_out(self) -> None:
        self.assertEqual([state["equals"] for state in lesson_of(["lunch"])["states"]],
                         [None, None, None, "last_2", "last_1"])

    def test_the_table_of_a_map_is_of_the_input(self) -> None:
        lesson = lesson_of(["gift", "--input", "-"], "3 2\nBS\nBS\nEX\n")
        self.assertEqual([row[1:] for row in lesson["table"]["rows"]],
                         [["1 (B)", "2 (S)"], ["2 (B)", "5 (S)"], ["3 (E)", "9 (X)"]])
        self.assertEqual(lesson["method"]["name"], "paths")

    def test_the_method_needs_every_value(self) -> None:
        self.assertIsNone(lesson_of(["zoo"])["method"])
        self.assertIn(lesson_of(["zoo", "n=1e18"])["method"]["name"], ("matrix", "recurrence"))
        self.assertGreater(lesson_of(["squares", "n=30"])["method"]["states"], 1e6)
        self.assertTrue(lesson_of(["zoo", "n=1e18", "--exact"])["method"]["at_least"])

    def test_what_is_missing_is_assumed_only_for_the_table(self) -> None:
        for model in ("sequence n of 1..k; forbid x[i] == x[i+1]", "input g as graph; paths g; minimize steps()",
                      "input s as text; sequence len(s) of 0..9; require x <= s",
                      "input n, p[n] as fraction; sequence n of 0..1; weight p[i] * x[i] + 1",
                      "input n, p[2, 2] as fraction; sequence n of 1..2; weight p[x[i], x[i+1]]",
                      "input n, a[n, i]; paths n by n; move down, (1, 1); maximize total(a[i, j])"):
            with self.subTest(model=model):
                lesson = lesson_of(["-e", model])
                self.assertTrue(lesson["worked"]["made_up"])
                self.assertEqual(lesson["transitions"], [])
                self.assertIn("so this assumes", explain(["-e", model]))

    def test_a_knapsack_has_its_input_in_letters(self) -> None:
        large = "40 100000 " + " ".join(f"{1000 + 97 * k} {k + 1}" for k in range(40))
        for arguments, stdin in [(["-e", KNAPSACK], ""), (["-e", KNAPSACK, "--input", "-"], large)]:
            page = explain(arguments, stdin=stdin)
            self.assertIn("dp[i][new_s] = max(dp[i][new_s], dp[i-1][s] + v[i] * x[i])", page)
            self.assertIn("`n * (most + 1)` entries", page)
            self.assertNotIn(" 1 state", page)

    def test_the_lesson_follows_the_method(self) -> None:
        roads = ["-e", "input n, m, road[m, 3]; paths n; edges road; minimize total(road[e, 3])", "--input", "-"]
        self.assertIn("topological order", lesson_of(roads, "3 2 1 2 5 2 3 -1")["equations"][0])
        self.assertIn("nearest first", lesson_of(roads, "3 3 1 2 5 2 1 1 2 3 1")["equations"][0])
        for arguments, shortcut in [
            (["derangements", "n=1000", "--mod", "1e9+7"], "derangements"), (["queens", "n=11"], "search"),
            (["dyck", "n=100000", "--mod", "1e9+7"], "reflection"),
            (["-e", "paths 2; edge (1, 2); edge (2, 1); edge (1, 1); steps 1e18; mod 1e9+7"], "powers"),
            (["-e", "sequence 900 of 1..2000; require x[i+1] % x[i] == 0; mod 1e9+7"], "prefix sums"),
            (["-e", "board 9 by 9; choose spanning tree"], "determinant"),
        ]:
            self.assertEqual(lesson_of(arguments)["shortcut"]["name"], shortcut)
        self.assertIsNone(lesson_of(["derangements", "n=5", "--method", "sweep"])["shortcut"])

    def test_the_rule_to_blame_is_named(self) -> None:
        model = "board 24 by 24 of 0..1; require x[1, 1] == 0; forbid x[i, j] + x[i+1, j] + x[i, j+1] == 3; mod 7"
        self.assertIn("because of `x[i, j] +", " ".join(lesson_of(["-e", model])["method_notes"]))

    def test_large_machines_are_summarised(self) -> None:
        for arguments in LARGE:
            with self.subTest(arguments=arguments):
                page = explain(arguments)
                self.assertIn("\nRecurrence\n", page)
                self.assertLess(page.count("\n"), 150)

    def test_symbols_stay_text(self) -> None:
        arguments = ["-e", "sequence n of \"<|`*&\\\", '\"'; forbid x[i] == x[i+1]"]
        self.assertIn('the last cell is "', [state["meaning"] for state in lesson_of(arguments)["states"]])
        for symbol in "<|`*&\\":
            self.assertIn(f"| the last cell is \\{symbol} |", explain(arguments, "markdown"))

    @unittest.skipUnless(shutil.which("dot"), "Graphviz is not installed")
    def test_graphviz_draws_the_states(self) -> None:
        odd = ["-e", "sequence n of \"<&\\\", '\"'; forbid x[i] == x[i+1]"]
        for arguments, label in [(["zoo"], "lion_on_top"), (["gift"], "routes[i-1][j]"), (["dyck"], "dp[0][0]"),
                                 (["squares", "n=99"], "s0"), (odd, "the last cell is \\")]:
            drawn = run(["dot", "-Tsvg"], explain(arguments, "dot"))
            self.assertEqual((drawn.returncode, drawn.stderr), (0, ""))
            self.assertIn(label, ElementTree.fromstring(drawn.stdout).itertext())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
