#!/usr/bin/env python3
"""Synthesizes schedules for cuts and graphs picked at random, and prints how near the bound they come.

The exit status is 1 if a target is missed. The large grids are in versus_simgrid.py.
"""
import itertools
import json
import random
import re
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import measuring

TRIALS = 10
MOST_GAP = 0.03
FREE_OF_COSTS = ["--library=ideal", "--set=alpha=0", "--set=reduce_rate=free"]


@dataclass(frozen=True)
class Case:
    name: str
    trials: list[list[str]]
    has_target: bool = True


def cut_meshes(chance: random.Random, ranks: int, cuts: int) -> list[list[str]]:
    links = list(itertools.combinations(range(ranks), 2))
    return [["full-mesh", f"--set=ranks={ranks}", *(f"--cut={a}:{b}" for a, b in chance.sample(links, cuts))]
            for _ in range(TRIALS)]


def random_graph(chance: random.Random, switches: int) -> str:
    """A random tree and some more links, of mixed speeds."""
    ranks = chance.randint(5, 16)
    devices = [*map(str, range(ranks)), *(f"s{number}" for number in range(switches))]
    count = len(devices)
    links = {(device, chance.randrange(device + 1, count)) for device in range(count - 1)}
    links.update(chance.sample(list(itertools.combinations(range(count), 2)), chance.randint(count // 2, 2 * count)))
    lines = ["name: random", f"ranks: {ranks}", f"switches: [{', '.join(devices[ranks:])}]", "links:"]
    for a, b in sorted(links):
        lines.append(f"  - {{between: [{devices[a]}, {devices[b]}], bandwidth: {chance.choice([25, 50, 100])}GB/s, "
                     f"latency: {chance.choice([0.25, 0.5, 1])}us}}")
    return "\n".join(lines) + "\n"


def cases(chance: random.Random, scratch: Path) -> list[Case]:
    found = [Case(f"mesh-{ranks}-less-{cuts}", cut_meshes(chance, ranks, cuts)) for ranks in (8, 16) for cuts in (1, 2)]
    for scenario, nodes in (("dgx1-v100", 1), ("dgx-a100", 2), ("dgx-a100", 4)):
        found.append(Case(f"{scenario}-x{nodes}",
                          [[scenario, f"--set=nodes={nodes}", "--collective=all-gather", *FREE_OF_COSTS]]))
    for kind, switches in (("direct", 0), ("switched", 3)):
        paths = [scratch / f"{kind}-{trial}.yaml" for trial in range(TRIALS)]
        for path in paths:
            path.write_text(random_graph(chance, switches))
        for collective in ("all-reduce", "all-gather", "reduce-scatter", "broadcast", "reduce", "all-to-all"):
            trials = [[str(path), f"--collective={collective}"] for path in paths]
            found.append(Case(f"{kind}-{collective}", trials, has_target=False))
    return found


def main() -> int:
    parser = measuring.argument_parser(__doc__, repeats=1)
    parser.add_argument("--seed", type=int, default=1, help="picks the cuts and the graphs (default: 1)")
    arguments = parser.parse_args()
    row = "{:<26}{:>12}{:>11}{:>15}  {}"
    print(row.format("4 GiB", "median gap", "worst gap", "most seconds", f"target {MOST_GAP:.0%}"))
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases(random.Random(arguments.seed), Path(scratch)):
            if not re.search(arguments.only, case.name):
                continue
            runs = [measuring.measure([str(arguments.build / "collsim"), "synthesize", *words, "--size=4G",
                                       "--format=json"], arguments.repeats) for words in case.trials]
            gaps = [json.loads(run.output)["results"][0]["gap"] for run in runs]
            verdict = "" if not case.has_target else "met" if max(gaps) <= MOST_GAP else "MISSED"
            missed |= verdict == "MISSED"
            print(row.format(case.name, f"{statistics.median(gaps):.2%}", f"{max(gaps):.2%}",
                             f"{max(run.seconds for run in runs):.2f}", verdict), flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
