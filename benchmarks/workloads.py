"""Work that both collsim and SimGrid can do, and how to ask each for it."""
import json
import random
from dataclasses import dataclass
from pathlib import Path

MIB = 2**20
GIB = 2**30


@dataclass(frozen=True)
class FatTree:
    """Links of 50 GB/s and 1 us, with `destination` routing. One leaf is one switch."""

    leaves: int
    ranks_per_leaf: int = 16
    spines: int = 4

    @property
    def ranks(self) -> int:
        return self.leaves * self.ranks_per_leaf

    def for_collsim(self) -> list[str]:
        settings = {**vars(self), "bandwidth": "50GB/s", "latency": "1us", "routing": "destination"}
        return ["fat-tree", *(f"--set={key}={value}" for key, value in settings.items())]

    def for_simgrid(self) -> list[str]:
        return [f"--leaves={self.leaves}", f"--ranks-per-leaf={self.ranks_per_leaf}", f"--spines={self.spines}"]


@dataclass(frozen=True)
class Commands:
    """The same work as two command lines."""

    collsim: list[str]
    simgrid: list[str]


def commands(build: Path, tree: FatTree, ours: list[str], theirs: list[str]) -> Commands:
    subcommand, *options = ours
    return Commands([str(build / "collsim"), subcommand, *tree.for_collsim(), *options, "--exact", "--format=json"],
                    [str(build / "benchmarks" / "simgrid_workloads"), *tree.for_simgrid(), *theirs])


def all_reduce(build: Path, tree: FatTree, algorithm: str, size: int) -> Commands:
    return commands(build, tree, ["run", f"--algorithm={algorithm}", f"--size={size}"],
                    [f"--collective={algorithm}", f"--bytes={size}"])


def all_to_all(build: Path, tree: FatTree, size: int) -> Commands:
    return commands(build, tree, ["run", "--collective=all-to-all", "--algorithm=direct", f"--size={size}"],
                    ["--collective=all-to-all", f"--bytes={size}"])


def replay(build: Path, tree: FatTree, traffic: Path) -> Commands:
    return commands(build, tree, ["replay", str(traffic)], [f"--traffic={traffic}"])


def random_traffic(senders: list[int], ranks: int, flows: int, sizes: range, seed: int) -> str:
    """A traffic CSV in which each of `senders` sends `flows` flows in turn, to random peers."""
    rng = random.Random(seed)
    rows: list[str] = []
    for sender in senders:
        for turn in range(flows):
            peer = (sender + rng.randrange(1, ranks)) % ranks
            after = len(rows) - 1 if turn else ""
            rows.append(f"{len(rows)},{sender},{peer},{rng.choice(sizes)},{after}\n")
    return "id,src,dst,bytes,after\n" + "".join(rows)


def collsim_microseconds(output: str) -> float:
    return float(json.loads(output)["results"][0]["time_us"])
