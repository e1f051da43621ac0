"""ways-mpi on local ranks."""
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from running import LONG_SWEEP, PATIENCE, PROGRAM, SQUARES, CommandTest, answers_in, cpu_seconds, identities, main

SPREAD = PROGRAM.with_name("ways-mpi")
WIDE = ["count", "-e", SQUARES, "--method", "split", "--threads", "1"]


def plainly(*words: str) -> str:
    return subprocess.run([str(PROGRAM), *words], check=True, capture_output=True, text=True).stdout


def children(parent: int) -> list[int]:
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(path.read_text().rpartition(")")[2].split()[1]) == parent:
                found.append(int(path.parent.name))
        except OSError:
            continue
    return found


class Ranks(CommandTest):
    ranks = 3

    def launcher(self) -> list[str]:
        return ["mpirun", "-n", str(self.ranks), str(SPREAD)]

    def test_each_rank_does_half_of_the_terms_or_residues(self) -> None:
        self.ranks = 1
        for words in (["count", "lunch", "n=0..40"], [*WIDE, "n=20..21"]):
            both = [*words, "--checkpoint", "first", ":", "-n", "1", str(SPREAD), *words, "--checkpoint", "second"]
            self.assertEqual(self.ways(*both), plainly(*words))
            shares = []
            for folder in (self.folder / "first", self.folder / "second"):
                shares.append({answer for path in folder.iterdir() for answer in answers_in(path) if answer.modulus})
                shutil.rmtree(folder)
            self.assertFalse(shares[0] & shares[1])
            self.assertGreater(len(shares[1]), 2)
            self.assertLessEqual(abs(len(shares[0]) - len(shares[1])), 2)

    def test_input_and_output_are_the_first_ranks(self) -> None:
        self.ways("count", "gift", "--output", "out", given="2 2\nBS\nEX\n")
        self.assertEqual({path.name: path.read_text() for path in self.folder.iterdir()}, {"out": "5\n"})
        self.assertEqual(self.ways("list", "lunch", "n=1"), "skip\n1\n2\n3\n4\n")

    def test_fractions_best_values_and_statistics_travel(self) -> None:
        weighted = SQUARES + "; weight -2/3 if x[i, j] == p else 1; average count(p)"
        for words in (["solve", "guards", "n=1..5", "--show"], ["solve", "streak", "n=0..7", "k=2", "--digits", "3"],
                      ["count", "zoo", "n=1..4", "--by", "-count(lion)"], ["solve", "-e", weighted, "n=2..5"],
                      ["solve", "-e", weighted, "n=12"]):
            self.assertEqual(self.ways(*words), plainly(*words))

    def test_a_fault_is_told_once(self) -> None:
        process = self.start("count", "zooo")
        messages = process.communicate(timeout=PATIENCE)[1]
        self.assertEqual((process.returncode, messages.count("did you mean")), (2, 1))

    def test_a_fault_of_one_rank_ends_the_others(self) -> None:
        self.ways("count", "zoo", "--input", "absent", status=4, says="cannot read absent")

    def test_a_signal_to_the_launcher_saves_the_sweep(self) -> None:
        """The second rank has no work, and waits for the first."""
        self.ranks = 2
        job = self.start(*LONG_SWEEP, "--checkpoint", "kept", "--output", "out")
        self.wait_until(lambda: any(cpu_seconds(rank) > 1 for rank in children(job.pid)))
        job.send_signal(signal.SIGUSR1)
        self.assertEqual(job.communicate(timeout=PATIENCE)[1].count("stopped on request"), 1)
        self.assertEqual([path.suffix for path in self.folder.rglob("*")], ["", ".sweep"])

    def test_a_killed_rank_ends_the_job_which_then_resumes(self) -> None:
        kept = self.folder / "kept"
        words = [*WIDE, "n=27", "--checkpoint", "kept"]
        self.ranks = 2
        job = self.start(*words)
        self.wait_until(lambda: identities(kept))
        os.kill(max(children(job.pid)), signal.SIGKILL)
        self.assertEqual(job.communicate(timeout=PATIENCE)[0], "")
        self.assertNotEqual(job.returncode, 0)
        before = identities(kept)
        self.ranks = 3
        self.assertEqual(self.ways(*words), plainly(*WIDE, "n=27"))
        self.assertLess(before.items(), identities(kept).items())
        moduli = [answer.modulus for path in kept.glob("*.answers") for answer in answers_in(path)]
        self.assertEqual(len(moduli), len(set(moduli)))


if not SPREAD.exists() or not shutil.which("mpirun"):
    sys.exit(77)
os.environ |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
               "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_hwloc_base_binding_policy": "none",
               "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo",
               "OMPI_MCA_btl_vader_single_copy_mechanism": "none"}
main()
