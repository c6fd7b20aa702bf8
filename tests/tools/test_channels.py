"""Channels from NCCL's graph XML or its log, in place of the search."""
import json
import unittest
from typing import Any

from program import ProgramTest

GIVEN = "--env=NCCL_GRAPH_FILE=given"
TWO_BY_FOUR = ["dgx-h100", "--set=nodes=2", "--set=gpus_per_node=4"]
RING = ["--size=1G", "--env=NCCL_ALGO=Ring", "--env=NCCL_PROTO=Simple"]


def graph_xml(*channels: str) -> str:
    """A ring and a tree graph. A channel is like `n0 g0 g1 n0`, and the first is on line 3."""
    def channel(text: str) -> str:
        return "".join(f'<{"net" if word[0] == "n" else "gpu"} dev="{word[1:]}"/>' for word in text.split())
    body = "".join(f"<channel>{channel(text)}</channel>\n" for text in channels)
    graphs = [f'<graph id="{number}" pattern="{pattern}" crossnic="0" nchannels="{len(channels)}" speedintra="20" '
              f'speedinter="20" typeintra="NVL" typeinter="PXN">\n{body}</graph>\n'
              for number, pattern in [(0, 4), (1, 3)]]
    return f'<graphs version="1">\n{"".join(graphs)}</graphs>\n'


def log(rings: list[list[int]], ranks: int = 8) -> str:
    prefix = "[1,0]<stdout>:a:10:11 [0] NCCL INFO "
    lines = [f"Channel {number:02}/{len(rings):02} : {' '.join(map(str, ring))}" for number, ring in enumerate(rings)]
    lines += ["Channel 00/0 : 0[0] -> 1[1] via P2P/IPC", f"comm 0x1 rank 0 nranks {ranks} cudaDev 0 - Init COMPLETE"]
    return "".join(prefix + line + "\n" for line in lines)


class Channels(ProgramTest):
    def given(self, text: str, *words: str) -> Any:
        """The result, whatever the warnings."""
        (self.folder / "given").write_text(text)
        done = self.call("run", *words, GIVEN, "--format=json")
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)["results"][0] | {"warnings": done.stderr}

    def assert_misfit(self, text: str, words: list[str], *parts: str) -> None:
        (self.folder / "given").write_text(text)
        self.assert_refused(["run", *words, "--size=1M", GIVEN], *parts)

    def test_what_we_write_reads_back(self) -> None:
        for machine in [["dgx1-v100"], ["dgx-h100"], ["dgx-h100", "--set=nodes=3"], ["dgx-a100", "--set=nodes=3"],
                        ["gb200-nvl72", "--set=nodes=3"], ["pcie-8gpu"],
                        ["dgx-b200", "--set=nodes=2", "--set=sharp=true", "--env=NCCL_COLLNET_ENABLE=1"]]:
            with self.subTest(machine=machine):
                written = self.output("topology", *machine, "--format=nccl-graph")
                (self.folder / "given").write_text(written)
                self.assertEqual(self.output("topology", *machine, "--format=nccl-graph", GIVEN), written)
                words = ["run", *machine, "--size=1K,1M,256M"]
                self.assertEqual(self.answer(*words, GIVEN), self.answer(*words))

    def test_a_ring_gets_the_rate_of_the_nics_that_it_is_given(self) -> None:
        slow = [*TWO_BY_FOUR, *RING, "--set=nic_speed=1GB/s", "--set=nic_efficiency=1"]
        one, other = "n0 g0 g1 g2 g3 n0", "n0x1 g0x1 g2 g3 g0 n1"
        renumbered = ["na g4 g5 g6 g7 na", "n1c g5 g6 g7 g4 n1c"]
        for text, nics in [(graph_xml(one), 1), (graph_xml(one, other), 2), (graph_xml(*renumbered), 2),
                           (log([[0, 1, 2, 3, 4, 5, 6, 7]] * 2), 1),
                           (log([[0, 1, 2, 3, 4, 5, 6, 7], [0, 5, 6, 7, 4, 1, 2, 3]] * 2), 2)]:
            result = self.given(text, *slow)
            self.assertEqual(result["channels"], 2 * nics)
            self.assertAlmostEqual(result["busbw_GBps"], nics, delta=0.02 * nics)

    def test_a_log_of_several_communicators_whose_rings_are_cut_short(self) -> None:
        rings = [[node * 8 + (first + step) % 8 for node in range(4) for step in range(8)] for first in range(8)]
        rings = [ring[ring.index(0):] + ring[:ring.index(0)] for ring in rings]
        words = ["dgx-h100", "--set=nodes=4", *RING]
        cut = self.given(log([list(range(8))]) + log([ring[:20] for ring in rings], 32), *words)
        self.assertIn("first 20 ranks", cut["warnings"])
        self.assertEqual(cut["time_us"], self.given(log(rings, 32), *words)["time_us"])

    def test_a_logs_trees_are_followed_in_both_notations(self) -> None:
        order = [2, 0, 3, 1]
        words = ["dgx1-v100", "--set=gpus_per_node=4", "--size=64M", "--algorithm=tree", "--env=NCCL_PROTO=Simple"]
        # The ring never goes from 0 to 3, and this chain does.
        words.append("--degrade=0:3=0.01")
        ring = log([[0, 1, 3, 2]], 4)
        for form in ["{child}/-1/-1->{rank}->{parent}", "{parent}->{rank}->{child}/-1/-1"]:
            trees = "".join(f"a:{rank}:9 [0] NCCL INFO Trees [0] {form.format(child=child, rank=rank, parent=parent)}\n"
                            for parent, rank, child in zip([-1, *order], order, [*order[1:], -1]))
            with_trees, without = (self.given(text, *words)["time_us"] for text in [ring + trees, ring])
            self.assertGreater(with_trees, 10 * without)

    def test_the_trees_of_a_sibling_split_are_left_alone(self) -> None:
        def lines(host: str, color: int, rank: int) -> str:
            messages = [f"ncclCommSplit comm 0x1 rank {rank} nranks 2 parent 0x2 childCount 1 color {color} "
                        f"key {rank}- Init START", *["Channel 00/01 : 0 1"] * (rank == 0),
                        f"Trees [0] {[1, -1][rank]}/-1/-1->{rank}->{rank - 1}"]
            return "".join(f"{host}:{rank}:9 [{rank}] NCCL INFO {message}\n" for message in messages)

        words = ["dgx-h100", "--set=gpus_per_node=2", "--size=1M"]
        both = lines("a", 0, 0) + lines("b", 1, 1) + lines("b", 1, 0) + lines("a", 0, 1)
        self.assertEqual(self.given(both, *words), self.given(lines("a", 0, 0) + lines("a", 0, 1), *words))

    def test_a_file_that_does_not_fit(self) -> None:
        good = "n0 g0 g1 g2 g3 n0"
        self.assert_misfit(graph_xml(good), ["dgx-h100"], "given:3:", "4 GPUs", "has 8")
        self.assert_misfit(graph_xml(good, "n0 g0 g1 g2 g2 n0"), TWO_BY_FOUR, "given:4:", "twice")
        self.assert_misfit(graph_xml(good, "n0 g0 g1 g2 g9 n0"), TWO_BY_FOUR, "given:4:", "0x9")
        self.assert_misfit(graph_xml("g0 g1 g2 g3"), TWO_BY_FOUR, "given:3:", "<net>")
        self.assert_misfit(graph_xml(good, "n5 g0 g1 g2 g3 n5"), [*TWO_BY_FOUR, "--set=nics=1"], "given:4:", "NICs")
        self.assert_misfit(graph_xml("g0 g1 g2 g3 g4 g5 g6 g7"), ["pcie-8gpu"], "given:3:", "NVLink")
        self.assert_misfit(graph_xml(good)[:-40], TWO_BY_FOUR, "cut short")
        whole = list(range(8))
        self.assert_misfit(log([whole]), ["dgx-h100", "--set=nodes=2"], "given:1:", "8 ranks", "16")
        self.assert_misfit(log([whole, [0, 4, 1, 5, 2, 6, 3, 7]]), TWO_BY_FOUR, "given:2:", "whole")
        self.assert_misfit(log([whole, whole[:5]]), TWO_BY_FOUR, "given:2:", "5 ranks")
        self.assert_misfit(log([whole, whole]).splitlines()[0], TWO_BY_FOUR, "given:1:", "1 of 2")
        self.assert_misfit("hello", TWO_BY_FOUR, "given:1:", "neither")

    def test_an_algorithm_that_nccl_rules_out_is_not_called_unknown(self) -> None:
        self.assert_refused(["run", "gb200-nvl72", "--size=1K", "--collective=all-gather", "--algorithm=nvls"],
                            "NCCL_ALGO=NVLS says why")

    def test_a_topology_file_belongs_elsewhere(self) -> None:
        self.assertIn("as TOPOLOGY", self.call("run", "dgx-h100", "--size=1K", "--env=NCCL_TOPO_FILE=a.xml").stderr)

    def test_gpus_with_ports_of_their_own_use_them_all(self) -> None:
        links = [f"{gpu} {switch} {rate} 0.001ms 0" for gpu in range(8)
                 for switch, rate in [(8 + gpu // 4, "2400Gbps"), (10, "100Gbps")]]
        (self.folder / "simai").write_text("\n".join(["11 4 2 1 16 A100", "8 9 10", *links, ""]))
        result = self.answer("run", "simai", "--library=nccl", *RING)["results"][0]
        self.assertGreater(result["busbw_GBps"], 0.8 * 4 * 12.5)


if __name__ == "__main__":
    unittest.main()
