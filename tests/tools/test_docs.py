"""Runs the commands in the README and the docs, and checks what is quoted beside them.

A command is an indented line that starts with `collsim` or `build/collsim`. After a `$` prompt, the lines under it must
be its output, where `...` stands for any lines that are left out. In the lessons, a figure in bold must be in the
output of the command above it.
"""
import re
import shlex
import textwrap
import unittest
from operator import itemgetter
from pathlib import Path
from string import Template

from program import ROOT, ProgramTest

DOCS = ROOT / "docs"
LESSONS = sorted((DOCS / "lessons").glob("*.md"))
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md")), *LESSONS]

# The command, with any lines that continue it.
COMMAND = r"(?:build/)?collsim ((?:.*\\\n)*.*)\n"
# With its output, and the text up to the next prompt.
EXAMPLE = re.compile(rf"^    \$ {COMMAND}((?:(?!    \$ )(?:    .*)?\n)*)((?:(?!    \$ ).*\n)*)", re.MULTILINE)
WITH_NO_OUTPUT = re.compile(rf"^ {{4,}}{COMMAND}", re.MULTILINE)
IN_THE_READMES_TABLE = re.compile(r"^\|.*\? \| `(.*)` \|$", re.MULTILINE)
VARIABLE = re.compile(r"^    ([A-Z]+)=(\S+)$", re.MULTILINE)

# These come from the reader's own cluster, or from an algorithm that the reader compiles in.
READERS_OWN = re.compile(r"node\.txt|(run|job|one-node)\.log|site\.yaml|two-way-ring")


def pattern_of(quoted: str) -> str:
    lines = textwrap.dedent(quoted).strip("\n").splitlines() or ["..."]
    return "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + r" *\n" for line in lines)


def words_of(command: str, text: str) -> list[str]:
    """As a shell would split it, with the variables that the page's text sets, and with no redirection."""
    line = Template(command.replace("\\\n", " ")).substitute(dict(VARIABLE.findall(text)))
    return shlex.split(line.partition(" > ")[0], comments=True)


def table_under(heading: str, text: str) -> list[list[str]]:
    """The cells of the rows of the first table, with no marks of emphasis or code."""
    table = re.findall(r"(?m)(?:^\|.*\n)+", text[text.index(f"## {heading}\n"):])[0]
    return [[cell.strip(" *`") for cell in row.split("|")[1:-1]] for row in table.splitlines()[2:]]


class Docs(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "examples").symlink_to(ROOT / "examples")

    def printed_by(self, command: str, text: str) -> str:
        done = self.call(*words_of(command, text))
        self.assertIn(done.returncode, (0, 1) if command.startswith("check") else (0,), done.stderr)
        return done.stdout

    def check_example(self, page: Path, command: str, quoted: str, prose: str) -> None:
        printed = self.printed_by(command, page.read_text())
        self.assertTrue(re.fullmatch(pattern_of(quoted), printed), f"it now prints:\n{printed}")
        for figure in re.findall(r"\*\*(\d[^*]*)\*\*", prose) if page in LESSONS else []:
            words = r"\s+".join(map(re.escape, figure.split()))
            self.assertRegex(printed, rf"(?<![\d.]){words}(?!\.?\d)")

    def test_commands_print_what_is_quoted(self) -> None:
        for page in PAGES:
            for command, quoted, prose in EXAMPLE.findall(page.read_text()):
                if not READERS_OWN.search(command):
                    with self.subTest(page=page.name, command=command):
                        self.check_example(page, command, quoted, prose)

    def test_commands_with_no_quoted_output_run(self) -> None:
        for page in PAGES:
            text = page.read_text()
            in_a_table = IN_THE_READMES_TABLE.findall(text) if page == ROOT / "README.md" else []
            for command in WITH_NO_OUTPUT.findall(text) + in_a_table:
                if not READERS_OWN.search(command):
                    with self.subTest(page=page.name, command=command):
                        self.printed_by(command, text)

    def test_the_contests_scores_are_its_commands(self) -> None:
        text = (DOCS / "contest.md").read_text()
        words = words_of(WITH_NO_OUTPUT.findall(text)[0], text)
        for column, library in enumerate(["hccl", "ideal"], start=1):
            scores = self.answer(*words, "--library", library)["scores"]
            quoted = {name: row[column] for row in table_under("Scores", text) for name in row[0].split("`, `")}
            printed = {score["algorithm"]: f"{score['score_GBps']:.2f}" for score in scores}
            self.assertEqual(quoted, {name: printed[name] for name in quoted})

    def test_the_worked_purchase_has_its_commands_figures(self) -> None:
        text = (DOCS / "buying.md").read_text()
        results = self.answer(*words_of(WITH_NO_OUTPUT.findall(text)[0], text))["results"]
        printed = [[f"{one['step_s']:.2f} s", f"{one['tokens_per_s']:,.0f}", f"{one['days']:.1f}",
                    f"{one['switches']}", f"{one['cables']:,}", f"{one['cost']:,.0f}",
                    f"{one['cost_per_token'] * 1e6:.3f}"] for one in sorted(results, key=itemgetter("cost"))]
        self.assertEqual([row[2:] for row in table_under("Sweep the four designs", text)], printed)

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
