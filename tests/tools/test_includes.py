"""Includes go one way. A header and the source of the same name are one module."""
import graphlib
import os
import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

Needs = dict[str, set[str]]


def module_of(path: Path) -> str:
    return os.path.relpath(path.with_suffix(""), ROOT)


def cpp_needs() -> Needs:
    needs: Needs = defaultdict(set)
    for pattern in ("sim/**/*.h", "sim/**/*.cpp", "tools/**/*.h", "tools/**/*.cpp", "python/*.h", "python/*.cpp"):
        for path in ROOT.glob(pattern):
            included = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
            needs[module_of(path)] |= {module_of(ROOT / name) for name in included} - {module_of(path)}
    return needs


def page_needs() -> Needs:
    return {module_of(path): {module_of(path.parent / name)
                              for name in re.findall(r' from "(\.[./\w]*/\w+)";', path.read_text())}
            for path in ROOT.glob("page/src/**/*.ts")}


class Includes(unittest.TestCase):
    def assert_one_way(self, needs: Needs) -> None:
        self.assertTrue(any(needs.values()))
        try:
            graphlib.TopologicalSorter(needs).prepare()
        except graphlib.CycleError as error:
            raise self.failureException("each of these includes the next: " + ", ".join(error.args[1][::-1])) from None

    def test_no_cpp_modules_include_each_other(self) -> None:
        self.assert_one_way(cpp_needs())

    def test_no_modules_of_the_page_import_each_other(self) -> None:
        self.assert_one_way(page_needs())


if __name__ == "__main__":
    unittest.main()
