"""What a command gives."""
import html
import importlib
import json
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from . import _core
from ._errors import InputError
from ._spelling import encoded

_MOST_LINES_SHOWN = 60
_WIDEST_LINE_SHOWN = 300
_FRAME_STYLE = "box-sizing: border-box; width: 100%; height: 720px; border: 1px solid #8884; resize: vertical"


class Record(Mapping[str, Any]):
    """An object of a command's JSON. Its fields are attributes, and also items, for names such as `link["from"]`."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__ = fields

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"there is no field '{name}'; choose one of: {', '.join(vars(self))}")

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))

    def __repr__(self) -> str:
        return f"Record({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def to_dict(self) -> dict[str, Any]:
        """As the JSON has it, with dicts for the records within."""
        return {name: _without_records(value) for name, value in vars(self).items()}


def _without_records(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_records(item) for item in value]
    return value.to_dict() if type(value) is Record else value


def _row_of(record: Record) -> dict[str, Any]:
    """A record within is spread over columns such as `failed_from`. As in CSV, a varied key has a column of its own
    name, unless a field has that."""
    row = {}
    for name, value in vars(record).items():
        if type(value) is Record:
            for key, inner in _row_of(value).items():
                row[key if name == "varied" and key not in vars(record) else f"{name}_{key}"] = inner
        else:
            row[name] = _without_records(value) if type(value) is list else value
    return row


class Results(list[Record]):
    """The `results` of a command's JSON, whose other fields are attributes too: `topology`, `winners`, `verdict`.

    It prints as the command's table, and a notebook shows its web page. It is false if the answer is no, as for a wrong
    algorithm in `verify`, a slow log in `check`, or a sweep in which no design meets the target.
    """

    def __init__(self, text: str, json_text: str, ok: bool, draw: Callable[[], str] | None = None) -> None:
        self._fields: dict[str, Any] = vars(json.loads(json_text or "{}", object_hook=Record))
        super().__init__(self._fields.get("results", ()))
        self.text = text
        """What the program would print, in the `format` that was asked for."""
        self.ok = ok
        """False where the program would exit with status 1."""
        self._draw = draw
        self._page: str | None = None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        fields = self._shown_fields()
        if name in fields:
            return fields[name]
        if self[:1] and name in self[0]:
            raise AttributeError(f"'{name}' is a field of each result, as in results[0].{name}")
        raise AttributeError(f"there is no field '{name}'; choose one of: {', '.join(fields)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._shown_fields()]

    def __bool__(self) -> bool:
        return self.ok

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_draw": None}

    def __str__(self) -> str:
        return self.text.removesuffix("\n")

    def __repr__(self) -> str:
        lines = self.text.splitlines()
        shown = [line[:_WIDEST_LINE_SHOWN] for line in lines[:_MOST_LINES_SHOWN]]
        return "\n".join(shown if shown == lines else [*shown, f"... print() shows all {len(lines)} lines"])

    def to_dict(self) -> dict[str, Any]:
        """The command's whole JSON."""
        return Record(self._fields).to_dict()

    def to_pandas(self, field: str | None = None) -> Any:
        """A `pandas.DataFrame` with a row for each result, or for each record of another list, such as "scores".

        For `topology` and `list`, which have no results, the rows are the tiers and the scenarios.
        """
        fields = self._shown_fields()
        lists = [name for name, value in fields.items() if isinstance(value, list)]
        field = field or next((name for name in ("results", "tiers", "scenarios") if name in lists), "results")
        if field not in lists:
            raise InputError(f"there is no list '{field}'; choose one of: {', '.join(lists)}")
        records = self if field == "results" else fields[field]
        rows = [_row_of(record) if isinstance(record, Record) else {field: record} for record in records]
        return importlib.import_module("pandas").DataFrame(rows)

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """The self-contained web page that `--format html` gives. It is also written to `path`, if there is one."""
        if self._page is None:
            if self._draw is None:
                raise InputError("these results have no page: their command draws none, "
                                 "or they were copied or pickled before it was drawn")
            self._page, self._draw = self._draw(), None
        if path is not None:
            _core.write_file(encoded("path", path), self._page.encode())
        return self._page

    def _repr_html_(self) -> str | None:
        """In a frame, the page shares no styles, ids or scripts with the notebook or with other pages."""
        if self._page is None and self._draw is None:
            return None
        return (f'<iframe title="collsim" sandbox="allow-scripts allow-downloads" style="{_FRAME_STYLE}" '
                f'srcdoc="{html.escape(self.to_html())}"></iframe>')

    def _shown_fields(self) -> dict[str, Any]:
        """`topology` has no results, and its one record stands for the whole."""
        if "results" in self._fields or "topology" not in self._fields:
            return self._fields
        return {**vars(self._fields["topology"]), **self._fields}
