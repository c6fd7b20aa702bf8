"""From frames, arrays and lists to the CSV that a file of traffic or a matrix would hold."""
import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import InputError
from ._spelling import is_collection, is_missing, joined


def is_frame(value: object) -> bool:
    return hasattr(value, "columns")


def is_one_traffic(value: Any) -> bool:
    """As opposed to a list of them."""
    return is_frame(value) or (isinstance(value, (list, tuple)) and bool(value) and isinstance(value[0], Mapping))


def traffic_csv(flows: Any) -> str:
    """A flow with no id has its label in the frame, which outlives sorting and filtering, or else its position."""
    ids = None
    if is_frame(flows):
        if any(name is not None and name not in flows.columns for name in flows.index.names):
            flows = flows.reset_index()
        ids = flows.index if flows.index.is_unique else None
        flows = flows.to_dict("records")
    rows = [{"id": place if ids is None else joined(ids[place], "_"), **_cells_of(flow)}
            for place, flow in enumerate(flows)]
    columns = dict.fromkeys(["id", "src", "dst", "bytes", "after", *(key for row in rows for key in row)])
    return _csv_of([columns, *([row.get(key) for key in columns] for row in rows)])


def _cells_of(flow: Any) -> dict[str, Any]:
    if not hasattr(flow, "items"):
        raise TypeError("expected a path, a frame, or a list of dicts with the keys src, dst and bytes")
    return {str(key).strip().lower(): cell for key, cell in flow.items() if not is_missing(cell)}


def matrix_csv(rows: Any) -> str:
    if is_frame(rows):
        if [*rows.index] != [*rows.columns] and {*rows.index} & {*rows.columns}:
            raise InputError("matrix: its rows and its columns must have the same labels, in the same order")
        rows = rows.values
    rows = [*rows]
    if not all(is_collection(row) for row in rows):
        raise TypeError("expected a path, a frame, or a list with a row of sizes for each sender")
    return _csv_of(rows)


def _csv_of(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(["" if is_missing(cell) else joined(cell, " ") for cell in row] for row in rows)
    return text.getvalue()
