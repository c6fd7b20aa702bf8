"""From Python's values to the words of a command line, and to the inputs that a call holds in memory."""
import csv
import io
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._algorithm import Algorithm, collective_of, name_of
from ._errors import InputError
from ._tables import Option
from ._topology import Topology


def is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def plain(value: Any) -> Any:
    """The Python number or list that one of numpy's or pandas' stands for."""
    return value.tolist() if hasattr(value, "tolist") else value


def text_of(value: Any) -> str:
    value = plain(value)
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, (int, float)):
        return str(int(value) if value % 1 == 0 else value)
    if is_collection(value) and not isinstance(value, Mapping):
        return f"[{', '.join(map(text_of, value))}]"
    raise TypeError(f"expected text, a number or a path, but found {type(value).__name__}")


def _joined(value: Any, separator: str) -> str:
    return separator.join(map(text_of, value)) if is_collection(plain(value)) else text_of(value)


def _csv_of(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_joined(cell, " ") for cell in row] for row in rows)
    return text.getvalue()


def _traffic_csv(flows: Any) -> str:
    if hasattr(flows, "to_csv"):
        flows = flows.astype(object).where(flows.notna(), None).to_dict("records")
    rows = [{"id": number, **{key: cell for key, cell in {**flow}.items() if cell is not None}}
            for number, flow in enumerate(flows)]
    columns = dict.fromkeys(["id", "src", "dst", "bytes", "after", *(key for row in rows for key in row)])
    return _csv_of([columns, *([row.get(key, "") for key in columns] for row in rows)])


def _is_one_traffic(value: Any) -> bool:
    return hasattr(value, "to_csv") or (isinstance(value, list) and bool(value) and isinstance(value[0], Mapping))


class Words:
    """Spells values for one call. What has no spelling, the call holds in memory under a name."""

    def __init__(self, call: _core.Call, collective: str) -> None:
        """`collective` is that of an algorithm that names none."""
        self._call = call
        self._collective = collective
        self._names: set[str] = set()
        self.algorithms: dict[str, Algorithm] = {}

    def of_option(self, option: Option, value: Any) -> list[str]:
        """A value for each time that the option would stand on a command line."""
        value = plain(value)
        if not option.value_name:
            if not isinstance(value, bool):
                raise TypeError(f"expected True or False, but found {type(value).__name__}")
            return [""] * value
        if isinstance(value, Mapping) and "=" in option.value_name:
            return [self._assignment(option.name, key, item) for key, item in value.items()]
        if option.name == "cut":
            return [_joined(part, ":") for part in self._items(value, is_one=isinstance(value, tuple))]
        if option.repeatable and "[," not in option.value_name:
            return [self.of(option.name, item) for item in self._items(value, is_one=_is_one_traffic(value))]
        if option.value_name == "FILE":
            return [self.of(option.name, value)]
        return [",".join(self.of(option.name, item) for item in self._items(value))]

    def of(self, role: str, value: Any) -> str:
        """`role` is the name of the operand, the option or the varied key that the value is for."""
        if isinstance(value, (str, bytes, os.PathLike, int, float)):
            return text_of(value)
        if role in ("topology", "machine"):
            return self._hold_topology(value)
        if role == "algorithm" and callable(value):
            return self.hold_algorithm(value)
        if role in ("workload", "prices") and isinstance(value, Mapping):
            return self._hold_text(role, json.dumps(value, default=text_of, ensure_ascii=False))
        if role in ("file", "background") and is_collection(value):
            return self._hold_text("traffic", _traffic_csv(value))
        if role == "matrix" and is_collection(value):
            return self._hold_text(role, _csv_of(getattr(value, "values", value)))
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
        return [*value] if is_collection(value) and not is_one and not isinstance(value, Mapping) else [value]

    def _assignment(self, option: str, key: Any, value: Any) -> str:
        if option == "vary":
            return f"{key}={','.join(self.of(key, item) for item in self._items(plain(value)))}"
        if option == "job":
            return f"{_joined(key, ',')}={_joined(value, ':')}"
        if option == "env" and isinstance(plain(value), bool):
            value = int(value)
        return f"{_joined(key, ':')}={_joined(value, ',') if option == 'env' else text_of(value)}"

    def _hold_topology(self, topology: Any) -> str:
        if hasattr(topology, "is_directed"):
            topology = Topology.from_networkx(topology)
        elif isinstance(topology, Mapping):
            topology = Topology(**topology)
        elif not isinstance(topology, Topology):
            raise TypeError("expected a scenario's name, a path, a Topology or a networkx graph, but found "
                            + type(topology).__name__)
        name = self._unused(str(topology.name))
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
