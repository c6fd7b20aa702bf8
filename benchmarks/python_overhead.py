"""What the Python module adds to the time of the C++. It needs the module on PYTHONPATH, pandas and networkx.

Times are CPU seconds, of all threads, as a busy machine disturbs those less.
"""
import functools
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator

import networkx
import pandas  # noqa: F401 (so that importing it is not timed)

import collsim
from measuring import argument_parser

Work = Callable[[], object]


def cpu_seconds(work: Work) -> float:
    def now() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    start = now()
    work()
    return now() - start


def my_ring(group: collsim.Group) -> collsim.Schedule:
    n = len(group)
    schedule = collsim.Schedule(slots=n)
    for step in range(2 * (n - 1)):
        send = schedule.reduce if step < n - 1 else schedule.copy
        for rank in group:
            send(step, rank, (rank + 1) % n, (rank - step) % n)
    return schedule


def my_doubling(group: collsim.Group) -> collsim.Schedule:
    schedule = collsim.Schedule()
    for step in range(len(group).bit_length() - 1):
        for rank in group:
            schedule.reduce(step, rank, rank ^ (1 << step), 0)
    return schedule


def rows(program: str) -> Iterator[tuple[str, Work, Work | None]]:
    """A name, the work in Python, and the same for the program if it can do that."""
    def command(words: str, times: int = 1) -> Work:
        return lambda: [subprocess.run([program, *words.split()], stdout=subprocess.DEVNULL, check=True)
                        for _ in range(times)]

    yield ("a run on 32,768 GPUs", lambda: collsim.run("dgx-h100", set={"nodes": 4096}, size="1G"),
           command("run dgx-h100 --set nodes=4096 --size 1G --format json"))
    yield ("1,000 runs on 8 GPUs", lambda: [collsim.run("dgx-h100", size=size) for size in range(1, 1001)],
           command("run dgx-h100 --size 1K --format json", 1000))
    yield ("1,000 runs on a ring of 4",
           lambda: [collsim.run("ring", set={"ranks": 4}, algorithm="ring", size=size) for size in range(1, 1001)],
           command("run ring --set ranks=4 --algorithm ring --size 1K --format json", 1000))
    yield ("10,000 results to a frame",
           lambda: collsim.run("dgx-h100", minbytes=1024, maxbytes=10_240_000, stepbytes=1024).to_pandas(),
           command("run dgx-h100 -b 1024 -e 10240000 -i 1024 --format json"))
    torus = networkx.grid_2d_graph(256, 256, periodic=True)
    yield ("reading a graph of 131,072 edges",
           lambda: collsim.topology(collsim.Topology.from_networkx(torus, bandwidth="50GB/s", latency="1us")), None)
    for function in (my_doubling, my_ring):
        yield (f"{function.__name__} on 1,024 ranks",
               functools.partial(collsim.run, "fat-tree", set={"leaves": 64, "ranks_per_leaf": 16}, size="1G",
                                 algorithm=function), None)


def main() -> None:
    options = argument_parser(__doc__, repeats=3).parse_args()
    print("| case | Python | the program | ratio |\n|---|---|---|---|")
    for name, *works in rows(str(options.build / "collsim")):
        if re.search(options.only, name):
            turns = [[cpu_seconds(work) for work in works if callable(work)] for _ in range(options.repeats)]
            ours, *theirs = [float(statistics.median(times)) for times in zip(*turns)]
            beside = f"{theirs[0]:.2f} s | {ours / theirs[0]:.2f}" if theirs else "|"
            print(f"| {name} | {ours:.2f} s | {beside} |", flush=True)


if __name__ == "__main__":
    main()
