"""Writing a file whole or not at all, as `output=` does."""
import errno
import os
import shutil
from pathlib import Path

from ._errors import InputError


def write_whole(path: str | os.PathLike[str], text: str) -> None:
    data = text.encode()
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(data)  # A device or a pipe is not to be replaced.
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"can't write {os.fspath(path)}: {error.strerror}") from None


def _replace(target: Path, data: bytes) -> None:
    """Writes beside `target`, then takes its place in one step."""
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".collsim-{os.urandom(4).hex()}.tmp")
    file = draft.open("xb")
    try:
        with file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
