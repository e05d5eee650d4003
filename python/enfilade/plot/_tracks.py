"""A whole battle in one picture."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from enfilade._palette import team_colors
from enfilade._replay.replay import Replay
from enfilade.plot._style import INK, Z_LINES, Z_MARKS, plain
from enfilade.plot._units import units
from enfilade.plot._world import world


def battle_tracks(replay: Replay, *, ax: Axes | None = None) -> Axes:
    """Draws where each tank began, drove and ended, and the shot that killed it."""
    if replay.world is None:
        raise ValueError("this is the replay of a dogfight; draw it with dogfight_tracks")
    ax = world(replay.world, ax=ax)
    platoon = replay._arrays["units.platoon"]
    sizes = np.stack([replay._arrays[f"platoons.tank.{side}"] for side in ("length", "width")], -1)
    end, survives = replay.position[-1], replay.alive[-1]
    teams = replay._header.teams
    for team, color in zip(teams, team_colors(teams), strict=True):
        members = replay.team == team
        label = plain(f"{team}: {survives[members].sum()} of {members.sum()} left")
        lines = list(replay.position[:, members].swapaxes(0, 1))
        ax.add_collection(
            LineCollection(lines, colors=color, linewidths=1.2, label=label, zorder=Z_LINES)
        )
        ax.plot(*replay.position[0, members].T, "o", color=color, mfc="white", ms=4, zorder=Z_MARKS)
        ax.plot(*end[members & ~survives].T, "X", color=color, mec=INK, ms=9, zorder=Z_MARKS)
        for own in np.unique(platoon[members & survives]):
            shown = survives & (platoon == own)
            units(
                end[shown],
                replay.heading[-1, shown],
                turret_heading=replay.turret_heading[-1, shown],
                size=tuple(sizes[own]),
                color=color,
                ax=ax,
            )
    kills = replay.events[replay.events["kind"] == "destroyed"]
    if len(kills):
        fired = replay.events[replay.events["kind"] == "fired"]
        before = (
            fired[(fired["unit"] == k["other"]) & (fired["tick"] <= k["tick"])] for k in kills
        )
        shots = [
            [own[-1][["x", "y"]].item(), end[k["unit"]]]
            for own, k in zip(before, kills, strict=True)
        ]
        ax.add_collection(
            LineCollection(shots, colors=INK, linewidths=0.6, linestyles=":", label="killing shot")
        )
        ax.plot([], [], "X", color="white", mec=INK, ms=9, label="wreck")
    ax.autoscale_view()
    return ax
