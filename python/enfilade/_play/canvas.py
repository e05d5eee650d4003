"""Drawing on a pygame surface in the world's coordinates."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pygame
from numpy.typing import ArrayLike

from enfilade._play.game import Floats

Colors = tuple[pygame.Color | None, pygame.Color]  # The fill, if there is one, and the edge.
INK = "#20242b"
PAPER = "#f6f2e6"
_FONT = Path(mpl.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")  # pygame's own is uneven.


class Canvas:
    """Places are in the world's units, and widths and sizes in pixels."""

    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.center, self.zoom = np.zeros(2), np.ones(2)  # The zoom's y is negative if y points up.
        self._font = lru_cache(lambda size: pygame.font.Font(_FONT, size))

    @property
    def size(self) -> Floats:
        return np.array(self.surface.get_size(), float)

    def pixels(self, points: ArrayLike) -> Floats:
        return np.asarray((np.asarray(points) - self.center) * self.zoom + self.size / 2)

    def place(self, pixels: ArrayLike) -> Floats:
        return np.asarray((np.asarray(pixels) - self.size / 2) / self.zoom + self.center)

    def polygon(self, color: str, points: ArrayLike, edge: str | None = None) -> None:
        """A smooth line round it hides the fill's jagged rim."""
        if len(pixels := self.pixels(points)) > 2:
            pygame.draw.polygon(self.surface, color, pixels.round().tolist())
        self.line(edge or color, points, closed=True)

    def shapes(self, shapes: list[list[Floats]], colors: Iterable[Colors]) -> None:
        """Draws many shapes, each a list of rings. NumPy is called once for them all."""
        points = np.concatenate([np.empty((0, 2)), *chain.from_iterable(shapes)])
        pixels, end = self.pixels(points).round(), 0
        for shape, (fill, edge) in zip(shapes, colors, strict=True):
            rings = []
            for ring in shape:  # Lists for all at once would set off the garbage collector.
                rings.append(pixels[end : end + len(ring)].tolist())
                end += len(ring)
            if len(outline := rings[0]) == 1:  # pygame needs two points even for a dot.
                outline *= 2
            if fill and len(outline) == 2:
                pygame.draw.lines(self.surface, edge, True, outline, 3)
                continue
            for hole in rings[1:]:  # One outline goes out to each hole, round it and back.
                outline = [*outline, outline[0], *hole, hole[0]]
            if fill:
                pygame.draw.polygon(self.surface, fill, outline)
            for corners in rings:
                pygame.draw.aalines(self.surface, edge, True, corners)

    def tint(self, shapes: list[list[Floats]], colors: Iterable[str]) -> None:
        """Shades the shapes as tinted glass would, with the last one's colour where they meet."""
        if shapes:
            beneath, self.surface = self.surface, pygame.Surface(self.surface.get_size())
            self.surface.fill("white")
            self.shapes(shapes, ((color, color) for color in map(pygame.Color, colors)))
            glass, self.surface = self.surface, beneath
            self.surface.blit(glass, special_flags=pygame.BLEND_RGB_MULT)

    def line(self, color: str, points: ArrayLike, width: int = 1, *, closed: bool = False) -> None:
        pixels = self.pixels(points)
        if len(pixels) < 2 or np.isnan(pixels).any():
            return
        if width > 1:
            pygame.draw.lines(self.surface, color, closed, pixels.round().tolist(), width)
        else:
            pygame.draw.aalines(self.surface, color, closed, pixels.round().tolist())

    def circle(self, color: str, center: ArrayLike, radius: float, width: int = 0) -> None:
        pixel = self.pixels(center)
        if (abs(pixel - self.size / 2) < self.size / 2 + radius).all():  # This also skips a NaN.
            pygame.draw.aacircle(self.surface, color, pixel.tolist(), radius, width)

    def bar(self, color: str, pixel: ArrayLike, size: tuple[int, int], share: float) -> None:
        """A gauge with its middle at a pixel."""
        box = pygame.Rect((0, 0), size).move_to(center=np.asarray(pixel).tolist())
        pygame.draw.rect(self.surface, "#4a505a", box.inflate(2, 2), border_radius=3)
        box.width = round(box.width * min(share, 1))
        pygame.draw.rect(self.surface, color, box, border_radius=2)

    def text(
        self, words: str, pixel: ArrayLike, size: int = 15, color: str = PAPER, back: str = ""
    ) -> None:
        """Words with their middle at a pixel, and on a label if `back` is a colour."""
        image = self._font(size).render(words, True, color)
        box = image.get_rect(center=np.asarray(pixel).tolist())
        if back:
            pygame.draw.rect(self.surface, back, box.inflate(size / 2, size / 4), border_radius=5)
        self.surface.blit(image, box)
