"""Runs the commands in the docs, and checks what is quoted beside them.

A command is an indented line that starts with `$ build/collsim`. The lines under it must be its output, where `...`
stands for any lines that are left out. In the lessons, a figure in bold must be in the output of the command above it.
"""
import re
import shlex
import textwrap
import unittest
from pathlib import Path

from program import ROOT, ProgramTest

LESSONS = sorted((ROOT / "docs" / "lessons").glob("*.md"))
PAGES = [ROOT / "docs" / "pages.md", *LESSONS]

# The command, with any lines that continue it; its output; and the text up to the next command.
EXAMPLE = re.compile(r"^    \$ build/collsim ((?:.*\\\n)*.*)\n((?:(?!    \$ )(?:    .*)?\n)*)((?:(?!    \$ ).*\n)*)",
                     re.MULTILINE)


def pattern_of(quoted: str) -> str:
    lines = textwrap.dedent(quoted).strip("\n").splitlines() or ["..."]
    return "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + r" *\n" for line in lines)


class Docs(ProgramTest):
    def check_examples(self, page: Path) -> None:
        for command, quoted, prose in EXAMPLE.findall(page.read_text()):
            with self.subTest(page=page.name, command=command):
                done = self.call(*shlex.split(command.replace("\\\n", " ")))
                self.assertIn(done.returncode, (0, 1), done.stderr)
                self.assertTrue(re.fullmatch(pattern_of(quoted), done.stdout), f"it now prints:\n{done.stdout}")
                for figure in re.findall(r"\*\*(\d[^*]*)\*\*", prose) if page in LESSONS else []:
                    words = r"\s+".join(map(re.escape, figure.split()))
                    self.assertRegex(done.stdout, rf"(?<![\d.]){words}(?!\.?\d)")

    def test_commands_print_what_is_quoted(self) -> None:
        (self.folder / "examples").symlink_to(ROOT / "examples")
        for page in PAGES:
            self.check_examples(page)

    def test_each_lesson_has_commands_a_picture_and_an_exercise_with_its_answer(self) -> None:
        self.assertTrue(LESSONS)
        for lesson in LESSONS:
            if lesson.name != "README.md":
                self.assertRegex(lesson.read_text(), r"(?s)^(?=.*!\[).*\$ build/collsim.*## Exercise.*Answer.*\$ build")

    def test_links_lead_to_files(self) -> None:
        for page in PAGES:
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")


if __name__ == "__main__":
    unittest.main()
