"""`plan`, as a user calls it."""
import csv
import json
import unittest

from program import ROOT, ProgramTest

LAYOUT = ["--set=tp=2", "--set=pp=1", "--set=sharding=optimizer", "--set=global_batch=16"]


class Plan(ProgramTest):
    def test_settings_reach_the_topology_and_the_workload(self) -> None:
        (result,) = self.answer("plan", "dgx-h100", "llama-3.1-8b", "--set=nodes=2", *LAYOUT)["results"]
        self.assertEqual((result["gpus"], result["tp"], result["dp"]), (16, 2, 8))
        self.assert_close(result["tokens_per_s"], 16 * 8192 / result["step_s"])
        self.assert_close(result["days"], 15e12 / result["tokens_per_s"] / 86400)

    def test_the_formats_agree(self) -> None:
        words = ["plan", "dgx-h100", "llama-3.1-8b", "--set=global_batch=16", "--top=3"]
        steps = [result["step_s"] for result in self.answer(*words)["results"]]
        rows = csv.DictReader(self.output(*words, "--format=csv").splitlines())
        self.assertEqual([float(row["step_s"]) for row in rows], steps)
        self.assertEqual(len(steps), 3)
        self.assertIn(f"{steps[0]:.4g} s", self.output(*words))

    def test_a_config_json_gives_what_the_same_bundled_shape_gives(self) -> None:
        (self.folder / "llama").mkdir()
        (self.folder / "llama" / "config.json").write_text(json.dumps({
            "model_type": "llama", "hidden_act": "silu", "hidden_size": 4096, "intermediate_size": 14336,
            "max_position_embeddings": 131072, "num_attention_heads": 32, "num_hidden_layers": 32,
            "num_key_value_heads": 8, "tie_word_embeddings": False, "vocab_size": 128256}, indent=2))
        (self.folder / "job.yaml").write_text("model: llama/config.json\n")
        steps = {self.answer("plan", "dgx-h100", name, *LAYOUT)["results"][0]["step_s"]
                 for name in ("llama-3.1-8b", "llama", "llama/config.json", "job.yaml")}
        self.assertEqual(len(steps), 1)

    def test_each_of_several_jobs_has_its_slowdown(self) -> None:
        results = self.answer("plan", "dgx-h100", str(ROOT / "examples" / "two-jobs.yaml"), "--set=nodes=8",
                              "--set=gpus=32", "--set=global_batch=32", "--placement=random")["results"]
        self.assertEqual([result["job"] for result in results], ["llama-3.1-8b", "mixtral-8x7b"])
        for result in results:
            self.assert_close(result["slowdown"], result["step_s"] / result["alone_s"])

    def test_jobs_of_one_model_do_not_compete_in_a_sweep(self) -> None:
        (self.folder / "jobs.yaml").write_text("model: resnet-50\njobs: [{gpus: 2}, {gpus: 6}]\n")
        results = self.answer("plan", "dgx-h100", "jobs.yaml", "--keep=rows",
                              f"--prices={ROOT / 'examples' / 'prices.yaml'}")["results"]
        self.assertEqual([(result["job"], result["pareto"]) for result in results],
                         [("resnet-50 (1)", True), ("resnet-50 (2)", True)])

    def test_a_topology_that_is_written_out_keeps_its_gpu(self) -> None:
        (self.folder / "own.yaml").write_text(self.output("topology", "dgx-a100", "--format=yaml"))
        self.assertEqual(self.answer("plan", "own.yaml", "resnet-50"), self.answer("plan", "dgx-a100", "resnet-50"))

    def test_what_has_no_effect_gets_a_warning(self) -> None:
        for workload, option in [("llama-3.1-8b", "--set=bucket=1M"), ("llama-3.1-8b", "--set=expert_tp=2"),
                                 ("llama-3.1-8b", "--top=3"), ("resnet-50", "--set=seq_len=128"),
                                 ("resnet-50", "--set=shard_size=2")]:
            done = self.call("plan", "dgx-h100", workload, option, *(LAYOUT if workload != "resnet-50" else []))
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertIn(option.removeprefix("--set=").split("=")[0] + " has no effect", done.stderr)

    def test_groups_that_straddle_racks_get_a_warning(self) -> None:
        words = ["plan", "gb200-nvl72", "llama-3.1-8b", "--set=nodes=6", "--set=tp=8", "--set=pp=1"]
        self.assertIn("groups of 8 GPUs straddle", self.call(*words, "--set=nodes_per_rack=3").stderr)
        self.output(*words, "--set=nodes_per_rack=2")

    def test_a_layout_that_was_found_can_be_named_from_its_record(self) -> None:
        words = ["plan", "dgx-h100", "llama-3.1-8b", "--set=nodes=2", "--set=global_batch=16"]
        (found,) = self.answer(*words, "--set=tp=2", "--set=shard_size=4", "--top=1")["results"]
        keys = "tp pp cp ep virtual_stages micro_batch recompute sequence_parallel sharding shard_size".split()
        self.assertEqual(self.answer(*words, *(f"--set={key}={found[key]}" for key in keys))["results"], [found])

    def test_the_list_has_the_workloads_and_the_figures_of_a_gpu(self) -> None:
        listing = self.answer("list")
        self.assertEqual({workload["name"] for workload in listing["workloads"]},
                         {file.stem for file in (ROOT / "workloads").glob("*.yaml")})
        self.output("plan", "dgx-h100", "resnet-50",
                    *(f"--set={figure['name']}={figure['default']}" for figure in listing["gpu_figures"]))
        self.assertRegex(self.output("list"), r"(?s)mixtral-8x7b.*gpu_tflops")

    def test_it_says_which_gpus_no_measurement_backs(self) -> None:
        for machine, is_measured in [("dgx-a100", True), ("superpod-h100 --set=nodes=1", True), ("dgx-h200", False),
                                     ("dgx-b200", False), ("dgx-h100 --set=gpu_tflops=2000", False)]:
            words = ["plan", *machine.split(), "resnet-50"]
            self.assertEqual(self.answer(*words)["results"][0]["unmeasured"] == "", is_measured, machine)
            self.assertEqual("no measurement backs" not in self.output(*words), is_measured, machine)

    def test_too_few_gpus_are_refused_with_the_nodes_that_would_do(self) -> None:
        self.assert_refused(["plan", "dgx-h100", "resnet-50", "--set=gpus=512"], "--set nodes=64")
        self.assert_refused(["plan", "gb200-nvl72", "resnet-50", "--set=gpus=73"], "--set nodes=19")

    def test_refusals(self) -> None:
        for typo in ("--set=micro_bach=2", "--vary=micro_bach=1,2"):
            self.assert_refused(["plan", "dgx-h100", "llama-3.1-8b", typo], "nic_speed", "micro_batch")
        self.assert_refused(["plan", "dgx-h100", "llama"], "llama-3.1-8b")
        self.assert_refused(["plan", "dgx-h100", "llama-3.1-405b"], "memory", "nodes")
        self.assert_refused(["plan", "dgx-a100", "llama-3.1-8b", "--set=dtype=fp8"], "no fp8")
        self.assert_refused(["plan", "dgx-h100", "llama-3.1-8b", "--set=recompute=some"], "selective")
        self.assert_refused(["plan", "dgx-h100", "resnet-50", "--degrade=0=0.5@1ms"], "leave out the @TIME")
        self.assert_refused(["plan", "dgx-h100", "resnet-50", "--vary=nodes=1,2", "--tasks=2"], "--slurm")


if __name__ == "__main__":
    unittest.main()
