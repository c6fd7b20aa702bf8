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
        self.assert_refused(["list", "--size=1"], "unknown option", "--format")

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


if __name__ == "__main__":
    unittest.main()
