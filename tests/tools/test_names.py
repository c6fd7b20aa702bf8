"""Users' names stay text in every format that we write. Each output goes to a real reader of its format."""
import csv
import io
import json
import os
import re
import subprocess
import unittest
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from program import PROGRAM, ROOT, TRAFFIC, ProgramTest

EXAMPLES = ROOT / "examples"
# The last has bytes that are not UTF-8, which only a path or a command line brings in as they are.
NAMES = ["=cmd(1)", "a\"b'c,d;e\\ #f", "-<x>&amp;]]>--\n$(touch ran)`touch ran`\x1b", "Zürich 集群 🚀", "caf\udce9s\udcff"]


def as_unicode(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def on_one_line(name: str) -> str:
    return re.sub("[\n\x1b]", " ", as_unicode(name))


def as_cell(name: str) -> str:
    return ("'" if name[0] in "=-" else "") + as_unicode(name)


def quoted(name: str) -> str:
    return json.dumps(as_unicode(name), ensure_ascii=False)


def system_yaml(text: str) -> Any:
    """By Debian's PyYAML, which need not be this Python's."""
    script = "import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin.buffer), sys.stdout)"
    return json.loads(subprocess.check_output(["/usr/bin/python3", "-c", script], input=text.encode()))


class Names(ProgramTest):
    def each_name(self) -> Iterator[str]:
        """With a topology, NAME.yaml, that takes its name from its file and has a switch and a parameter so named."""
        for name in NAMES:
            text = (EXAMPLES / "two-leaves.yaml").read_text().replace("name: two-leaves", "")
            text = text.replace("left", quoted(name.replace("\n", " "))).replace("count: 2", "count: $width")
            (self.folder / f"{name}.yaml").write_text(f"{text}parameters: {{width: 2}}\n")
            yield name
        self.assertFalse((self.folder / "ran").exists())

    def printed(self, *words: str) -> str:
        """It must be UTF-8."""
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, capture_output=True)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return done.stdout.decode()

    def rows(self, *words: str) -> list[dict[str, str]]:
        header, *rows = csv.reader(io.StringIO(self.printed(*words, "--format=csv"), newline=""), strict=True)
        for row in [header, *rows]:
            self.assertEqual(len(row), len(header))
            self.assertEqual([cell for cell in row if re.match(r"[=+@]|-\D", cell)], [])
        return [dict(zip(header, row)) for row in rows]

    def schedule_file(self, name: str) -> str:
        schedule = json.loads((EXAMPLES / "two-level-all-reduce.json").read_text()) | {"name": as_unicode(name)}
        (self.folder / f"{name}.json").write_text(json.dumps(schedule))
        return f"--schedule=./{name}.json"

    def requests(self, name: str) -> list[list[str]]:
        """One of each command that reports on a topology."""
        small, machine, log = f"./{name}.yaml", f"./{name}.yml", f"./{name}.log"
        (self.folder / machine).write_text("extends: dgx-a100\nparameters: {gpus_per_node: 2}\n")
        (self.folder / log).write_text(self.printed("run", machine, "--size=1K,1M", "--format=nccl-tests"))
        schedule, job = self.schedule_file(name), f"./{name}.job.yaml"
        (self.folder / job).write_text((ROOT / "workloads" / "resnet-50.yaml").read_text().replace(
            "model: resnet-50", f"model: {quoted(name)}"))
        return [["topology", small], ["verify", small, schedule], ["replay", small, TRAFFIC],
                ["run", small, schedule, "--size=1M", "--vary=width=1,2"],
                ["compare", small, schedule, "--size=1M", "--algorithm=ring"],
                *([command, small, "--size=1M"] for command in ("explain", "synthesize", "faults")),
                ["tune", machine, "--size=1M", "--collective=broadcast"], ["check", machine, log],
                ["calibrate", machine, log, "--constant=ll_overhead"],
                ["plan", machine, job]]

    def test_every_report(self) -> None:
        for name in self.each_name():
            for words in self.requests(name):
                with self.subTest(words=words):
                    self.assertTrue(self.rows(*words))
                    document = json.loads(self.printed(*words, "--format=json"))
                    self.assertEqual(document["topology"]["name"], as_unicode(name))
                    table = self.printed(*words)
                    self.assertNotIn("\x1b", table)
                    self.assertNotIn("\n$(", table)

    def test_csv_cells_and_headers(self) -> None:
        for name in self.each_name():
            with self.subTest(name=name):
                self.assertIn(as_cell(name), self.rows("topology", f"./{name}.yaml")[0].values())
        (self.folder / "odd.yaml").write_text("extends: ring\nparameters: {'@a\"b': 4, ranks: $@a\"b}\n")
        rows = self.rows("run", "odd.yaml", "--size=1M", "--vary=@a\"b=4,8")
        self.assertEqual([row["'@a\"b"] for row in rows], ["4", "8"])

    def test_yaml(self) -> None:
        for name in self.each_name():
            with self.subTest(name=name):
                text = self.printed("topology", f"./{name}.yaml", "--format=yaml")
                self.assertEqual(system_yaml(text)["name"], as_unicode(name))
                (self.folder / "back.yaml").write_text(text)
                self.assertEqual(self.printed("topology", "back.yaml", "--format=yaml"), text)

    def test_a_calibrated_file(self) -> None:
        for name in NAMES:
            with self.subTest(name=name):
                words = next(words for words in self.requests(name) if words[0] == "calibrate")
                self.printed(*words, "--output=fitted.yaml")
                self.assertEqual(system_yaml((self.folder / "fitted.yaml").read_text())["library"], "nccl")
                self.assertEqual(self.answer("topology", "fitted.yaml")["topology"]["ranks"], 2)

    def test_dot(self) -> None:
        for name in self.each_name():
            with self.subTest(name=name):
                graph = self.printed("topology", f"./{name}.yaml", "--format=dot")
                drawn = subprocess.run(["dot", "-Tsvg"], input=graph.encode(), capture_output=True, check=True)
                self.assertNotIn(b"Warning", drawn.stderr)
                labels = [text.text for text in ElementTree.fromstring(drawn.stdout).iterfind(".//{*}text")]
                self.assertIn(on_one_line(name), labels)

    def test_schedule_files(self) -> None:
        for name in self.each_name():
            with self.subTest(name=name):
                words = ["synthesize", f"./{name}.yaml", "--size=1M"]
                self.printed(*words, "--output=best.json")
                self.printed(*words, "--output=best.xml")
                self.assertEqual(json.loads((self.folder / "best.json").read_text())["ranks"], 4)
                self.assertEqual(ElementTree.parse(self.folder / "best.xml").getroot().get("ngpus"), "4")

    def test_nccl_xml(self) -> None:
        machine = self.printed("topology", "dgx-a100", "--format=yaml")
        for name in NAMES:
            with self.subTest(name=name):
                renamed = re.sub(r"node0/nic0\b", lambda _: quoted(name.replace("\n", " ")), machine)
                (self.folder / "machine.yaml").write_text(renamed)
                system = ElementTree.fromstring(self.printed("topology", "machine.yaml", "--format=nccl-xml"))
                self.assertIn(on_one_line(name), [net.get("name") for net in system.iter("net")])

    def test_the_tuner_file_and_the_line_that_loads_it(self) -> None:
        for name in NAMES:
            with self.subTest(name=name):
                (self.folder / f"{name}.yaml").write_text("extends: dgx-h100\n")
                advice = subprocess.check_output(
                    [PROGRAM, "tune", f"./{name}.yaml", "--set=nodes=2", "--set=ll_overhead=30us", "--size=1K",
                     "--collective=all-reduce", f"--output={name}.conf"], cwd=self.folder)
                for line in (self.folder / f"{name}.conf").read_text(encoding="ascii").splitlines():
                    self.assertRegex(line, r"^(#.*|\w+(,[\w-]+){7})$")
                settings = advice[advice.index(b"NCCL_TUNER_PLUGIN="):advice.index(b"\nThe rules are")]
                seen = subprocess.check_output(["sh", "-c", settings + b" printenv NCCL_TUNER_CONFIG_FILE"],
                                               cwd=self.folder)
                self.assertEqual(os.fsdecode(seen), f"{name}.conf\n")

    def test_a_job_script(self) -> None:
        for name in self.each_name():
            with self.subTest(name=name):
                words = ["run", f"./{name}.yaml", "--size=1M", "--vary=width=1,2", f"--keep={name}", "--tasks=1"]
                self.printed(*words, "--slurm=script", "--output=job.sh")
                subprocess.run(["sh", "job.sh"], cwd=self.folder, env=os.environ | {"SLURM_ARRAY_TASK_ID": "0"},
                               check=True)
                self.assertEqual([row["width"] for row in self.rows(*words, "--slurm=merge")], ["1", "2"])

    def test_a_perfetto_trace(self) -> None:
        for name in self.each_name():
            with self.subTest(name=name):
                words = ["run", f"./{name}.yaml", self.schedule_file(name), "--size=1M"]
                trace = self.printed(*words, "--format=perfetto")
                self.assertTrue(json.loads(trace)["traceEvents"])


if __name__ == "__main__":
    unittest.main()
