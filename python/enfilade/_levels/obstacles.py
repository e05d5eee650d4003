"""A level's obstacles, gathered in order."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from enfilade._levels.limits import Budget, check_coordinates
from enfilade._levels.rules import counted
from enfilade._results import Floats
from enfilade._world.shapes import Shapes, join_shapes, spell_flags

POINTS_IN_A_ROW = {"box": 1, "circle": 1, "wall": 2, "polygon": 1}


class Obstacles:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._shapes: list[Shapes] = []
        self._described = 0
        self.count = 0

    def add(self, shapes: Shapes) -> None:
        self._spend(shapes, 1)
        self._shapes.append(shapes)

    def add_copies(self, shapes: Shapes, offsets: Floats) -> None:
        """Adds `shapes` once for each offset, of shape (n, 2)."""
        self._spend(shapes, len(offsets))
        values = np.tile(shapes.values, (len(offsets), 1, 1))
        pairs = POINTS_IN_A_ROW[shapes.kind]
        values[..., : 2 * pairs] += np.tile(offsets, pairs)[:, None]
        check_coordinates(values)
        if shapes.kind == "polygon":
            self._shapes += (Shapes("polygon", v, shapes.blocks, shapes.ring_sizes) for v in values)
        else:
            rows = values.reshape(-1, values.shape[-1])
            self._shapes.append(Shapes(shapes.kind, rows, np.tile(shapes.blocks, len(offsets))))

    def add_polygons(self, outlines: Floats, blocks: NDArray[np.uint8]) -> None:
        """Adds polygons that have as many vertices each, of shape (n, k, 2)."""
        self._budget.spend(len(outlines), "obstacles")
        self._budget.spend(outlines.size // 2, "vertices")
        check_coordinates(outlines)
        sizes = np.array([outlines.shape[1]], np.int64)
        pairs = zip(np.ascontiguousarray(outlines), blocks[:, None], strict=True)
        self._shapes += (Shapes("polygon", outline, flags, sizes) for outline, flags in pairs)
        self.count += len(outlines)

    def _spend(self, shapes: Shapes, copies: int) -> None:
        self._budget.spend(len(shapes) * copies, "obstacles")
        self._budget.spend(len(shapes.values) * copies, "vertices")
        self.count += len(shapes) * copies

    def describe_latest(self) -> str:
        """What has been added since the last call, in words."""
        tally: Counter[tuple[str, int]] = Counter()
        for shapes in self._shapes[self._described :]:
            for flags, count in Counter(shapes.blocks.tolist()).items():
                tally[shapes.kind, flags] += count
        self._described = len(self._shapes)
        return ", ".join(
            f"{counted(count, kind)} ({spell_flags(flags)})"
            for (kind, flags), count in tally.items()
        )

    def take(self) -> list[Shapes]:
        """Hands over what has been added since the last call."""
        taken, self._shapes = self._shapes, []
        return taken

    def batches(self) -> list[Shapes]:
        return join_shapes(self._shapes)
