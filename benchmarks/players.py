"""Scripted players that try to beat the crews. They drive blue.

A player is held to what a good human could do. It decides ten times a second, knows only what its
tanks see or hear, and has a veteran's reaction time and aim error. It aims high whenever that can
reach an engine, holds fire for friends, and concentrates on the weakest enemy in view.
"""

from dataclasses import dataclass

import numpy as np

import enfilade as ef
from benchmarks.workloads import Floats

TICKS = 3
STEP = TICKS / 30
TANK, SKILL = ef.Tank(), ef.Skill()
RADIUS = 40  # For paths.
SHELL_REACTION = 0.3  # Seconds from a shell's leaving to the player's first move.


@dataclass(frozen=True)
class Style:
    """It closes to `range`, at `slant` degrees off the enemy, and then fights at `stance`."""

    range: float = 1200
    stance: float = 24
    slant: float = 0
    lead: float = 1
    setback: float = 0  # Hull lengths behind the middle that it aims, with no engine to hit.
    shuttles: bool = False  # It changes gear at random.
    circles: bool = False
    retreats: bool = False  # It backs off to keep its range.
    dodges: bool = False
    peeks: bool = False  # It backs away after each shot, and returns as it is loaded.
    waits: bool = False  # It stays where it starts until it has met the enemy.


STYLES = {
    "turret": Style(waits=True, lead=0.3),
    "shuttler": Style(range=900, stance=90, shuttles=True, lead=0.5),
    "dodger": Style(range=1000, stance=90, dodges=True, lead=0.3),
    "charger": Style(range=200, lead=0.6),
    "brawler": Style(range=330, stance=35, slant=35, shuttles=True, dodges=True, lead=0.3),
    "hugger": Style(range=90, stance=26, slant=38, dodges=True, lead=0.7),
    "rammer": Style(range=0, slant=28, dodges=True, lead=0.65),
    "fencer": Style(
        range=200, stance=35, slant=35, shuttles=True, dodges=True, lead=0.3, setback=-0.35
    ),
    "circler": Style(range=260, stance=85, slant=35, circles=True, lead=0.6),
    "kiter": Style(range=700, stance=35, retreats=True, dodges=True, lead=0.5),
    "peeker": Style(range=600, stance=40, peeks=True, lead=0.3),
    "duellist": Style(range=480, stance=40, slant=40, dodges=True, lead=0),
}


class Player:
    def __init__(self, battle: ef.Battle, style: Style, seed: int) -> None:
        self.world, self.style, self.rng = battle.world, style, np.random.default_rng(seed)
        self.sim = battle.start(seed)
        self.own, self.foes = (np.flatnonzero(self.sim.team == team) for team in ("blue", "red"))
        count = len(self.own)
        self.places = self.sim.position[self.foes].copy()  # The crews are told our start too.
        self.has_met = False
        self.target, self.ready_at = np.full(count, -1), np.zeros(count)
        self.fired_at = np.full(count, -np.inf)
        self.error = self.rng.normal(0, SKILL.aim_error, count)
        self.gear, self.shift_at = np.ones(count), np.zeros(count)
        self.via = self.sim.position[self.own].copy()

    def play(self) -> ef.BattleSimulation:
        while not self.sim.done:
            units = self.sim.units
            seen = self.look(units)
            turret, fire, high = self.shoot(units, seen)
            course, throttle = self.drive(units)
            steer = ef.wrap_angle(course - units.heading[self.own]) / (TANK.turn_rate * STEP)
            self.sim.step(ef.Controls(self.own, throttle, steer, turret, fire, high), ticks=TICKS)
        return self.sim

    def look(self, units: ef.Units) -> np.ndarray:
        own, foes, alive = self.own, self.foes, units.health > 0
        found = ef.detect(
            self.world,
            units.position[own],
            units.turret_heading[own],
            units.position[foes],
            hull_headings=units.heading[own],
            hulls=ef.Hulls(units.position, units.heading),
        )
        both = alive[own, None] & alive[foes]
        noticed = (found.detected & both).any(axis=0) | units.fired[foes]
        self.has_met |= noticed.any()
        self.places[noticed] = units.position[foes][noticed]
        self.places[~alive[foes]] = 1e6
        self.ranges = np.linalg.norm(self.places - units.position[own, None], axis=2)
        return found.seen & both

    def shoot(self, units: ef.Units, seen: np.ndarray) -> tuple[Floats, np.ndarray, np.ndarray]:
        at, now = units.position[self.own], self.sim.time
        is_held = np.arange(len(self.foes)) == self.target[:, None]
        cost = np.where(seen, self.ranges + 5 * units.health[self.foes] - 200 * is_held, np.inf)
        target = np.where(seen.any(axis=1), cost.argmin(axis=1), -1)
        self.ready_at[target != self.target] = now + SKILL.reaction_time
        self.target = target
        self.enemy = self.places[np.where(target >= 0, target, self.ranges.argmin(axis=1))]

        heading, velocity = units.heading[self.foes][target], units.velocity[self.foes][target]
        high = abs(ef.wrap_angle(ef.bearing(self.enemy, at) - heading)) > TANK.engine_guard_angle
        facing = np.stack([np.cos(heading), np.sin(heading)], axis=1)
        plate = self.enemy - self.style.setback * TANK.length * facing
        mark = np.where(high[:, None], ef.weakpoint(self.enemy, heading, setback=0.1), plate)
        aim = np.where(
            target[:, None] >= 0,
            ef.lead_point(at, mark, velocity, lead=self.style.lead),
            self.enemy,
        )
        turret = ef.bearing(at, aim) + self.error
        fire = (target >= 0) & units.loaded[self.own] & (now >= self.ready_at)
        fire &= abs(ef.wrap_angle(turret - units.turret_heading[self.own])) < TANK.turret_rate / 30
        if fire.any():
            friends = ef.Hulls(at, units.heading[self.own])
            fire &= self.world.line_of_sight(at, aim, against=ef.Blocks.SHOTS, hulls=friends)
            self.error[fire] = self.rng.normal(0, SKILL.aim_error, fire.sum())
            self.fired_at[fire] = now
        return turret, fire, high

    def drive(self, units: ef.Units) -> tuple[Floats, Floats]:
        style, now = self.style, self.sim.time
        at, heading = units.position[self.own], units.heading[self.own]
        bearing, distance = ef.bearing(at, self.enemy), np.linalg.norm(self.enemy - at, axis=1)
        side = np.where(ef.wrap_angle(heading - bearing) < 0, -1, 1)
        course, throttle = bearing + side * np.radians(style.stance), np.zeros(len(at))
        if style.shuttles:
            due = now >= self.shift_at
            self.gear[due] *= -1
            self.shift_at[due] = now + self.rng.uniform(0.6, 1.6, due.sum())
            throttle = np.where(self.gear > 0, 0.7, -1)
        throttle = throttle + style.circles - (style.retreats & (distance < 0.9 * style.range))
        is_peeking = style.peeks & (now - self.fired_at < TANK.reload_time + 0.5)
        throttle = np.where(is_peeking, np.where(now - self.fired_at < 1.5, -1, 0.6), throttle)

        closes = ((self.target < 0) | (distance > style.range)) & ~is_peeking
        closes &= (units.health[self.own] > 0) & (self.has_met or not style.waits)
        if closes.any():
            way = self.way_to_enemy(at, closes)
            is_open = (self.target >= 0) & (abs(ef.wrap_angle(way - bearing)) < 0.1)
            way = way + is_open * side * np.radians(style.slant)
            course = np.where(closes, way, course)
            throttle = np.where(closes, abs(ef.wrap_angle(way - heading)) < 0.7, throttle)
        return course, self.dodge(units, throttle) if style.dodges else throttle

    def way_to_enemy(self, at: Floats, closes: np.ndarray) -> Floats:
        for tank in np.flatnonzero(closes) if self.sim.tick % (3 * TICKS) == 0 else ():
            ends = self.world.nearest_free([at[tank], self.enemy[tank]], radius=RADIUS)
            path = self.world.find_path(*ends, radius=RADIUS)
            if path is not None:
                self.via[tank] = path[np.argmax(np.linalg.norm(path - at[tank], axis=1) > 25)]
        return ef.bearing(at, self.via)

    def dodge(self, units: ef.Units, throttle: Floats) -> Floats:
        """Of its own throttle and the two extremes, it takes what leaves the most room."""
        flown = np.linalg.norm(units.shells - units.position[units.shell_shooter], axis=1)
        known = np.isin(units.shell_shooter, self.foes) & (
            flown > SHELL_REACTION * TANK.shell_speed
        )
        if not known.any():
            return throttle
        way = (units.shell_velocity[known] @ (1, 1j)) / TANK.shell_speed
        local = (
            (units.position[self.own] @ (1, 1j))[:, None] - units.shells[known] @ (1, 1j)
        ) / way
        facing = np.exp(1j * units.heading[self.own])[:, None] / way
        time, speed = local.real / TANK.shell_speed, self.sim.speed[self.own, None]
        half_width = (TANK.length * abs(facing.imag) + TANK.width * abs(facing.real)) / 2
        choices = np.array([throttle, np.ones_like(throttle), -np.ones_like(throttle)])
        wanted = (choices * np.where(choices > 0, TANK.top_speed, TANK.reverse_speed))[..., None]
        ramp = np.minimum(abs(wanted - speed) / TANK.acceleration, time)
        run = speed * time + np.sign(wanted - speed) * TANK.acceleration * ramp * (time - ramp / 2)
        room = np.where(time > 0, abs(local.imag + run * facing.imag) - half_width, np.inf)
        return np.take_along_axis(choices, np.minimum(room.min(axis=2), 6).argmax(axis=0)[None], 0)[
            0
        ]
