"""synthesize, and the algorithm `synthesized`."""
import json
import unittest
import xml.etree.ElementTree as xml
from collections import Counter

from program import ProgramTest, one_switch

CUT_MESH = ["full-mesh", "--cut=2:6"]
COLLECTIVES = ["all-reduce", "all-gather", "reduce-scatter", "broadcast", "reduce", "all-to-all"]


class Synthesize(ProgramTest):
    def test_the_file_verifies_and_takes_the_time_reported(self) -> None:
        for collective in COLLECTIVES:
            with self.subTest(collective):
                machine = [*CUT_MESH, "--ranks=6,2,3,5,7", "--degrade=3:5=0.5"]
                root = ["--root=1"] if collective in ("broadcast", "reduce") else []
                made = self.answer("synthesize", *machine, f"--collective={collective}", *root, "--size=16M",
                                   "--output=best.json")
                self.output("verify", *machine, "--schedule=best.json")
                time = self.time_us("run", *machine, "--schedule=best.json", "--size=16M")
                self.assert_close(time, made["results"][0]["time_us"])
                self.assert_close(time, made["file"]["time_us"])

    def test_the_report_gives_the_time_at_which_the_xml_reads_back(self) -> None:
        machine = ["full-mesh", "--set=ranks=4", "--cut=0:1", "--size=64M"]
        made = json.loads(self.call("synthesize", *machine, "--output=best.xml", "--format=json").stdout)
        time = self.time_us("run", *machine, "--schedule=best.xml")
        self.assert_close(made["file"]["read_back_us"], time)
        self.assertIn(f"gives it {time:.2f} us", self.call("synthesize", *machine, "--output=best.xml").stdout)

    def test_a_librarys_latency_does_not_lure_the_xml_from_the_bound(self) -> None:
        done = self.call("synthesize", "dgx-a100", "--set=nodes=2", "--size=256M", "--output=best.xml", "--format=json")
        self.assertLessEqual(json.loads(done.stdout)["file"]["busiest_link_over_bound"], 0.03)

    def test_xml_uses_links_that_exist_and_loads_them_within_three_percent_of_the_bound(self) -> None:
        done = self.call("synthesize", *CUT_MESH, "--size=64M,1G", "--output=best.xml", "--format=json")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.output("verify", *CUT_MESH, "--schedule=best.xml")
        algo = xml.parse(self.folder / "best.xml").getroot()
        chunks = int(algo.attrib["nchunksperloop"])
        self.assertEqual(chunks.bit_count(), 1)
        self.assertEqual(int(algo.attrib["minBytes"]), 64 << 20)

        sent: Counter[tuple[str, str]] = Counter()
        for gpu in algo:
            for block in gpu:
                sent[gpu.attrib["id"], block.attrib["send"]] += sum(
                    int(step.attrib["cnt"]) for step in block if step.attrib["type"].endswith("s"))
        self.assertEqual(sent["2", "6"] + sent["6", "2"], 0)
        over_bound = max(sent.values()) / chunks / (14 / 54) - 1
        self.assertLess(over_bound, 0.03)
        self.assertAlmostEqual(json.loads(done.stdout)["file"]["busiest_link_over_bound"], over_bound)

    def test_it_wins_the_contest_under_either_library(self) -> None:
        for library in ("hccl", "ideal"):
            first, second = self.answer("compare", "ascend-910b-cut", "--score=1K,1M,1G",
                                        f"--library={library}")["scores"][:2]
            self.assertEqual(first["algorithm"], "synthesized")
            self.assertGreater(first["score_GBps"], second["score_GBps"])

    def test_run_explain_and_fastest_agree_with_it(self) -> None:
        words = [*CUT_MESH, "--size=32M"]
        time = self.time_us("synthesize", *words)
        self.assert_close(self.time_us("run", *words, "--algorithm=synthesized"), time)
        self.assert_close(self.time_us("run", *words, "--algorithm=fastest"), time)
        self.assert_close(self.time_us("explain", *words, "--algorithm=synthesized"), time)
        self.assertGreater(self.time_us("run", *words), time)

    def test_a_file_holds_the_best_that_needs_no_switch_to_add(self) -> None:
        made = self.answer("synthesize", "dgx-h100", "--library=ideal", "--size=1G", "--output=best.json")
        self.assertEqual(made["results"][0]["schedule"], "the built-in nvls")
        self.assert_close(self.time_us("run", "dgx-h100", "--library=ideal", "--size=1G", "--schedule=best.json"),
                          made["file"]["time_us"])

    def test_compare_tries_it_up_to_64_ranks(self) -> None:
        for ranks in (64, 65):
            results = self.answer("compare", *one_switch(ranks), "--collective=all-gather", "--size=1K")["results"]
            self.assertEqual(results[-1]["algorithm"] == "synthesized", ranks == 64)

    def test_refusals(self) -> None:
        self.assert_refused(["synthesize", *one_switch(1025)], "up to 1024 ranks")
        self.assert_refused(["synthesize", "full-mesh", "--collective=gather"], "all-reduce, all-gather")
        self.assert_refused(["run", "full-mesh", "--collective=gather", "--algorithm=synthesized"], "does not apply")
        self.assert_refused(["synthesize", "full-mesh", "--split=MOD:2", "--output=best.json"], "one group")


if __name__ == "__main__":
    unittest.main()
