"""Setting up a tank battle, and its file."""

from collections.abc import Mapping, Sequence
from typing import Literal, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._battle.brain import Brain
from enfilade._battle.changes import TankFight
from enfilade._battle.platoon import MAX_TANKS, Platoon, TakesPlatoons
from enfilade._battle.settings import SKILLS
from enfilade._battle.simulation import BattleSimulation
from enfilade._defaults import DEFAULTS
from enfilade._directing import DirectedScenario, Directions
from enfilade._files import PathLike, convert, read_json, replacing
from enfilade._results import Ints
from enfilade._settings import old_value, settings_after
from enfilade._simulation import Scenario, seeded
from enfilade._spelling import respell
from enfilade._state import State, encode_name, encode_teams
from enfilade._world.record import WorldRecord
from enfilade._world.world import World, native, read_indices

VERSION = 3
MAX_FILE_BYTES = 256 * 2**20
MAX_HEALTH = 1e6
VICTORIES = ("last_team", "objective", None)  # In the core's order.
_DESTRUCTIBLE = np.dtype([("obstacle", np.int32), ("health", np.float64)], align=True)


class _Version(msgspec.Struct):
    format: Literal["enfilade.battle"]
    version: int


class _Destructibles(msgspec.Struct, forbid_unknown_fields=True):
    obstacles: list[int] | int
    health: list[float] | float


class _Stored(_Version, forbid_unknown_fields=True):
    time_limit: float = DEFAULTS.time_limit
    victory: str | None = "last_team"
    platoons: list[Platoon] = []
    destructibles: list[_Destructibles] = []
    directions: Directions = msgspec.field(default_factory=Directions)
    world: WorldRecord = msgspec.field(default_factory=WorldRecord)


def marked_changeable(world: World, obstacles: Ints) -> World:
    """The same world if they are marked already, so that it keeps its prepared paths."""
    return world if world.changeable[obstacles].all() else world.with_changeable(obstacles)


def _skill_before_3(skill: object) -> object:
    """Aces did not use cover while they reloaded."""
    if isinstance(skill, list):
        return [_skill_before_3(each) for each in skill]
    is_ace = isinstance(skill, str) and skill.strip().lower() == "ace"
    return msgspec.to_builtins(SKILLS["ace"].replace(peek=False)) if is_ace else skill


def _migrate(document: object, version: int) -> _Stored:
    """Gives each setting that came after this version the value that keeps the file's meaning."""
    respelt = respell(document, _Stored)
    for platoon in respelt.get("platoons", ()):
        if "skill" in platoon:
            platoon["skill"] = _skill_before_3(platoon["skill"])
        for name, field in settings_after(version).items():
            given = platoon.setdefault(field.table, {})
            for settings in given if isinstance(given, list) else [given]:
                if isinstance(settings, dict):  # A skill may be a name instead.
                    settings.setdefault(name.partition(".")[2], old_value(field))
    return convert(respelt, _Stored)


class Battle(Scenario[BattleSimulation], TakesPlatoons, DirectedScenario):
    """A tank battle: a world and the platoons on it. It can be run any number of times.

    It ends in "victory" when no two living teams are hostile, in a "draw" when none that had an
    enemy is left, and in "timeout" at the time limit. If no teams were ever hostile, it ends in
    "arrived" when all that have an objective are there.

    Parameters
    ----------
    world : World
    time_limit : float
        In seconds, up to a day.
    victory : {"last_team", "objective", None}
        With "objective", the first team to get a tank onto its platoon's objective wins, and a last
        team wins only if it has no objective. With None, only the time limit ends the battle.

    Examples
    --------
    >>> battle = ef.Battle(ef.World(bounds=(0, 0, 2000, 1000)))
    >>> print(battle.add_platoon("blue", (300, 500), count=3, skill="ace", objective=(1700, 500)))
    [0 1 2]
    >>> print(battle.add_platoon("red", (1700, 500), heading=np.pi, count=1, skill="recruit"))
    [3]
    >>> replay = battle.run(seed=1)
    >>> print(replay.outcome, replay.winner)
    victory blue
    """

    _simulation, _noun = BattleSimulation, "tanks"

    def __init__(
        self,
        world: World,
        time_limit: float = DEFAULTS.time_limit,
        *,
        victory: str | None = "last_team",
    ) -> None:
        self._health: dict[int, float] = {}  # Of each destructible, by its index in the world.
        self._platoons: tuple[Platoon, ...] = ()
        self._ready: State | None = None  # The battle as it is now, set up.
        self.time_limit = time_limit
        self.victory = victory
        self.world = world

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_ready": None}

    @property
    def world(self) -> World:
        """The ground that it is fought on. A new one must have room for every platoon.

        Destructibles keep their indices in it.
        """
        return self._world

    @world.setter
    def world(self, world: World) -> None:
        native(world)
        if self._health and max(self._health) >= len(world):
            raise ValueError(f"that world has no obstacle {max(self._health)}, a destructible")
        world = marked_changeable(world, np.array(list(self._health), np.int64))
        for platoon in self._platoons:
            self._check_room(platoon, world)
        self._world, self._ready = world, None

    @property
    def time_limit(self) -> float:
        """In seconds."""
        return self._time_limit

    @time_limit.setter
    def time_limit(self, seconds: float) -> None:
        _core.tick_limit(seconds)
        self._time_limit, self._ready = float(seconds), None

    @property
    def victory(self) -> str | None:
        """How it is won: "last_team", "objective" or None."""
        return self._victory

    @victory.setter
    def victory(self, rule: str | None) -> None:
        if not isinstance(rule, str | None) or (rule and rule.strip().lower()) not in VICTORIES:
            raise ValueError(f"victory must be 'last_team', 'objective' or None, not {rule!r:.80}")
        self._victory, self._ready = rule and rule.strip().lower(), None

    def __repr__(self) -> str:
        sides = ", ".join(f"{platoon.count} {platoon.team}" for platoon in self._platoons)
        return f"<Battle: {sides or 'no platoons'}>"

    def add_destructibles(self, obstacles: ArrayLike, health: ArrayLike) -> None:
        """Let shells wear some of the world's obstacles down, until they block nothing.

        Each shell that strikes one takes its gun's `damage`. The battle's `world` becomes one in
        which they are marked as changeable. A `Brain` leaves the damage to your game.

        Parameters
        ----------
        obstacles : int, array_like of int, or a boolean for each obstacle
        health : float or array_like
            One for them all, or one for each.
        """
        chosen = read_indices(obstacles, len(self._world), "obstacles").ravel()
        amounts = _core.as_array(health)
        fits = amounts.dtype.kind in "iuf" and amounts.shape in ((), chosen.shape)
        if not fits or not ((amounts > 0) & (amounts <= MAX_HEALTH)).all():
            raise ValueError(
                "health must be above 0 and at most 1e6, and one number or one for each obstacle, "
                f"not {health!r:.80}"
            )
        each = np.broadcast_to(amounts.astype(float), chosen.shape)
        self._world, self._ready = marked_changeable(self._world, chosen), None
        self._health = self._health | dict(zip(chosen.tolist(), each.tolist(), strict=True))

    def _add(self, platoon: Platoon) -> Ints:
        first = self._size
        if first + platoon.size > MAX_TANKS:
            raise ValueError(f"a battle holds at most {MAX_TANKS} tanks")
        _core.check_team(encode_name(platoon.team), encode_teams(self._teams))
        self._check_room(platoon, self._world)
        platoon.warn_of_mistakes(self._world)
        self._platoons += (platoon,)
        self._ready = None
        return np.arange(first, first + platoon.size, dtype=np.int64)

    @property
    def _teams(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(platoon.team for platoon in self._platoons))

    @property
    def _size(self) -> int:
        return sum(platoon.size for platoon in self._platoons)

    def _check_room(self, platoon: Platoon, world: World) -> None:
        self._build("brain", world, [platoon], {})

    def _build(
        self, kind: str, world: World, platoons: Sequence[Platoon], health: Mapping[int, float]
    ) -> object:
        """The core's "battle" or "brain", before its seed is applied."""
        return _core.set_up_fight(
            kind,
            native(world),
            tuple(platoon.plan() for platoon in platoons),
            self._time_limit,
            VICTORIES.index(self._victory),
            np.array(sorted(health.items()), _DESTRUCTIBLE).tobytes(),
        )

    def _set_up(self, kind: str) -> State:
        if not self._platoons:
            raise ValueError("the battle has no tanks; call add_platoon first")
        built = self._build(kind, self._world, self._platoons, self._health)
        fight = TankFight(State.of_tanks(built, self._world))
        fight._take_directions(self._directions())
        return fight._state

    def _unstarted(self) -> State:
        ready = self._ready = self._ready or self._set_up("battle")
        return ready.copy()

    def brain(self, seed: int = 0) -> Brain:
        """Its crews alone, to drive the tanks of your own game. The time limit plays no part."""
        return Brain(seeded(self._set_up("brain"), seed))

    def save(self, path: PathLike) -> None:
        """Write versioned JSON, with every setting. A failed save leaves the old file whole."""
        by_health: dict[float, list[int]] = {}
        for obstacle, health in sorted(self._health.items()):
            by_health.setdefault(health, []).append(obstacle)
        stored = _Stored(
            "enfilade.battle",
            VERSION,
            self._time_limit,
            self._victory,
            list(self._platoons),
            [_Destructibles(obstacles, health) for health, obstacles in by_health.items()],
            self._directions(),
            WorldRecord.of(self._world),
        )
        text = msgspec.json.format(msgspec.json.encode(stored), indent=1)
        if len(text) >= MAX_FILE_BYTES:
            raise ValueError("this battle is larger than the 256 MiB that a battle file may hold")
        with replacing(path) as file:
            file.write(text + b"\n")

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a battle's JSON. An unknown key or a bad value is a ValueError with its place."""
        document = read_json(path, max_bytes=MAX_FILE_BYTES)
        place = ""
        try:
            version = convert(document, _Version).version
            if not 1 <= version <= VERSION:
                raise ValueError(
                    f"it has version {version}, and this enfilade reads 1 to {VERSION}"
                )
            stored = convert(document, _Stored)
            if version < VERSION:
                stored = _migrate(document, version)
            battle = cls(stored.world.to_world(), stored.time_limit, victory=stored.victory)
            for index, group in enumerate(stored.destructibles):
                place = f" - at `$.destructibles[{index}]`"
                battle.add_destructibles(group.obstacles, group.health)
            for index, platoon in enumerate(stored.platoons):
                place = f" - at `$.platoons[{index}]`"
                battle._add(platoon)
            place = ""
            battle._take_directions(stored.directions)
        except ValueError as error:
            raise ValueError(f"{path}: {error}{place}") from None
        return battle
