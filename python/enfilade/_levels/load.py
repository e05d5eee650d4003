"""One call for every level format."""

from collections.abc import Mapping
from numbers import Real
from pathlib import Path

from enfilade._files import PathLike, read_text
from enfilade._levels.level import Level
from enfilade._levels.limits import MAX_COORDINATE, MAX_FILE_BYTES, place
from enfilade._levels.movingai import read_moving_ai
from enfilade._levels.rules import Rules
from enfilade._shapes import Blocks


def load_level(
    path: PathLike, *, blocks: Mapping[str, Blocks | str] | None = None, scale: float = 1
) -> Level:
    """A level from a Moving AI map."""
    if not isinstance(scale, Real) or not 1 / MAX_COORDINATE <= float(scale) <= MAX_COORDINATE:
        raise ValueError(f"scale must be a positive number from 1e-9 to 1e9, not {scale!r:.80}")
    rules = Rules(blocks)
    file = Path(path)
    text = read_text(file, max_bytes=MAX_FILE_BYTES)
    with place(file):
        return read_moving_ai(text, rules, float(scale))
