"""`check` and `calibrate`, on logs that the program simulates."""
import json
import random
import re
import unittest
from typing import Any

from program import ROOT, ProgramTest

EXAMPLE = str(ROOT / "examples" / "simulated-all-reduce.log")
TIME = re.compile(r"^( +\d+ +\d+ +\w+ +\w+ +-?\d+ +)(\S+)", re.MULTILINE)
TWO_NODES = "dgx-h100 --set nodes=2"


class LogTest(ProgramTest):
    def log(self, job: str, name: str = "run.log", noise: float = 0.03, sweep: str = "-b1K -e4G -f4") -> str:
        """It lacks the lines in which the simulator names its faults."""
        text = self.output("run", *job.split(), *sweep.split(), "--format=nccl-tests")
        chance = random.Random(1)
        return self.write(name, TIME.sub(lambda row: f"{row[1]}{float(row[2]) * chance.gauss(1, noise):.2f}",
                                         text[text.index("# Collective test starting"):]))

    def log_after(self, debug_line: str, job: str) -> str:
        text = (self.folder / self.log(job)).read_text()
        return self.write("run.log", f"node0:1:1 [0] NCCL INFO {debug_line}\n{text}")

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def rows_only(self, job: str) -> str:
        return self.write("rows.log", re.sub(r"#.*\n", "", (self.folder / self.log(job)).read_text()))

    def check(self, *words: str) -> Any:
        done = self.call("check", *words, "--format=json")
        self.assertEqual(done.stderr, "")
        answer = json.loads(done.stdout)
        self.assertEqual(done.returncode, answer["verdict"] != "normal")
        return answer


class Check(LogTest):
    def test_a_sparse_sweep_is_slow_if_its_bandwidth_is(self) -> None:
        text = (self.folder / self.log("dgx-h100", noise=0, sweep="--size 1K,1M,1G")).read_text()
        last = list(TIME.finditer(text))[-1]
        slowed = f"{text[:last.start(2)]}{2 * float(last[2]):.2f}{text[last.end(2):]}"
        self.assertEqual(self.check("dgx-h100", self.write("run.log", slowed))["verdict"], "slow")

    def test_the_job_comes_from_the_log(self) -> None:
        for job in ("--set nodes=3 --set gpus_per_node=4 --collective all-gather", "--launch one-thread-many",
                    "--set nodes=2 --split MOD:8", "--ranks 2-5 --collective broadcast --root 1", "--datatype int8"):
            with self.subTest(job=job):
                answer = self.check("dgx-h100", self.log(f"dgx-h100 {job}", noise=0))
                self.assertEqual((answer["verdict"], answer["causes"]), ("normal", []))
                for result in answer["results"]:
                    self.assertAlmostEqual(result["measured_us"] / result["time_us"], 1, delta=0.01)

    def test_each_fault_is_in_the_top_two(self) -> None:
        for cause, job, fault in [
                ("fewer-nics", TWO_NODES, "--set nics=2"),
                ("slow-link", TWO_NODES, "--degrade node1/nic3=0.3"),
                ("no-gdr", TWO_NODES, "--env NCCL_NET_GDR_LEVEL=0"),
                ("tcp-fallback", TWO_NODES, "--set fabric=tcp"),
                ("tcp-fallback", f"{TWO_NODES} --set fabric=efa", "--env NCCL_NET=Socket"),
                ("no-nvlink", "dgx-a100", "--env NCCL_P2P_DISABLE=1"),
                ("no-nvls", "dgx-h100", "--env NCCL_NVLS_ENABLE=0"),
                ("few-channels", "dgx-a100", "--env NCCL_MAX_NCHANNELS=4"),
                ("oversubscribed", "dgx-h100 --set nodes=16 --set gpus_per_node=1 --set nics=1 --set radix=8 "
                                   "--collective all-to-all", "--set oversubscription=4"),
                ("high-latency", TWO_NODES, "--set nic_latency=15us")]:
            with self.subTest(cause=cause):
                answer = self.check(*job.split(), self.log(f"{job} {fault}"))
                self.assertEqual(answer["verdict"], "slow")
                self.assertIn(cause, [lead["cause"] for lead in answer["causes"][:2]])
                self.assertIn("To confirm", answer["causes"][0]["text"])

    def test_one_size_leaves_a_tie_that_debug_lines_break(self) -> None:
        text = self.output("run", *TWO_NODES.split(), "--size=4G", "--env=NCCL_NET_GDR_LEVEL=0", "--format=nccl-tests")
        self.assertTrue(self.check("dgx-h100", self.write("one.log", text))["causes"][0]["tied_with"])
        text = "node0:1:1 [0] NCCL INFO Channel 00/0 : 0[0] -> 8[0] [send] via NET/IB/0\n" + text
        best = self.check("dgx-h100", self.write("one.log", text))["causes"][0]
        self.assertEqual((best["cause"], best["in_log"], best["tied_with"]), ("no-gdr", True, []))

    def test_too_fast_is_explained(self) -> None:
        answer = self.check("dgx-h100", self.log(TWO_NODES), "--set=nic_speed=100Gb/s")
        self.assertEqual((answer["verdict"], answer["causes"][0]["cause"]), ("too-fast", "faster-network"))

    def test_variables_in_debug_lines_apply(self) -> None:
        log = self.log_after("NCCL_ALGO set by environment to Ring", "dgx-h100 --env NCCL_ALGO=Ring")
        self.assertEqual(self.check("dgx-h100", log)["verdict"], "normal")

    def test_a_variable_that_turns_hardware_off_is_a_cause_unless_it_is_meant(self) -> None:
        log = self.log_after("NCCL_IB_DISABLE set by environment to 1.", f"{TWO_NODES} --env NCCL_IB_DISABLE=1")
        answer = self.check("dgx-h100", log)
        best = answer["causes"][0]
        self.assertEqual((answer["verdict"], best["cause"], best["in_log"]), ("slow", "tcp-fallback", True))
        self.assertEqual(self.check("dgx-h100", log, "--env=NCCL_IB_DISABLE=1")["verdict"], "normal")

    def test_older_releases_log_no_nvlink_as_a_level(self) -> None:
        log = self.log_after("NCCL_P2P_LEVEL set by environment to LOC", "dgx-a100 --env NCCL_P2P_DISABLE=1")
        best = self.check("dgx-a100", log)["causes"][0]
        self.assertEqual((best["cause"], best["in_log"]), ("no-nvlink", True))

    def test_what_the_machine_never_had_is_no_cause(self) -> None:
        for line, job, cause in [("NVLS multicast support is not available on dev 0", "dgx-a100", "no-nvls"),
                                 ("Channel 00/0 : 0[0] -> 8[0] [send] via NET/IB/0",
                                  f"{TWO_NODES} --env NCCL_NET_GDR_LEVEL=0", "no-gdr")]:
            answer = self.check(*job.split(), self.log_after(line, f"{job} --set kernel_time=80us"))
            self.assertEqual(answer["causes"][0]["cause"], "high-latency")
            self.assertNotIn(cause, [lead["cause"] for lead in answer["causes"]])

    def test_mild_and_odd_faults_are_named(self) -> None:
        for cause, job, fault in [("few-channels", "dgx-h100", "--env NCCL_MAX_CTAS=5"),
                                  ("slow-link", "dgx-a100 --set nodes=2", "--set nic_speed=100Gb/s"),
                                  ("no-nvls", "dgx-b200 --set nodes=3", "--env NCCL_NVLS_ENABLE=0")]:
            with self.subTest(cause=cause):
                answer = self.check(*job.split(), self.log(f"{job} {fault}", sweep="-b64K -e8G", noise=0.02))
                self.assertEqual(answer["causes"][0]["cause"], cause)

    def test_a_delay_is_found_from_a_sweep_of_large_sizes(self) -> None:
        best = self.check("dgx-h100", self.log("dgx-h100 --set kernel_time=500us", noise=0, sweep="-b16M -e1G"))
        self.assertEqual(best["causes"][0]["cause"], "high-latency")
        self.assertLess(best["causes"][0]["misfit"], 0.02)

    def test_a_node_grows_from_a_pipe_and_with_no_silent_guess(self) -> None:
        matrix = "GPU0 GPU1 NIC0\nGPU0 X NV18 PIX\nGPU1 NV18 X PIX\nNIC0 PIX PIX X\n"
        node = [self.write("node.txt", matrix), "--set=gpu=h100"]
        log = self.log(f"{TWO_NODES} --set gpus_per_node=2 --set nics=1 --set nic_speed=100Gb/s")
        refusal = self.call("check", *node, log)
        self.assertEqual(refusal.returncode, 2)
        self.assertIn("--set nic_speed=", refusal.stderr)
        done = self.call("check", "/dev/stdin", log, "--set=gpu=h100", "--set=nic_speed=100Gb/s", input=matrix)
        self.assertEqual(done.returncode, 0)
        self.assertEqual([done.stderr.count(f"--set {key}=") for key in ("fabric", "pcie_speed")], [1, 1])

    def test_what_the_log_lacks_is_asked_for(self) -> None:
        answer = self.check("dgx-h100", self.rows_only(TWO_NODES))
        self.assertEqual((answer["verdict"], answer["topology"]["ranks"]), ("normal", 16))
        self.assertIn("--launch", " ".join(answer["notes"]))
        self.assert_refused(["check", "dgx-h100", self.rows_only("dgx-h100 --collective all-gather")],
                            "--collective all-gather or all-to-all")
        self.assertEqual(self.check("dgx-h100", "rows.log", "--collective=all-gather")["verdict"], "normal")

    def test_contradictions_are_refused(self) -> None:
        self.assert_refused(["check", "dgx-h100", EXAMPLE, "--set=nodes=4"], "contradicts --set nodes=4")
        self.assert_refused(["check", "dgx-h100", EXAMPLE, "--collective=reduce"], "this is all-reduce")
        self.assert_refused(["check", "dgx-h100", EXAMPLE, "--ranks=0-3"], "16 ranks")
        self.assert_refused(["check", "gb200-nvl72", EXAMPLE], "8 ranks on a host")
        self.assert_refused(["check", "ascend-910b", EXAMPLE], "run of nccl")
        text = (self.folder / self.log("dgx-h100")).read_text().replace("simulated", "NVIDIA H100 80GB HBM3")
        self.assert_refused(["check", "dgx-a100", self.write("run.log", text)], "NVIDIA H100")

    def test_the_example_lacks_nics(self) -> None:
        done = self.call("check", "dgx-h100", EXAMPLE)
        self.assertEqual(done.returncode, 1)
        self.assertIn("1. fewer-nics", done.stdout)


class Calibrate(LogTest):
    SITE = "--set kernel_time=9us --set nvlink_efficiency=0.65"

    def test_the_file_predicts_other_collectives_and_node_counts(self) -> None:
        logs = [self.log(f"dgx-a100 {self.SITE} --set gpus_per_node={gpus}", f"{gpus}.log", 0.01) for gpus in (2, 8)]
        answer = self.answer("calibrate", "dgx-a100", *logs, "--output=site.yaml", "--set=nic_speed=400Gb/s")
        self.assertLess(answer["error_after"], answer["error_before"] / 4)
        constants = {constant["name"]: constant for constant in answer["constants"]}
        self.assertEqual(constants["kernel_time"]["evidence"], "fixed")
        self.assertEqual(constants["nic_efficiency"]["evidence"], "unseen")
        self.assertEqual(constants["nic_efficiency"]["after"], constants["nic_efficiency"]["before"])
        for job in ("--collective=all-gather --size=1G", "--set=nodes=2 --size=1K"):
            truth = self.time_us("run", "dgx-a100", "--set=nic_speed=400Gb/s", *self.SITE.split(), *job.split())
            self.assertAlmostEqual(self.time_us("run", "site.yaml", *job.split()) / truth, 1, delta=0.05)

    def test_a_file_is_extended_from_another_folder_and_never_overwritten(self) -> None:
        self.write("mine.yaml", "extends: dgx-h100\n")
        (self.folder / "out").mkdir()
        words = ["calibrate", "mine.yaml", self.log("dgx-h100"), "--constant=kernel_time"]
        self.output(*words, "--output=out/site.yaml")
        self.assertEqual(self.answer("topology", "out/site.yaml", "--set=nodes=3")["topology"]["ranks"], 24)
        self.assert_refused([*words, "--output=mine.yaml"], "one of the inputs")

    def test_a_constant_that_can_not_be_fitted_is_refused(self) -> None:
        self.assert_refused(["calibrate", "dgx-h100", EXAMPLE, "--constant=hccl_start_time"], "another library's")

    def test_what_can_not_be_extended_is_written_out(self) -> None:
        done = self.call("calibrate", "dgx-h100", self.log(TWO_NODES), "--degrade=node1/nic0=0.9",
                         "--constant=kernel_time", "--output=site.yaml")
        self.assertIn("lists every link", done.stderr)
        self.assertEqual(self.check("site.yaml", "run.log")["verdict"], "normal")


if __name__ == "__main__":
    unittest.main()
