"""One call for every level format."""

import re
import stat
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from enfilade._files import PathLike, read_text
from enfilade._levels.builder import LevelBuilder
from enfilade._levels.diagnostics import diagnose
from enfilade._levels.ldtk import is_ldtk, read_ldtk
from enfilade._levels.level import Level
from enfilade._levels.limits import MAX_FILE_BYTES, Budget, error_context
from enfilade._levels.movingai import read_moving_ai
from enfilade._levels.parsing import Files
from enfilade._levels.rules import Rules
from enfilade._levels.speeds import TerrainBuilder, read_speeds, with_speeds
from enfilade._levels.tiled import read_tiled
from enfilade._world.shapes import MAX_COORDINATE, Blocks

TILED_SUFFIXES = (".tmx", ".tmj", ".json", ".xml")
LDTK_SUFFIXES = (".ldtk", ".ldtkl")
SUFFIXES = (*TILED_SUFFIXES, *LDTK_SUFFIXES, ".map")
LEVEL_KEY = re.compile(rb'"(orientation|jsonVersion)"\s*:', re.IGNORECASE)


def is_level(path: PathLike) -> bool:
    """Whether a file is meant for `load_level`. Scenarios share the suffix .json with levels."""
    file = Path(path)
    if file.suffix.lower() != ".json":
        return file.suffix.lower() in SUFFIXES
    if not stat.S_ISREG(file.stat().st_mode):  # A pipe can be read only once.
        return False
    with file.open("rb") as opened:
        return bool(LEVEL_KEY.search(opened.read(MAX_FILE_BYTES)))


def load_level(
    path: PathLike,
    *,
    blocks: Mapping[str, Blocks | str] | None = None,
    speeds: Mapping[str, float] | None = None,
    scale: float = 1,
    level: str | int | None = None,
) -> Level:
    r"""A level from a Tiled map, an LDtk project or a Moving AI map. No image is read.

    Coordinates are the editor's pixels, or a Moving AI map's cells, with y downward. The world's
    bounds are the map's extent.

    Parameters
    ----------
    path : str or path
        A ``.tmx``, ``.tmj``, ``.json`` or ``.xml`` file from Tiled, an ``.ldtk`` file, or a
        ``.map`` file.
    blocks : mapping of str to Blocks, optional
        What things stop, by the name or class of a layer, an object or a tile, in any letter case.
        An object's or tile's own match beats its layer's, and what matches nothing blocks nothing.
        Words such as ``"sight+movement"`` can stand for the flags. A key may also be a property, as
        in ``"terrain=water"``, or a tile or an IntGrid value by number, as in ``"Forest:2"``.

        By default a ``blocks`` property decides. Failing that, tiles' collision shapes, and things
        with names such as "Collisions" or "wall", stop everything. Actors, pickups and sensors,
        with names such as "player", "coin" or "trigger", stop nothing. The item
        ``"others": "default"`` keeps these rules for whatever no key matches.

        For a ``.map`` file the names are ground, swamp, water, tree and wall, and those left out
        keep their usual meaning.
    speeds : mapping of str to float, optional
        Terrain: a factor on top speed for things named as in `blocks`, as in ``{"Mud": 0.5}``.
        Where they overlap, the one drawn on top counts. It makes no difference to what blocks.
    scale : float
        Multiplies every coordinate: of obstacles, bounds, markers and objects.
    level : str or int, optional
        The name or the index of a level in an LDtk project that has several.

    Returns
    -------
    Level
        Print it to see what was taken from each layer.

    Raises
    ------
    ValueError
        If a file is damaged or past a limit, or `level` or a key matches nothing.
    OSError
        If the map, or a file that it refers to, cannot be read.

    Warns
    -----
    UserWarning
        If a Tiled or LDtk level gives no obstacles. ``blocks={}`` asks for none. Also where the
        file leaves it open what blocks; the warning then gives the `blocks` to pass.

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
    if not isinstance(speeds, Mapping | None):
        raise TypeError(
            f"speeds must map names to numbers, as in {{'mud': 0.5}}, not {speeds!r:.80}"
        )
    factors = read_speeds((speeds or {}).items())
    suffix = file.suffix.lower()
    if suffix not in SUFFIXES:
        raise ValueError(
            f"{file}: a level's name must end in {', '.join(TILED_SUFFIXES)} (Tiled), "
            ".ldtk (LDtk) or .map (Moving AI)"
        )
    text, files = read_text(file, max_bytes=MAX_FILE_BYTES), Files()
    with error_context(file):
        if not text or text.isspace():
            raise ValueError("the file is empty")
        root = None if suffix == ".map" else files.parse(text, file)
        if root is not None and (suffix in LDTK_SUFFIXES or is_ldtk(root)):
            document = read_ldtk(root, file.parent, files, float(scale), level)
        elif level is not None:
            raise ValueError("it holds one level; level= (--level) is for an LDtk project")
        elif root is None:
            grid = read_moving_ai(text, rules, float(scale))
            return with_speeds(grid, factors, lambda own: [grid._selected(own)])
        else:
            document = read_tiled(root, file.parent, files, float(scale))
        builder = LevelBuilder(document, rules, files.budget)
        loaded = with_speeds(
            builder.build_level(),
            factors,
            lambda own: TerrainBuilder(document, own, Budget()).pieces(),
        )
    suggestions = diagnose(document, rules, builder.placements, loaded.world)
    for warning in filter(None, (*files.warnings, *builder.warnings[:1], suggestions)):
        warnings.warn(f"{file}: {warning}", stacklevel=2)
    return loaded
