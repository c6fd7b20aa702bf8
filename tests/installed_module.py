"""scripts/check-install runs this with a Python into which pip has put collsim. Arguments: the program's CSV for
the same job, and what it prints for --version."""
import csv
import importlib.metadata
import sys
from pathlib import Path

import collsim

folder = Path(collsim.__file__).parent
assert folder.is_relative_to(sys.prefix), folder
assert (folder / "py.typed").exists()
assert f"collsim {collsim.__version__}" == f"collsim {importlib.metadata.version('collsim')}" == sys.argv[2]
assert {"LICENSE", "NOTICE"} <= {file.name for file in importlib.metadata.files("collsim") or []}

with open(sys.argv[1], newline="") as table:
    expected, = csv.DictReader(table)
assert collsim.run("dgx-h100", set={"nodes": 4}, size="1G")[0].time_us == float(expected["time_us"])
