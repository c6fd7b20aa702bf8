#!/usr/bin/env python3
"""Runs the same work on collsim and on SimGrid, as whole processes, and prints the ratios of time and peak memory.

Build with scripts/test first. The exit status is 1 if a target is missed.
"""
import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import workloads
from workloads import GIB, MIB, Commands, FatTree

LEAST_SPEEDUP = 10
MOST_MEMORY_SHARE = 0.5
ROW = "{:<13}{:>10}{:>10}{:>9}{:>8}{:>12}{:>12}{:>8}{:>8}{:>14}{:>14}  {}"


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_mib: float
    output: str


def traffic(build: Path, scratch: Path, seed: int) -> Commands:
    tree, path = FatTree(leaves=64), scratch / "traffic.csv"
    path.write_text(workloads.random_traffic(list(range(tree.ranks)), tree.ranks, 32, range(MIB, 16 * MIB + 1), seed))
    return workloads.replay(build, tree, path)


WORKLOADS: dict[str, Callable[[Path, Path, int], Commands]] = {
    "ring": lambda build, *_: workloads.all_reduce(build, FatTree(leaves=1, ranks_per_leaf=1024), "ring", GIB),
    "all-to-all": lambda build, *_: workloads.all_to_all(build, FatTree(leaves=32), 64 * MIB),
    "rabenseifner": lambda build, *_: workloads.all_reduce(build, FatTree(leaves=256), "rabenseifner", GIB),
    "traffic": traffic,
}


def measure_once(command: list[str], scratch: Path) -> Measurement:
    # Linux counts the memory of a forked parent in its child's peak, so the parent is GNU time, which is small.
    peak_file = scratch / "peak"
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "--format=%M", f"--output={peak_file}", *command],
                          stdout=subprocess.PIPE, text=True)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"exit status {done.returncode} from: {' '.join(command)}")
    return Measurement(seconds, int(peak_file.read_text()) / 1024, done.stdout)


def measure(command: list[str], repeats: int, scratch: Path) -> Measurement:
    runs = [measure_once(command, scratch) for _ in range(repeats)]
    return Measurement(statistics.median(run.seconds for run in runs), max(run.peak_mib for run in runs),
                       runs[0].output)


def print_header() -> None:
    print(f"{'':<13}{'wall time, s':^37}{'peak memory, MiB':^40}{'simulated time, us':^28}".rstrip())
    print(ROW.format("workload", "collsim", "SimGrid", "speedup", "target", "collsim", "SimGrid", "share", "target",
                     "collsim", "SimGrid", "").rstrip())


def print_row(name: str, ours: Measurement, theirs: Measurement) -> bool:
    """Returns whether both targets are met."""
    speedup, memory_share = theirs.seconds / ours.seconds, ours.peak_mib / theirs.peak_mib
    met = speedup >= LEAST_SPEEDUP and memory_share <= MOST_MEMORY_SHARE
    print(ROW.format(name, f"{ours.seconds:.3f}", f"{theirs.seconds:.3f}", f"{speedup:.1f}x", f">={LEAST_SPEEDUP}x",
                     f"{ours.peak_mib:.1f}", f"{theirs.peak_mib:.1f}", f"{memory_share:.2f}", f"<={MOST_MEMORY_SHARE}",
                     f"{workloads.collsim_microseconds(ours.output):.2f}", f"{float(theirs.output):.2f}",
                     "met" if met else "MISSED"), flush=True)
    return met


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=list(WORKLOADS), help="the workloads to run")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[1] / "build",
                        help="the build folder (default: build)")
    parser.add_argument("--repeats", type=positive, default=3, help="runs of each program; the median counts "
                        "(default: 3)")
    parser.add_argument("--seed", type=int, default=1, help="for the random traffic (default: 1)")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    print_header()
    met = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in arguments.only:
            commands = WORKLOADS[name](arguments.build.resolve(), scratch, arguments.seed)
            met.append(print_row(name, measure(commands.collsim, arguments.repeats, scratch),
                                 measure(commands.simgrid, arguments.repeats, scratch)))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
