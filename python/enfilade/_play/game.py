"""The rules of the game: your tank, the waves, the doors and what you can see."""

import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import enfilade as ef

Floats = NDArray[np.float64]

# You are outnumbered, so your tank is tougher and quicker than theirs.
HERO = ef.Tank(health=250, reload_time=1.2, turret_rate=4, top_speed=180, reverse_speed=120)
TICK_RATE = 30
NEWS_SECONDS = 2.0  # How long an event stays on the screen.
_REST_SECONDS = 3.0
_ORDER_SECONDS = 15.0  # Between telling a wave where you are, so that hiding cannot stall the game.
_PLATOON = 4
_APPROACH = 25  # The drive from a new platoon to you, in hull lengths.
_DOOR_REACH = 2  # In hull lengths.


def siege(world: ef.World, post: ArrayLike, heading: float = 0) -> ef.Battle:
    """Your tank alone, for the waves to find."""
    battle = ef.Battle(world, time_limit=3600, victory=None)
    battle.add_platoon("blue", post, heading=heading, count=1, tank=HERO)
    return battle


def outlines(groups: Sequence[ef.Shapes]) -> tuple[list[list[Floats]], Floats]:
    """Each shape's rings, and the two corners of the box round it."""
    rings = [own for shapes in groups for own in shapes.outlines()]
    return rings, np.reshape([(own[0].min(0), own[0].max(0)) for own in rings], (-1, 2, 2))


class Game:
    """You drive the first tank that is there at the start. `skill` replaces that of your enemies.

    A battle with ``victory=None`` has no ending of its own, so waves follow its enemies.
    """

    def __init__(self, battle: ef.Battle, skill: str | None = None, seed: int = 0) -> None:
        present = battle.start(seed).alive
        if not present.any():
            raise ValueError("the scenario has no tank to drive: every platoon arrives later")
        self.player = int(present.argmax())
        with TemporaryDirectory() as folder:  # Only its file gives a scenario's sides and goals.
            battle.save(path := Path(folder, "battle.json"))
            scenario = json.loads(path.read_bytes())
        self._read_side(scenario)
        doors = battle.world.changeable.copy()
        for group in scenario["destructibles"]:
            doors[group["obstacles"]] = False
        self.doors = np.flatnonzero(doors)
        self._door_boxes = (
            outlines(battle.world.obstacles)[1][doors] if doors.any() else np.empty((0, 2, 2))
        )
        self._battle, self._skill, self._seed = battle, skill, seed - 1
        self.restart()
        self.tank = self.sim.settings(self.player).tank
        self.scale = self.tank.length / ef.Tank().length

    def _read_side(self, scenario: dict[str, Any]) -> None:
        own = [each for each in scenario["platoons"] for _ in range(each["count"])][self.player]
        self._relations = {own["team"]: "friendly"}
        for entry in scenario["directions"]["relations"]:
            if own["team"] in (pair := [entry["team"], entry["other"]]):
                self._relations[pair[pair[0] == own["team"]]] = entry["relation"]
        goal = own["objective"]
        self.objective = np.array(goal) if goal and scenario["victory"] == "objective" else None

    def relation_to(self, team: str) -> str:
        return self._relations.get(team, "hostile")

    def restart(self) -> None:
        """Begins again, with the next seed."""
        self._seed += 1
        self.sim = self._battle.start(self._seed, record=True)
        teams = self.sim.team.tolist()
        self.enemies = np.flatnonzero([self.relation_to(team) == "hostile" for team in teams])
        if self._skill:
            self.sim.retune(self.enemies, skill=self._skill)
        taken = {team.lower() for team in self._relations}
        names = chain(self.sim.team[self.enemies], ["red", "blue"], map("enemy {}".format, count()))
        self._enemy_team = str(next(name for name in names if name.lower() not in taken))
        self.wave = self.kills = 0
        self.news = self.sim.events
        self.next_wave: float | None = None
        self._fired_at, self._next_order = -np.inf, np.inf
        self._rng = np.random.default_rng(self._seed)

    @property
    def position(self) -> Floats:
        return np.array(self.sim.position[self.player])

    @property
    def reloaded(self) -> float:
        """From 0 just after a shot to 1."""
        waited = self.sim.time - self._fired_at
        return 1.0 if waited >= self.tank.reload_time else waited / self.tank.reload_time

    @property
    def enemies_left(self) -> int:
        """How many enemies are left, including those that have yet to arrive."""
        return int((self.sim.behavior[self.enemies] != "destroyed").sum())

    @property
    def ending(self) -> str:
        """Empty until the game is over."""
        if self.sim.winner:
            return "You win" if self.relation_to(self.sim.winner) == "friendly" else "You lose"
        if not self.sim.alive[self.player]:
            return "You were destroyed"
        words = {"draw": "A draw", "timeout": "Time is up", "arrived": "You have arrived"}
        return words.get(self.sim.outcome, "")

    @property
    def score(self) -> str:
        wave = f" in wave {self.wave}" if self.wave else ""
        return f"{self.kills} kill{'s' * (self.kills != 1)} after {self.sim.time:.0f} s{wave}"

    def step(self, controls: ef.Controls) -> None:
        sim, before = self.sim, self.sim.time
        sim.step(controls)
        for event in sim.events_since(before):
            if event["kind"] == "fired" and event["unit"] == self.player:
                self._fired_at = sim.time
            elif event["kind"] == "destroyed" and event["other"] == self.player:
                self.kills += int(event["unit"] in self.enemies)
        self.news = sim.events_since(sim.time - NEWS_SECONDS)
        if self._battle.victory is None and not self.ending:
            self._direct_waves()

    def _direct_waves(self) -> None:
        sim = self.sim
        if self.enemies_left:
            if sim.time >= self._next_order:
                sim.order(self.enemies[sim.alive[self.enemies]], objective=self.position)
                self._next_order = sim.time + _ORDER_SECONDS
        elif self.next_wave is None:
            self.next_wave = sim.time + _REST_SECONDS
            sim.set_state(self.player, health=self.tank.health)
        elif sim.time >= self.next_wave:
            sim.remove(self.enemies)
            size = self.wave + 1
            platoons = [self._send(min(left, _PLATOON)) for left in range(size, 0, -_PLATOON)]
            self.enemies = np.concatenate(platoons)
            self.wave += bool(self.enemies.size)  # With no room anywhere, it is tried again.
            self.next_wave, self._next_order = None, sim.time + _ORDER_SECONDS

    def _send(self, count: int) -> NDArray[np.int64]:
        """Adds a platoon a fair drive away, out of your sight if it can be."""
        world, here, tank = self.sim.world, self.position, ef.Tank().scaled(self.scale)
        approach, radius = _APPROACH * tank.length, tank.width
        box = np.array([here - approach, here + approach])
        if world.bounds:
            box = box.clip(world.bounds[:2], world.bounds[2:])
        spots = self._rng.uniform(box[0], box[1], (4000, 2))
        spots = spots[~world.contains(spots, radius=radius)][:100]
        drives = world.path_length(world.nearest_free(here, radius=radius), spots, radius=radius)
        flaws = abs(drives / approach - 1) + world.line_of_sight(here, spots) / 2
        for spot in spots[np.argsort(flaws, kind="stable")]:
            with suppress(ValueError):  # There is room for the leader, but not for the rest.
                return self.sim.add_platoon(
                    self._enemy_team,
                    spot,
                    heading=float(ef.bearing(spot, here)),
                    count=count,
                    skill=self._skill or "veteran",
                    objective=here,
                    tank=tank,
                    doctrine=ef.Doctrine().scaled(self.scale),
                )
        return np.empty(0, np.int64)

    @property
    def near_door(self) -> int | None:
        """The nearest door within reach. A door is changeable and not destructible."""
        here, boxes = self.position, self._door_boxes
        gaps = np.linalg.norm(here.clip(boxes[:, 0], boxes[:, 1]) - here, axis=1)
        if not (gaps <= _DOOR_REACH * self.tank.length).any():
            return None
        return int(self.doors[gaps.argmin()])

    def use_door(self) -> None:
        if (door := self.near_door) is not None:
            world, shut = self.sim.world, self._battle.world.blocks[door] or ef.Blocks.ALL
            with suppress(ValueError):  # A tank in the doorway has nowhere to go.
                self.sim.set_world(world.with_blocks(door, 0 if world.blocks[door] else shut))

    def sees(self, points: Floats) -> NDArray[np.bool_]:
        """Whether each point is out of the fog. You see all round."""
        is_near = np.linalg.norm(points - self.position, axis=-1) <= self.tank.sight_range
        return np.asarray(is_near & self.sim.world.line_of_sight(self.position, points))
