"""What `load_level` returns."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from enfilade._levels.rules import listing
from enfilade._results import Floats
from enfilade._world.world import World


@dataclass(frozen=True, slots=True)
class LevelObject:
    """An object that a designer placed in a level.

    Attributes
    ----------
    id : int
        As the editor shows it.
    name, class_, layer : str
        Tiled has also called the class "type".
    position : (x, y)
        Its centre in the world.
    properties : dict
        Its custom properties, with those of its template and its tile.
    obstacles : range
        Its indices in the world: none if it is no obstacle, and several for a polyline or a tile
        with several collision shapes.
    """

    id: int
    name: str
    class_: str
    layer: str
    position: tuple[float, float]
    properties: Mapping[str, Any] = field(default_factory=dict, hash=False)
    obstacles: range = range(0)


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
        return next((thing for thing in self.objects if index in thing.obstacles), None)

    def __repr__(self) -> str:
        lines = [f"<Level: {self.world!r}", *self._sources]
        if self.markers:
            counts = (f"{name!r} × {len(points):,}" for name, points in self.markers.items())
            lines.append(f"markers: {listing(counts)}")
        return "\n  ".join(lines) + ">"

    def _repr_png_(self) -> bytes:
        return self.world._repr_png_()
