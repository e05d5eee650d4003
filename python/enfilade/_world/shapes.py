"""Obstacles, and the moving hulls that a query can add to them."""

import enum
import re
import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from math import prod
from numbers import Integral
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._results import Floats, Ints
from enfilade._settings import TANK

Kind: TypeAlias = Literal["box", "circle", "wall", "polygon"]
Bounds: TypeAlias = tuple[float, float, float, float]
KINDS: tuple[Kind, ...] = ("box", "circle", "wall", "polygon")  # In the core's order.
MAX_COORDINATE = 1e9


class Blocks(enum.IntFlag):
    """What an obstacle stops. Combine them with ``|``: a hedge might be ``SIGHT | MOVEMENT``."""

    NONE = 0
    SIGHT = 1
    SHOTS = 2
    MOVEMENT = 4
    ALL = SIGHT | SHOTS | MOVEMENT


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


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Shapes:
    """Obstacles of one kind, made by `boxes`, `circles`, `walls` or `polygon`.

    Attributes
    ----------
    kind : {"box", "circle", "wall", "polygon"}
    values : ndarray
        A row for each box (x, y, length, width, angle), circle (x, y, radius), wall (x0, y0, x1,
        y1, thickness) or polygon vertex (x, y).
    blocks : ndarray of uint8
        The `Blocks` of each obstacle.
    ring_sizes : ndarray of int
        How many vertices a polygon's outline has, and then each hole. Empty for other kinds.
    """

    kind: Kind
    values: Floats
    blocks: NDArray[np.uint8]
    ring_sizes: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def __post_init__(self) -> None:
        for array in (self.values, self.blocks, self.ring_sizes):
            array.setflags(write=False)

    def __reduce__(self) -> tuple[object, ...]:
        return Shapes, (self.kind, self.values, self.blocks, self.ring_sizes)

    def __len__(self) -> int:
        return len(self.blocks)

    def __repr__(self) -> str:
        return f"<Shapes: {len(self)} × {self.kind}>"

    def outlines(self, arc_segments: int = 32) -> list[list[Floats]]:
        """For each obstacle, its rings of shape (k, 2), unclosed, for drawing or export.

        A full circle has `arc_segments` sides, rounded up to an even number, with its vertices on
        the arc. A wall without thickness is its two ends, and a circle without radius its centre.
        """
        if self.kind == "polygon":
            return [np.split(self.values, np.cumsum(self.ring_sizes)[:-1])]
        points, counts = _core.outline(
            np.pad(self.values, ((0, 0), (0, 5 - self.values.shape[1]))),
            KINDS.index(self.kind),
            arc_segments,
            1,
        )
        return [[ring[:count]] for ring, count in zip(points, counts, strict=True)]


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


Terrain: TypeAlias = tuple[tuple[Shapes, Floats], ...]  # Regions in order, and the speed of each.


def wound(rings: list[Floats]) -> list[Floats]:
    """An outline and its holes. A painter leaves a hole only if it winds against its outline."""
    turned = []
    for index, ring in enumerate(rings):
        (x, y), (next_x, next_y) = (ring - ring[0]).T, np.roll(ring - ring[0], -1, axis=0).T
        turned.append(ring[::-1] if (x @ next_y > y @ next_x) == (index > 0) else ring)
    return turned


def as_one_ring(rings: list[Floats]) -> Floats:
    """An outline that goes out to each hole, round it and back, for filling."""
    if len(rings) == 1:
        return rings[0]
    return np.vstack([points for ring in rings for points in (ring, ring[0], rings[0][0])])


def terrain_rings(terrain: Terrain) -> Iterator[tuple[float, Floats]]:
    """Each region's speed and a ring to fill, in the order to paint them."""
    for shapes, speeds in terrain:
        for speed, rings in zip(speeds.tolist(), shapes.outlines(48), strict=True):
            yield speed, as_one_ring(wound(rings) if shapes.kind == "polygon" else rings)


def read_blocks(blocks: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    """Checked flags for obstacles of a given leading shape, flattened."""
    if isinstance(blocks, int) and not isinstance(blocks, bool) and 0 <= blocks <= 7:
        return np.frombuffer(bytes([blocks]) * prod(shape), np.uint8)  # Readers ask for each shape.
    flags = _core.as_array(blocks)
    if flags.size and (flags.dtype.kind not in "iu" or flags.min() < 0 or flags.max() > Blocks.ALL):
        raise ValueError(f"blocks must be a combination of Blocks flags, not {blocks!r:.80}")
    try:
        return np.broadcast_to(flags, shape).astype(np.uint8, order="C").ravel()
    except ValueError:
        raise ValueError(f"blocks has shape {flags.shape}, but the obstacles {shape}") from None


def _rows(kind: Kind, values: Floats, blocks: ArrayLike) -> Shapes:
    flags = read_blocks(blocks, values.shape[:-1])
    return Shapes(kind, values.reshape(-1, values.shape[-1]), flags)


def boxes(
    center: ArrayLike, size: ArrayLike, angle: ArrayLike = 0, *, blocks: ArrayLike = Blocks.ALL
) -> Shapes:
    """One or many rotated boxes.

    Parameters
    ----------
    center : array_like, shape (..., 2)
    size : array_like, shape (..., 2)
        The full length, which lies along `angle`, and the full width.
    angle : array_like, shape (...)
    blocks : Blocks or array_like of them

    Examples
    --------
    >>> ef.boxes([(100, 0), (300, 50)], (80, 40), [0, 0.5])
    <Shapes: 2 × box>
    """
    return _rows("box", _core.pack_boxes(center, size, angle, 1), blocks)


def circles(center: ArrayLike, radius: ArrayLike, *, blocks: ArrayLike = Blocks.ALL) -> Shapes:
    """One or many circles, with centres of shape (..., 2).

    Examples
    --------
    >>> ef.circles([(0, 0), (40, 0), (80, 0)], 8, blocks=ef.Blocks.MOVEMENT)
    <Shapes: 3 × circle>
    """
    return _rows("circle", _core.pack_circles(center, radius, 1), blocks)


def walls(
    start: ArrayLike, end: ArrayLike, *, thickness: ArrayLike = 0, blocks: ArrayLike = Blocks.ALL
) -> Shapes:
    """One or many round-ended walls: all within half of `thickness` of a segment.

    A wall without thickness still blocks.

    Examples
    --------
    >>> corners = np.array([(0, 0), (100, 0), (100, 80)])
    >>> ef.walls(corners[:-1], corners[1:], thickness=10)
    <Shapes: 2 × wall>
    """
    return _rows("wall", _core.pack_walls(start, end, thickness, 1), blocks)


def _ring(vertices: ArrayLike, name: str) -> Floats:
    try:
        ring = _core.pack_vertices(vertices, 1)
    except (TypeError, ValueError) as error:
        raise type(error)(str(error).replace("vertices", name, 1)) from None
    if ring.ndim != 2:
        raise ValueError(f"{name} must have shape (k, 2), not {ring.shape}")
    if len(ring) > 3 and (ring[0] == ring[-1]).all():
        ring = ring[:-1]
    if len(ring) < 3:
        raise ValueError(f"{name} must be at least 3 points, not {len(ring)}")
    return ring


def polygon(
    vertices: ArrayLike, *, holes: Iterable[ArrayLike] = (), blocks: ArrayLike = Blocks.ALL
) -> Shapes:
    """A solid polygon, convex or not, which counts as one obstacle.

    Parameters
    ----------
    vertices : array_like, shape (k, 2)
        In either winding, with or without the first repeated at the end.
    holes : iterable of array_like, shape (k, 2)
        Where rings cross or overlap, the even-odd rule says what is inside.
    blocks : Blocks

    Examples
    --------
    >>> ef.polygon([(0, 0), (90, 0), (90, 30), (30, 30), (30, 90), (0, 90)])
    <Shapes: 1 × polygon>
    """
    rings = [_ring(vertices, "vertices"), *(_ring(hole, "each of holes") for hole in holes)]
    sizes = np.array([len(ring) for ring in rings], np.int64)
    return Shapes("polygon", np.concatenate(rings), read_blocks(blocks, (1,)), sizes)


def grid_boxes(
    blocks: ArrayLike, *, cell_size: ArrayLike = 1, origin: ArrayLike = (0, 0)
) -> Shapes:
    """Few boxes that cover a grid of flags, ``blocks[y, x]``. `cell_size` may be a pair."""
    size = np.asarray(_core.as_array(cell_size), float)
    if size.shape not in ((), (2,)) or not (np.isfinite(size) & (size > 0)).all():
        raise ValueError(f"cell_size must be a positive number or a pair of them, not {size}")
    cells = _core.as_array(blocks)
    if (size > np.subtract(MAX_COORDINATE, origin) / np.maximum(cells.shape[::-1], 1)).any():
        raise ValueError(f"with a cell_size of {size}, the grid reaches beyond ±1e9")
    merged = _core.merge_tiles(read_blocks(cells, cells.shape).reshape(cells.shape))
    # Neighbours work out their common edge alike, so rounding opens no crack between them.
    low = np.add(origin, merged[:, :2] * size)
    high = np.add(origin, (merged[:, :2] + merged[:, 2:4]) * size)
    return boxes((low + high) / 2, high - low, blocks=merged[:, 4])


class Hulls:
    """Moving boxes, which a query can add to a world without rebuilding it.

    They block sight, shots and movement alike. The values are copied, so make new hulls when the
    tanks move.

    Parameters
    ----------
    position : array_like, shape (..., h, 2)
        Leading axes are separate fights. A NaN position is an absent hull.
    heading : array_like, shape (..., h)
    size : array_like, shape (..., h, 2)
        The full length and width.

    Examples
    --------
    >>> tanks = ef.Hulls([(0, 0), (200, 0), (400, 0)], 0)
    >>> print(ef.World().line_of_sight((0, 0), [(200, 0), (400, 0)], hulls=tanks))
    [ True False]
    """

    __slots__ = ("_packed",)

    def __init__(
        self, position: ArrayLike, heading: ArrayLike, size: ArrayLike = (TANK.length, TANK.width)
    ) -> None:
        if isinstance(position, list | tuple) and not position:
            position = np.empty((0, 2))
        self.__setstate__((np.atleast_2d(_core.pack_hulls(position, heading, size, 1)),))

    def __getstate__(self) -> tuple[Floats]:
        return (self._packed,)

    def __setstate__(self, state: tuple[Floats]) -> None:
        (self._packed,) = state
        self._packed.flags.writeable = False

    @property
    def position(self) -> Floats:
        """Shape (..., h, 2)."""
        return self._packed[..., 0:2]

    @property
    def heading(self) -> Floats:
        """Shape (..., h), in (−π, π]."""
        return _core.bearing((0, 0), self._packed[..., 2:4], 1)

    @property
    def size(self) -> Floats:
        """Shape (..., h, 2)."""
        return 2 * self._packed[..., 4:6]

    def __repr__(self) -> str:
        return f"<Hulls of shape {self._packed.shape[:-1]}>"


def packed_hulls(hulls: Hulls | None) -> Floats | None:
    """Hulls as the core takes them."""
    if hulls is None:
        return None
    if not isinstance(hulls, Hulls):
        raise TypeError(f"hulls must be Hulls(position, heading), not {type(hulls).__name__}")
    return hulls._packed
