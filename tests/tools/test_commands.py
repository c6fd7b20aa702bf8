"""What each command answers."""
import csv
import json
import unittest

from program import TRAFFIC, TWO_LEAVES, ProgramTest, one_switch

MIB = 2**20
BYTES_PER_US = 50e3


class Run(ProgramTest):
    def sizes(self, *words: str) -> list[int]:
        return [result["bytes"] for result in self.answer("run", *one_switch(2), *words)["results"]]

    def test_ring_matches_its_formula(self) -> None:
        answer = self.answer("run", *one_switch(8), "--algorithm", "ring", "--size", "8M", "--exact")
        self.assertEqual((answer["schema"], answer["topology"]), (1, {"name": "fat-tree", "ranks": 8}))
        [result] = answer["results"]
        self.assertEqual([result[key] for key in ("collective", "algorithm", "bytes", "transfers")],
                         ["all-reduce", "ring", 8 * MIB, 8 * 14])
        self.assertIsInstance(result["bytes"], int)
        time = 14 * (2 + MIB / BYTES_PER_US)
        self.assert_close(result["time_us"], time)
        self.assert_close(result["algbw_GBps"], 8 * MIB / time / 1e3)
        self.assert_close(result["busbw_GBps"], 14 * MIB / time / 1e3)

    def test_collective_and_channels_reach_the_simulation(self) -> None:
        [result] = self.answer("run", *one_switch(4), "--collective", "all-to-all", "--algorithm", "direct",
                               "--channels", "2", "--size", "4M")["results"]
        self.assert_close(result["time_us"], 2 + 3 * MIB / BYTES_PER_US)
        self.assertEqual(result["transfers"], 2 * 4 * 3)

    def test_options_that_mean_nothing_get_a_warning(self) -> None:
        for words, warning in [("ring -r 1", "-r has no effect, as all-reduce has no root"),
                               ("ring -d half", "-d has no effect, as the library is ideal"),
                               ("dgx-h100 --collective all-gather -o max", "as all-gather reduces nothing")]:
            done = self.call("run", *words.split(), "--size=1K")
            self.assertEqual(done.returncode, 0)
            self.assertIn(warning, done.stderr)
        self.output("run", "dgx-h100", "-d", "half", "-o", "max", "--size=1K")

    def test_a_rank_joins_only_once(self) -> None:
        self.assert_refused(["run", "dgx-h100", "--late=1=5us", "--late=gpu1=9us"], "both say when rank 1 joins")

    def test_a_page_reads_a_pipe_once(self) -> None:
        with open(TWO_LEAVES) as topology:
            done = self.call("run", "/dev/stdin", "--size=1K", "--format=html", input=topology.read())
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertIn('"films":[{', done.stdout)

    def test_sizes(self) -> None:
        self.assertEqual(self.sizes(), [2**power for power in range(10, 31)])
        self.assertEqual(self.sizes("--size", "1M,1, 2kib", "--size", "1M"), [MIB, 1, 2048, MIB])
        self.assertEqual(self.sizes("-b", "8", "-e", "1K", "-f", "4"), [8, 32, 128, 512])
        self.assertEqual(self.sizes("-b1K", "-e3K", "-i1K"), [1024, 2048, 3072])
        self.assertEqual(self.sizes("-b", "2G"), [2**31])
        self.assertEqual(self.sizes("-e", "100"), [100])

    def test_faults(self) -> None:
        ring = ["run", *one_switch(4), "--algorithm", "ring", "--size", "12M"]
        self.assert_close(self.time_us(*ring, "--degrade", "leaf0=0.5"), 6 * (2 + 2 * 3 * MIB / BYTES_PER_US))
        self.assert_close(self.time_us(*ring, "--cut", "1"), 4 * (2 + 4 * MIB / BYTES_PER_US))
        self.assertEqual(self.answer(*ring, "--cut", "1", "--cut", "2")["topology"]["ranks"], 2)

    def test_one_rank_takes_no_time(self) -> None:
        [result] = self.answer("run", *one_switch(1), "--size", "1M")["results"]
        self.assertEqual([result["time_us"], result["algbw_GBps"], result["busbw_GBps"]], [0, 0, 0])

    def test_all_formats_agree(self) -> None:
        words = ["run", TWO_LEAVES, "--size", "1K,1G"]
        times = [result["time_us"] for result in self.answer(*words)["results"]]
        rows = csv.DictReader(self.output(*words, "--format", "csv").splitlines())
        self.assertEqual([float(row["time_us"]) for row in rows], times)
        lines = [line.split() for line in self.output(*words).splitlines() if not line.startswith("#")]
        self.assertEqual([line[2] for line in lines], [f"{time:.2f}" for time in times])

    def test_the_seed_decides_random_routes(self) -> None:
        words = ["run", "fat-tree", "--set=leaves=2", "--set=routing=ecmp", "--collective=all-to-all", "--size=1G"]
        first, second = ([self.output(*words, f"--seed={seed}") for seed in range(4)] for _ in range(2))
        self.assertEqual(first, second)
        self.assertGreater(len(set(first)), 1)


class Replay(ProgramTest):
    def test_the_example(self) -> None:
        shared_trunk = 2 + 4 + 2 * 64 * MIB / BYTES_PER_US
        local, reply = 2 + 2 + 16 * MIB / BYTES_PER_US, 2 + 4 + MIB / BYTES_PER_US
        [result] = self.answer("replay", TWO_LEAVES, TRAFFIC)["results"]
        self.assert_close(result["time_us"], shared_trunk + local + reply)
        self.assertEqual((result["bytes"], result["transfers"]), (145 * MIB, 4))

    def test_a_column_that_is_ignored_gets_a_warning(self) -> None:
        (self.folder / "t.csv").write_text("id,src,dst,bytes,after,start\na,0,1,1,,5us\n")
        done = self.call("replay", TWO_LEAVES, "t.csv")
        self.assertEqual(done.returncode, 0)
        self.assertIn("warning: t.csv:1: column 'start' is ignored", done.stderr)
        self.assertNotIn("ignored", done.stdout)


class Topology(ProgramTest):
    TREE = ["fat-tree", "--set=leaves=3", "--set=ranks_per_leaf=4", "--set=spines=2"]

    def test_counts(self) -> None:
        expected = {"name": "fat-tree", "ranks": 12, "nics": 0, "switches": 3 + 2, "links": 12 + 3 * 2}
        topology = self.answer("topology", *self.TREE)["topology"]
        self.assertEqual({key: topology[key] for key in expected}, expected)
        [row] = csv.DictReader(self.output("topology", *self.TREE, "--format=csv").splitlines())
        self.assertEqual([row[key] for key in expected], [str(value) for value in expected.values()])
        summary = self.output("topology", *self.TREE, "--cut=leaf0:spine1")
        self.assertRegex(summary, r"(?s)links +17\n.*cut: leaf0:spine1")

    def test_yaml_loads_back_with_its_faults(self) -> None:
        broken = [*self.TREE, "--cut=leaf0:spine1", "--degrade=leaf1=0.25"]
        self.output("topology", *broken, "--format=yaml", "--output=copy.yaml")
        self.assertEqual(self.answer("run", "copy.yaml", "--size=1M"), self.answer("run", *broken, "--size=1M"))

    def test_dot_has_an_edge_for_each_link(self) -> None:
        self.assertEqual(self.output("topology", *self.TREE, "--format=dot").count(" -- "), 18)


class List(ProgramTest):
    def test_everything_listed_runs(self) -> None:
        listing = self.answer("list")
        self.assertIn("superpod-h100", [scenario["name"] for scenario in listing["scenarios"]])
        self.assertEqual({algorithm["collective"] for algorithm in listing["algorithms"]}, set(listing["collectives"]))
        for scenario in listing["scenarios"]:
            # A library may warn, as HCCL does on a cut mesh.
            done = self.call("run", scenario["name"], "--size=1K", "--format=json")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertGreater(json.loads(done.stdout)["results"][0]["time_us"], 0)
        machines = [["dgx-h100", "--set=nodes=2", "--set=sharp=true"], ["dgx-h100"], ["torus"], ["full-mesh"]]
        ran = {(collective, result["algorithm"]) for collective in listing["collectives"] for machine in machines
               for result in self.answer("compare", *machine, "--size=1K", "--library=ideal",
                                         "--collective", collective)["results"]
               if result["time_us"] > 0}
        self.assertEqual(ran, {(algorithm["collective"], algorithm["name"]) for algorithm in listing["algorithms"]})

    def test_table_and_csv_name_the_same_things(self) -> None:
        rows, table = list(csv.DictReader(self.output("list", "--format=csv").splitlines())), self.output("list")
        self.assertEqual({row["kind"] for row in rows},
                         {"scenario", "parameter", "collective", "algorithm", "constant", "workload", "gpu_figure"})
        self.assertEqual([row["name"] for row in rows if row["name"] not in table], [])


if __name__ == "__main__":
    unittest.main()
