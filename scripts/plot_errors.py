#!/usr/bin/env python3
"""Plots the left-out errors by size. Usage: plot_errors.py POINTS.csv PLOT.svg, after `collsim-fit --points`."""
import csv
import math
import sys
from collections import defaultdict

import matplotlib.pyplot as plt  # type: ignore

PANELS = {("nccl", "one-domain"): "NCCL, one NVLink domain", ("nccl", "network"): "NCCL, several nodes"}
TICKS = {2**3: "8 B", 2**10: "1 KiB", 2**20: "1 MiB", 2**30: "1 GiB"}


def quantile(weighted: list[tuple[float, float]], share: float) -> float:
    left = share * sum(weight for _, weight in weighted)
    for value, weight in sorted(weighted):
        left -= weight
        if left <= 0:
            break
    return value


def errors_by_size(rows: list[dict[str, str]]) -> dict[int, list[tuple[float, float]]]:
    """In percent, with their weights, by the nearest power of four."""
    errors = defaultdict(list)
    for row in rows:
        size = 4 ** round(math.log(float(row["bytes"]), 4) + 1e-6)
        error = 100 * (float(row["left_out_us"]) / float(row["measured_us"]) - 1)
        errors[size].append((error, float(row["weight"])))
    return dict(sorted(errors.items()))


def main(points: str, plot: str) -> None:
    with open(points, newline="") as file:
        rows = list(csv.DictReader(file))
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "collsim"})
    figure, panels = plt.subplots(1, len(PANELS), figsize=(9, 3.4), sharey=True, layout="constrained")
    for panel, (key, title) in zip(panels, PANELS.items()):
        errors = errors_by_size([row for row in rows if (row["library"], row["span"]) == key])
        curves = {share: [quantile(group, share) for group in errors.values()] for share in (0.1, 0.25, 0.5, 0.75, 0.9)}
        panel.fill_between(list(errors), curves[0.1], curves[0.9], color="#c6dbef", label="80% of points")
        panel.fill_between(list(errors), curves[0.25], curves[0.75], color="#6baed6", label="50%")
        panel.plot(list(errors), curves[0.5], color="#08306b", label="median")
        panel.axhline(0, color="grey", linewidth=0.6)
        panel.set(title=title, xscale="log", xlabel="size", ylim=(-60, 60))
        panel.set_xticks(list(TICKS), list(TICKS.values()))
        panel.minorticks_off()
    panels[0].set_ylabel("predicted over measured time (%)")
    panels[0].legend(loc="upper right", frameon=False)
    figure.savefig(plot, metadata={"Date": None})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
