"""Runs clang-tidy, on all cores, on each source file that was compiled since it last passed.

The build recompiles a file when a header that it includes changes, so its object file's age covers headers too.
"""
import argparse
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Unit:
    source: Path
    object_file: Path
    stamp: Path

    def is_stale(self) -> bool:
        if not (self.stamp.exists() and self.object_file.exists()):
            return True
        inputs = [self.source, self.object_file, ROOT / ".clang-tidy"]
        return any(path.stat().st_mtime > self.stamp.stat().st_mtime for path in inputs)


def units_of(build: Path, stamps: Path) -> list[Unit]:
    """Every compiled file but those that the build generates."""
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source, words = Path(entry["file"]).resolve(), shlex.split(entry["command"])
        if not source.is_relative_to(build):
            object_file = Path(entry["directory"]) / words[words.index("-o") + 1]
            units.append(Unit(source, object_file, stamps / source.relative_to(ROOT)))
    return units


def passes(unit: Unit, build: Path) -> bool:
    done = subprocess.run(["clang-tidy", "--quiet", "-p", build, unit.source], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout, done.stderr, sep="", flush=True)
        return False
    unit.stamp.parent.mkdir(parents=True, exist_ok=True)
    unit.stamp.touch()
    print(f"  {unit.source.relative_to(ROOT)}", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("stamps", type=Path, help="the folder that records which files passed")
    arguments = parser.parse_args()
    build = arguments.build.resolve()

    stale = [unit for unit in units_of(build, arguments.stamps) if unit.is_stale()]
    print(f"clang-tidy: {len(stale)} to check", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda unit: passes(unit, build), stale))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
