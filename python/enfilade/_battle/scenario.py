"""Setting up a tank battle, and its file."""

import warnings
from typing import Any, Literal, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._battle.brain import Brain
from enfilade._battle.platoon import MAX_TANKS, Platoon, set_up
from enfilade._battle.settings import Doctrine, Skill, Tactics, Tank
from enfilade._battle.simulation import BattleSimulation
from enfilade._files import PathLike, convert, read_json, replacing
from enfilade._results import Ints
from enfilade._simulation import TIME_LIMIT, Scenario, read_seed, tick_limit
from enfilade._state import State
from enfilade._world.record import WorldRecord
from enfilade._world.world import World, native

VERSION = 2
MAX_FILE_BYTES = 256 * 2**20


class _Version(msgspec.Struct):
    format: Literal["enfilade.battle"]
    version: int


class _Stored(_Version, forbid_unknown_fields=True):
    time_limit: float = TIME_LIMIT
    platoons: list[Platoon] = []
    world: WorldRecord = msgspec.field(default_factory=WorldRecord)


class _Tank1(msgspec.Struct, frozen=True):
    """The figures that version 1 lacked, with the values that keep its meaning."""

    engine_guard_angle: float = 0
    engine_shield_gap: float = 0


class _Platoon1(msgspec.Struct):
    tank: _Tank1 = _Tank1()


class _Version1(msgspec.Struct):
    platoons: list[_Platoon1] = []


def _migrate(stored: _Stored, old: _Version1) -> None:
    for platoon, before in zip(stored.platoons, old.platoons, strict=True):
        platoon.tank = platoon.tank.replace(**msgspec.structs.asdict(before.tank))


class Battle(Scenario[BattleSimulation]):
    """A tank battle: a world and the platoons on it. It can be run any number of times.

    It ends in "victory" when one team is left, in a "draw" when none is, and in "timeout" at the
    time limit. With only one team, it ends in "arrived" when all that have an objective are there.

    Parameters
    ----------
    world : World
    time_limit : float
        In seconds, up to a day.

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

    _simulation = BattleSimulation

    def __init__(self, world: World, time_limit: float = TIME_LIMIT) -> None:
        self._platoons: tuple[Platoon, ...] = ()
        self._ready: State | None = None  # The battle as it is now, set up.
        self.time_limit = time_limit
        self.world = world

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_ready": None}

    @property
    def world(self) -> World:
        """The ground that it is fought on. A new one must have room for every platoon."""
        return self._world

    @world.setter
    def world(self, world: World) -> None:
        native(world)
        for platoon in self._platoons:
            self._check_room(platoon, world)
        self._world, self._ready = world, None

    @property
    def time_limit(self) -> float:
        """In seconds."""
        return self._time_limit

    @time_limit.setter
    def time_limit(self, seconds: float) -> None:
        tick_limit(seconds)
        self._time_limit, self._ready = float(seconds), None

    def __repr__(self) -> str:
        sides = ", ".join(f"{platoon.count} {platoon.team}" for platoon in self._platoons)
        return f"<Battle: {sides or 'no platoons'}>"

    def add_platoon(
        self,
        team: str,
        position: ArrayLike,
        *,
        heading: float = 0,
        count: int = 4,
        skill: str | Skill = "veteran",
        objective: ArrayLike | None = None,
        patrol: ArrayLike = (),
        formation: str = "wedge",
        tank: Tank = Tank(),  # noqa: B008
        tactics: Tactics = Tactics(),  # noqa: B008
        doctrine: Doctrine = Doctrine(),  # noqa: B008
    ) -> Ints:
        """Add a platoon, and return the indices of its tanks.

        Up to four tanks are one section. Five to eight split into Alpha and Bravo.

        Parameters
        ----------
        team : str
            Platoons of different teams are enemies.
        position : (x, y)
            Where the leader starts, with the rest in formation. A tank whose place is in a wall or
            taken moves to the nearest free spot. With none within 8 of its radii, it is refused.
        heading : float
        count : int
            From 1 to 8.
        skill : {"recruit", "veteran", "ace", "elite"} or Skill
        objective : (x, y), optional
            Where it drives when it knows of no enemy.
        patrol : array_like, shape (k, 2)
            Instead, points that it drives round for ever. With neither, it guards its position.
        formation : {"wedge", "line", "column"}
        tank : Tank
        tactics : Tactics
        doctrine : Doctrine
        """
        unchecked: Any = (team, position, heading, count, skill, objective, patrol, formation)
        unchecked += (tank, tactics, doctrine)
        return self._add(Platoon(*unchecked))

    def _add(self, platoon: Platoon) -> Ints:
        first = sum(other.count for other in self._platoons)
        if first + platoon.count > MAX_TANKS:
            raise ValueError(f"a battle holds at most {MAX_TANKS} tanks")
        for team in {other.team for other in self._platoons} - {platoon.team}:
            if team.strip().casefold() == platoon.team.strip().casefold():
                raise ValueError(f"team {platoon.team!r} would fight {team!r}; spell them alike")
        self._check_room(platoon, self._world)
        if factor := platoon.mismatch_of_units():
            warnings.warn(
                f"the tank and the doctrine of {platoon.team} seem to be in different units; "
                f"to match the tank, pass doctrine=doctrine.scaled({factor:.3g})",
                stacklevel=3,
            )
        if 0 < abs(platoon.heading) <= 360 and platoon.heading % 15 == 0:
            warnings.warn(
                f"the heading of {platoon.team}, {platoon.heading:g}, is taken as radians; "
                "convert degrees with math.radians",
                stacklevel=3,
            )
        self._platoons += (platoon,)
        self._ready = None
        return np.arange(first, first + platoon.count, dtype=np.int64)

    def _check_room(self, platoon: Platoon, world: World) -> None:
        try:
            set_up("brain", world, [platoon], self._time_limit)
        except ValueError as error:
            raise ValueError(
                f"cannot place {platoon.team} at {platoon.position}: {error}"
            ) from None

    def _set_up(self, kind: str) -> State:
        if not self._platoons:
            raise ValueError("the battle has no tanks; call add_platoon first")
        return set_up(kind, self._world, self._platoons, self._time_limit)

    def _unstarted(self) -> State:
        ready = self._ready = self._ready or self._set_up("battle")
        return ready.copy()

    def brain(self, seed: int = 0) -> Brain:
        """Its crews alone, to drive the tanks of your own game. The time limit plays no part."""
        state = self._set_up("brain")
        _core.start_simulation(state.native, read_seed(seed))
        return Brain(state)

    def save(self, path: PathLike) -> None:
        """Write versioned JSON, with every figure. A failed save leaves the old file whole."""
        world = WorldRecord.of(self._world)
        stored = _Stored("enfilade.battle", VERSION, self._time_limit, list(self._platoons), world)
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
            if version == 1:
                _migrate(stored, convert(document, _Version1))
            battle = cls(stored.world.to_world(), stored.time_limit)
            for index, platoon in enumerate(stored.platoons):
                place = f" - at `$.platoons[{index}]`"
                battle._add(platoon)
        except ValueError as error:
            raise ValueError(f"{path}: {error}{place}") from None
        return battle
