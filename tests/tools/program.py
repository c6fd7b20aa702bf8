"""Runs the program that COLLSIM names, as a user would."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ["COLLSIM"]).resolve())
TWO_LEAVES = str(ROOT / "examples" / "two-leaves.yaml")
TRAFFIC = str(ROOT / "examples" / "traffic.csv")


def one_switch(ranks: int) -> list[str]:
    return ["fat-tree", "--set=leaves=1", f"--set=ranks_per_leaf={ranks}", "--set=bandwidth=50GB/s",
            "--set=latency=1us"]


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, *words: str, **how: Any) -> "subprocess.CompletedProcess[str]":
        how.setdefault("stdout", subprocess.PIPE)
        return subprocess.run([PROGRAM, *words], cwd=self.folder, stderr=subprocess.PIPE, text=True, **how)

    def output(self, *words: str) -> str:
        done = self.call(*words)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def answer(self, *words: str) -> Any:
        return json.loads(self.output(*words, "--format", "json"))

    def time_us(self, *words: str) -> float:
        return float(self.answer(*words)["results"][0]["time_us"])

    def assert_close(self, got: float, expected: float) -> None:
        self.assertAlmostEqual(got, expected, delta=1e-8 * expected)

    def assert_refused(self, words: list[str], *parts: str, **how: Any) -> None:
        with self.subTest(words=words):
            done = self.call(*words, **how)
            self.assertEqual(done.returncode, 2, done.stderr)
            self.assertFalse(done.stdout)
            for part in parts:
                self.assertIn(part, done.stderr)
