"""Ranges, b-files and pasted recurrences at the command."""
import json
import random
import signal
from math import comb

from running import CommandTest, answers_in, identities, main

SIZE = ["-e", "sequence 1 of 1..n"]
CHOOSE = ["-e", "sequence n of 0..1; require sum(x) == k"]
NO_PAIR = ["-e", 'sequence n of 0..1; forbid "11"']
FIBONACCI = "a(n) = a(n-1) + a(n-2)"


class Ranges(CommandTest):
    def values(self, *words: str) -> list[tuple[int, ...]]:
        return [tuple(map(int, line.split()[:-1])) for line in self.ways("count", "--quiet", *words).splitlines()]

    def test_lists_and_steps(self) -> None:
        for typed, wanted in {"10,20,30": [10, 20, 30], "10,100,1000": [10, 100, 1000], "100,200,": [100, 200],
                              "[100,200]": [100, 200], "100, 200": [100, 200], "1..3,7,2": [1, 2, 3, 7, 2],
                              "0..25:10": [0, 10, 20], "3..1:-1": [3, 2, 1], "999..1,000": [999, 1000],
                              "1e1,2^4": [10, 16], "1..9:2^63-1": [1]}.items():
            with self.subTest(typed):
                self.assertEqual(self.values(*SIZE, f"n={typed}"), [(n,) for n in wanted])
        self.assertEqual(self.ways("count", *SIZE, "n=100,200"), "100200\n")

    def test_a_range_uses_those_before_it(self) -> None:
        self.assertEqual(self.ways("count", *CHOOSE, "n=0..6", "k=0..n"),
                         "".join(f"{n} {k} {comb(n, k)}\n" for n in range(7) for k in range(n + 1)))
        self.assertEqual(self.values(*CHOOSE, "n=0..6", "k=2..min(floor(n/2), 2)"), [(4, 2), (5, 2), (6, 2)])
        self.assertEqual(self.ways("count", *CHOOSE, "n=0..1", "k=5..n", "--format", "json"), "[]\n")
        cases = "input t cases; input n; let half = n / 2; sequence n of 0..1; require sum(x) == k + 0 * half"
        self.assertEqual(self.ways("count", "-e", cases, "k=1..half", given="3 4 1 2"), "1 4\n2 6\n1 2\n")

    def test_antidiagonals_are_whole(self) -> None:
        three = [(5, 1), (5, 2), (6, 1), (5, 3), (6, 2), (7, 1)]
        for ranges in (("n=5..7", "k=1..9"), ("n=5..", "k=1..3"), ("n=5..7", "k=1..")):
            self.assertEqual(self.values(*CHOOSE, *ranges, "--antidiagonals"), three)
        self.assertEqual(self.values(*CHOOSE, "k=1..2", "n=k..", "--antidiagonals"), [(1, 1), (1, 2), (2, 2)])

    def test_faults_name_their_cause(self) -> None:
        for words, cause in {"k=0..n n=1..3": "no value yet", "n=1..n k=1": "no value yet", "n=3 k=0..m": "`m`",
                             "n=1..2 k=1..": "put it first", "n=1..2 k=1 --antidiagonals": "two ranges",
                             "n=1..5:0 k=1": "step", "n=1..:-1 k=1": "rises", "n=1..5:-1 k=1": "is empty",
                             "n=1..9..2 k=1": "colon", "n=1..,5 k=1": "put that last", "n=1,,2 k=1": "missing",
                             "n=3 k=0..2n": "2*n", "n=0..1 k=0..1/n": "k:1:", "n=[1,000] k=1": "every comma",
                             "n=1,00 k=1": "error", "n=1 k=1 --offset 0": "--format bfile"}.items():
            with self.subTest(words):
                self.assertEqual(self.ways("count", *CHOOSE, *words.split(), status=2, says=cause), "")
        self.ways("count", "-e", "input t cases; sequence n of 0..1", "n=1..", given="1", status=2, says="no end")

    def test_every_order_gives_the_terms_of_the_plain_sweep(self) -> None:
        seeded = random.Random(18)
        for model in ("board n by k; piece p attacks king",
                      "board 2 by n; piece p attacks wazir; require count(p) == k",
                      "paths n by k; move right, down, (1, 1)", "sequence n of 0..k; forbid x[i] + x[i+1] == k"):
            def table(*words: str) -> set[str]:
                terms = json.loads(self.ways("count", "-e", model, "--quiet", "--format", "json", *words))
                return {json.dumps(term, sort_keys=True) for term in terms}
            plain = table("n=1..45", "k=1..5", "--method", "paths" if "paths" in model else "sweep")
            listed = ",".join(map(str, seeded.sample(range(1, 46), 45)))
            for words in ("n=1..45 k=1..5", "k=1..5 n=1..45", "n=45..1:-1 k=5..1:-1", f"k=1..5 n={listed}"):
                self.assertEqual(table(*words.split()), plain)
            corner = table("n=1..", "k=1..5", "--antidiagonals")
            self.assertTrue(len(corner) == 15 and corner <= plain)

    def test_a_series_that_is_slow_to_catch_up_gives_the_same_terms(self) -> None:
        prime = 10**9 + 7
        self.assertEqual(self.ways("count", "-e", "sequence n of 0..1; require 2 * count(1) == count(0)",
                                   "n=1500..1506:3", "--mod", str(prime)),
                         "".join(f"{n} {comb(n, n // 3) % prime}\n" for n in (1500, 1503, 1506)))


class Formats(CommandTest):
    def test_an_index_runs_from_the_offset(self) -> None:
        self.assertEqual(self.ways("count", *NO_PAIR, "n=3..4", "--format", "bfile"), "1 5\n2 8\n")
        self.assertEqual(self.ways("count", *NO_PAIR, "n=3..4", "--format", "bfile", "--offset", "-1"), "-1 5\n0 8\n")
        self.assertEqual(self.ways("count", *NO_PAIR, "n=3..4", "--format", "bfile", "--offset", "2^63-1", status=3,
                                   says="index"), f"{2**63 - 1} 5\n")
        self.assertEqual(self.ways("solve", "streak", "n=3..4", "k=3", "--format", "oeis"), "1/8, 3/16\n")
        self.ways("solve", "guards", "n=1", "--show", "--format", "oeis", status=2, says="--show")

    def test_a_statistic_has_its_zeros(self) -> None:
        for statistic, wanted in {"2 * sum(x) + 1": "0, 1, 0, 2, 0, 1", "2 * sum(x) - 3": "1, 0, 2, 0, 1",
                                  "-5 - sum(x)": "1, 2, 1"}.items():
            self.assertEqual(self.ways("count", "-e", "sequence n of 0..1", "n=2,2", "--by", statistic, "--format",
                                       "oeis"), f"{wanted}, {wanted}\n")
        self.assertEqual(self.ways("count", *CHOOSE, "n=0..1", "k=1", "--by", "sum(x)", "--format", "oeis"),
                         "0, 0, 1\n")

    def test_a_failure_ends_the_line(self) -> None:
        self.assertEqual(self.ways("count", "-e", "sequence 2 - n of 0..1", "n=1..", "--format", "oeis", status=2,
                                   says="negative"), "2, 1\n")

    def test_a_run_without_end_stops_whole_and_resumes(self) -> None:
        for form in ("bfile", "oeis"):
            words = ["count", "-e", "sequence n of 0..1; mod 1e9+7", "--format", form, "--checkpoint", form]
            partial, kept = self.folder / f"{form}.txt.partial", self.folder / form
            process = self.start(*words, "n=1..", "--output", f"{form}.txt")
            self.wait_until(lambda: partial.exists() and partial.stat().st_size > 2000)
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(), -signal.SIGTERM)
            written, saved = partial.read_text(), identities(kept)
            count = written.count("\n") + written.count(",")
            terms = [str(pow(2, n, 10**9 + 7)) for n in range(1, count + 1)]
            self.assertEqual(written, ", ".join(terms) + "\n" if form == "oeis" else
                             "".join(f"{n} {term}\n" for n, term in enumerate(terms, 1)))
            self.assertGreaterEqual(sum(len(answers_in(kept / name)) for name in saved), count)
            self.assertEqual(self.ways(*words, f"n=1..{count}"), written)
            self.assertEqual(identities(kept), saved)


class Recurrences(CommandTest):
    def test_it_is_read_as_it_is_pasted(self) -> None:
        for pasted in (f"Empirical: {FIBONACCI}.", "Conjecture: a(n)=2a(n-1)-a(n-3) for n>2.",
                       "a(n) = 2\u00d7a(n\u22121) \u2212\u00a0a(n\u20133) for n \u2265 3",
                       "Empirical for column k:\r\nk=1: a(n) = 2*a(n-1)\r\n  -a(n-3), n >= 5",
                       f"{FIBONACCI} for n > 1. - _R. H. Hardin_, Jan 01 2015", f"{FIBONACCI} - N. J. A. Sloane",
                       f"{FIBONACCI}. [From R. J. Mathar, Feb 03 2010]", f"%F A000045 {FIBONACCI} (conjectured).",
                       f"Conjectures from _Colin Barker_, Feb 20 2018: (Start)\n{FIBONACCI} for n>2.\n(End)",
                       f"a(0) = 1, a(1) = 2; for n > 1, {FIBONACCI}.", f"{FIBONACCI} (n > 1) with a(0)=1 and a(1)=2",
                       "a(n+2) - a(n+1) - a(n) = 0", "2*a(n) = a(n+1) + a(n-2)", "a[n] = (a[n+2] - a[n-1])/2"):
            with self.subTest(pasted):
                self.assertEqual(self.ways("formula", *NO_PAIR, "--check", pasted), "proved\n")
        self.assertEqual(self.ways("formula", *NO_PAIR, "--check", "-", "--offset", "3", "--format", "json",
                                   given=FIBONACCI + " " * 9000), '{"proved": true, "valid_from": 5}\n')

    def test_constants_polynomials_and_powers(self) -> None:
        for model, pasted in (("sequence n of 0..1; require sum(x) > 0", "a(n) = 2*a(n-1) + 1"),
                              ("sequence n of 0..1; require sum(x) == 2", "a(n) = (1/2)*n^2 - (1/2)*n"),
                              ("sequence n of 0..1; require sum(x) > 1", "a(n) = 2^n - n - 1"),
                              ("sequence n of 1..3; wrap; forbid x[i] == x[i+1]", "a(n) = 2^n + 2(-1)^n for n > 0"),
                              ("sequence 4 - n of 0..1", "a(n) = 0 for n > 4"),
                              ("paths n by 3; move right, down", "a(n) = n(n+1)/2"),
                              ("board 3 by n; tile 1 by 2", "a(n) = 4a(n-2) - a(n-4)")):
            self.assertEqual(self.ways("formula", "-e", model, "--check", pasted), "proved\n")

    def test_the_first_failure_is_named(self) -> None:
        vanishing = "*".join(f"(n-{k})" for k in range(120))
        for model, pasted, n in ((NO_PAIR[1], "a(n) = 2*a(n-1)", 2), (NO_PAIR[1], FIBONACCI + " + 1", 2),
                                 (NO_PAIR[1], FIBONACCI + ", a(0) = a(1) = 1", 1),
                                 ('sequence n of 0..1; forbid "1{130}"', "a(n) = 2*a(n-1)", 130),
                                 ("sequence n of 0..1; require x[150] == 1", "a(n) = 2*a(n-1)", 150),
                                 ("sequence n of 0..1; require i % 140 != 0 or x[i] == 0", "a(n) = 2^n", 140),
                                 ("sequence n of 0..1", f"a(n) = 2^n + {vanishing}", 120),
                                 ("sequence 110 - n of 0..0", "a(n) = a(n-1)", 111)):
            with self.subTest(model):
                self.assertEqual(self.ways("formula", "-e", model, "--check", pasted, "--quiet", status=1,
                                           says=f"fails at n = {n}\n"), "")

    def test_nothing_of_a_claim_is_passed_over(self) -> None:
        for pasted, column in {"": 1, "a(n) = a(n-1) +": 16, "a(n) = a(n-1) a(n-2)": 8, "a(n) = n*a(n-1)": 8,
                               "a(2n) = a(n)": 4, f"{FIBONACCI} for n odd": 28, f"For odd n: {FIBONACCI}": 5,
                               f"{FIBONACCI}. a(n) = 3": 25, f"{FIBONACCI} - A000045(n)": 26, "1 = 1": 1,
                               f"G.f.: 1/(1-x). {FIBONACCI}": 12, f"{FIBONACCI} for n > 0": 28, "a(n) = 1/0": 8,
                               "a(n) = 1.5": 10, "a(n) = n^n": 8, "a(n) = 2^(n/2)": 8, "a(n) = " + "(" * 99: 48,
                               f"{FIBONACCI} [mod 2]": 24, f"For n = 2k: {FIBONACCI}": 5,
                               f"For n = 2 mod 4: {FIBONACCI}": 5}.items():
            with self.subTest(pasted):
                self.ways("formula", "-e", "sequence n of 0..0", "--check", pasted, "--quiet", status=2,
                          says=f"--check:1:{column}: error")

    def test_what_has_no_formula_is_not_proved(self) -> None:
        self.ways("formula", "-e", "board n by n of 0..1", "--check", "a(n) = 2^n", status=3, says="no formula")

    def test_a_formula_starts_at_the_offset(self) -> None:
        found = json.loads(self.ways("formula", *NO_PAIR, "--offset", "2", "--format", "json"))
        self.assertEqual((found["numerator"], found["offset"], found["valid_from"], found["terms"][:2]),
                         (["0", "0", "3", "2"], 2, 4, ["3", "5"]))
        self.ways("formula", *NO_PAIR, "--offset", "-1", status=2, says="offset")

    def test_only_an_n_that_was_asked_for_is_warned_of(self) -> None:
        routes = "paths 3 by n; move right, down; start at (1, 2)"
        self.assertIn("polynomial:  a(n) = (n^2 - n)/2 for n >= 0\n", self.ways("formula", "-e", routes))
        self.ways("formula", "-e", routes, "--offset", "1", says="no cell is a start")
        self.ways("formula", "-e", "paths n by 3; move right, down; start at (1, 4)", says="no cell is a start")
        self.ways("formula", "-e", "sequence n of 0..1; forbid x[i] == 2", says="not a symbol")


main()
