"""`collsim faults`."""
import csv
import unittest

from program import ProgramTest

FABRIC = ["fat-tree", "--set=leaves=3", "--set=ranks_per_leaf=2", "--set=spines=2", "--collective=all-to-all",
          "--size=16M"]


class Failures(ProgramTest):
    def test_each_result_is_a_run_and_the_worst_is_first(self) -> None:
        usual = [*FABRIC, "--degrade=leaf1:spine0=0.5", "--late=2=5us"]
        answer = self.answer("faults", *usual)
        times = [result["time_us"] for result in answer["results"]]
        self.assertEqual(len(times), 2 + 3 * 2)  # The spines, and their links.
        self.assertEqual(times, sorted(times, reverse=True))
        for result in answer["results"]:
            cut = ":".join(result["failed"].values())
            self.assertEqual(result["time_us"], self.time_us("run", *usual, "--cut", cut))
        self.assertEqual([failure["ranks"] for failure in answer["stranding"]],
                         [[0, 1], [2, 3], [4, 5], [0], [1], [2], [3], [4], [5]])

    def test_a_rank_that_takes_no_part_is_not_stranded(self) -> None:
        answer = self.answer("faults", *FABRIC, "--ranks=0-3", "--cut=1")
        self.assertEqual(sorted(failure["option"] for failure in answer["stranding"]),
                         ["--cut 0:leaf0", "--cut 2:leaf1", "--cut 3:leaf1", "--cut leaf0", "--cut leaf1"])

    def test_csv_lists_all_and_the_table_groups_them(self) -> None:
        rows = list(csv.DictReader(self.output("faults", *FABRIC, "--format=csv").splitlines()))
        self.assertEqual([bool(row["time_us"]) for row in rows], [False] * 9 + [True] * 8)
        table = self.output("faults", *FABRIC)
        self.assertIn("9 of 17 failures would stop the collective", table)
        self.assertRegex(table, r"leaf0 +3 +strands 2 ranks")

    def test_every_failure_may_strand_a_rank(self) -> None:
        (self.folder / "pair.yaml").write_text(
            "name: pair\nranks: 2\nlinks: [{between: [0, 1], bandwidth: 50GB/s, latency: 1us}]\n")
        answer = self.answer("faults", "pair.yaml")
        self.assertEqual((answer["results"], len(answer["stranding"])), ([], 1))

    def test_too_many_failures_are_refused(self) -> None:
        self.assert_refused(["faults", "superpod-h100", "--set=nodes=3000"], "the limit is 250000")
        self.assert_refused(["faults", "superpod-h100", "--set=nodes=2048"], "must each be routed")
        # Under ecmp, those inside nodes are routed too.
        self.assert_refused(["faults", "superpod-h100", "--set=nodes=1024", "--set=routing=ecmp", "--size=1K"],
                            "must each be routed")


if __name__ == "__main__":
    unittest.main()
