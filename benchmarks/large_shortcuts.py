#!/usr/bin/env python3
"""Compares shortcuts with --exact on runs so large that the engine trusts its trials. They are too slow for a test.

The exit status is 1 if one is off by more than 0.5%.
"""
import json
import re
import sys

import measuring

MOST_ERROR = 0.005
TREE = "--algorithm double-binary-tree"
NCCL_RING = "dgx-h100 --library nccl --collective all-gather --algorithm ring"
CASES = {
    "tree, odd count": f"fat-tree --set leaves=31 --set ranks_per_leaf=37 --set spines=8 {TREE} --size 8G",
    "tree, ecmp": f"fat-tree --set leaves=72 --set spines=8 --set routing=ecmp {TREE} --size 4G",
    "tree, slow link": f"fat-tree --set leaves=80 --degrade leaf3:spine0=0.6 --set reduce_rate=500GB/s {TREE} "
                       "--size 8G",
    "tree, rails": f"dgx-h100 --set nodes=151 {TREE} --size 8G",
    "tree broadcast": f"fat-tree --set leaves=301 --set spines=4 --collective broadcast {TREE} --size 8G",
    "ring, random order": "fat-tree --set leaves=110 --set spines=4 --placement random --algorithm ring --size 1G",
    "ring, ecmp": "fat-tree --set leaves=80 --set spines=2 --set routing=ecmp --algorithm ring --channels 3 --size 2G",
    "ring, adaptive": "fat-tree --set leaves=80 --set spines=2 --set routing=adaptive --algorithm ring --channels 2 "
                      "--degrade leaf1:spine0=0.5 --size 2G",
    "rings, slow NIC": "dgx-h100 --set nodes=60 --degrade node7/nic2=0.5 --algorithm ring --channels 16 --size 1G",
    "rings, mesh nodes": "ascend-910b-cut --set nodes=80 --algorithm multi-ring --size 1G",
    "relays, cut torus": "torus --set dimensions=8x8x8 --cut 0:1 --collective all-to-all --algorithm direct --size 64M",
    "nccl ring, slow NIC": f"{NCCL_RING} --set nodes=90 --degrade node3/nic1=0.3 --size 2G",
    "nccl ring, small": f"{NCCL_RING} --set nodes=330 --set radix=32 --size 64K",
    "nccl ring, ecmp": f"{NCCL_RING} --set nodes=77 --set routing=ecmp --set oversubscription=3 --size 4G",
    "nccl ring, DGX-1": "dgx1-v100 --library nccl --set nodes=70 --algorithm ring --size 768M "
                        "--degrade node3/nic0=0.85",
    "nccl all-to-all": "dgx-h100 --library nccl --set nodes=11 --set radix=8 --set routing=ecmp "
                       "--collective all-to-all --degrade node1/nic1=0.5 --size 64M",
    "sweep, adaptive": "fat-tree --set leaves=13 --set routing=adaptive --algorithm direct",
    "sweep, dragonfly": "dragonfly --set groups=11 --set switches_per_group=8 --set global_links=5 --algorithm direct "
                        "-b 4M -e 32M -f 2",
}


def main() -> int:
    arguments = measuring.argument_parser(__doc__, repeats=1).parse_args()
    errors = []
    for name, options in CASES.items():
        if not re.search(arguments.only, name):
            continue
        command = [str(arguments.build / "collsim"), "run", *options.split(), "--format=json"]
        command += [] if "--library" in options else ["--library=ideal"]
        runs = [measuring.measure(words, arguments.repeats) for words in (command, [*command, "--exact"])]
        quick, exact = (json.loads(run.output)["results"] for run in runs)
        errors.append(max((ours["time_us"] / theirs["time_us"] - 1 for ours, theirs in zip(quick, exact)), key=abs))
        shortcuts = sorted({shortcut for result in quick for shortcut in result["shortcuts"]})
        print(f"{name:<20}{errors[-1]:>+9.3%}{runs[0].seconds:>8.1f} s against{runs[1].seconds:>6.1f} s  "
              f"{', '.join(shortcuts)}", flush=True)
    return 1 if any(abs(error) > MOST_ERROR for error in errors) else 0


if __name__ == "__main__":
    sys.exit(main())
