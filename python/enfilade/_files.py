"""Reading and writing the project's own files."""

import io
import json
import os
import re
import shutil
import stat
import sys
import tempfile
import uuid
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias, TypeVar

import msgspec
import numpy as np

from enfilade._spelling import respell

PathLike: TypeAlias = str | os.PathLike[str]
Record = TypeVar("Record", bound=msgspec.Struct)

MAX_JSON_DEPTH = 256
_MOST_NAMED = 8
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_BINARY_FILES = {
    b"\x89ENF": "a saved game, which opens with BattleSimulation.load, DogfightSimulation.load, "
    "Brain.load or ShipBrain.load",
    b"PK\x03\x04": "a ZIP archive; if it is a replay, it opens with Replay.load",
}


def check_writable(path: PathLike) -> None:
    """Raises what `replacing` would, and changes nothing."""
    with _naming(path):
        if (descriptor := _descriptor(path)) is not None:
            os.write(descriptor, b"")
        elif not _is_stream(path):
            tempfile.TemporaryFile(dir=_target(path).parent).close()


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole.

    A pipe, a device or an open file such as /dev/stdout is written to as a stream.
    """
    if _descriptor(path) is not None or _is_stream(path):
        content = io.BytesIO()  # A ZIP's writer goes back to patch its headers.
        yield content
        with _naming(path), _open_stream(path) as stream:
            stream.write(content.getbuffer())
        return
    target = _target(path)
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    with _naming(path):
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


def _descriptor(path: PathLike) -> int | None:
    """The file descriptor that a name such as /dev/stdout or /dev/fd/3 stands for."""
    link = Path(path)
    if not link.exists():  # This also ends a loop of links.
        return None
    while link.parent.resolve() != Path("/dev/fd").resolve():
        if not link.is_symlink():
            return None
        link = link.parent / link.readlink()
    return int(link.name) if link.name.isdecimal() else None


def _open_stream(path: PathLike) -> BinaryIO:
    if (descriptor := _descriptor(path)) is None:
        return Path(path).open("wb")
    if descriptor == 1:
        sys.stdout.flush()  # What was printed earlier comes first.
    # Opening it by name would empty a file that the shell has redirected it to.
    return os.fdopen(descriptor, "wb", closefd=False)


def _is_stream(path: PathLike) -> bool:
    try:
        mode = Path(path).stat().st_mode
    except FileNotFoundError:
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def _target(path: PathLike) -> Path:
    """The file to replace. A link keeps pointing at it."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {target.parent}")
    if target.exists():  # Renaming over it would not ask whether it may be written.
        os.close(os.open(path, os.O_WRONLY))
    return target


@contextmanager
def _naming(path: PathLike) -> Iterator[None]:
    """Makes the system's errors name the caller's file, and not the temporary one."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def read_text(path: PathLike, *, max_bytes: int) -> str:
    """UTF-8 text, with or without a byte order mark."""
    with Path(path).open("rb") as file:
        content = file.read(max_bytes + 1)
    if kind := _BINARY_FILES.get(content[:4]):
        raise ValueError(f"{path} is {kind}")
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
    _check_depth(text)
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


def _check_depth(text: str) -> None:
    """Refuses deep nesting, where a parser's own limit depends on Python and on the stack."""
    unescaped = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, _NOT_STRUCTURE), np.uint8)
    is_quote = marks == ord('"')
    brackets = marks[~(is_quote | np.logical_xor.accumulate(is_quote))]
    opens = (brackets == ord("[")) | (brackets == ord("{"))
    if np.cumsum(2 * opens.view(np.int8) - 1, dtype=np.int16).max(initial=0) > MAX_JSON_DEPTH:
        raise ValueError(
            f"it is nested too deeply: more levels of nesting than the limit of {MAX_JSON_DEPTH}"
        )


def read_json(path: PathLike, *, max_bytes: int) -> Any:
    """A document, for `convert`. Every fault in it is a ValueError that names the file."""
    text = read_text(path, max_bytes=max_bytes)
    try:
        _check_depth(text)
        msgspec.json.decode(text, type=msgspec.Raw)  # Python's parser lets NaN and the like pass.
        document, repeated = parse_json(text)
    except ValueError as error:
        place = re.search(r"\(byte (\d+)\)$", str(error))
        line = text.encode().count(b"\n", 0, int(place[1])) + 1 if place else None
        raise ValueError(f"{path}: {error}" + (f", on line {line}" if line else "")) from None
    if repeated:
        keys = ", ".join(f"{key!r:.80}" for key in repeated[:_MOST_NAMED])
        message = f"{path}: an object has a key twice, and only the last counts: {keys}"
        warnings.warn(message, stacklevel=3)
    return document


def convert(document: object, kind: type[Record]) -> Record:
    """A document as a struct. Every fault is a ValueError that gives its place."""
    # Respelling is slow, and a struct that refuses unknown keys shows when it is needed.
    if kind.__struct_config__.forbid_unknown_fields:
        with suppress(msgspec.ValidationError):
            return msgspec.convert(document, kind)
    try:
        return msgspec.convert(respell(document, kind), kind)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None
