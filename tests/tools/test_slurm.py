"""Sweeps on a real Slurm."""
import ipaddress
import shutil
import signal
import subprocess
import sys
import unittest

from one_node_slurm import Slurm, become_localhost, loopback_address, one_node_slurm, wait_until
from program import PROGRAM, ROOT, TWO_LEAVES, ProgramTest

SKIPPED = 77
PRICES = f"--prices={ROOT / 'examples' / 'prices.yaml'}"
# Design 2 fails, and design 3 takes long enough to be caught running.
SWEEP = ["run", "fat-tree", "--algorithm=ring", "--exact", "--size=1M", "--vary=leaves=2,3,0,192", PRICES]


class OnSlurm(ProgramTest):
    slurm: Slurm

    @classmethod
    def setUpClass(cls) -> None:
        cls.slurm = cls.enterClassContext(one_node_slurm(str(loopback_address())))

    def setUp(self) -> None:
        super().setUp()
        self.addCleanup(self.slurm.cancel_all)

    def on_slurm(self, *words: str) -> "subprocess.CompletedProcess[str]":
        return self.call(*words, env=self.slurm.environment, timeout=50)

    def test_it_listens_on_loopback_only(self) -> None:
        self.assertEqual([ipaddress.ip_address(one).is_loopback for one in self.slurm.listening()], [True, True])

    def test_a_killed_task_is_run_again_and_the_result_is_the_local_one(self) -> None:
        (self.folder / "job.sh").write_text(self.output(*SWEEP, "--slurm=script", "--tasks=2"))
        job = self.slurm.ask("sbatch", "--parsable", "job.sh", cwd=self.folder)
        rows = next(self.folder.glob("collsim-sweeps/*"))
        wait_until((rows / "1.row").exists, "task 1's first row")
        self.slurm.ask("scancel", "--signal=KILL", "--batch", f"{job}_1")
        self.slurm.wait_for_empty_queue()
        finished = {row: row.stat().st_mtime_ns for row in rows.glob("*.row")}
        self.assert_refused([*SWEEP, "--slurm=merge", "--tasks=2"], "1 of 4 designs have no row", "tasks (1)")

        done = self.on_slurm(*SWEEP, "--slurm=submit", "--tasks=2", "--format=json")
        self.assertIn("tasks 1;", done.stderr)
        self.assertEqual(finished, {row: row.stat().st_mtime_ns for row in finished})
        self.assertEqual(done.stdout, self.output(*SWEEP, "--format=json"))
        self.assertEqual(done.stdout, self.output(*SWEEP, "--slurm=merge", "--format=json"))

    def test_names_stay_text(self) -> None:
        top = self.folder
        for name in ("it's $(touch ran) `touch ran` \"%a\" #\n#SBATCH --hold", "-a\\b %j"):
            self.folder = top / name
            self.folder.mkdir()
            shutil.copy(TWO_LEAVES, self.folder / f"{name}.yaml")
            sweep = ["--size=1M", f"--vary=routing=ecmp,spray,{name}", "--format=csv", "--", f"{name}.yaml"]
            done = self.on_slurm("compare", "--slurm=submit", f"--keep={name}", *sweep)
            self.assertEqual(done.stdout, self.output("compare", *sweep), done.stderr)
            self.assertTrue(list((self.folder / name).glob("*/*.log")))
        self.assertEqual(list(top.rglob("ran")), [])

    def test_after_ctrl_c_it_waits_for_the_same_job(self) -> None:
        sweep = ["run", "ring", "--vary=ranks=4,8", "--size=1M"]
        self.slurm.ask("scontrol", "update", "PartitionName=all", "State=DOWN")
        self.addCleanup(self.slurm.ask, "scontrol", "update", "PartitionName=all", "State=UP")
        for says, is_last in (("submitted job", False), ("in the queue already", True)):
            with subprocess.Popen([PROGRAM, *sweep, "--slurm=submit"], cwd=self.folder, env=self.slurm.environment,
                                  stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
                assert process.stderr
                said = process.stderr.readline()
                if is_last:
                    self.slurm.ask("scontrol", "update", "PartitionName=all", "State=UP")
                else:
                    process.send_signal(signal.SIGINT)
                self.assertEqual(process.communicate(timeout=50)[0], self.output(*sweep) if is_last else "")
                self.assertIn(says, said)

    def test_a_refusal_by_sbatch_is_passed_on(self) -> None:
        self.assert_refused(["run", "ring", "--vary=ranks=4,8", "--slurm=submit"], "nowhere", "sbatch failed",
                            env=self.slurm.environment | {"SBATCH_PARTITION": "nowhere"})


if __name__ == "__main__":
    become_localhost()
    if not loopback_address():
        print("Slurm can't be kept to loopback: this host's name does not lead there, and namespaces are not allowed")
        sys.exit(SKIPPED)
    unittest.main()
