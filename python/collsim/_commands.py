"""A function for each command, made from the tables that the command line is made from."""
import difflib
import functools
import inspect
import os
import shutil
import textwrap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from . import _core
from ._algorithm import Algorithm
from ._errands import run_errand
from ._errors import InputError
from ._results import Results
from ._spelling import encoded, is_collection
from ._tables import Command, Option
from ._values import Words

# These name types of _types.py. An option is looked up by its name, and then by that of its value.
_TYPES = {
    "TOPOLOGY": "Machine", "WORKLOAD": "Document", "LOG": "Path", "LOG...": "Path | Iterable[Path]",
    "algorithm": "Algorithms", "schedule": "Schedules", "cut": "Cuts", "prices": "Document", "matrix": "Table",
    "background": "Table", "placement": "Path", "ranks": "Device | Iterable[Device]", "library-version": "float | str",
    "FILE": "Path", "FOLDER": "Path", "N": "Integer", "K": "Integer", "I": "Integer", "FACTOR": "float",
    "[SECTION]": "str | None", "SIZE": "Size", "S[,S...]": "Size | Iterable[Size]",
}


def _type_of(option: Option) -> str:
    usual = "Assignments" if "=" in option.value_name else "str | Iterable[str]" if option.repeatable else "str"
    return _TYPES.get(option.name, _TYPES.get(option.value_name, usual))


def _gives_only_a_file(command: Command) -> bool:
    return command.name == "export"


def _signature_of(command: Command) -> inspect.Signature:
    make = inspect.Parameter
    parameters = [make(name.lower().strip("[]").replace("...", "s"),
                       make.VAR_POSITIONAL if name.endswith("...") else make.POSITIONAL_OR_KEYWORD,
                       default=None if name.startswith("[") else make.empty,
                       annotation="Table" if name == "FILE" else _TYPES[name]) for name in command.operands]
    for keyword, option in command.options.items():
        default, annotation = (None, f"{_type_of(option)} | None") if option.value_name else (False, "bool")
        parameters.append(make(keyword, make.KEYWORD_ONLY, default=default, annotation=annotation))
    return inspect.Signature(parameters, return_annotation="str" if _gives_only_a_file(command) else "Results")


def _docstring_of(command: Command) -> str:
    options = [textwrap.fill(f"{keyword}: {option.help}" + (f" [{option.value_name}]" if option.value_name else ""),
                             100, initial_indent="  ", subsequent_indent="      ")
               for keyword, option in command.options.items()]
    return "\n".join([command.summary, "", textwrap.fill(command.details, 100), "",
                      f"The keywords are the options of `collsim {command.name}`. Give a list for several values, and "
                      "a dict for KEY=VALUE.", *options])


@functools.cache
def _program() -> str:
    """The `collsim` that came with this package, for the tasks of a sweep to run."""
    from importlib import metadata  # It takes longer to import than all the rest.
    for package in metadata.distributions(name="collsim", path=[str(Path(__file__).parent.parent)]):
        for file in package.files or ():
            if file.name == "collsim" and os.path.isfile(file.locate()):
                return str(file.locate())
    program = shutil.which("collsim")
    if program is None:
        raise InputError("keep, slurm and task need the program `collsim`, which is not on PATH")
    return program


def _take_own_schedules(command: Command, options: dict[str, Any], words: Words) -> None:
    """Takes the functions out of `schedule`. They are held like any algorithm, and named if the command needs that."""
    given = [*options["schedule"]] if is_collection(options["schedule"]) else [options["schedule"]]
    own = [item for item in given if callable(item)]
    files = [item for item in given if not callable(item)]
    if len(given) > 1 and command.name != "compare":
        raise InputError("schedule: only compare takes several")
    options["schedule"] = (files if len(files) > 1 else files[0]) if files else None
    names = [words.hold_algorithm(function) for function in own]
    named = options.get("algorithm")
    if not names or "algorithm" not in command.options:
        return
    if command.name != "compare":
        if named is not None:
            raise InputError("schedule: it runs in place of algorithm; compare takes both")
        options["algorithm"] = names
    elif named is not None:
        options["algorithm"] = [*names, *(named if is_collection(named) else [named])]


def _prepare(command: Command, operands: list[Any], options: dict[str, Any]) -> tuple[_core.Call, dict[str, Algorithm]]:
    keeps_rows = any(keyword in options for keyword in ("keep", "slurm", "task"))
    call = _core.Call(command.name, os.fsencode(_program() if keeps_rows else ""))
    words = Words(call, str(options.get("collective", "all-reduce")))
    role = "schedule"
    try:
        if "schedule" in options:
            _take_own_schedules(command, options, words)
        for place, value in enumerate(operands):
            role = command.operands[min(place, len(command.operands) - 1)].lower().strip(".[]")
            call.add_operand(encoded(role, words.of(role, value)))
        for role, value in options.items():
            option = command.options[role]
            for text in words.of_option(option, value) if value is not None else ():
                call.add_option(option.name, encoded(role, text))
    except TypeError as error:
        raise TypeError(f"{role}: {error}") from None
    return call, words.algorithms


def _operands_of(command: Command, of_operands: inspect.Signature, arguments: tuple[Any, ...],
                 keywords: Mapping[str, Any]) -> list[Any]:
    for keyword in keywords:
        if keyword not in command.options and keyword not in of_operands.parameters:
            near = difflib.get_close_matches(keyword, [*of_operands.parameters, *command.options], 1, 0.8)
            hint = f"did you mean '{near[0]}'?" if near else "choose one of: " + ", ".join(command.options)
            raise TypeError(f"{command.name}() has no keyword '{keyword}'; {hint}")
    try:
        by_name = {keyword: value for keyword, value in keywords.items() if keyword not in command.options}
        operands = [*of_operands.bind(*arguments, **by_name).args]
    except TypeError as error:
        raise TypeError(f"{command.name}(): {error}") from None
    if command.operands and command.operands[-1].endswith("..."):
        first = len(command.operands) - 1
        operands[first:] = [item for value in operands[first:] for item in (value if is_collection(value) else [value])]
        if len(operands) == first:
            raise TypeError(f"{command.name}(): give at least one {command.operands[-1].lower().rstrip('.')}")
    return [] if operands == [None] and command.operands[0].startswith("[") else operands


def _perform(command: Command, call: _core.Call, algorithms: Mapping[str, Algorithm]) -> Results | str:
    printed, json_text, is_no = run_errand(call.execute, algorithms)
    text = printed.decode(errors="replace")
    if _gives_only_a_file(command):
        return text

    def draw() -> str:
        return run_errand(call.page, algorithms).decode(errors="replace")

    return Results(text, json_text.decode(errors="replace"), not is_no, draw if call.has_page() else None)


def function_for(command: Command) -> Callable[..., Results | str]:
    signature = _signature_of(command)
    # Binding the dozens of options too would be a good part of a small call's time.
    of_operands = inspect.Signature([*signature.parameters.values()][:len(command.operands)])

    def function(*arguments: Any, **keywords: Any) -> Results | str:
        operands = _operands_of(command, of_operands, arguments, keywords)
        options = {keyword: value for keyword, value in keywords.items()
                   if value is not None and keyword in command.options}
        return _perform(command, *_prepare(command, operands, options))

    function.__name__ = function.__qualname__ = command.name
    function.__module__ = "collsim"
    function.__doc__ = _docstring_of(command)
    function.__code__ = function.__code__.replace(co_name=command.name)  # For tracebacks.
    setattr(function, "__signature__", signature)
    return function
