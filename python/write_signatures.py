"""Prints collsim/_signatures.pyi, from the option tables of the module that is on PYTHONPATH."""
import inspect
import textwrap

import collsim
from collsim import _types
from collsim._tables import COMMANDS

HEADER = """\
# Made from the commands' option tables, by:
#     PYTHONPATH=build/python /usr/bin/python3 -P python/write_signatures.py > python/collsim/_signatures.pyi
from collections.abc import Iterable

from ._results import Results
{imports}
"""
UNBROKEN_SPACE = "\0"


def stub_of(name: str, summary: str) -> str:
    signature = inspect.signature(getattr(collsim, name))
    parameters = str(signature.replace(return_annotation=signature.empty))[1:-1].replace("'", "").split(", ")
    lines = textwrap.fill(", ".join(text.replace(" ", UNBROKEN_SPACE) for text in parameters), 120,
                          initial_indent=" " * 4, subsequent_indent=" " * 4).replace(UNBROKEN_SPACE, " ")
    return f'\n\ndef {name}(\n{lines}\n) -> {signature.return_annotation}:\n    """{summary}"""\n'


def signatures() -> str:
    stubs = "".join(stub_of(command.name, command.summary) for command in COMMANDS)
    words = set(stubs.replace("[", " ").replace("]", " ").replace(",", " ").split())
    used = [name for name in dir(_types) if name in words - {"Iterable"}]
    imports = textwrap.fill(f"from ._types import ({', '.join(used)})", 120, subsequent_indent=" " * 21)
    return HEADER.format(imports=imports) + stubs


if __name__ == "__main__":
    print(signatures(), end="")
