"""Reading and writing the project's own files."""

import json
import os
import re
import shutil
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias, TypeVar

import msgspec

PathLike: TypeAlias = str | os.PathLike[str]
Record = TypeVar("Record")


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    target = Path(path).resolve()  # A link keeps pointing at the file.
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {target.parent}")
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def read_text(path: PathLike, *, max_bytes: int) -> str:
    """UTF-8 text, with or without a byte order mark."""
    with Path(path).open("rb") as file:
        content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise ValueError(f"{path} is larger than the limit of {max_bytes // 2**20} MiB")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{path} is not UTF-8 text (byte {error.start}); save it as UTF-8"
        ) from None


def parse_json(text: str) -> tuple[Any, list[str]]:
    """A document, and the keys that some object repeats. Of those, the last value is kept."""
    repeated: dict[str, None] = {}

    def gather(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members = dict(pairs)
        if len(members) < len(pairs):
            counts = Counter(key for key, _ in pairs)
            repeated.update((key, None) for key, count in counts.items() if count > 1)
        return members

    try:
        return json.loads(text, object_pairs_hook=gather), list(repeated)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"line {error.lineno}, column {error.colno}: broken or truncated JSON ({error.msg})"
        ) from None
    except ValueError:
        raise ValueError("a number in the file has thousands of digits") from None
    except RecursionError:
        raise ValueError("more levels of nesting than the limit of 64") from None


def decode_json(text: str, kind: type[Record]) -> Record:
    """Every fault is a ValueError."""
    try:
        return msgspec.json.decode(text, type=kind)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    except msgspec.DecodeError as error:
        place = re.search(r"\(byte (\d+)\)$", str(error))
        line = text.encode().count(b"\n", 0, int(place[1])) + 1 if place else None
        raise ValueError(f"{error}, on line {line}" if line else str(error)) from None
