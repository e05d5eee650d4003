"""Relations, stances and priorities, which scenarios and running fights of every kind take."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import groupby
from math import inf, isinf, nan
from typing import Any, ClassVar

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._settings import read_number, read_whole
from enfilade._state import State
from enfilade._tactics.formations import read_formation

# Each is in the core's order.
RELATIONS = ("hostile", "neutral", "friendly")
MOVES = ("roam", "defend", "obey")
FIRES = ("free", "return", "hold")

Indices = NDArray[np.int32]


def read_word(word: object, name: str, words: Sequence[str]) -> int:
    if isinstance(word, str) and (plain := word.strip().lower()) in words:
        return words.index(plain)
    raise ValueError(f"{name} must be one of {', '.join(words)}, not {word!r:.80}")


def read_team(team: object, name: str, teams: Sequence[str]) -> int:
    if not isinstance(team, str) or team not in teams:
        known = f" ({', '.join(teams):.200})" if teams else ""
        raise ValueError(f"{name} must be a team that has been added{known}, not {team!r:.80}")
    return teams.index(team)


def read_team_name(team: object) -> str:
    if not isinstance(team, str) or "\0" in team:
        raise ValueError(f"team must be a name, such as 'red', not {team!r:.80}")
    return str(team)


def plan_route(
    objective: ArrayLike | None, patrol: ArrayLike, formation: str | None
) -> tuple[bytes, bytes, int]:
    """Checked points and a formation, as the core reads them."""
    kind = -1 if formation is None else read_formation(str(formation).strip().lower())[0]
    point = b"" if objective is None else np.array(objective, float).tobytes()
    return point, np.array(patrol, float).tobytes(), kind


def read_units(units: ArrayLike, name: str, count: int) -> Indices:
    given = _core.as_array(units)
    if given.dtype == bool and given.shape == (count,):
        given = np.flatnonzero(given)
    if given.size and (given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= count):
        raise ValueError(
            f"{name} must be indices from 0 to {count - 1}, or a boolean for each {name[:-1]}, "
            f"not {units!r:.80}"
        )
    return given.astype(np.int32).ravel()


def read_tank(tank: ArrayLike, count: int, name: str = "tank") -> int:
    """One index, which may come as an array of one, as `add_platoon` returns it."""
    given = _core.as_array(tank)
    index = given.item() if given.size == 1 else tank
    return read_whole(index, name, 0, count - 1, f"an index from 0 to {count - 1}")


def relations_of(state: State) -> dict[tuple[int, int], int]:
    """Of the pairs of teams that have been named, with the lesser first. The rest are hostile."""
    columns = (state[f"relations.{name}"].tolist() for name in ("team", "other", "relation"))
    return {(team, other): relation for team, other, relation in zip(*columns, strict=True)}


class Directed(ABC):
    """A scenario, or a fight that is running. A call that is refused changes nothing."""

    _noun: ClassVar[str]  # What its units are: "tanks" or "ships".

    @property
    @abstractmethod
    def _teams(self) -> Sequence[str]: ...

    @property
    @abstractmethod
    def _size(self) -> int:
        """How many units it has."""

    def _choose(self, units: ArrayLike) -> Indices:
        """Checks a caller's units."""
        return read_units(units, self._noun, self._size)

    def _read_unit(self, unit: ArrayLike | None, name: str) -> int:
        return -1 if unit is None else read_tank(unit, self._size, name)

    @abstractmethod
    def _direct(self, change: Any, *arguments: Any) -> None:
        """Carries out one of the core's changes, or keeps it for when the fight is set up.

        A value that is −1 or NaN is left as it is.
        """

    def set_relation(self, team: str, other: str, relation: str) -> None:
        """Make two teams "hostile", as they are at first, "neutral" or "friendly".

        It holds both ways, and does not pass on to a friend's friends. A neutral is never a target
        or a threat, and is kept out of the line of fire. Friends also share roads and contacts.
        """
        pair = read_team(team, "team", self._teams), read_team(other, "other", self._teams)
        if team == other:
            raise ValueError("a relation is between two different teams")
        self._direct(_core.set_relation, *sorted(pair), read_word(relation, "relation", RELATIONS))

    def set_stance(
        self, tanks: ArrayLike, *, move: str | None = None, fire: str | None = None
    ) -> None:
        """Say how freely the platoon of each of these tanks fights. None leaves that as it is.

        Parameters
        ----------
        tanks : int, array_like of int, or a boolean for each tank
        move : {"roam", "defend", "obey"}, optional
            It leaves its orders to fight anywhere, as at first; goes after nothing beyond
            `Doctrine.chase_range` of its post or road; or neither stops nor turns aside.
        fire : {"free", "return", "hold"}, optional
            At any enemy, as at first; only at one that has hit a member, or fired within 10° of
            one, within `Doctrine.memory_time`; or never.
        """
        self._direct(
            _core.set_stance,
            self._choose(tanks).tobytes(),
            -1 if move is None else read_word(move, "move", MOVES),
            -1 if fire is None else read_word(fire, "fire", FIRES),
        )

    def set_priority(
        self, tanks: ArrayLike, priority: float | None = None, *, max_attackers: float | None = None
    ) -> None:
        """Say how these tanks count as targets. None leaves that value as it is.

        Parameters
        ----------
        tanks : int, array_like of int, or a boolean for each tank
        priority : float, optional
            At first 1. Of those that a crew can shoot, it shoots the highest. 0 is never a target,
            unless by order.
        max_attackers : int or inf, optional
            At first inf. No more than this many hold a turn to fire at each. A turn lasts until the
            shooter has reloaded, and goes to the one that has waited longest.
        """
        rank, most, expected = nan, nan, "a whole number, 0 or more, or infinity"
        if priority is not None:
            rank = read_number(priority, "priority", 0, 1e9, "from 0 to 1e9")
        if max_attackers is not None:
            most = read_number(max_attackers, "max_attackers", 0, inf, expected)
            if not (isinf(most) or most.is_integer()):
                raise ValueError(f"max_attackers must be {expected}, not {most}")
        self._direct(_core.set_priority, self._choose(tanks).tobytes(), rank, most)

    def _take_directions(self, stored: "Directions") -> None:
        """A bad entry is a ValueError with its place in the file."""
        calls: Any = self.set_relation, self.set_stance, self.set_priority
        for key, call in zip(stored.__struct_fields__, calls, strict=True):
            for index, entry in enumerate(getattr(stored, key)):
                keywords = msgspec.structs.asdict(entry)
                try:
                    call(keywords.pop(entry.__struct_fields__[0]), **keywords)
                except ValueError as error:
                    raise ValueError(f"{error} - at `$.directions.{key}[{index}]`") from None


class Relation(msgspec.Struct, forbid_unknown_fields=True):
    team: str
    other: str
    relation: str


class Stance(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    units: list[int] | int
    move: str | None = None
    fire: str | None = None


class Priority(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    units: list[int] | int
    priority: float | None = None
    max_attackers: float | None = None


class Directions(msgspec.Struct, forbid_unknown_fields=True):
    """As a scenario's file has them. Later entries override earlier ones."""

    relations: list[Relation] = []
    stances: list[Stance] = []
    priorities: list[Priority] = []


class DirectedScenario(Directed):
    """It keeps the latest value of each thing that was set, in the order of setting."""

    # Each is replaced and never changed, so a shallow copy of a scenario is independent.
    _relations: dict[tuple[int, int], int] = {}  # noqa: RUF012
    _directed: dict[tuple[str, int], Any] = {}  # noqa: RUF012
    _ready: Any

    def _direct(self, change: Any, *arguments: Any) -> None:
        self._ready = None
        if change is _core.set_relation:
            self._relations = self._relations | {arguments[:2]: arguments[2]}
            return
        names = ("move", "fire") if change is _core.set_stance else ("priority", "max_attackers")
        units = np.frombuffer(arguments[0], np.int32).tolist()
        given = zip(names, arguments[1:], strict=True)
        new = {(name, unit): value for name, value in given if value >= 0 for unit in units}
        self._directed = {key: old for key, old in self._directed.items() if key not in new} | new

    def _directions(self) -> Directions:
        stored, teams = Directions(), self._teams
        for (team, other), relation in self._relations.items():
            stored.relations.append(Relation(teams[team], teams[other], RELATIONS[relation]))
        for (name, value), run in groupby(self._directed.items(), lambda i: (i[0][0], i[1])):
            units = [unit for (_, unit), _ in run]
            if words := {"move": MOVES, "fire": FIRES}.get(name):
                stored.stances.append(Stance(units, **{name: words[value]}))
            elif value < inf:  # JSON has no infinity, and it is the default.
                stored.priorities.append(Priority(units, **{name: value}))
        return stored
