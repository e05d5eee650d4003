"""A whole fight in one picture."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from enfilade._drawing.style import Z_LINES, Z_MARKS, plain
from enfilade._drawing.units import units
from enfilade._palette import INK, team_colors
from enfilade._replay.player.dogfight_tracks import draw_tracks
from enfilade._replay.replay import Replay
from enfilade._replay.tank_rows import side_marks, spans, tank_sizes, tank_teams
from enfilade._settings import read_number
from enfilade.plot._world import world


def _draw_team(replay: Replay, ax: Axes, name: str, color: str, tanks: list[list[int]]) -> None:
    """Each tank is its row of the table of tanks, its unit, and its first and last tick."""
    rows, own, first, last = np.array(tanks, int).reshape(-1, 4).T
    end, was_alive = replay.position[last, own], replay.alive[last, own]
    survives = was_alive & (last == len(replay.position) - 1)
    label = plain(f"{name}: {survives.sum()} of {len(rows)} left")
    lines = [replay.position[start : stop + 1, unit] for _, unit, start, stop in tanks]
    ax.add_collection(
        LineCollection(lines, colors=color, linewidths=1.2, label=label, zorder=Z_LINES)
    )
    ax.plot(*replay.position[first, own].T, "o", color=color, mfc="white", ms=4, zorder=Z_MARKS)
    ax.plot(*end[~was_alive].T, "X", color=color, mec=INK, ms=9, zorder=Z_MARKS)
    sizes = tank_sizes(replay._arrays)[rows]
    for size in np.unique(sizes[survives], axis=0):
        shown = survives & (sizes == size).all(axis=1)
        units(
            end[shown],
            replay.heading[-1, own[shown]],
            turret_heading=replay.turret_heading[-1, own[shown]],
            size=tuple(size),
            color=color,
            ax=ax,
        )


def battle_tracks(replay: Replay, *, ax: Axes | None = None) -> Axes:
    """Draws where each tank began, drove and ended, and the shot that killed it.

    The world is drawn as it was at the end. The legend marks the teams that were then friendly or
    neutral to the first.
    """
    arrays, ground, teams = replay._arrays, replay._ground, replay._header.teams
    if ground is None:
        raise ValueError("this is the replay of a dogfight; draw it with dogfight_tracks")
    ax = world(ground.world_at(arrays, len(replay.position) - 1), ax=ax)
    by_team: list[list[list[int]]] = [[] for _ in teams]
    team_of = tank_teams(arrays)
    for row, (unit, ticks) in enumerate(spans(arrays)):
        if len(ticks):
            by_team[team_of[row]].append([row, unit, ticks[0], ticks[-1]])
    marks = side_marks(arrays, len(replay.position) - 1)
    for team, color in enumerate(team_colors(teams)):
        _draw_team(replay, ax, teams[team] + marks.get(team, ""), color, by_team[team])
    kills = replay.events[replay.events["kind"] == "destroyed"]
    if len(kills):
        fired = replay.events[replay.events["kind"] == "fired"]
        shots = []
        for kill in kills:
            own = fired[(fired["unit"] == kill["other"]) & (fired["tick"] <= kill["tick"])]
            shots.append([own[-1][["x", "y"]].item(), kill[["x", "y"]].item()])
        ax.add_collection(
            LineCollection(shots, colors=INK, linewidths=0.6, linestyles=":", label="killing shot")
        )
        ax.plot([], [], "X", color="white", mec=INK, ms=9, label="wreck")
    ax.autoscale_view()
    return ax


def dogfight_tracks(replay: Replay, *, ax: Any = None, time: float | None = None) -> Any:
    """Each ship's track through a dogfight, among the rocks near it, with y up.

    Parameters
    ----------
    replay : Replay
    ax : Axes3D, optional
        By default, the axes of a new pyplot figure.
    time : float, optional
        Show only the five seconds up to this time, with a key to what each ship is doing then, and
        a dotted line to its target.

    Examples
    --------
    >>> from enfilade import plot
    >>> fight = ef.Dogfight(time_limit=10)
    >>> ships = fight.add_player((0, 0, 0)), fight.add_wing((0, 0, 0), 3)
    >>> print(plot.dogfight_tracks(fight.run()).name)
    3d
    """
    if replay.position.shape[-1] != 3:
        raise ValueError("dogfight_tracks draws a dogfight, and this is the replay of a battle")
    if time is not None:
        time = read_number(
            time, "time", 0, replay.duration, f"from 0 to {replay.duration:g} seconds"
        )
    if ax is None:
        import matplotlib.pyplot as plt  # It picks a backend, which a caller may not want.

        ax = plt.figure().add_subplot(projection="3d")
    if ax.name != "3d":
        raise ValueError('ax must be made with projection="3d"')
    draw_tracks(ax, replay, time)
    return ax
