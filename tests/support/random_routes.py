"""Random models of routes, and their outcomes by a search that shares no code with the program.

An expression is written once for both languages: `total{E}` has braces, and a fraction is `F(1, 2)`."""
import random
import re
from fractions import Fraction
from typing import Any, Iterator, NamedTuple

Place = tuple[int, int]

ON_MAP = ["a[i, j]", "i + j", "a[i, j] > 1", "abs(a[i, j] - j)", "di", "dj * dj", "a[i + di, j + dj] - a[i, j]",
          "2 if di == 0 else a[i, j]", "max(di, dj) * i", "1"]
ON_GRAPH = ["a[v, 1]", "v", "a[v, 1] > 1", "road[e, 3]", "abs(u - v)", "e % 2", "road[e, 3] * a[u, 1]", "1"]
FORWARD = ["right", "down", "(1, 1)", "(1, -1)", "(0, 2)", "(2, 1)", "(0, abs(a[i, j]))", "(a[i, j] % 2, 1)"]
BACKWARD = ["left", "up", "(-1, 1)", "(-1, -2)", "wazir", "knight", "(a[i, j], 0)"]
NAMED = {"right": "(0, 1)", "down": "(1, 0)", "left": "(0, -1)", "up": "(-1, 0)",
         "wazir": "(0, 1), (1, 0), (0, -1), (-1, 0)",
         "knight": ", ".join(f"({p * s}, {q * t})" for p, q in ((1, 2), (2, 1)) for s in (1, -1) for t in (1, -1))}
DOWNHILL = "a[i + di, j + dj] < a[i, j]"


class Table:
    def __init__(self, rows: list[list[int]]) -> None:
        self.rows = rows

    def __getitem__(self, at: Place) -> int:
        return self.rows[at[0] - 1][at[1] - 1]

    def __str__(self) -> str:
        return "".join(" ".join(map(str, row)) + "\n" for row in self.rows)


class Route(NamedTuple):
    places: tuple[Place, ...]
    edges: tuple[int, ...]


def spelled(expression: str) -> str:
    return re.sub(r"F\((-?\d+), (\d+)\)", r"(\1/\2)", expression).replace("{", "(").replace("}", ")")


class Model:
    """With `size`, it is too large to be searched, and is for comparing methods."""

    def __init__(self, seed: int, size: Place | None = None, circles: str | None = None) -> None:
        self.rng = rng = random.Random(seed)
        self.on_graph = not size and seed % 3 == 0
        self.rows, self.columns = size or (rng.randint(1, 5), 1) if size or self.on_graph else (
            rng.randint(1, 3), rng.randint(1, 4))
        self.a = Table([[rng.randint(-2, 4) for _ in range(self.columns)] for _ in range(self.rows)])
        self.terms = ON_GRAPH if self.on_graph else ON_MAP
        self.circles = circles or rng.choice(["none", "none", "steps", "steps", "costs"])
        self.steps = sorted(rng.randint(0, 5) for _ in "ab") if self.circles == "steps" else None
        cell = "a[v, 1]" if self.on_graph else "a[i, j]"
        self.marks = {mark: rng.choice([None, None, f"{cell} == {rng.randint(-2, 4)}", other]) for mark, other in
                      (("blocked", None), ("start", f"{cell} < 1"), ("end", f"{cell} > 0"))}
        self.road = Table([self.draw_edge() for _ in range(rng.randint(0, 8) * self.on_graph)])
        self.both_ways = self.circles != "none" and rng.random() < 0.5
        self.moves = [] if self.on_graph else self.draw_moves(bool(size))
        self.draw_duties(bool(size))

    def draw_edge(self) -> list[int]:
        ends = [self.rng.randint(1, self.rows) for _ in "uv"]
        if self.circles == "none":
            ends = [min(ends), max(ends)]
        return ends + [self.rng.randint(-2, 5)]

    def draw_moves(self, large: bool) -> list[tuple[str, str, str | None]]:
        rng = self.rng
        if self.circles == "none" and rng.random() < 0.2:
            return [("move", direction, DOWNHILL) for direction in rng.sample(FORWARD + BACKWARD, 3) + ["wazir"]]
        directions = FORWARD if self.circles == "none" else FORWARD + BACKWARD
        if large and rng.random() < 0.5:
            directions = [each for each in directions if "a[" not in each] + [f"(0, {k})" for k in (3, 7, 9, 40)]
        moves = [("move", direction, rng.choice([None] * (9 if large else 3) + ["a[i, j] != 0", "di + j != 2"]))
                 for direction in rng.sample(directions, rng.randint(1, 4)) + ["right", "down"][:rng.randint(1, 2)]]
        if not large and rng.random() < 0.15:
            return [("slide", "(1, 0)", rng.choice([None, "di != 2"])), ("slide", "(0, 1)", None)]
        return moves

    def total(self) -> str:
        return self.rng.choice(["total{%s}", "total{%s}", "places{%s}", "steps{}%.0s"]) % self.rng.choice(self.terms)

    def draw_duties(self, large: bool) -> None:
        rng, term = self.rng, lambda: self.rng.choice(self.terms[:-1])
        local = [f"({term()}) != {rng.randint(0, 4)}", f"({term()}) < 4"]
        whole = [f"{self.total()} {rng.choice(['<', '>=', '==', '!='])} {rng.randint(0, 4)}",
                 f"{self.total()} % 3 != 1", f"{self.total()} <= {self.total()}",
                 f"{self.total()} * {self.total()} < 9", f"{self.total()} > 2 or {self.total()} == 0"]
        few = large or self.circles == "costs"
        self.rules = rng.sample(local if few else local + whole + [f"7 % ({term()}) != 1"], rng.choice([0, 0, 1, 2]))
        weights = [f"F(1, 2)^{self.total()}".replace("total{", "places{"), "F(2, 3)", "F(1, 3)^steps{}",
                   f"abs({term()}) + 1", f"F(1, 3) if ({term()}) else 2", self.total(), term()]
        self.weights = rng.sample(weights[:3] if large else weights + [f"{self.total()}^2"], rng.choice([0, 0, 1, 2]))
        goals = [self.total(), f"2 * {self.total()} - {self.total()} + 1"]
        self.sense = rng.choice([None, "minimize", "maximize", "average"])
        self.goal = rng.choice(goals if large else goals + [f"abs({self.total()} - 3)", f"total{{7 % ({term()})}}"])
        if self.circles == "costs":
            self.sense, self.goal = "minimize", rng.choice(["steps{}", f"total{{abs({term()}) + 1}}"])
        self.statistic = rng.choice([self.total(), f"{self.total()} % 2"])

    def text(self) -> str:
        lines = [f"input a[{self.rows}, {self.columns}]"]
        if self.on_graph:
            lines += [f"input road[{len(self.road.rows)}, 3]", f"paths {self.rows}",
                      "edges road" + " both ways" * self.both_ways] + ["require u != v"] * (self.circles == "none")
        else:
            lines += [f"paths {self.rows} by {self.columns}"]
        lines += [f"{verb} {direction}" + f" where {where}" * bool(where) for verb, direction, where in self.moves]
        lines += [f"{mark} where {where}" for mark, where in self.marks.items() if where]
        lines += ["steps %d..%d" % tuple(self.steps)] if self.steps else []
        lines += [f"require {rule}" for rule in self.rules] + [f"weight {weight}" for weight in self.weights]
        return spelled("; ".join(lines + [f"{self.sense} {self.goal}"] * bool(self.sense)))

    def input(self) -> str:
        return f"{self.a}{self.road}"

    def value(self, expression: str, **names: Any) -> Any:
        python = re.sub(r"\{(.*?)\}", r'("\1")', expression).replace("^", "**")
        return eval(python, {"a": self.a, "road": self.road, "F": Fraction}, names)

    def at(self, expression: str, place: Place, to: Place = (0, 0), edge: int = 0) -> Any:
        return self.value(expression, i=place[0], j=place[1], di=to[0] - place[0], dj=to[1] - place[1], e=edge,
                          u=place[0], v=to[0] or place[0])

    def along(self, expression: str, route: Route) -> list[Any]:
        """The values at each cell or move, or the one value of the whole route. A fault is None."""
        def tried(work: Any) -> Any:
            try:
                return work()
            except (ZeroDivisionError, TypeError):
                return None

        def each(inner: str) -> list[Any]:
            if re.search(r"\b(di|dj|u|e)\b", inner):
                moves = zip(route.places, route.places[1:], route.edges)
                return [tried(lambda: self.at(inner, *move)) for move in moves]
            return [tried(lambda: self.at(inner, place)) for place in route.places]

        if "{" not in expression and re.search(r"\b(i|j|di|dj|u|v|e)\b", expression):
            return each(expression)
        return [tried(lambda: self.value(expression, total=lambda inner: sum(each(inner)),
                                         places=lambda inner: sum(abs(own) > 0 for own in each(inner)),
                                         steps=lambda _: len(route.edges)))]

    def has_mark(self, mark: str, place: Place) -> bool:
        usual = {"blocked": None, "start": (1, 1), "end": (self.rows, self.columns)}[mark]
        where = self.marks[mark]
        return bool(self.at(where, place)) if where else place == usual

    def is_free(self, place: Place) -> bool:
        return 1 <= place[0] <= self.rows and 1 <= place[1] <= self.columns and not self.has_mark("blocked", place)

    def onwards(self, place: Place) -> list[tuple[Place, int]]:
        found = set()
        for edge, (u, v, _) in enumerate(self.road.rows, 1):
            for start, end in [(u, v), (v, u)][:1 + self.both_ways]:
                if (start, 1) == place and self.is_free((end, 1)) and (u != v or self.circles != "none"):
                    found.add(((end, 1), edge))
        for verb, direction, where in self.moves:
            for down, right in self.at(f"[{NAMED.get(direction, direction)}]", place):
                to = (place[0] + down, place[1] + right)
                while to != place and self.is_free(to):
                    if not where or self.at(where, place, to):
                        found.add((to, 0))
                    to = (to[0] + down, to[1] + right) if verb == "slide" else place
        return sorted(found)

    def routes(self) -> Iterator[Route]:
        """In order, before the rules. Where every move costs something, only those without a circle."""
        places = [(i + 1, j + 1) for i in range(self.rows) for j in range(self.columns)]
        onwards = {place: self.onwards(place) for place in places if self.is_free(place)}
        least, most = self.steps or (0, len(places))

        def search(route: Route) -> Iterator[Route]:
            if len(route.edges) >= least and self.has_mark("end", route.places[-1]):
                yield route
            for to, edge in onwards[route.places[-1]] if len(route.edges) < most else []:
                if self.steps or to not in route.places:
                    yield from search(Route(route.places + (to,), route.edges + (edge,)))

        for place in onwards:
            if self.has_mark("start", place):
                yield from search(Route((place,), ()))
