"""Splits, given orders and faults."""
import unittest

from program import ProgramTest, one_switch

IDEAL = "--library=ideal"
GIB = 2**30


class Splits(ProgramTest):
    def test_a_group_gets_no_help_from_the_others(self) -> None:
        ring = ["run", IDEAL, "--size=1G", "--algorithm=ring"]
        for scenario, split, group in [("ascend-910b-cut", "DIV:2", "0,1"), ("dgx1-v100", "MOD:5", "0,5")]:
            alone = self.time_us(*ring, scenario, f"--ranks={group}")
            together = self.time_us(*ring, scenario, f"--split={split}")
            self.assertGreaterEqual(together, alone * (1 - 1e-9))
        self.assert_close(self.time_us(*ring, "ascend-910b-cut", "--split=DIV:2"),
                          max(self.time_us(*ring, "ascend-910b-cut", f"--ranks={pair}") for pair in ("0,1", "2,3")))

    def test_a_group_must_hang_together_by_itself(self) -> None:
        self.assert_refused(["run", "ring", IDEAL, "--split=MOD:2"], "can't reach")

    def bound_us(self, *words: str) -> float:
        answer = self.answer("run", "dgx-h100", IDEAL, "--size=1G", "--algorithm=ring", *words)
        return float(answer["results"][0]["bound_us"])

    def test_the_bound_takes_each_group_by_itself(self) -> None:
        self.assert_close(self.bound_us("--set=nodes=4", "--split=MOD:8"),
                          self.bound_us("--set=nodes=4", "--ranks=0,8,16,24"))

    def test_the_group_with_a_fault_is_bounded_however_many_there_are(self) -> None:
        for nodes in (4, 200):
            last = 8 * nodes - 1
            words = [f"--set=nodes={nodes}", f"--degrade={last}=0.01"]
            self.assert_close(self.bound_us(*words, "--split=DIV:2"),
                              self.bound_us(*words, f"--ranks={last - 1},{last}"))


class Disturbances(ProgramTest):
    def test_a_librarys_traffic_is_relayed_round_a_link_that_fails_in_the_run(self) -> None:
        for collective in ("all-reduce", "all-to-all"):
            words = ["run", "dgx1-v100", "--library=nccl", "--size=64M", f"--collective={collective}"]
            early, late = (self.time_us(*words, f"--cut=0:3@{time}") for time in ("50us", "1s"))
            self.assert_close(late, self.time_us(*words))
            self.assertGreater(early, late)

    def test_a_second_jitter_of_one_kind_is_refused(self) -> None:
        self.output("run", "ring", "--size=1K", "--jitter=1us", "--jitter=5%")
        self.assert_refused(["run", "ring", "--jitter=1us", "--jitter=2us"], "--jitter", "one time")


class Orders(ProgramTest):
    def test_two_levels_follow_a_given_order(self) -> None:
        # Dealt round two leaves, each "node" has two ranks on either side, so 4 × 2 blocks cross an uplink in its step.
        # Packed, only the rails cross, with 4 blocks. No link has latency.
        words = ["run", "fat-tree", IDEAL, "--set=leaves=2", "--set=ranks_per_leaf=4", "--set=spines=1",
                 "--set=bandwidth=50GB/s", "--set=latency=0", "--size=1G"]
        block_us = GIB / 8 / 50e3
        gather = [*words, "--collective=all-gather", "--algorithm=hierarchical"]
        self.assert_close(self.time_us(*gather), (4 + 3 * 2) * block_us)
        self.assert_close(self.time_us(*gather, "--placement=spread"), (1 + 4 * 2 * 2) * block_us)
        for choice in (["--algorithm=hierarchical"], ["--collective=all-to-all", "--algorithm=two-level"]):
            dgx = ["run", "dgx-h100", IDEAL, "--set=nodes=4", "--size=1G", *choice]
            self.assertGreater(self.time_us(*dgx, "--placement=random"), 1.5 * self.time_us(*dgx))

    def test_switches_sum_in_the_real_nodes_whatever_the_order(self) -> None:
        words = ["run", "dgx-h100", IDEAL, "--set=nodes=2", "--set=sharp=true", "--size=1G"]
        for algorithm in ("--algorithm=nvls-tree", "--algorithm=collnet"):
            self.assert_close(self.time_us(*words, algorithm, "--placement=spread"), self.time_us(*words, algorithm))


class Faults(ProgramTest):
    def test_multi_ring_takes_fewer_rings(self) -> None:
        for machine, rings in [("dgx-h100 --cut=node0/nic0", 7), ("dgx-h100 --cut=leaf0", 7), ("dgx-h100 --cut=3", 7),
                               ("ascend-910b-cut", 6)]:
            words = ["run", *machine.split(), IDEAL, "--set=nodes=2", "--size=1G"]
            self.assertLessEqual(self.time_us(*words, "--algorithm=multi-ring"),
                                 1.01 * self.time_us(*words, "--algorithm=ring", f"--channels={rings}"))

    def test_a_cut_leaves_the_root_the_same_rank(self) -> None:
        scatter = ["run", *one_switch(4), "--collective=scatter", "--algorithm=direct", "--size=3M", "--cut=0"]
        self.assert_close(self.time_us(*scatter, "--degrade=3=0.25", "--root=3"), 2 + 8 * 2**20 / 50e3)
        self.assert_close(self.time_us(*scatter), 2 + 2 * 2**20 / 50e3)
        self.assert_refused([*scatter, "--root=0"], "rank 0, is cut")

    def test_a_file_may_give_a_cut_link_as_a_pair(self) -> None:
        (self.folder / "pair.yaml").write_text("extends: full-mesh\ncut: [[0, 1]]\n")
        words = ["--algorithm=direct", "--size=1M"]
        self.assert_close(self.time_us("run", "pair.yaml", *words),
                          self.time_us("run", "full-mesh", "--cut=0:1", *words))


class Wording(ProgramTest):
    def sentences(self, *words: str) -> str:
        return " ".join(self.output("explain", IDEAL, *words).split())

    def test_a_fault_that_costs_little_is_not_blamed(self) -> None:
        words = ["dgx-h100", "--set=nodes=2", "--degrade=node0/nic0=0.5"]
        self.assertNotIn("held up", self.sentences(*words, "--size=1K"))
        self.assertIn("held up", self.sentences(*words, "--size=1G", "--algorithm=hierarchical"))

    def test_a_pipeline_that_fills_a_link_leads_with_that(self) -> None:
        self.assertIn("and its busiest link is full for",
                      self.sentences(*one_switch(8), "--algorithm=double-binary-tree"))

    def test_upgrades_keep_the_algorithm(self) -> None:
        [result] = self.answer("explain", "ascend-910b-cut", IDEAL)["results"]
        self.assertEqual({upgrade["algorithm"] for upgrade in result["upgrades"]}, {result["algorithm"]})

    def test_a_bound_gives_three_digits(self) -> None:
        (self.folder / "m.csv").write_text("0,0,1M\n0,0,7M\n0,0,0\n")
        self.assertIn("1.14 times the buffer", self.sentences(*one_switch(3), "--matrix=m.csv"))

    def test_refusals_say_what_would_do(self) -> None:
        self.assert_refused(["run", "ring", IDEAL, "--algorithm=best"], "auto, fastest, ring")
        self.assert_refused(["compare", "ring", IDEAL, "--collective=barrier", "--score=1K"], "--score", "barrier")


if __name__ == "__main__":
    unittest.main()
