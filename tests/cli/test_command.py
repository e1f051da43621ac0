"""The command line: arguments, ranges and cases, formats, files and terminals."""
import json
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
import unittest
from typing import IO

from running import ENDLESS, PATIENCE, PROGRAM, CommandTest, main

CASES = "input t cases; input n; sequence n of 1..k"
MAPS = 'input t cases; input r, c, m[r, c] of ".#"; paths r by c; move right, down; blocked on "#"'
PAIRS = ["-e", 'input n; sequence n of 0..1; forbid "11"']


def stream(end: IO[str] | None) -> IO[str]:
    assert end
    return end


class Arguments(CommandTest):
    def test_words_come_in_any_order(self) -> None:
        for words in ("count zoo n=4 --mod 7", "--mod=7 count n=2^2 zoo", "count --mod 7 -- zoo n=4"):
            self.assertEqual(self.ways(*words.split()), "6\n")

    def test_faults_name_their_cause(self) -> None:
        faults = {"": "a command is missing", "cont zoo": "did you mean `count`?", "count": "a model is missing",
                  "count zooo": "did you mean `zoo`?", "count zoo -mod 7": "did you mean `--mod`?",
                  "count zoo --memory 1G": "`--max-memory`", "count zoo --mod": "needs a value",
                  "count zoo --exact=1": "takes no value", "count zoo --mod 2 --mod 3": "given twice",
                  "count zoo n=1 n=2": "set twice", "count zoo n = 4": "one word too many",
                  "count zoo n=": "number is missing", "count zoo n=..3": "number is missing",
                  "count zoo n=5..1": "is empty", "count zoo N=4": "`n`", "count zoo -e x": "two models",
                  "count zoo --limit 3": "an option of `list`", "unrank zoo n=1": "needs --rank",
                  "count zoo --mod -3": "from 1 to", "count zoo --threads 0": "--threads cannot be 0",
                  "count zoo --max-memory 1X": "give a size", "count zoo --timeout nan": "give seconds",
                  "count zoo --format jsn": "did you mean `json`?", "emit zoo --lang rust": "c, python and cpp",
                  "list zoo n=1..2": "cannot take a range", "sample zoo n=1 --seed 18446744073709551616": "too large",
                  "count zoo --checkpoint-every 1": "needs --checkpoint", "formula zoo n=3": "without a value",
                  "count gift rows=1..2": "cannot vary", "unrank zoo n=1 --rank 1.5": "not a rank",
                  "models zo": "did you mean `zoo`?"}
        for words, cause in faults.items():
            with self.subTest(words):
                self.assertEqual(self.ways(*words.split(), status=2, says=cause), "")

    def test_a_file_comes_before_a_builtin_and_a_folder_does_not(self) -> None:
        (self.folder / "zoo").write_bytes("sequence 2 of 1..3\r\n".encode("utf-16"))
        (self.folder / "lunch").mkdir()
        self.assertEqual(self.ways("count", "zoo"), "9\n")
        self.assertEqual(self.ways("count", "lunch", "n=1"), "5\n")

    def test_words_and_arrays_can_be_set(self) -> None:
        self.assertEqual(self.ways("count", "gift", "map=BS/EX", given="2 2"), "5\n")
        self.assertEqual(self.ways("count", "-e", "input a[2]; sequence 2 of 1..9; require x[i] <= a[i]", "a=3,4"),
                         "12\n")
        self.assertEqual(self.ways("count", "-e", "input s as text; sequence len(s) of 0..1", "s="), "1\n")

    def test_every_example_in_the_help_runs(self) -> None:
        commands = re.findall(r"^  (\w+)  +\w", self.ways("--help"), re.MULTILINE)
        self.assertEqual(len(commands), 11)
        environment = os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
        for command in commands:
            examples = self.ways(command, "--help").partition("Examples:\n")[2]
            self.assertIn(f"ways {command}", examples)
            subprocess.run(["sh", "-ec", examples], cwd=self.folder, env=environment, check=True,
                           stdin=subprocess.DEVNULL, capture_output=True)

    def test_the_version_names_the_kernel(self) -> None:
        self.assertRegex(self.ways("--version", env=os.environ | {"WAYS_KERNEL": "portable"}),
                         r"^ways \d+\.\d+\.\d+ \(kernel: portable\)\n$")
        self.ways("count", "zoo", "n=1", env=os.environ | {"WAYS_KERNEL": "abacus"}, status=2, says="abacus")

    def test_quiet_hides_warnings_but_not_the_seed(self) -> None:
        self.ways("count", "-e", "sequence 3 of 5", says="warning")
        self.ways("count", "-e", "sequence 3 of 5", "--quiet")
        drawn, note = self.start("sample", "lunch", "n=40", "--quiet").communicate()
        self.assertEqual(self.ways("sample", "lunch", "n=40", "--seed", note.split()[-1]), drawn)


class Terms(CommandTest):
    def test_the_first_range_varies_slowest(self) -> None:
        self.assertEqual(self.ways("count", "-e", "sequence n of 1..k", "k=2..3", "n=1..2"),
                         "2 1 2\n2 2 4\n3 1 3\n3 2 9\n")

    def test_a_range_may_end_at_the_largest_integer(self) -> None:
        self.assertEqual(self.ways("count", "-e", "sequence n % 2 of 0..2", "n=2^63-2..2^63-1"),
                         f"{2**63 - 2} 1\n{2**63 - 1} 3\n")

    def test_cases_print_nothing_unless_all_are_sound(self) -> None:
        self.assertEqual(self.ways("count", "-e", CASES, "k=2..3", given="2 1 2"), "2 2\n3 3\n2 4\n3 9\n")
        self.assertEqual(self.ways("count", "-e", MAPS, given="2\n2 2\n..\n..\n2 2\n.#\n..\n"), "2\n1\n")
        for given in ("3 1 2", "2 1 2 3", "2 1 x", "2 1 -1"):
            self.assertEqual(self.ways("count", "-e", CASES, "k=2", given=given, status=2, says="error"), "")
        self.assertEqual(self.ways("count", "-e", MAPS, given="2\n1 1\n.\n2 2\n..\n", status=2, says=":6:"), "")

    def test_cases_without_a_number(self) -> None:
        to_end = "input cases until end; input n, k; sequence n of 1..k"
        closed = "input cases until n == 0; input n, k; sequence n of 1..k"
        self.assertEqual(self.ways("count", "-e", to_end, given="2 3\r\n\r\n# next\r\n0 0\r\n"), "9\n1\n")
        self.assertEqual(self.ways("count", "-e", to_end, given=""), "")
        self.assertEqual(self.ways("count", "-e", to_end, given="1,200\n1,300\n1,400"), "200\n300\n400\n")
        self.assertEqual(self.ways("count", "-e", to_end, "n=2", "k=3"), "9\n")
        for given in ("2 3\n1 4", "2 3\n1 4\n0", "2 3\n1 4\n0 0\n"):
            self.assertEqual(self.ways("count", "-e", closed, given=given), "9\n4\n")
        for given in ("2 3\n1", "2 3\n0\n5", "2 3\n0 0 0"):
            self.assertEqual(self.ways("count", "-e", closed, given=given, status=2, says="stdin:"), "")
        self.assertEqual(self.ways("list", "-e", closed, given="1 2\n0 0"), "1\n2\n")
        self.ways("list", "-e", closed, given="1 2\n1 3", status=2, says="takes one case")
        self.ways("count", "-e", "input cases until end, a[0]; sequence 1 of 0..1", given="5", status=2,
                  says="left over")
        maps = 'input cases until end, m[r, c] of ".#"; paths r by c; move right, down; blocked on "#"'
        self.assertEqual(self.ways("count", "-e", maps, given="..\n..\n\n#.\n\n...\n...\n"), "2\n0\n3\n")

    def test_new_arrays_on_the_command_line(self) -> None:
        rows = "input (w, v)[n]; sequence n of 0..1; require total(w[i] * x[i]) == total(v[i] * x[i])"
        self.assertEqual(self.ways("count", "-e", rows, "w=1,2,3", "v=2,1,3"), "4\n")
        self.assertEqual(self.ways("count", "-e", rows, "v=2,1,3", given="1\n2\n3\n"), "4\n")
        table = "input p[r, c] as fraction; sequence r * 10 + c of 0..1; require x[i] == 0"
        self.assertEqual(self.ways("list", "-e", table, "p=1/2,1/3"), "0" * 12 + "\n")
        self.assertEqual(self.ways("list", "-e", table, "p=1/2;1/3"), "0" * 21 + "\n")

    def test_json(self) -> None:
        self.assertEqual(json.loads(self.ways("count", "zoo", "n=4", "--format", "json")),
                         {"count": "41", "modulus": "9901"})
        self.assertEqual(json.loads(self.ways("count", "-e", CASES, "k=2..3", "--format", "json", given="1 2")),
                         [{"case": 1, "parameters": {"k": k}, "count": count, "modulus": None}
                          for k, count in (("2", "4"), ("3", "9"))])
        self.assertEqual(self.ways("count", "-e", CASES, "k=2", "--format", "json", given="0"), "[]\n")
        self.assertEqual(json.loads(self.ways("rank", *PAIRS, "--outcome", "-", "--format", "json", given="2\n10\n01")),
                         [{"rank": "2"}, {"rank": "1"}])

    def test_input_that_is_not_needed_is_not_touched(self) -> None:
        (self.folder / "list").write_text("7\n")
        with open(self.folder / "list") as source:
            self.assertEqual(self.start("count", "zoo", "n=1", stdin=source).communicate()[0], "3\n")
            self.assertEqual(source.read(), "7\n")

    def test_a_reader_may_leave_early(self) -> None:
        for words in (ENDLESS, ["list", "lunch", "n=100"]):
            process = self.start(*words)
            self.assertTrue(stream(process.stdout).readline())
            stream(process.stdout).close()
            self.assertEqual((process.wait(PATIENCE), stream(process.stderr).read()), (0, ""))


class Lines(CommandTest):
    def test_lines_follow_the_input(self) -> None:
        self.assertEqual(self.ways("unrank", *PAIRS, "--rank", "-", given="\ufeff3\r\n4\r\n\r\n 2^1-1 \r\n"),
                         "101\n001\n")
        self.assertEqual(self.ways("rank", *PAIRS, "n=0", "--outcome", "-", given="\n\n"), "0\n0\n")

    def test_lines_before_a_fault_are_answered(self) -> None:
        words = [*PAIRS, "n=2"]
        self.assertEqual(self.ways("unrank", *words, "--rank", "-", given="1\nx\n", status=2, says="stdin:2:1"), "01\n")
        self.assertEqual(self.ways("unrank", *words, "--rank", "-", given="1\n3\nx\n", status=3, says="rank"), "01\n")
        self.assertEqual(self.ways("check", *words, "--outcome", "-", given="01\n11\n00\n", status=1, says="11"),
                         "ok\n")

    def test_each_line_is_answered_before_the_next_comes(self) -> None:
        process = self.start("unrank", *PAIRS, "n=2", "--rank", "-")
        for rank, outcome in enumerate(["00\n", "01\n", "10\n"]):
            print(rank, file=process.stdin, flush=True)
            self.assertEqual(stream(process.stdout).readline(), outcome)


def allow_small_files() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_001, 100_001))


class Output(CommandTest):
    def files(self) -> dict[str, str]:
        return {path.name: path.read_text() for path in self.folder.iterdir()}

    def assert_whole_terms(self, text: str) -> None:
        lines = text.splitlines(keepends=True)
        self.assertEqual(lines, [f"{n} {pow(2, n, 10**9 + 7)}\n" for n in range(1, max(len(lines), 1) + 1)])

    def test_a_file_is_replaced_only_on_success(self) -> None:
        (self.folder / "out").write_text("old")
        (self.folder / "out").chmod(0o600)
        (self.folder / "link").symlink_to("out")
        self.ways("count", "zoo", "--output", "link", given="4 4", status=2, says="left over")
        self.assertEqual(self.files(), {"out": "old", "link": "old"})
        self.assertEqual(self.ways("count", "zoo", "--output", "link", given="4"), "")
        self.assertEqual(self.files(), {"out": "41\n", "link": "41\n"})
        self.assertEqual((self.folder / "out").stat().st_mode & 0o777, 0o600)

    def shell(self, line: str, status: int = 0) -> str:
        """Runs a line in which $0 is the command, and returns its messages."""
        done = subprocess.run(["sh", "-c", line, str(PROGRAM)], cwd=self.folder, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, status, f"{line}: {done.stderr}")
        return done.stderr

    def test_neither_the_model_nor_the_input_is_overwritten(self) -> None:
        for kind, text in (("model", "input n; sequence n of 0..1"), ("input", "4")):
            (self.folder / kind).write_text(text)
            (self.folder / f"{kind}-link").symlink_to(kind)
            os.link(self.folder / kind, self.folder / f"{kind}-twin")
        before = self.files()
        for kind in ("model", "input"):
            for spelling in ("{}", "{}-link", "{}-twin", f"../{self.folder.name}/./{{}}", "/dev/fd/3 3>>{}"):
                name = spelling.format(kind)
                for call in ("count model --input input", "list model-link --input input-link", "count model <input"):
                    self.assertIn(f"would overwrite the {kind}", self.shell(f'"$0" {call} --output {name}', 2))
        self.shell('"$0" count model --output /dev/stdin <input', 2)
        self.assertEqual(self.files(), before)
        self.shell('"$0" count model n=1 --output /dev/null </dev/null')

    def test_a_source_that_is_named_like_the_partial_file_is_kept(self) -> None:
        sources = {"out.partial": "input n; sequence n of 0..1", "out.partial-2": "4"}
        for name, text in sources.items():
            (self.folder / name).write_text(text)
        self.ways("count", "out.partial", "--input", "out.partial-2", "--output", "out")
        self.assertEqual(self.files(), sources | {"out": "16\n"})

    def test_an_open_log_is_appended_to(self) -> None:
        (self.folder / "link").symlink_to("/dev/fd/7")
        for target in ("/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/7 7>>log", "/proc/self/fd/7 7>>log",
                       "link 7>>log", "log >>log", "log 2>>log", "/proc/$$/fd/8 8>&-"):
            (self.folder / "log").write_text("old\n")
            self.shell(f'exec 8>>log; ("$0" count zoo n=4 --output {target}) && echo end >&8')
            self.assertEqual((self.folder / "log").read_text(), "old\n41\nend\n", target)
        self.assertIn("cannot write", self.shell('"$0" count zoo n=4 --output /dev/fd/7 7<log', 4))
        self.assertEqual((self.folder / "log").read_text(), "old\n41\nend\n")

    def test_a_dangling_link_is_written_through(self) -> None:
        (self.folder / "inner").mkdir()
        links = {"first": "inner/second", "inner/second": "out", "lost": "absent/out", "loop": "loop"}
        for name, target in links.items():
            (self.folder / name).symlink_to(target)
        self.ways("count", "zoo", "n=4", "--output", "first")
        self.assertEqual((self.folder / "inner/out").read_text(), "41\n")
        for name in ("lost", "loop"):
            self.ways("count", "zoo", "n=4", "--output", name, status=4, says="cannot write")
        self.assertEqual({name: os.readlink(self.folder / name) for name in links}, links)

    def test_no_file_takes_the_place_of_a_closed_stream(self) -> None:
        for closed in ("2>&-", ">&- 2>&-", "<&- 2>&-", "<&- >&- 2>&-"):
            self.shell(f'"$0" count -e "sequence 3 of 5" --output out {closed}')
            self.assertEqual(self.files(), {"out": "1\n"})
        self.assertIn("standard output", self.shell('"$0" count zoo n=4 --checkpoint kept >&-', 4))
        self.assertIn("cannot read", self.shell('"$0" count zoo --checkpoint kept <&-', 4))
        self.assertEqual(self.ways("count", "zoo", "n=4", "--checkpoint", "kept"), "41\n")

    @unittest.skipUnless(shutil.which("strace"), "needs strace")
    def test_a_folder_is_synced_after_each_new_name_in_it(self) -> None:
        (self.folder / "inner").mkdir()
        self.shell('ASAN_OPTIONS=detect_leaks=0 strace -y -o trace -e trace=/fsync,/rename,/mkdir '
                   '"$0" count zoo n=4 --checkpoint kept --output inner/out')
        calls = re.findall(r"^(mkdir|rename|fsync\(\d+<(.*)>)", (self.folder / "trace").read_text(), re.MULTILINE)
        steps = [os.path.splitext(path)[1] or os.path.relpath(path, self.folder.resolve()) if path else call
                 for call, path in calls]
        self.assertEqual(steps, ["mkdir", ".", ".part", "rename", "kept", ".partial", "rename", "inner"])

    def test_max_memory_cannot_pass_a_ulimit(self) -> None:
        for limit in ("-v", "-d"):
            if subprocess.run(["sh", "-c", f'ulimit {limit} 100000; "$0" --version', PROGRAM],
                              capture_output=True).returncode:
                self.skipTest("a sanitizer needs more addresses")
            start = f'ulimit {limit} 100000; "$0" count --max-memory 8G -e'
            self.assertIn("memory", self.shell(f'{start} "sequence 1e8 of 0..9"', 3))
            self.assertIn("raise `ulimit", self.shell(f'{start} "board 40 by 40; piece p attacks wazir"', 3))
            self.shell(f'{start} "sequence 1e6 of 0..9"')

    def test_a_tight_ulimit_gives_an_answer_or_a_refusal(self) -> None:
        def status(kilobytes: int, words: str) -> int:
            done = subprocess.run(["sh", "-c", f'ulimit -v {kilobytes}; "$0" {words}', PROGRAM], capture_output=True)
            return done.returncode or 3 * (b"FLINT" in done.stderr)  # the formula then lacks a part

        if status(10_000, "--version"):
            self.skipTest("a sanitizer needs more addresses")
        formula = "formula -e 'board 9 by n; piece k attacks king' --max-memory 1G"
        if not status(500_000, formula):
            loads = next(limit for limit in range(10_000, 500_000, 1000) if status(limit, formula) != 3)
            self.assertEqual({status(limit, formula) for limit in range(loads - 2000, loads + 1, 50)}, {0, 3})
        self.assertEqual(status(64_000, """count -e 'sequence 5e7 of 0..1; forbid "11"'"""), 0)
        threaded = """count --threads 8 -e 'sequence 1e6 of 0..9; forbid "123"'"""
        starts = next(limit for limit in range(4000, 10_001, 250) if not status(limit, "--version"))
        limits = range(starts + 500, starts + 10_000, 1000)  # even a message needs some heap
        self.assertEqual({status(limit, threaded) for limit in limits}, {0, 3})

    def test_finished_terms_outlive_failures(self) -> None:
        for kept in ("out.partial", "out.partial-2"):
            self.ways("count", "-e", "sequence 2 - n of 0..1", "n=1..3", "--output", "out", status=2, says=kept)
        self.assertEqual(self.files(), {"out.partial": "1 2\n2 1\n", "out.partial-2": "1 2\n2 1\n"})

    def test_a_full_disk(self) -> None:
        self.ways("count", "zoo", "n=4", "--output", "/dev/full", status=4, says="No space left")
        with open("/dev/full", "w") as full:
            self.ways(*ENDLESS, stdout=full, status=4, says="standard output")
        self.ways(*ENDLESS, "--output", "out", preexec_fn=allow_small_files, status=4, says="out.partial")
        self.assert_whole_terms(self.files()["out.partial"])

    def test_a_timeout(self) -> None:
        self.assert_whole_terms(self.ways(*ENDLESS, "--timeout", "0.5", status=3, says="time limit"))
        silent = self.start("count", "zoo", "--timeout", "0.1")
        self.assertEqual(silent.wait(PATIENCE), 3)

    def test_signals_keep_the_finished_terms(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            partial = self.folder / f"{number}.partial"
            process = self.start(*ENDLESS, "--output", partial.stem,
                                 preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            self.wait_until(lambda: partial.exists() and partial.stat().st_size)
            process.send_signal(number)
            self.assertEqual(process.wait(PATIENCE), -number)
            self.assert_whole_terms(partial.read_text())


class Terminal(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.keyboard, self.terminal = pty.openpty()
        self.addCleanup(os.close, self.keyboard)
        self.addCleanup(os.close, self.terminal)
        self.environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}

    def screen_until(self, pattern: str) -> str:
        seen = ""
        while not re.search(pattern, seen):
            seen += os.read(self.keyboard, 4096).decode(errors="replace")
        return seen

    def test_it_says_what_it_waits_for_and_needs_no_end_of_file(self) -> None:
        process = self.start("count", "gift", stdin=self.terminal)
        for name, typed in (("rows", b"2 2\n"), ("map", b"BS\nEX\n")):
            self.assertIn(f"waiting for you to type `{name}`", stream(process.stderr).readline())
            os.write(self.keyboard, typed)
        self.assertEqual(process.communicate(timeout=PATIENCE), ("5\n", ""))

    def test_progress_is_shown_and_erased(self) -> None:
        process = self.start(*ENDLESS, stdout=subprocess.DEVNULL, stderr=self.terminal, env=self.environment)
        shown = self.screen_until(r"so far, \d+ MB")
        process.terminate()
        self.assertIn("\r\033[Kerror", shown + self.screen_until("error"))

    def test_colour(self) -> None:
        words = ["list", "zoo", "n=2", "--format", "grid"]
        self.assertNotIn("\033", self.ways(*words, env=self.environment))
        for refusal in ("", "1"):
            self.ways(*words, stdout=self.terminal, env=self.environment | {"NO_COLOR": refusal})
            os.write(self.terminal, b"<end>")
            self.assertEqual("\033" in self.screen_until("<end>"), not refusal)


main()
