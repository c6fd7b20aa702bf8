"""Building a topology in code."""
import re
from collections.abc import Hashable, Mapping
from typing import Any

from ._errors import InputError
from ._spelling import is_missing

_LINK_KEYS = ("bandwidth", "latency", "count", "kind", "health", "cut")
_DEVICE_KEYS = ("kind", "node", "cut", "reduces")


class Topology:
    """A machine of your own, which any command takes in place of a scenario or a file.

        two_ranks = collsim.Topology(ranks=2, cost={"alpha": "2us"})
        two_ranks.add_link(0, 1, bandwidth="400Gb/s", latency="1us")

    Its keywords are the keys of a topology file, so `extends`, `node` and `fabric` work too. It is checked when a
    command reads it.
    """

    def __init__(self, ranks: int | None = None, *, name: str = "topology", **keys: Any) -> None:
        self.name = name
        self._keys = keys if ranks is None else {"ranks": ranks, **keys}
        self._devices = [*keys.get("devices", ())]
        self._links = [*keys.get("links", ())]

    def __repr__(self) -> str:
        return f"<Topology {self.name!r}, with {len(self._links)} listed links>"

    def add_device(self, name: str, kind: str = "switch", **keys: Any) -> None:
        """Adds a `switch`, `nvswitch`, `pcie-switch`, `nic` or `cpu`. The other keys are `node`, `reduces` and `cut`.

        With the kind `rank` and the key `rank`, it gives one of the ranks a name and a node.
        """
        self._devices.append({"name": name, "kind": kind, **keys})

    def add_link(self, a: int | str, b: int | str, bandwidth: str, latency: str, **keys: Any) -> None:
        """Joins two devices, each a rank's number or a name. The link is full duplex, and both figures need a unit.

        The other keys are `count`, `kind`, `health` and `cut`.
        """
        self._links.append({"between": (a, b), "bandwidth": bandwidth, "latency": latency, **keys})

    @classmethod
    def from_networkx(cls, graph: Any, *, bandwidth: str | None = None, latency: str | None = None,
                      **keys: Any) -> "Topology":
        """Each edge is a link, with the keys of `add_link` as attributes; `bandwidth` and `latency` are for those that
        have none. Each node is a rank, unless its attribute `kind` is that of another device.

        Ranks are numbered in the graph's order, or in ascending order if they are all whole numbers, or strings of
        digits. The node 7 is called `n7`, unless it is rank 7, and the node (2, 3) is called `n2_3`. Any other keeps
        its label as its name.
        """
        if graph.is_directed():
            raise InputError("the graph is directed, and links are full duplex; give graph.to_undirected()")
        devices = {node: _present(attributes, _DEVICE_KEYS) for node, attributes in graph.nodes(data=True)}
        ranks = [node for node, device in devices.items() if str(device.get("kind", "rank")).lower() == "rank"]
        if all(_number_of(node) is not None for node in ranks):
            ranks.sort(key=_number_of)
        rank_of = {node: rank for rank, node in enumerate(ranks)}
        names = {node: _name_of(node, rank_of.get(node)) for node in graph}

        topology = cls(len(ranks), **{"name": graph.name or "graph", **keys})
        for node, device in devices.items():
            if node in rank_of:
                device["rank"] = rank_of[node]
            topology._devices.append({"name": names[node], **device})
        usual = {key: value for key, value in (("bandwidth", bandwidth), ("latency", latency)) if value is not None}
        for a, b, attributes in graph.edges(data=True):
            link: dict[str, Any] = {"between": (names[a], names[b]), **usual}
            if attributes:
                link.update(_present(attributes, _LINK_KEYS))
            for key in ("bandwidth", "latency"):
                if key not in link:
                    raise InputError(f"the edge ({a!r}, {b!r}) has no {key}; give it that attribute, or give one for "
                                     f"all edges to Topology.from_networkx(graph, {key}=...)")
            topology._links.append(link)
        return topology

    def _file_keys(self) -> dict[str, Any]:
        return {**self._keys, "name": self.name, "devices": self._devices, "links": self._links}


def _present(attributes: Mapping[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: attributes[key] for key in keys if not is_missing(attributes.get(key))}


def _number_of(node: Hashable) -> Any:
    """None if it is no whole number. A graph that was read from a file has strings for numbers."""
    number = re.fullmatch(r"(-?[0-9]+)(\.0)?", str(node))
    return None if number is None else int(number[1])


def _name_of(node: Hashable, rank: int | None) -> str:
    """Digits alone would be a rank's number, and commas and dashes would read as a list of ranks."""
    if rank is not None and _number_of(node) == rank:
        return str(rank)
    if isinstance(node, tuple):
        return "n" + "_".join(re.findall(r"[^\s,()]+", " ".join(map(str, node))))
    return f"n{node}" if str(node).isdigit() else str(node)
