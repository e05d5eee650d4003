"""The tracks of a dogfight, in three dimensions."""

from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from mpl_toolkits.mplot3d import art3d  # type: ignore[import-untyped]

from enfilade._drawing.style import plain
from enfilade._palette import INK, team_colors
from enfilade._replay.recorded import RecordedFight
from enfilade._results import Floats
from enfilade._state_layout import layout_of

_ROCK = "#b9b2a4"
_NO_TEAM = "#777777"
TRAIL_SECONDS = 5
_MOST_NAMES = 12
_MOST_ROCKS = 2000
_MOST_POINTS = 400_000
_LABEL = {"fontsize": "small", "fontweight": "bold", "zorder": 4, "parse_math": False}

# The corners of a cube's six faces.
_SQUARE = np.array([(1, -1, -1), (1, 1, -1), (1, 1, 1), (1, -1, 1)])
_FACES = np.array([np.roll(side * _SQUARE[::side], i, 1) for i in range(3) for side in (1, -1)])


def upright(points: Floats) -> Floats:
    """Matplotlib's third axis is the vertical one."""
    return points[..., [0, 2, 1]]


def _turned(orientation: Floats, vectors: Floats) -> Floats:
    unit = orientation / abs(orientation).max(axis=-1, keepdims=True)
    unit /= np.linalg.norm(unit, axis=-1, keepdims=True)
    twist = 2 * np.cross(unit[..., :3], vectors)
    turned: Floats = vectors + unit[..., 3:] * twist + np.cross(unit[..., :3], twist)
    return turned


def _colors(replay: RecordedFight) -> Any:
    return np.array([*team_colors(replay._header.teams), _NO_TEAM])[replay._arrays["units.team"]]


def draw_paths(ax: Any, replay: RecordedFight, frames: slice) -> Any:
    """Fits the axes to where the ships flew in these frames, and returns the lines."""
    flew = replay.alive[frames].any(axis=0)
    flown = upright(replay.position[frames][:, flew])
    low, high = (flown.min((0, 1)), flown.max((0, 1))) if flown.size else np.zeros((2, 3))
    # One scale on all axes, but never a box so flat that its labels collide.
    reach = np.maximum(0.55 * (high - low), max(0.15 * np.max(high - low), 10))
    x, z, y = np.transpose([(low + high) / 2 - reach, (low + high) / 2 + reach])
    ax.set(xlim=x, ylim=z[::-1], zlim=y)  # Reversing z keeps the frame right-handed.
    ax.set_box_aspect(reach)
    ax.computed_zorder = False

    stride = 1 + replay.alive[frames].size // _MOST_POINTS
    paths = np.concatenate([flown[::stride], flown[-1:]]).swapaxes(0, 1)
    style = {"colors": _colors(replay)[flew], "linewidths": 1, "alpha": 0.8, "zorder": 2}
    return ax.add_collection(art3d.Line3DCollection(paths, **style), autolim=False)


def draw_rocks(ax: Any, replay: RecordedFight, time: float) -> Any:
    """Draws those that are within the axes, and returns their faces, or None if there are none."""
    centers = replay._arrays["rocks.center"] + time * replay._arrays["rocks.velocity"]
    halves, turns = replay._arrays["rocks.half_extents"], replay._arrays["rocks.orientation"]
    low, high = np.sort([ax.get_xlim(), ax.get_zlim(), ax.get_ylim()]).T
    inside = np.flatnonzero(np.all((centers >= low) & (centers <= high), axis=1))
    shown = inside[np.argsort(-halves[inside].prod(axis=1), kind="stable")[:_MOST_ROCKS]]
    if not shown.size:
        return None
    corners = _turned(turns[shown, None, None], halves[shown, None, None] * _FACES)
    faces = upright(centers[shown, None, None] + corners).reshape(-1, 4, 3)
    style = {"facecolors": _ROCK, "edgecolors": "#7d776b", "linewidths": 0.2, "alpha": 0.3}
    return ax.add_collection(art3d.Poly3DCollection(faces, zorder=1, **style), autolim=False)


def _mark_ships(ax: Any, replay: RecordedFight, frames: slice) -> None:
    colors, positions = _colors(replay), upright(replay.position[frames])
    flew, survived = replay.alive[frames].any(axis=0), replay.alive[frames][-1]
    marks = [(0, flew, "o", 12), (-1, survived, "^", 40), (-1, flew & ~survived, "X", 70)]
    for frame, chosen, marker, size in marks:
        style = {"marker": marker, "s": size, "edgecolors": "white", "linewidths": 0.5}
        ax.scatter(
            *positions[frame, chosen].T, c=colors[chosen], depthshade=False, zorder=3, **style
        )

    # Cars follow close behind their head, where their names would overlap.
    trailer = layout_of("dogfight").fields["roster.role"].labels.index("trailer")
    named = np.flatnonzero(flew & (replay._arrays["units.role"] != trailer))
    named = named if len(named) <= _MOST_NAMES else named[:0]
    if frames.stop:
        _draw_chases(ax, replay, len(replay.times[: frames.stop]) - 1, named, colors)
        return
    labelled = np.empty((0, 3))
    room = 0.05 * np.ptp(positions[:, flew], axis=(0, 1)).max() if flew.any() else 0
    for ship in named:
        # Of ships that are close together, only the first has room for its name.
        if np.all(np.linalg.norm(labelled - positions[0, ship], axis=1) >= room):
            labelled = np.vstack([labelled, positions[0, ship]])
            ax.text(*positions[0, ship], f" {replay.names[ship]:.30}", color=colors[ship], **_LABEL)


def _draw_chases(ax: Any, replay: RecordedFight, frame: int, named: Any, colors: Any) -> None:
    """Ships in a dogfight are too close for their names, so they get numbers and a key."""
    positions, alive = upright(replay.position[frame]), replay.alive[frame]
    targets = np.where(alive & alive[replay.target[frame]], replay.target[frame], -1)
    for chaser in np.flatnonzero(targets >= 0):
        ax.plot(*positions[[chaser, targets[chaser]]].T, ":", color=colors[chaser], linewidth=1)
    for line, ship in enumerate(named):
        doing = replay.behavior[frame, ship].replace("_", " ")
        chase = f" → {targets[ship]}" if targets[ship] >= 0 else ""
        key = f"{ship}  {replay.names[ship]:.30}: {doing}{chase}"
        ax.text(*positions[ship], f" {ship}", color=colors[ship], **_LABEL)
        ax.annotate(
            key,
            (0, 0.9),
            (-70, -12 * line),
            xycoords="axes fraction",
            textcoords="offset points",
            color=colors[ship],
            **_LABEL,
        )


def _draw_legend(ax: Any, replay: RecordedFight) -> None:
    teams = zip(replay._header.teams, team_colors(replay._header.teams), strict=True)
    handles = [Line2D([], [], color=color, label=plain(team)) for team, color in teams]
    for marker, label in (("o", "start"), ("^", "end"), ("X", "destroyed")):
        handles.append(Line2D([], [], color=INK, marker=marker, linestyle="", label=label))
    ax.legend(handles=handles, loc="upper center", ncols=6, frameon=False, fontsize="small")


def draw_tracks(ax: Any, replay: RecordedFight, time: float | None = None) -> None:
    frames = slice(None)
    if time is not None:
        first, last = np.searchsorted(replay.times, [time - TRAIL_SECONDS, time])
        frames = slice(first, last + 1)
    draw_paths(ax, replay, frames)
    draw_rocks(ax, replay, time or 0)
    _mark_ships(ax, replay, frames)
    _draw_legend(ax, replay)
    ax.set(xlabel="x", ylabel="z", zlabel="y")
    ax.locator_params(nbins=5)
    ax.xaxis.labelpad = ax.yaxis.labelpad = 12
