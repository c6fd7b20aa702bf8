#!/usr/bin/env python3
"""Calibrates on each site's all-reduce, and predicts the site's other collectives and sizes of job."""
import argparse
import re
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from measuring import argument_parser
from site_logs import Run, answer_to, is_good, load_runs, output_of


def errors_of(arguments: argparse.Namespace, machine: str, runs: list[Run]) -> list[float]:
    errors = []
    for run in runs:
        results = answer_to(arguments, "run", machine, *run.options(), *run.shape(),
                            "--size=" + ",".join(map(str, run.times_us)))["results"]
        errors += [abs(result["time_us"] / time - 1) for result, time in zip(results, run.times_us.values())]
    return errors


def main() -> None:
    parser = argument_parser(__doc__, repeats=1)
    parser.add_argument("folder", type=Path, help="has runs.csv and points.csv")
    parser.add_argument("--way", action="append", metavar="OPTIONS",
                        help="options for calibrate, such as --way=--caution=3; each way gets a column")
    arguments = parser.parse_args()
    ways = arguments.way or [""]
    sites: dict[str, list[Run]] = defaultdict(list)
    for run in filter(is_good, load_runs(arguments.folder)):
        sites[f"{run.facts['source']} {run.facts['machine']}"].append(run)

    print("| site | points | before |", *(f"{way or 'after'} |" for way in ways))
    print("|---|--:|--:|" + "--:|" * len(ways))
    table = []
    for name, runs in sites.items():
        # The longest sweep and, of those, the largest job.
        lesson = max((run for run in runs if run.facts["collective"] == "all-reduce"), default=None,
                     key=lambda run: (len(run.times_us), run.ranks))
        if lesson is None or not re.search(arguments.only, name):
            continue
        others = [run for run in runs if run.facts["collective"] != "all-reduce" or run.ranks != lesson.ranks]
        if not others:
            continue
        machine = lesson.facts["machine"]
        columns = [errors_of(arguments, machine, others)]
        for way in ways:
            with tempfile.TemporaryDirectory() as folder:
                output_of(arguments, "calibrate", machine, "/dev/stdin", *lesson.options(), *lesson.shape(),
                          *way.split(), f"--output={folder}/site.yaml", text=lesson.log())
                columns.append(errors_of(arguments, f"{folder}/site.yaml", others))
        table.append(columns)
        print(f"| {name} | {len(columns[0])} |", *(f"{statistics.median(one):.1%} |" for one in columns), flush=True)
    by_way = list(zip(*table))
    print(f"| all points | {sum(map(len, by_way[0]))} |",
          *(f"{statistics.median(sum(way, [])):.1%} |" for way in by_way))
    print("| the median site | |", *(f"{statistics.median(map(statistics.median, way)):.1%} |" for way in by_way))


if __name__ == "__main__":
    main()
