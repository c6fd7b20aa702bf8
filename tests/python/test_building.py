"""Topologies and algorithms that are made in Python."""
import functools
import json
import threading
import unittest
from pathlib import Path
from typing import Any

import networkx

import collsim
from collsim import Group, Schedule, Topology
from python_support import BYTES_PER_US, EXAMPLES, HOP_US, ModuleTest, program, ring_us, star

CABLE: dict[str, Any] = {"bandwidth": "50GB/s", "latency": "1us"}


class Topologies(ModuleTest):
    def test_code_gives_the_same_graph_as_a_file(self) -> None:
        leaves = Topology(4, name="two-leaves", switches=["left", "right"],
                          cost={"alpha": "2us", "reduce_rate": "500GB/s"})
        for rank in range(4):
            leaves.add_link(rank, ["left", "right"][rank // 2], "400Gb/s", "1us")
        leaves.add_link("left", "right", "25GB/s", "2us", count=2)
        self.assertEqual(collsim.topology(leaves, format="yaml").text,
                         program("topology", EXAMPLES / "two-leaves.yaml", "--format=yaml").stdout)

    def test_it_can_extend_a_scenario_and_be_swept(self) -> None:
        mine = Topology(extends="dgx-h100", parameters={"nodes": 2})
        self.assertEqual((collsim.topology(mine).ranks, collsim.topology(mine, set={"nodes": 3}).ranks), (16, 24))
        results = collsim.run(star(2), algorithm="ring", size=6000, vary={"topology": [star(3), star(6)]})
        for result, ranks in zip(results, (3, 6), strict=True):
            self.assert_close(result.time_us, ring_us(ranks, 6000))

    def test_a_graph_with_a_switch(self) -> None:
        graph = networkx.star_graph(4)
        graph.nodes[0]["kind"] = "switch"
        graph.edges[0, 4]["bandwidth"] = "25GB/s"
        [result] = collsim.replay(Topology.from_networkx(graph, **CABLE), [{"src": "n1", "dst": 3, "bytes": 10**6}])
        self.assert_close(result.time_us, HOP_US + 2e6 / BYTES_PER_US)

    def test_integer_nodes_keep_their_numbers_and_tuples_get_names(self) -> None:
        line = networkx.Graph([(2, 0, CABLE), (0, 1, CABLE)])
        self.assert_close(collsim.replay(line, [{"src": 2, "dst": 1, "bytes": 50_000}])[0].time_us, 2 * (1 + 1))
        grid = Topology.from_networkx(networkx.grid_2d_graph(2, 3), **CABLE)
        self.assertEqual(collsim.run(grid, size=1, cut="n1_2")[0].ranks, 5)

    def test_numbers_read_from_a_file_are_ranks_too(self) -> None:
        line = Topology.from_networkx(networkx.parse_edgelist(["2 0", "0 1"]), **CABLE)
        self.assert_close(collsim.replay(line, [{"src": 2, "dst": 1, "bytes": 50_000}])[0].time_us, 2 * (1 + 1))

    def test_nested_tuples_get_plain_names(self) -> None:
        cube = networkx.cartesian_product(networkx.grid_2d_graph(2, 2), networkx.path_graph(2))
        self.assertEqual(collsim.run(Topology.from_networkx(cube, **CABLE), size=1, ranks="n0_1_0,n0_1_1")[0].ranks, 2)

    def test_none_and_nan_are_no_attributes(self) -> None:
        graph = networkx.Graph([(0, 1, {"bandwidth": float("nan"), "latency": None})])
        graph.nodes[0]["kind"] = None
        [result] = collsim.replay(Topology.from_networkx(graph, **CABLE), [{"src": 0, "dst": 1, "bytes": 50_000}])
        self.assert_close(result.time_us, 1 + 1)

    def test_a_graphs_edges_can_be_cut(self) -> None:
        self.assertEqual(collsim.topology("full-mesh", cut=networkx.path_graph(3).edges).text,
                         program("topology", "full-mesh", "--cut=0:1", "--cut=1:2").stdout)

    def test_each_topology_of_a_sweep_is_itself_whatever_its_name(self) -> None:
        bipartite = Topology.from_networkx(networkx.complete_bipartite_graph(2, 3), **CABLE)
        mine = Topology.from_networkx(networkx.cycle_graph(3), name="dgx-h100", **CABLE)
        results = collsim.run(bipartite, size=1, vary={"topology": [bipartite, "dgx-h100", mine]})
        self.assertEqual([(result.varied.topology, result.ranks) for result in results],
                         [("complete_bipartite_graph(2 3)", 5), ("dgx-h100", 8), ("dgx-h100-2", 3)])
        with self.assertRaisesRegex(collsim.InputError, "two topologies are called 'dgx-h100'"):
            collsim.run(mine, size=1, vary={"topology": [mine, "dgx-h100"]})

    def test_parallel_edges_are_all_links(self) -> None:
        graph = networkx.MultiGraph([(0, 1), (0, 1)])
        self.assertEqual(collsim.topology(Topology.from_networkx(graph, **CABLE)).links, 2)

    def test_errors_name_the_link_or_the_device(self) -> None:
        def with_link(b: str, bandwidth: Any) -> Topology:
            topology = star(2)
            topology.add_link(0, b, bandwidth, "1us")
            return topology

        endless: list[Any] = []
        endless.append(endless)
        for topology, message in [
                (with_link("hub", 50), "^star, the link between 0 and hub: .*unit"),
                (with_link("hubb", "1GB/s"), "^star, the link between 0 and hubb: unknown device"),
                (Topology(2, devices=[{"name": "x", "kind": "router"}]), "the device x: unknown kind"),
                (Topology(2, routng="ecmp"), "^topology: unknown key 'routng'"),
                (Topology(2, striped=endless), "nested deeper"),
                (networkx.path_graph(2), r"the edge \(0, 1\) has no bandwidth"),
                (networkx.DiGraph([(0, 1)]), "to_undirected")]:
            with self.assertRaisesRegex(collsim.InputError, message):
                collsim.run(topology)


def my_ring(group: Group, steps_left_out: int = 0) -> Schedule:
    n = len(group)
    schedule = Schedule(slots=n)
    for step in range(2 * (n - 1) - steps_left_out):
        for rank in group:
            (schedule.reduce if step < n - 1 else schedule.copy)(step, rank, (rank + 1) % n, (rank - step) % n)
    return schedule


def through_scratch(group: Group) -> Schedule:
    """Each rank gets every other's input, and sums them itself."""
    schedule = Schedule(slots=2)
    for rank in group:
        for place, other in enumerate(set(group) - {rank}):
            schedule.copy(0, other, rank, "input 0-1", into=f"scratch {2 * place},{2 * place + 1}")
            schedule.reduce(1, rank, rank, f"scratch {2 * place}-{2 * place + 1}", into=range(2))
    return schedule


@collsim.algorithm("broadcast")
def fan_out(group: Group) -> Schedule:
    schedule = Schedule(slots=2)
    for rank in range(1, len(group)):
        schedule.copy(0, 0, rank, [0, 1])
    return schedule


class Algorithms(ModuleTest):
    def test_a_ring_takes_its_formulas_time_at_any_rank_count(self) -> None:
        for ranks in (1, 2, 3, 16):
            [result] = collsim.run(star(ranks), algorithm=my_ring, size=10**6)
            self.assertEqual((result.algorithm, result.transfers), ("my_ring", 2 * (ranks - 1) * ranks))
            self.assert_close(result.time_us, ring_us(ranks, 1e6))

    def test_each_group_and_each_design_gets_its_own(self) -> None:
        [split] = collsim.run(star(5), schedule=my_ring, split="DIV:3", size=6000)
        self.assert_close(split.time_us, ring_us(3, 6000))
        self.assertTrue(collsim.verify(star(5), schedule=my_ring, split="DIV:3"))
        swept = collsim.run("fat-tree", set={"leaves": 1, **CABLE}, size=6000,
                            vary={"ranks_per_leaf": [2, 6], "algorithm": [my_ring, "ring"]})
        for result, ranks in zip(swept, (2, 2, 6, 6), strict=True):
            self.assert_close(result.time_us, ring_us(ranks, 6000))

    def test_the_root_is_rank_0_of_the_group(self) -> None:
        """Only as the root does the slow rank have to send two copies."""
        [result] = collsim.run(star(3), algorithm=fan_out, root=2, degrade={2: 0.5}, size=10**6)
        self.assertEqual(result.collective, "broadcast")
        self.assert_close(result.time_us, HOP_US + 4e6 / BYTES_PER_US)

    def test_a_pipeline(self) -> None:
        @collsim.algorithm("broadcast")
        def relay(group: Group) -> Schedule:
            schedule = Schedule(stages=len(group) - 1)
            for rank in range(1, len(group)):
                schedule.copy(rank, rank - 1, rank, 0)
            return schedule

        [result] = collsim.run(star(5), algorithm=relay, size=10**8)
        self.assertGreater(result.chunks, 1)
        self.assert_close(result.time_us, (result.chunks + 3) * (HOP_US + 1e8 / result.chunks / BYTES_PER_US))

    def test_several_are_compared_with_the_built_in_ones(self) -> None:
        def names(**keywords: Any) -> list[str]:
            return [result.algorithm for result in collsim.compare(star(4), size=1000, **keywords)]

        self.assertEqual(names(schedule=[my_ring, through_scratch]), ["my_ring", "through_scratch", *names()])
        self.assertEqual(names(algorithm=["ring", my_ring]), ["ring", "my_ring"])
        self.assertEqual(names(algorithm="ring", schedule=my_ring), ["my_ring", "ring"])

    def test_partials_keep_the_collective_and_are_named_by_their_keywords(self) -> None:
        @collsim.algorithm("broadcast")
        def tree(group: Group, width: int) -> Schedule:
            schedule = Schedule()
            for rank in range(1, len(group)):
                parent = (rank - 1) // width
                schedule.copy(parent, parent, rank, 0)
            return schedule

        variants = [functools.partial(tree, width=width) for width in (1, 3)]
        for results in (collsim.compare(star(4), algorithm=variants, size=50_000),
                        collsim.run(star(4), collective="broadcast", size=50_000, vary={"algorithm": variants})):
            self.assertEqual([result.algorithm for result in results], ["tree(width=1)", "tree(width=3)"])
            self.assert_close(results[0].time_us, 3 * (HOP_US + 1))
            self.assert_close(results[1].time_us, HOP_US + 3)

    def test_it_is_exported(self) -> None:
        for path in ("mine.json", "mine.xml"):
            collsim.export(star(4), algorithm=my_ring, output=path)
            self.assertEqual(program("verify", EXAMPLES / "two-leaves.yaml", "--schedule", path).returncode, 0)
        self.assertEqual(json.loads(Path("mine.json").read_text())["name"], "my_ring")
        self.assert_close(collsim.run(star(4), schedule="mine.json", size=4000)[0].time_us, ring_us(4, 4000))

    def test_it_runs_once_on_the_callers_thread_even_if_it_is_explained_and_animated(self) -> None:
        threads = []

        def counted(group: Group) -> Schedule:
            threads.append(threading.current_thread())
            return my_ring(group)

        self.assertRegex(collsim.explain(star(4), algorithm=counted).to_html(), r'"films":\[\{.*"counted"')
        self.assertEqual(threads, [threading.current_thread()])

    def test_it_sees_the_topology_and_each_fault(self) -> None:
        seen: list[Any] = []

        def nosy(group: Group) -> Schedule:
            seen.append((group, group.ranks, group.nodes, group.neighbours(0), group.route(0, 1), group.route(0, 2)))
            return my_ring(group)

        mesh = Topology.from_networkx(networkx.complete_graph(5), **CABLE)
        collsim.run(mesh, algorithm=nosy, ranks=[1, 2, 3, 4], cut=(1, 2), degrade={(1, 3): 0.5}, size=1)
        self.assertEqual(seen[0][1:], ((1, 2, 3, 4), [[0, 1, 2, 3]], [2, 3], None, (25, 1, 1)))
        with self.assertRaisesRegex(RuntimeError, "only while its algorithm is running"):
            seen[0][0].neighbours(0)
        collsim.run("dgx-h100", set={"nodes": 2, "gpus_per_node": 2}, algorithm=nosy, size=1)
        self.assertEqual(seen[-1][2], [[0, 1], [2, 3]])
        collsim.faults(mesh, algorithm=nosy)
        self.assertTrue(any(len(look[3]) == 3 for look in seen[2:]))

    def test_a_wrong_one_gets_the_verifiers_reason(self) -> None:
        short = collsim.algorithm("all-reduce", name="short")(functools.partial(my_ring, steps_left_out=1))
        verdict = collsim.verify(star(4), schedule=short)
        self.assertEqual((bool(verdict), verdict[0].flaw), (False, "lost contribution"))
        self.assertIn("schedule.reduce if", Path(__file__).read_text().splitlines()[verdict[0].line - 1])
        with self.assertRaises(collsim.WrongSchedule) as wrong:
            collsim.compare(star(4), schedule=short)
        self.assertEqual(str(wrong.exception), str(verdict))

    def test_one_that_does_not_apply_is_left_out(self) -> None:
        def fussy(group: Group) -> Schedule:
            raise collsim.DoesNotApply("it needs nine ranks")

        left_out = collsim.compare(star(2), schedule=fussy, size=1).left_out[0]
        self.assertEqual((left_out.algorithm, left_out.reason), ("fussy", "it needs nine ranks"))
        for command in ("run", "verify"):
            with self.assertRaisesRegex(collsim.InputError, "fussy does not apply here: it needs nine ranks"):
                getattr(collsim, command)(star(2), schedule=fussy)

    def test_its_own_exceptions_come_through(self) -> None:
        for error in (ZeroDivisionError, KeyboardInterrupt):
            def failing(group: Group) -> Schedule:
                raise error

            with self.assertRaises(error):
                collsim.run(star(2), algorithm=failing, vary={"seed": range(8)})

    def test_mistakes(self) -> None:
        def sending(*arguments: Any, **keywords: Any) -> Any:
            def mine(group: Group) -> Schedule:
                schedule = Schedule()
                schedule.copy(*arguments, **keywords)
                return schedule
            return mine

        for function, message in [
                (sending(0, 0, 2, 0), r"mine:\d+: there is no rank 2"), (sending(0, -1, 0, 0), "there is no rank -1"),
                (sending(-1, 0, 1, 0), "numbered from 0"), (sending(0, 0, 1, -1), "a slot"),
                (sending(0, 0, 1, 2**31 - 1), "too many to verify"), (sending(0, 0, 1 / 2, 0), "whole numbers"),
                (sending(0, 0, 1, 5), "invalid step"), (sending(0, 0, 1, "scrap 0"), "unknown buffer"),
                (sending(0, 0, 1, 0, into=[0, 1]), "equally many"), (lambda group: None, "must return a collsim.Sch"),
                (collsim.algorithm("all-reduce", name="ring")(my_ring), "another algorithm is called 'ring'"),
                (Schedule(), "give the function"),
                (collsim.algorithm("sum")(my_ring), "unknown collective 'sum'")]:
            with self.subTest(message), self.assertRaisesRegex((collsim.Error, TypeError), message):
                collsim.run(star(2), algorithm=function)
        with self.assertRaisesRegex(collsim.InputError, "fan_out is for broadcast, not all-reduce"):
            collsim.run(star(2), algorithm=fan_out, collective="all-reduce")


if __name__ == "__main__":
    unittest.main()
