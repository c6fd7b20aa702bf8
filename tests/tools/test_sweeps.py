"""--vary, prices, targets and resuming."""
import csv
import io
import json
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

from one_node_slurm import wait_until
from program import PROGRAM, ROOT, TWO_LEAVES, ProgramTest, one_switch

PRICES = f"--prices={ROOT / 'examples' / 'prices.yaml'}"
RING = ["--algorithm=ring", "--size=1M"]


class SweepTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.folder / "cache")))

    def results(self, *words: str) -> Any:
        return self.answer(*words)["results"]

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name


class Varying(SweepTest):
    def test_the_product_follows_the_formula_in_order(self) -> None:
        results = self.results("run", *one_switch(2), *RING, "--vary=ranks_per_leaf=4, 8,", "--vary",
                               "bandwidth=10GB/s,50GB/s")
        designs = [(ranks, rate) for ranks in (4, 8) for rate in (10, 50)]
        self.assertEqual([result["varied"] for result in results],
                         [{"ranks_per_leaf": ranks, "bandwidth": f"{rate}GB/s"} for ranks, rate in designs])
        for result, (ranks, rate) in zip(results, designs):
            self.assert_close(result["time_us"], 2 * (ranks - 1) * (2 + 2**20 / ranks / rate / 1e3))

    def test_each_result_is_that_of_the_command_alone(self) -> None:
        for command in ("run", "compare"):
            swept = self.results(command, "ring", "--size=1K,1M", "--vary=machine=dgx-a100,mi300x",
                                 "--vary=collective=all-gather,reduce")
            alone = [result for machine in ("dgx-a100", "mi300x") for collective in ("all-gather", "reduce")
                     for result in self.results(command, machine, "--size=1K,1M", f"--collective={collective}")]
            self.assertEqual([{key: got[key] for key in want} for got, want in zip(swept, alone, strict=True)], alone)

    def test_any_number_of_threads_gives_the_same_bytes(self) -> None:
        sweep = ["compare", "fat-tree", "--set=ranks_per_leaf=4", "--size=1M", "--vary=leaves=4,0,2,3", PRICES,
                 "--vary=routing=ecmp,adaptive"]
        for form in ("--format=table", "--format=json", "--format=csv"):
            self.assertEqual(self.output(*sweep, form), self.output(*sweep, form, "--threads=1"))

    def test_a_design_that_fails_is_a_row(self) -> None:
        sweep = ["run", "dgx-h100", "--size=1M", "--vary=nics==1+1,4"]
        failed, sound = self.results(*sweep)
        self.assertIn("=1+1", failed["error"])
        self.assertIsNone(sound["error"])
        self.assertRegex(self.output(*sweep), r"=1\+1  failed: .*nics")
        rows = list(csv.DictReader(io.StringIO(self.output(*sweep, "--format=csv"))))
        self.assertEqual([(row["varied_nics"], row["time_us"] != "", row["error"] != "") for row in rows],
                         [("'=1+1", False, True), ("4", True, False)])

    def test_a_key_that_only_some_machines_have(self) -> None:
        results = self.results("run", "ring", "--size=1M", "--vary=machine=ring,fat-tree", "--vary=leaves=2")
        self.assertEqual([result["error"] is None for result in results], [False, True])

    def test_machines_can_be_listed_in_place_of_one(self) -> None:
        more = [*RING, "--vary=nodes=1,2"]
        self.assertEqual(self.output("run", "dgx-a100,dgx-h100", *more),
                         self.output("run", "ring", "--vary=machine=dgx-a100,dgx-h100", *more))
        self.assertEqual(self.answer("run", "dgx-a100,dgx-h100", *RING)["designs"], 2)
        self.assertNotIn("designs", self.answer("run", self.write("a,b.yaml", "extends: ring"), *RING))
        self.assert_refused(["run", ",", *RING], "TOPOLOGY")

    def test_a_machine_is_labelled_by_its_name_unless_another_has_it(self) -> None:
        files = [self.write(f"{file}.yaml", f"extends: ring\nname: {name}")
                 for file, name in [("a", "offer"), ("b", "twin"), ("c", "twin")]]
        results = self.results("run", ",".join([*files, "gone.yaml"]), *RING, "--vary=ranks=2")
        self.assertEqual([result["label"] for result in results],
                         [f"{name}, ranks=2" for name in ("offer", "b.yaml", "c.yaml", "gone.yaml")])

    def test_roce_beside_infiniband_gets_a_note(self) -> None:
        sweep = ["run", "dgx-h100", "--set=nodes=2", *RING]
        self.assertIn("routing=ecmp", self.output(*sweep, "--vary=fabric=infiniband,roce"))
        self.assertEqual(self.answer(*sweep, "--set=fabric=roce", "--vary=nics=4,8")["notes"], [])

    def test_roce_that_has_ecmp_is_not_told_to_try_it(self) -> None:
        for routing in ("--set=routing=ecmp", "--vary=routing=destination,ecmp"):
            [note] = self.answer("run", "dgx-h100", "--set=nodes=2", *RING, "--vary=fabric=infiniband,roce",
                                 routing)["notes"]
            self.assertIn("congestion control", note)
            self.assertNotIn("ecmp", note)

    def test_bad_input_is_refused(self) -> None:
        many = ",".join(map(str, range(1, 301)))
        os.mkfifo(self.folder / "pipe")
        for options, *parts in [
            (f"--vary=nodes={many} --vary=nicz={many}", "unknown parameter 'nicz'", "nic_speed"),
            (f"--vary=nodes={many} --vary=nics={many} --vary=radix=32,64", "180000 designs", "100000"),
            ("--vary=nodes", "KEY=A,B,C"),
            ("--vary=nodes=1 --vary=NODES=2", "varied twice"),
            ("--vary=nodes=1,2 --size=big", "'big'"),
            ("--vary=nodes=1,2 --algorithm=rung", "'rung'"),
            ("--vary=machine=pipe", "save this pipe"),
            ("--target=days=3", "'days'", "busbw"),
            ("--target=time>3ms", "at most 3ms"),
            ("--slurm=go", "submit, script, merge"),
        ]:
            self.assert_refused(["run", "dgx-h100", *options.split()], *parts, timeout=20)


class Buying(SweepTest):
    def test_counts_are_those_of_the_reference_architecture(self) -> None:
        full, thin = self.results("run", "dgx-h100", "--set=nodes=128", "--ranks=0,8", "--size=1M", PRICES,
                                  "--vary=oversubscription=1:1,3:1")
        self.assertEqual((full["switches"], full["nics"], full["cables"]), (32 + 16, 1024, 2 * 1024))
        self.assertEqual(full["cost"], 128 * 250_000 + 1024 * 1_500 + 48 * 30_000 + 2048 * 1_000)
        # A third of 1,024 uplinks is 342 cables, for which 6 spines of 64 ports are enough.
        self.assertEqual((thin["switches"], thin["cables"]), (32 + 6, 1024 + 342))

    def test_the_front_and_the_cheapest(self) -> None:
        prices = self.write("prices.yaml", "cable: {100G: 1, 200G: 5, 400G: 3, 800G: 9}")
        sweep = ["run", *one_switch(4), *RING, "--vary=bandwidth=100Gb/s,200Gb/s,400Gb/s,800Gb/s,1600Gb/s",
                 f"--prices={prices}"]
        # The ring takes 12 us and 1.5 MiB over the bandwidth: 138, 75, 43, 28 and 20 us.
        results = self.results(*sweep, "--target=time=80us")
        self.assertEqual([(one["cost"], one["pareto"], one["meets_target"], one["cheapest"]) for one in results],
                         [(4, True, False, False), (20, False, True, False), (12, True, True, True),
                          (36, True, True, False), (None, False, True, False)])
        table = self.output(*sweep, "--target=time<=80us")
        self.assertIn("no cable of type 1600Gb/s", table)
        self.assertRegex(table, r"cheapest design[^.]*bandwidth=400Gb/s")
        missed = self.call(*sweep, "--target=time=1us")
        self.assertEqual(missed.returncode, 1)
        self.assertIn("no design has time at most 1us", missed.stdout)

    def test_a_gain_within_the_error_of_the_shortcuts_is_a_tie(self) -> None:
        prices = self.write("prices.yaml", "cable: {1000G: 1, 1001G: 1, 1002G: 2, 1100G: 3}")
        results = self.results("run", *one_switch(4), *RING, f"--prices={prices}",
                               "--vary=bandwidth=1000Gb/s,1001Gb/s,1002Gb/s,1100Gb/s")
        self.assertEqual([one["pareto"] for one in results], [True, True, False, True])

    def test_each_fabric_can_have_its_own_prices(self) -> None:
        prices = self.write("prices.yaml", "switch: {RoCE: 2, 400G roce: 3, infiniband 200 Gb/s: 5, 200G: 7, any: 11}")
        results = self.results("run", "dgx-h100", "--set=nodes=2", *RING, f"--prices={prices}",
                               "--vary=fabric=roce,infiniband,efa", "--vary=nic_speed=200Gb/s,400Gb/s")
        self.assertEqual([one["cost"] / one["switches"] for one in results], [2, 3, 5, 11, 7, 11])

    def test_a_file_has_the_price_of_the_machine_that_it_extends(self) -> None:
        files = [self.write(f"{name}.yaml", f"extends: {base}")
                 for name, base in [("near", "dgx-h100"), ("far", "near.yaml"), ("own", "dgx-h100"),
                                    ("heir", "own.yaml"), ("newer", "dgx-b200")]]
        prices = "--prices=" + self.write("prices.yaml", "node: {dgx-h100: 5, own: 7}")
        results = self.results("run", ",".join([*files, "dgx-b200"]), *RING, prices)
        # The scenario of the B200 extends that of the H100, and must not get its price.
        self.assertEqual([(one["cost"], one["priced_as"]) for one in results],
                         [(5, "dgx-h100"), (5, "dgx-h100"), (7, None), (7, "own"), (None, None), (None, None)])
        self.assertIn("price of dgx-h100 is taken for far", self.output("run", "far.yaml", *RING, prices))

    def test_what_the_list_leaves_out_is_named(self) -> None:
        def notes(text: str, *more: str) -> Any:
            return self.answer("run", *one_switch(4), *RING, f"--prices={self.write('p.yaml', text)}", *more)["notes"]

        self.assertEqual(notes("cable: 1"), ["Not priced, and so counted as free: 4 GPUs, 1 switch."])
        self.assertEqual(notes("gpu: 1\nport: 1", "--vary=ranks_per_leaf=2,8"),
                         ["Not priced, and so counted as free: 2 to 8 cables."])
        self.assertEqual(notes("gpu: 1\nswitch: 0\ncable: 0"), [])

    def test_prices_as_people_write_them(self) -> None:
        sweep = ["run", *one_switch(4), *RING]
        for name, text in [
            ("a.yaml", "switch: 30000\ncable: 1250.5\ngpu: 0"),
            ("b.yaml", "\ufeffCurrency: usd\r\nSwitches: $30k\r\nCables:\r\n  400 Gbps: 1,250.50 USD\r\n  any: 7"),
            ("us.yaml", "switch: US$30k\ncable: 1250.5 USD"),
            ("c.csv", "Quote 17\n\nItem;Type;Price\nSwitch;400GbE;30 000 €\n;;\ncable;;1.250,50 €\n"),
            ("d.csv", 'price,item,vendor,type\n"$30,000",switch,X,\n1\'250.5,cable,Y,50GB/s\n'),
        ]:
            done = self.call(*sweep, f"--prices={self.write(name, text)}", "--format=json")
            self.assertEqual(json.loads(done.stdout)["results"][0]["cost"], 30_000 + 4 * 1250.5, name)
        for text, *parts in [
            ("switch: 1.500", "bad.yaml:1", "ambiguous"),
            ("switch: -3", "is no price"),
            ("swich: 3", "'swich'", "cable"),
            ("switch: $3\ncable: 3 €", "bad.yaml:2", "mixes"),
            ("switch: $3\ncable: 3 USD\ngpu: 3 CAD", "bad.yaml:3", "mixes USD and CAD"),
            ("cable: {400G: 1,500}", "needs quotes"),
            ("cable: {400G: 1, 50GB/s: 2}", "has a price already"),
            ("switch: {ethernet: 3}", "'ethernet'", "400Gb/s", "roce"),
            ("years: 3", "no prices"),
        ]:
            self.assert_refused([*sweep, f"--prices={self.write('bad.yaml', text)}"], *parts)


class Planning(SweepTest):
    PLAN = ["plan", "dgx-h100", "llama-3.1-8b", "--set=pp=1", "--set=global_batch=32"]

    def test_topology_and_workload_vary_together(self) -> None:
        results = self.results(*self.PLAN, "--vary=nodes=1,2", "--vary=tp=3,8", PRICES)
        self.assertEqual([result["error"] is None for result in results], [False, True, False, True])
        alone = self.results(*self.PLAN, "--set=nodes=2", "--set=tp=8")[0]
        self.assertEqual({key: results[3][key] for key in alone}, alone)
        tokens_in_four_years = 32 * 8192 / results[1]["step_s"] * 4 * 365.25 * 86400
        self.assert_close(results[1]["cost_per_token"], 250_000 / tokens_in_four_years)

    def test_the_cheapest_that_trains_in_time(self) -> None:
        days = self.results(*self.PLAN, "--set=nodes=2", "--set=tp=8")[0]["days"]
        results = self.results(*self.PLAN, "--set=tp=8", "--vary=nodes=4,2,1", PRICES, f"--target=days={days * 1.01}")
        self.assertEqual([(one["meets_target"], one["cheapest"]) for one in results],
                         [(True, False), (True, True), (False, False)])

    def test_gpus_and_batch_are_shown_where_they_differ(self) -> None:
        plan = ["plan", "dgx-h100", "llama-3.1-8b", "--set=tp=8", "--set=pp=1", "--vary=nodes=1,3"]
        # By default, the least multiple of the GPUs that has 512 sequences of 8,192 tokens.
        self.assertRegex(self.output(*plan), r"(?s)GPUs +batch.* 8 +512 .* 24 +528 .*batches differ")
        self.assertNotIn("batch", self.output(*plan, "--set=global_batch=24"))

    def test_rows_that_no_measurement_backs_are_marked(self) -> None:
        table = self.output("plan", "dgx-h100,dgx-b200", "resnet-50")
        self.assertIn("no measurement backs: GPUs other than", table)
        self.assertEqual([line.endswith("?") for line in table.splitlines()[-2:]], [False, True])

    def test_a_mistyped_key_is_refused(self) -> None:
        self.assert_refused([*self.PLAN, "--vary=micro_bach=1,2"], "unknown parameter 'micro_bach'")


class Resuming(SweepTest):
    def rows(self) -> list[Path]:
        return list(self.folder.glob("cache/collsim/sweeps/*/*.row"))

    def test_no_finished_row_is_lost(self) -> None:
        sweep = ["run", "fat-tree", *RING, "--exact", "--vary=leaves=2,3,192", "--threads=1"]
        whole = self.output(*sweep)
        for stop in (signal.SIGINT, signal.SIGKILL):
            self.assertEqual(self.rows(), [])
            with subprocess.Popen([PROGRAM, *sweep], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
                wait_until(lambda: len(self.rows()) == 2, "two rows")
                process.send_signal(stop)
            self.assertEqual(process.returncode, -stop)
            done = self.call(*sweep)
            self.assertIn("2 of 3 designs are done already", done.stderr)
            self.assertEqual(done.stdout, whole)

    def test_rows_outlive_output_that_cannot_be_written(self) -> None:
        self.assert_refused(["run", "ring", *RING, "--vary=ranks=2,3", "--output=/dev/full"], "can't write")
        self.assertEqual(len(self.rows()), 2)

    def test_rows_are_not_reused_after_a_change(self) -> None:
        base = Path(shutil.copy(TWO_LEAVES, self.folder / "base.yaml"))
        program = shutil.copy(PROGRAM, self.folder)
        sweep = [program, "run", self.write("top.yaml", "extends: base.yaml"), *RING, "--vary=alpha=1us,2us",
                 "--keep=rows"]

        def resumes(*more: str) -> bool:
            done = subprocess.run([*sweep, *more], cwd=self.folder, capture_output=True, text=True, check=True)
            return "done already" in done.stderr

        self.assertEqual([resumes(), resumes(), resumes("--format=csv", PRICES), resumes("--seed=1")],
                         [False, True, True, False])
        before = base.stat()
        base.write_text(base.read_text().replace("400Gb/s", "200Gb/s"))
        os.utime(base, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual([resumes(), resumes()], [False, True])
        with open(program, "ab") as file:
            file.write(b"another build")
        self.assertFalse(resumes())

    def test_a_damaged_row_is_run_again(self) -> None:
        sweep = ["run", "ring", *RING, "--vary=ranks=2,3", "--keep=rows"]
        whole = self.output(*sweep)
        row = next(self.folder.glob("rows/*/1.row"))
        row.write_bytes(row.read_bytes()[:40])
        done = self.call(*sweep)
        self.assertIn("1 of 2 designs", done.stderr)
        self.assertEqual(done.stdout, whole)

    def test_a_sweep_runs_without_a_cache(self) -> None:
        self.write("cache", "")
        done = self.call("run", "ring", *RING, "--vary=ranks=2,3")
        self.assertEqual(done.returncode, 0)
        self.assertIn("--keep", done.stderr)


if __name__ == "__main__":
    unittest.main()
