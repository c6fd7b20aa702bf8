"""collsim and SimGrid must give the same simulated time for the same work. ctest runs this, with COLLSIM_BUILD set."""
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

import workloads
from workloads import MIB, Commands, FatTree

BUILD = Path(os.environ["COLLSIM_BUILD"])


class AgreementWithSimGrid(unittest.TestCase):
    def assert_agree(self, commands: Commands, *simgrid_options: str) -> None:
        ours = workloads.collsim_microseconds(subprocess.check_output(commands.collsim, text=True))
        theirs = float(subprocess.check_output([*commands.simgrid, *simgrid_options], text=True))
        self.assertAlmostEqual(ours / theirs, 1, delta=1e-6)

    def test_random_contended_traffic(self) -> None:
        """Contended traffic magnifies rounding errors as time passes, so each case lasts under a millisecond."""
        for seed in range(20):
            rng = random.Random(seed)
            tree = FatTree(leaves=rng.randint(1, 6), ranks_per_leaf=rng.randint(2, 8), spines=rng.randint(1, 4))
            senders = rng.choices(range(tree.ranks), k=2 * tree.ranks)
            with self.subTest(seed=seed, tree=tree), tempfile.TemporaryDirectory() as folder:
                traffic = Path(folder) / "traffic.csv"
                traffic.write_text(workloads.random_traffic(senders, tree.ranks, 5, range(1000, MIB), seed))
                self.assert_agree(workloads.replay(BUILD, tree, traffic), "--precise")

    def test_the_benchmark_gives_both_the_same_collectives(self) -> None:
        """Flows that meet here have paths of one length, so SimGrid's weighting by latency changes nothing."""
        one_switch = FatTree(leaves=1, ranks_per_leaf=16)
        self.assert_agree(workloads.all_reduce(BUILD, one_switch, "ring", 64 * MIB))
        self.assert_agree(workloads.all_to_all(BUILD, one_switch, 64 * MIB))
        self.assert_agree(workloads.all_reduce(BUILD, FatTree(leaves=4), "rabenseifner", 64 * MIB))


if __name__ == "__main__":
    unittest.main()
