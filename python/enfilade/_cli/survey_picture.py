"""The survey's picture: the whole level, and below it a panel for each question."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.transforms import Affine2D

from enfilade import plot
from enfilade._cli.ground import CLEARANCE, corners
from enfilade._cli.skirmish import NAMES, TEAM, TEAMS, Skirmish
from enfilade._drawing.style import Z_LINES, Z_MARKS, offscreen_axes, show_area
from enfilade._palette import INK
from enfilade._results import Floats
from enfilade._settings import DOCTRINE, TANK
from enfilade._tactics.cover import explain_cover
from enfilade._tactics.escape import escape_arc, plan_escape
from enfilade._tactics.perception import in_cone
from enfilade._world.shapes import Bounds
from enfilade._world.world import World

_ASPECT = 1.3
_WIDTH, _PANELS_HEIGHT = 12.4, 10.0  # In inches.


def _frame(fight: Skirmish, points: Floats, margin: float) -> Bounds:
    """A box of the panels' shape round the points, on the level as far as it fits."""
    level_low, level_high = corners(fight.world)
    low = np.maximum(np.nanmin(points, axis=0) - margin, level_low)
    high = np.minimum(np.nanmax(points, axis=0) + margin, level_high)
    size = max((high - low) / (_ASPECT, 1)) * np.array([_ASPECT, 1])
    spare = np.maximum(size - (level_high - level_low), 0) / 2
    corner = np.clip((low + high - size) / 2, level_low - spare, level_high + spare - size)
    return (*corner.tolist(), *(corner + size).tolist())


def _label(ax: Axes, title: str, handles: list[Artist]) -> None:
    ax.set_title(title, loc="left", fontweight="bold")
    ax.tick_params(labelsize="x-small")
    if handles:
        legend = ax.legend(handles=handles, loc="upper left", ncols=4, frameon=False, fontsize=9)
        legend.set_bbox_to_anchor((0, 0), ax.transAxes + Affine2D().translate(0, -16))


def _finish(ax: Axes, fight: Skirmish, title: str, frame: Bounds) -> None:
    """Adds the level and the tanks, under a legend of what the panel had before."""
    handles, _ = ax.get_legend_handles_labels()
    plot.world(fight.world, ax=ax)
    for team, color in enumerate(plot.TEAM_COLORS[: len(TEAMS)]):
        own = team == TEAM
        plot.units(
            fight.position[own],
            fight.heading[own],
            turret_heading=fight.turret_heading[own],
            names=np.array(NAMES)[own],
            color=color,
            ax=ax,
        )
    show_area(ax, frame, y_down=fight.world.y_down)
    _label(ax, title, handles)


def _sight(ax: Axes, fight: Skirmish) -> None:
    blue = TEAM == 0
    eyes = fight.position[blue], fight.turret_heading[blue]
    plot.cones(fight.world, *eyes, label="seen from a blue turret", ax=ax)
    for tank, enemy in np.argwhere(fight.detection.detected & (TEAM[:, None] != TEAM)):
        ends = tuple(fight.position[tank]), tuple(fight.position[enemy])
        arrow = FancyArrowPatch(*ends, arrowstyle="-|>", shrinkA=8, shrinkB=8, mutation_scale=12)
        arrow.set(color=plot.TEAM_COLORS[TEAM[tank]], linewidth=1, zorder=Z_LINES)
        arrow.set_connectionstyle("arc3,rad=0.04")  # Two that see each other get two lines.
        ax.add_patch(arrow)
    ax.plot([], [], "->", color=INK, linewidth=1, markersize=4, label="detects")
    _finish(ax, fight, "Who detects whom", _frame(fight, fight.position, TANK.sight_range / 3))


def _aim(ax: Axes, fight: Skirmish) -> None:
    for team, name in enumerate(TEAMS):
        own, color = (team == TEAM) & (fight.target >= 0), plot.TEAM_COLORS[team]
        shots = fight.position[own], fight.position[fight.target[own]], fight.aim[own]
        plot.aim_points(*shots, color=color, label=f"{name} shell meets its target", ax=ax)
    shown = np.concatenate([fight.position, fight.aim])
    _finish(ax, fight, "Where to aim", _frame(fight, shown, 120))


def _escape(ax: Axes, fight: Skirmish) -> None:
    crossfire = fight.arc.crossfire
    for team, color in enumerate(plot.TEAM_COLORS[: len(TEAMS)]):
        own = (team == TEAM) & (crossfire if crossfire.any() else True)
        position, threats = fight.position[own], fight.threats[own]
        escape = plan_escape(fight.world, position, threats, radius=CLEARANCE)
        plot.escape_arcs(position, escape_arc(position, threats), escape, color=color, ax=ax)
    for tank in np.flatnonzero(crossfire):
        here, threats = fight.position[tank], fight.threats[tank]
        for threat in threats[
            in_cone(here, 0, threats, fov=2 * np.pi, max_range=DOCTRINE.threat_range)
        ]:
            ax.plot(*np.transpose([here, threat]), ":", color=INK, linewidth=1, zorder=Z_LINES)
    title = "The way out of a crossfire" if crossfire.any() else "The way out"
    _finish(ax, fight, title, _frame(fight, fight.position, 200))


def _cover(ax: Axes, fight: Skirmish) -> None:
    tank = np.lexsort((fight.cover.hidden_from, fight.arc.crossfire & fight.cover.found))[-1]
    threats = fight.threats[tank]
    report = explain_cover(
        fight.world, fight.position[tank], threats, radius=CLEARANCE, distance="path"
    )
    frame = _frame(fight, np.concatenate([fight.position, report.points]), 120)
    plot.exposure(fight.world, threats, max_range=np.inf, bounds=frame, ax=ax)
    plot.candidates(report, ax=ax)
    title = "Where {} can hide" if report.best.found else "{} finds no cover"
    _finish(ax, fight, title.format(NAMES[tank]), frame)


def _level_height(world: World) -> float:
    """In inches: enough for the level at nearly the figure's width, within reason."""
    width, height = np.ptp(corners(world), axis=0)
    return float(np.clip(0.9 * _WIDTH * height / width, 1, 6.5)) + 1


def _level(ax: Axes, world: World) -> None:
    plot.world(world, ax=ax)
    _label(ax, "The whole level", ax.get_legend_handles_labels()[0])


def draw_level(world: World) -> Figure:
    """Draws only the level, for one that has no room for the tanks."""
    figure, ax = offscreen_axes(_WIDTH, _level_height(world))
    _level(ax, world)
    return figure


def draw(fight: Skirmish) -> Figure:
    heights = [_level_height(fight.world), _PANELS_HEIGHT]
    figure = Figure((_WIDTH, sum(heights)), layout="constrained")
    rows = figure.add_gridspec(2, height_ratios=heights)
    above, below = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
    ax = above.add_subplot()
    for team, name in enumerate(TEAMS):
        (dots,) = ax.plot(*fight.position[team == TEAM].T, "o", label=f"{name} tanks")
        dots.set(color=plot.TEAM_COLORS[team], markersize=8, markeredgecolor="w", zorder=Z_MARKS)
    _level(ax, fight.world)
    for index, panel in enumerate((_sight, _aim, _escape, _cover)):
        panel(below.add_subplot(2, 2, index + 1), fight)
    return figure
