"""`tune`, and what NCCL's example tuner plugin would make of its file."""
import re
import unittest
from collections.abc import Callable
from typing import Any

from program import ProgramTest

COLLECTIVES = ["allreduce", "allgather", "reducescatter", "broadcast", "reduce"]
ALGORITHMS = ["tree", "ring", "collnet_direct", "collnet_chain", "nvls", "nvls_tree", "pat"]
PROTOCOLS = ["ll", "ll128", "simple"]
# With a slow LL, NCCL's fixed formula chooses badly for small calls.
MISJUDGED = ["dgx-h100", "--set=nodes=2", "--set=ll_overhead=30us"]
RULES = "--env=NCCL_TUNER_CONFIG_FILE=rules.conf"

Verdict = tuple[str, str, int]


def leading_number(field: str) -> int:
    digits = re.match(r"\s*-?\d+", field)
    return int(digits[0]) if digits else 0


def plugin(config: str, collective: str, size: int, nodes: int, ranks: int,
           is_eligible: Callable[[str], bool] = lambda algorithm: True) -> Verdict:
    """As the real one reads a file, with all its traps. With no rule, the pair is NCCL's, on one channel."""
    lines = [line[start:start + 255] for line in config.split("\n") for start in range(0, len(line), 255)]
    for line in lines:
        fields = [field for field in line.split(",") if field]
        if line.startswith("#") or len(fields) < 8:
            continue
        least, most, channels, its_nodes, its_ranks = (leading_number(fields[i]) for i in (1, 2, 5, 6, 7))
        algorithm = fields[3] if fields[3] in ALGORITHMS else "ring"
        if ((fields[0] if fields[0] in COLLECTIVES else "allreduce") == collective and least <= size <= most
                and its_nodes in (-1, nodes) and its_ranks in (-1, ranks) and is_eligible(algorithm)):
            return algorithm, fields[4] if fields[4] in PROTOCOLS else "simple", 1 if channels == -1 else channels
    return "", "", 1


def pair_of(result: Any) -> tuple[str, str]:
    return result["algorithm"].replace("-", "_"), result["protocol"].lower()


class Tune(ProgramTest):
    def tuned(self, *words: str) -> tuple[Any, str]:
        results = self.answer("tune", *words, "--output=rules.conf")["results"]
        return results, (self.folder / "rules.conf").read_text()

    def test_the_file_and_the_settings_give_the_times_promised(self) -> None:
        results, config = self.tuned(*MISJUDGED, "--size=4K,64K,1M,64M")
        self.assertEqual(len(results), 5 * 4)
        self.assertEqual({result["changed"] for result in results}, {True, False})
        for result in results:
            with self.subTest(collective=result["collective"], size=result["bytes"]):
                words = ["run", *MISJUDGED, f"--collective={result['collective']}", f"--size={result['bytes']}"]
                name = result["collective"].replace("-", "")
                algorithm, protocol, channels = plugin(config, name, result["bytes"], 2, 16)
                self.assertEqual((algorithm, protocol), pair_of(result))
                self.assertTrue(channels == 0 or channels >= result["channels"])
                self.assert_close(self.time_us(*words), result["default_time_us"])
                self.assert_close(self.time_us(*words, RULES), result["time_us"])
                self.assertEqual(result["changed"], result["gain"] > result["model_error"])
                if not result["needs_plugin"]:
                    settings = [f"--env={setting}" for setting in result["settings"]]
                    self.assert_close(self.time_us(*words, *settings), result["time_us"])

    def test_sizes_in_between_get_no_slower(self) -> None:
        self.tuned(*MISJUDGED, "--collective=all-reduce", "-b1K", "-e16M", "-f4")
        words = ["run", *MISJUDGED, "--size=" + ",".join(str(int(300 * 1.37**step)) for step in range(38))]
        for before, after in zip(self.answer(*words)["results"], self.answer(*words, RULES)["results"]):
            self.assertLessEqual(after["time_us"], before["time_us"] * 1.001, before["bytes"])

    def test_what_was_not_searched_keeps_nccls_choice(self) -> None:
        machine = ["dgx-h100", "--set=nodes=4"]
        _, config = self.tuned(*machine, "--collective=broadcast", "--size=1K")
        edges = {int(line.split(",")[2]) + step for line in config.splitlines() for step in (0, 1)
                 if line.startswith("allreduce")}
        sizes = ",".join(str(size) for size in sorted(edges) if size < 2**30)
        for operation, is_eligible in [("sum", lambda name: True), ("avg", lambda name: "nvls" not in name)]:
            for result in self.answer("run", *machine, f"--size={sizes}", f"--op={operation}")["results"]:
                verdict = plugin(config, "allreduce", result["bytes"], 4, 32, is_eligible)
                self.assertEqual(verdict, (*pair_of(result), 0))

    def test_no_call_of_any_communicator_is_left_on_one_channel(self) -> None:
        _, config = self.tuned("dgx-a100", "--collective=reduce", "--size=1G")
        for collective in COLLECTIVES:
            for size in [0, 1, 2**20, 2**32, 2**64 - 1]:
                for nodes, ranks in [(1, 8), (3, 3)]:
                    algorithm, _, channels = plugin(config, collective, size, nodes, ranks)
                    self.assertIn(algorithm, ["ring", "tree"] if collective == "allreduce" else ["ring"])
                    self.assertEqual(channels, 0)

    def test_offers_only_what_nccl_allows(self) -> None:
        results, _ = self.tuned("pcie-8gpu", "--collective=all-reduce", "--size=64K,1M,16M")
        self.assertNotIn("LL128", [result["fastest_protocol"] for result in results])
        results, _ = self.tuned("dgx-h100", "--env=NCCL_ALGO=Tree", "--size=1G")
        self.assertEqual([(result["collective"], result["fastest_algorithm"]) for result in results],
                         [("all-reduce", "tree")])

    def test_more_ll_on_the_network_needs_a_wider_lead(self) -> None:
        (result,), _ = self.tuned("dgx-h100", "--set=nodes=32", "--collective=all-gather", "--size=1M")
        self.assertEqual(result["fastest_protocol"], "LL")
        self.assertGreater(result["fastest_channels"], result["default_channels"])
        self.assertAlmostEqual(result["model_error"], 3426 / 1349 - 1, delta=0.01)

    def test_table(self) -> None:
        self.assertIn("NCCL_PROTO=allreduce:", self.output("tune", *MISJUDGED, "--size=4K"))
        self.assertIn("keep NCCL's defaults", self.output("tune", "dgx-h100", "--size=1G"))

    def test_refusals(self) -> None:
        self.assert_refused(["tune", "ascend-910b"], "NCCL", "hccl")
        self.assert_refused(["tune", "dgx-h100", "--collective=all-to-all"], "no choice", "reduce-scatter")
        self.assert_refused(["tune", "dgx-h100", "--ranks=0"], "single rank")
        self.assert_refused(["tune", "dgx-h100", "--jitter=5%"], "jitter")

    def test_a_file_for_a_release_without_the_plugin_gets_a_warning(self) -> None:
        done = self.call("tune", "dgx-h100", "--size=1G", "--library-version=2.18", "--output=rules.conf")
        self.assertIn("from 2.27 on", done.stderr)

    def test_run_shows_the_traps_of_a_file(self) -> None:
        words = ["run", "dgx-h100", "--size=4G", RULES]
        for rule, warning in [("allreduce,0,4294967295,ring,simple,0,-1,-1", "4294967296 bytes"),
                              ("allreduce,0,18446744073709551615,ring,simple,-1,-1,-1", "rules.conf:1: -1")]:
            (self.folder / "rules.conf").write_text(rule)
            done = self.call(*words, "--format=json")
            self.assertIn(warning, done.stderr)
            self.assertIn('"channels": 1,', done.stdout)
        for rule, cause in [("allreduce,0,9,nvlstree,simple,0,-1,-1", "for ring"),
                            ("allreduce,0,1M,ring,simple,0,-1,-1", "'1M'"), ("allreduce,0,9,ring,ll,,-1,-1", "fields")]:
            (self.folder / "rules.conf").write_text("# Mine\n" + rule)
            self.assert_refused(words, "rules.conf:2:", cause)


if __name__ == "__main__":
    unittest.main()
