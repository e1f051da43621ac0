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
        self.assertIn("`k=3` as an example", " ".join(lesson_of(["-e", "sequence n of 1..k"])["problem"]))
        done = run([WAYS, "explain", "-e", "input s as text; sequence len(s) of 0..9; require x <= s"])
        self.assertEqual(done.returncode, 2)
        self.assertIn("`s` has no value", done.stderr)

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
        for arguments, label in [(["zoo"], "lion_on_top"), (["gift"], "routes[i-1][j]"), (["dyck"], "s1"),
                                 (["squares", "n=99"], "s0"), (odd, "the last cell is \\")]:
            drawn = run(["dot", "-Tsvg"], explain(arguments, "dot"))
            self.assertEqual((drawn.returncode, drawn.stderr), (0, ""))
            self.assertIn(label, ElementTree.fromstring(drawn.stdout).itertext())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
