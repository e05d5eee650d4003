"""What the commands share in telling of their work."""

import argparse
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from enfilade._files import check_writable, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def add_picture_option(parser: argparse.ArgumentParser, default: str, note: str = "") -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=default,
        metavar="PICTURE",
        help=f"a .png, .svg or .pdf file{note} (default: {default})",
    )


def check_picture(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"--output must end in .png, .svg or .pdf, not {path.name!r}")
    check_writable(path)


def save_picture(figure: "Figure", path: Path, dpi: int) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=dpi)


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
