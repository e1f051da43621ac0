"""Values are data: each is taken exactly, or refused."""
import itertools
import random
from decimal import Decimal
from fractions import Fraction

import pytest
import ways

SUM = ways.Model("input n, a[n]; sequence 0 of 0..1; maximize sum(a)")
TABLE = ways.Model("input r, c, t[r, c]; sequence 0 of 0..1; maximize 100 * r + 10 * c + t[1, c]")
COLOURS = ways.Model("input g as graph; graph g of 1..k; require x[u] != x[v]")
TRIP = "input a as text, b as text, g as graph; paths g {}; start at a; end at b; minimize total(g[e, 3])"


@pytest.mark.parametrize("value", ["3", "3; mod 2", None, [3], range(3), 3j])
def test_not_an_integer(lions, value):
    with pytest.raises(TypeError, match="`n`"):
        lions.count(n=value)


@pytest.mark.parametrize("value", [2.5, 1e18, float("nan"), float("inf"), 2**63, Fraction(1, 2), Decimal("2.5")])
def test_not_a_usable_integer(lions, value):
    with pytest.raises(ways.InvalidError, match="`n`"):
        lions.count(n=value)
    with pytest.raises(ways.InvalidError, match="`a`"):
        SUM.solve(a=[1, value])


def test_lists_and_tables():
    for value in [1, 2, 3], (1.0, Fraction(2), Decimal(3)), range(4), {1, 5}, iter([6]):
        assert SUM.solve(a=value) == 6
    assert SUM.solve(a=[]) == 0 and SUM.solve(a=[-2**63]) == -2**63
    assert TABLE.solve(t=[[1, 2, 3], [4, 5, 6]]) == 233
    assert ways.count("input n, m, road[m, 2]; graph n of 0..1; edges road", n=3, road=[]) == 8
    for keywords in {"t": [[1, 2], [3]]}, {"t": [[1, 2]], "r": 2}:
        with pytest.raises(ways.InvalidError):
            TABLE.solve(**keywords)
    for value in "1 2", {1: 2}, 3, [[1]], b"12":
        with pytest.raises(TypeError):
            SUM.solve(a=value)
    with pytest.raises(TypeError):
        ways.Model("zoo").terms(n=itertools.count())


def test_rows_of_several_lengths():
    triangle = ways.Model("input n, a[n, i]; sequence 0 of 0..1; maximize a[n, n]")
    assert triangle.solve(a=[[1], [2, 3], [4, 5, -6]]) == -6
    letters = ways.Model("""input n, a[n, i] of "x#"; sequence 0 of 0..1; maximize a[2, 1] == '#'""")
    assert letters.solve(a=["x", "#x"]) == 1
    for rows in [[1, 2], [3]], [[1], [2]], [[1], [2, 3, 4]]:
        with pytest.raises(ways.InvalidError):
            triangle.solve(a=rows)


def test_fractions():
    one = ways.Model("input p as fraction; sequence 1 of 0..1; weight p * x[i]")
    for value in 0.1, "1/10", Decimal("0.1"), Fraction(1, 10):
        assert one.count(p=value) == Fraction(1, 10)
    for value in 3, Fraction(-1, 3**80):
        assert one.count(p=value) == value
    many = ways.Model("input p[n, 2] as fraction; sequence n of 1..2; weight p[i, x[i]]")
    for small in Fraction(1, 7), Fraction(1, 7**40):
        assert many.count(p=[[small, 1], [0.25, "1/4"]]) == (small + 1) / 2
    for value in "1/0", "half", float("nan"):
        with pytest.raises(ways.InvalidError):
            one.count(p=value)


def test_words_are_taken_whole():
    length = ways.Model("input s as text; sequence len(s) of 0..1")
    lengths = ways.Model("input m, w[m] as text; sequence 0 of 0..1; maximize 100 * m + len(w[2])")
    for word in "", "a b", "1,2", '"; mod 2', "# no", "a/b\nc", "żółw":
        assert length.count(s=word) == 2**len(word)
        assert lengths.solve(w=["x y", word, ""]) == 300 + len(word)
    assert ways.count('input w[m] as text; sequence 5 of "ab"; forbid contains(w)', w=["aa", "bb"]) == 2
    with pytest.raises(ValueError):
        length.count(s="a\0b")
    with pytest.raises(TypeError):
        lengths.solve(w="ab")


def test_maps_agree_with_the_input():
    maze, generator = ways.Model("maze"), random.Random(1)
    for _ in range(40):
        height, width = generator.randint(2, 9), generator.randint(2, 40)
        rows = ["".join(generator.choices(".#", [9, 1], k=width)) for _ in range(height)]
        rows[0], rows[-1] = "." + rows[0][1:], rows[-1][:-1] + "."
        expected = maze.count(input=f"{height} {width}\n" + "\n".join(rows))
        for value in rows, "\n" + "\n".join(rows) + "\n", list(map(list, rows)):
            assert maze.count(map=value) == expected
    for rows in ["..", "."], [". ."], ["../.."], ["..\n.."], [["..", "."]]:
        with pytest.raises(ways.InvalidError):
            maze.count(map=rows)
    masked = """input s[n] of "01?"; sequence n of 0..1; require s[i] == '?' or x[i] == s[i]"""
    assert ways.count(masked, s=[0, "?", 1]) == 2


NAMES = ["source", "target", "a/b", "a,b", "New York", 'say "hi"', "#1", "%", "{x}", "a {", "p", "edge", "(0, 1)", " x",
         "graph", ":a", "->", "ż", "c", "e", "1", "a;b", "2 3", "from", "to"]


def test_any_name_is_a_vertex():
    generator = random.Random(2)
    for _ in range(200):
        names = generator.sample(NAMES, generator.randint(2, 6))
        edges = [(*pair, 2) for pair in zip(names, names[1:])]
        hours, route = ways.Model(TRIP.format("")).best(g=edges, a=names[0], b=names[-1])
        assert (hours, route.data["path"]) == (2 * len(edges), names)
        assert COLOURS.count(g=[edge[:2] for edge in edges], k=3) == 3 * 2**len(edges)
    for edges in [("a\nb", "c")], [("", "c")], [(1, "1")], [("a",)], [("# a", "b")]:
        with pytest.raises(ways.InvalidError):
            COLOURS.count(g=edges, k=2)


def test_graph_file(tmp_path):
    (tmp_path / "g.csv").write_text("a/b,c\nc,d\n")
    assert COLOURS.count(g=tmp_path / "g.csv", k=3) == 12
    assert COLOURS.count(g=[(2, 1), (1, 3)], k=3) == 12  # a file's first line could be its sizes
    for value in "g.csv", {1: [2]}, ["ab"]:
        with pytest.raises(TypeError):
            COLOURS.count(g=value, k=3)


def test_numpy(need, lions):
    np = need("numpy")
    assert lions.count(n=np.int8(3)) == lions.count(n=np.array(3)) == 17
    assert lions.terms(n=np.arange(3)) == [1, 3, 7]
    for kind in np.int8, np.uint64, np.float32, ">i4", object:
        assert TABLE.solve(t=np.arange(6).astype(kind).reshape(2, 3).T) == 323
    assert SUM.solve(a=np.array([True, True])) == 2
    assert ways.count("gift", map=np.array([["B", "S"], ["E", "X"]])) == 5
    assert COLOURS.count(g=np.array([[0, 1], [1, 2], [2, 0]]), k=3) == 6
    for value in np.array([2**63], dtype=np.uint64), np.array([0.5]), np.ma.array([1], mask=[True]), np.eye(2):
        with pytest.raises((TypeError, ways.InvalidError)):
            SUM.solve(a=value)
    with pytest.raises(ways.InvalidError, match="adjacency"):
        COLOURS.count(g=1 - np.eye(3), k=3)


@pytest.mark.filterwarnings("error::ways.ModelWarning")
def test_networkx(need):
    nx = need("networkx")
    assert COLOURS.count(g=nx.petersen_graph(), k=3) == COLOURS.count(g=nx.petersen_graph().edges, k=3) == 120
    assert [COLOURS.count(g=nx.empty_graph(size), k=3) for size in range(3)] == [1, 3, 9]
    trees = ways.Model("input g as graph; graph g; choose spanning tree")
    assert trees.count(g=nx.MultiGraph([(0, 1), (0, 1), (1, 2)])) == 2
    grid = nx.grid_2d_graph(3, 3)
    assert trees.count(g=grid) == 192 and nx.is_tree(nx.Graph(trees.sample(g=grid).data["ends"]))
    assert COLOURS.sample(g=grid, k=2).data["vertices"] == list(grid)
    generator = random.Random(3)
    for edge in grid.edges:
        grid.edges[edge]["weight"] = float(generator.randint(1, 9))
    trip = ways.Model(TRIP.format("both ways"))
    hours, route = trip.best(g=grid, a=(2, 2), b=(0, 0))
    assert hours == nx.dijkstra_path_length(grid, (2, 2), (0, 0)) == nx.path_weight(grid, route.data["path"], "weight")
    with pytest.raises(ways.InvalidError, match="both ways"):
        ways.solve(TRIP.format(""), g=grid, a=(2, 2), b=(0, 0))
    grid.edges[(0, 0), (0, 1)]["weight"] = 0.5
    assert trees.count(g=grid) == 192
    with pytest.raises(ways.InvalidError):
        trip.solve(g=grid, a=(2, 2), b=(0, 0))
    with pytest.raises(TypeError):
        TABLE.solve(t=grid)
