"""Measure fighter pilots against each other and against scripted players, for the manual's tables.

The players fly on physics that is not the simulator's: frames last from 15 to 50 ms, the stick acts
late, and the ships cannot stop. A player sees enemies 0.15 s late and allows for that, has no error
of aim, and comes to no harm from a rock, a ship or a friend's fire.
"""

import argparse
from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import enfilade as ef
from benchmarks.study import print_head, print_row
from benchmarks.workloads import Floats

SKILLS = "recruit", "veteran", "ace", "elite"
GUN, RADIUS, ROCKS, SECONDS = ef.MachineGun(), 6, 10, 90
APART = 30_000  # Many games share one brain, out of each other's sight.


class Physics(NamedTuple):
    """`lag` and `drift` are the seconds for the turn to follow the stick, and the path the nose."""

    model: ef.FlightModel
    lag: float
    drift: float


def _physics(lag: float, drift: float, **rates: float) -> Physics:
    return Physics(ef.FlightModel(boost_factor=1, level_rate=0, **rates), lag, drift)


PHYSICS = {
    "crisp": _physics(0.1, 0.02, min_speed=35),
    "drifting": _physics(0.15, 0.6, min_speed=30, turn_rate=1.7),
    "banking": _physics(0.1, 0.15, min_speed=45, yaw_rate=0.4, roll_rate=2.8),
}


class Style(NamedTuple):
    """How a player flies. Each leads the nearest enemy, and by default slows for a hard turn."""

    cruise: float = 1  # Its throttle with the enemy ahead,
    corner: float = 0  # and otherwise.
    leaves: float = 0  # After a pass it flies on to this range.
    weave: float = 0  # How hard it corkscrews while it is too far off to hit.
    breaks: float = 0  # How hard it does so with an enemy behind it.


STYLES = {
    "chaser": Style(),
    "crawler": Style(cruise=0),
    "racer": Style(corner=1),
    "jouster": Style(leaves=280),
    "weaver": Style(weave=0.6),
    "scissorer": Style(cruise=0.6, breaks=1.5),
}


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def turned(orientation: Floats, vectors: Any) -> Floats:
    twist = 2 * np.cross(orientation[..., :3], vectors)
    return vectors + orientation[..., 3:] * twist + np.cross(orientation[..., :3], twist)


class Games:
    """Games side by side. Arrays have the shape (games, ships), with the players first."""

    def __init__(self, physics: Physics, skill: str, count: int, styles: list[Style]) -> None:
        self.physics, self.count, games = physics, count, len(styles)
        self.style = Style(*np.array(styles).T[..., None])
        self.rng = rng = np.random.default_rng(0)
        middle = np.arange(games)[:, None, None] * np.array([APART, 0, 0])
        self.is_player = np.arange(2 * count) < count
        way = (
            unit(rng.normal(0, (1, 0.4, 1), (games, 1, 3)))
            * np.where(self.is_player, 1, -1)[:, None]
        )
        self.position = middle + 480 * way + np.arange(2 * count)[:, None] % count * (25, 30, 0)
        self.orientation = unit(rng.normal(size=(games, 2, 4))).repeat(count, axis=1)
        self.thrust = turned(self.orientation, (0, 0, -60))
        self.velocity, self.hit_from = self.thrust.copy(), self.position * np.nan
        self.controls = np.zeros((3, games, 2 * count))
        self.health = np.full((games, 2 * count), 20.0)
        self.reload, self.crashes, self.flown = np.zeros((3, games, 2 * count))
        self.is_leaving, self.is_touching = np.zeros((2, games, 2 * count), bool)
        self.bullets = np.empty((0, 8))  # Position, velocity, game and seconds left.
        self.shooters = np.empty(0, int)
        self.seen: deque[tuple[float, Floats, Floats]] = deque()
        self.centers = middle + rng.normal(0, 110, (games, ROCKS, 3))
        self.halves = rng.uniform(8, 55, (games, ROCKS, 3))
        turns, self.drifts = (
            unit(rng.normal(size=(games, ROCKS, 4))),
            rng.normal(0, 2, (games, ROCKS, 3)),
        )
        self.axes = turned(turns[:, :, None], np.eye(3))

        fight = ef.Dogfight()
        for places in self.position:
            for team, own, other in (
                ("players", *np.split(places, 2)),
                ("pilots", *np.split(places, 2)[::-1]),
            ):
                fight.add_squadron(
                    team, positions=own, skill=skill, model=physics.model, objective=other[0]
                )
        centers, halves, drifts = (
            a.reshape(-1, 3) for a in (self.centers, self.halves, self.drifts)
        )
        fight.add_rocks(centers, halves, orientation=turns.reshape(-1, 4), velocity=drifts)
        self.brain = fight.brain()

    def is_in_rock(self, games: Any, points: Floats, radius: float) -> NDArray[np.bool_]:
        local = np.einsum("nkij,nkj->nki", self.axes[games], points[:, None] - self.centers[games])
        outside = np.maximum(np.abs(local) - self.halves[games], 0)
        return np.any((outside**2).sum(axis=2) <= radius**2, axis=1)

    def play_players(self) -> Floats:
        """Return yaw, pitch, roll, throttle and trigger."""
        now, style = self.brain.time, self.style
        self.seen.append((now, self.position.copy(), self.velocity.copy()))
        while self.seen[0][0] < now - 0.15:
            self.seen.popleft()
        then, position, velocity = self.seen[0]
        position = position + velocity * (now - then)
        ranges = np.linalg.norm(position[:, None] - self.position[:, :, None], axis=3)
        ranges = np.where(~self.is_player & (self.health > 0)[:, None], ranges, 1e9)
        target, distance = (
            (np.arange(len(ranges))[:, None], ranges.argmin(axis=2)),
            ranges.min(axis=2),
        )
        flight = np.minimum(distance / GUN.bullet_speed, 1)[..., None]
        aim = position[target] + velocity[target] * flight - self.position
        x, y, z = np.moveaxis(unit(turned(self.orientation * (-1, -1, -1, 1), aim)), 2, 0)
        fire = (z < -0.99) & (distance < GUN.range)
        swirl = style.weave * (distance > 180) + style.breaks * (z > 0.5)
        self.is_leaving = (self.is_leaving | (distance < 60)) & (distance < style.leaves)
        stays = ~self.is_leaving
        x, y = (x + swirl * np.cos(2.5 * now)) * stays, (y + swirl * np.sin(2.5 * now)) * stays
        z = np.where(stays, z, -1)
        off, model = np.arctan2(np.hypot(x, y), -z), self.physics.model
        roll = -np.arctan2(x, y) * np.minimum(6 * off, 2) * (model.yaw_rate is not None)
        yaw = 6 * np.arctan2(x, -z) * model.turn_rate / (model.yaw_rate or model.turn_rate)
        throttle = np.where(off > 0.6, style.corner, style.cruise)
        return np.array([*np.clip([yaw, 6 * np.arctan2(y, abs(z)), roll], -1, 1), throttle, fire])

    def shoot(self, trigger: NDArray[np.bool_], dt: float) -> None:
        games, ships = np.nonzero(trigger & (self.reload <= 0))
        self.reload[games, ships] += 1 / GUN.fire_rate
        self.reload[self.reload > 0] -= dt
        noses = turned(self.orientation[games, ships], (0, 0, -1))
        shots = GUN.bullet_speed * unit(self.rng.normal(noses, GUN.spread / 2))
        life = np.full(len(games), GUN.range / GUN.bullet_speed)
        bullets = np.r_[self.bullets, np.c_[self.position[games, ships], shots, games, life]]
        shooters, games = np.r_[self.shooters, ships], bullets[:, 6].astype(int)
        offset = self.position[games] - bullets[:, None, :3]
        closing = bullets[:, None, 3:6] - self.velocity[games]
        when = np.clip((offset * closing).sum(axis=2) / (closing**2).sum(axis=2), 0, dt)
        hits = np.linalg.norm(offset - closing * when[..., None], axis=2) < RADIUS
        hits &= (self.health[games] > 0) & (shooters[:, None] != np.arange(2 * self.count))
        hits &= ~(self.is_player[shooters, None] & self.is_player)
        bullet, ship = np.nonzero(hits)
        np.subtract.at(self.health, (games[bullet], ship), GUN.damage)
        self.hit_from[:] = np.nan
        self.hit_from[games[bullet], ship] = -bullets[bullet, 3:6]
        bullets[:, :3] += bullets[:, 3:6] * dt
        bullets[:, 7] -= dt
        flies = ~hits.any(axis=1) & (bullets[:, 7] > 0) & ~self.is_in_rock(games, bullets[:, :3], 0)
        self.bullets, self.shooters = bullets[flies], shooters[flies]

    def fly(self, controls: Floats, is_flying: NDArray[np.bool_], dt: float) -> None:
        model, lag, drift = self.physics
        self.controls += (controls[:3] - self.controls) * -np.expm1(-dt / lag)
        yaw, pitch, roll = self.controls
        state = self.position, self.orientation, self.thrust
        moved = ef.move_ship(*state, yaw, pitch, roll, controls[3], dt, model=model)
        self.orientation, self.thrust = moved.orientation, moved.velocity
        self.velocity += (self.thrust - self.velocity) * -np.expm1(-dt / drift)
        self.position += self.velocity * dt * is_flying[..., None]
        self.centers += self.drifts * dt

        is_pilot = is_flying & ~self.is_player
        games, ships = np.nonzero(is_pilot)
        points = self.position[games, ships]
        gaps = np.linalg.norm(self.position[games] - points[:, None], axis=2)
        touches = ((gaps < 2 * RADIUS) & is_pilot[games]).sum(axis=1) > 1
        touches |= self.is_in_rock(games, points, RADIUS)
        self.crashes[games, ships] += touches & ~self.is_touching[games, ships]
        self.is_touching[games, ships] = touches
        self.flown += is_pilot * dt

    def survivors(self) -> NDArray[np.bool_]:
        """Whether the players, and the pilots, have a ship left in each game."""
        return np.any(self.health.reshape(-1, 2, self.count) > 0, axis=2).T

    def play(self) -> None:
        dt, manual = 0.0, np.flatnonzero(np.tile(self.is_player, len(self.health)))
        while self.brain.time < SECONDS and (goes_on := self.survivors().all(axis=0)).any():
            is_flying = (self.health > 0) & goes_on[:, None]
            ships = ef.Ships(
                self.position.reshape(-1, 3),
                self.orientation.reshape(-1, 4),
                velocity=self.velocity.reshape(-1, 3),
                health=(self.health * is_flying).ravel(),
                hit_from=self.hit_from.reshape(-1, 3),
            )
            own = self.brain.think(dt, ships, manual=manual)
            pilots = np.reshape(
                [own.yaw, own.pitch, own.roll, own.throttle, own.fire], (5, *is_flying.shape)
            )
            controls = np.where(self.is_player, self.play_players(), pilots)
            dt = self.rng.uniform(0.015, 0.05)
            self.shoot((controls[4] > 0) & is_flying, dt)
            self.fly(controls, is_flying, dt)


def players(skill: str, games: int) -> None:
    print_head(f"{skill}s win, lose", *STYLES, "crashes")
    for count in (1, 3):
        for name, physics in PHYSICS.items():
            played = Games(
                physics, skill, count, [s for s in STYLES.values() for _ in range(games)]
            )
            played.play()
            theirs, ours = played.survivors().reshape(2, -1, games)
            shares = zip((ours & ~theirs).mean(axis=1), (theirs & ~ours).mean(axis=1), strict=True)
            cells = (f"{wins:.0%}, {losses:.0%}" for wins, losses in shares)
            crashes = 1200 * played.crashes.sum() / played.flown.sum()
            print_row(f"{count}v{count}, {name}", *cells, f"{crashes:.1f}")


def meeting(seed: int, count: int, blue: dict[str, Any], red: dict[str, Any]) -> ef.Dogfight:
    """Two squadrons that fly at each other through turned, drifting rocks."""
    rng, fight = np.random.default_rng(seed), ef.Dogfight()
    for team, side, own in (("blue", 1, blue), ("red", -1, red)):
        place, facing = rng.normal((0, 0, 520 * side), (150, 70, 0)), (0, side < 0, 0, side > 0)
        fight.add_squadron(
            team,
            place,
            orientation=np.array(facing, float),
            count=count,
            objective=(0, 0, 0),
            **own,
        )
    fight.add_rocks(
        rng.uniform(-250, 250, (12, 3)),
        rng.uniform(8, 50, (12, 3)),
        orientation=rng.normal(size=(12, 4)),
        velocity=rng.normal(0, 3, (12, 3)),
    )
    return fight


def skills(fights: int) -> None:
    trials: list[tuple[str, int, dict[str, Any], dict[str, Any]]] = [
        (
            f"3v3, {SKILLS[rank]} against {SKILLS[rank - step]}",
            3,
            {"skill": SKILLS[rank]},
            {"skill": SKILLS[rank - step]},
        )
        for step in (1, 0)
        for rank in range(step, 4)
    ]
    aces = {"skill": "ace"}
    trials.append(
        ("2v2, aces with `teamwork` against aces without", 2, aces, aces | {"teamwork": False})
    )
    print_head("fight", "the first wins, of those decided", "decided", "median time")
    for name, *sides in trials:
        runs = [meeting(seed, *sides).run_many([seed]) for seed in range(fights)]
        winners = np.concatenate([run.winner for run in runs])
        wins, decided = np.mean(winners == "blue"), np.mean(winners != "")
        time = np.median([run.duration for run in runs])
        print_row(name, f"{wins / decided:.0%}", f"{decided:.0%}", f"{time:.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pilots", description=__doc__)
    parser.add_argument("study", choices=["skills", *SKILLS], help="or a skill, against players")
    parser.add_argument(
        "--games", type=int, help="for each cell (default: 500, or 40 with players)"
    )
    options = parser.parse_args()
    if options.study == "skills":
        skills(options.games or 500)
    else:
        players(options.study, options.games or 40)
