"""What the tests of the command share: a way to run it in a scratch folder, and a reader of checkpoints that
follows docs/long-runs.md and shares no code with the program."""
import os
import struct
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any, Callable, NamedTuple

PROGRAM = Path(sys.argv[1]).resolve()
PATIENCE = 300
SQUARES = "board n by n; piece p attacks wazir"
ENDLESS = ["count", "-e", "sequence n of 0..1; mod 1e9+7", "n=1..1e18"]

LONG_SWEEP = ["count", "-e", 'sequence 1e7 of 0..1; forbid "1.{10}11"; mod 1e9+7', "--method", "sweep"]


class Answer(NamedTuple):
    question: int
    modulus: int
    number: int


def crc64(data: bytes) -> int:
    crc = 2**64 - 1
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0xC96C5795D7870F42 * (crc & 1)
    return crc ^ (2**64 - 1)


def answers_in(path: Path) -> list[Answer]:
    data = path.read_bytes()
    magic, version, kind, *_, size, body_crc, header_crc = struct.unpack_from("<8s10Q", data)
    body, found = data[88:], []
    assert (magic, version, kind, size) == (b"WAYSCKPT", 1, 1, len(body))
    assert (header_crc, body_crc) == (crc64(data[:80]), crc64(body))
    while body:
        question, modulus, length = struct.unpack_from("<3Q", body)
        found.append(Answer(question, modulus, int.from_bytes(body[24:24 + length], "little")))
        body = body[24 + length:]
    return found


def identities(folder: Path) -> dict[str, tuple[int, int]]:
    """Work that is done again replaces its file, which shows here."""
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.glob("*.answers")}


def cpu_seconds(process: int) -> float:
    """For telling that a count is well under way, however busy the machine is."""
    return int(Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11]) / os.sysconf("SC_CLK_TCK")


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def launcher(self) -> list[str]:
        return [str(PROGRAM)]

    def start(self, *words: str, **settings: Any) -> "subprocess.Popen[str]":
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(self.launcher() + list(words), cwd=self.folder, encoding="utf-8",
                                   **(pipes | settings))
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def ways(self, *words: str, given: str = "", status: int = 0, says: str = "", **settings: Any) -> str:
        """Returns the output. Standard error must hold `says`, or else be empty."""
        process = self.start(*words, **settings)
        output, messages = process.communicate(given, PATIENCE)
        self.assertEqual(process.returncode, status, messages)
        if says:
            self.assertIn(says, messages)
        else:
            self.assertEqual(messages, "")
        return output

    def wait_until(self, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)


def main() -> None:
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
