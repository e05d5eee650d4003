"""The tracks of a dogfight, in three dimensions."""

from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from enfilade._drawing.style import plain
from enfilade._palette import INK, team_colors
from enfilade._replay.recorded import RecordedFight
from enfilade._results import Bools, Floats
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


def _upright(points: Floats) -> Floats:
    """Matplotlib's third axis is the vertical one."""
    return points[..., [0, 2, 1]]


def _turned(orientation: Floats, vectors: Floats) -> Floats:
    unit = orientation / abs(orientation).max(axis=-1, keepdims=True)
    unit /= np.linalg.norm(unit, axis=-1, keepdims=True)
    twist = 2 * np.cross(unit[..., :3], vectors)
    turned: Floats = vectors + unit[..., 3:] * twist + np.cross(unit[..., :3], twist)
    return turned


def _draw_rocks(ax: Any, replay: RecordedFight, time: float, low: Floats, high: Floats) -> None:
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection  # type: ignore[import-untyped]

    centers = replay._arrays["rocks.center"] + time * replay._arrays["rocks.velocity"]
    halves, turns = replay._arrays["rocks.half_extents"], replay._arrays["rocks.orientation"]
    inside = np.flatnonzero(np.all((centers >= low) & (centers <= high), axis=1))
    shown = inside[np.argsort(-halves[inside].prod(axis=1), kind="stable")[:_MOST_ROCKS]]
    if shown.size:
        corners = centers[shown, None, None] + _turned(
            turns[shown, None, None], halves[shown, None, None] * _FACES
        )
        faces = _upright(corners).reshape(-1, 4, 3)
        style = {"facecolors": _ROCK, "edgecolors": "#7d776b", "linewidths": 0.2, "alpha": 0.3}
        ax.add_collection(Poly3DCollection(faces, zorder=1, **style), autolim=False)


def _draw_ships(ax: Any, replay: RecordedFight, frames: slice, flew: Bools) -> None:
    from mpl_toolkits.mplot3d.art3d import Line3DCollection

    colors = np.array([*team_colors(replay._header.teams), _NO_TEAM])[replay._arrays["units.team"]]
    survived, positions = replay.alive[frames][-1], _upright(replay.position[frames])
    stride = 1 + positions[..., 0].size // _MOST_POINTS
    paths = np.concatenate([positions[::stride], positions[-1:]]).swapaxes(0, 1)
    lines = Line3DCollection(paths[flew], colors=colors[flew], linewidths=1, alpha=0.8, zorder=2)
    ax.add_collection(lines, autolim=False)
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
    room = 0.05 * np.ptp(paths[flew], axis=(0, 1)).max() if flew.any() else 0
    for ship in named:
        # Of ships that are close together, only the first has room for its name.
        if np.all(np.linalg.norm(labelled - positions[0, ship], axis=1) >= room):
            labelled = np.vstack([labelled, positions[0, ship]])
            ax.text(*positions[0, ship], f" {replay.names[ship]:.30}", color=colors[ship], **_LABEL)


def _draw_chases(ax: Any, replay: RecordedFight, frame: int, named: Any, colors: Any) -> None:
    """Ships in a dogfight are too close for their names, so they get numbers and a key."""
    positions, alive = _upright(replay.position[frame]), replay.alive[frame]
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
    flew = replay.alive[frames].sum(axis=0) > 0
    flown = replay.position[frames][:, flew]
    low, high = (flown.min((0, 1)), flown.max((0, 1))) if flown.size else np.zeros((2, 3))
    # One scale on all axes, but never a box so flat that its labels collide.
    reach = np.maximum(0.55 * (high - low), max(0.15 * np.max(high - low), 10))
    low, high = (low + high) / 2 - reach, (low + high) / 2 + reach

    ax.computed_zorder = False
    _draw_rocks(ax, replay, time or 0, low, high)
    _draw_ships(ax, replay, frames, flew)
    _draw_legend(ax, replay)
    # Reversing z keeps the frame right-handed.
    ax.set(xlim=(low[0], high[0]), ylim=(high[2], low[2]), zlim=(low[1], high[1]))
    ax.set(xlabel="x", ylabel="z", zlabel="y")
    ax.set_box_aspect(_upright(reach))
    ax.locator_params(nbins=5)
    ax.xaxis.labelpad = ax.yaxis.labelpad = 12
