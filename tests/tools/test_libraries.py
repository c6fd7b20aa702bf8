"""The options and the output of a real library's model, and the tool that fits it."""
import csv
import shutil
import subprocess
import unittest
from pathlib import Path

from program import PROGRAM, ROOT, TRAFFIC, TWO_LEAVES, ProgramTest

FIT = str(Path(PROGRAM).with_name("collsim-fit"))


class Libraries(ProgramTest):
    def test_nccl_is_the_default_on_nvidia_machines(self) -> None:
        small, large = self.answer("run", "dgx-h100", "--size=1K,1G")["results"]
        self.assertEqual([small[key] for key in ("library", "algorithm", "protocol")], ["nccl", "ring", "LL"])
        self.assertEqual((large["algorithm"], large["channels"], large["unmeasured"]), ("nvls", 16, ""))
        self.assertLess(large["likely_low_us"], large["time_us"])
        self.assertGreater(large["likely_high_us"], large["time_us"])
        self.assertNotIn("likely_low_us", self.answer("run", "dgx-h100", "--library=ideal", "--size=1K")["results"][0])

    def test_options_reach_the_library(self) -> None:
        for option in ("--library-version=2.16", "--env=NCCL_NVLS_ENABLE=0", "--op=prod", "--datatype=int8"):
            with self.subTest(option=option):
                self.assertEqual(self.answer("run", "dgx-h100", "--size=1G", option)["results"][0]["algorithm"], "ring")
        words = ["run", "dgx-h100", "--size=8", "--launch=one-thread-many", "--set=launch_time=10us"]
        self.assert_close(self.time_us(*words), 80)

    def test_refusals_say_what_to_change(self) -> None:
        for words, remedy in [(["dgx-h100", "--set=nodes=2", "--env=NCCL_ALGO=NVLS"], "--set sharp=true"),
                              (["gb200-nvl72", "--env=NCCL_MNNVL_ENABLE=0"], "--set nodes_per_rack=1")]:
            self.assert_refused(["run", *words, "--size=1M"], remedy)
            self.call("run", *words, "--size=1M", *remedy.split(), "--env=NCCL_COLLNET_ENABLE=1", check=True)

    def test_under_hccl_the_ranks_of_a_schedule_file_copy_in_and_out(self) -> None:
        self.output("export", "ascend-910b", "--collective=reduce", "--algorithm=binomial-tree", "--output=tree.json")
        words = ["run", "ascend-910b", "--schedule=tree.json", "--size=1000000"]
        slow, fast = (self.time_us(*words, f"--set=hccl_copy_rate={rate}GB/s") for rate in (1, 2))
        self.assert_close(slow - fast, 2 * (1000 - 500))

    def test_says_when_no_measurement_backs_a_time(self) -> None:
        self.assertIn("no measurement backs the times for TCP",
                      self.output("run", "dgx-h100", "--set=nodes=2", "--set=fabric=tcp", "--size=1M"))
        self.assertIn("this machine across the network", self.output("run", "dgx1-v100", "--set=nodes=2", "--size=1M"))
        self.assertNotIn("no measurement", self.output("run", "dgx-h100", "--set=nodes=2", "--size=1M"))

    def test_what_has_no_effect_gets_one_warning(self) -> None:
        for words in (["--library=ideal", "--env=NCCL_ALGO=Ring"], ["--set=alpha=5us"], ["--env=NCCL_DEBUG=INFO"]):
            done = self.call("explain", "dgx-h100", "--size=1K", *words)
            self.assertEqual((done.returncode, done.stderr.count("warning")), (0, 1), done.stderr)

    def test_refusals(self) -> None:
        self.assert_refused(["run", "dgx-h100", "--launch=mpi"], "--launch", "process-per-gpu")
        self.assert_refused(["run", "dgx-h100", "--env=NCCL_NCHANNELS=4"], "NCCL_MAX_NCHANNELS")
        self.assert_refused(["run", "dgx-h100", "--algorithm=tre"], "tree", "rabenseifner")
        self.assert_refused(["run", "dgx-h100", "--set=nvlink_efficiency=82"], "above 1")
        self.assert_refused(["compare", "dgx-h100", "--format=nccl-tests"], "csv")
        self.assert_refused(["replay", TWO_LEAVES, TRAFFIC, "--library=nccl"], "ideal")

    def test_compare_shows_where_the_choice_is_not_the_fastest(self) -> None:
        # NCCL can't know that the switches sum slowly.
        words = ["compare", "dgx-h100", "--size=1G", "--set=nvls_efficiency=0.1", "--algorithm=ring,nvls"]
        [miss] = self.answer(*words)["misses"]
        self.assertEqual((miss["chosen"], miss["algorithm"]), ("nvls", "ring"))
        self.assertIn("nccl picks nvls at 1 GiB", self.output(*words))

    def test_the_layout_of_nccl_tests(self) -> None:
        words = ["run", "dgx-h100", "--collective=reduce-scatter", "--size=1K,1G", "-d", "half", "-o", "max"]
        lines = self.output(*words, "--format=nccl-tests").splitlines()
        rows = [line.split() for line in lines if not line.startswith("#")]
        results = self.answer(*words)["results"]
        for row, result in zip(rows, results, strict=True):
            self.assertEqual(row[:5], [str(result["bytes"]), str(result["bytes"] // 8 // 2), "half", "max", "-1"])
            self.assertEqual(row[5:9], row[9:])
            self.assertAlmostEqual(float(row[5]), result["time_us"], delta=0.05)
        self.assertEqual(sum(line.startswith("#  Rank") for line in lines), 8)
        [average] = [float(line.split(":")[1]) for line in lines if line.startswith("# Avg bus bandwidth")]
        self.assertAlmostEqual(average, sum(result["busbw_GBps"] for result in results) / 2, places=2)

    def test_the_banner_of_nccl_tests_gives_the_step(self) -> None:
        for step, text in (("-i1K", "step: 1024(bytes)"), ("-f4", "step: 4(factor)")):
            self.assertIn(text, self.output("run", "dgx-h100", "-b1K", "-e16K", step, "--format=nccl-tests"))


class Fitting(ProgramTest):
    def fit(self, *words: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([FIT, ".", *words], cwd=self.folder, capture_output=True, text=True)

    def test_it_learns_a_slower_machine_and_writes_the_scenario(self) -> None:
        runs, points = ["run_id,source,machine,nodes,gpus_per_node,collective,library"], ["run_id,bytes,time_us"]
        for gpus in (2, 4, 8):
            runs.append(f"x{gpus},site{gpus},dgx-a100,1,{gpus},all-reduce,nccl")
            answer = self.answer("run", "dgx-a100", f"--set=gpus_per_node={gpus}", "--set=kernel_time=30us", "-e64K")
            points += [f"x{gpus},{result['bytes']},{result['time_us']}" for result in answer["results"]]
        (self.folder / "runs.csv").write_text("\n".join(runs))
        (self.folder / "points.csv").write_text("\n".join(points))
        shutil.copytree(ROOT / "scenarios", self.folder / "scenarios")

        done = self.fit("--folds=3", "--write=scenarios", "--points=out.csv")
        self.assertEqual(done.returncode, 0, done.stderr)
        for row in csv.DictReader((self.folder / "out.csv").read_text().splitlines()):
            self.assertAlmostEqual(float(row["left_out_us"]) / float(row["measured_us"]), 1, delta=0.05)
        [result] = self.answer("run", "scenarios/dgx-a100.yaml", "--size=64K")["results"]
        self.assertAlmostEqual(result["time_us"] / float(points[-1].split(",")[2]), 1, delta=0.03)
        self.assertLess(result["likely_high_us"], 1.06 * result["time_us"])

    def test_a_point_of_an_unknown_run_is_refused(self) -> None:
        (self.folder / "runs.csv").write_text("run_id,source,machine,nodes,gpus_per_node,collective,library\n")
        (self.folder / "points.csv").write_text("run_id,bytes,time_us\nlost,8,1\n")
        done = self.fit()
        self.assertEqual(done.returncode, 2)
        self.assertIn("points.csv:2: run 'lost' is not in runs.csv", done.stderr)


if __name__ == "__main__":
    unittest.main()
