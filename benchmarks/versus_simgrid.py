#!/usr/bin/env python3
"""Runs collsim and SimGrid as whole processes, and prints how they compare with each target.

Build with scripts/test first. The exit status is 1 if a target is missed.
"""
import functools
import json
import re
import sys
import tempfile
from pathlib import Path

import measuring
import workloads
from measuring import Measurement
from workloads import GIB, MIB, Commands, FatTree

MOST_MEMORY_SHARE = 0.5
MOST_MIB_AT_SCALE = 2048
MOST_GROWTH_IN_COST_PER_FLOW = 2

WIDE = "fat-tree --set ranks_per_leaf=64 --set spines=16 --size 8G"
# Each run with its shortcuts, and how many times as long as SimGrid's 1,024-rank ring it may take.
AT_SCALE = {
    "ring-131072": (f"{WIDE} --set leaves=2048 --algorithm ring", 1),
    "slow-link-131072": (f"{WIDE} --set leaves=2048 --algorithm ring --degrade leaf0:spine0=0.5", 1),
    "rabenseifner-131072": (f"{WIDE} --set leaves=2048 --algorithm rabenseifner", 1),
    "tree-131072": (f"{WIDE} --set leaves=2048 --algorithm double-binary-tree", 5),
    "all-to-all-8192": (f"{WIDE} --set leaves=128 --collective all-to-all --algorithm direct", 1),
    "hierarchical-131072": ("superpod-h100 --set nodes=16384 --size 8G --library ideal --algorithm hierarchical", 1),
    "nccl-sweep-1024": ("superpod-h100 --set nodes=128 --library nccl -b 8 -e 8G", 1),
    "nccl-131072": ("superpod-h100 --set nodes=16384 --library nccl --size 8G", 1),
}
PLANS = {
    "405b-step-16384": ("dgx-h100 llama-3.1-405b --set nodes=2048 --set tp=8 --set pp=16 --set virtual_stages=8 "
                        "--set sharding=optimizer --set sequence_parallel=true", 1),
    "70b-search-1024": ("dgx-h100 llama-3.1-70b --set nodes=128", 10),
}
# The side of each grid, the most that its all-gather may exceed the bound by, and again a multiple of SimGrid's ring.
SYNTHESIZED_GRIDS = {16: (0.015, 0.1), 32: (0.025, 5)}


class Benchmark:
    def __init__(self, build: Path, scratch: Path, repeats: int, only: str) -> None:
        self.build, self.scratch, self.repeats, self.only = build, scratch, repeats, only
        self.missed: list[str] = []

    def wants(self, name: str) -> bool:
        return re.search(self.only, name) is not None

    def verdict(self, name: str, met: bool) -> str:
        if not met:
            self.missed.append(name)
        return "met" if met else "MISSED"

    @functools.cache
    def measure(self, *command: str) -> Measurement:
        return measuring.measure(list(command), self.repeats)

    def ring(self) -> Commands:
        return workloads.all_reduce(self.build, FatTree(leaves=1, ranks_per_leaf=1024), "ring", GIB)

    def traffic(self, ranks: int) -> Commands:
        path = self.scratch / f"traffic-{ranks}.csv"
        path.write_text(workloads.random_traffic(list(range(ranks)), ranks, 32, range(MIB, 16 * MIB + 1), seed=1))
        return workloads.replay(self.build, FatTree(leaves=ranks // 16), path)

    def event_by_event(self) -> None:
        """Each workload has its least speed-up."""
        cases = {
            "ring": (self.ring(), 20),
            "all-to-all": (workloads.all_to_all(self.build, FatTree(leaves=32), 64 * MIB), 100),
            "rabenseifner": (workloads.all_reduce(self.build, FatTree(leaves=256), "rabenseifner", GIB), 20),
            "traffic-1024": (self.traffic(1024), 10),
            "traffic-2048": (self.traffic(2048), 40),
            "traffic-4096": (self.traffic(4096), 100),
        }
        row = "{:<20}{:>9}{:>9}{:>9}{:>8}{:>9}{:>9}{:>14}{:>12}{:>12}  {}"
        print(f"{'Event by event':<20}{'seconds':^18}{'speed-up':^17}{'peak MiB':^18}{'instructions':>14}"
              f"{'simulated us':>20}")
        print(row.format("", "collsim", "SimGrid", "reached", "target", "collsim", "SimGrid", "a transfer", "collsim",
                         "SimGrid", ""))
        for name, (commands, target) in cases.items():
            if not self.wants(name):
                continue
            ours, theirs = self.measure(*commands.collsim), self.measure(*commands.simgrid)
            result = json.loads(ours.output)["results"][0]
            speedup = theirs.seconds / ours.seconds
            met = speedup >= target and ours.peak_mib <= MOST_MEMORY_SHARE * theirs.peak_mib
            print(row.format(name, f"{ours.seconds:.3f}", f"{theirs.seconds:.2f}", f"{speedup:.0f}x", f"{target}x",
                             f"{ours.peak_mib:.0f}", f"{theirs.peak_mib:.0f}",
                             measuring.count_instructions(commands.collsim) // result["transfers"],
                             f"{result['time_us']:.2f}", f"{float(theirs.output):.2f}", self.verdict(name, met)),
                  flush=True)

    def cost_per_flow(self) -> None:
        if not self.wants("cost-per-flow"):
            return
        small, large = (self.measure(*self.traffic(ranks).collsim).seconds / (32 * ranks) for ranks in (1024, 16384))
        verdict = self.verdict("cost-per-flow", large <= MOST_GROWTH_IN_COST_PER_FLOW * small)
        print(f"\nA flow of random traffic costs {small * 1e6:.1f} us at 1,024 ranks and {large * 1e6:.1f} us at "
              f"16,384: {large / small:.2f}x, for a target of {MOST_GROWTH_IN_COST_PER_FLOW}x  {verdict}", flush=True)

    def at_scale(self) -> None:
        row = "{:<20}{:>9}{:>9}{:>10}{:>15}  {:<22}{}"
        print("\n" + row.format("With shortcuts", "seconds", "target", "peak MiB", "simulated us", "shortcuts", ""))
        for name, (words, multiple) in AT_SCALE.items():
            if not self.wants(name):
                continue
            target = multiple * self.measure(*self.ring().simgrid).seconds
            ours = self.measure(str(self.build / "collsim"), "run", *words.split(), "--format=json")
            result = json.loads(ours.output)["results"][-1]
            met = ours.seconds <= target and ours.peak_mib <= MOST_MIB_AT_SCALE
            print(row.format(name, f"{ours.seconds:.2f}", f"{target:.2f}", f"{ours.peak_mib:.0f}",
                             f"{result['time_us']:.1f}", ", ".join(result["shortcuts"]), self.verdict(name, met)),
                  flush=True)

    def synthesis(self) -> None:
        row = "{:<20}{:>9}{:>9}{:>10}{:>9}{:>9}  {}"
        print("\n" + row.format("Synthesis", "seconds", "target", "peak MiB", "gap", "target", ""))
        for side, (most_gap, multiple) in SYNTHESIZED_GRIDS.items():
            name = f"grid-{side}x{side}"
            if not self.wants(name):
                continue
            target = multiple * self.measure(*self.ring().simgrid).seconds
            ours = self.measure(str(self.build / "collsim"), "synthesize", "grid", f"--set=dimensions={side}x{side}",
                                "--set=bandwidth=50GB/s", "--set=latency=0.5us", "--collective=all-gather",
                                "--size=1G", "--format=json")
            gap = json.loads(ours.output)["results"][0]["gap"]
            print(row.format(name, f"{ours.seconds:.2f}", f"{target:.2f}", f"{ours.peak_mib:.0f}", f"{gap:.2%}",
                             f"{most_gap:.1%}", self.verdict(name, ours.seconds <= target and gap <= most_gap)),
                  flush=True)

    def planning(self) -> None:
        row = "{:<20}{:>9}{:>9}{:>10}  {}"
        print("\n" + row.format("Planning", "seconds", "target", "peak MiB", ""))
        for name, (words, multiple) in PLANS.items():
            if not self.wants(name):
                continue
            target = multiple * self.measure(*self.ring().simgrid).seconds
            ours = self.measure(str(self.build / "collsim"), "plan", *words.split())
            print(row.format(name, f"{ours.seconds:.2f}", f"{target:.2f}", f"{ours.peak_mib:.0f}",
                             self.verdict(name, ours.seconds <= target)), flush=True)


def main() -> int:
    arguments = measuring.argument_parser(__doc__, repeats=3).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(arguments.build, Path(scratch), arguments.repeats, arguments.only)
        benchmark.event_by_event()
        benchmark.cost_per_flow()
        benchmark.at_scale()
        benchmark.synthesis()
        benchmark.planning()
    return 1 if benchmark.missed else 0


if __name__ == "__main__":
    sys.exit(main())
