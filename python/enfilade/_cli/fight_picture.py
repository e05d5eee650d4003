"""The picture that a command saves of its fight."""

import numpy as np
from matplotlib.figure import Figure

from enfilade._drawing.style import offscreen_axes
from enfilade._replay.replay import Replay
from enfilade._results import Floats
from enfilade.plot import battle_tracks, dogfight_tracks

_LEAST_VIEW = 4000.0


def _window(along: Floats, start: float, end: float) -> tuple[float, float]:
    """An axis's limits, narrowed to the tracks if the level is far larger than they are."""
    low, high = float(np.nanmin(along)), float(np.nanmax(along))
    half = max(_LEAST_VIEW, 1.5 * (high - low)) / 2
    if abs(end - start) <= 2 * half:
        return start, end
    middle = min(max((low + high) / 2, min(start, end) + half), max(start, end) - half)
    return (middle - half, middle + half) if start < end else (middle + half, middle - half)


def draw_battle(replay: Replay) -> Figure:
    figure, ax = offscreen_axes(11, 8.5)
    battle_tracks(replay, ax=ax)
    x, y = replay.position.reshape(-1, 2).T
    ax.set(xlim=_window(x, *ax.get_xlim()), ylim=_window(y, *ax.get_ylim()))
    figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize="small")
    return figure


def draw_dogfight(replay: Replay) -> Figure:
    figure = Figure((16, 8), layout="constrained")
    whole, moment = figure.subplots(1, 2, subplot_kw={"projection": "3d"})
    hits = replay.events["time"][replay.events["kind"] == "hit"]
    # A hit may be a kill, which ends the chase, so the picture is of a moment before one.
    time = max(hits[len(hits) // 2] - 0.5, 0) if len(hits) else replay.duration
    dogfight_tracks(replay, ax=whole).set_title("The whole fight")
    dogfight_tracks(replay, ax=moment, time=time).set_title(f"Who chases whom at {time:.1f} s")
    return figure
