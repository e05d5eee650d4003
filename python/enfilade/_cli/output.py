"""What the commands share in telling of their work."""

import argparse
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from enfilade._files import replacing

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


def check_picture_name(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"--output must end in .png, .svg or .pdf, not {path.name!r}")


def save_picture(figure: "Figure", path: Path, dpi: int) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=dpi)


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield
    for message in dict.fromkeys(str(warning.message) for warning in caught or ()):
        print(f"enfilade: warning: {message}", file=sys.stderr)
