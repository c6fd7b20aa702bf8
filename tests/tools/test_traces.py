"""`replay` on Chakra, PyTorch profiler and SimAI files, which the tests write themselves."""
import gzip
import json
import unittest
from typing import Any, Sequence

from program import TRAFFIC, TWO_LEAVES, ProgramTest, one_switch

SIZE = 100_000_000
ON_A_LINK = 2000  # Microseconds, for SIZE at 50 GB/s.
LATENCY = 2  # Of the two links between any two ranks.
METADATA, COMPUTE, SEND, RECEIVE, COLLECTIVE = 1, 4, 5, 6, 7
ALL_REDUCE, ALL_GATHER = 0, 2


def all_gather_us(ranks: int) -> float:
    """To all peers at once, which nothing beats on one switch. Reduce-scatter takes as long."""
    return LATENCY + ON_A_LINK * (ranks - 1) / ranks


PAIR_ALL_REDUCE = LATENCY + ON_A_LINK


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number * 8) + varint(value)
    return varint(number * 8 + 2) + varint(len(value)) + value


def node(number: int, kind: int, after: Sequence[int] = (), micros: int = 0, start: int = 0,
         **attributes: int | bytes) -> bytes:
    fields = [field(1, number), field(3, kind), field(6, start), field(7, micros), *(field(5, id_) for id_ in after)]
    for name, value in attributes.items():
        fields.append(field(10, field(1, name.encode()) + field(9 if isinstance(value, int) else 29, value)))
    return b"".join(fields)


def all_reduce(number: int, after: Sequence[int] = (), **more: Any) -> bytes:
    return node(number, COLLECTIVE, after, comm_type=ALL_REDUCE, comm_size=SIZE, **more)


def chakra(nodes: Sequence[bytes]) -> bytes:
    return b"".join(varint(len(message)) + message for message in [field(1, b"0.0.4"), *nodes])


def kernel(start: float, micros: float, stream: int = 7, name: str = "gemm", **args: Any) -> dict[str, Any]:
    return {"ph": "X", "cat": "kernel", "name": name, "pid": 0, "tid": stream, "ts": 1.7e15 + start, "dur": micros,
            "args": {"stream": stream, **args}}


def on_cpu(category: str, name: str, start: float, micros: float, **args: Any) -> dict[str, Any]:
    return {"ph": "X", "cat": category, "name": name, "pid": 9, "tid": 9, "ts": 1.7e15 + start, "dur": micros,
            "args": args}


def nccl(start: float, micros: float, **args: Any) -> dict[str, Any]:
    return kernel(start, micros, 20, "ncclDevKernel_Generic", **args)


REDUCED: dict[str, Any] = {"Collective name": "allreduce", "In msg nelems": SIZE // 2, "Out msg nelems": SIZE // 2,
                           "dtype": "BFloat16", "Group size": 2, "Process Group Ranks": "[0, 1]"}


class TraceTest(ProgramTest):
    def write(self, name: str, content: bytes) -> str:
        (self.folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return name

    def write_ranks(self, *ranks: Sequence[bytes], suffix: str = "et") -> str:
        return [self.write(f"job.{rank}.{suffix}", chakra(nodes)) for rank, nodes in enumerate(ranks)][0]

    def replay(self, ranks: int, *words: str) -> Any:
        """The result, with the notes. Checks what must hold of any."""
        done = self.call("replay", *one_switch(ranks), *words, "--format=json")
        self.assertEqual(done.returncode, 0, done.stderr)
        answer = json.loads(done.stdout)
        [result] = answer["results"]
        self.assertLessEqual(result["bound_us"], result["time_us"])
        self.assert_close(sum(result[f"{part}_us"] for part in ("compute", "exposed_communication", "idle")),
                          result["time_us"])
        for note in answer["notes"]:
            self.assertIn(note, done.stderr)
        return {**result, "notes": " ".join(answer["notes"])}

    def assert_takes(self, micros: float, ranks: int, *words: str) -> Any:
        result = self.replay(ranks, *words)
        self.assert_close(result["time_us"], micros)
        return result

    def assert_bad(self, name: str, *parts: str) -> None:
        self.assert_refused(["replay", *one_switch(4), name], *parts)


class Chakra(TraceTest):
    def test_a_collective_waits_for_its_last_rank_and_overlaps_what_is_free(self) -> None:
        ranks = [[node(0, COMPUTE, micros=first), all_reduce(1, [0]), node(2, COMPUTE, [0], 500),
                  node(3, COMPUTE, [1, 2], 10)] for first in (100, 1000)]
        for suffix in ("et", "et.gz"):
            result = self.assert_takes(1000 + PAIR_ALL_REDUCE + 10, 4, self.write_ranks(*ranks, suffix=suffix))
            self.assert_close(result["compute_us"], (100 + 1000) / 2 + 510)
            self.assert_close(result["exposed_communication_us"], PAIR_ALL_REDUCE - 500 / 2)
            self.assertGreater(result["bound_us"], 1000 + ON_A_LINK)
            self.assertEqual((result["ranks"], result["one_rank_stands_for_all"]), (2, False))

    def test_one_file_stands_for_all_and_gathers_its_input(self) -> None:
        gather = node(0, COLLECTIVE, micros=70, start=5, comm_type=ALL_GATHER, comm_size=SIZE // 4)
        name = self.write_ranks([gather, node(1, COMPUTE, [0], 20, start=85)])
        result = self.assert_takes(all_gather_us(4) + 20, 4, name)
        self.assertIn("stands for all 4", result["notes"])
        self.assert_close(result["recorded_us"], 100)
        self.assertIn("stands for all", self.call("replay", *one_switch(4), name).stdout)

    def test_a_group_has_the_ranks_that_name_it(self) -> None:
        name = self.write_ranks(*([all_reduce(0, pg_name=group)] for group in (b"a", b"b", b"a", b"b")))
        self.assert_takes(PAIR_ALL_REDUCE, 4, name)

    def test_the_table_of_groups_gives_the_ranks(self) -> None:
        table = b"""['[{"pg_name": "0", "ranks": [], "group_size": 4}, {"pg_name": "1", "ranks": [0, 2]}]']"""
        start = node(0, METADATA) + field(2, b"## process_group:init ##") + field(8, field(1, table))
        nodes = [start, all_reduce(1, pg_name=b"1")]
        self.assertEqual(self.assert_takes(PAIR_ALL_REDUCE, 8, self.write_ranks(nodes))["ranks"], 4)
        self.assert_bad(self.write_ranks(nodes, nodes), "job.2.et")

    def test_sends_meet_receives_by_tag(self) -> None:
        sender = [node(0, SEND, comm_dst=1, comm_size=SIZE, comm_tag=5),
                  node(1, SEND, [0], comm_dst=1, comm_size=SIZE, comm_tag=6)]
        receiver = [node(0, RECEIVE, comm_src=0, comm_tag=6), node(1, RECEIVE, comm_src=0, comm_tag=5),
                    node(2, COMPUTE, [1], 9000)]
        result = self.assert_takes(LATENCY + ON_A_LINK + 9000, 2, self.write_ranks(sender, receiver))
        self.assertEqual(result["bytes"], 2 * SIZE)

    def test_computations_share_the_gpu_but_not_with_the_cpu(self) -> None:
        nodes = [node(0, COMPUTE, micros=30), node(1, COMPUTE, micros=40), node(2, COMPUTE, micros=60, is_cpu_op=1)]
        self.assert_takes(70, 1, self.write_ranks(nodes))

    def test_a_crowd_takes_the_sum_of_its_work(self) -> None:
        self.assert_takes(sum(range(200)), 1, self.write_ranks([node(n, COMPUTE, micros=n) for n in range(200)]))

    def test_ranks_relay_a_send_where_there_is_no_path(self) -> None:
        links = ", ".join(f"{{between: [{rank}, {rank + 1}], bandwidth: 50GB/s, latency: 1us}}" for rank in (0, 1))
        line = self.write("line.yaml", f"{{name: line, ranks: 3, links: [{links}]}}".encode())
        name = self.write_ranks([node(0, SEND, comm_dst=2, comm_size=SIZE)], [node(0, COMPUTE)],
                                [node(0, RECEIVE, comm_src=0), node(1, COMPUTE, [0], 30)])
        self.assert_close(self.time_us("replay", line, name), 2 * (1 + ON_A_LINK) + 30)

    def test_faults_act(self) -> None:
        nodes = [node(0, COMPUTE, micros=100), all_reduce(1, [0]), all_reduce(2, [1])]
        for ranks in (1, 2):
            name = self.write_ranks(*[nodes] * ranks)
            self.assert_takes(400 + 2 * PAIR_ALL_REDUCE, 2, name, "--late=1=300us")
            self.assert_takes(200 + 2 * PAIR_ALL_REDUCE, 2, name, "--slow=1=0.5")
            self.assert_takes(100 + 2 * (LATENCY + 2 * ON_A_LINK), 2, name, "--degrade=1=0.5")
        self.assert_takes(100 + 2 * PAIR_ALL_REDUCE, 3, self.write_ranks(*[nodes] * 3), "--cut=0")

    def test_no_ranks_file_is_written_over(self) -> None:
        name = self.write_ranks(*[[all_reduce(0)]] * 2)
        self.assert_refused(["replay", *one_switch(2), name, "--output=job.1.et"], "one of the inputs")

    def test_what_cannot_act_is_refused(self) -> None:
        name = self.write_ranks([all_reduce(0)])
        for option in (f"--background={TRAFFIC}", "--job=2-3=all-reduce:1M", "--jitter=5%", "--trials=3",
                       "--degrade=1=0.5@1ms"):
            self.assert_refused(["replay", *one_switch(4), name, option], "can't act on a trace")
        self.assert_refused(["replay", TWO_LEAVES, TRAFFIC, "--env=NCCL_ALGO=Ring"], "--env", "no library")

    def test_collectives_run_under_the_library(self) -> None:
        name = self.write_ranks(*[[all_reduce(0)]] * 8)
        for option in ("--seed=0", "--env=NCCL_ALGO=Tree", "--library=ideal"):
            alone = self.time_us("run", "dgx-h100", f"--size={SIZE}", option)
            self.assertAlmostEqual(self.time_us("replay", "dgx-h100", name, option), alone, delta=0.02 * alone)

    def test_ranks_that_do_not_match_are_refused(self) -> None:
        self.assert_bad(self.write_ranks([node(4, SEND, comm_dst=1, comm_size=1)]), "node 4", "rank 1", "missing")
        self.assert_bad(self.write_ranks([all_reduce(0), all_reduce(8)], [all_reduce(0)]), "node 8", "rank 1")
        gather = node(3, COLLECTIVE, comm_type=ALL_GATHER, comm_size=1)
        self.assert_bad(self.write_ranks([all_reduce(0)], [gather]), "job.1.et", "all-gather", "all-reduce")
        self.assert_bad(self.write_ranks([node(0, RECEIVE, comm_src=1)], [node(0, COMPUTE)]), "no send")
        self.assert_bad(self.write_ranks(*[[all_reduce(0)]] * 5), "has 5 ranks")
        (self.folder / "job.2.et").unlink()
        self.assert_bad("job.0.et", "job.2.et", "missing")

    def test_circles_are_refused(self) -> None:
        self.assert_bad(self.write_ranks([node(1, COMPUTE, [2]), node(2, COMPUTE, [1])]), "circle", "node 2")
        ranks = [[node(0, RECEIVE, comm_src=peer), node(1, SEND, [0], comm_dst=peer, comm_size=1)] for peer in (1, 0)]
        self.assert_bad(self.write_ranks(*ranks), "circle", "node 1 of rank 0", "node 1 of rank 1")

    def test_damaged_files_are_refused(self) -> None:
        whole = chakra([all_reduce(0)])
        self.assert_bad(self.write("short.et", whole[:-3]), "short.et: byte 8", "cut short")
        self.assert_bad(self.write("short.bin", gzip.compress(whole)[:-9]), "gzip data is cut short")
        self.assert_bad(self.write("twice.et", chakra([all_reduce(0)] * 2)), "second node")
        self.assert_bad(self.write("empty.et", chakra([])), "no nodes")
        for name in (self.write("other.gz", b"hello"), self.write("other", b"PK" + bytes(20))):
            self.assert_bad(name, "does not start as a Chakra trace")


class Profiler(TraceTest):
    def profile(self, *events: dict[str, Any], ranks: int = 2) -> str:
        trace = {"traceEvents": [{"ph": "M"}, *reversed(events)], "distributedInfo": {"rank": 0, "world_size": ranks}}
        return self.write("trace.gz", json.dumps(trace).encode())

    def test_a_stall_behind_a_collective_is_a_dependency_and_pauses_are_kept(self) -> None:
        name = self.profile(kernel(0, 100), nccl(105, 9000, **REDUCED), kernel(110, 300), kernel(9115, 50))
        result = self.assert_takes(105 + PAIR_ALL_REDUCE + 10 + 50, 2, name)
        self.assert_close(result["compute_us"], 450)
        self.assert_close(result["exposed_communication_us"], PAIR_ALL_REDUCE - 300)
        self.assert_close(result["recorded_us"], 9165)
        self.assertIn("stands for all 2", result["notes"])

    def test_a_trace_may_be_in_utf16(self) -> None:
        text = "\ufeff" + json.dumps([nccl(0, 50, **REDUCED)], indent=1).replace("\n", "\r\n")
        for name, encoding in (("little.json", "utf-16-le"), ("big.json.gz", "utf-16-be")):
            self.assert_takes(PAIR_ALL_REDUCE, 2, self.write(name, text.encode(encoding)))

    def test_a_send_to_an_unknown_rank_goes_round_its_group(self) -> None:
        sent = {**REDUCED, "Collective name": "send", "Dst Rank": -1}
        self.assert_takes(LATENCY + ON_A_LINK, 2, self.profile(nccl(0, 50, **sent)))

    def test_a_list_may_be_nested_however_deeply(self) -> None:
        trace = json.dumps([nccl(0, 50, **REDUCED)]).replace('"[0, 1]"', "[" * 200_000 + "]" * 200_000)
        self.assert_takes(PAIR_ALL_REDUCE, 2, self.write("deep.json", trace.encode()))

    def test_a_trace_in_a_pipe_is_told_apart_from_traffic(self) -> None:
        self.assert_refused(["replay", "ring", "/dev/stdin"], "save it to a file", input=json.dumps([kernel(0, 1)]))

    def test_a_trace_is_no_background(self) -> None:
        self.assert_refused(["run", "ring", f"--background={self.profile(kernel(0, 1))}"], "a plain traffic CSV")

    def test_a_hidden_collective_holds_up_only_what_waits_for_it(self) -> None:
        events = [kernel(0, 100, correlation=1), nccl(100, 50, correlation=2, **REDUCED),
                  kernel(100, 300, correlation=3), kernel(400, 70, correlation=5)]
        self.assert_takes(100 + PAIR_ALL_REDUCE, 2, self.profile(*events))
        wait = on_cpu("cuda_runtime", "cudaStreamWaitEvent", 20, 1, correlation=4)
        self.assert_takes(100 + PAIR_ALL_REDUCE + 70, 2, self.profile(*events, wait))

    def test_a_kernel_takes_its_size_from_the_cpu_or_keeps_its_time(self) -> None:
        link: dict[str, Any] = {"External id": 3}
        record = on_cpu("cpu_op", "record_param_comms", 0, 5, **REDUCED, **link)
        self.assert_takes(PAIR_ALL_REDUCE, 2, self.profile(record, nccl(10, 40, **link)))
        shapes: dict[str, Any] = {"Input Dims": [[5, SIZE // 20]], "Input type": ["float"]}
        name = self.profile(on_cpu("user_annotation", "nccl:all_reduce", 0, 5, **shapes), nccl(10, 40, correlation=8),
                            on_cpu("cuda_runtime", "cudaLaunchKernel", 2, 1, correlation=8))
        self.assert_takes(PAIR_ALL_REDUCE, 2, name)
        self.assertIn("keep their recorded times", self.assert_takes(40, 2, self.profile(nccl(10, 40)))["notes"])

    def test_every_group_like_the_ranks_own_runs(self) -> None:
        gathered = {**REDUCED, "Collective name": "_allgather_base", "In msg nelems": SIZE // 8, "Group size": 4,
                    "Process Group Ranks": "[0, 2, ..., 6]"}
        name = self.profile(nccl(0, 1, **gathered), ranks=8)
        self.assert_takes(all_gather_us(4), 8, name)
        self.assertGreater(self.replay(8, name, "--degrade=7=0.5")["time_us"], 1.9 * all_gather_us(4))

    def test_damaged_and_foreign_files_are_refused(self) -> None:
        self.assert_bad(self.write("short.json", b'{"traceEvents": [\n{"ph": "X",'), "cut short", "line 2")
        self.assert_bad(self.write("other.json", b'{"nodes": [{"id": 1}]}'), "traceEvents")
        self.assert_bad(self.profile(), "no kernel")
        self.assert_bad(self.profile({**kernel(0, 1), "ts": None}), "event 2", "`ts`")
        self.assert_bad(self.profile(kernel(0, -1)), "event 2", "can't be")


class SimAi(TraceTest):
    def workload(self, header: str, *layers: str, missing: int = 0) -> str:
        return self.write("workload", "\r\n".join([header, str(len(layers) + missing), *layers]).encode())

    def test_only_the_weights_collectives_overlap(self) -> None:
        name = self.workload("HYBRID_TRANSFORMER\tmodel_parallel_NPU_group: 2 all_gpus: 8",
                             f"first -1 10000 ALLREDUCE {SIZE} 20000 NONE 0 30000 NONE 0 0",
                             f"last -1 1000 NONE 0 2000 NONE 0 3000 REDUCESCATTER {SIZE} 4000")
        result = self.assert_takes(10 + PAIR_ALL_REDUCE + 6 + all_gather_us(4) + 4, 8, name)
        self.assert_close(result["compute_us"], 70)

    def test_experts_have_groups_of_their_own(self) -> None:
        name = self.workload("HYBRID_TRANSFORMER ep: 4",
                             f"moe -1 0 ALLGATHER_EP {SIZE} 0 NONE 0 0 ALLGATHER_DP_EP {SIZE} 0")
        self.assert_takes(all_gather_us(4) + all_gather_us(2), 8, name)

    def test_checkpointed_layers_run_forward_twice(self) -> None:
        name = self.workload("HYBRID_TRANSFORMER_FWD_IN_BCKWD checkpoints: 1 1 checkpoint_initiates: 1 2",
                             *(f"layer -1 {nanos} NONE 0 0 NONE 0 0 NONE 0 0" for nanos in (1000, 10000, 100000)))
        self.assert_takes(111 + 110, 1, name)

    def test_bad_lines_are_refused(self) -> None:
        layer = "layer -1 1 NONE 0 1 NONE 0 1 ALLREDUCE 8 1"
        self.assert_bad(self.workload("MICRO", layer, missing=1), "workload:2:", "ends after 1")
        self.assert_bad(self.workload("MICRO", layer[:-2]), "workload:3:", "12 fields")
        self.assert_bad(self.workload("MICRO", layer.replace("ALLREDUCE", "SUM")), "workload:3:", "ALLTOALL")
        self.assert_bad(self.workload("HYBRID_TRANSFORMER model_parallel_NPU_group: 3", layer), "don't divide")


if __name__ == "__main__":
    unittest.main()
