"""The picture of a game: the ground and its fog, the tanks, the crews' minds and the gauges."""

from functools import cache
from itertools import compress

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

import enfilade as ef
from enfilade._play.canvas import INK, PAPER, Canvas, Colors
from enfilade._play.game import NEWS_SECONDS, TICK_RATE, Floats, Game, outlines

FOG, WATCHED = "#a9aca6", "#ffe2c8"
FRIEND, ENEMY, WRECK = ("#0072b2", "#56b4e9"), ("#d55e00", "#f5a25d"), ("#55524e", "#77736d")
_SIDES = {"friendly": FRIEND, "neutral": ("#009e73", "#6fd0b4"), "hostile": ENEMY}
_GOLD, _GREEN, _GREY = "#f0b429", "#2fae7d", "#8b9099"
_DOT = pygame.Color("#96998f")
_SQUARE = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)]) / 2
_VIEW_HEIGHT = 1500  # How much ground the window shows at first, for a standard tank.
_BURSTS = {"impact": 12, "ricochet": 12, "stopped": 12, "hit": 24, "engine_hit": 34}
_BURSTS |= {"destroyed": 70, "demolished": 55}
_BURST_SECONDS = 0.4
_CAPTIONS = {"hit": "−{:.0f}", "engine_hit": "engine −{:.0f}"}
_CAPTIONS |= {"ricochet": "ricochet", "stopped": "no damage"}
_KEYS = (
    ("W A S D, or arrows", "drive"),
    ("Mouse", "aim"),
    ("Left button, or Space", "fire"),
    ("Right button", "fire high, at the engine"),
    ("Wheel", "zoom"),
    ("Tab", "what the crews know and intend"),
    ("P", "pause"),
    ("Esc", "save the replay and quit"),
)


def _toward(heading: ArrayLike) -> Floats:
    return np.stack([np.cos(heading), np.sin(heading)], axis=-1)


def _placed(points: ArrayLike, position: Floats, heading: float) -> Floats:
    return np.asarray(np.asarray(points) @ _toward([heading, heading + np.pi / 2]) + position)


@cache
def _obstacle_colors(blocks: int, is_changeable: bool) -> Colors:
    """Most have an edge like their fill, since another would show the seams between tiles."""
    if is_changeable:
        fill, edge = "#b98a4e", "#5e421c"
    elif not blocks & ef.Blocks.SIGHT:
        fill = edge = "#7fa6c9"
    else:
        fill = edge = "#5a5753" if blocks & ef.Blocks.SHOTS else "#6f9160"
    return pygame.Color(fill) if blocks else None, pygame.Color(edge)


def _overlap(boxes: Floats, low: Floats, high: Floats) -> NDArray[np.bool_]:
    return np.asarray(((boxes[:, 0] <= high) & (boxes[:, 1] >= low)).all(axis=1))


def _terrain_color(speed: float) -> str:
    """Browner for slower ground, and bluer for faster."""
    full = pygame.Color("#c9a36b" if speed < 1 else "#a9c3de")
    return full.lerp("white", min(speed, 1 / speed) ** 2).hex


class View:
    def __init__(self, game: Game, surface: pygame.Surface) -> None:
        self.game, self.canvas = game, Canvas(surface)
        self.magnification, self.shows_minds = 1.0, False
        self._rings, self._boxes = outlines(game.sim.world.obstacles)
        terrain = game.sim.world.terrain
        self._regions, self._region_boxes = outlines([shapes for shapes, _ in terrain])
        self._tints = [_terrain_color(speed) for _, speeds in terrain for speed in speeds.tolist()]
        self._poses = np.empty((0, 4))  # Each tank as it is drawn: x, y, heading, turret heading.
        self._follow(0)

    def draw(self, pointer: ArrayLike, *, is_paused: bool, lag: float = 0) -> None:
        """`lag` is the share of the way back to the last picture at which tanks are shown."""
        game, sim = self.game, self.game.sim
        self._follow(lag)
        self._draw_ground()
        is_revealed = self.shows_minds or bool(game.ending)
        sides = [game.relation_to(team) for team in sim.team.tolist()]
        is_friend = [side == "friendly" for side in sides]
        present = np.flatnonzero(~np.isnan(sim.position[:, 0])).tolist()
        shown = [
            i for i in present if is_revealed or is_friend[i] or game.sees(self._hull(i)).any()
        ]
        minds = {i: sim.explain(i) for i in shown if self.shows_minds and sim.alive[i]}
        minds.pop(game.player, None)
        colors = {i: _SIDES[sides[i]] for i in shown}
        watched = [
            self._field_of_view(i, self._designs[i].fov) for i in minds if colors[i] == ENEMY
        ]
        regions = [[region] for region in watched if len(region) > 2]
        self.canvas.tint(regions, [WATCHED] * len(regions))
        for tank, mind in minds.items():
            self._draw_mind(tank, mind, colors[tank][0])
        for tank in sorted(shown, key=sim.alive.__getitem__):
            self._draw_tank(tank, colors[tank] if sim.alive[tank] else WRECK)
        self._draw_gunfire(is_revealed, lag)
        for tank, mind in minds.items():
            x, y = self.canvas.pixels(self._poses[tank, :2])
            below = x, y + self._extent(tank) + 12
            self.canvas.text(mind.behavior.replace("_", " "), below, 12, back=colors[tank][0])
        self._draw_gauges()
        self._draw_notice(minds, self.canvas.place(pointer))
        if game.ending:
            rows = (("R", "play again"), _KEYS[-3], _KEYS[-1])
            self._draw_card(game.ending, game.score, rows)
        elif is_paused:
            self._draw_card("Paused" if sim.tick else "enfilade", "Click or press P to play", _KEYS)
        else:
            self._draw_sights(self.canvas.place(pointer))

    def _follow(self, lag: float) -> None:
        """Poses the tanks, and keeps yours in the middle, except near the world's edge."""
        canvas, sim, world = self.canvas, self.game.sim, self.game.sim.world
        poses = np.column_stack([sim.position, sim.heading, sim.turret_heading])
        if lag and sim.tick > 1 and poses.shape == self._poses.shape:
            back = np.nan_to_num(self._poses - poses)
            poses += lag * np.hstack([back[:, :2], ef.wrap_angle(back[:, 2:])])
        self._poses, self._designs = poses, [sim.settings(i).tank for i in range(len(poses))]
        zoom = self.magnification * canvas.size[1] / (_VIEW_HEIGHT * self.game.scale)
        canvas.center = poses[self.game.player, :2]
        canvas.zoom = zoom * np.array([1, world.y_down or -1])
        if world.bounds:
            low, high = np.reshape(world.bounds, (2, 2))
            half = np.minimum((canvas.size / 2 - 50) / zoom, (high - low) / 2)
            canvas.center = canvas.center.clip(low + half, high - half)

    def _hull(self, tank: int) -> Floats:
        design = self._designs[tank]
        corners = _SQUARE * (design.length, design.width)
        return _placed(np.vstack([corners, (0, 0)]), self._poses[tank, :2], self._poses[tank, 2])

    def _extent(self, tank: int) -> float:
        """How many pixels from its middle a label clears a tank."""
        return float(0.65 * self._designs[tank].length * self.canvas.zoom[0])

    def _draw_ground(self) -> None:
        game, canvas, world = self.game, self.canvas, self.game.sim.world
        surface = canvas.surface
        surface.fill(INK)
        if world.bounds:
            corners = np.sort(canvas.pixels(np.reshape(world.bounds, (2, 2))), axis=0)
            start, end = corners.clip(0, canvas.size).round()
            surface.set_clip([*start, *(end - start)])
        surface.fill(FOG)
        canvas.polygon(PAPER, self._field_of_view(game.player, 2 * np.pi))
        low, high = np.sort(canvas.place([np.zeros(2), canvas.size]), axis=0)
        on_screen = _overlap(self._region_boxes, low, high)
        canvas.tint(list(compress(self._regions, on_screen)), compress(self._tints, on_screen))
        pitch = 200 * game.scale  # Dots on the ground show that you move, where nothing else does.
        dots = np.meshgrid(*map(np.arange, low // pitch * pitch, high, (pitch, pitch)))
        for pixel in canvas.pixels(np.stack(dots, axis=-1).reshape(-1, 2)).tolist():
            surface.fill(_DOT, (pixel, (2, 2)))
        on_screen = _overlap(self._boxes, low, high)
        colors = map(
            _obstacle_colors, *(a[on_screen].tolist() for a in (world.blocks, world.changeable))
        )
        canvas.shapes(list(compress(self._rings, on_screen.tolist())), colors)
        surface.set_clip(None)
        if game.objective is not None:
            canvas.circle(_GREEN, game.objective, 1.7 * game.tank.length * canvas.zoom[0], 3)
            self._point_at(game.objective, _GREEN)

    def _draw_tank(self, tank: int, colors: tuple[str, str]) -> None:
        sim, canvas, design = self.game.sim, self.canvas, self._designs[tank]
        position, size = self._poses[tank, :2], np.array([design.length, design.width])
        nose = [(0.32, 0.28), (0.47, 0), (0.32, -0.28)]
        for color, part in ((INK, _SQUARE), (colors[0], _SQUARE * (0.94, 0.68)), (colors[1], nose)):
            canvas.polygon(color, _placed(part * size, position, self._poses[tank, 2]))
        barrel = (_SQUARE * (0.72, 0.13) + (0.36, 0)) * size
        canvas.polygon(INK, _placed(barrel, position, self._poses[tank, 3]))
        radius = 0.3 * design.width * canvas.zoom[0]
        canvas.circle(INK, position, radius + 1)
        canvas.circle(PAPER if tank == self.game.player else colors[1], position, radius)
        if sim.alive[tank] and not self._point_at(position, colors[0]):
            above = canvas.pixels(position) - (0, self._extent(tank) + 4)
            canvas.bar(colors[1], above, (34, 4), sim.health[tank] / design.health)

    def _point_at(self, place: Floats, color: str) -> bool:
        """Draws an arrow at the window's edge, and returns True, if the place is beyond it."""
        canvas = self.canvas
        offset = canvas.pixels(place) - canvas.size / 2
        if (abs(offset) <= canvas.size / 2).all():
            return False
        tip = canvas.place(offset / max(abs(offset) / (canvas.size / 2 - 44)) + canvas.size / 2)
        arrow = np.array([(0, 0), (-20, 9), (-15, 0), (-20, -9)]) / canvas.zoom[0]
        canvas.polygon(color, _placed(arrow, tip, float(ef.bearing(canvas.center, place))), INK)
        return True

    def _draw_gunfire(self, is_revealed: bool, lag: float) -> None:
        game, canvas, units = self.game, self.canvas, self.game.sim.units
        velocities = np.asarray(units.shell_velocity)
        shells = np.asarray(units.shells) - lag / TICK_RATE * velocities
        in_view = game.sees(shells) | is_revealed
        for shell, velocity in zip(shells[in_view], velocities[in_view], strict=True):
            canvas.line(_GOLD, [shell - 0.06 * velocity, shell], 3)
            canvas.circle(INK, shell, 3)
        for event in game.news:
            kind, place = event["kind"], np.array([event["x"], event["y"]])
            age = game.sim.time - event["time"]
            if kind == "fired" and event["unit"] in game.enemies:
                is_heard = np.linalg.norm(place - game.position) <= game.tank.gunfire_range
                if is_heard and not self._point_at(place, _GOLD) and not game.sees(place):
                    canvas.circle(ENEMY[0], place, 6 + 24 * age / NEWS_SECONDS, 2)
            short_of_it = place + (game.position - place) / 100  # A burst may be on a wall's face.
            if kind not in _BURSTS or not (is_revealed or game.sees(short_of_it)):
                continue
            if (left := 1 - age / _BURST_SECONDS) > 0:
                radius = _BURSTS[kind] * game.scale * canvas.zoom[0] * (1 - left / 2)
                canvas.circle(_GOLD, place, radius, max(1, round(radius * left)))
            if age < 1 and kind in _CAPTIONS:
                above = canvas.pixels(place) - (0, 30 + 30 * age)
                canvas.text(_CAPTIONS[kind].format(event["value"]), above, 13, back=INK)

    def _field_of_view(self, tank: int, fov: float) -> Floats:
        sim, design = self.game.sim, self._designs[tank]
        return sim.world.visibility_polygon(
            self._poses[tank, :2],
            heading=self._poses[tank, 3],
            fov=fov,
            max_range=min(design.sight_range, 1000 * design.length),  # It may be infinite.
            tolerance=self.game.scale,
        )

    def _draw_mind(self, tank: int, mind: ef.Explanation, color: str) -> None:
        canvas, position, design = self.canvas, self._poses[tank, :2], self._designs[tank]
        for x, y, score in mind.cover.tolist():
            canvas.circle(_GREY if np.isnan(score) else _GREEN, (x, y), 3)
        if mind.behavior == "escape":
            way_out = position + 2 * design.length * _toward(mind.escape_heading)
            canvas.line(_GREEN, [position, way_out], 3)
        canvas.line(color, mind.path, 2)
        canvas.circle(color, mind.goal, 5)
        canvas.line(INK, [position, mind.aim])
        for _, x, y, seen, heard in mind.contacts.tolist():
            canvas.circle(color, (x, y), self._extent(tank) + 4, 3 if seen else 1)
            if not seen:
                canvas.text("heard" if heard else "?", canvas.pixels((x, y)), 14, color)

    def _draw_sights(self, pointer: Floats) -> None:
        """A ring at the mouse, and a dot where the barrel points at that range."""
        game, canvas = self.game, self.canvas
        reach = np.linalg.norm(pointer - game.position)
        barrel = game.position + reach * _toward(game.sim.turret_heading[game.player])
        canvas.circle(INK if game.reloaded == 1 else _GREY, pointer, 11, 2)
        canvas.circle(FRIEND[0], barrel, 1 + 3 * game.reloaded)

    def _draw_gauges(self) -> None:
        game, canvas, width = self.game, self.canvas, self.canvas.size[0]
        canvas.surface.fill(INK, (0, 0, width, 34))
        health = game.sim.health[game.player] / game.tank.health
        canvas.text("Hull", (30, 17))
        canvas.bar(_GREEN if health > 0.3 else ENEMY[0], (116, 17), (120, 12), max(health, 0))
        canvas.text("Gun", (208, 17))
        canvas.bar(_GOLD if game.reloaded == 1 else _GREY, (262, 17), (60, 12), game.reloaded)
        wave = f"Wave {game.wave}     " if game.wave else ""
        tally = f"{wave}Enemies {game.enemies_left}     Kills {game.kills}"
        canvas.text(tally, (max(width / 2, 440), 17), 16)
        canvas.text("Tab: their minds    P: help", (max(width - 105, 690), 17), 14, _GREY)

    def _draw_notice(self, minds: dict[int, ef.Explanation], pointer: Floats) -> None:
        game, canvas = self.game, self.canvas
        bottom = canvas.size * (0.5, 1) - (0, 24)
        if game.next_wave is not None:
            wait = np.ceil(game.next_wave - game.sim.time)
            canvas.text(f"Wave {game.wave + 1} in {wait:.0f}", (bottom[0], 80), 28, back=INK)
        if minds:
            tank = min(minds, key=lambda i: float(np.linalg.norm(self._poses[i, :2] - pointer)))
            canvas.circle(INK, self._poses[tank, :2], self._extent(tank), 1)
            canvas.text(minds[tank].reason, bottom, back=INK)
        elif game.near_door is not None:
            canvas.text("E opens or shuts the door", bottom, back=INK)

    def _draw_card(self, title: str, subtitle: str, rows: tuple[tuple[str, str], ...]) -> None:
        """Draws a card of text. While minds are shown, it is only a title."""
        canvas = self.canvas
        if self.shows_minds:
            canvas.text(title, (canvas.size[0] / 2, 130), 24, back=INK)
            return
        card = pygame.Rect(0, 0, 480, 120 + 26 * len(rows))
        card.center = canvas.surface.get_rect().center
        if self.game.ending:  # It stands clear of where the fight ended.
            card.top = 44
        pygame.draw.rect(canvas.surface, INK, card, border_radius=12)
        canvas.text(title, (card.centerx, card.top + 38), 34)
        canvas.text(subtitle, (card.centerx, card.top + 76), 16, _GOLD)
        for row, (key, action) in enumerate(rows):
            canvas.text(key, (card.left + 115, card.top + 114 + 26 * row), 15, FRIEND[1])
            canvas.text(action, (card.left + 335, card.top + 114 + 26 * row))
