"""Turns a folder of measurements, as docs/accuracy.md describes it, into the logs that `check` and `calibrate` read."""
import argparse
import csv
import json
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROGRAMS = {"all-to-all": "alltoall", "send-recv": "sendrecv"}
ADDING = ("all-reduce", "reduce", "reduce-scatter")
ROOTED = ("broadcast", "reduce", "gather", "scatter")
IN_BLOCKS = ("all-gather", "reduce-scatter", "all-to-all", "gather", "scatter")


@dataclass(frozen=True)
class Run:
    facts: dict[str, str]
    times_us: dict[int, float]

    @property
    def ranks(self) -> int:
        return int(self.facts["nodes"]) * int(self.facts["gpus_per_node"])

    def options(self) -> list[str]:
        """All that the run states but its size in nodes and GPUs."""
        facts = self.facts
        words = [f"--collective={facts['collective']}"]
        if facts.get("fabric", "") not in ("", "none"):
            words += [f"--set=fabric={facts['fabric']}", f"--set=nics={facts['nics_per_node']}",
                      f"--set=nic_speed={facts['nic_gbps']}Gb/s"]
        if facts.get("library_version", "")[:1].isdigit():
            words.append(f"--library-version={facts['library_version']}")
        if facts.get("launch", "") not in ("", "unknown"):
            words.append(f"--launch={facts['launch']}")
        return words + [f"--env={variable}" for variable in facts.get("env", "").split(";") if variable]

    def shape(self) -> list[str]:
        return [f"--set=nodes={self.facts['nodes']}", f"--set=gpus_per_node={self.facts['gpus_per_node']}"]

    def log(self) -> str:
        if self.facts["library"] == "hccl":
            return "".join(f"{size} | {time} | {size / time / 1e3:.5f} | success\n"
                           for size, time in self.times_us.items())
        name = self.facts["collective"]
        per_node = int(self.facts["gpus_per_node"])
        lines = [f"# Collective test starting: {PROGRAMS.get(name, name.replace('-', '_'))}_perf"]
        lines += [f"# Rank {rank} Pid 1 on host{rank // per_node} device {rank % per_node} [0x00] GPU"
                  for rank in range(self.ranks)]
        blocks = self.ranks if name in IN_BLOCKS else 1
        factor = (2 if name == "all-reduce" else name in IN_BLOCKS) * (self.ranks - 1) / self.ranks or 1
        for size, time in self.times_us.items():
            algbw = size / time / 1e3
            lines.append(f"{size} {size // 4 // blocks} float {'sum' if name in ADDING else 'none'} "
                         f"{0 if name in ROOTED else -1} {time} {algbw:.2f} {algbw * factor:.2f} N/A")
        return "\n".join(lines) + "\n"


def load_runs(folder: Path) -> list[Run]:
    """Those on bundled machines, of any quality."""
    times: dict[str, dict[int, float]] = defaultdict(dict)
    with open(folder / "points.csv", encoding="utf-8-sig") as points:
        for point in csv.DictReader(points):
            times[point["run_id"]][int(point["bytes"])] = float(point["time_us"])
    with open(folder / "runs.csv", encoding="utf-8-sig") as runs:
        return [Run(facts, times[facts["run_id"]]) for facts in csv.DictReader(runs)
                if facts["machine"] != "other" and times[facts["run_id"]]]


def is_good(run: Run) -> bool:
    return run.facts.get("quality", "") in ("", "good")


def output_of(arguments: argparse.Namespace, *words: str, text: str = "") -> str:
    """`text` is standard input, which a command reads as /dev/stdin."""
    done = subprocess.run([arguments.build / "collsim", *words], input=text, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"exit status {done.returncode} from: collsim {' '.join(words)}\n{done.stderr}")
    return done.stdout


def answer_to(arguments: argparse.Namespace, *words: str, text: str = "") -> Any:
    return json.loads(output_of(arguments, *words, "--format=json", text=text))
