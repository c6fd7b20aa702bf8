"""Those of docs/limits.md that are cheap to reach: the limit itself works, and one more is refused."""
import unittest
from typing import Callable

from program import ProgramTest, one_switch

PAIR = ["run", *one_switch(2), "--algorithm=ring"]
ROW = "# nThread 1 nGpus 2\n1048576 262144 float sum -1 100.0 10.49 10.49 0 100.0 10.49 10.49 0\n"


class Limits(ProgramTest):
    def file(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def assert_limit(self, most: int, words: Callable[[int], list[str]], message: str = "") -> None:
        done = self.call(*words(most))
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.assert_refused(words(most + 1), message or str(most))

    def test_options(self) -> None:
        self.assert_limit(2**50, lambda n: [*PAIR, f"--size={n}"], "1 PiB")
        self.assert_limit(2**44, lambda n: ["run", "dgx-h100", "--collective=broadcast", f"--size={n}"], "16 TiB")
        self.assert_limit(10_000, lambda n: [*PAIR, "-b1", "-i1", f"-e{n}"])
        self.assert_limit(1024, lambda n: [*PAIR, "--size=1G", f"--channels={n}"])

    def test_topologies(self) -> None:
        self.assert_limit(2**20, lambda n: ["topology", "ring", f"--set=ranks={n}"])
        self.assert_limit(2**16, lambda n: ["topology", "dgx-h100", "--set=nodes=2", f"--set=radix={n}"])
        self.assert_limit(1024, lambda n: ["topology", self.file("t.yaml", f"node: {{gpus: {n}}}")])
        self.assert_limit(2**16, lambda n: ["topology", self.file(
            "t.yaml", f"ranks: 2\nlinks: [{{between: [0, 1], bandwidth: 1GB/s, latency: 0, count: {n}}}]")])

    def test_a_chain_of_files(self) -> None:
        self.file("0.yaml", "ranks: 1")
        for link in range(1, 18):
            self.file(f"{link}.yaml", f"extends: {link - 1}.yaml")
        self.assert_limit(16, lambda n: ["topology", f"{n}.yaml"])

    def test_sheets(self) -> None:
        self.assert_limit(100, lambda n: ["replay", *one_switch(2), self.file(
            "t.csv", "Title\n" * n + "id,src,dst,bytes\n1,0,1,1\n")], "first 101 lines")
        self.assert_limit(2**20, lambda n: [*PAIR, "--size=1", "--vary=alpha=0", "--prices", self.file(
            "p.yaml", "gpu: 1 #".ljust(n))], "1 MiB")

    def test_logs_and_workloads(self) -> None:
        self.assert_limit(1000, lambda n: ["check", "dgx-h100", "--ranks=0,1", self.file("run.log", ROW * n)])
        self.assert_limit(10_000, lambda n: ["plan", "dgx-a100", "--library=ideal", self.file(
            "w.yaml", f"layers: {n}\nhidden: 64\nheads: 8\ntp: 2\npp: 1")])

    def test_jobs_are_refused_as_soon_as_they_are_too_much(self) -> None:
        # The second job takes thousands of steps for each of the first's.
        jobs = self.file("w.yaml", "layers: 100\nhidden: 64\nheads: 8\ntp: 1\npp: 1\ngpus: 1\nmicro_batch: 1\n"
                                   "jobs: [{global_batch: 10000}, {global_batch: 1}, {global_batch: 1}]")
        self.assert_refused(["plan", "dgx-a100", "--library=ideal", jobs], "the first 2 jobs")

    def test_a_file_that_is_too_large_is_not_read(self) -> None:
        for size, unit, words in [(256, "MiB", ["topology"]), (256, "MiB", ["plan", "dgx-h100"]),
                                  (1, "GiB", ["check", "dgx-h100"]), (1, "GiB", ["verify", "ring", "--schedule"]),
                                  (2, "GiB", ["replay", "ring"]), (64, "GiB", ["replay", "ring"])]:
            with open(self.folder / "huge", "w") as file:
                file.write("text " * 20_000)
                file.truncate(size * (2**30 if unit == "GiB" else 2**20) + 1)
            self.assert_refused([*words, "huge"], f"limit of {size} {unit}")


if __name__ == "__main__":
    unittest.main()
