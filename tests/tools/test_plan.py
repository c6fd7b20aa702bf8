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

    def test_a_topology_that_is_written_out_keeps_its_gpu(self) -> None:
        (self.folder / "own.yaml").write_text(self.output("topology", "dgx-a100", "--format=yaml"))
        self.assertEqual(self.answer("plan", "own.yaml", "resnet-50"), self.answer("plan", "dgx-a100", "resnet-50"))

    def test_refusals(self) -> None:
        self.assert_refused(["plan", "dgx-h100", "llama"], "llama-3.1-8b")
        self.assert_refused(["plan", "dgx-h100", "llama-3.1-405b"], "memory", "nodes")
        self.assert_refused(["plan", "dgx-a100", "llama-3.1-8b", "--set=dtype=fp8"], "no fp8")
        self.assert_refused(["plan", "dgx-h100", "llama-3.1-8b", "--set=recompute=some"], "selective")


if __name__ == "__main__":
    unittest.main()
