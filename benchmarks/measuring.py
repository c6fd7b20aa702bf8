"""Times whole processes."""
import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# A run that takes longer than this is steady enough to be made just once.
LONGEST_REPEATED_SECONDS = 10
# Exit statuses that are no failure: collsim's when its answer is no, and that of `timeout`.
ANSWER_IS_NO = 1
TIMED_OUT = 124


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_mib: float
    output: str


def checked(command: list[str]) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, ANSWER_IS_NO, TIMED_OUT):
        sys.exit(f"exit status {done.returncode} from: {' '.join(command)}\n{done.stderr}")
    return done


def measure_once(command: list[str]) -> Measurement:
    # Linux counts the memory of a forked parent in its child's peak, so the parent is GNU time, which is small.
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        done = checked(["/usr/bin/time", "--format=%M", f"--output={peak.name}", *command])
        return Measurement(time.perf_counter() - start, int(peak.read().split()[-1]) / 1024, done.stdout)


def measure(command: list[str], repeats: int) -> Measurement:
    """The median time, and the highest peak."""
    runs = [measure_once(command)]
    if runs[0].seconds < LONGEST_REPEATED_SECONDS:
        runs += [measure_once(command) for _ in range(repeats - 1)]
    return Measurement(statistics.median(run.seconds for run in runs), max(run.peak_mib for run in runs),
                       runs[0].output)


def count_instructions(command: list[str]) -> int:
    """Unlike time, this is the same however busy the machine is."""
    with tempfile.NamedTemporaryFile("r") as counts:
        checked(["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts.name}", *command])
        return int(re.findall(r"^summary: (\d+)", counts.read(), re.MULTILINE)[0])


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def argument_parser(description: str, repeats: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", default="", metavar="REGEX", help="run just the rows whose names match")
    parser.add_argument("--build", type=lambda text: Path(text).resolve(),
                        default=Path(__file__).resolve().parents[1] / "build", help="the build folder (default: build)")
    parser.add_argument("--repeats", type=positive, default=repeats,
                        help=f"runs of each command; the median counts (default: {repeats})")
    return parser
