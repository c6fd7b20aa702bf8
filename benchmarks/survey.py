#!/usr/bin/env python3
"""Times every command and format on a small input and on one ten times as large, to show where cost outgrows the job.

Add a row for each new feature.
"""
import random
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import measuring
import workloads

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


class Inputs:
    """Files that grow with `scale`, which is 1 or 10."""

    def __init__(self, program: Path, folder: Path, scale: int) -> None:
        self.program, self.folder, self.scale = program, folder, scale

    def saved(self, name: str, text: str) -> Path:
        path = self.folder / f"{self.scale}-{name}"
        path.write_text(text)
        return path

    def fat_tree(self, leaves: int) -> str:
        return f"fat-tree --set leaves={leaves * self.scale} --set ranks_per_leaf=24 --set spines=8"

    def nodes(self, count: int) -> str:
        """With a radix of 32, more than 64 nodes need three tiers."""
        return f"dgx-h100 --set nodes={count * self.scale} --set radix=32"

    def pod(self, nodes: int, library: str = "ideal") -> str:
        return f"{self.nodes(nodes)} --library {library}"

    def torus(self) -> str:
        return f"torus --set dimensions=6x6x{4 * self.scale}"

    def ring(self) -> str:
        """An all-gather on it has about 10,000 transfers for each unit of scale."""
        return f"ring --set ranks={round(100 * self.scale**0.5)}"

    def grid(self) -> str:
        """Likewise."""
        return f"grid --set dimensions=10x{round(10 * self.scale**0.5)}"

    def dragonfly(self) -> str:
        return f"dragonfly --set groups={4 * self.scale} --set switches_per_group=8 --set global_links=5"

    def explicit(self) -> Path:
        """10,000 links for each unit of scale."""
        command = [str(self.program), "topology", *self.fat_tree(313).split(), "--format=yaml"]
        return self.saved("explicit.yaml", subprocess.check_output(command, text=True))

    def traffic(self, rows_a_rank: int = 100) -> str:
        """About 1,000 ranks for each unit of scale."""
        ranks = 24 * 42 * self.scale
        rows = workloads.random_traffic(list(range(ranks)), ranks, rows_a_rank, range(1000, 4_000_000), seed=1)
        return f"{self.fat_tree(42)} {self.saved('traffic.csv', rows)}"

    def matrix(self, fewest_nodes: int, library: str) -> str:
        """It is the cells that grow with the scale."""
        nodes, rng = round(fewest_nodes * self.scale**0.5), random.Random(1)
        rows = (",".join(str(rng.randrange(65) * 65536) for _ in range(8 * nodes)) for _ in range(8 * nodes))
        path = self.saved("matrix.csv", "\n".join(rows))
        return f"dgx-h100 --set nodes={nodes} --library {library} --matrix {path}"

    def output_of(self, name: str, words: str) -> Path:
        path = self.folder / f"{self.scale}-{name}"
        subprocess.run([str(self.program), *words.split(), f"--output={path}"], capture_output=True, check=True)
        return path

    def schedule(self, suffix: str) -> str:
        path = self.output_of(f"ring.{suffix}", f"export {self.ring()} --collective all-gather --algorithm ring")
        return f"{self.ring()} --schedule {path}"

    def slurm_fabric(self) -> Path:
        """1,000 hosts for each unit of scale."""
        leaves = [f"SwitchName=l{leaf} Nodes=n[{20 * leaf}-{20 * leaf + 19}]" for leaf in range(50 * self.scale)]
        return self.saved("topology.conf", "\n".join([*leaves, f"SwitchName=top Switches=l[0-{len(leaves) - 1}]\n"]))

    def ib_fabric(self) -> Path:
        """1,000 hosts for each unit of scale, 20 on each switch, and the switches in a ring."""
        switches, lines = 50 * self.scale, []
        for switch in range(switches):
            lines.append(f'\nSwitch\t40 "S-{switch + 1:016x}"\t\t# "sw{switch}" enhanced port 0 lid 1 lmc 0')
            for port, other, far_port in (21, (switch + 1) % switches, 22), (22, (switch - 1) % switches, 21):
                lines.append(f'[{port}]\t"S-{other + 1:016x}"[{far_port}]\t\t# "sw{other}" lid 1 4xNDR')
            hosts = list(enumerate(range(20 * switch + 0x10000, 20 * switch + 0x10014), start=1))
            lines += [f'[{port}]\t"H-{host:016x}"[1]({host:x}) \t\t# "n{host} mlx5_0" lid 2 4xNDR'
                      for port, host in hosts]
            for port, host in hosts:
                lines += [f'\nCa\t1 "H-{host:016x}"\t\t# "n{host} mlx5_0"',
                          f'[1]({host:x}) \t"S-{switch + 1:016x}"[{port}]\t\t# lid 2 lmc 0 "sw{switch}" lid 1 4xNDR']
        return self.saved("fabric.txt", "\n".join(lines) + "\n")

    def slow_log(self) -> Path:
        cluster = f"dgx-h100 --set nodes={128 * self.scale // 10} --set nics=4"
        return self.output_of("log.txt", f"run {cluster} -b 8 -e 8G --format nccl-tests")

    def logs(self) -> Path:
        """One run for each unit of scale."""
        return self.saved("logs.txt", (EXAMPLES / "simulated-all-reduce.log").read_text() * self.scale)

    def numbers(self, count: int, unit: str) -> str:
        return ",".join(f"{number + 1}{unit}" for number in range(count * self.scale))


ROWS: dict[str, Callable[[Inputs], str]] = {
    "run sweep, fat tree": lambda x: f"run {x.fat_tree(13)}",
    "run sweep, three tiers": lambda x: f"run {x.pod(50)}",
    "run sweep, torus": lambda x: f"run {x.torus()}",
    "run sweep, dragonfly": lambda x: f"run {x.dragonfly()}",
    "run sweep, ecmp": lambda x: f"run {x.fat_tree(4)} --set routing=ecmp",
    "run sweep, spray": lambda x: f"run {x.fat_tree(4)} --set routing=spray",
    "run sweep, adaptive": lambda x: f"run {x.fat_tree(4)} --set routing=adaptive",
    "run sweep, slow NIC": lambda x: f"run {x.pod(12)} --degrade node1/nic2=0.5",
    "run sweep, nccl": lambda x: f"run {x.pod(50, 'nccl')} --format nccl-tests",
    "run sweep, nccl all-to-all": lambda x: f"run {x.pod(6, 'nccl')} --collective all-to-all",
    "run nccl ring, slow NIC": lambda x: f"run {x.pod(40, 'nccl')} --degrade node1/nic2=0.5 --collective all-gather "
                                         "--size 1G",
    "run sweep, hccl": lambda x: f"run ascend-910b --set nodes={12 * x.scale}",
    "run sweep, broadcast": lambda x: f"run {x.pod(50)} --collective broadcast --format csv",
    "run sweep, all-gather": lambda x: f"run {x.pod(50)} --collective all-gather --format json",
    "run ring, 8 channels": lambda x: f"run {x.pod(500)} --algorithm ring --channels 8 --size 4G",
    "run ring, ecmp": lambda x: f"run {x.fat_tree(250)} --set routing=ecmp --algorithm ring --size 4G",
    "run ring, spray": lambda x: f"run {x.fat_tree(250)} --set routing=spray --algorithm ring --size 4G",
    "run ring, adaptive": lambda x: f"run {x.fat_tree(250)} --set routing=adaptive --algorithm ring --size 4G",
    "run ring, random order": lambda x: f"run {x.fat_tree(50)} --placement random --algorithm ring --size 4G",
    "run ring, a group a node": lambda x: f"run {x.pod(200)} --split DIV:8 --algorithm ring --size 1G",
    "run rabenseifner, ecmp": lambda x: f"run {x.fat_tree(99)} --set routing=ecmp --algorithm rabenseifner --size 1G",
    "run hierarchical, slow NIC": lambda x: f"run {x.pod(700)} --degrade node5/nic2=0.5 --algorithm hierarchical "
                                            "--size 4G",
    "run tree, slow link": lambda x: f"run {x.fat_tree(50)} --degrade leaf1:spine0=0.5 --algorithm double-binary-tree "
                                     "--size 256M",
    "run all-to-all, ecmp": lambda x: f"run {x.fat_tree(13)} --set routing=ecmp --collective all-to-all "
                                      "--algorithm direct --size 1G",
    "run all-to-all, torus": lambda x: f"run {x.torus()} --collective all-to-all --algorithm direct --size 1G",
    "run uneven all-to-all": lambda x: f"run {x.matrix(12, 'ideal')}",
    "run uneven all-to-all, nccl": lambda x: f"run {x.matrix(4, 'nccl')}",
    "run explicit file": lambda x: f"run {x.explicit()} --algorithm ring --size 1G",
    "compare sweep": lambda x: f"compare {x.pod(12)}",
    "compare sweep, SuperPOD": lambda x: f"compare superpod-h100 --set nodes={32 * x.scale} --library ideal",
    "compare score": lambda x: f"compare {x.pod(12)} --score 1K,1M,1G --format csv",
    "explain": lambda x: f"explain {x.pod(12)}",
    "explain, nccl": lambda x: f"explain {x.pod(12, 'nccl')} --format csv",
    "explain, nccl ring": lambda x: f"explain {x.pod(16, 'nccl')} --collective all-gather",
    "replay, a million rows": lambda x: f"replay {x.traffic()} --format csv",
    "replay, SimAI": lambda x: f"replay dgx-h100 {EXAMPLES / 'simai-workload.txt'} --set nodes={4 * x.scale}",
    "run, late and slow ranks": lambda x: f"run {x.pod(12, 'nccl')} --late 3=1ms --slow 9=0.5 --size 1M,1G",
    "run, fault during it": lambda x: f"run {x.pod(12, 'nccl')} --cut node1/nic0@1ms --size 1G",
    "run, jitter": lambda x: f"run {x.pod(12, 'nccl')} --jitter 2us --trials 10 --size 1M",
    "run, another job": lambda x: f"run {x.pod(12, 'nccl')} --job 0-{48 * x.scale - 1}=all-reduce:64M --size 256M",
    "run, many designs": lambda x: f"run ring --size 1M --vary latency={x.numbers(500, 'ns')} --keep {x.folder}",
    "synthesize, grid": lambda x: f"synthesize grid --set dimensions={'10x10' if x.scale == 1 else '25x40'} "
                                  "--collective all-gather --size 1G",
    "synthesize, nodes": lambda x: f"synthesize {x.pod(3)} --size 1G",
    "verify": lambda x: f"verify {x.schedule('json')}",
    "run a schedule": lambda x: f"run {x.schedule('json')} --size 1G",
    "faults": lambda x: f"faults dgx-h100 --set nodes={2 * x.scale}",
    "check": lambda x: f"check dgx-h100 {x.slow_log()}",
    "calibrate": lambda x: f"calibrate dgx-h100 {x.slow_log()} --set nics=4 --output {x.folder / 'mine.yaml'}",
    "tune": lambda x: f"tune dgx-h100 --set nodes={3 * x.scale}",
    "plan, search": lambda x: f"plan dgx-h100 llama-3.1-70b --set nodes={128 * x.scale // 10 // 8 * 8}",
    "topology, topology.conf": lambda x: f"topology {x.slurm_fabric()} --set node=dgx-h100",
    "topology, ibnetdiscover": lambda x: f"topology {x.ib_fabric()}",
    "topology, explicit file": lambda x: f"topology {x.explicit()}",
}

TEXT = "table json csv"
PAGES = f"{TEXT} html perfetto"
# Each command in each of its formats, on an input where writing is as large a part of the work as it can be.
FORMATS: dict[str, tuple[str, Callable[[Inputs], str]]] = {
    "run": (f"{PAGES} nccl-tests", lambda x: f"{x.fat_tree(17)} --algorithm rabenseifner --size 1K,1G"),
    "compare": (PAGES, lambda x: f"{x.fat_tree(17)} --algorithm recursive-doubling,rabenseifner --size 1G"),
    "explain": (PAGES, lambda x: f"{x.fat_tree(17)} --algorithm rabenseifner"),
    "replay": (PAGES, lambda x: x.traffic(rows_a_rank=5)),
    "verify": (TEXT, lambda x: x.schedule("xml")),
    "synthesize": (PAGES, lambda x: f"{x.grid()} --collective all-gather --size 1G"),
    "export": ("json xml", lambda x: f"{x.ring()} --collective all-gather --algorithm ring"),
    "tune": (TEXT, lambda x: f"dgx-h100 --set nodes={x.scale} --size 1K,1M"),
    "plan": (f"{TEXT} html", lambda x: f"dgx-h100 llama-3.1-70b --set nodes={16 * x.scale} --set tp=8 --set pp=4 "
                                       f"--set global_batch={64 * x.scale}"),
    "faults": (PAGES, lambda x: f"fat-tree --set leaves={3 * x.scale} --set ranks_per_leaf=4 --set spines=2 "
                                "--algorithm rabenseifner"),
    "check": (f"{TEXT} html", lambda x: f"dgx-h100 {x.logs()}"),
    "calibrate": (TEXT, lambda x: f"dgx-h100 {x.logs()} --output {x.folder / 'mine.yaml'}"),
    "topology": (f"{TEXT} yaml dot nccl-xml nccl-graph", lambda x: x.nodes(1000)),
    "list": (TEXT, lambda x: ""),
}


def commands(only: str, inputs: list[Inputs]) -> Iterator[tuple[str, list[str]]]:
    """For each row whose name matches, its command on each of the inputs."""
    for name, words in ROWS.items():
        if re.search(only, name):
            yield name, [words(x) for x in inputs]
    for command, (formats, words) in FORMATS.items():
        for format_name in formats.split():
            if re.search(only, name := f"{command} as {format_name}"):
                yield name, [f"{command} {words(x)} --format {format_name}" for x in inputs]


def main() -> None:
    parser = measuring.argument_parser(__doc__, repeats=1)
    parser.add_argument("--limit", type=measuring.positive, default=60, help="seconds for one run (default: 60)")
    arguments = parser.parse_args()
    program = arguments.build / "collsim"
    row = "{:<28}{:>9}{:>9}{:>8}{:>9}{:>9}{:>8}"
    print(f"{'':<28}{'seconds':^26}{'peak MiB':^26}\n" + row.format("", *["small", "large", "growth"] * 2))
    with tempfile.TemporaryDirectory() as folder:
        inputs = [Inputs(program, Path(folder), scale) for scale in (1, 10)]
        limited = ["timeout", str(arguments.limit), str(program)]
        for name, lines in commands(arguments.only, inputs):
            small, large = (measuring.measure([*limited, *line.split()], arguments.repeats) for line in lines)
            over = ">" if large.seconds >= arguments.limit else ""
            print(row.format(name, f"{small.seconds:.2f}", f"{over}{large.seconds:.2f}",
                             f"{over}{large.seconds / small.seconds:.0f}x", f"{small.peak_mib:.0f}",
                             f"{large.peak_mib:.0f}", f"{large.peak_mib / small.peak_mib:.0f}x"), flush=True)


if __name__ == "__main__":
    main()
