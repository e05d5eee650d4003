"""The commands' output: messages, warnings and picture files."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from enfilade._files import check_writable, replacing
from enfilade._replay.player.page import is_page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_METADATA = {"Creator": "enfilade"}
_PNG_MARK = b"tEXtCreator\0enfilade"  # How a PNG stores that.


def spare_name(path: Path, is_ours: Callable[[bytes], bool] = is_page) -> Path:
    """A name for a file that the user did not name. It replaces only what enfilade wrote."""
    name, numbers = path, count(2)
    while name.is_file():
        with name.open("rb") as file:
            if is_ours(file.read(1024)):
                break
        name = path.with_stem(f"{path.stem}-{next(numbers)}")
    return name


def choose_picture(given: Path | None, default: str) -> Path:
    path = given or spare_name(Path(default), lambda png: _PNG_MARK in png)
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"--output must end in .png, .svg or .pdf, not {path.name!r}")
    check_writable(path)
    return path


def save_picture(figure: "Figure", path: Path, dpi: int) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=dpi, metadata=_METADATA)


def say(text: str, *, end: str = "\n", file: TextIO | None = None) -> None:
    """Prints. If the reader has gone, as `head` does, the command still saves its files."""
    try:
        print(text, end=end, file=file, flush=True)
    except BrokenPipeError:
        with Path(os.devnull).open("wb") as nowhere:  # Python flushes once more as it exits.
            os.dup2(nowhere.fileno(), (file or sys.stdout).fileno())


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    """Warnings are shown even if an error follows, since they often explain it."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        warnings.simplefilter("ignore", DeprecationWarning)  # They are for libraries' authors.
        try:
            yield
        finally:
            for message in dict.fromkeys(str(warning.message) for warning in caught or ()):
                say(f"enfilade: warning: {message}", file=sys.stderr)
