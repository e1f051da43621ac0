"""Checkpoints, as a long run meets them: kills, signals, damage, and files from the first release."""
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

from running import LONG_SWEEP, PATIENCE, SQUARES, CommandTest, answers_in, cpu_seconds, crc64, identities, main

SAMPLE = Path(__file__).parent.parent / "checkpoint" / "saved"
KEPT = ["--checkpoint", "kept"]
WIDE = ["count", "-e", SQUARES, "n=24", "--method", "split", "--threads", "1"]


def with_zero_counts(snapshot: bytes) -> bytes:
    body = bytes(len(snapshot) - 88)
    header = snapshot[:72] + crc64(body).to_bytes(8, "little")
    return header + crc64(header).to_bytes(8, "little") + body


def with_modulus(snapshot: bytes, modulus: int) -> bytes:
    header = snapshot[:40] + modulus.to_bytes(8, "little") + snapshot[48:80]
    return header + crc64(header).to_bytes(8, "little") + snapshot[88:]


class Checkpoints(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.kept = self.folder / "kept"

    def survive_twenty_kills(self, count: list[str]) -> str:
        words = [*count, *KEPT, "--checkpoint-every", "0.002"]
        expected = self.ways(*count)
        began = time.monotonic()
        self.assertEqual(self.ways(*words), expected)
        whole = time.monotonic() - began
        shutil.rmtree(self.kept)
        points, kills, resumed = random.Random(8), 0, 0
        while kills < 20 or not resumed:
            before, begun = identities(self.kept), any(self.kept.glob("*"))
            process = self.start(*words)
            try:
                # A resumed run may need longer to get going than a whole one, so the pauses grow in the end.
                process.wait(points.uniform(0, whole / 2 * 1.2 ** max(kills - 20, 0)))
            except subprocess.TimeoutExpired:
                process.kill()
            output, messages = process.communicate()
            self.assertEqual(messages, "")
            self.assertLessEqual(before.items(), identities(self.kept).items())
            if process.returncode == 0:
                self.assertEqual(output, expected)
                resumed += begun
                shutil.rmtree(self.kept)
            else:
                self.assertIn(output, ("", expected))
                kills += 1
        self.assertEqual(self.ways(*words), expected)
        return expected

    def test_kills_of_a_plain_sweep(self) -> None:
        self.survive_twenty_kills(["count", "-e", SQUARES + '; require count(p) % 3 == 0', "n=15", "--method", "sweep"])

    def test_kills_of_a_sweep_with_a_large_pattern(self) -> None:
        self.survive_twenty_kills(["count", "-e", 'sequence 400 of "ab"; forbid "a.{12}bb"', "--method", "sweep"])

    def test_kills_of_the_two_sweeps_of_an_average(self) -> None:
        model = 'sequence 150 of "ab"; forbid "a.{9}bb"; weight 1/3 if x[i] == a else i % 3 + 1; average x[70] == a'
        for option in ("--exact", "--digits=9", "--mod=1e9+7"):
            self.survive_twenty_kills(["solve", "-e", model, option, "--method", "sweep"])
            self.assertEqual({path.suffix for path in self.kept.iterdir()} - {".part"}, {".answers"})
            shutil.rmtree(self.kept)

    def test_kills_of_a_best_value(self) -> None:
        model = 'sequence 300 of 0..1; forbid "1.{10}00"; minimize total((i * i % 7 - 2) * x[i])'
        self.survive_twenty_kills(["solve", "-e", model, "--method", "sweep"])

    def test_kills_redo_no_residue(self) -> None:
        expected = self.survive_twenty_kills(WIDE)
        saved = [answer for path in self.kept.glob("*.answers") for answer in answers_in(path)]
        self.assertGreater(len(saved), 3)
        self.assertEqual(len(saved), len({answer.modulus for answer in saved}))
        for answer in saved:
            self.assertEqual(answer.number, int(expected) % answer.modulus if answer.modulus else int(expected))

    def test_a_signal_leaves_a_sweep_to_resume(self) -> None:
        words = ["count", "-e", "board n by 20; piece p attacks wazir; mod 1e9+7", "n=5000", "--method", "split"]
        process = self.start(*words, *KEPT, "--checkpoint-every", "0.01")
        self.wait_until(lambda: list(self.kept.glob("*.sweep")))
        process.terminate()
        self.assertEqual(process.communicate(timeout=PATIENCE)[0], "")
        (snapshot,) = self.kept.glob("*.sweep")
        forged = self.folder / "forged"
        forged.mkdir()
        (forged / snapshot.name).write_bytes(with_zero_counts(snapshot.read_bytes()))
        expected = self.ways(*words)
        self.assertEqual(self.ways(*words, *KEPT), expected)
        self.assertNotEqual(self.ways(*words, "--checkpoint", "forged"), expected, "the snapshot is not read")
        self.assertEqual([path.suffix for path in self.kept.iterdir()], [".answers"])

    def test_the_signals_of_batch_systems_save_the_sweep(self) -> None:
        for number in (signal.SIGXCPU, signal.SIGUSR1, signal.SIGUSR2):
            process = self.start(*LONG_SWEEP, *KEPT)
            self.wait_until(lambda: cpu_seconds(process.pid) > 0.5)
            process.send_signal(number)
            self.assertEqual(process.wait(PATIENCE), -number)
            self.assertEqual([path.suffix for path in self.folder.rglob("*")], ["", ".sweep"])
            shutil.rmtree(self.kept)

    def test_an_exact_count_saves_its_bounding_sweep(self) -> None:
        words = ["count", "-e", "board 3000 by 24; piece p attacks wazir", "--method", "split"]
        process = self.start(*words, *KEPT, "--checkpoint-every", "0.01")
        self.wait_until(lambda: any(self.kept.glob("*.sweep")))
        process.terminate()
        process.wait(PATIENCE)
        self.assertEqual([path.name[16:] for path in self.kept.iterdir()], ["-1.sweep"])

    def test_a_longer_range_reuses_the_terms(self) -> None:
        self.ways("count", "zoo", "n=1..50", *KEPT)
        self.assertEqual(self.ways("count", "zoo", "n=1..60", *KEPT), self.ways("count", "zoo", "n=1..60"))
        self.assertEqual(sum(len(answers_in(path)) for path in self.kept.iterdir()), 60)

    def test_other_input_and_moduli_are_not_mixed_up(self) -> None:
        for given, modulus, count in (("BS\nEX", "9", "5"), ("ES\nEX", "9", "4"), ("BS\nEX", "3", "2")):
            self.assertEqual(self.ways("count", "gift", "--mod", modulus, *KEPT, given="2 2\n" + given), count + "\n")

    def test_damage_is_reported_and_redone(self) -> None:
        self.ways("count", "zoo", "n=4", *KEPT)
        (path,) = self.kept.iterdir()
        sound = path.read_bytes()
        path.write_bytes(sound[:-1] + b"\x07")
        self.assertEqual(self.ways("count", "zoo", "n=4", *KEPT, says="is damaged"), "41\n")
        self.assertEqual(path.read_bytes(), sound)
        self.assertEqual(self.ways("count", "lunch", "n=4", *KEPT, status=2, says="another model"), "")

    def test_a_folder_that_cannot_be_written(self) -> None:
        self.ways("count", "zoo", "n=4", *KEPT, status=4, says="cannot write the checkpoint",
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)))
        self.assertEqual(list(self.kept.iterdir()), [])
        (self.folder / "file").touch()
        self.ways("count", "zoo", "n=4", "--checkpoint", "file", status=4, says="cannot keep checkpoints")

    def test_the_saved_sample_is_still_understood(self) -> None:
        shutil.copytree(SAMPLE, self.kept)
        before = identities(self.kept)
        output = self.ways("count", "kept/capped.ways", "n=98..100", *KEPT, given="1 20 10 20\naaa\n")
        self.assertEqual(identities(self.kept), before)
        self.assertEqual(sorted(answer.number for path in SAMPLE.glob("*.answers") for answer in answers_in(path)),
                         [int(line.split()[1]) for line in output.splitlines()])

    def test_the_saved_half_done_sweeps_are_resumed(self) -> None:
        """Filed under another modulus, a sweep spoils the answer, which shows that it is read and not redone."""
        for name, method in (("plain", "sweep"), ("split", "split")):
            with self.subTest(name):
                words = ["count", str(SAMPLE / name / "model.ways"), "--method", method, "--mod"]
                shutil.copytree(SAMPLE / name, self.folder / name)
                (snapshot,) = (self.folder / name).glob("*-1000003.sweep")
                forged = snapshot.with_name(snapshot.name.replace("-1000003", "-1000033"))
                forged.write_bytes(with_modulus(snapshot.read_bytes(), 1000033))
                self.assertEqual(self.ways(*words, "1000003", "--checkpoint", name), self.ways(*words, "1000003"))
                self.assertNotEqual(self.ways(*words, "1000033", "--checkpoint", name), self.ways(*words, "1000033"))
                self.assertEqual(list((self.folder / name).glob("*.sweep")), [])


main()
