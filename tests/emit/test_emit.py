"""Emitted programs compile without a warning, and print what `solve` prints."""
import sys
import tempfile
import unittest
from pathlib import Path

from support.emitted import build, output, run

WAYS = sys.argv[1]
LANGUAGES = ("c", "python")  # test_programs.c also builds C++
SHORT = list(range(14))
FAR = [*SHORT, 31, 70, 71, 1000, 10**18 - 1, 10**18]

FINITE = [
    'sequence n of 0, 1; forbid "11"; require x[5] == 1',
    'sequence n of 0, 1; forbid "11"; require x[70] == 1',
    'sequence n of 0, 1; forbid "1{70}"',
    "sequence n of 0..2; forbid x[i] + x[i+1] == 3; require x[n] == x[1]; require x[n-2] != 0",
    "sequence n of 1..3; wrap; forbid x[i] == x[i+1]",
    "sequence n of 0..2; forbid i % 3 == 0 and x[i] == x[i+1]; require n % 2 == 0 or x[1] == 0",
    "sequence n / 2 + 1 of 0..2; forbid x[i] > x[i+1]",
    "sequence n of 1..9; require x[i] < x[i+1]",
    "sequence n of 1..26; forbid x[i] == x[i+1]",
    "board 3 by n; tile 1 by 2",
    "board 0 by n of 0, 1",
    "board n by 3; piece q attacks queen",
    "board n by 9; tile 1 by 2",
    "board 2 by n; wrap j; tile 1 by 2; tile 1 by 1",
    "paths n by 3; slide right, down",
]

ENDLESS = [
    "sequence n of 1, -1; require sum(x[1..i]) >= 0; require sum(x) == 0; mod 7",
    'sequence n of 0, 1; require matches("00") == matches("01"); require "^(0|11)*$" or x[2] == x[n]',
    "sequence 2 * n of 0..3; require sum(x[1..n]) == sum(x[n+1..2*n]); forbid x[i-1] < x[i] > x[i+1]",
    "sequence n of up, down, 0; require count(up, x[1..i-1]) >= count(down, x[1..i]); "
    "require places(x[i] == x[i+2]) * 2 <= n; forbid count(0, x[i..i+2]) == 3",
]

MAPS = [
    ("input r, c; input m[r, c] of \"R.#\"; paths r by c; slide right on \"R\"; slide (1, -1); move down; "
     "blocked on \"#\"; start anywhere", ["3 4\nR..R\n.R#R\nR..R", "0 0"]),
    ("input n; input a[n, n]; paths n by n; move (a[i, j], 0), (0, a[i, j]), down; end anywhere",
     ["3 1 2 1 2 0 1 1 1 9"]),
    ("input t cases; input n; input coin[n]; input m; paths n by m + 1; move (0, coin[i]), down",
     ["2 2 1 2 1000 3 1 5 10 100"]),
    ("input n, m, k; input trap[k, 2], bad[k]; let top = n * n; paths top by 5; move (d, 1 - d) for d in 0..3; "
     "blocked where (i, j) in trap or i + j in bad; end where i > top - 3; mod m", ["3 7 2 2 2 3 1 9 11", "2 1 0"]),
    ("input s as text; paths 1 by len(s) + 1; move right where j <= len(s) and s[j] != 0; "
     "move (0, 2) where j < len(s) and s[j] in 1..2 and s[j+1] in {0..6, 'é'}", ["25114", "1é2101", "é"]),
    ("input r, c; input m[r, c] of \" █\\\"; paths r by c; move right, down; move (1, 1) on \"\\\"; blocked on \"█\"",
     ["3 3\n \\ \n █ \n\\  \n"]),
    ("input a, b; paths 6 by 7; slide (1, a) where (i - 4) / b % 3 != gcd(-j, a) - 2 ^ (i % 2); move right; "
     "blocked where abs(i * a - j) == max(b, 9) or i != i; end where -(i < j) in {a, 0}", ["1 -2", "-1 3", "0 1"]),
]

ITEMS = " ".join(f"{k * k * 7919 % 1000003} {k * 31 % 17}" for k in range(1, 15))

# A word that shows the refinement in the program, a model, and inputs for which it runs.
REFINED = [
    ("batch", "input n, m, (w, v, c)[n]; sequence n of 0..m; require x[i] <= c[i]; require total(w[i] * x[i]) <= m; "
     "maximize total(v[i] * x[i])", ["3 60 2 3 9 5 8 60 0 1 7", "2 9 -1 1 6 2 2 9"]),
    ("excess", "input n, m, (w, c)[n]; sequence n of 1..m; require x[i] <= c[i]; require total(w[i] * x[i]) == m; "
     "mod 1000", ["3 70 2 9 3 70 1 12"]),
    ("survivors", "input n, m, (w, v)[n]; sequence n of 0..1; require total(w[i] * x[i]) >= m; "
     "require sum(x) % 2 == 0; minimize total(v[i] * x[i])", [f"14 4500000 {ITEMS}"]),
    ("spread", "input n, m; sequence n of 1..m; require x[i] != x[i+1] and x[i] < x[i+1] + i; mod 97", ["7 13", "2 1"]),
    ("spacing", "input n, m; sequence n of 1..m; require x[i+1] % x[i] == 0; weight x[i]", ["5 24"]),
    ("leap", "input n, k; sequence n of 1..k; require x[2] != x[n-1]; require abs(x[i] - x[i+1]) < 2; "
     "require count(1) == 2; average total(x[i] * x[i+1]); mod 998244353", ["6000 4", "5 3"]),
    ("latest", "input n, m, (a, b, c)[m]; sequence n of 1..m; require b[x[i]] == a[x[i+1]]; minimize total(c[x[i]])",
     ["1000000000 3 1 2 5 2 1 1 2 2 4"]),
    ("order", "input a, s as text; sequence len(s) of 0..9; require x <= s; require number(x, 10) > a; "
     "require max(x) > 6", ["123 90817", "-5 70", "1000 999"]),
    ("trie", "input n, m, w[m] as text; sequence n of \"abc\"; require contains(w)", ["7 3 abab bac cc"]),
]

INPUTS = [
    ("input cases until n == 0; input n, t[n, i]; sequence n of 1..n; require x[i] <= i; "
     "maximize total(t[i, x[i]])", ["2 1 2 3 3 1 2 3 4 5 6 0"]),
    ("input cases until end; input a[n]; sequence n of 0..1; require 2 * total(a[i] * x[i]) == sum(a)",
     ["1 2 3\n4,4,4,4\n"]),
    ("input (w, v)[n], m[r, c] of \".#\"; board r by c; tile 1 by 2; tile 1 by 1; blocked on \"#\"; "
     "weight max(w) * v[n]", ["1 2\n3 4\n\n.#.\n...\n"]),
    ("input n, k, p as fraction; sequence n of 1..k; weight p; average max(x); digits 6", ["7 10 -2/3", "1 8 30%"]),
    ("input t cases, n, m, p as fraction; sequence n of 0..1; weight p if x[i] else 1; mod m", ["2 2 7 1/3 2 11 0.5"]),
    ("input cases until k == 0; input k, dp_len; let top = 6 / k; sequence dp_len of 0..top; require x[i] * i != 2",
     ["2 3 3 2 0"]),
    ("input r, c; board r by c of 1..2; blocked at (1, 1); require sum(x[i..i+1, j..j+1]) <= 6; "
     "weight min(x[i..i+1, j]) + count(1, x[i, j..j+1])", ["2 2", "3 4"]),
    ("input n, k; sequence n of 0..1; require sum(x) + 0 * sum(x[1..3]) == k", ["2 1", "4 1"]),
    ("input n, link[n - 1, 2], a[n]; graph n of 0..2; edges link; maximize total(count(a[v], around(v)))",
     ["3 1 2 2 3 0 0 1"]),
    ("input n, k; sequence n of 0..1; require sum(x[1..i-1]) != k; weight count(0, x[1..i-2]) + 2", ["3 0", "4 2"]),
    ("input n; input k; sequence n of 0..2; wrap; require x[2] * total(i) > k", ["0 3", "3 6"]),
    ("input cases until end; input s[n] of \" #\"; sequence n of 0..1; require x[i] == 0 or s[i] == ' '", ["  \n #"]),
    ("input n, s as text; sequence n of b, -1, a, 1; require x[i] in s", ["3 a1"]),
    ("input n, m, s[m] of \"01\"; sequence n of 0..1; forbid contains(s)", ["0 0", "3 2 11"]),
    ("input r, c, m[r, c] of \" #\"; paths r by c; move right, down; blocked on \"#\"", ["2 2 \n  \n# ", "2 1 \n \n#"]),
]


class Emit(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def agrees(self, arguments: list[str], inputs: list[str]) -> None:
        expected = [output([WAYS, "solve", *arguments], given) for given in inputs]
        for language in LANGUAGES:
            with self.subTest(arguments=arguments, language=language):
                program = build(WAYS, arguments, language, self.folder)
                self.assertEqual([output(program, given) for given in inputs], expected)

    def agrees_on_lengths(self, model: str, lengths: list[int], *options: str) -> None:
        cases = f"{len(lengths)} {' '.join(map(str, lengths))}"
        self.agrees(["-e", f"input t cases; input n; {model}", *options], [cases])

    def refuses(self, arguments: list[str], status: int, part: str) -> None:
        done = run([WAYS, "emit", *arguments, "--lang", "c"])
        self.assertEqual((done.returncode, done.stdout), (status, ""))
        self.assertIn(part, done.stderr)

    def test_built_in_models(self) -> None:
        inputs = {"gift": ["3 2\nBS\nBS\nEX", "1 1 X"], "maze": ["3 3\n...\n.#.\n..."], "dice": ["3 10"],
                  "knapsack": ["3 7 3 4 4 5 2 9"], "streak": ["6 2"], "edits": ["kitten\nsitting\n"],
                  "leaps": ["1", "4", "8"]}
        covered = {"zoo", "lunch", "gift", "maze", "fibonacci", "delannoy", "dyck", "motzkin", "dna", "knapsack",
                   "dominoes", "kings", "guards", "bell"}
        for name in (line.split()[0] for line in output([WAYS, "models"]).splitlines()):
            if name in covered or run([WAYS, "emit", name, "--lang", "c"]).returncode != 3:
                self.agrees([name], inputs.get(name, ["0", "1", "5"]))

    def test_founding_programs_are_short(self) -> None:
        for name in ("zoo", "lunch", "gift"):
            self.assertLess(output([WAYS, "emit", name, "--lang", "c"]).count("\n"), 120)

    def test_refinements(self) -> None:
        for word, model, inputs in REFINED:
            self.assertIn(word, output([WAYS, "emit", "-e", model]))
            self.agrees(["-e", model], inputs)

    def test_forms_of_input(self) -> None:
        for model, inputs in INPUTS:
            self.agrees(["-e", model], inputs)
        self.agrees(["-e", "input n, a[2, 2]; sequence n of 1..2; maximize total(a[x[i], x[i+1]] * i)", "a=1 5 2 0"],
                    ["4"])

    def test_a_digit_that_is_not_certain_stops_the_c(self) -> None:
        arguments = ["-e", "input n; sequence n of 1..3; weight 1 / (i + x[i]); average x[1] + x[n]; digits 30"]
        done = run(build(WAYS, arguments, "c", self.folder), "90")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertEqual(output(build(WAYS, arguments, "python", self.folder), "90"),
                         output([WAYS, "solve", *arguments], "90"))

    def test_far_lengths(self) -> None:
        moduli = ["1e9+7", "2^63-1", "1e18", "2^32", "6"]
        for place, model in enumerate(FINITE):
            self.agrees_on_lengths(model, FAR, "--mod", moduli[place % len(moduli)])
        self.agrees_on_lengths(FINITE[0], FAR, "--mod", "1")

    def test_endless_states(self) -> None:
        for model in ENDLESS:
            self.agrees_on_lengths(model, SHORT)

    def test_maps(self) -> None:
        for model, inputs in MAPS:
            self.agrees(["-e", model], inputs)

    def test_given_values_are_constants(self) -> None:
        self.agrees(["zoo", "n=1e18"], [""])
        self.agrees(["-e", "input n, k; sequence n of 1..k; forbid x[i] == x[i+1]", "k=4"], ["9"])

    def test_exact_c_stops_only_for_an_answer_that_is_too_large(self) -> None:
        for model, fits, too_large in [("sequence n of 0, 1", [63], 64),
                                       ("board 3 by n; tile 1 by 2", [66, 10**18 + 1], 68),
                                       ("board n by 9; tile 1 by 2", [16, 10**18 + 1], 20),
                                       ("sequence n of 0, 1; require count(1) <= 1", [2**63 - 1], -1),
                                       ("paths n by n; move right, down", [34], 35)]:
            arguments = ["-e", f"input n; {model}"]
            program = build(WAYS, arguments, "c", self.folder)
            for n in fits:
                self.assertEqual(output(program, str(n)), output([WAYS, "count", *arguments], str(n)))
            done = run(program, str(too_large))
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn("64 bits" if too_large > 0 else "at least 0", done.stderr)

    def test_exact_python_has_any_number_of_digits(self) -> None:
        for model in ("board 2 by n; piece p attacks wazir", 'sequence n of 0, 1; forbid "1{40}"'):
            arguments = ["-e", f"input n; {model}"]
            program = build(WAYS, arguments, "python", self.folder)
            self.assertEqual(output(program, "15000"), output([WAYS, "count", *arguments], "15000"))

    def test_bad_input_gives_no_number(self) -> None:
        for language in LANGUAGES:
            for arguments, inputs in [(["gift"], ["2 2 BS E", "2 2 BS QX", "1e1 1 X", "-1 2", "", "2 2\nBSE\nX",
                                                  "2 2\nB\nS\nEX"]),
                                      (["-e", "input n, k, m, p as fraction, w[c] as text, z; sequence n of 0, 1; "
                                        "require sum(x) % k == 0; forbid contains(w); weight p / z; mod m"],
                                       ["0 0 7 1 11\n1", "1 1 1 1 11\n0", "1 1 7 . 11\n1", "1 1 7 1 0,1\n1"]),
                                      (["-e", "input t cases, a[n]; sequence n of 0, 1; require sum(x) > a[1]; "
                                        "maximize x[2]; otherwise 0"], ["1\n5"]),
                                      (["-e", "input t cases, coin[n]; paths 1 by 4; slide (0, c) for c in coin"],
                                       ["1", "1\n1 2"]),
                                      (["-e", "input n; sequence 2 * n - 3 of 0, 1; mod 5"], ["1"]),
                                      (["-e", "input a[n], m; sequence n of 0, 1..a[1], 5; average sum(x); mod m"],
                                       ["1,000\n7", "5\n7", "2\n1"]),
                                      (["-e", "input n; input a[n]; paths 1 by 3; move (0, 4 / a[j])"],
                                       ["2 4 4", "3 4 0 4", "3 4 -4 4"])]:
                program = build(WAYS, arguments, language, self.folder)
                for given in inputs:
                    done = run(program, given)
                    self.assertEqual((done.returncode, done.stdout), (1, ""), (language, arguments, given))

    def test_names_stay_names(self) -> None:
        self.agrees(["-e", "input int, lambda, EOF, routes, é, print; paths int by lambda; "
                     "move (0, count) for count in routes..EOF; move (é, print)"], ["4 5 2 1 1 0"])
        self.agrees(["-e", "input stdin; sequence stdin of \"*/\\?\", a, A; forbid x[i] == x[i+1] and x[i] != '*'"],
                    ["5"])
        named = self.folder / "coding: rot13\n#error ??\\"
        named.write_text("input n; sequence n of '?', '\\'; forbid \"\\?\\?\\?\"", encoding="utf-8")
        self.agrees([str(named)], ["6"])

    def test_refusals_name_what_is_in_the_way(self) -> None:
        self.refuses(["-e", "input n, k; sequence n of 0..1; forbid \"1{k}\""], 3, "must not depend on the input")
        self.refuses(["-e", "input n; sequence n of 0, 1; require x[i] <= x[2 * i]"], 3, "x[2 * i]")
        self.refuses(["-e", "input n, k; sequence n of 0, 1; require sum(x[k..i+1]) == 1"], 3, "too many cells")
        self.refuses(["-e", "sequence 5 of 0, 1; require x[1..2] < x[4..5]"], 3, "too many cells")
        self.refuses(["-e", "input n, p as fraction, m; sequence n of 0, 1; weight p; mod m"], 3, "read the modulus")
        self.refuses(["-e", "input r, c; board r by c; tile 1 by k for k in 2..1"], 3, "no tile")
        self.refuses(["-e", "input r, c; paths r by c; slide right; move (0, 2)"], 2, "parallel")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
