"""What `load_level` returns."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from enfilade._levels.geometry import Geometry
from enfilade._levels.rules import Rules, listing
from enfilade._results import Floats
from enfilade._world.shapes import Blocks, Shapes
from enfilade._world.world import World


@dataclass(frozen=True, slots=True)
class LevelObject:
    """An object that a designer placed in a level.

    Attributes
    ----------
    id : int
        As Tiled shows it. The entities of an LDtk level are numbered from 1.
    name, class_, layer : str
        Tiled has also called the class "type". An LDtk entity's identifier is both.
    position : (x, y)
        Its centre in the world.
    properties : dict
        Its custom properties, with those of its template, its tile and its class.
    obstacles : range
        Its indices in the world: none if it is no obstacle, and several for a polyline or a tile
        with several collision shapes.
    size : (width, height)
        Along its own axes, after `scale`. A point has (0, 0).
    heading : float
        Its rotation, in radians: where its own x axis points.
    """

    id: int
    name: str
    class_: str
    layer: str
    position: tuple[float, float]
    properties: Mapping[str, Any] = field(default_factory=dict, hash=False)
    obstacles: range = range(0)
    size: tuple[float, float] = field(default=(0.0, 0.0), kw_only=True, compare=False)
    heading: float = field(default=0.0, kw_only=True, compare=False)
    _geometry: Geometry | None = field(default=None, kw_only=True, compare=False, repr=False)

    @property
    def points(self) -> Floats:
        """A polyline's points or another shape's outline, in the world, with shape (k, 2).

        Pass them to `add_platoon` as a `patrol`. An outline is not closed, and a curved one has 64.
        """
        return (
            np.array([self.position], float) if self._geometry is None else self._geometry.outline()
        )


@dataclass(frozen=True, eq=False, repr=False)
class Level:
    """A world, with the places and objects that its designer named.

    Its repr says what was taken from each layer of the file.

    Attributes
    ----------
    world : World
    markers : dict of str to ndarray, shape (k, 2)
        The centres of the objects that are not obstacles, under their names and their classes.
    objects : sequence of LevelObject
        Every object, in the file's order.
    """

    world: World
    markers: Mapping[str, Floats] = field(default_factory=dict)
    objects: Sequence[LevelObject] = ()
    _sources: Sequence[str] = field(default=(), kw_only=True)
    _select: Callable[[Rules], list[Shapes]] | None = field(default=None, kw_only=True)

    def find_object(self, obstacle: int) -> LevelObject | None:
        """The object that an obstacle's index, such as ``Hit.obstacle``, belongs to.

        None for a miss (−1), and for an obstacle from a tile layer.

        Examples
        --------
        >>> door = ef.LevelObject(7, "door", "", "Walls", (5, 0), obstacles=range(1))
        >>> level = ef.Level(ef.World([ef.boxes((5, 0), (1, 4))]), {}, [door])
        >>> hit = level.world.raycast((0, 0), (9, 0), against=ef.Blocks.SHOTS)
        >>> level.find_object(hit.obstacle).name
        'door'
        """
        index = operator.index(obstacle)
        if isinstance(self.objects, tuple):  # A caller's own list may change between calls.
            return self._owners.get(index)
        return next((obj for obj in self.objects if index in obj.obstacles), None)

    @cached_property
    def _owners(self) -> dict[int, LevelObject]:
        """The object that owns each obstacle. If two claim one, the first wins."""
        return {index: obj for obj in reversed(self.objects) for index in obj.obstacles}

    def region(self, name: str) -> World:
        r"""The objects or tiles of one name as a world of their own, to ask what is in them.

        `name` is anything that `load_level` takes as a key of `blocks`, whether it blocks or not.
        The world has no bounds, so `contains` is true only on those shapes.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     file = pathlib.Path(folder, "fen.map")
        ...     _ = file.write_text("type octile\nheight 1\nwidth 3\nmap\n.SS\n")
        ...     level = ef.load_level(file, scale=10)
        >>> print(level.region("swamp").contains([(5, 5), (25, 5), (99, 5)]))
        [False  True False]
        """
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"a region needs a name, not {name!r:.80}")
        shapes = self._selected(Rules({name: Blocks.ALL}, asker="region"))
        return World(shapes, y_down=self.world.y_down)

    def _selected(self, rules: Rules) -> list[Shapes]:
        if self._select is None:
            raise ValueError("only a level from load_level has regions")
        return self._select(rules)

    def __repr__(self) -> str:
        lines = [f"<Level: {self.world!r}", *self._sources]
        if self.markers:
            counts = (f"{name!r} × {len(points):,}" for name, points in self.markers.items())
            lines.append(f"markers: {listing(counts)}")
        return "\n  ".join(lines) + ">"

    def _repr_png_(self) -> bytes:
        return self.world._repr_png_()
