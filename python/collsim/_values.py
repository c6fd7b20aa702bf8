"""From Python's values to the words of a command line, and to the inputs that a call holds in memory."""
import json
import os
import re
from collections.abc import Mapping, Set
from typing import Any

from . import _core
from ._algorithm import Algorithm, Schedule, collective_of, name_of
from ._errors import InputError
from ._frames import is_one_traffic, matrix_csv, traffic_csv
from ._spelling import is_collection, joined, plain, text_of
from ._tables import Option
from ._topology import Topology


def _cut_of(part: Any) -> str:
    ends = [*part] if is_collection(part) else [part]
    if len(ends) > 2 or any(map(is_collection, ends)):
        raise InputError(f"cut: {part!r} is no device, nor a pair of devices; put several cuts in a list")
    return joined(ends, ":")


class Words:
    """Spells values for one call. What has no spelling, the call holds in memory under a name."""

    def __init__(self, call: _core.Call, collective: str) -> None:
        """`collective` is that of an algorithm that names none."""
        self._call = call
        self._collective = collective
        self._names: set[str] = set()
        self._topologies: dict[str, object] = {}
        self.algorithms: dict[str, Algorithm] = {}

    def of_option(self, option: Option, value: Any) -> list[str]:
        """A value for each time that the option would stand on a command line."""
        if "=" in option.value_name and hasattr(value, "items"):  # A dict, a record or a series.
            return [self._assignment(option.name, key, item) for key, item in value.items()]
        value = plain(value)
        if not option.value_name:
            if not isinstance(value, bool):
                raise TypeError(f"expected True or False, but found {type(value).__name__}")
            return [""] * value
        if option.name == "cut":
            return [_cut_of(part) for part in self._items(value, is_one=isinstance(value, tuple))]
        if option.repeatable and "[," not in option.value_name:
            return [self.of(option.name, item) for item in self._items(value, is_one=is_one_traffic(value))]
        if option.value_name == "FILE":
            return [self.of(option.name, value)]
        return [",".join(self.of(option.name, item) for item in self._items(value))]

    def of(self, role: str, value: Any) -> str:
        """`role` is the name of the operand, the option or the varied key that the value is for."""
        is_word = isinstance(value, (str, bytes, os.PathLike, int, float))
        if role in ("topology", "machine"):
            return self._outside_topology(text_of(value)) if is_word else self._hold_topology(value)
        if is_word:
            return text_of(value)
        if isinstance(value, Schedule):
            raise TypeError("give the function that makes the Schedule, and don't call it")
        if role == "algorithm" and callable(value):
            return self.hold_algorithm(value)
        if role in ("workload", "prices") and isinstance(value, Mapping):
            return self._hold_text(role, json.dumps(value, default=text_of, ensure_ascii=False))
        if role in ("file", "background") and is_collection(value):
            return self._hold_text("traffic", traffic_csv(value))
        if role == "matrix" and is_collection(value):
            return self._hold_text(role, matrix_csv(value))
        return text_of(value)

    def hold_algorithm(self, function: Algorithm) -> str:
        name = name_of(function)
        if "," in name or name != name.strip():
            raise InputError(f"an algorithm can't be called {name!r}; leave out commas, and spaces at the ends")
        if self.algorithms.get(name) is not function:
            self.algorithms[name] = function
            self._call.hold_algorithm(name, collective_of(function) or self._collective)
        return name

    @staticmethod
    def _items(value: Any, is_one: bool = False) -> list[Any]:
        is_dict = isinstance(value, Mapping) and not isinstance(value, Set)  # A graph's edges are both.
        return [*value] if is_collection(value) and not is_one and not is_dict else [value]

    def _assignment(self, option: str, key: Any, value: Any) -> str:
        if option == "vary":
            return f"{key}={','.join(self.of(key, item) for item in self._items(plain(value)))}"
        if option == "job":
            return f"{joined(key, ',')}={joined(value, ':')}"
        if option == "env" and isinstance(plain(value), bool):
            value = int(value)
        return f"{joined(key, ':')}={joined(value, ',') if option == 'env' else text_of(value)}"

    def _outside_topology(self, name: str) -> str:
        """A scenario or a file, which one that is held under the same name would hide."""
        if name in self._topologies:
            raise InputError(f"two topologies are called '{name}'; give yours a name of its own")
        self._names.add(name)
        return name

    def _hold_topology(self, given: Any) -> str:
        for name, held in self._topologies.items():
            if held is given:
                return name
        topology = given
        if hasattr(topology, "is_directed"):
            topology = Topology.from_networkx(topology)
        elif isinstance(topology, Mapping):
            topology = Topology(**topology)
        elif not isinstance(topology, Topology):
            raise TypeError("expected a scenario's name, a path, a Topology or a networkx graph, but found "
                            + type(topology).__name__)
        # The name may stand in a list of --vary.
        name = self._unused(re.sub(r"[,\[\]]", "", str(topology.name)).strip() or "topology")
        self._topologies[name] = given
        self._call.hold_topology(name, topology._file_keys())
        return name

    def _hold_text(self, role: str, text: str) -> str:
        name = self._unused(f"<{role}>")
        self._call.hold_text(name, text)
        return name

    def _unused(self, wish: str) -> str:
        name, number = wish, 1
        while name in self._names:
            number += 1
            name = f"{wish}-{number}"
        self._names.add(name)
        return name
