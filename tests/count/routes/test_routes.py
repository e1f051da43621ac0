"""Routes with rules, weights and goals: small ones against a search, and large ones method against method.
WAYS_FIRST_SEED and WAYS_SEEDS choose other models."""
import itertools
import json
import math
import os
import re
import shlex
from collections import Counter
from fractions import Fraction

from running import CommandTest, main
from support.random_routes import Model, spelled

PRIME, MOST_ROUTES = 1000000007, 400


def seeds(usual):
    first = int(os.environ.get("WAYS_FIRST_SEED", 1))
    return range(first, first + int(os.environ.get("WAYS_SEEDS", usual)))


def as_asked(number, how):
    if number is None:
        return 3
    number = Fraction(number)
    if how[:1] == ["--mod"]:
        return str(number.numerator * pow(number.denominator, -1, PRIME) % PRIME)
    if how[:1] == ["--digits"]:
        scaled = round(number * 10**5)
        return "-" * (scaled < 0) + f"{abs(scaled) // 10**5}.{abs(scaled) % 10**5:05}"
    return str(number)


class Routes(CommandTest):
    def ask(self, model, command, *words, **settings):
        """The output, or the status of an error."""
        self.asked = shlex.join(["ways", command, "-e", model.text(), *words]) + f" <<< {model.input()[:200]!r}"
        process = self.start(command, "-e", model.text(), *words, **settings)
        output, messages = process.communicate(model.input())
        self.asked += "\n" + messages
        return process.returncode or output.strip()

    def agree(self, found, expected):
        with self.subTest():
            self.assertEqual(found, expected, self.asked)

    def compare_numbers(self, model, routes, best, goals, seed):
        how = [[], ["--mod", str(PRIME)], ["--digits", "5"]][seed // 3 % 3]
        weights = {route: math.prod(own for weight in model.weights for own in model.along(weight, route))
                   for route in routes}
        count = sum(weights[route] for route in best)
        solved = as_asked(count, how)
        if model.sense == "average":
            solved = as_asked(Fraction(sum(weights[own] * goals[own] for own in routes), count) if count else None, how)
        elif model.sense:
            solved = as_asked(goals[best[0]] if best else None, [])
        for method in "auto", "sweep", "matrix":
            for command, expected in ("count", as_asked(count, how)), ("solve", solved):
                exactly = model.sense in ("minimize", "maximize") and command == "solve"
                found = self.ask(model, command, *([] if exactly else how), "--method", method)
                if method != "matrix" or found != 3:
                    self.seen[method] += 1
                    self.agree(found, expected)
        if model.circles != "costs":
            sums = Counter()
            for route in best:
                sums[int(model.along(model.statistic, route)[0])] += weights[route]
            self.agree(self.ask(model, "count", "--by", spelled(model.statistic)),
                       "\n".join(f"{value} {sums[value]}" for value in sorted(sums)))

    def compare_outcomes(self, model, best, others):
        listed = self.ask(model, "list").splitlines()
        self.agree([re.findall(r"\d+", re.sub(r"\[\d+\]", "", line)) for line in listed],
                   [[str(k) for place in route.places for k in place[:2 - model.on_graph]] for route in best])
        self.agree(len(set(listed)), len(best))
        if best:
            rank = model.rng.randrange(len(best))
            self.agree(self.ask(model, "unrank", "--rank", str(rank)), listed[rank])
            self.agree(self.ask(model, "rank", "--outcome", listed[rank]), str(rank))
            self.agree(self.ask(model, "check", "--outcome", listed[rank]), "ok")
            self.assertIn(self.ask(model, "sample", "--seed", "1"), listed if not model.weights else listed + [2, 3])
            self.seen["outcomes"] += 1
        if others:
            route = model.rng.choice(others)
            words = [f"[{edge}] {v}" * bool(edge) or str(v) if model.on_graph else f"({v},{j})"
                     for edge, (v, j) in zip((0, *route.edges), route.places)]
            self.agree(self.ask(model, "check", "--outcome", " ".join(words)), 1)

    def test_small_models_agree_with_a_search(self):
        self.seen = Counter()
        for seed in seeds(150):
            model = Model(seed)
            every = list(itertools.islice(model.routes(), MOST_ROUTES))
            if len(every) == MOST_ROUTES:
                continue
            truths = {route: [own for rule in model.rules for own in model.along(rule, route)] for route in every}
            routes = [route for route in every if False not in truths[route]]
            goals = {route: model.along(model.goal, route)[0] if model.sense else 0 for route in routes}
            if any(None in truths[route] or goals[route] is None for route in routes):
                self.seen["faults"] += 1
                self.agree(self.ask(model, "solve"), 2)
                continue
            pick = {"minimize": min, "maximize": max}.get(model.sense)
            best = [route for route in routes if not pick or goals[route] == pick(goals.values())]
            self.compare_numbers(model, routes, best, goals, seed)
            self.compare_outcomes(model, best, sorted(set(every) - set(best)))
        for kind, share in ("sweep", 1), ("matrix", 0.1), ("outcomes", 0.3), ("faults", 0.01):
            self.assertGreater(self.seen[kind], share * len(seeds(150)), kind)

    def test_passes_over_a_map_agree_with_its_network(self):
        answered = 0
        for seed in seeds(90):
            size = [(1, 1300), (3, 600), (70, 70), (400, 3), (1100, 1)][seed % 5]
            model = Model(seed, size, "costs" if seed % 6 == 0 else "none")
            how = [["--mod", str(PRIME)], ["--digits", "5"]][seed % 2] * (model.sense not in ("minimize", "maximize"))
            expected = self.ask(model, "solve", *how, "--method", "sweep")
            answered += isinstance(expected, str) and expected.strip("0.") != ""
            for kernel in {}, {"WAYS_KERNEL": "portable"}:
                self.agree(self.ask(model, "solve", *how, env=os.environ | kernel), expected)
        self.assertGreater(answered, len(seeds(90)) // 3)

    def test_rows_of_a_tally_agree_with_its_states(self):
        answered = 0
        for seed in seeds(120):
            model = Model(seed, (6, 9), "none")
            total, bound = model.total(), model.rng.randint(-3, 25)
            model.weights = []
            model.rules = [model.rng.choice([f"{total} {op} {bound}" for op in ("<", "<=", "==", "!=", ">", ">=")] + [
                f"{total} % 7 < 3", f"abs({total}) < {bound}", f"({total} > {bound}) == 0"])]
            model.sense = [None, "minimize", "maximize"][seed % 3]
            how = ["--mod", "1009"] * (not model.sense)
            found = self.ask(model, "solve", *how)
            answered += found not in (3, "0")
            self.agree(found, self.ask(model, "solve", *how, "--method", "sweep"))
        self.assertGreater(answered, len(seeds(120)) // 4)

    def test_powers_agree_with_moves_taken_one_by_one(self):
        answered = 0
        for seed in seeds(90):
            model = Model(seed, (2, 3), "steps") if seed % 2 else Model(3 * seed, circles="steps")
            model.steps = [37 + seed % 2 * 30, 67]
            model.rules = [rule for rule in model.rules if "{" not in rule]
            how = ["--mod", str(PRIME)] * (model.sense not in ("minimize", "maximize") and seed % 3 > 0)
            for method in "matrix", "recurrence":
                found = self.ask(model, "solve", *how, "--method", method)
                if found != 3:
                    answered += found != "0"
                    self.agree(found, self.ask(model, "solve", *how, "--method", "sweep"))
        self.assertGreater(answered, len(seeds(90)) // 3)

    def test_far_numbers_of_steps(self):
        triangle = "paths 3; edge (1, 2) both ways; edge (2, 3) both ways; edge (1, 3) both ways; steps 1e18"
        expected = (pow(2, 10**18, PRIME) - 1) * pow(3, -1, PRIME) % PRIME
        self.assertEqual(self.ways("count", "-e", triangle, "--mod", str(PRIME)), f"{expected}\n")
        self.assertEqual(self.ways("solve", "-e", triangle + "; minimize total(e)"), f"{10**18 + 1}\n")

    def test_totals_inside_a_function_over_repeats(self):
        grid = "paths 3 by 3; move right, down, (1, 1)"  # 1, 6 and 6 routes have 2, 3 and 4 moves
        for line, expected in [("require any(steps() == k for k in 1..3)", 7),
                               ("require all(total(di) != total(dj) + k for k in 1..2)", 13),
                               ("weight sum(steps() >= k for k in 3..4)", 18),
                               ("maximize max(k * steps() for k in 1..2)", 8)]:
            self.assertEqual(self.ways("solve", "-e", f"{grid}; {line}"), f"{expected}\n")

    def test_endlessly_many_routes_are_an_error_that_shows_a_circle(self):
        maze = "paths 2 by 2; move wazir"
        for lines in ("", "maximize steps()", "minimize total(i - 2)", "minimize steps(); require steps() < 9"):
            self.ways("solve", "-e", f"{maze}; {lines}", status=2, says="(1,1) (1,2) (1,1)")
        free = maze + "; minimize total(abs(di))"
        self.assertEqual(self.ways("solve", "-e", free), "1\n")
        self.assertEqual(json.loads(self.ways("solve", "-e", free, "--show", "--format", "json"))["value"], "1")
        self.ways("count", "-e", free, status=2, says="a circle that costs nothing")
        self.assertEqual(self.ways("count", "-e", "paths 3; edge (1, 3); edge (1, 2); edge (2, 2)"), "1\n")

    def test_samples_follow_the_weights(self):
        model = "paths 3; edge (1, 3); edge (1, 2); edge (2, 3); weight 1/4 if e == 1 else 3/2"
        drawn = Counter(self.ways("sample", "-e", model, "--seed", "5", "--draws", "2000").splitlines())
        self.assertEqual(set(drawn), {"1 3", "1 2 3"})
        self.assertLess(abs(drawn["1 3"] - 200), 55)

    def test_a_long_chain_needs_no_deep_recursion(self):
        chain = "paths n; edge (k + 1, k) for k in 1..n-1; edge (k + 2, k) for k in 1..n-2; start at n; end at 1"
        self.assertEqual(self.ways("solve", "-e", chain + "; maximize steps()", "n=300000"), "299999\n")


main()
