"""The worlds of a battle, as the one that it began in and the changes to each obstacle."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enfilade._results import Bools, Floats, Ints
from enfilade._state import Arrays
from enfilade._world.shapes import Shapes, Terrain
from enfilade._world.world import World

GONE = -1  # In place of what an obstacle blocks, while the world does not have it.


def _chosen(shapes: Shapes, chosen: Bools) -> Shapes:
    """Some of the shapes. At least one must be chosen."""
    if shapes.kind == "polygon":
        return shapes
    return replace(shapes, values=shapes.values[chosen], blocks=shapes.blocks[chosen])


def _identities(shapes: Shapes) -> Iterator[tuple[str, bytes, bytes]]:
    rows = [shapes.values] if shapes.kind == "polygon" else shapes.values
    return ((shapes.kind, row.tobytes(), shapes.ring_sizes.tobytes()) for row in rows)


class TerrainChange(NamedTuple):
    tick: int
    replaces: bool  # Otherwise it is laid over what there was.
    terrain: Terrain


@dataclass(frozen=True)
class Ground:
    """Obstacles are numbered through the first world's, and then the later ones."""

    first: World
    later: tuple[Shapes, ...] = ()
    later_terrain: tuple[TerrainChange, ...] = ()

    @property
    def obstacles(self) -> tuple[Shapes, ...]:
        return self.first.obstacles + self.later

    def __len__(self) -> int:
        return len(self.first) + sum(map(len, self.later))

    def blocks_at(self, arrays: Arrays, tick: int) -> NDArray[np.int32]:
        blocks = np.full(len(self), GONE, np.int32)
        blocks[: len(self.first)] = self.first.blocks
        done = np.searchsorted(arrays["changes.tick"], tick, side="right")
        newest_first = arrays["changes.obstacle"][:done][::-1]
        changed, latest = np.unique(newest_first, return_index=True)
        blocks[changed] = arrays["changes.blocks"][done - 1 - latest]
        return blocks

    def world_at(self, arrays: Arrays, tick: int, among: Bools | bool = True) -> World:
        """The world at a tick, for drawing. Its obstacles' indices may differ from the battle's."""
        blocks = np.where(among, self.blocks_at(arrays, tick), GONE)
        groups, start = [], 0
        for shapes in self.obstacles:
            own, start = blocks[start : start + len(shapes)], start + len(shapes)
            if (own != GONE).any():
                groups.append(_chosen(replace(shapes, blocks=own.astype(np.uint8)), own != GONE))
        boxes = arrays["bounds.box"][arrays["bounds.tick"] <= tick]
        bounds = self.first.bounds
        if len(boxes):
            bounds = None if np.isnan(boxes[-1]).all() else tuple(boxes[-1])
        terrain = self.first.terrain
        for change in self.later_terrain:
            if change.tick <= tick:
                terrain = change.terrain if change.replaces else terrain + change.terrain
        return World(groups, bounds=bounds, y_down=self.first.y_down)._with_regions(terrain)


class GroundLog:
    """Finds what differs from one world to the next, matching obstacles by their shape."""

    def __init__(self, world: World) -> None:
        self._first = self._world = world
        self._later: list[Shapes] = []
        self._count = len(world)
        self._known: dict[tuple[str, bytes, bytes], int] = {}  # Filled at the first change.
        self._numbers: Ints = np.arange(len(world))  # Of the present world's obstacles.
        self._blocks = world.blocks
        self._changes: list[tuple[int, int, int]] = []
        self._bounds: list[tuple[int, Floats]] = []
        self._terrain: tuple[TerrainChange, ...] = ()

    def _by_group(self) -> Iterator[tuple[Shapes, Ints]]:
        starts = self._world._starts
        for index, shapes in enumerate(self._world.obstacles):
            yield shapes, self._numbers[starts[index] : starts[index + 1]]

    def _number(self, shapes: Shapes) -> Ints:
        numbers, is_new = np.empty(len(shapes), np.int64), np.zeros(len(shapes), bool)
        for index, identity in enumerate(_identities(shapes)):
            is_new[index] = identity not in self._known
            numbers[index] = self._known.setdefault(identity, self._count)
            self._count += int(is_new[index])
        if is_new.any():
            self._later.append(_chosen(shapes, is_new))
        return numbers

    def note_world(self, tick: int, world: World) -> None:
        if world is self._world:
            return
        if not self._known:
            for shapes, numbers in self._by_group():
                self._known.update(zip(_identities(shapes), numbers.tolist(), strict=True))
        # A world that was made from the last shares most of its arrays, which need no second look.
        shared = {id(shapes.values): numbers for shapes, numbers in self._by_group()}
        groups = [
            shared[id(shapes.values)] if id(shapes.values) in shared else self._number(shapes)
            for shapes in world.obstacles
        ]
        numbers = np.concatenate([np.empty(0, np.int64), *groups])
        before = dict(zip(self._numbers.tolist(), self._blocks.tolist(), strict=True))
        after = dict(zip(numbers.tolist(), world.blocks.tolist(), strict=True))
        changes = dict.fromkeys(before.keys() - after.keys(), GONE)
        changes |= dict(after.items() - before.items())
        self._changes += [(tick, *change) for change in sorted(changes.items())]
        if world.bounds != self._world.bounds:
            self._bounds.append((tick, np.array(world.bounds or (np.nan,) * 4)))
        old, new = self._world.terrain, world.terrain
        # A world that was made from the last has the very same pairs.
        replaces = list(map(id, new[: len(old)])) != list(map(id, old))
        if replaces or len(new) > len(old):
            self._terrain += (TerrainChange(tick, replaces, new if replaces else new[len(old) :]),)
        self._world, self._numbers, self._blocks = world, numbers, world.blocks

    def note_demolition(self, tick: int, obstacle: int) -> None:
        self._blocks[obstacle] = 0
        self._changes.append((tick, int(self._numbers[obstacle]), 0))

    def as_stored(self) -> tuple[Ground, Arrays]:
        ticks, obstacles, blocks = np.array(self._changes, np.int32).reshape(-1, 3).T.copy()
        return Ground(self._first, tuple(self._later), self._terrain), {
            "changes.tick": ticks,
            "changes.obstacle": obstacles,
            "changes.blocks": blocks,
            "bounds.tick": np.array([tick for tick, _ in self._bounds], np.int32),
            "bounds.box": np.array([box for _, box in self._bounds], float).reshape(-1, 4),
        }

    def worlds(self) -> list[object]:
        """The log's immutable parts, which a copy can share."""
        return [self._first, self._world, self._terrain, *self._later]
