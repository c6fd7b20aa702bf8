# Made from the commands' option tables, by:
#     PYTHONPATH=build/python /usr/bin/python3 -P python/write_signatures.py > python/collsim/_signatures.pyi
from collections.abc import Iterable

from ._results import Results
from ._types import (Algorithms, Assignments, Cuts, Device, Document, Integer, Machine, Path, Schedules, Size, Table)


def run(
    topology: Machine, *, collective: str | None = None, algorithm: Algorithms | None = None,
    schedule: Schedules | None = None, channels: Integer | None = None, root: Integer | None = None,
    matrix: Table | None = None, datatype: str | None = None, op: str | None = None, library: str | None = None,
    library_version: float | str | None = None, launch: str | None = None, env: Assignments | None = None,
    size: Size | Iterable[Size] | None = None, minbytes: Size | None = None, maxbytes: Size | None = None,
    stepfactor: Integer | None = None, stepbytes: Size | None = None, ranks: Device | Iterable[Device] | None = None,
    placement: Path | None = None, split: str | None = None, set: Assignments | None = None, cut: Cuts | None = None,
    degrade: Assignments | None = None, late: Assignments | None = None, slow: Assignments | None = None,
    background: Table | None = None, job: Assignments | None = None, jitter: str | Iterable[str] | None = None,
    trials: Integer | None = None, exact: bool = False, seed: Integer | None = None, format: str | None = None,
    output: Path | None = None, vary: Assignments | None = None, prices: Document | None = None,
    target: Assignments | None = None, threads: Integer | None = None, keep: Path | None = None,
    slurm: str | None = None, tasks: Integer | None = None, task: Integer | None = None
) -> Results:
    """How long does this collective take?"""


def compare(
    topology: Machine, *, collective: str | None = None, algorithm: Algorithms | None = None,
    schedule: Schedules | None = None, channels: Integer | None = None, root: Integer | None = None,
    matrix: Table | None = None, datatype: str | None = None, op: str | None = None, library: str | None = None,
    library_version: float | str | None = None, launch: str | None = None, env: Assignments | None = None,
    size: Size | Iterable[Size] | None = None, minbytes: Size | None = None, maxbytes: Size | None = None,
    stepfactor: Integer | None = None, stepbytes: Size | None = None, score: Size | Iterable[Size] | None = None,
    ranks: Device | Iterable[Device] | None = None, placement: Path | None = None, split: str | None = None,
    set: Assignments | None = None, cut: Cuts | None = None, degrade: Assignments | None = None,
    late: Assignments | None = None, slow: Assignments | None = None, background: Table | None = None,
    job: Assignments | None = None, jitter: str | Iterable[str] | None = None, trials: Integer | None = None,
    exact: bool = False, seed: Integer | None = None, format: str | None = None, output: Path | None = None,
    vary: Assignments | None = None, prices: Document | None = None, target: Assignments | None = None,
    threads: Integer | None = None, keep: Path | None = None, slurm: str | None = None, tasks: Integer | None = None,
    task: Integer | None = None
) -> Results:
    """Which algorithm is fastest at each size?"""


def explain(
    topology: Machine, *, collective: str | None = None, algorithm: Algorithms | None = None,
    schedule: Schedules | None = None, channels: Integer | None = None, root: Integer | None = None,
    matrix: Table | None = None, datatype: str | None = None, op: str | None = None, library: str | None = None,
    library_version: float | str | None = None, launch: str | None = None, env: Assignments | None = None,
    size: Size | Iterable[Size] | None = None, minbytes: Size | None = None, maxbytes: Size | None = None,
    stepfactor: Integer | None = None, stepbytes: Size | None = None, ranks: Device | Iterable[Device] | None = None,
    placement: Path | None = None, split: str | None = None, set: Assignments | None = None, cut: Cuts | None = None,
    degrade: Assignments | None = None, late: Assignments | None = None, slow: Assignments | None = None,
    background: Table | None = None, job: Assignments | None = None, jitter: str | Iterable[str] | None = None,
    trials: Integer | None = None, exact: bool = False, seed: Integer | None = None, format: str | None = None,
    output: Path | None = None, steps: bool = False
) -> Results:
    """Why that long, and what would make it faster?"""


def replay(
    topology: Machine, file: Table, *, library: str | None = None, library_version: float | str | None = None,
    launch: str | None = None, env: Assignments | None = None, set: Assignments | None = None, cut: Cuts | None = None,
    degrade: Assignments | None = None, late: Assignments | None = None, slow: Assignments | None = None,
    background: Table | None = None, job: Assignments | None = None, jitter: str | Iterable[str] | None = None,
    trials: Integer | None = None, exact: bool = False, seed: Integer | None = None, format: str | None = None,
    output: Path | None = None
) -> Results:
    """How long does this traffic, or this recorded job, take?"""


def verify(
    topology: Machine, *, schedule: Schedules | None = None, collective: str | None = None,
    ranks: Device | Iterable[Device] | None = None, placement: Path | None = None, split: str | None = None,
    set: Assignments | None = None, cut: Cuts | None = None, degrade: Assignments | None = None,
    late: Assignments | None = None, slow: Assignments | None = None, exact: bool = False, seed: Integer | None = None,
    format: str | None = None, output: Path | None = None
) -> Results:
    """Is my algorithm right?"""


def synthesize(
    topology: Machine, *, collective: str | None = None, channels: Integer | None = None, root: Integer | None = None,
    datatype: str | None = None, op: str | None = None, library: str | None = None,
    library_version: float | str | None = None, launch: str | None = None, env: Assignments | None = None,
    size: Size | Iterable[Size] | None = None, minbytes: Size | None = None, maxbytes: Size | None = None,
    stepfactor: Integer | None = None, stepbytes: Size | None = None, ranks: Device | Iterable[Device] | None = None,
    placement: Path | None = None, split: str | None = None, set: Assignments | None = None, cut: Cuts | None = None,
    degrade: Assignments | None = None, late: Assignments | None = None, slow: Assignments | None = None,
    background: Table | None = None, job: Assignments | None = None, jitter: str | Iterable[str] | None = None,
    trials: Integer | None = None, exact: bool = False, seed: Integer | None = None, format: str | None = None,
    output: Path | None = None
) -> Results:
    """What is the best schedule for this graph?"""


def tune(
    topology: Machine, *, collective: str | None = None, datatype: str | None = None, op: str | None = None,
    library: str | None = None, library_version: float | str | None = None, launch: str | None = None,
    env: Assignments | None = None, size: Size | Iterable[Size] | None = None, minbytes: Size | None = None,
    maxbytes: Size | None = None, stepfactor: Integer | None = None, stepbytes: Size | None = None,
    ranks: Device | Iterable[Device] | None = None, placement: Path | None = None, split: str | None = None,
    set: Assignments | None = None, cut: Cuts | None = None, degrade: Assignments | None = None,
    late: Assignments | None = None, slow: Assignments | None = None, exact: bool = False, seed: Integer | None = None,
    format: str | None = None, output: Path | None = None
) -> Results:
    """Which NCCL settings should I use?"""


def export(
    topology: Machine, *, collective: str | None = None, algorithm: Algorithms | None = None,
    schedule: Schedules | None = None, channels: Integer | None = None, root: Integer | None = None,
    size: Size | Iterable[Size] | None = None, minbytes: Size | None = None, maxbytes: Size | None = None,
    stepfactor: Integer | None = None, stepbytes: Size | None = None, ranks: Device | Iterable[Device] | None = None,
    placement: Path | None = None, split: str | None = None, set: Assignments | None = None, cut: Cuts | None = None,
    degrade: Assignments | None = None, late: Assignments | None = None, slow: Assignments | None = None,
    exact: bool = False, seed: Integer | None = None, format: str | None = None, output: Path | None = None
) -> str:
    """Write an algorithm as a schedule file"""


def plan(
    topology: Machine, workload: Document, *, top: Integer | None = None,
    ranks: Device | Iterable[Device] | None = None, placement: Path | None = None, library: str | None = None,
    library_version: float | str | None = None, launch: str | None = None, env: Assignments | None = None,
    set: Assignments | None = None, cut: Cuts | None = None, degrade: Assignments | None = None,
    late: Assignments | None = None, slow: Assignments | None = None, exact: bool = False, seed: Integer | None = None,
    format: str | None = None, output: Path | None = None, vary: Assignments | None = None,
    prices: Document | None = None, target: Assignments | None = None, threads: Integer | None = None,
    keep: Path | None = None, slurm: str | None = None, tasks: Integer | None = None, task: Integer | None = None
) -> Results:
    """How long is a training step, and which parallel layout is best?"""


def faults(
    topology: Machine, *, one_cable: bool = False, collective: str | None = None, algorithm: Algorithms | None = None,
    schedule: Schedules | None = None, channels: Integer | None = None, root: Integer | None = None,
    matrix: Table | None = None, datatype: str | None = None, op: str | None = None, library: str | None = None,
    library_version: float | str | None = None, launch: str | None = None, env: Assignments | None = None,
    size: Size | Iterable[Size] | None = None, minbytes: Size | None = None, maxbytes: Size | None = None,
    stepfactor: Integer | None = None, stepbytes: Size | None = None, ranks: Device | Iterable[Device] | None = None,
    placement: Path | None = None, split: str | None = None, set: Assignments | None = None, cut: Cuts | None = None,
    degrade: Assignments | None = None, late: Assignments | None = None, slow: Assignments | None = None,
    background: Table | None = None, job: Assignments | None = None, jitter: str | Iterable[str] | None = None,
    trials: Integer | None = None, exact: bool = False, seed: Integer | None = None, format: str | None = None,
    output: Path | None = None
) -> Results:
    """Which single failure hurts most?"""


def check(
    topology: Machine, log: Path, *, collective: str | None = None, channels: Integer | None = None,
    library: str | None = None, library_version: float | str | None = None, launch: str | None = None,
    env: Assignments | None = None, ranks: Device | Iterable[Device] | None = None, placement: Path | None = None,
    split: str | None = None, set: Assignments | None = None, cut: Cuts | None = None,
    degrade: Assignments | None = None, late: Assignments | None = None, slow: Assignments | None = None,
    exact: bool = False, seed: Integer | None = None, format: str | None = None, output: Path | None = None
) -> Results:
    """Is my nccl-tests or hccl_test result normal, and if not, why?"""


def calibrate(
    topology: Machine, *logs: Path | Iterable[Path], constant: str | Iterable[str] | None = None,
    caution: float | None = None, collective: str | None = None, channels: Integer | None = None,
    library: str | None = None, library_version: float | str | None = None, launch: str | None = None,
    env: Assignments | None = None, ranks: Device | Iterable[Device] | None = None, placement: Path | None = None,
    split: str | None = None, set: Assignments | None = None, cut: Cuts | None = None,
    degrade: Assignments | None = None, late: Assignments | None = None, slow: Assignments | None = None,
    exact: bool = False, seed: Integer | None = None, format: str | None = None, output: Path | None = None
) -> Results:
    """Fit the model to my cluster."""


def topology(
    topology: Machine, *, set: Assignments | None = None, cut: Cuts | None = None, degrade: Assignments | None = None,
    late: Assignments | None = None, slow: Assignments | None = None, library_version: float | str | None = None,
    env: Assignments | None = None, format: str | None = None, output: Path | None = None
) -> Results:
    """What is in this topology?"""


def list(
    section: str | None = None, *, format: str | None = None, output: Path | None = None
) -> Results:
    """Which scenarios, collectives, algorithms and workloads are there?"""
