"""`solve`, weighted counts and statistics at the command, and what a checkpoint keeps of them."""
import json
import struct
from fractions import Fraction
from xml.etree import ElementTree

from running import CommandTest, answers_in, identities, main

PICK = "input t cases; input k; sequence 3 of 0..1; require sum(x) == k; maximize total(i * x[i])"
LEANING = "input p as fraction; sequence n of 0..1; weight p if x[i] == 1 else -1/5; average sum(x)"
KEPT = ["--checkpoint", "kept"]


def rows_of(number: int) -> list[tuple[int, int, Fraction]]:
    """Follows docs/long-runs.md."""
    data, rows = number.to_bytes((number.bit_length() + 63) // 64 * 8, "little"), []
    while data:
        statistic, kind, negative, above, below = struct.unpack_from("<5q", data)
        middle, end = 40 + 8 * above, 40 + 8 * (above + below)
        size = Fraction(int.from_bytes(data[40:middle], "little"), int.from_bytes(data[middle:end], "little"))
        rows.append((statistic, kind, -size if negative else size))
        data = data[end:]
    return rows


class Answers(CommandTest):
    def test_explain_does_not_follow_rules_over_all_pairs(self):
        model = ("sequence 300 of 1..300; require distinct(x) == 300; mod 1e9+7; "
                 "require sum(x[a] > x[b] for a in 1..300 for b in a + 1..300) == 9000")
        self.assertIn("`permutations`", self.ways("explain", "-e", model))

    def test_without_a_goal_it_counts(self) -> None:
        self.assertEqual(self.ways("solve", "zoo", "n=1..9"), self.ways("count", "zoo", "n=1..9"))
        self.assertEqual(self.ways("solve", "gift", "--digits", "1", given="2 2\nBS\nEX\n"), "5.0\n")
        self.assertEqual(self.ways("solve", "queens", "n=3"), "0\n")

    def test_an_option_replaces_either_statement(self) -> None:
        for statement in ("mod 11", "digits 5"):
            for option, answer in (("--exact", "7/2"), ("--mod=5", "1"), ("--digits=0", "4"), ("--digits=2", "3.50")):
                model = f"sequence 1 of 1..6; average x[1]; {statement}"
                self.assertEqual(self.ways("solve", "-e", model, option), answer + "\n")

    def test_digits_may_follow_a_range(self) -> None:
        self.assertEqual(self.ways("count", "-e", "sequence 1 of 0..1; weight 1/3; digits d", "d=0..2"),
                         "0 1\n1 0.7\n2 0.67\n")

    def test_no_outcome(self) -> None:
        self.assertEqual(self.ways("solve", "-e", PICK, given="3\n1 4 2", status=3, says="no outcome in case 2"), "")
        self.assertEqual(self.ways("solve", "-e", PICK, "t=1", "k=3..4", status=3, says="in case 1 for k=4"), "")
        self.assertEqual(self.ways("solve", "-e", PICK + "; otherwise -k", given="3\n1 4 2"), "3\n-4\n5\n")
        self.assertEqual(self.ways("solve", "-e", PICK + '; otherwise "NO"', "--show", given="3\n1 4 2"),
                         "3\n001\nNO\n5\n011\n")
        self.assertEqual(self.ways("count", "-e", PICK + '; otherwise "NO"', given="1 4"), "0\n")

    def test_json(self) -> None:
        shown = self.ways("solve", "-e", PICK + '; otherwise "NO"; mod 2', "--show", "--format=json", given="2 2 4")
        self.assertEqual(json.loads(shown), [
            {"case": 1, "value": "5", "modulus": None, "outcome": "011"},
            {"case": 2, "value": None, "otherwise": "NO", "modulus": None, "outcome": None}])
        self.assertEqual(json.loads(self.ways("count", "-e", LEANING, "p=1/2", "n=1", "--by=-x[1]", "--format=json")),
                         [{"by": "-1", "count": "1/2", "modulus": None}, {"by": "0", "count": "-1/5", "modulus": None}])
        self.assertEqual(json.loads(self.ways("count", "queens", "n=3", "--by", "1", "--format=json")), [])

    def test_pictures(self) -> None:
        for form in ("text", "grid", "colour-grid"):
            self.assertEqual(self.ways("solve", "guards", "n=4", "--show", "--format", form),
                             "4\n" + self.ways("list", "guards", "n=4", "--limit=1", "--format", form))
        picture = self.ways("solve", "guards", "n=4", "--show", "--format=svg")
        self.assertTrue(ElementTree.fromstring(picture).tag.endswith("svg"))
        self.assertTrue(picture.endswith("</svg>\n<!-- 4 -->\n"))

    def test_check_gives_both_values(self) -> None:
        process = self.start("check", "-e", PICK + " + 70", "--outcome", "100")
        messages = process.communicate("1 1")[1]
        self.assertEqual(process.returncode, 1)
        self.assertRegex(messages.splitlines()[0], "71.*73|73.*71")

    def test_faults(self) -> None:
        faults = {"solve guards n=2 --format grid": "add --show", "solve streak n=2 k=1 --show": "no best outcome",
                  "solve guards n=2..3 --show --format svg": "one answer", "count zoo --show": "option of `solve`",
                  "solve zoo --by 1": "option of `count`", "count zoo n=2 --by x[i": "--by:1:2",
                  "count zoo --digits 2 --mod 7": "contradict", "count zoo --digits -1": "ask for 0 to"}
        for words, cause in faults.items():
            with self.subTest(words):
                self.assertEqual(self.ways(*words.split(), status=2, says=cause), "")
        self.ways("count", "-e", PICK, "--by", "x[1]", status=2, says="cases")

    def test_formulas_take_whole_weights(self) -> None:
        models = ('sequence n of 0..1; forbid "11"; weight 1 + x[i]', "sequence n of 0..2; weight sum(x)",
                  "sequence n of 0..1; weight -2 if x[i] > x[i+1] else 1; weight 3 if i % 2 else 1",
                  "board 2 by n; tile a = 1 by 2; tile 1 by 1; weight 5^count(a) * 2^70",
                  "sequence n of 0..1; wrap; weight 1 - 2 * x[i] * x[i+1]; average sum(x)",
                  "sequence n of 0..1; require x[1] > 1; weight 2", "sequence 2 of 0..1; weight 3; require n >= 0")
        for model in models:
            with self.subTest(model):
                found = json.loads(self.ways("formula", "-e", model, "--format", "json"))
                top, bottom = ([int(c) for c in found[key]] for key in ("numerator", "denominator"))
                terms = [int(line.split()[1]) for line in self.ways("count", "-e", model, "n=0..29").splitlines()]
                self.assertEqual([sum(c * terms[n - k] for k, c in enumerate(bottom) if k <= n) for n in range(30)],
                                 top + [0] * (30 - len(top)))
        self.assertIn("1.41421356", self.ways("formula", "-e", "sequence n of 0..1; weight 1 - 2 * x[i] * x[i+1]"))
        self.ways("formula", "-e", "sequence n of 0..1; weight 1/2", status=3, says="whole weights")
        self.ways("formula", "-e", "sequence n of 0..1; weight x[i] / 2", status=3, says="whole weights")
        self.ways("formula", "-e", "sequence n of 0..1; maximize sum(x)", status=3, says="best values")

    def test_lessons_do_not_pass_over_a_measure(self) -> None:
        for line in ("weight 2", "maximize sum(x)", "average sum(x)"):
            self.assertIn("Here is `dp`", self.ways("explain", "-e", f"sequence 5 of 0..1; {line}"))

    def test_a_definition_overflows_even_where_its_rule_is_decided(self) -> None:
        model = "sequence n of 0..1; let v[0] = 1; let v[i] = %s; require places(v[i] > 0) > 0"
        for line, longest in (("v[i-1] + x[i] * 2^60", 7), ("v[i-1] * (1 + x[i])", 62), ("v[i-1] + v[i-1] * x[i]", 62),
                              ("max(v[i-1] + 2^61, x[i])", 3), ("abs(v[i-1]) - x[i] + 2^58", 31)):
            with self.subTest(line):
                self.assertEqual(self.ways("count", "-e", model % line, f"n={longest}"), f"{2 ** longest}\n")
                self.ways("count", "-e", model % line, f"n={longest + 1}", status=2, says="overflow")

    def test_messages_in_json(self) -> None:
        def told(*words: str) -> dict[str, object]:
            return dict(json.loads(self.start(*words, "--format", "json").communicate()[1]))
        self.assertEqual(told("count", "-e", 'sequence 1 of "é\\" ]') | {"error": "", "hint": ""},
                         {"error": "", "file": "-e", "line": 1, "column": 20, "hint": "",
                          "excerpt": '  sequence 1 of "é\\" ]\n' + " " * 21 + "^"})
        self.assertEqual(told("count", "--mods", "zoo"),
                         {"error": "there is no option `--mods`", "file": None, "line": None, "column": None,
                          "excerpt": None, "hint": "did you mean `--mod`?"})
        self.assertIn("`a?`", str(told("count", "a\udcff")["error"]))
        self.assertIn("not read", str(told("count", "zoo", "n=1", "--input", "/dev/null")["warning"]))


class Checkpoints(CommandTest):
    def test_no_question_answers_another(self) -> None:
        questions = [f"{asked} {option} p={p} n=2..3".split() + ["-e", LEANING] for p in ("1/2", "1/3")
                     for asked in ("count", "solve", "count --by sum(x)", "count --by x[1]")
                     for option in ("", "--digits 1", "--digits 2", "--mod 11", "--mod 13")]
        expected = [self.ways(*words) for words in questions]
        self.assertEqual([self.ways(*words, *KEPT) for words in questions], expected)
        before = identities(self.folder / "kept")
        self.assertEqual([self.ways(*words, *KEPT) for words in questions], expected)
        self.assertEqual(identities(self.folder / "kept"), before)

    def test_a_statistic_leaves_the_plain_count_alone(self) -> None:
        for _ in range(2):
            self.assertEqual(self.ways("count", "zoo", "n=1", "--by", "count(lion)", *KEPT), "0 1\n1 2\n")
            self.assertEqual(self.ways("count", "zoo", "n=1", "--digits", "1", *KEPT), "3.0\n")
            self.assertEqual(self.ways("count", "zoo", "n=1", "--exact", *KEPT), "3\n")

    def test_a_missing_answer_is_kept_too(self) -> None:
        for _ in range(2):
            self.assertEqual(self.ways("solve", "-e", PICK + "; otherwise -1", *KEPT, given="2 4 1"), "-1\n3\n")
            self.assertEqual(sum(len(answers_in(path)) for path in (self.folder / "kept").iterdir()), 2)

    def test_the_rows_are_as_the_manual_says(self) -> None:
        self.ways("count", "-e", LEANING, "p=1/2", "n=40", "--by", "-x[1]", *KEPT)
        rest = Fraction(3, 10) ** 39
        self.assertIn([(-1, 1, rest / 2), (0, 1, -rest / 5)],
                      [rows_of(answer.number) for path in (self.folder / "kept").iterdir()
                       for answer in answers_in(path) if not answer.modulus])


main()
