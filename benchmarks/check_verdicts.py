#!/usr/bin/env python3
"""Counts the verdicts of `collsim check` on measured runs."""
import re
from collections import Counter
from pathlib import Path

from measuring import argument_parser
from site_logs import answer_to, is_good, load_runs


def main() -> None:
    parser = argument_parser(__doc__, repeats=1)
    parser.add_argument("folder", type=Path, help="has runs.csv and points.csv")
    arguments = parser.parse_args()
    verdicts: Counter[str] = Counter()
    for run in load_runs(arguments.folder):
        if not is_good(run) or not re.search(arguments.only, run.facts["run_id"]):
            continue
        answer = answer_to(arguments, "check", run.facts["machine"], "/dev/stdin", *run.options(), *run.shape(),
                           text=run.log())
        verdicts[answer["verdict"]] += 1
        if answer["verdict"] != "normal":
            print(f"{run.facts['run_id']}: {answer['verdict']}, {answer['causes'][0]['cause']}. {answer['summary']}",
                  flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))


if __name__ == "__main__":
    main()
