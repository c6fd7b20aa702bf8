"""Choosing ranks, and what `compare` and `explain` answer."""
import csv
import unittest

from program import ROOT, TRAFFIC, TWO_LEAVES, ProgramTest, one_switch

MIB = 2**20
BYTES_PER_US = 50e3
# Four ranks a leaf share one uplink, and links have no latency.
THIN_TREE = ["fat-tree", "--set=leaves=2", "--set=ranks_per_leaf=4", "--set=spines=1", "--set=bandwidth=50GB/s",
             "--set=latency=0"]


class Ranks(ProgramTest):
    RING = ["run", *THIN_TREE, "--algorithm=ring", "--size=8M"]

    def test_an_order_that_ignores_the_graph_puts_four_flows_on_each_uplink(self) -> None:
        packed = 14 * MIB / BYTES_PER_US
        (self.folder / "order.txt").write_bytes(b"\xef\xbb\xbfRank\r\n0\r\n4\r\n\r\n1, 5\r\n2 6 3 7")
        self.assert_close(self.time_us(*self.RING), packed)
        for order in ("--placement=spread", "--placement=order.txt", "--ranks=0,4,1,5,2,6,3,7"):
            self.assert_close(self.time_us(*self.RING, order), 4 * packed)

    def test_groups_run_at_once(self) -> None:
        answer = self.answer(*self.RING, "--ranks=0-2,4-6", "--split", "MOD 3")
        [result] = answer["results"]
        self.assertEqual((answer["topology"]["ranks"], result["ranks"], result["groups"]), (8, 6, 3))
        self.assert_close(result["time_us"], 3 * 8 * MIB / BYTES_PER_US)

    def test_the_root_is_a_position(self) -> None:
        scatter = ["run", *one_switch(4), "--collective=scatter", "--algorithm=direct", "--size=3M", "--ranks=1-3",
                   "--degrade=3=0.25"]
        self.assert_close(self.time_us(*scatter), 2 + 4 * MIB / BYTES_PER_US)
        self.assert_close(self.time_us(*scatter, "-r", "2"), 2 + 8 * MIB / BYTES_PER_US)

    def test_a_matrix_runs_at_its_own_size_or_is_scaled(self) -> None:
        (self.folder / "m.csv").write_text("0,0,1M\n0,0,2M\n0,0,0\n")
        words = ["run", *one_switch(3), "--matrix=m.csv", "--algorithm=direct"]
        [result] = self.answer(*words)["results"]
        self.assertEqual((result["collective"], result["bytes"]), ("all-to-all", 2 * MIB))
        self.assert_close(result["time_us"], 2 + 3 * MIB / BYTES_PER_US)
        self.assert_close(self.time_us(*words, "--size=8M"), 2 + 12 * MIB / BYTES_PER_US)

    def test_a_barrier_runs_once(self) -> None:
        for command in ("run", "explain"):
            [result] = self.answer(command, *one_switch(4), "--collective=barrier")["results"]
            self.assertEqual(result["bytes"], 0)
            self.assertGreaterEqual(result["time_us"], 2)

    def test_refusals(self) -> None:
        (self.folder / "order.txt").write_text("rank\n0\n1\n9\n")
        (self.folder / "gap.txt").write_text("rank\nNaN\n1\n")
        (self.folder / "matrix.csv").symlink_to(ROOT / "examples" / "moe-dispatch.csv")
        for command in ("run", "compare", "explain"):
            for options, *parts in [
                ("--ranks 0-4", "--ranks", "0 to 3"),
                ("--ranks 1 --cut 1", "is cut"),
                ("--ranks 1,0 --placement random", "keep one"),
                ("--placement sprayed", "'sprayed'", "packed, spread, random"),
                ("--placement order.txt", "order.txt:4", "'9'"),
                ("--placement gap.txt", "gap.txt:2", "'NaN'"),
                ("--split MOD", "--split", "MOD:8"),
                ("--split DIV:2 --collective reduce --root 2", "from 0 to 1"),
                ("--matrix matrix.csv", "matrix.csv", "8 ranks", "has 4"),
                ("--matrix matrix.csv --collective gather", "all-to-all"),
                ("--algorithm rung", "'rung'", "ring"),
            ]:
                self.assert_refused([command, TWO_LEAVES, *options.split()], *parts)
        self.assert_refused(["compare", TWO_LEAVES, "--score=1K", "--size=1M"], "--score")
        self.assert_refused(["compare", TWO_LEAVES, "--score=1K,lots"], "--score", "'lots'")


class Bounds(ProgramTest):
    def test_runs_and_replays_have_one(self) -> None:
        for words in (["run", TWO_LEAVES, "--size=1M"], ["replay", TWO_LEAVES, TRAFFIC]):
            [result] = self.answer(*words)["results"]
            self.assertTrue(0 < result["bound_us"] <= result["time_us"])
            self.assertEqual(self.output(*words).split()[-1], f"{100 * result['bound_us'] / result['time_us']:.1f}")


class Compare(ProgramTest):
    PAIR = ["compare", *one_switch(8), "--algorithm=ring,recursive-doubling"]

    @staticmethod
    def time_of(algorithm: str, size: int) -> float:
        return 14 * (2 + size / 8 / BYTES_PER_US) if algorithm == "ring" else 3 * (2 + size / BYTES_PER_US)

    def test_the_winner_changes_where_the_formulas_cross(self) -> None:
        # 28 + 1.75 Nβ = 6 + 3 Nβ at 880,000 bytes.
        self.assertEqual(self.answer(*self.PAIR)["winners"],
                         [{"algorithm": "recursive-doubling", "from_bytes": 1024, "to_bytes": MIB // 2},
                          {"algorithm": "ring", "from_bytes": MIB, "to_bytes": 1024 * MIB, "crossing_bytes": 880_000}])
        self.assertIn("ring overtakes recursive-doubling near 860 KiB.", self.output(*self.PAIR))
        self.assertNotIn("overtakes", self.output(*self.PAIR, "--size=1K,1G"))

    def test_a_result_for_each_algorithm_and_size(self) -> None:
        rows = list(csv.DictReader(self.output(*self.PAIR, "--size=1G,1K", "--format=csv").splitlines()))
        self.assertEqual([int(row["bytes"]) for row in rows], [2**30, 2**30, 1024, 1024])
        self.assertEqual([row["algorithm"] for row in rows if row["winner"] == "true"], ["ring", "recursive-doubling"])
        for row in rows:
            self.assert_close(float(row["time_us"]), self.time_of(row["algorithm"], int(row["bytes"])))

    def test_scores(self) -> None:
        scores = self.answer(*self.PAIR, "--score=1K,1M,1G")["scores"]
        self.assertEqual([score["algorithm"] for score in scores], ["ring", "recursive-doubling"])
        for score in scores:
            rates = [size / self.time_of(score["algorithm"], size) / 1e3 for size in (2**10, 2**20, 2**30)]
            self.assert_close(score["score_GBps"], sum(rates) / 3)

    def test_every_algorithm_runs_or_is_left_out_and_the_table_fits(self) -> None:
        words = ["compare", *one_switch(8), "--size=1K,1G"]
        answer, table = self.answer(*words), self.output(*words)
        self.assertEqual({entry["algorithm"] for entry in answer["results"] + answer["left_out"]},
                         {entry["name"] for entry in self.answer("list")["algorithms"]
                          if entry["collective"] == "all-reduce"})
        self.assertIn("nvls is left out: ", table)
        self.assertLessEqual(max(len(line) for line in table.splitlines() if not line.startswith("#")), 80)


class Explain(ProgramTest):
    def sentences(self, *words: str) -> str:
        return " ".join(self.output("explain", *words).split())

    def test_the_parts_and_the_formula_give_the_time(self) -> None:
        for result in self.answer("explain", "dgx-h100", "--set=nodes=2", "--size=4K,16M")["results"]:
            self.assert_close(sum(result[f"{part}_us"] for part in ("alpha", "beta", "gamma", "waiting")),
                              result["time_us"])
            f = result["formula"]
            per_byte = f["beta_us_per_byte"] / f["P"] + f["gamma_us_per_byte"]
            self.assert_close(f["s"] * f["alpha_us"] + f["N"] * per_byte, result["time_us"])

    def test_a_degraded_link_is_named_and_its_repair_is_simulated(self) -> None:
        words = [*THIN_TREE, "--algorithm=ring", "--degrade=leaf1:spine0=0.25"]
        [result] = self.answer("explain", *words)["results"]
        worst, best = result["bottleneck"][0], result["upgrades"][0]
        self.assertEqual((result["bytes"], {worst["from"], worst["to"]}), (2**30, {"leaf1", "spine0"}))
        self.assertEqual(best["change"], "repair-degraded")
        self.assert_close(best["time_us"], 14 / 8 * 2**30 / BYTES_PER_US)
        self.assertIn("degraded to 25%", self.sentences(*words))
        [row] = csv.DictReader(self.output("explain", *words, "--format=csv").splitlines())
        self.assertEqual((row["bottleneck_from"], row["best_upgrade"]), (worst["from"], best["text"]))

    def test_says_why_busbw_passes_the_wire_rate(self) -> None:
        two_nodes = ["dgx-h100", "--set=nodes=2", "--library=ideal"]
        self.assertRegex(self.sentences(*two_nodes, "--algorithm=ring", "--channels=8"),
                         "uses 8 NICs at once, which carry [0-9.]+ GB/s in all, on average")
        self.assertIn("stays on faster links", self.sentences(*two_nodes, "--algorithm=hierarchical"))
        self.assertIn("the switches copy and sum", self.sentences("dgx-h100", "--algorithm=nvls"))

    def test_one_rank(self) -> None:
        self.assertIn("takes no time", self.sentences(*one_switch(1)))


if __name__ == "__main__":
    unittest.main()
