"""What the readers of level files and of GeoJSON share."""

import re
import reprlib
from collections.abc import Iterable
from itertools import groupby
from numbers import Integral

import numpy as np

from enfilade._world.shapes import Blocks, Shapes


def read_flags(value: object) -> Blocks:
    """Flags from `Blocks`, their number, True or False, or words such as "sight+movement"."""
    if isinstance(value, bool):
        return Blocks.ALL if value else Blocks.NONE
    if isinstance(value, Integral) and 0 <= int(value) <= Blocks.ALL:
        return Blocks(int(value))
    if isinstance(value, str):
        words = set(re.findall(r"[^\s+|,]+", value.upper()))
        if words and words <= Blocks.__members__.keys():
            flags = Blocks.NONE
            for word in words:
                flags |= Blocks[word]
            return flags
    raise ValueError(
        "blocks must be all, none, or any of sight, shots and movement joined by +, "
        f"not {reprlib.repr(value)}"
    )


def spell_flags(flags: int) -> str:
    """The words that `read_flags` reads."""
    return str(Blocks(flags).name).lower().replace("|", "+")


def join_shapes(pieces: Iterable[Shapes]) -> list[Shapes]:
    """The same obstacles in the same order, with neighbours of one kind in one batch."""
    batches = []
    for kind, neighbors in groupby(pieces, lambda shapes: shapes.kind):
        run = list(neighbors)
        if kind == "polygon":
            batches += run
        else:
            values = np.concatenate([shapes.values for shapes in run])
            batches.append(Shapes(kind, values, np.concatenate([shapes.blocks for shapes in run])))
    return batches
