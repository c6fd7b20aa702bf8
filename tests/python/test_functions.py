"""The functions give what the program does, from values as Python has them."""
import inspect
import json
import os
import pickle
import re
import resource
import shlex
import signal
import threading
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy
import pandas

import collsim
from python_support import BYTES_PER_US, EXAMPLES, HOP_US, ModuleTest, program, ring_us, star

LEAVES = EXAMPLES / "two-leaves.yaml"
LOG = EXAMPLES / "simulated-all-reduce.log"
SCHEDULE = EXAMPLES / "two-level-all-reduce.json"

# A command, its operands and keywords, and the same options as words.
CALLS: list[tuple[str, list[Any], dict[str, Any], str]] = [
    ("run", ["dgx-h100"], dict(collective="all-reduce", size="1GiB", set={"nodes": 4}), "--size 1G --set nodes=4"),
    ("run", ["dgx-h100"], dict(size=numpy.array([1024, 4096]), ranks=range(4), exact=numpy.True_, seed=numpy.int64(3),
                               env={"NCCL_ALGO": ["Ring", "Tree"], "NCCL_NVLS_ENABLE": False}, library_version=2.18),
     "--size 1K,4K --ranks 0-3 --exact --seed 3 --env NCCL_ALGO=Ring,Tree --env NCCL_NVLS_ENABLE=0 "
     "--library-version 2.18"),
    ("run", ["full-mesh"], dict(size=1e6, cut=[7, (0, 1)], degrade={(2, 3): 0.5, 4: 0.25}, late={5: "9us"}),
     "--size 1000000 --cut 7 --cut 0:1 --degrade 2:3=0.5 --degrade 4=0.25 --late 5=9us"),
    ("run", ["full-mesh"], dict(size="1M", cut=(0, 1), job={range(4, 8): ("all-to-all", "1M")}, root=None, exact=False),
     "--size 1M --cut 0:1 --job 4-7=all-to-all:1M"),
    ("run", ["dgx-h100"], dict(size="1M", vary={"nodes": range(1, 3)}, prices=EXAMPLES / "prices.yaml"),
     f"--size 1M --vary nodes=1,2 --prices {shlex.quote(str(EXAMPLES / 'prices.yaml'))}"),
    ("compare", [LEAVES], dict(algorithm=["ring", "direct"], maxbytes=4096), "--algorithm ring,direct -e 4K"),
    ("explain", [LEAVES], {}, ""),
    ("replay", [LEAVES, EXAMPLES / "traffic.csv"], {}, ""),
    ("verify", [LEAVES], dict(schedule=SCHEDULE), f"--schedule {shlex.quote(str(SCHEDULE))}"),
    ("synthesize", [LEAVES], dict(size="1M"), "--size 1M"),
    ("tune", ["dgx-h100"], dict(size="1M", collective="all-reduce"), "--size 1M --collective all-reduce"),
    ("plan", ["dgx-h100", "llama-3.1-8b"], dict(set={"tp": 4, "pp": 1, "sequence_parallel": True}),
     "--set tp=4 --set pp=1 --set sequence_parallel=true"),
    ("faults", ["full-mesh"], dict(algorithm="ring", one_cable=True), "--algorithm ring --one-cable"),
    ("check", ["dgx-h100", LOG], dict(set="nics=4"), "--set nics=4"),
    ("calibrate", ["dgx-h100", LOG], dict(set=["nics=4"], constant="kernel_time"),
     "--set nics=4 --constant kernel_time"),
    ("topology", ["dgx-h100"], {}, ""),
    ("list", [], {}, ""),
    ("list", ["workloads"], {}, ""),
]


class LikeTheProgram(ModuleTest):
    def test_json_and_table_are_the_programs(self) -> None:
        for name, operands, keywords, options in CALLS:
            with self.subTest(command=name, options=options):
                results = getattr(collsim, name)(*operands, **keywords)
                words = [name, *operands, *shlex.split(options)]
                self.assertEqual(results.to_dict(), json.loads(program(*words, "--format=json").stdout))
                self.assertEqual(results.text, program(*words).stdout)
                self.assertTrue(results)

    def test_each_command_has_a_function_with_its_options(self) -> None:
        names = re.findall(r"(?m)^  ([a-z]+)  ", program("--help").stdout)
        self.assertEqual(set(names), {call[0] for call in CALLS} | {"export"})
        for name in names:
            options = set(re.findall(r"(?m)^  (?:-\w \[ )?--([a-z-]+)", program(name, "--help").stdout)) - {"help"}
            function = getattr(collsim, name)
            keywords = [one.name for one in inspect.signature(function).parameters.values()
                        if one.kind == one.KEYWORD_ONLY]
            self.assertEqual({keyword.replace("_", "-") for keyword in keywords}, options)
            for keyword in keywords:
                self.assertIn(f"\n  {keyword}: ", function.__doc__)

    def test_formats_and_files(self) -> None:
        self.assertEqual(collsim.export(LEAVES, format="xml"), program("export", LEAVES, "--format=xml").stdout)
        results = collsim.run(LEAVES, size="1M", format="csv", output=Path("times.csv"))
        self.assertEqual(Path("times.csv").read_text(), program("run", LEAVES, "--size=1M", "--format=csv").stdout)
        self.assertEqual(results[0].bytes, 2**20)
        made = collsim.synthesize(LEAVES, size="1M", output="best.json")
        self.assert_close(collsim.run(LEAVES, size="1M", schedule="best.json")[0].time_us, made[0].time_us)
        both = collsim.compare(LEAVES, size="1M", schedule=["best.json", SCHEDULE], algorithm="ring")
        self.assertEqual([result.algorithm for result in both], ["best.json", SCHEDULE.name, "ring"])

    def test_errors_have_the_programs_messages(self) -> None:
        with self.assertRaises(collsim.InputError) as refusal:
            collsim.run("dgx-h100", set={"nodez": 2})
        self.assertEqual(f"collsim: error: {refusal.exception}\n", program("run", "dgx-h100", "--set=nodez=2").stderr)
        with self.assertRaisesRegex(collsim.WrongSchedule, "is for 4 ranks"):
            collsim.run("dgx-h100", schedule=SCHEDULE)
        self.assertFalse(collsim.verify("dgx-h100", schedule=SCHEDULE))
        with self.assertRaisesRegex(collsim.InputError, "unknown topology 'caf"):
            collsim.run(os.fsdecode(b"caf\xe9"))

    def test_a_missing_schedule_is_asked_for_as_each_user_spells_it(self) -> None:
        with self.assertRaisesRegex(collsim.InputError, " as schedule=$"):
            collsim.verify("ring")
        self.assertIn("with --schedule", program("verify", "ring").stderr)

    def test_a_path_with_a_nul_is_refused(self) -> None:
        with self.assertRaisesRegex(collsim.InputError, "output: .* NUL"):
            collsim.run("ring", size=1, output="out\0.txt")
        with self.assertRaisesRegex(collsim.InputError, "path: .* NUL"):
            collsim.run("ring", size=1).to_html("out\0.html")
        with self.assertRaisesRegex(collsim.InputError, "topology: .* NUL"):
            collsim.run(f"{EXAMPLES / 'two-leaves.yaml'}\0.old")
        self.assertEqual(os.listdir(), [])

    def test_mistakes_of_python_name_the_keyword(self) -> None:
        run: Any = collsim.run
        mistakes: list[tuple[dict[str, Any], str]] = [
            (dict(sizes=1), "did you mean 'size'"), (dict(exact="no"), "exact: expected True or False"),
            (dict(size={"a": 1}), "size: expected text"), (dict(topology=3j), "topology: expected a scenario")]
        for keywords, message in mistakes:
            with self.assertRaisesRegex(TypeError, message):
                run(**{"topology": "dgx-h100", **keywords})
        with self.assertRaisesRegex(collsim.InputError, "--size"):
            run("dgx-h100", size=[])

    def test_a_sweep_shares_its_rows_with_the_program(self) -> None:
        program("run", LEAVES, "--size=1M", "--vary=algorithm=ring,direct", "--keep=rows")
        with self.assertLogs("collsim") as logged:
            collsim.run(LEAVES, size="1M", vary={"algorithm": ["ring", "direct"]}, keep="rows")
        self.assertIn("2 of 2 designs are done", logged.output[0])
        with self.assertRaisesRegex(collsim.InputError, "in memory"):
            collsim.run(star(2), vary={"seed": [1, 2]}, keep="rows")


class InputsInMemory(ModuleTest):
    def test_traffic(self) -> None:
        flows = [{"src": 0, "dst": 1, "bytes": 10**6}, {"src": 1, "dst": 2, "bytes": 10**6, "after": [0]}]
        for traffic in (flows, pandas.DataFrame(flows)):
            self.assert_close(collsim.replay(star(3), traffic)[0].time_us, 2 * (HOP_US + 1e6 / BYTES_PER_US))

    def test_traffic_as_pandas_leaves_it(self) -> None:
        """In each, the second flow waits for the first."""
        frame = pandas.DataFrame({"src": [0, 1], "dst": [1, 2], "bytes": 10**6, "after": [None, 0]})
        named = frame.assign(id=["a", "b"], after=[None, "a"])
        for traffic in (frame.to_dict("records"), frame.convert_dtypes(), frame[::-1], frame.set_axis([7, 7]),
                        named.set_index("id"), named.set_index("id", drop=False), named.set_index(["src", "dst"]),
                        named.rename(columns=str.upper)):
            self.assert_close(collsim.replay(star(3), traffic)[0].time_us, 2 * (HOP_US + 1e6 / BYTES_PER_US))

    def test_other_shapes_are_refused(self) -> None:
        with self.assertRaisesRegex(TypeError, "a list of dicts"):
            collsim.replay(star(2), [(0, 1, 1000)])
        with self.assertRaisesRegex(TypeError, "a row of sizes"):
            collsim.run(star(2), matrix=[0, 1])
        with self.assertRaisesRegex(collsim.InputError, "in the same order"):
            collsim.run(star(2), matrix=pandas.DataFrame([[10**6, 0], [0, 1000]], columns=[1, 0]))
        with self.assertRaisesRegex(collsim.InputError, "several cuts in a list"):
            collsim.run("full-mesh", cut=((0, 1), (2, 3)))

    def test_a_matrix(self) -> None:
        rows = [[0, 10**6], [1000, 0]]
        gaps = pandas.DataFrame([[None, 10**6], [1000, None]], columns=["a", "b"])
        for matrix in (rows, numpy.array(rows), pandas.DataFrame(rows), gaps):
            self.assert_close(collsim.run(star(2), matrix=matrix)[0].time_us, HOP_US + 1e6 / BYTES_PER_US)

    def test_a_workload_and_prices(self) -> None:
        layout = {"tp": 4, "pp": 1}
        [result] = collsim.plan("dgx-h100", {"model": "llama-3.1-8b", **layout}, prices={"node": 1000})
        self.assertEqual(result.step_s, collsim.plan("dgx-h100", "llama-3.1-8b", set=layout)[0].step_s)
        self.assertEqual(result.cost, 1000)


class Results(ModuleTest):
    def test_frames(self) -> None:
        frame = collsim.run(star(4), size=[1000, 2000], vary={"algorithm": ["ring"], "channels": [1]}).to_pandas()
        numpy.testing.assert_allclose(frame.time_us, [ring_us(4, 1000), ring_us(4, 2000)])
        self.assertEqual([*frame.varied_algorithm], ["ring", "ring"])
        self.assertEqual([*collsim.run("ring", size=1, vary={"latency": ["1us"]}).to_pandas().latency], ["1us"])
        self.assertIn("failed_from", collsim.faults("full-mesh", algorithm="ring").to_pandas())
        self.assertIn("dgx-h100", [*collsim.list().to_pandas().name])
        self.assertIn("ring", [*collsim.list().to_pandas("algorithms").name])
        self.assertEqual(len(collsim.topology("ring").to_pandas()), 1)

    def test_a_result_is_a_mapping(self) -> None:
        results = collsim.run("dgx-h100", size=1, vary={"nodes": [1, 2]})
        self.assertEqual([*pandas.DataFrame(results).ranks], [8, 16])
        for design in (results[1].varied, results.to_pandas()[["nodes"]].iloc[1]):
            self.assertEqual(collsim.topology("dgx-h100", set=design).ranks, 16)

    def test_a_missing_field_gets_the_choices(self) -> None:
        results = collsim.run(star(2), size=1)
        with self.assertRaisesRegex(AttributeError, "choose one of: .*time_us"):
            results[0].time
        with self.assertRaisesRegex(AttributeError, r"results\[0\]\.time_us"):
            results.time_us

    def test_they_can_be_pickled(self) -> None:
        results = collsim.explain(star(2), size=1)
        copy = pickle.loads(pickle.dumps(results))
        self.assertEqual((copy, repr(copy), copy.topology.name), (results, repr(results), "star"))

    def test_the_page_is_the_programs_and_reads_no_input_again(self) -> None:
        Path("mine.yaml").write_text(LEAVES.read_text())
        page = program("compare", "mine.yaml", "--size=1M", "--format=html").stdout
        results = collsim.compare("mine.yaml", size="1M")
        Path("mine.yaml").unlink()
        self.assertEqual(results.to_html("page.html"), page)
        self.assertEqual(Path("page.html").read_text(), page)
        self.assertRegex(results._repr_html_() or "", r'^<iframe [^<>]*srcdoc="[^"<>]*"></iframe>$')
        self.assertIsNone(collsim.list()._repr_html_())

    def test_a_page_is_written_whole_or_not_at_all(self) -> None:
        results = collsim.run(star(2), size=1)
        page = Path("page.html")
        page.write_text("old")
        page.chmod(0o600)
        Path("link.html").symlink_to(page)
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            with self.assertRaisesRegex(collsim.InputError, "can't write link.html: File too large"):
                results.to_html("link.html")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        self.assertEqual((page.read_text(), sorted(os.listdir())), ("old", ["link.html", "page.html"]))
        self.assertEqual(results.to_html("link.html"), page.read_text())
        self.assertEqual(page.stat().st_mode & 0o777, 0o600)
        for path in ("no/page.html", "."):
            with self.assertRaises(collsim.InputError) as refusal:
                results.to_html(path)
            self.assertEqual(f"collsim: error: {refusal.exception}\n", program("list", "--output", path).stderr)


class Threads(ModuleTest):
    def test_a_warning_points_at_the_call(self) -> None:
        with self.assertWarnsRegex(collsim.CollsimWarning, "-r has no effect") as warned:
            collsim.run(star(2), size=1, root=1)
        self.assertEqual(warned.filename, __file__)

    def test_each_call_has_its_own_results_and_warnings(self) -> None:
        def warning_of(number: int) -> str:
            try:
                collsim.run("dgx-h100", size=1, env={f"NCCL_MADE_UP_{number}": 1}, vary={"nodes": [1, 2, 3]})
            except collsim.CollsimWarning as warning:
                return str(warning)
            return ""

        def time_on(ranks: int) -> Any:
            return collsim.run(star(ranks), algorithm="ring", size=10**6, output=f"{ranks}.txt")[0].time_us

        with ThreadPoolExecutor(8) as pool:
            calls = [(number, pool.submit(warning_of, number), pool.submit(time_on, number)) for number in range(2, 20)]
        for number, warning, time in calls:
            self.assertRegex(warning.result(), rf"NCCL_MADE_UP_{number}\b")
            self.assert_close(time.result(), ring_us(number, 1e6))

    def test_a_sweep_warns_once_and_so_does_the_next(self) -> None:
        for _ in range(2):
            with warnings.catch_warnings(record=True) as warned:
                warnings.simplefilter("always")
                collsim.run("dgx-h100", size=1, env={"NCCL_MADE_UP": 1}, vary={"seed": range(20)})
            self.assertEqual(len(warned), 1)

    def test_ctrl_c_stops_that_call_alone(self) -> None:
        """The run would take hours. The timer's thread gets to send the signal only if the GIL is free."""
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        with self.assertRaises(KeyboardInterrupt):
            collsim.run("fat-tree", set={"leaves": 256}, algorithm="ring", exact=True, size=range(1000, 3000))
        self.assert_close(collsim.run(star(4), algorithm="ring", size=1000)[0].time_us, ring_us(4, 1000))
        for thread in threading.enumerate():
            if thread.name == "collsim":
                thread.join(60)
                self.assertFalse(thread.is_alive())


if __name__ == "__main__":
    unittest.main()
