"""What a game may do to a fight while it runs, whether the physics is ours or its own."""

import warnings
from dataclasses import dataclass, replace
from math import inf, nan
from typing import Self, cast

import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._battle.platoon import (
    HEADING,
    Platoon,
    TakesPlatoons,
    read_points,
    read_route,
    read_skill,
    require,
    warn_of_outside,
)
from enfilade._battle.saving import load_state, save_state
from enfilade._battle.settings import Doctrine, Skill, Tactics, Tank
from enfilade._directing import plan_route, read_tank, read_team, read_units
from enfilade._files import PathLike
from enfilade._replay.explanation import CrewView, Explanation, explain
from enfilade._results import Floats, Ints
from enfilade._settings import read_number
from enfilade._simulation import Fight
from enfilade._state import RAW_EVENT
from enfilade._world.world import World, native

NO_TANKS = np.empty(0, np.int64)


@dataclass(frozen=True, slots=True)
class TankSettings:
    """A tank's own settings, and its platoon's."""

    skill: Skill
    tactics: Tactics
    doctrine: Doctrine
    tank: Tank


class TankFight(Fight, TakesPlatoons):
    """What a `Brain` and a `BattleSimulation` share. A change that is refused changes nothing."""

    _noun, _minds, _removed = "tanks", "crews", "crews"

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

        `Brain.load` opens a saved battle too. Its crews carry on, with the tanks where they were.
        Its shells, its rules of victory and its times of arrival are left to your game.
        """
        return cls._loaded(load_state(cls._kind, path))

    def _note_change(self, newcomers: Ints = NO_TANKS) -> None:
        """`newcomers` are the tanks that have been added."""

    def _note_settings(self) -> None:
        """Called after some tanks may have come by other settings."""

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
        rows = np.empty(platoon.size, np.int32)
        _core.add_platoon(state.native, platoon.plan(), rows)
        teams = tuple(dict.fromkeys((*state.setup.teams, platoon.team)))
        tanks, names = rows.astype(np.int64), list(state.setup.names)
        for tank in tanks.tolist():
            names[tank : tank + 1] = [f"{platoon.team} {tank}"]
        state.setup = replace(state.setup, teams=teams, names=tuple(names))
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
        self._direct(_core.remove_units, read_units(tanks, "tanks", self._size).tobytes())

    def order(
        self,
        tanks: ArrayLike,
        *,
        objective: ArrayLike | None = None,
        patrol: ArrayLike | None = (),
        formation: str | None = None,
        target: ArrayLike | None = None,
        escort: ArrayLike | None = None,
        face: float | None = None,
    ) -> None:
        """Give new orders to the platoon of each of these tanks.

        They replace the whole of the last, and leave the stance. They call off a search, but a
        platoon that roams finishes its fight first. To repeat them in every frame changes nothing.
        With no objective, patrol, target or escort, the platoon holds where its leader is.

        Parameters
        ----------
        tanks : int, array_like of int, or a boolean for each tank
            Booleans pass over tanks that have been removed.
        objective : (x, y), optional
            With ``victory="objective"``, getting there wins the battle.
        patrol : array_like, shape (k, 2), optional
        formation : {"wedge", "line", "column"}, optional
            By default it keeps the one that it has.
        target : int, optional
            A tank to hunt, even if it is neutral or has a priority of 0. The platoon is not told
            where it is. Once it is gone, the platoon holds.
        escort : int, optional
            A tank to stay by and defend, until it is gone.
        face : float, optional
            The heading to stand at on arrival.
        """
        chosen = self._choose(tanks).tobytes()
        named = self._read_unit(target, "target"), self._read_unit(escort, "escort")
        heading = nan if face is None else read_number(face, "face", *HEADING)
        route = read_route(objective, patrol)
        orders = plan_route(*route, formation)
        warn_of_outside(*route, self._given_world, stacklevel=3)
        self._direct(_core.give_orders, chosen, orders, *named, heading)

    def regroup(self, tanks: ArrayLike) -> None:
        """Make up to eight tanks of one team into one platoon, which the first of them leads.

        It has the orders, stance, tactics, doctrine and memory of the first one's platoon. A tank
        that is named again is passed over, and a whole platoon is left as it is.
        """
        self._direct(_core.regroup, self._choose(tanks).tobytes())
        self._note_settings()

    def retune(
        self,
        tanks: ArrayLike,
        *,
        skill: str | Skill | None = None,
        tactics: Tactics | None = None,
        doctrine: Doctrine | None = None,
        tank: Tank | None = None,
    ) -> None:
        """Give tanks other settings. None leaves those as they are.

        Parameters
        ----------
        tanks : int, array_like of int, or a boolean for each tank
        skill : {"recruit", "veteran", "ace", "elite"} or Skill, optional
        tactics : Tactics, optional
        doctrine : Doctrine, optional
            These two are for the whole platoon of each tank.
        tank : Tank, optional
            It must have the `length`, `width` and `path_margin` that each has. Each keeps the
            health that it has left.
        """
        self._direct(
            _core.retune,
            self._choose(tanks).tobytes(),
            None if skill is None else read_skill(skill),
            None if tactics is None else require(tactics, "tactics", Tactics),
            None if doctrine is None else require(doctrine, "doctrine", Doctrine),
            None if tank is None else require(tank, "tank", Tank),
        )
        self._note_settings()

    def settings(self, tank: ArrayLike) -> TankSettings:
        """One tank's settings as they are now, as `skill`, `tactics`, `doctrine` and `tank`."""
        index = read_tank(tank, self._size)
        skill, tactics, doctrine, design = _core.read_settings(self._state.native, index)
        return TankSettings(
            Skill._from_core(skill),
            Tactics._from_core(tactics),
            Doctrine._from_core(doctrine),
            Tank._from_core(design),
        )

    def report_noise(self, position: ArrayLike, radius: float, *, team: str | None = None) -> None:
        """Make a noise, such as an alarm or a thrown stone. Crews within the radius go to look.

        Parameters
        ----------
        position : (x, y)
        radius : float
            Walls do not muffle it.
        team : str, optional
            The team that made it. It and its friends pay it no heed.
        """
        maker = -1 if team is None else read_team(team, "team", self._teams)
        [point] = read_points(position, "position", one=True)
        radius = read_number(radius, "radius", 0, inf, "0 or more")
        _core.report_noise(self._state.native, point, radius, maker)

    @property
    def awareness(self) -> Floats:
        """From 0 to 1: the most that each crew suspects of any enemy.

        From 0.3 it is suspicious, and at 1 it has noticed the enemy. It fades as the crew forgets.
        """
        return self._state["senses.awareness"]

    def explain(self, tank: ArrayLike) -> Explanation:
        """What a crew knows and intends now, for a debug overlay.

        Scoring every spot of a search for cover takes time, so searches are kept only from the
        first call on, or while recording. They go with the events that `forget_events` drops.
        """
        state = self._state
        tank = read_tank(tank, self._size)
        *view, notes = _core.explain(state.native, tank)
        crew, search = CrewView(*view), np.frombuffer(notes, RAW_EVENT)
        return explain(crew, search, self.time - search["time"].max(initial=-inf))
