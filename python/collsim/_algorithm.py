"""Writing an algorithm in Python."""
import functools
import operator
import struct
import sys
from collections.abc import Callable, Iterable, Iterator
from numbers import Number
from typing import Any, NamedTuple, SupportsIndex, TypeVar, cast

from . import _core
from ._errors import InputError

Slots = SupportsIndex | Iterable[SupportsIndex] | str

# As `Row` in written_algorithm.cpp.
_ROW = struct.Struct("=7i2h")
_LARGEST_COUNT = 1 << 20


class Route(NamedTuple):
    """The way from one rank to another."""

    bandwidth_GBps: float
    """Of its slowest link, degraded or not."""
    latency_us: float
    hops: int


class Group:
    """The ranks that an algorithm is to work on. It calls them 0 to `len(group) - 1`, and any root is 0."""

    def __init__(self, view: _core.GroupView) -> None:
        self._view = view
        self.ranks = tuple(view.ranks())
        """What the topology calls each of them."""

    def __len__(self) -> int:
        return len(self.ranks)

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __repr__(self) -> str:
        return f"<Group of {len(self)} ranks>"

    @functools.cached_property
    def nodes(self) -> list[list[int]]:
        """The ranks of each machine. Those that the topology puts in none count as one."""
        nodes: dict[int | None, list[int]] = {}
        for rank, node in enumerate(self._view.node_of_each()):
            nodes.setdefault(node, []).append(rank)
        return list(nodes.values())

    def route(self, sender: int, receiver: int) -> Route | None:
        """None if other ranks would have to relay between the two."""
        path = self._view.path(sender, receiver)
        return None if path is None else Route(*path)

    def neighbours(self, rank: int) -> list[int]:
        """The ranks that it has a route to."""
        return self._view.neighbours(rank)


class Schedule:
    """Who sends what to whom.

    Each rank has an input, an output that starts as a copy of it, and an empty scratch buffer. Input and output are cut
    into `slots` equal slots. The result is as if the steps ran in order, each reading what the steps before it left. A
    step is no barrier, though: a transfer waits only for the data that it reads, and for its sender's earlier steps.

    With `stages` above 1, the schedule runs as a pipeline of that depth, on as many chunks as suit each size.
    """

    def __init__(self, slots: int = 1, *, stages: int = 1) -> None:
        self._slots = _count("slots", slots)
        self._stages = _count("stages", stages)
        self._rows = bytearray()
        self._slot_lists: dict[str, int] = {}

    def __repr__(self) -> str:
        return f"<Schedule of {len(self._rows) // _ROW.size} transfers on {self._slots} slots>"

    def copy(self, step: int, sender: int, receiver: int, slots: Slots, *, into: Slots | None = None, lane: int = 0,
             in_switches: bool = False) -> None:
        """Sends slots, which take the place of the receiver's.

        slots: of the output, as a number, a range or a list; or as text, such as "input 2" or "scratch 0-3".
        into: where they land, if not in the same slots.
        lane: a rank's lanes run at once, and each takes its steps in turn.
        in_switches: switches make one flow of such transfers of a lane and step.
        """
        self._add(step, sender, receiver, slots, into, lane, False, in_switches)

    def reduce(self, step: int, sender: int, receiver: int, slots: Slots, *, into: Slots | None = None, lane: int = 0,
               in_switches: bool = False) -> None:
        """As `copy`, but the receiver adds them to its own."""
        self._add(step, sender, receiver, slots, into, lane, True, in_switches)

    def _add(self, step: int, sender: int, receiver: int, slots: Slots, into: Slots | None, lane: int, reduces: bool,
             in_switches: bool) -> None:
        source = slots if type(slots) is int and slots >= 0 else self._code_of(slots)
        target = source if into is None else self._code_of(into)
        line = sys._getframe(2).f_lineno
        try:
            self._rows += _ROW.pack(step, sender, receiver, lane, line, source, target, reduces, in_switches)
        except struct.error:
            raise InputError(f"step {step!r}, sender {sender!r}, receiver {receiver!r}, slots {slots!r} and lane "
                             f"{lane!r} must be whole numbers below 2**31") from None

    def _code_of(self, slots: Slots) -> int:
        """A slot of the output is its own code, and ~i is that of slot list i."""
        if isinstance(slots, range) and slots.step == 1 and slots:
            slots = f"{slots.start}-{slots.stop - 1}"
        elif not isinstance(slots, Iterable):
            slot = operator.index(slots)
            if slot >= 0:
                return slot
            slots = str(slot)
        elif not isinstance(slots, str):
            slots = ",".join([str(operator.index(slot)) for slot in slots])
        return ~self._slot_lists.setdefault(slots, len(self._slot_lists))

    def _draft(self) -> tuple[int, int, bytes, list[str]]:
        return self._slots, self._stages, bytes(self._rows), list(self._slot_lists)


Algorithm = Callable[[Group], Schedule]
_Function = TypeVar("_Function", bound=Callable[..., Schedule])


def _count(what: str, value: int) -> int:
    if not 1 <= operator.index(value) <= _LARGEST_COUNT:
        raise InputError(f"{what} is {value}; it must be from 1 to {_LARGEST_COUNT}")
    return operator.index(value)


def name_of(function: object) -> str:
    """The keywords of a partial tell it from the others of its function, as in `tree(width=2)`."""
    if not isinstance(function, functools.partial) or hasattr(function, "__name__"):
        return getattr(function, "__name__", type(function).__name__)
    keywords = [f"{key}={value}" for key, value in function.keywords.items() if isinstance(value, (Number, str))]
    return name_of(function.func) + (f"({' '.join(keywords)})" if keywords else "")


def collective_of(function: object) -> str | None:
    inherited = collective_of(function.func) if isinstance(function, functools.partial) else None
    return getattr(function, "collective", inherited)


def algorithm(collective: str, *, name: str | None = None) -> Callable[[_Function], _Function]:
    """Says which collective a function computes, and perhaps what results are to call it.

        @collsim.algorithm("broadcast")
        def chain(group):
            schedule = collsim.Schedule(stages=len(group))
            for rank in range(1, len(group)):
                schedule.copy(step=rank, sender=rank - 1, receiver=rank, slots=0)
            return schedule

    Give the function as `algorithm=` in place of a name, or as `schedule=` in place of a file. It is called for each
    group that it is to run on, and what it returns is verified.
    """
    if not isinstance(collective, str):
        raise TypeError('name the collective, as in @collsim.algorithm("all-reduce")')

    def mark(function: _Function) -> _Function:
        @functools.wraps(function)
        def marked(*arguments: Any, **keywords: Any) -> Schedule:
            return function(*arguments, **keywords)

        marked.__name__ = name or name_of(function)
        setattr(marked, "collective", collective)
        return cast(_Function, marked)

    return mark
