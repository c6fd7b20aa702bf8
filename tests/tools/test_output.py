"""Output is written whole or not at all, and a failure to write it is reported."""
import os
import resource
import unittest

from program import ProgramTest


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
        self.assert_refused(["list", "--output", "out.txt"], "can't write out.txt",
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assert_nothing_changed()

    def test_paths_that_cannot_be_written(self) -> None:
        self.assert_refused(["list", "--output", "absent/out.txt"], "absent/out.txt", "No such file")
        self.assert_refused(["list", "--output", "."], "directory")

    def test_a_full_disk(self) -> None:
        with open("/dev/full", "w") as full:
            self.assert_refused(["list"], "standard output", "No space left", stdout=full)

    def test_a_closed_pipe(self) -> None:
        read_end, write_end = os.pipe()
        os.close(read_end)
        with open(write_end, "w") as pipe:
            self.assert_refused(["list"], "Broken pipe", stdout=pipe)


if __name__ == "__main__":
    unittest.main()
