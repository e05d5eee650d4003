"""One call for every level format."""

import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from enfilade._files import PathLike, read_text
from enfilade._levels.level import Level
from enfilade._levels.limits import MAX_FILE_BYTES, place
from enfilade._levels.movingai import read_moving_ai
from enfilade._levels.rules import Rules
from enfilade._levels.tiled import read_tiled
from enfilade._world.shapes import MAX_COORDINATE, Blocks

TILED_SUFFIXES = (".tmx", ".tmj", ".json", ".xml")


def load_level(
    path: PathLike, *, blocks: Mapping[str, Blocks | str] | None = None, scale: float = 1
) -> Level:
    r"""A level from a Tiled map or a Moving AI map. No image is read.

    Coordinates are the editor's pixels, or a Moving AI map's cells, with y downward. The world's
    bounds are the map's extent.

    Parameters
    ----------
    path : str or path
        A ``.tmx``, ``.tmj``, ``.json`` or ``.xml`` file from Tiled, or a ``.map`` file.
    blocks : mapping of str to Blocks, optional
        What things stop, by the name or class of a layer, an object or a tile, in any letter case.
        An object's or tile's own match beats its layer's, and what matches nothing blocks nothing.
        Words such as ``"sight+movement"`` can stand for the flags.

        By default a ``blocks`` property decides. Failing that, tiles' collision shapes, and things
        with names such as "Collisions" or "wall", stop everything.

        For a ``.map`` file the names are ground, swamp, water, tree and wall, and those left out
        keep their usual meaning.
    scale : float
        Multiplies every coordinate: of obstacles, bounds, markers and objects.

    Returns
    -------
    Level
        Print it to see what was taken from each layer.

    Raises
    ------
    ValueError
        If a file is damaged or past a limit, or a key of `blocks` matches nothing.
    OSError
        If the map, or a tileset or template of it, cannot be read.

    Warns
    -----
    UserWarning
        If a Tiled map gives no obstacles. ``blocks={}`` asks for none. Without `blocks`, also if
        objects with other names share a collision layer with ones named like "wall".

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "ford.map")
    ...     _ = file.write_text("type octile\nheight 2\nwidth 4\nmap\n.W.@\n.W.@\n")
    ...     level = ef.load_level(file, scale=16)
    >>> level
    <Level: <World: 2 obstacles, bounds (0, 0, 64, 32)>
      ground: 4 cells (none)
      water: 2 cells (movement)
      wall: 2 cells (all)>
    >>> print(level.world.line_of_sight((8, 8), [(40, 8), (56, 8)]))
    [ True False]
    """
    if (
        not isinstance(scale, int | float | np.integer | np.floating)
        or not 1 / MAX_COORDINATE <= scale <= MAX_COORDINATE
    ):
        raise ValueError(f"scale must be a positive number from 1e-9 to 1e9, not {scale!r:.80}")
    rules, file = Rules(blocks), Path(path)
    suffix = file.suffix.lower()
    if suffix not in (*TILED_SUFFIXES, ".map"):
        raise ValueError(
            f"{file}: a level's name must end in {', '.join(TILED_SUFFIXES)} (Tiled) "
            "or .map (Moving AI)"
        )
    text = read_text(file, max_bytes=MAX_FILE_BYTES)
    with place(file):
        if not text or text.isspace():
            raise ValueError("the file is empty")
        if suffix == ".map":
            return read_moving_ai(text, rules, float(scale))
        level = read_tiled(text, file.parent, rules, float(scale))
    is_empty = len(level.world) == 0 and (blocks is None or blocks)
    if doubt := "nothing in this level blocks" if is_empty else next(rules.doubts(), ""):
        warnings.warn(
            f"{file}: {doubt}. Name what should block with blocks= (--blocks on the command "
            f"line). The file has {rules.offered()}",
            stacklevel=2,
        )
    return level
