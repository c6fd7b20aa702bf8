"""The man pages, the shell completions, and the notices that go with a release."""
import json
import os
import pty
import re
import select
import subprocess
import unittest
from pathlib import Path

from program import PROGRAM, ROOT, ProgramTest

MANUAL = Path(PROGRAM).parent / "manual"
# What is typed before Tab, and the last word after it. The folder holds mine.yaml and "two words.log".
COMPLETED = {
    "synth": "synthesize", "--ver": "--version", "run superp": "superpod-h100", "run mine": "mine.yaml",
    "run ring --colle": "--collective", "run ring --collective all-g": "all-gather",
    "run ring --format=perf": "--format=perfetto", "run --set nodes=4 --exact -b 1K --cut 0:1 superp": "superpod-h100",
    "run ring --schedule mine": "mine.yaml", "run ring --size mine": "mine", "run ring mine": "mine",
    "plan ring resn": "resnet-50", "plan resn": "resn", "list --colle": "--colle",
    "calibrate ring a.log b.log two": "two words.log",
}


class Manual(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "mine.yaml").touch()
        (self.folder / "two words.log").touch()
        self.environment = {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}", "HOME": str(self.folder),
                            "TERM": "xterm", "LC_ALL": "C.UTF-8"}

    def commands(self) -> list[str]:
        return re.findall(r"^  (\w+)  ", self.output("--help"), re.MULTILINE)

    def options(self, command: str) -> set[str]:
        return set(re.findall(r"^  (?:-\w \[ )?(--[\w-]+)", self.output(command, "--help"), re.MULTILINE))

    def page(self, name: str) -> str:
        done = subprocess.run(["man", "--warnings", "--local-file", MANUAL / "man1" / f"{name}.1"], text=True,
                              capture_output=True, env=self.environment | {"MANWIDTH": "1000"})
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_the_pages_have_every_command_option_and_example(self) -> None:
        overview = self.page("collsim")
        self.assertIn(self.output("--version").strip(), overview)
        for command in self.commands():
            self.assertIn(f"collsim-{command}(1)", overview)
            page = self.page(f"collsim-{command}")
            self.assertEqual(set(re.findall(r"^ {7}(?:-\w, )?(--[\w-]+)", page, re.MULTILINE)), self.options(command))
            for example in re.findall(r"^  (collsim .*)", self.output(command, "--help"), re.MULTILINE):
                self.assertIn(example, page)

    def check_at_a_terminal(self, shell: list[str], set_up: str) -> None:
        """In the shell, `collsim` only shows its last word."""
        keyboard, terminal = pty.openpty()
        process = self.enterContext(subprocess.Popen(shell, stdin=terminal, stdout=terminal, stderr=terminal,
                                                     cwd=self.folder, env=self.environment, start_new_session=True))
        self.addCleanup(process.kill)
        self.addCleanup(os.close, keyboard)
        os.close(terminal)

        def last_word(keys: str) -> str:
            os.write(keyboard, f"{keys}\n".encode())
            screen = b""
            while not (found := re.search(rb"<<([^%]*?)>>", screen)):
                self.assertTrue(select.select([keyboard], [], [], 60)[0], screen)
                screen += os.read(keyboard, 4096)
            return found[1].decode()

        last_word(f"""{set_up}; collsim() {{ printf '<%s%s>>' '<' "${{@: -1}}"; }}; collsim ready""")
        self.assertEqual({typed: last_word(f"collsim {typed}\t") for typed in COMPLETED}, COMPLETED)

    def test_bash(self) -> None:
        self.check_at_a_terminal(["bash", "--norc", "-i"], f"source '{MANUAL}/collsim.bash'")

    def test_zsh(self) -> None:
        (self.folder / "_collsim").symlink_to(MANUAL / "collsim.zsh")
        self.check_at_a_terminal(["zsh", "--no-rcs", "-i"], "fpath+=($PWD); autoload compinit; compinit -u -D")

    def offered_by_fish(self, typed: str) -> list[str]:
        lines = subprocess.check_output(
            ["fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", MANUAL / "collsim.fish",
             f"collsim {typed}"], cwd=self.folder, env=self.environment, text=True).splitlines()
        return [line.split("\t")[0] for line in lines]

    def test_fish(self) -> None:
        for typed, word in COMPLETED.items():
            self.assertEqual(self.offered_by_fish(typed), [] if typed.endswith(word) else [word], typed)

    def test_the_choices_offered_are_those_that_the_program_takes(self) -> None:
        self.assertCountEqual(self.offered_by_fish(""), self.commands())
        lines = [("run ring --vary=ranks=4,8", "--slurm"), ("run ring", "--launch"), ("list", "--format")]
        lines += [(f"{command} ring", "--format") for command in ("run", "compare", "export", "topology", "tune")]
        for line, option in lines:
            refusal = self.call(*line.split(), f"{option}=?").stderr
            taken = set(refusal.partition("choose one of: ")[2].strip().split(", ")) - {"msccl"}  # It means xml.
            self.assertCountEqual(self.offered_by_fish(f"{line} {option} "), taken, line)

    def test_the_notice_names_every_package_in_the_page(self) -> None:
        packages = json.loads((ROOT / "page" / "package-lock.json").read_text())["packages"]
        bundled = {Path(folder).name for folder, package in packages.items() if folder and not package.get("dev")}
        self.assertTrue(bundled)
        self.assertLessEqual(bundled, set(re.findall(r"[\w-]+", (ROOT / "NOTICE").read_text())))


if __name__ == "__main__":
    unittest.main()
