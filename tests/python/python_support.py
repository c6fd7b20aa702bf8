"""What the tests of the Python module share. The module is on PYTHONPATH, and the program on PATH."""
import os
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import collsim

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
BYTES_PER_US = 50e3
HOP_US = 2


def star(ranks: int) -> collsim.Topology:
    """Ranks on one switch, which are HOP_US apart and send BYTES_PER_US."""
    topology = collsim.Topology(ranks, name="star")
    topology.add_device("hub")
    for rank in range(ranks):
        topology.add_link(rank, "hub", "50GB/s", "1us")
    return topology


def ring_us(ranks: int, size: float) -> float:
    return 2 * (ranks - 1) * (HOP_US + size / ranks / BYTES_PER_US)


def program(*words: object) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(["collsim", *map(str, words)], capture_output=True, text=True)


class ModuleTest(unittest.TestCase):
    """Each test runs in an empty folder of its own, and fails on a warning that it does not expect."""

    def setUp(self) -> None:
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = folder
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", collsim.CollsimWarning)

    def assert_close(self, got: float, expected: float) -> None:
        self.assertAlmostEqual(got, expected, delta=1e-8 * expected)
