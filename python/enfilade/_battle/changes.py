"""What a game may do to a fight while it runs, whether the physics is ours or its own."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from math import inf
from typing import ClassVar, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._battle.platoon import (
    Platoon,
    TakesPlatoons,
    plan_orders,
    read_points,
    read_route,
    warn_of_outside,
)
from enfilade._battle.saving import load_state, save_state
from enfilade._files import PathLike
from enfilade._replay.explanation import (
    COVER_SECONDS,
    CrewView,
    Explanation,
    explain,
    latest_notes,
    read_tank,
)
from enfilade._results import Bools, Ints
from enfilade._settings import read_number
from enfilade._simulation import Fight
from enfilade._state import RAW_EVENT
from enfilade._tactics.formations import read_formation
from enfilade._world.world import World, native

NO_TANKS = np.empty(0, np.int64)
_LONGEST_COVER = 60  # Seconds. An explanation ignores a search for cover older than this.


class TankFight(Fight, TakesPlatoons):
    """What a `Brain` and a `BattleSimulation` share. A change that is refused changes nothing."""

    _roster, _minds = "roster", "crews"
    _added_at: Mapping[int, float] = {}  # When each later tank was added.
    _is_loaded = False
    _kind: ClassVar[str]

    def save(self, path: PathLike) -> None:
        """Write a saved game, with the world and the events. A failed save keeps the old file.

        Every later release opens it, and so does the C library. See docs/reference/saves.md.
        """
        save_state(self._state, path)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open a saved game. A damaged one is a ValueError that says what is wrong.

        On the release that saved it, it continues bit for bit. On a later one, the crews may make
        their plans again.
        """
        fight = cls(load_state(cls._kind, path))
        fight._is_loaded = True
        return fight

    def _read_tanks(self, tanks: ArrayLike) -> NDArray[np.int32]:
        given, count = _core.as_array(tanks), len(self._state.setup.names)
        if given.dtype == bool and given.shape == (count,):
            given = np.flatnonzero(given)
        if given.size and (given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= count):
            raise ValueError(
                f"tanks must be indices from 0 to {count - 1}, or a boolean for each tank, "
                f"not {tanks!r:.80}"
            )
        return given.astype(np.int32).ravel()

    def _find_usable(
        self, tanks: ArrayLike, missing: Callable[[], Bools]
    ) -> tuple[NDArray[np.int32], Bools]:
        """The tanks, and which are usable. A boolean mask skips missing tanks; indices do not."""
        chosen, is_mask = self._read_tanks(tanks), _core.as_array(tanks).dtype == bool
        return chosen, ~missing()[chosen] if is_mask else np.ones(len(chosen), bool)

    def _note_change(self, newcomers: Ints = NO_TANKS) -> None:
        """Called after the world, the tanks or their orders have changed."""

    @property
    def _given_world(self) -> World:
        return cast(World, self._state.setup.world)

    def _current_world(self) -> World:
        return self._given_world

    @property
    def world(self) -> World:
        """The ground as it is now. Assigning to it calls `set_world`."""
        return self._current_world()

    @world.setter
    def world(self, world: World) -> None:
        self.set_world(world)

    def set_world(self, world: World) -> None:
        """Fight on in another world, such as one with a door open, or with smoke.

        Crews plan again at their next decision. In a simulation, shells in flight meet the new
        world, and a tank that an obstacle now covers moves to the nearest free spot. Mark doors
        with `World.with_changeable`, so that the change fits in a frame.
        """
        state = self._state
        if not _core.set_world(state.native, native(world)):
            world = world._with_flags_of(_core.read_world(state.native, True))
        state.setup = replace(state.setup, world=world)
        self._note_change()

    def _add(self, platoon: Platoon) -> Ints:
        state, world = self._state, self._given_world
        platoon.warn_of_mistakes(world)
        if (outcome := str(self._labelled("match.outcome")[0])) not in ("", "timeout"):
            warnings.warn(
                f"this battle has ended in {outcome!r}, so the new platoon will never move; "
                "to send waves, make it with victory=None",
                stacklevel=3,
            )
        rows = _core.add_platoon(state.native, platoon.plan())
        teams = tuple(dict.fromkeys((*state.setup.teams, platoon.team)))
        tanks = np.frombuffer(rows, np.int32, platoon.size).astype(np.int64)
        names = dict(enumerate(state.setup.names))
        names |= {tank: f"{platoon.team} {tank}" for tank in tanks.tolist()}
        state.setup = replace(state.setup, teams=teams, names=tuple(names.values()))
        self._added_at = {**self._added_at, **dict.fromkeys(tanks.tolist(), self.time)}
        self._note_change(tanks)
        return tanks

    def remove(self, tanks: ArrayLike) -> None:
        """Take tanks or wrecks out of the fight, with their shells. Everyone forgets them.

        No other tank's index changes. Their rows read as absent, with a NaN position, until
        `add_platoon` uses them again.

        Parameters
        ----------
        tanks : int, array_like of int, or a boolean for each tank
            One that has been removed already is passed over. One that has yet to arrive never will.
        """
        _core.remove_tanks(self._state.native, self._read_tanks(tanks).tobytes())

    def order(
        self,
        tanks: ArrayLike,
        *,
        objective: ArrayLike | None = None,
        patrol: ArrayLike | None = (),
        formation: str | None = None,
    ) -> None:
        """Give new orders to the platoon of each of these tanks.

        They call off a search, but a platoon that is fighting finishes that first.

        Parameters
        ----------
        tanks : int, array_like of int, or a boolean for each tank
            Booleans pass over tanks that have been removed.
        objective : (x, y), optional
            With ``victory="objective"``, getting there wins the battle.
        patrol : array_like, shape (k, 2), optional
            With neither, the platoon holds where its leader is.
        formation : {"wedge", "line", "column"}, optional
            By default it keeps the one that it has.
        """
        chosen, usable = self._find_usable(tanks, lambda: self._state["crews.removed"])
        route = read_route(objective, patrol)
        kind = -1 if formation is None else read_formation(str(formation).strip().lower())[0]
        warn_of_outside(*route, self._given_world, stacklevel=3)
        _core.give_orders(self._state.native, chosen[usable].tobytes(), plan_orders(kind, *route))
        self._note_change()

    def report_noise(self, position: ArrayLike, radius: float, *, team: str | None = None) -> None:
        """Make a noise, such as an alarm or a thrown stone. Crews within the radius go to look.

        Parameters
        ----------
        position : (x, y)
        radius : float
            Walls do not muffle it.
        team : str, optional
            The team that made it, and so pays it no heed.
        """
        teams = self._state.setup.teams
        if team is not None and team not in teams:
            raise ValueError(f"team must be {', '.join(teams):.200} or None, not {team!r:.80}")
        [point] = read_points(position, "position", one=True)
        radius = read_number(radius, "radius", 0, inf, "0 or more")
        maker = -1 if team is None else teams.index(team)
        _core.report_noise(self._state.native, point, radius, maker)

    def explain(self, tank: ArrayLike) -> Explanation:
        """What a crew knows and intends now, for a debug overlay.

        Scoring every spot of a search for cover takes time, so searches are kept only from the
        first call on, or while recording. They go with the events that `forget_events` drops.
        """
        state = self._state
        tank = read_tank(tank, len(state.setup.names))
        crew = CrewView(*_core.explain(state.native, tank))
        span = _LONGEST_COVER if crew.words.shows_cover else COVER_SECONDS + 1
        events = state.raw_events(max(self.time - span, self._added_at.get(tank, -inf)))
        search = latest_notes(events, state.layout.event_kinds.index("note:cover"), tank)
        return explain(crew, search, self.time - search["time"].max(initial=-inf))

    def events_since(self, time: float) -> NDArray[np.void]:
        """The rows of `events` that are later than this time. It costs only what it returns.

        Pass the `time` from before a step to get that step's events. Those of a pause are held
        back until the clock moves on, so that each is given once.
        """
        time = read_number(time, "time", -inf, inf, "a number of seconds")
        raw = _core.events_since(self._state.native, time)
        return self._event_table(np.frombuffer(raw, RAW_EVENT))

    def forget_events(self, before: float) -> None:
        """Drop the events that are earlier than this time, so that a long game does not grow."""
        before = read_number(before, "before", -inf, inf, "a number of seconds")
        _core.forget_events(self._state.native, before)
