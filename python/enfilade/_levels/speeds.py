"""A level's terrain: the things that the caller names, each with its speed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from numbers import Real

from enfilade._levels.builder import LevelBuilder
from enfilade._levels.document import Layer, MapObject
from enfilade._levels.geometry import Affine, Geometry
from enfilade._levels.labels import Verdict, fold
from enfilade._levels.level import Level
from enfilade._levels.limits import error_context
from enfilade._levels.rules import Rules, counted
from enfilade._levels.tiles import Tile
from enfilade._world.shapes import Blocks, Shapes


def read_speeds(pairs: Iterable[tuple[object, object]]) -> dict[str, float]:
    speeds: dict[str, float] = {}
    for name, speed in pairs:
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"the keys of speeds must be names, not {name!r:.80}")
        if (
            isinstance(speed, bool)
            or not isinstance(speed, Real)
            or not 0.01 <= float(speed) <= 100
        ):
            raise ValueError(
                f"the speed of {name!r:.80} must be from 0.01 to 100, not {speed!r:.80}"
            )
        if speeds.setdefault(fold(name), float(speed)) != float(speed):
            raise ValueError(f"speeds has {name!r:.80} twice, with different numbers")
    return speeds


def parse_speeds(texts: Iterable[str] | None) -> dict[str, float]:
    """The command line's ``--speed NAME=FACTOR`` as `load_level` takes them."""
    pairs = []
    for text in texts or ():
        name, _, factor = text.rpartition("=")
        try:
            pairs.append((name, float(factor if name else "")))
        except ValueError:
            raise ValueError(
                f"--speed takes NAME=FACTOR, such as mud=0.5, not {text!r:.80}"
            ) from None
    return read_speeds(pairs)


def _foot(obj: MapObject) -> float:
    """The y that Tiled sorts by: the bottom of a tile object, and the origin of any other."""
    return float(obj.geometry.placed_corners()[:, 1].max()) if obj.tile else obj.geometry.frame.y


class TerrainBuilder(LevelBuilder):
    """Takes the whole of each tile that matches, whatever the tile's collision shapes."""

    def pieces(self) -> Iterator[list[Shapes]]:
        """What matches among each layer's tiles, and of each object, from the bottom up."""
        for layer in self._document.layers:
            with error_context(f"layer {layer.name!r}"):
                outer = self._rules.classify(*layer.labels)
                self._add_chunks(layer, outer)
                yield self._obstacles.take()
                for obj in sorted(layer.objects, key=_foot) if layer.is_top_down else layer.objects:
                    with error_context(f"object {obj.id}"):
                        is_flat = obj.geometry.kind == "polyline" or not all(obj.geometry.size())
                        if self._add_object(layer, obj, outer) and is_flat:
                            raise ValueError("a line covers no ground, so it can have no speed")
                    yield self._obstacles.take()

    def _needs_marks(self, layer: Layer, outer: Verdict, cells: Counter[int]) -> bool:
        return False

    def _tile_parts(
        self, tile: Tile, key: str, whole: Geometry, frame: Affine, own: Verdict, outer: Verdict
    ) -> list[tuple[Geometry, Blocks]]:
        if blocks := (own | self._rules.classify(tile.labels) | outer).blocks():
            return [(whole, blocks)]
        return super()._tile_parts(tile, key, whole, frame, own, outer)


def with_speeds(
    level: Level, speeds: Mapping[str, float], pieces: Callable[[Rules], Iterable[list[Shapes]]]
) -> Level:
    """`pieces` gives what blocks under some rules. It is asked for each speed, as if that did."""
    distinct = list(dict.fromkeys(speeds.values()))
    if not distinct:
        return level
    tables = ({name: own == speed for name, own in speeds.items()} for speed in distinct)
    terrain = [
        (shapes, speed)
        for alike in zip(*(pieces(Rules(table, asker="speeds")) for table in tables), strict=True)
        for speed, piece in zip(distinct, alike, strict=True)
        for shapes in piece
    ]
    counts = {speed: sum(len(s) for s, own in terrain if own == speed) for speed in distinct}
    line = ", ".join(f"{counted(n, 'region')} (speed {speed:g})" for speed, n in counts.items())
    sources = (*level._sources, f"terrain: {line}")
    return replace(level, world=level.world._with_regions(terrain), _sources=sources)
