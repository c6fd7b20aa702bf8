"""Simulates collective communication. There is a function for each command of the `collsim` program.

    import collsim
    results = collsim.run("dgx-h100", collective="all-reduce", size="1GiB", set={"nodes": 4})
    print(results[0].time_us)

`collsim.list()` shows the bundled machines and algorithms. `Topology` builds a machine of your own, and `algorithm`
shows how to write an algorithm.
"""
from typing import TYPE_CHECKING

from . import _commands, _core, _tables
from ._algorithm import Group as Group, Route as Route, Schedule as Schedule, algorithm as algorithm
from ._errors import (CollsimWarning as CollsimWarning, DoesNotApply as DoesNotApply, Error as Error,
                      InputError as InputError, WrongSchedule as WrongSchedule)
from ._results import Record as Record, Results as Results
from ._topology import Topology as Topology

__version__ = _core.version

if TYPE_CHECKING:
    from ._signatures import *
else:
    globals().update({command.name: _commands.function_for(command) for command in _tables.COMMANDS})
    # A star import must not hide Python's own `list`.
    __all__ = [name for name in dir() if not name.startswith("_") and name not in ("list", "TYPE_CHECKING")]
    for _name in __all__:
        globals()[_name].__module__ = __name__  # So help() and tracebacks give the names that users write.
