"""Python's values, and those of numpy and pandas, as the text that a user would type."""
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import InputError


def is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def is_missing(value: object) -> bool:
    """None, or the NaN or NA with which pandas fills a gap."""
    return value is None or (isinstance(value, float) and math.isnan(value)) or type(value).__name__ == "NAType"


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


def joined(value: Any, separator: str) -> str:
    return separator.join(map(text_of, value)) if is_collection(plain(value)) else text_of(value)


def encoded(role: str, word: str | os.PathLike[str]) -> bytes:
    """As on a command line, which can hold no NUL. The system would cut a path short there, and take another file."""
    raw = os.fsencode(word)
    if b"\0" in raw:
        raise InputError(f"{role}: {os.fsdecode(raw)!r} has a NUL character")
    return raw
