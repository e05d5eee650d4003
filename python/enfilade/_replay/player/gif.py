"""A replay as an animated GIF, in the style of `enfilade.plot`."""

import sys
from collections.abc import Callable, Iterator
from math import ceil, inf
from typing import Any, BinaryIO

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from mpl_toolkits.mplot3d.proj3d import proj_transform  # type: ignore[import-untyped]
from PIL import Image, ImageColor

from enfilade._drawing.style import show_area
from enfilade._drawing.units import units as draw_units
from enfilade._palette import GROUND, INK, TEAM_COLORS, team_colors
from enfilade._replay.player.columns import extent
from enfilade._replay.player.dogfight_tracks import draw_paths, draw_rocks, upright
from enfilade._replay.player.words import ending
from enfilade._replay.recorded import RecordedFight
from enfilade._replay.tank_rows import side_marks, tank_sizes, tank_teams, tanks_in_rows
from enfilade._results import Bools, Floats
from enfilade._settings import read_number
from enfilade._world.picture import draw_world

FRAMES_PER_SECOND = 20  # A GIF counts in hundredths of a second.
DEFAULT_SECONDS = 15
LAST_FRAME_SECONDS = 2
WIDTHS = range(160, 2001)
MAX_PIXELS = 10**9  # Pillow holds every frame, at a byte a pixel, until the file is written.
_INCHES = 6.4  # Lines and letters keep their proportions at any width.
_CAPTION = 0.3
_TRAIL_SECONDS = 4
_TRAIL_STEP = 3  # Ticks.
_WRECK = "#b8b3a7"

# Adds to the axes whatever moves, as it is at a tick.
Painter = Callable[[int], None]


def _trail(replay: RecordedFight, tick: int) -> Any:
    """Shape (units, points, dimensions)."""
    first = max(0, tick - _TRAIL_SECONDS * replay._header.ticks_per_second)
    return replay.position[first : tick + 1][::-_TRAIL_STEP].swapaxes(0, 1)


def _teams_at(replay: RecordedFight, tick: int) -> Any:
    arrays = replay._arrays
    if replay.world is None:
        return arrays["units.team"]
    return tank_teams(arrays)[tanks_in_rows(arrays, tick, np.arange(len(replay.names)))]


def _battle_view(replay: RecordedFight) -> Any:
    margin = 3 * replay._arrays["tanks.tank.length"].max()
    return extent(replay) + np.array([[-margin], [margin]])


def _paint_tanks(replay: RecordedFight, tick: int, ax: Any) -> None:
    arrays, units = replay._arrays, np.arange(len(replay.names))
    tanks, alive = tanks_in_rows(arrays, tick, units), replay.alive[tick]
    colors = np.array(team_colors(replay._header.teams))[_teams_at(replay, tick)]
    trails = _trail(replay, tick).copy()
    ticks = tick - _TRAIL_STEP * np.arange(trails.shape[1])
    trails[tanks_in_rows(arrays, ticks, units[:, None]) != tanks[:, None]] = np.nan
    lines = list(trails[alive])
    ax.add_collection(LineCollection(lines, colors=colors[alive], linewidths=1, alpha=0.3))
    # Tanks that look alike are drawn in one call, and the wrecks first.
    looks = np.column_stack([alive, _teams_at(replay, tick), tank_sizes(arrays)[tanks]])
    is_there = ~np.isnan(replay.position[tick, :, 0])
    for look in np.unique(looks[is_there], axis=0):
        chosen = is_there & (looks == look).all(axis=1)
        draw_units(
            replay.position[tick, chosen],
            replay.heading[tick, chosen],
            turret_heading=replay.turret_heading[tick, chosen],
            size=tuple(look[2:]),
            color=colors[chosen][0] if look[0] else _WRECK,
            ax=ax,
        )


def _stage_battle(replay: RecordedFight, figure: Figure, height: float) -> Painter:
    arrays, ground = replay._arrays, replay._ground
    assert ground is not None
    changes = np.isin(np.arange(len(ground)), arrays["changes.obstacle"])
    ax = figure.add_axes((0, 0, 1, height))

    def draw_ground(tick: int, among: Bools, *, has_terrain: bool) -> None:
        world = ground.world_at(arrays, tick, among)
        terrain = world.terrain if has_terrain else ()
        draw_world(ax, world.obstacles, terrain, world.bounds, y_down=world.y_down)

    # Terrain that changes is painted in every frame, and so then are all the obstacles on it.
    is_relaid = bool(ground.later_terrain)
    changes |= is_relaid
    draw_ground(0, ~changes, has_terrain=not is_relaid)
    view = _battle_view(replay)
    shape = np.array([figure.bbox.width, figure.bbox.height * height])
    reach = shape * np.max((view[1] - view[0]) / shape) / 2
    shown = np.concatenate([view.mean(axis=0) - reach, view.mean(axis=0) + reach])
    show_area(ax, shown, y_down=ground.first.y_down)
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    kinds = ("hit", "engine_hit", "destroyed", "demolished")
    blows = replay.events[np.isin(replay.events["kind"], kinds)]

    def paint(tick: int) -> None:
        if changes.any() or is_relaid:
            draw_ground(tick, changes, has_terrain=is_relaid)
            show_area(ax, shown, y_down=ground.first.y_down)
        _paint_tanks(replay, tick, ax)
        ax.plot(*arrays["shells.position"][tick].T, "o", color=INK, markersize=2)
        age = (tick - blows["tick"]) / replay._header.ticks_per_second
        recent = blows[(age >= 0) & (age < 0.5)]
        ax.plot(recent["x"], recent["y"], "*", color=TEAM_COLORS[4], markersize=12, zorder=5)

    return paint


def _enlarge(ax: Any, points: Floats, height: float) -> None:
    """Makes 3D axes larger than their figure, so that these points fill it."""
    if len(points) == 0:
        return
    projected = np.stack(proj_transform(*points.T, ax.get_proj())[:2], axis=1)
    box = ax.get_position()
    places = (ax.transData - ax.figure.transFigure).transform(projected)
    low, high, room = places.min(axis=0), places.max(axis=0), np.array([1, height])
    zoom = 0.92 / max(*(high - low) / room, 0.3)
    ax.set_position([*(room / 2 + zoom * (box.p0 - (low + high) / 2)), *(zoom * box.size)])


def _stage_dogfight(replay: RecordedFight, figure: Figure, height: float) -> Painter:
    ax: Any = figure.add_axes((0, 0, 1, height), projection="3d")
    draw_paths(ax, replay, slice(None)).set_alpha(0.1)
    if not (drifts := replay._arrays["rocks.velocity"].any()):
        draw_rocks(ax, replay, 0)
    ax.set_axis_off()
    colors = np.array([*team_colors(replay._header.teams), _WRECK])[replay._arrays["units.team"]]
    _enlarge(ax, upright(replay.position[::5, replay.alive.any(axis=0)]).reshape(-1, 3), height)
    figure.add_artist(Rectangle((0, height), 1, 1, color="white", zorder=1))

    def paint(tick: int) -> None:
        if drifts and (rocks := draw_rocks(ax, replay, tick / replay._header.ticks_per_second)):
            rocks.do_3d_projection()
        trails = upright(_trail(replay, tick))
        for color in np.unique(colors):
            own = (colors == color) & replay.alive[: tick + 1].any(axis=0)
            flying = own & replay.alive[tick]
            # A NaN after each ship's trail lifts the pen.
            lines = np.pad(trails[flying], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
            ax.plot(*lines.reshape(-1, 3).T, color=color, linewidth=1.4)
            ax.plot(*trails[flying, 0].T, "o", color=color, markeredgecolor="white", zorder=3)
            ax.plot(*trails[own & ~flying, 0].T, "x", color=color)
        bullets = upright(replay._arrays["bullets.position"][tick])
        ax.plot(*bullets.T, "o", color=INK, markersize=1.2)

    return paint


def _write_caption(replay: RecordedFight, figure: Figure, tick: int) -> None:
    header = replay._header
    is_over = tick == len(replay.position) - 1
    clock = f"{tick / header.ticks_per_second:.1f} s"
    y = 1 - _CAPTION / 2 / figure.get_figheight()
    style: dict[str, Any] = {"va": "center", "parse_math": False, "fontsize": "small"}
    figure.text(
        0.985, y, f"{ending(header):.32}, {clock}" if is_over else clock, ha="right", **style
    )
    x, colors = 0.015, team_colors(header.teams)
    marks = side_marks(replay._arrays, tick) if replay.world else {}
    for team, name in enumerate(header.teams[: len(TEAM_COLORS)]):
        alive = np.sum(replay.alive[tick] & (_teams_at(replay, tick) == team))
        score = f"{name:.20}{marks.get(team, '')}: {alive}"
        text = figure.text(x, y, score, color=colors[team], weight="bold", **style)
        x += text.get_window_extent().width / figure.bbox.width + 0.03


def _pictures(replay: RecordedFight, ticks: Any, size: tuple[int, int]) -> Iterator[Image.Image]:
    """What stands still is drawn once, and each frame is painted over a copy of it."""
    dpi = size[0] / _INCHES
    figure = Figure(((size[0] + 0.5) / dpi, (size[1] + 0.5) / dpi), dpi, facecolor="white")
    canvas: Any = FigureCanvasAgg(figure)
    stage = _stage_battle if replay.world else _stage_dogfight
    paint = stage(replay, figure, 1 - _CAPTION / figure.get_figheight())
    (ax,) = figure.axes
    ax.set_autoscale_on(False)
    canvas.draw()
    background, still = canvas.copy_from_bbox(figure.bbox), set(ax.get_children())
    for tick in ticks:
        canvas.restore_region(background)
        paint(tick)
        _write_caption(replay, figure, tick)
        moving: list[Artist] = [artist for artist in ax.get_children() if artist not in still]
        for artist in sorted([*moving, *figure.texts], key=Artist.get_zorder):
            figure.draw_artist(artist)
            artist.remove()
        yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _palette(sample: Image.Image) -> Image.Image:
    """One palette for all frames, so that nothing flickers. Small things keep exact colours."""
    exact = np.array([ImageColor.getrgb(c) for c in (*TEAM_COLORS, INK, GROUND, _WRECK, "white")])
    reduced = sample.quantize(255 - len(exact), Image.Quantize.MAXCOVERAGE)
    common = np.reshape(reduced.getpalette() or [], (-1, 3))
    # Pillow matches colours only roughly, and would take a near neighbour for an exact one.
    apart = np.abs(common[:, None] - exact).max(axis=2).min(axis=1) > 8
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.concatenate([exact, common[apart]]).ravel().tolist())
    return palette


def _frame_count(seconds: float, speed: float | None) -> int:
    speed = max(1, seconds / DEFAULT_SECONDS) if speed is None else speed
    speed = read_number(speed, "speed", 0.01, sys.float_info.max, "finite and at least 0.01")
    return ceil(round(seconds / speed * FRAMES_PER_SECOND, 6)) + 1


def _size(replay: RecordedFight, width: int) -> tuple[int, int]:
    if width not in WIDTHS:
        raise ValueError(f"width must be a whole number from 160 to 2000, not {width!r:.80}")
    across, along = np.ptp(_battle_view(replay), axis=0) if replay.world else (8, 5)
    return int(width), round(width * (np.clip(along / across, 0.4, 1) + _CAPTION / _INCHES))


def write_gif(
    replay: RecordedFight,
    file: BinaryIO,
    start: float,
    end: float | None,
    speed: float | None,
    width: int,
) -> None:
    end = inf if end is None else read_number(end, "end", -inf, inf, "a number of seconds")
    end = min(end, replay.duration)
    start = read_number(start, "start", 0, end, f"from 0 to the end, which is at {end:g} s")
    count, size = _frame_count(end - start, speed), _size(replay, width)
    if count * size[0] * size[1] > MAX_PIXELS:
        raise ValueError(
            f"{count:,} frames of {size[0]} by {size[1]} pass the limit of 1e9 pixels; "
            "raise speed, lower width, or choose a part with start and end"
        )
    ticks = np.rint(np.linspace(start, end, count) * replay._header.ticks_per_second).astype(int)
    pictures = _pictures(replay, [ticks[count // 2], *ticks], size)
    palette = _palette(next(pictures))
    frames = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    durations = [1000 // FRAMES_PER_SECOND] * (count - 1) + [1000 * LAST_FRAME_SECONDS]
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
