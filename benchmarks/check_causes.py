#!/usr/bin/env python3
"""Simulates logs with each fault and 3% noise, and counts how often `collsim check` names the cause."""
import random
import re
from collections import Counter, defaultdict

from measuring import argument_parser
from site_logs import answer_to, output_of

NOISE = 0.03
# A fault that slows no three neighbouring sizes by this much has no effect to speak of on that job.
LEAST_EFFECT = 1.1

JOBS = ["dgx-h100", "dgx-h100 --set nodes=2", "dgx-h100 --set nodes=4", "dgx-a100 --collective reduce-scatter",
        "dgx-a100 --set nodes=2", "dgx-a100 --set nodes=4 --collective all-gather", "dgx-b200 --set nodes=3",
        "dgx1-v100", "dgx-h100 --set nodes=8 --set gpus_per_node=2 --set radix=8 --collective all-to-all",
        "dgx-h100 --set nodes=8 --set radix=8"]
# Some strengths are not among those that `check` tries.
FAULTS = {
    "fewer-nics": ["--set nics=4", "--set nics=1", "--env NCCL_IB_HCA=mlx5_0,mlx5_4",
                   "--cut node1/nic2 --cut node1/nic3 --cut node1/nic5"],
    "slow-link": ["--degrade node1/nic3=0.5", "--degrade node0/nic0=0.2", "--degrade 1=0.4", "--set nic_speed=100Gb/s"],
    "no-gdr": ["--env NCCL_NET_GDR_LEVEL=0"],
    "tcp-fallback": ["--env NCCL_IB_DISABLE=1", "--set fabric=tcp --set tcp_stream_rate=1.4GB/s"],
    "no-nvlink": ["--env NCCL_P2P_DISABLE=1", "--env NCCL_P2P_DISABLE=1 --env NCCL_NVLS_ENABLE=0"],
    "no-nvls": ["--env NCCL_NVLS_ENABLE=0"],
    "few-channels": ["--env NCCL_MAX_NCHANNELS=2", "--channels 4", "--env NCCL_MAX_CTAS=5"],
    "oversubscribed": ["--set oversubscription=2", "--set oversubscription=4"],
    "high-latency": ["--set nic_latency=10us", "--set proxy_latency=40us", "--set nvlink_latency=2us",
                     "--set kernel_time=50us"],
}
ROW = re.compile(r"^( +\d+ +\d+ +\w+ +\w+ +-?\d+) +(\S+) +(\S+) +(\S+).*$", re.MULTILINE)


def with_noise(log: str, chance: random.Random) -> str:
    """It also drops the lines in which the simulator names the fault."""
    def shaken(row: re.Match[str]) -> str:
        factor = chance.gauss(1, NOISE)
        half = f" {float(row[2]) * factor:.2f} {float(row[3]) / factor:.3f} {float(row[4]) / factor:.3f} N/A"
        return row[1] + half + half
    return ROW.sub(shaken, log[log.index("# Collective test starting"):])


def has_effect(log: str, healthy: str) -> bool:
    factors = [float(row[1]) / float(usual[1]) for row, usual in zip(ROW.findall(log), ROW.findall(healthy))]
    return any(min(factors[first:first + 3]) > LEAST_EFFECT for first in range(len(factors) - 2))


def main() -> None:
    arguments = argument_parser(__doc__, repeats=1).parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for job in JOBS:
        sweep = ["run", *job.split(), "-b8", "-e8G", "--format=nccl-tests"]
        healthy = output_of(arguments, *sweep)
        for cause, fault in ((cause, fault) for cause, faults in FAULTS.items() for fault in faults):
            name = f"{cause}: {job} {fault}"
            if not re.search(arguments.only, name) or ("nodes" not in job and re.search("nic|node", fault)):
                continue
            log = output_of(arguments, *sweep, *fault.split())
            for repeat in range(arguments.repeats if has_effect(log, healthy) else 0):
                answer = answer_to(arguments, "check", *job.split(), "/dev/stdin",
                                   text=with_noise(log, random.Random(f"{name} {repeat}")))
                named = [lead["cause"] for lead in answer["causes"]]
                for row in (cause, "all"):
                    counts[row].update({"logs": 1, "slow": int(answer["verdict"] == "slow"),
                                        "top two": int(cause in named[:2]), "first": int(cause in named[:1])})
                if cause not in named[:2]:
                    print(f"{name}: {answer['verdict']} {' '.join(named)}", flush=True)
    print("\n| cause | logs | judged slow | in the top two | first |\n|---|--:|--:|--:|--:|")
    for cause in filter(counts.__contains__, [*FAULTS, "all"]):
        print(f"| {cause} |", " | ".join(str(counts[cause][key]) for key in ("logs", "slow", "top two", "first")), "|")


if __name__ == "__main__":
    main()
