"""Help, and what the program says to bad input."""
import os
import resource
import shlex
import unittest

from program import ROOT, TRAFFIC, TWO_LEAVES, ProgramTest

COMMANDS = ["run", "compare", "explain", "replay", "topology", "list"]


class Help(ProgramTest):
    def test_overview_and_version(self) -> None:
        overview = self.output("--help")
        self.assertEqual([command for command in COMMANDS if f"\n  {command} " not in overview], [])
        self.assertRegex(self.output("--version"), r"^collsim \d+\.\d+\.\d+\n$")

    def test_every_command_has_examples_that_work(self) -> None:
        (self.folder / "examples").symlink_to(ROOT / "examples")
        for command in COMMANDS:
            lines = self.output(command, "--help").splitlines()
            examples = [shlex.split(line)[1:] for line in lines if line.startswith(f"  collsim {command}")]
            self.assertTrue(examples)
            for example in examples:
                with self.subTest(example=example):
                    self.assertTrue(self.output(*example))


class BadInput(ProgramTest):
    def test_usage(self) -> None:
        self.assert_refused([], *COMMANDS)
        self.assert_refused(["walk"], "unknown command 'walk'", *COMMANDS)
        self.assert_refused(["run"], "TOPOLOGY is missing")
        self.assert_refused(["replay", TWO_LEAVES], "FILE is missing")
        self.assert_refused(["run", TWO_LEAVES, "1G"], "'1G' is one word too many")
        self.assert_refused(["run", TWO_LEAVES, "--algo", "ring"], "unknown option '--algo'", "--algorithm")
        self.assert_refused(["run", TWO_LEAVES, "--size"], "--size", "missing")
        self.assert_refused(["run", TWO_LEAVES, "--seed=1", "--seed=2"], "--seed", "more than once")
        self.assert_refused(["list", "--colour=1"], "unknown option", "--format")

    def test_options(self) -> None:
        for options, *parts in [
            ("--collective all-sum", "'all-sum'", "all-to-all"),
            ("--algorithm rung", "'rung'", "rabenseifner"),
            ("--library mpi", "'mpi'", "ideal"),
            ("--format yaml", "'yaml'", "table, json, csv"),
            ("-d float3", "'float3'", "bfloat16"),
            ("-o xor", "'xor'", "sum"),
            ("--channels 0", "--channels", "from 1"),
            ("--seed -1", "--seed", "negative"),
            ("--size 0", "--size", "zero"),
            ("--size 1K,", "--size", "not a number"),
            ("--size 1,048,576", "thousands"),
            ("--size nan", "finite"),
            ("--size 1K -b 8", "one of them"),
            ("-b 2M -e 1M", "larger"),
            ("-f 1", "-f", "from 2"),
            ("-f 2 -i 1M", "one of them"),
            ("-i 1", "over 10000 sizes"),
            ("--set nodes", "KEY=VALUE"),
            ("--set colour=red", "colour"),
            ("--cut middle", "--cut", "'middle'"),
            ("--degrade left=0", "--degrade"),
            ("--cut left:right", "rank"),
        ]:
            self.assert_refused(["run", TWO_LEAVES, *options.split()], *parts)

    def test_files(self) -> None:
        (self.folder / "circle.csv").write_text("id,src,dst,bytes,after\na,0,1,1,b\nb,1,0,1,a\n")
        self.assert_refused(["run", "superpod"], "superpod-h100")
        self.assert_refused(["replay", TWO_LEAVES, "absent.csv"], "absent.csv", "No such file")
        self.assert_refused(["replay", TWO_LEAVES, "."], "directory")
        self.assert_refused(["replay", TWO_LEAVES, "circle.csv"], "circle.csv:2:", "circle")
        self.assert_refused(["replay", TWO_LEAVES, TRAFFIC, "--cut=3"], "traffic.csv:3:", "is cut")

    @unittest.skipIf(os.environ.get("COLLSIM_SANITIZE"), "a sanitizer needs terabytes of addresses")
    def test_running_out_of_memory(self) -> None:
        limit = 64 * 2**20
        self.assert_refused(["topology", "fat-tree", "--set=leaves=16384", "--set=ranks_per_leaf=64"], "out of memory",
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))


class Slips(ProgramTest):
    def test_a_refusal_says_what_was_probably_meant(self) -> None:
        for line, advice in [
            ("comapre dgx-h100", "did you mean 'compare'?"),
            ("run dgx-h10", "did you mean 'dgx-h100'?"),
            ("run dgx-h100 --library ideal --algorithm tree", "did you mean 'double-binary-tree'"),
            ("run dgx-h100 --algo ring", "'--algo'; did you mean '--algorithm'?"),
            ("run dgx-h100 --sizes=1G", "did you mean '--size'?"),
            ("run dgx-h100 --nodes 4", "did you mean --set nodes=VALUE?"),
            ("compare dgx-h100 --steps", "'--steps'; it is for explain"),
            ("run dgx-h100 -o out.txt", "did you mean --output out.txt?"),
            ("export dgx-h100 -o out.xml", "did you mean --output?"),
            ("run dgx-h100 allreduce", "did you mean --collective allreduce?"),
            ("run dgx-h100 ring", "did you mean --algorithm ring?"),
            ("run dgx-h100 nodes=4", "did you mean --set nodes=4?"),
            ("run dgx-h100 size=1G", "did you mean --size=1G?"),
            ("run dgx-h100 --set nodes=2 nics=4", "did you mean --set nics=4?"),
            ("run dgx-h100 --size 1 GB", "did you mean --size 1GB?"),
            ("run dgx-h100 --size 1K 1M", "did you mean --size 1K,1M?"),
            ("compare dgx-h100 dgx-b200", "did you mean --vary machine=dgx-h100,dgx-b200?"),
            ("explain dgx-h100 dgx-b200", "write: collsim explain TOPOLOGY"),
            ("list algos", "did you mean 'algorithms'?"),
            ("run dgx-h100 --set nodes=2,nics=4", "did you mean --set nodes=2 --set nics=4?"),
            ("plan dgx-h100 llama-3.1-70b --set nodes=2,4", "did you mean --vary nodes=2,4"),
            ("run dgx-h100 --size 1M-1G", "did you mean -b 1M -e 1G?"),
            ("run full-mesh --cut 0-1", "did you mean 0:1"),
            ("run full-mesh --degrade 0,1=0.5", "did you mean 0:1=0.5"),
            ("run dgx-h100 --ranks 8", "for 8 ranks, write --ranks 0-7"),
        ]:
            self.assert_refused(line.split(), advice)

    def test_a_value_that_is_not_to_blame_gets_no_advice(self) -> None:
        self.assertNotIn("did you mean", self.call("run", "nowhere", "--size=1M-1G").stderr)

    def test_one_rank_is_no_count(self) -> None:
        done = self.call("run", "dgx-h100", "--ranks=4", "--size=1K")
        self.assertEqual(done.returncode, 0)
        self.assertIn("rank 4 alone; for 4 ranks, write --ranks 0-3", done.stderr)

    def test_a_parameter_among_a_files_keys(self) -> None:
        (self.folder / "mine.yaml").write_text("extends: dgx-h100\noversubscription: 3\n")
        self.assert_refused(["topology", "mine.yaml"], "mine.yaml:2:", "put it under 'parameters:'")

    def test_collectives_as_other_tools_spell_them(self) -> None:
        for given, name in [("AllReduce", "all-reduce"), ("alltoall", "all-to-all"), ("bcast", "broadcast")]:
            [result] = self.answer("run", TWO_LEAVES, "--size=1K", "--collective", given)["results"]
            self.assertEqual(result["collective"], name)

    def test_steps_are_shown_for_each_algorithm_named(self) -> None:
        words = ["explain", TWO_LEAVES, "--size=4K", "--steps", "--algorithm"]
        self.assertEqual(self.output(*words, "ring,direct"),
                         self.output(*words, "ring") + "\n" + self.output(*words, "direct"))

    def test_the_sections_of_the_list_make_the_whole(self) -> None:
        sections = ["scenarios", "collectives", "algorithms", "workloads", "constants", "gpu-figures"]
        self.assertEqual("\n".join(self.output("list", name) for name in sections), self.output("list"))
        rows = [row for name in sections for row in self.output("list", name, "--format=csv").splitlines()[1:]]
        self.assertCountEqual(rows, self.output("list", "--format=csv").splitlines()[1:])
        self.assertEqual(self.answer("list", "workloads"), {"schema": 1, "workloads": self.answer("list")["workloads"]})


class OutputFiles(ProgramTest):
    def test_an_input_is_never_written_over(self) -> None:
        for source, line in [
            ("two-level-all-reduce.json", "run full-mesh --set=ranks=4 --schedule kept"),
            ("two-leaves.yaml", "topology kept --format=yaml"),
            ("two-leaves.yaml", "run ring --size=1K --vary machine=ring,kept"),
            ("two-leaves.yaml", "run ring,kept --size=1K --format=table"),
            ("traffic.csv", "replay ring kept"),
            ("prices.yaml", "run dgx-h100 --size=1K --prices kept"),
        ]:
            text = (ROOT / "examples" / source).read_text()
            (self.folder / "kept").write_text(text)
            self.assert_refused([*line.split(), "--output=./kept"], "one of the inputs")
            self.assertEqual((self.folder / "kept").read_text(), text)

    def test_nor_is_a_file_that_an_input_leads_to(self) -> None:
        files = {"base.yaml": "extends: ring", "heir.yaml": "extends: base.yaml", "job.yaml": "model: model",
                 "model/config.json": '{"hidden_size": 64, "n_layer": 2, "n_head": 2}'}
        (self.folder / "model").mkdir()
        for name, text in files.items():
            (self.folder / name).write_text(text)
        (self.folder / "link").symlink_to("base.yaml")
        for line in ["topology heir.yaml --output=base.yaml", "run heir.yaml --size=1K --output=link",
                     "run ring,heir.yaml --size=1K --output=link", "plan dgx-h100 job.yaml --output=model/config.json"]:
            self.assert_refused(line.split(), "one of the inputs")
        self.assertEqual({name: (self.folder / name).read_text() for name in files}, files)

    def test_a_file_with_a_scenarios_name_is_no_input(self) -> None:
        (self.folder / "ring").write_text("old")
        self.output("run", "ring", "--algorithm=ring", "--size=1K", "--output=ring")
        self.assertIn("all-reduce", (self.folder / "ring").read_text())

    def test_the_extension_gives_the_format(self) -> None:
        run = ["run", TWO_LEAVES, "--size=1K"]
        for words, name, kind in [(run, "a.json", "json"), (run, "a.CSV", "csv"), (run, "a.html", "html"),
                                  (run, "a.txt", "table"), (["topology", "ring"], "a.yaml", "yaml"),
                                  (["synthesize", "ring", "--size=1K"], "a.html", "html")]:
            self.output(*words, "--output", name)
            self.assertEqual((self.folder / name).read_text(), self.output(*words, "--format", kind))
        self.output(*run, "--format=csv", "--output=b.json")
        self.assertTrue((self.folder / "b.json").read_text().startswith("collective,"))

    def test_an_extension_that_would_mislead_is_refused(self) -> None:
        self.assert_refused(["list", "--output=a.html"], "--output a.html", "table, json, csv")
        self.assert_refused(["verify", TWO_LEAVES, f"--schedule={ROOT}/examples/two-level-all-reduce.json",
                             "--output=a.xml"], "collsim export")
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
