"""Progress and Ctrl-C. The program waits to read a pipe, so it is busy for as long as a test needs."""
import os
import pty
import signal
import subprocess
import unittest
from pathlib import Path
from typing import IO

from program import PROGRAM, TWO_LEAVES, ProgramTest


class LongRun(ProgramTest):
    def start(self, stderr: int = subprocess.PIPE) -> "tuple[subprocess.Popen[bytes], IO[str]]":
        os.mkfifo(self.folder / "pipe")
        process = self.enterContext(subprocess.Popen(
            [PROGRAM, "run", "pipe", "--output=out.txt"], cwd=self.folder, stdout=subprocess.PIPE, stderr=stderr,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)))
        return process, self.enterContext(open(self.folder / "pipe", "w"))

    def assert_interrupted(self, process: "subprocess.Popen[bytes]") -> None:
        self.assertEqual(process.communicate(timeout=60), (b"", b"collsim: interrupted\n"))
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(os.listdir(self.folder), ["pipe"])

    def test_ctrl_c_leaves_no_output(self) -> None:
        process, pipe = self.start()
        pipe.write(Path(TWO_LEAVES).read_text())
        pipe.flush()
        process.send_signal(signal.SIGINT)
        pipe.close()
        self.assert_interrupted(process)

    def test_ctrl_c_ends_a_run_that_does_not_answer(self) -> None:
        process, _ = self.start()
        process.send_signal(signal.SIGINT)
        self.assert_interrupted(process)

    def test_a_terminal_gets_a_line_that_is_wiped_at_the_end(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        process, pipe = self.start(stderr=terminal)
        shown = os.read(screen, 4096)
        pipe.write(Path(TWO_LEAVES).read_text())
        pipe.close()
        self.assertEqual(process.wait(timeout=60), 0)
        os.write(terminal, b"$")
        while not shown.endswith(b"$"):
            shown += os.read(screen, 4096)
        self.assertTrue(shown.startswith(b"\r\033[Kcollsim: preparing") and shown.endswith(b"\r\033[K$"), shown)


if __name__ == "__main__":
    unittest.main()
