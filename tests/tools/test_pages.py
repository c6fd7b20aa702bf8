"""--format perfetto, explain --steps, and what can be said of --format html without a browser."""
import json
import re
import unittest
from collections import defaultdict
from itertools import groupby
from typing import Any

from program import ROOT, TRAFFIC, TWO_LEAVES, ProgramTest, one_switch

RING = [*one_switch(4), "--algorithm=ring", "--size=4M"]
PIPELINE = ["plan", *one_switch(2), "llama-3.1-8b", "--set=tp=1", "--set=pp=2", "--set=seq_len=8192",
            "--set=global_batch=4", "--set=gpu_tflops=1000"]
STEP_US = 2 + 2**20 / 50e3


class Perfetto(ProgramTest):
    def events(self, phase: str, *words: str) -> list[Any]:
        trace = json.loads(self.output(*words, "--format=perfetto"))
        return [event for event in trace["traceEvents"] if event["ph"] == phase]

    def test_a_ring_is_six_rounds_of_four_transfers_with_one_critical_in_each(self) -> None:
        transfers = self.events("X", "run", *RING)
        self.assertEqual([round(one["ts"] / STEP_US, 6) for one in transfers], sorted(4 * list(range(6))))
        for one in transfers:
            self.assert_close(one["dur"], STEP_US)
            self.assertEqual(one["args"]["to"], (one["args"]["from"] + 1) % 4)
        self.assertEqual([round(one["ts"] / STEP_US) for one in transfers if one["args"]["critical"]], list(range(6)))

    def test_each_link_counts_its_flows(self) -> None:
        counts = defaultdict(list)
        for event in self.events("C", "run", *one_switch(4), "--collective=all-to-all", "--algorithm=direct"):
            counts[event["name"]].append(event["args"]["flows"])
        self.assertEqual(list(counts.values()), 8 * [[3, 0]])

    def test_there_is_one_event_a_transfer_and_the_last_ends_the_run(self) -> None:
        for words in (["run", "ascend-910b-cut", "--library=ideal", "--algorithm=direct", "--size=1M"],
                      ["explain", "dgx-h100", "--set=nodes=2", "--size=1M"],
                      ["run", "dgx-h100", "--library=ideal", "--algorithm=nvls", "--size=1M"],
                      ["replay", TWO_LEAVES, TRAFFIC]):
            with self.subTest(words=words):
                result = self.answer(*words)["results"][0]
                transfers = self.events("X", *words)
                self.assertEqual(len(transfers), result["transfers"])
                self.assert_close(max(one["ts"] + one["dur"] for one in transfers), result["time_us"])
                free_at: dict[tuple[int, int], float] = defaultdict(float)
                for one in sorted(transfers, key=lambda event: float(event["ts"])):
                    self.assertGreater(one["ts"] + 1e-6, free_at[one["pid"], one["tid"]])
                    free_at[one["pid"], one["tid"]] = one["ts"] + one["dur"]

    def test_what_has_no_whole_trace_is_refused(self) -> None:
        self.assert_refused(["run", *one_switch(1024), "--algorithm=ring", "--size=1G", "--format=perfetto"], "html")
        self.assert_refused(["run", "ring", "--vary=ranks=2,4", "--size=1K", "--format=perfetto"], "sweep")

    def assert_critical_path_fills(self, tasks: list[Any], time_us: float) -> None:
        # A call that several ranks make is in the process of each.
        chain = {(one["ts"], one["dur"]) for one in tasks if one["args"]["critical"]}
        self.assertAlmostEqual(sum(duration for _, duration in chain), time_us, delta=1e-6 * time_us)
        self.assertAlmostEqual(max(one["ts"] + one["dur"] for one in tasks), time_us, delta=1e-6 * time_us)

    def test_a_pipeline_runs_one_forward_and_one_backward_pass_by_turns(self) -> None:
        tasks = self.events("X", *PIPELINE)
        self.assert_critical_path_fills(tasks, 1e6 * self.answer(*PIPELINE)["results"][0]["step_s"])
        for stage, order in enumerate(["f0 f1 b0 f2 b1 f3 b2 b3", "f0 b0 f1 b1 f2 b2 f3 b3"], start=1):
            names = [one["name"] for one in tasks if one["pid"] == stage and "micro-batch" in one["name"]]
            self.assertEqual([name[0] + name[-1] for name, _ in groupby(names)], order.split())
        # Each of the four goes up and comes down, as 8,192 tokens of 4,096 features in bf16.
        self.assertEqual([one["name"] for one in tasks if "send" in one["name"]], 8 * ["send of 64 MiB"])

    def test_a_long_step_says_that_it_is_shortened(self) -> None:
        labels = json.dumps(self.events("M", *PIPELINE, "--set=global_batch=2048"))
        self.assertIn("8 micro-batches in place of 2048", labels)

    def test_a_trace_has_an_event_for_each_call(self) -> None:
        words = ["replay", "dgx-h100", str(ROOT / "examples" / "simai-workload.txt"), "--set=nodes=4"]
        # It warns that one rank stands for all.
        answer, trace = (json.loads(self.call(*words, f"--format={name}").stdout) for name in ("json", "perfetto"))
        result, tasks = answer["results"][0], [one for one in trace["traceEvents"] if one["ph"] == "X"]
        self.assertEqual(sum(one["name"] != "compute" for one in tasks), result["transfers"])
        self.assert_critical_path_fills(tasks, result["time_us"])


class Steps(ProgramTest):
    def test_a_ring_gains_a_term_in_each_step_and_then_spreads_the_sums(self) -> None:
        tables = re.split(r"Step \d+, to", self.output("explain", *RING, "--steps"))
        rows = [re.findall(r"^  rank \d +(.*)$", table, re.MULTILINE) for table in tables]
        self.assertEqual([row.split() for row in rows[0]], [4 * [str(rank)] for rank in range(4)])
        self.assertEqual(["".join(table).count("0-3*") for table in rows], [0, 0, 0, 4, 8, 12, 16])
        self.assertEqual(["added" in table for table in tables[1:]], 3 * [True] + 3 * [False])

    def test_data_that_comes_early_does_not_land_before_the_slot_is_sent(self) -> None:
        text = self.output("explain", "full-mesh", "--set=ranks=4", "--algorithm=recursive-doubling", "--size=1M",
                           "--degrade=0:1=0.1", "--steps")
        # Ranks 2 and 3 run ahead. Rank 0 must not show their sum before it has rank 1's.
        self.assertEqual(set(re.findall(r"^  rank 0 +(\S+)$", text, re.MULTILINE)), {"0", "0-3*"})

    def test_slots_of_different_channels_are_told_apart(self) -> None:
        text = self.output("explain", "ring", "--set=ranks=2", "--algorithm=ring", "--channels=2", "--steps")
        self.assertRegex(text, r"chan 0 +chan 0 +chan 1 +chan 1\n +slot 0 +slot 1 +slot 0 +slot 1\n")

    def test_it_is_text_only(self) -> None:
        self.assert_refused(["explain", *RING, "--steps", "--format=json"], "--steps")


class Html(ProgramTest):
    def data(self, *words: str) -> Any:
        return json.loads(re.findall(r'id="data">(.*?)</script>', self.call(*words, "--format=html").stdout)[0])

    def test_a_steps_links_are_as_busy_as_its_sends_make_them(self) -> None:
        data = self.data(*PIPELINE)
        for use in data["job"]["use"]:
            self.assertAlmostEqual(use, 4 * 2**26 / 50e9 / data["answer"]["results"][0]["step_s"], delta=1e-4)

    def test_bytes_that_a_fault_reroutes_count_on_the_links_that_they_cross(self) -> None:
        (self.folder / "one.csv").write_text("id,src,dst,bytes\na,0,1,100000000\n")
        data = self.data("replay", "fat-tree", "one.csv", "--set=leaves=2", "--set=ranks_per_leaf=1", "--set=spines=2",
                         "--set=latency=0", "--cut=spine1@0.5ms")
        # A quarter of its 2 ms goes over one spine, and the rest over the other.
        self.assertEqual(sorted(round(use, 2) for use in data["load"]["use"] if use), [0.25, 0.25, 0.75, 0.75, 1, 1])

    def test_a_sweep_shows_the_design_that_it_leads_with(self) -> None:
        data = self.data("run", "ring", "--algorithm=ring", "--vary=ranks=5,3,4", "--size=1K,1M")
        self.assertEqual(data["leader"]["bytes"], 2**20)
        self.assertEqual((len(data["atlas"]["items"]), data["films"][0]["ranks"]), (3, 3))

    def test_it_stays_under_10_mib(self) -> None:
        for words in (["run", "dgx-h100", "--set=nodes=2048", "--library=ideal", "--algorithm=ring", "--size=1G"],
                      ["run", "full-mesh", "--set=ranks=300", "--algorithm=direct", "--size=1G"],
                      ["run", "ring", "--algorithm=ring", "-b1", "-e9000", "-i1"],
                      [*PIPELINE, "--set=global_batch=12000", "--exact"]):
            with self.subTest(words=words):
                self.assertLess(len(self.output(*words, "--format=html").encode()), 10 * 2**20)

    def test_synthesize_writes_a_page_or_a_schedule_by_the_name_of_the_file(self) -> None:
        words = ["synthesize", "ring", "--size=1M", "--format=html", "--output"]
        self.assertEqual(self.output(*words, "page.html"), "")
        self.assertTrue((self.folder / "page.html").read_text().startswith("<!doctype html>"))
        self.assertTrue(self.output(*words, "best.json").startswith("<!doctype html>"))
        self.output("verify", "ring", "--schedule=best.json")

    def test_check_keeps_its_exit_status_and_warns_no_more_than_for_a_table(self) -> None:
        for words in (["check", "dgx-h100", str(ROOT / "examples" / "simulated-all-reduce.log")],
                      ["run", "ring", "--size=1K", "--env=NCCL_ALGO=Ring"]):
            table, page = self.call(*words), self.call(*words, "--format=html")
            self.assertEqual((page.returncode, page.stderr), (table.returncode, table.stderr))


if __name__ == "__main__":
    unittest.main()
