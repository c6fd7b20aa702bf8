"""The commands and their options, as the C++ declares them for the command line."""
from typing import NamedTuple

from . import _core


class Option(NamedTuple):
    name: str
    value_name: str
    """As in the help: FILE, KEY=VALUE. It is empty if the option takes no value."""
    help: str
    repeatable: bool


class Command(NamedTuple):
    name: str
    summary: str
    details: str
    operands: list[str]
    options: dict[str, Option]
    """By keyword."""


COMMANDS = [Command(name, summary, details, operands, {row[0].replace("-", "_"): Option(*row) for row in options})
            for name, summary, details, operands, options in _core.command_tables()]
