"""The types of the commands' parameters."""
import os
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, SupportsIndex

from ._algorithm import Algorithm as Algorithm
from ._topology import Topology


class Graph(Protocol):
    """One of networkx's."""

    def is_directed(self) -> bool:
        ...


Path = str | os.PathLike[str]
Integer = SupportsIndex | str
Size = SupportsIndex | float | str
Device = SupportsIndex | str
Cuts = Device | Iterable[Device | Iterable[Device]]
Assignments = Mapping[Any, Any] | str | Iterable[str]
Algorithms = str | Algorithm | Iterable[str | Algorithm]
Schedules = Path | Algorithm | Iterable[Path | Algorithm]
Machine = Path | Topology | Graph | Mapping[str, Any]
Document = Path | Mapping[str, Any]
Table = Path | Iterable[Any]
