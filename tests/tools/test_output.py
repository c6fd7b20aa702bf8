"""Output is written whole or not at all, and a failure to write it is reported."""
import os
import resource
import signal
import subprocess
import unittest
from pathlib import Path

from program import PROGRAM, ROOT, TRAFFIC, TWO_LEAVES, ProgramTest

LOG = str(ROOT / "examples" / "simulated-all-reduce.log")
SCHEDULE = f"--schedule={ROOT / 'examples' / 'two-level-all-reduce.json'}"
SWEEP = ["run", "ring", "--size=1M", "--vary=ranks=4,8"]
# Each command, and each way in which one makes a file.
WRITERS = [
    *([command, TWO_LEAVES, "--size=1M"] for command in "run compare explain synthesize faults export".split()),
    ["list"], ["topology", TWO_LEAVES], ["replay", TWO_LEAVES, TRAFFIC], ["verify", TWO_LEAVES, SCHEDULE],
    ["tune", "dgx-a100", "--size=1M", "--collective=broadcast"], ["plan", "dgx-a100", "resnet-50"],
    ["check", "dgx-h100", LOG, "--set=nics=4"],
    ["calibrate", "dgx-h100", LOG, "--set=nics=4", "--constant=ll_overhead"],
    ["run", TWO_LEAVES, "--size=1M", "--format=html"], ["run", TWO_LEAVES, "--size=1M", "--format=perfetto"], SWEEP]


def allow_only_tiny_files() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))


class Output(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.file = self.folder / "out.txt"
        self.file.write_text("old")

    def assert_nothing_changed(self) -> None:
        self.assertEqual({path.name: path.read_text() for path in self.folder.iterdir()}, {"out.txt": "old"})

    def test_a_file_gets_what_standard_output_would(self) -> None:
        self.assertEqual(self.output("list", "--output", "new.txt"), "")
        self.assertEqual((self.folder / "new.txt").read_text(), self.output("list"))

    def test_a_replaced_file_keeps_its_permissions_and_links(self) -> None:
        self.file.chmod(0o600)
        (self.folder / "link").symlink_to(self.file)
        self.output("list", "--output", "link")
        self.assertEqual((self.file.read_text(), self.file.stat().st_mode & 0o777), (self.output("list"), 0o600))

    def test_a_pipe_is_written_to_and_not_replaced(self) -> None:
        os.mkfifo(self.folder / "pipe")
        with open(os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
            self.output("topology", "dgx-h100", "--output", "pipe")
            self.assertEqual(pipe.read(), self.output("topology", "dgx-h100"))

    def test_bad_input_leaves_the_file_alone(self) -> None:
        self.assert_refused(["run", "nowhere", "--output", "out.txt"], "nowhere")
        self.assert_nothing_changed()

    def test_a_write_that_fails_halfway_leaves_the_file_alone(self) -> None:
        for words in WRITERS:
            self.assert_refused([*words, "--output=out.txt"], "can't write out.txt", preexec_fn=allow_only_tiny_files)
            self.assert_nothing_changed()

    def test_a_job_script_and_its_rows_are_whole_or_absent(self) -> None:
        for words, message in ((["--slurm=script", "--output=job.sh"], "can't write job.sh"),
                               (["--tasks=2", "--task=0"], "can't keep rows"), (["--threads=1"], "can't keep rows")):
            self.assert_refused([*SWEEP, "--keep=rows", *words], message, preexec_fn=allow_only_tiny_files)
            self.assertEqual([path for path in self.folder.rglob("*") if path.is_file()], [self.file])

    def test_a_signal_during_the_write_leaves_no_draft(self) -> None:
        words = ["topology", "dgx-h100", "--set=nodes=128", "--format=yaml"]
        whole = self.output(*words)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            self.file.write_text("old")
            with self.subTest(number), subprocess.Popen(
                    [PROGRAM, *words, "--output=out.txt"], cwd=self.folder, stderr=subprocess.DEVNULL,
                    preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
                while process.poll() is None and len(os.listdir(self.folder)) == 1:
                    pass
                while process.poll() is None:
                    process.send_signal(number)
                self.assertEqual(os.listdir(self.folder), ["out.txt"])
                self.assertTrue(self.file.read_text() == whole)

    def test_a_link_to_a_file_that_is_yet_to_be(self) -> None:
        (self.folder / "link").symlink_to("new.txt")
        self.output("list", "--output", "link")
        self.assertEqual((self.folder / "new.txt").read_text(), self.output("list"))

    def test_a_log_that_the_shell_holds_open_is_added_to(self) -> None:
        with open(self.file, "a") as log:
            subprocess.run([PROGRAM, "list", "--output=/dev/stderr"], stderr=log, check=True)
        self.assertEqual(self.file.read_text(), "old" + self.output("list"))

    def test_the_fitting_tool_refuses_a_path_before_it_fits(self) -> None:
        done = subprocess.run([Path(PROGRAM).with_name("collsim-fit"), ".", "--points=absent/points.csv"],
                              cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("can't write absent/points.csv", done.stderr)

    def test_the_fitting_tool_spares_its_measurements(self) -> None:
        (self.folder / "runs.csv").write_text("run_id,source,machine,nodes,gpus_per_node,collective,library")
        (self.folder / "points.csv").write_text("run_id,bytes,time_us")
        done = subprocess.run([Path(PROGRAM).with_name("collsim-fit"), ".", "--points=points.csv"],
                              cwd=self.folder, capture_output=True, text=True)
        self.assertIn("one of the inputs", done.stderr)

    def test_paths_that_cannot_be_written(self) -> None:
        self.assert_refused(["list", "--output", "absent/out.txt"], "absent/out.txt", "No such file")
        self.assert_refused(["list", "--output", "."], "directory")
        self.assert_refused(["list", "--output", "out.txt/below"], "Not a directory")
        self.assert_refused(["list", "--output", "x" * 300], "too long")
        (self.folder / "circle").symlink_to("circle")
        self.assert_refused(["list", "--output", "circle"], "symbolic links")

    def test_a_full_disk(self) -> None:
        with open("/dev/full", "w") as full:
            self.assert_refused(["list"], "standard output", "No space left", stdout=full)
        self.assert_refused(["list", "--output=/dev/full"], "/dev/full", "No space left")

    def test_a_closed_pipe(self) -> None:
        read_end, write_end = os.pipe()
        os.close(read_end)
        with open(write_end, "w") as pipe:
            self.assert_refused(["list"], "Broken pipe", stdout=pipe)


if __name__ == "__main__":
    unittest.main()
