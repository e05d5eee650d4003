"""What all pictures share."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._palette import INK
from enfilade._results import Floats

# Drawing order, so that the order of the calls does not matter.
Z_HEAT, Z_AREAS, Z_OBSTACLES, Z_LINES, Z_MARKS, Z_UNITS = 0, 1, 2, 3, 3.5, 4
Z_TERRAIN, Z_AIMS, Z_TEXT = -1, 4.25, 4.5


def map_axes(ax: Axes | None, *, y_down: bool | None = None) -> Axes:
    """These axes, or pyplot's current ones, with one scale along x and y, and turned if asked."""
    if ax is None:
        import matplotlib.pyplot as plt  # It picks a backend, which a caller may not want.

        ax = plt.gca()
        if ax.name != "rectilinear":  # A 3D picture of a dogfight may have come before.
            ax = plt.figure().add_subplot()
    ax.set_aspect("equal")
    if y_down is not None and ax.yaxis_inverted() != y_down:
        ax.set_ylim(*ax.get_ylim()[::-1], auto=None)
    return ax


def show_area(ax: Axes, bounds: Iterable[float], *, y_down: bool) -> None:
    xmin, ymin, xmax, ymax = bounds
    ax.set(xlim=(xmin, xmax), ylim=(ymax, ymin) if y_down else (ymin, ymax))


def offscreen_axes(width: float, height: float) -> tuple[Figure, Axes]:
    """A figure of this many inches that pyplot knows nothing of."""
    figure = Figure((width, height), layout="constrained")
    FigureCanvasAgg(figure)
    return figure, figure.add_subplot()


def as_points(points: ArrayLike, name: str) -> Floats:
    """Points of any leading shape, checked."""
    array = np.asarray(_core.as_array(points), float)
    if array.shape == (0,):
        return array.reshape(0, 2)
    if array.shape[-1:] != (2,):
        raise ValueError(f"{name} must have shape (..., 2), not {array.shape}")
    return array


def for_each(points: Floats, values: ArrayLike, name: str) -> Floats:
    """A flat array with a number for each point."""
    numbers = np.asarray(_core.as_array(values), float)
    try:
        return np.broadcast_to(numbers, points.shape[:-1]).ravel()
    except ValueError:
        raise ValueError(
            f"{name} has shape {numbers.shape}, but the points have {points.shape}"
        ) from None


def write_names(
    ax: Axes, points: Floats, names: Iterable[object], color: ColorType = INK, rise: float = 7
) -> None:
    """Writes names `rise` typographic points above their places, never as mathematics."""
    texts = [str(name) for name in names]
    if len(texts) != len(points):
        raise ValueError(f"there are {len(texts)} names for {len(points)} points")
    for (x, y), text in zip(points, texts, strict=True):
        ax.annotate(
            text,
            (x, y),
            (0, rise),
            textcoords="offset points",
            ha="center",
            va="bottom",
            color=color,
            fontsize="small",
            fontweight="bold",
            parse_math=False,
            path_effects=[withStroke(linewidth=2.5, foreground="white")],
            zorder=Z_TEXT,
            in_layout=False,
        )


def plain(label: str | None) -> str | None:
    """A legend's label that matplotlib will neither read as mathematics nor hide for its "_"."""
    return label and "\N{ZERO WIDTH SPACE}" * label.startswith("_") + label.replace("$", r"\$")


def add_colorbar(ax: Axes, shown: ScalarMappable, label: str) -> Colorbar:
    """A colour bar as tall as the map, to the right of any that it has already."""
    left = 1.02 + 0.11 * len(ax.child_axes)
    bar = ax.inset_axes((left, 0, 0.025, 1))
    bar.set_title(label, loc="left", fontsize="small")
    bar.tick_params(labelsize="small")
    return ax.figure.colorbar(shown, bar)
