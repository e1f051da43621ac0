"""What a new user meets: hints, help, short options, a model on standard input, and formats that suit."""
import os
import pty
import re
import subprocess
from pathlib import Path

from running import PROGRAM, CommandTest, main

SYNTAX = Path(__file__).resolve().parents[2] / "src/lang/syntax"
COIN = 'sequence n of H, T; forbid "HH"'
DOMINOES = "board 2 by 3; tile 1 by 2"


def table_names(file: str, table: str) -> set[str]:
    rows = (SYNTAX / file).read_text().partition(f" {table}[] = {{")[2].partition("};")[0]
    return set(re.findall(r'\{"([a-z_]+)",', rows))


class Hints(CommandTest):
    def refused(self, model: str, says: str) -> None:
        with self.subTest(model):
            self.ways("count", "-e", model, status=2, says=says)

    def test_unknown_functions_and_statements(self) -> None:
        for call, says in {"sqrt(4)": "not supported", "AllDifferent(x)": "distinct(x)", "cont(1)": "`count`",
                           "fibonacci(3)": "ways help language", "x(1)": "square brackets", "n(n + 1)": "`*`",
                           "cost(1)": "square brackets"}.items():
            self.refused(f"input cost[3]; sequence 3 of 0..1; require {call} > 0", says)
        self.refused("permutation 5", "distinct(x)")

    def test_the_advice_for_a_missing_function_is_right(self) -> None:
        for call, tail, total in (("is_prime", "", 25), ("popcount", " == 1", 7), ("even", "", 50)):
            process = self.start("count", "-e", f"sequence 1 of 1..100; require {call}(x[1])")
            advice = re.findall(r"write `(.*)`", process.communicate()[1])[0]
            model = f"sequence 1 of 1..100; let a = x[1]; require {advice}{tail}"
            self.assertEqual(self.ways("count", "-e", model), f"{total}\n")

    def test_three_dimensions(self) -> None:
        for model in ("board 2 by 2 by 2 of 0..1", "paths 2 by 2 by 2", "board 2 by 2; tile 1 by 1 by 2", "cube 3",
                      "board 2 by 2 of 0..1; forbid x[i, j, 1]", "input a[2, 2, 2]; sequence 1 of 0..1",
                      "paths 2 by 2; move (1, 0, 0)"):
            self.refused(model, "three dimensions are not supported")

    def test_patterns_without_quotes(self) -> None:
        for pattern in ("HH", "H", "H H", "H{3}", "H+T", "^H", "(HT)+", "[HT]H"):
            self.refused(f"sequence 3 of H, T; forbid {pattern}", f'double quotes: "{pattern}"')
        for rule in ("forbid HH|TT", "forbid H.T", "require HT$", "require not HH", "forbid HH or TT"):
            self.refused(f'sequence 3 of "HT"; {rule}', "a pattern is written in double quotes")
        self.refused("sequence 3 of 0..1; forbid 1{3}", '"1{3}"')
        self.refused("sequence 3 of red, blue; forbid red red", '"red red"')
        self.refused("board 2 by 2 of H, T; forbid HH", "not supported on a board")
        self.assertEqual(self.ways("count", "-e", "sequence 3 of 0..1; forbid 11", says='quotes: "11"'), "0\n")

    def test_other_slips_keep_their_hints(self) -> None:
        self.refused("sequence 3 of 0..1; forbid x[1] | x[2]", "write `or`")
        self.refused("sequence len of 'a'..'z'", "give it one as len=VALUE")
        self.refused("sequence 3 of 'a'..'z'; forbid foo(1)", "no function")
        self.refused("sequence 3 of 0..1; forbid count(0) | count(1)", "write `or`")
        for rule in ("cost[1]", "k and", "word + 1"):
            told = self.start("count", "-e", f"input word as text; sequence 3 of 'a'..'z'; require {rule}")
            self.assertRegex(told.communicate()[1], "(?s)^(?!.*pattern).*error")
        self.assertEqual(self.ways("count", "-e", "sequence 3 of H, T; forbid HH", "HH=0"), "8\n")

    def test_single_quotes_that_the_shell_passes_on(self) -> None:
        for line in ("count -e 'sequence n of 0..1' n=3", "count zoo n=3 --by 'count(lion)'", "count zoo n='1..3'",
                     "count knapsack w='3 4 5'", "count knapsack n=3 most=7 w='3,4,5' v=1,2,3", "count 'zoo' n=1",
                     "check zoo n=1 --outcome 'lion empty'", "count zoo n=3 --format='json'"):
            with self.subTest(line):
                self.ways(*line.split(), status=2, says="cmd.exe")
        word = ["count", "-e", "input s as text; sequence len(s) of 1..k", "s='ab'"]
        self.assertEqual(self.ways(*word, "k=2"), "16\n")
        self.ways(*word, status=2, says="k=VALUE")

    def test_a_file_is_suggested(self) -> None:
        self.ways("count", "coin", status=2, says="`ways models`")
        for name in ("coin.ways.txt", "coin.ways"):
            (self.folder / name).write_text(COIN)
            self.ways("count", "coin", status=2, says=f"did you mean `{name}`?")


class Help(CommandTest):
    def test_no_line_passes_80_columns(self) -> None:
        commands = re.findall(r"^  (\w+)  +\w", self.ways("--help"), re.MULTILINE)
        for topic in [[]] + [[name] for name in commands + ["language"]]:
            self.assertEqual([line for line in self.ways("help", *topic).splitlines() if len(line) > 80], [])

    def test_the_language_is_the_parsers(self) -> None:
        page = self.ways("help", "language")
        statements, functions = page.partition("\nExamples")[0].split("\nFunctions")
        keywords = table_names("statements.c", "kinds")
        self.assertEqual(set(re.findall(r"^  ([a-z]+)\b", statements, re.MULTILINE)) - keywords, set())
        self.assertLessEqual(keywords | table_names("functions.c", "attacks"), set(re.findall(r"\w+", statements)))
        self.assertEqual(set(re.findall(r"(\w+)\(", functions)), table_names("functions.c", "functions"))
        examples = page.partition("Examples:\n")[2].partition("\n\n")[0]
        printed = subprocess.run(["sh", "-ec", examples], check=True, capture_output=True, text=True,
                                 env=os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"})
        self.assertEqual(re.findall(r"^\d+$", printed.stdout, re.MULTILINE), ["144", "1296", "6", "12988816"])


class Options(CommandTest):
    def test_short_names(self) -> None:
        self.assertEqual(self.ways("-V"), self.ways("--version"))
        for threads in (["-j", "2"], ["-j2"]):
            self.ways("count", "zoo", "n=4", "-o", "answer", *threads)
            self.assertEqual((self.folder / "answer").read_text(), "41\n")
        self.ways("count", "zoo", "n=4", "-j0", status=2, says="--threads cannot be 0")

    def test_a_model_on_standard_input(self) -> None:
        self.assertEqual(self.ways("count", "-", "n=10", given="\ufeff" + COIN + "\r\n"), "144\n")
        self.ways("count", "-", given="sequence 3 by", status=2, says="stdin:1:12")
        self.ways("count", "-", status=2, says="does not say what to count")
        reading = "input n; " + COIN
        (self.folder / "data").write_text("10")
        self.assertEqual(self.ways("count", "-", "--input", "data", given=reading), "144\n")
        self.assertIn("a(n-1) + a(n-2)", self.ways("formula", "-", given=reading))
        for words in (["count"], ["count", "--input", "-"], ["unrank", "n=2", "--rank", "-"]):
            self.ways(words[0], "-", *words[1:], given=reading, status=2, says="cannot both come from standard input")

    def stats(self, *words: str) -> str:
        output, told = self.start("count", *words, "--stats").communicate()
        self.assertEqual(output, self.start("count", *words).communicate()[0])
        self.assertRegex(told, r"time: +[\d.]+ s elapsed, [\d.]+ s of CPU\nmemory: [\d.]+ .iB counted at the peak\n$")
        return told

    def test_stats_tell_what_ran(self) -> None:
        for method in ("sweep", "matrix"):
            self.assertRegex(self.stats("zoo", "n=1000", "--method", method),
                             rf"^method: {method}, 1 run\nstates: \d+, estimated")
        self.assertIn("method: sweep, 3 runs", self.stats("zoo", "n=1..3", "--method", "sweep"))
        self.ways("count", "zoo", "n=5", "--checkpoint", "saved")
        self.assertIn("method: none", self.stats("zoo", "n=5", "--checkpoint", "saved"))


class Formats(CommandTest):
    def test_the_ending_chooses(self) -> None:
        graph = ["-e", "graph 2 of 0..1; edge (1, 2)"]
        for words, name, option in ((["list", "-e", DOMINOES], "a.SVG", "--format=svg"),
                                    (["count", "zoo", "n=2"], "a.json", "--format=json"),
                                    (["solve", "guards", "n=2", "--show"], "a.svg", "--format=svg"),
                                    (["list", *graph], "a.gv", "--format=dot"),
                                    (["explain", "zoo"], "a.md", "--format=markdown"),
                                    (["formula", "zoo"], "a.tex", "--format=latex"),
                                    (["emit", "zoo"], "a.py", "--lang=python"),
                                    (["list", *graph, "--format=text"], "a.dot", "--quiet"),
                                    (["list", *graph], "a.txt", "--quiet")):
            self.ways(*words, "-o", name)
            self.assertEqual((self.folder / name).read_text(), self.ways(*words, option))
        self.ways("solve", "zoo", "n=4", "-o", "a.svg", says="chooses no format")
        self.assertEqual((self.folder / "a.svg").read_text(), "41\n")

    def on_terminal(self, *words: str) -> str:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.ways(*words, stdout=terminal, env=os.environ | {"TERM": "xterm", "NO_COLOR": ""})
        os.write(terminal, b"<end>")
        shown = b""
        while not shown.endswith(b"<end>"):
            shown += os.read(screen, 4096)
        return shown.decode().replace("\r", "").removesuffix("<end>")

    def test_a_terminal_gets_tiles_and_a_pipe_gets_text(self) -> None:
        words = ["list", "-e", DOMINOES]
        self.assertEqual(self.ways(*words, "--color"), self.ways(*words, "--format", "text"))
        self.assertEqual(self.on_terminal(*words), self.ways(*words, "--format", "grid", "--color"))
        self.assertEqual(self.on_terminal(*words, "--color", "never"), self.ways(*words, "--format", "grid"))
        self.assertEqual(self.on_terminal(*words, "--format", "text"), self.ways(*words))
        self.assertEqual(self.on_terminal("list", "zoo", "n=1"), self.ways("list", "zoo", "n=1"))
        self.assertNotIn("\033", self.ways(*words, "--format", "colour-grid", "--colour=never"))
        self.ways(*words, "--color=red", status=2, says="auto, always and never")

    def test_a_name_gives_its_colour(self) -> None:
        for channel, name in enumerate(("red", "Green", "BLUE")):
            for model, format in ((f"sequence 1 of {name}, other", "svg"),
                                  (f"board 1 by 1; tile {name} = 1 by 1", "svg"),
                                  (f"board 1 by 1; piece {name}; require count({name}) == 1", "svg"),
                                  (f"graph 1 of {name}, other", "dot")):
                drawn = self.ways("list", "-e", model, "--limit", "1", "--format", format, "--quiet")
                fills = [bytes.fromhex(fill) for fill in re.findall(r'fill(?:color)?="#(\w{6})"', drawn)]
                self.assertTrue(any(2 * fill[channel] > 1.5 * (sum(fill) - fill[channel]) for fill in fills), drawn)
                self.assertRegex(drawn, f'fill="#fff">{name}<|fontcolor=white')
        self.assertIn("38;5;231;48;5;160m", self.ways("list", "-e", "sequence 1 of red, b", "--format", "colour-grid"))

    def test_a_maps_dots_are_empty_cells(self) -> None:
        words = ["list", "-e", 'input m[2, 2] of ".a"; paths 2 by 2; move right, down', "m=.a/..", "--limit", "1"]
        self.assertEqual(re.findall(r">(.)</text>", self.ways(*words, "--format", "svg")), ["a"])
        self.assertEqual(re.findall(r"\((.)\)", self.ways(*words, "--format", "grid")), ["●", "a", "●"])


main()
