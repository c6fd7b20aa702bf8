"""Finds the cheapest cluster that trains an 8B model on 300 billion tokens in 20 days. It needs pandas."""
from pathlib import Path

import collsim

MOST_DAYS = 20
CHOICES = {"machine": ["dgx-h100", "dgx-b200"], "nodes": [2, 4], "nic_speed": ["100Gb/s", "400Gb/s"]}


def main() -> None:
    study = collsim.plan("dgx-h100", "llama-3.1-8b", set={"tokens": "300B", "tp": 2, "pp": 1, "sharding": "optimizer"},
                         vary=CHOICES, prices=Path(__file__).with_name("prices.yaml"))
    designs = study.to_pandas().sort_values("cost")
    print(designs[["machine", "nodes", "nic_speed", "step_s", "days", "cost"]].round(1).to_string(index=False))

    best = designs[designs.days <= MOST_DAYS].iloc[0]
    print(f"\nThe cheapest within {MOST_DAYS} days: {best.machine}, nodes={best.nodes}, nic_speed={best.nic_speed}")

    # What would one slow NIC do to its gradients' all-reduce?
    for health in (1, 0.5, 0.25):
        [result] = collsim.run(best.machine, size="1GiB", set={"nodes": best.nodes, "nic_speed": best.nic_speed},
                               degrade={"node0/nic0": health})
        print(f"With a NIC at {health:.0%}, 1 GiB takes {result.time_us / 1000:.1f} ms")


if __name__ == "__main__":
    main()
