"""The examples, docs/python.md and the type stubs are true of the module."""
import ast
import doctest
import re
import subprocess
import sys
import unittest
from pathlib import Path

import collsim
from collsim import _core
from python_support import EXAMPLES, ROOT, ModuleTest, program

PACKAGE = ROOT / "python" / "collsim"


class Manual(ModuleTest):
    def printed_by(self, *words: object) -> str:
        done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_the_new_algorithm(self) -> None:
        self.assertIn("detour: a correct all-reduce on 8 ranks", self.printed_by(EXAMPLES / "new_algorithm.py"))
        self.assertRegex(Path("detour.html").read_text(), r'"films":\[\{.*"detour"')
        [verdict] = collsim.verify("full-mesh", cut=(0, 1), schedule="detour.xml")
        self.assertEqual((verdict.correct, verdict.relayed_pairs), (True, 0))

    def test_the_capacity_study(self) -> None:
        printed = self.printed_by(EXAMPLES / "capacity_study.py")
        rows = [line.split() for line in printed.splitlines() if line.lstrip().startswith("dgx")]
        self.assertEqual(len(rows), 2 * 2 * 2)
        machine, nodes, speed, *_ = min((row for row in rows if float(row[4]) <= 20), key=lambda row: float(row[5]))
        self.assertIn(f"within 20 days: {machine}, nodes={nodes}, nic_speed={speed}", printed)
        times = [float(time) for time in re.findall(r"takes ([\d.]+) ms", printed)]
        self.assertTrue(times[0] < times[1] < times[2], times)

    def test_the_docs(self) -> None:
        text = (ROOT / "docs" / "python.md").read_text().replace("```", "")
        outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
            doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0))
        self.assertEqual((outcome.failed, outcome.attempted), (0, text.count(">>>")))

    def test_the_signatures_are_those_of_the_tables(self) -> None:
        self.assertEqual((PACKAGE / "_signatures.pyi").read_text(),
                         self.printed_by("-P", ROOT / "python" / "write_signatures.py"),
                         "an option has changed; the head of _signatures.pyi says how to write it again")

    def test_the_cores_stub_names_what_it_has(self) -> None:
        for stub in ast.parse((PACKAGE / "_core.pyi").read_text()).body:
            if isinstance(stub, ast.ClassDef):
                self.assertEqual({getattr(method, "name") for method in stub.body} - {"__init__"},
                                 {name for name in vars(getattr(_core, stub.name)) if not name.startswith("_")})

    def test_nothing_is_logged_past_python(self) -> None:
        self.assertEqual(self.printed_by("-Wignore", "-c", "import collsim; collsim.run('dgx-h100', size=1, "
                                         "env={'NCCL_MADE_UP': 1}, vary={'seed': range(20)})"), "")

    def test_importing_needs_neither_pandas_nor_networkx(self) -> None:
        printed = self.printed_by("-c", "import sys; from collsim import *; run('ring', size=1);"
                                  "print(list({'pandas', 'networkx', 'numpy'} & set(sys.modules)))")
        self.assertEqual(printed, "[]\n")
        self.assertEqual(program("--version").stdout, f"collsim {collsim.__version__}\n")


if __name__ == "__main__":
    unittest.main()
