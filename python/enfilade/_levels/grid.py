"""How a layer's cells lie on the screen."""

from typing import NamedTuple, Self

import numpy as np

from enfilade._levels.geometry import UNIT_SQUARE, Affine
from enfilade._results import Floats

MAX_SAMPLES = 64  # Along each side of a map.


class Stagger(NamedTuple):
    """Every other row, or column, is shifted along itself by half a cell."""

    axis: int  # 0 if columns alternate, and 1 if rows do.
    parity: int  # Of those that are shifted.


class Grid(NamedTuple):
    """A lattice of cells: rectangles, parallelograms or hexagons."""

    orientation: str
    tile_size: tuple[float, float]  # As the file gives it.
    lattice: Affine  # From (column, row), before any stagger.
    outline: Floats  # Of the cell at the lattice's origin.
    projection: Affine = Affine()  # From objects' coordinates.
    stagger: Stagger | None = None

    @classmethod
    def orthogonal(cls, width: float, height: float) -> Self:
        lattice = Affine.scaling(width, height)
        return cls("orthogonal", (width, height), lattice, lattice.points(UNIT_SQUARE))

    @classmethod
    def isometric(cls, width: float, height: float, rows: int) -> Self:
        projection = Affine.isometric(width, height, rows)
        lattice = Affine(width / 2, height / 2, -width / 2, height / 2, projection.x)
        return cls("isometric", (width, height), lattice, lattice.points(UNIT_SQUARE), projection)

    @classmethod
    def oblique(cls, width: float, height: float, skew_x: float, skew_y: float) -> Self:
        """Each row lies `skew_x` right of the one before, and each column `skew_y` below."""
        if width * height == skew_x * skew_y:
            raise ValueError("'skewx' and 'skewy' leave the cells no area")
        lattice = Affine(width, skew_y, skew_x, height)
        projection = Affine(yu=skew_y / width, xv=skew_x / height)
        return cls("oblique", (width, height), lattice, lattice.points(UNIT_SQUARE), projection)

    @classmethod
    def staggered(
        cls, orientation: str, size: tuple[float, float], side: float, stagger: Stagger
    ) -> Self:
        """Hexagons, or diamonds if `side` is 0. Tiled rounds each slope down to whole pixels."""
        half, slope = size[1 - stagger.axis] // 2, (size[stagger.axis] - side) // 2
        pitch = slope + side
        corners = [(half, 0), (2 * half, slope), (2 * half, pitch)]
        corners += [(half, pitch + slope), (0, pitch), (0, slope)]
        outline, steps = np.array(list(dict.fromkeys(corners)), float), (2 * half, pitch)
        if stagger.axis == 0:
            outline, steps = outline[:, ::-1], steps[::-1]
        return cls(orientation, size, Affine.scaling(*steps), outline, stagger=stagger)

    def image_origin(self) -> tuple[float, float]:
        """Where the bottom left of a tile's image lies, for the cell at the lattice's origin."""
        if self.orientation == "oblique":
            return self.lattice.point(0, 1)
        return float(self.outline[:, 0].min()), float(self.outline[:, 1].max())

    def places(self, cells: Floats) -> Floats:
        """Where cells, of shape (n, 2) as (column, row), are on the lattice."""
        if self.stagger is None:
            return cells
        axis, parity = self.stagger
        shifted = cells.copy()
        shifted[:, 1 - axis] += (cells[:, axis] % 2 == parity) / 2
        return shifted

    def offsets(self, cells: Floats) -> Floats:
        """How far each cell is from `outline`, in pixels."""
        return self.lattice.linear().points(self.places(cells))

    def centers(self, cells: Floats) -> Floats:
        middle = (self.outline.min(axis=0) + self.outline.max(axis=0)) / 2
        centers: Floats = self.offsets(cells) + middle
        return centers

    def corners(self, frame: Affine, first: Floats, size: Floats) -> Floats:
        """Points round a block of cells, under `frame`."""
        if self.stagger is None:
            return (frame @ self.lattice).points(first + UNIT_SQUARE * size)
        last = first + size - 1
        # Two cells on a diagonal have both parities, so one of them reaches furthest.
        cells = np.array([first, np.minimum(first + 1, last), np.maximum(last - 1, first), last])
        cells = np.stack(np.meshgrid(*cells.T), axis=-1).reshape(-1, 2)
        return frame.points(self.offsets(cells)[:, None] + self.outline).reshape(-1, 2)

    def samples(self, first: Floats, size: Floats) -> Floats:
        """The centres of cells spread evenly over a block of them."""
        steps = [np.linspace(0, count - 1, int(min(count, MAX_SAMPLES))).round() for count in size]
        return self.centers(first + np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2))
