"""Runs the commands in the README and the docs, and checks what is quoted beside them.

A command is an indented line that starts with `collsim` or `build/collsim`. After a `$` prompt, the lines under it must
be its output, where `...` stands for any lines that are left out. A figure in bold must be in the
output that is quoted last above it.
"""
import difflib
import re
import shlex
import textwrap
import unittest
from pathlib import Path
from string import Template

from program import ROOT, ProgramTest

DOCS = ROOT / "docs"
LESSONS = sorted((DOCS / "lessons").glob("*.md"))
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md")), *LESSONS]

# The command, with any lines that continue it.
COMMAND = r"(?:build/)?collsim ((?:.*\\\n)*.*)\n"
# With its output.
EXAMPLE = re.compile(rf"^    \$ {COMMAND}((?:(?!    \$ )(?:    .*)?\n)*)", re.MULTILINE)
WITH_NO_OUTPUT = re.compile(rf"^ {{4,}}{COMMAND}", re.MULTILINE)
IN_THE_READMES_TABLE = re.compile(r"^\|.*\? \| `(.*)` \|$", re.MULTILINE)
VARIABLE = re.compile(r'^    ([A-Z]+)="?(.+?)"?$', re.MULTILINE)
FIGURE = re.compile(r"(?<!\w)\*\*(\d[^*]*)\*\*")

# These come from the reader's own cluster, or from an algorithm that the reader compiles in.
READERS_OWN = re.compile(r"node\.txt|(run|job|one-node)\.log|site\.yaml|two-way-ring")


def lines_of(quoted: str) -> list[str]:
    return textwrap.dedent(quoted).strip("\n").splitlines() or ["..."]


def pattern_of(quoted: str) -> str:
    return "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + r" *\n" for line in lines_of(quoted))


def changes(quoted: str, printed: str) -> str:
    """Each quoted line that is no longer printed, over the one most like it that is."""
    now = [line.rstrip() for line in printed.splitlines()]
    gone = [line for line in lines_of(quoted) if line not in now and line.strip() != "..."]
    pairs = [f"quoted: {line}\nnow:    {''.join(difflib.get_close_matches(line, now, 1, 0))}\n" for line in gone]
    return "".join(pairs) or f"it now prints:\n{printed}"


def place_of(page: Path, match: re.Match[str]) -> str:
    line = match.string.count("\n", 0, match.start()) + 1
    return f"{page.relative_to(ROOT)}:{line}"


def words_of(command: str, text: str) -> list[str]:
    """As a shell would split it, with the variables that the page's text sets, and with no redirection."""
    line = Template(command.replace("\\\n", " ")).substitute(dict(VARIABLE.findall(text)))
    return shlex.split(line.partition(" > ")[0], comments=True)


class Docs(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "examples").symlink_to(ROOT / "examples")

    def printed_by(self, command: str, text: str) -> str:
        done = self.call(*words_of(command, text))
        self.assertIn(done.returncode, (0, 1) if command.startswith("check") else (0,), done.stderr)
        return done.stdout

    def test_commands_print_what_is_quoted(self) -> None:
        for page in PAGES:
            for example in EXAMPLE.finditer(page.read_text()):
                command, quoted = example.groups()
                if not READERS_OWN.search(command):
                    with self.subTest(place_of(page, example)):
                        printed = self.printed_by(command, example.string)
                        if not re.fullmatch(pattern_of(quoted), printed):
                            self.fail(f"collsim {command}\n{changes(quoted, printed)}")

    def test_figures_in_bold_are_in_the_output_above_them(self) -> None:
        for page in PAGES:
            for figure in FIGURE.finditer(page.read_text()):
                with self.subTest(place_of(page, figure)):
                    outputs = ["", *(quoted for _, quoted in EXAMPLE.findall(figure.string, 0, figure.start()))]
                    words = r"\s+".join(map(re.escape, figure[1].split()))
                    if not re.search(rf"(?<![\d.,]){words}(?![.,]?\d)", outputs[-1]):
                        self.fail(f"{figure[0]} is not in the output above it, which is:\n{outputs[-1]}")

    def test_a_changed_figure_is_shown_beside_the_new_one(self) -> None:
        quoted, printed = "    ...\n    ring  9.5 us\n    tree  4.0 us\n", "# title\nring  9.7 us\ntree  4.0 us\n"
        self.assertFalse(re.fullmatch(pattern_of(quoted), printed))
        self.assertEqual(changes(quoted, printed), "quoted: ring  9.5 us\nnow:    ring  9.7 us\n")

    def test_commands_with_no_quoted_output_run(self) -> None:
        for page in PAGES:
            text = page.read_text()
            in_a_table = IN_THE_READMES_TABLE.findall(text) if page == ROOT / "README.md" else []
            for command in WITH_NO_OUTPUT.findall(text) + in_a_table:
                if not READERS_OWN.search(command):
                    with self.subTest(page=page.name, command=command):
                        self.printed_by(command, text)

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
