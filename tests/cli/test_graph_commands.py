"""Graph files at the command: where they come from, what a checkpoint keeps, and what is refused."""
from running import CommandTest, main

SETS = "input g as graph; graph g of 0..k; forbid x[u] > 0 and x[v] > 0"
ROUTES = "input g as graph; paths g"
MAP = "paths 3 by n; move right, down"


class GraphFiles(CommandTest):
    def test_a_graph_comes_from_a_file_a_pipe_or_a_value(self) -> None:
        saved = "from\tto\r\nZürich\tBern\r\nBern\tSan Jose\r\n"
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"):
            (self.folder / "roads").write_bytes(saved.encode(encoding))
            self.assertEqual(self.ways("count", "-e", SETS, "k=1..2", "--input", "roads"), "1 5\n2 11\n")
        self.assertEqual(self.ways("count", "-e", SETS, "k=1", given=saved), "5\n")
        self.assertEqual(self.ways("count", "-e", SETS, "k=1", "g=a b/b c"), "5\n")
        self.assertEqual(self.ways("count", "-e", "input k; " + SETS, given="2\na b\nb c\n"), "11\n")

    def test_a_large_file_is_read_whole(self) -> None:
        model = "input g as graph; sequence 1 of 0..1; weight sum(g[1..len(g), 3]) * x[1]"
        lines = "".join(f"{k} {k + 1} {k}\n" for k in range(50000))
        for encoding in ("utf-8", "utf-16"):
            (self.folder / "chain").write_bytes(lines.encode(encoding))
            self.assertEqual(self.ways("count", "-e", model, "--input", "chain"), f"{sum(range(50000))}\n")
        self.assertEqual(self.ways("count", "-e", model, given=lines), f"{sum(range(50000))}\n")

    def test_outcomes_cannot_follow_a_graph(self) -> None:
        words = ["rank", "-e", SETS, "k=1", "--outcome", "-"]
        self.ways(*words, given="a b\n01\n", status=2, says="--input FILE")
        self.assertEqual(self.ways(*words, "g=a b", given="01\n10\n"), "1\n2\n")

    def test_a_name_with_a_no_break_space_is_read_back(self) -> None:
        graph, route = "g=Rome,Le\u00a0Havre", 'Rome "Le\u00a0Havre"'
        self.assertEqual(self.ways("list", "-e", ROUTES, graph), route + "\n")
        self.assertEqual(self.ways("rank", "-e", ROUTES, graph, "--outcome", route), "0\n")

    def test_a_checkpoint_tells_graphs_apart(self) -> None:
        kept = ["--checkpoint", "kept"]
        for graph, count in (("a b", "3"), ("a b/c", "6"), ("a b/b c", "5"), ("a b", "3")):
            self.assertEqual(self.ways("count", "-e", SETS, "k=1", "g=" + graph, *kept), count + "\n")
        weighted = ["count", "-e", "input g as graph; graph g of 0..1; weight 1 + g[e, 3]", "--checkpoint", "other"]
        self.assertEqual(self.ways(*weighted, "g=a b 0 1"), "4\n")
        self.ways(*weighted, "g=a b x 1", status=2, says="has `x` in column 3")

    def test_the_number_of_vertices_cannot_be_set(self) -> None:
        self.ways("count", "-e", SETS, "vertices(g)=3", status=2, says="error")
        self.ways("count", "-e", SETS, "edges=3", status=2, says="its parameters are `g`, `k`\n")

    def test_a_picture_must_suit_the_model(self) -> None:
        for command in (["list"], ["solve", "--show"]):
            for form in ("grid", "svg"):
                self.ways(*command, "-e", ROUTES, "g=a b", "--format", form, status=2, says="--format dot")
            self.ways(*command, "-e", MAP, "n=2", "--format", "dot", status=2, says="grid or svg")

    def test_every_route_and_graph_has_a_lesson(self) -> None:
        beyond = ["require i < 3", "steps 3", "weight 2", "minimize steps()", "move up", "move (1, 1) where di > 0"]
        for line in beyond:
            self.assertIn("for each move (di, dj):", self.ways("explain", "-e", f"{MAP}\n{line}"))
        self.assertIn("for each edge e from u to v:", self.ways("explain", "-e", ROUTES, "g=a b"))
        self.assertIn("so this assumes", self.ways("explain", "-e", SETS))
        self.assertIn("The input is", self.ways("explain", "-e", SETS, "k=1", "g=a b/b c"))

    def test_a_graph_is_no_strip(self) -> None:
        model = "graph n + 2 of 0..1; edge (1, 2); require sum(around(v)) == 0"
        self.assertEqual(self.ways("count", "-e", model, "n=0..2"), "0 1\n1 2\n2 4\n")
        self.ways("formula", "-e", model, status=3, says="no formula can be proved")


if __name__ == "__main__":
    main()
