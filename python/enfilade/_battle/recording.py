"""A battle's recording, from the core's tables to the arrays of the replay file."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from enfilade._directing import relations_of
from enfilade._replay.ground import GroundLog
from enfilade._replay.recorder import Recorder
from enfilade._replay.replay import Replay
from enfilade._replay.schema import COLUMNS, UNDIRECTED
from enfilade._replay.tank_rows import tank_teams, tanks_in_rows
from enfilade._results import Ints
from enfilade._state import Arrays, State
from enfilade._world.world import World

_COLUMNS = COLUMNS["battle"]

# The file has one table of units, where the core has one for each part of a tank.
_UNIT_TABLES = ("units", "crews", "senses", "navigators", "gunners")
_ORDER_FIELDS = ("formation", "patrols", "route_first", "route_count")
_OF_A_TANK, _OF_A_PLATOON = ("tank", "skill"), ("tactics", "doctrine")


def _recorded_fields(state: State) -> dict[str, str]:
    """The core's name for each column of the file that it records."""
    found = {}
    for name, field in state.layout.fields.items():
        if field.is_recorded:
            table = "units" if field.table in _UNIT_TABLES else field.table
            found[f"{table}.{name.partition('.')[2]}"] = name
    return found


@cache
def _settings(table: str, group: str) -> list[str]:
    """The core's names for the settings of one class that the file has."""
    return [name.partition(".")[2] for name in _COLUMNS if name.startswith(f"{table}.{group}.")]


def _read_settings(state: State, table: str, groups: tuple[str, ...], rows: Any) -> Arrays:
    """The file's columns of settings, for these rows of the core's tables."""
    names = [name for group in groups for name in _settings(table, group)]
    return {f"{table}.{name}": state[name][rows] for name in names}


def _as_bytes(columns: Iterable[NDArray[Any]]) -> list[bytes]:
    """Each row of them, in a form that can be compared even if it has a NaN."""
    return [row.tobytes() for row in np.column_stack(list(columns))]


class BattleRecorder(Recorder):
    _behaviors = "crews.behavior"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._rows: defaultdict[str, list[Any]] = defaultdict(list)  # Of the tables that only grow.
        self._ground: GroundLog | None = None
        self._platoons: dict[int, int] = {}  # From a platoon's row in the core to its row here.
        self._tanks: dict[int, int] = {}  # From a unit to its row of "tanks".
        self._tunings: dict[int, int] = {}  # From a unit to its row of "tunings", or -1.
        # What was last written of each of the core's rows, by the file's table.
        self._latest: defaultdict[str, dict[Any, Any]] = defaultdict(dict)
        self._has_new_settings = False
        self._newcomers: set[int] = set()
        self._world: World | None = None  # Set while a change has yet to be recorded.

    def copy(self, *shared: object) -> Self:
        return super().copy(*shared, self._world, *(self._ground.worlds() if self._ground else ()))

    def note_change(self, world: World, newcomers: Ints) -> None:
        self._world = world
        self._newcomers.update(newcomers.tolist())
        self._has_new_settings |= len(newcomers) > 0

    def note_settings(self) -> None:
        self._has_new_settings = True

    def keep_events(self, state: State) -> NDArray[np.void]:
        raw = super().keep_events(state)
        for event in raw[raw["kind"] == state.layout.event_kinds.index("demolished")]:
            assert self._ground
            self._ground.note_demolition(int(event["tick"]), int(event["value"]))
        return raw

    def _catch_up(self, state: State) -> bool:
        if self._world is None:
            return False
        tick = self.frame_count
        self._fit_tables(state)
        self._ground = self._ground or GroundLog(self._world)
        self.keep_events(state)
        self._ground.note_world(tick, self._world)
        sizes = zip(state["platoons.members"].tolist(), state["platoons.count"], strict=True)
        platoons = {row: members[:count] for row, (members, count) in enumerate(sizes) if count}
        fresh = self._note_platoons(state, tick, platoons) if self._has_new_settings else []
        if self._has_new_settings:
            self._note_tunings(state)
        self._note_orders(state, tick, platoons, fresh)
        self._note_directions(state, tick, platoons)
        self._note_relations(state, tick)
        self._world, self._has_new_settings = None, False
        self._newcomers.clear()
        return True

    def _append(self, columns: dict[str, Any]) -> None:
        for name, values in columns.items():
            self._rows[name] += np.asarray(values).tolist()

    def _changed(self, table: str, values: Iterable[tuple[Any, Any]]) -> list[Any]:
        """The keys whose values are not as last time."""
        latest = self._latest[table]
        changed = {key: value for key, value in values if latest.get(key) != value}
        latest |= changed
        return list(changed)

    def _note_platoons(self, state: State, tick: int, platoons: dict[int, list[int]]) -> list[int]:
        """Gives a row to each that has new tanks or other settings, and returns the core's rows."""
        teams = state["roster.team"][[members[0] for members in platoons.values()]]
        settings = _read_settings(state, "platoons", _OF_A_PLATOON, list(platoons))
        keys = _as_bytes([teams, *settings.values()])
        changed = set(self._changed("platoons", zip(platoons, keys, strict=True)))
        fresh = [row for row, own in platoons.items() if row in changed or self._newcomers & {*own}]
        for row in fresh:
            self._platoons[row] = len(self._rows["platoons.row"])
            self._rows["platoons.row"].append(row)
            for unit in filter(self._newcomers.__contains__, platoons[row]):
                self._tanks[unit] = len(self._rows["tanks.unit"])
                self._append({"tanks.unit": [unit], "tanks.platoon": [self._platoons[row]]})
        units = self._rows["tanks.unit"][len(self._rows["tanks.tick"]) :]
        leaders = [platoons[row][0] for row in fresh]
        self._append(
            _read_settings(state, "tanks", _OF_A_TANK, units)
            | _read_settings(state, "platoons", _OF_A_TANK, leaders)
            | _read_settings(state, "platoons", _OF_A_PLATOON, fresh)
            | {
                "tanks.tick": [tick] * len(units),
                "platoons.team": state["roster.team"][leaders],
                "platoons.first": [self._tanks[leader] for leader in leaders],
                "platoons.count": state["platoons.count"][fresh],
                "platoons.post": state["platoons.post"][fresh],
                "platoons.post_heading": state["platoons.post_heading"][fresh],
                "platoons.doctrine.spacing": state["platoons.spacing"][fresh],
            }
        )
        return fresh

    def _note_tunings(self, state: State) -> None:
        settings = _read_settings(state, "tunings", _OF_A_TANK, slice(None))
        changed = self._changed("tunings", enumerate(_as_bytes(settings.values())))
        units = [unit for unit in changed if unit not in self._newcomers]
        first = len(self._rows["tunings.tank.length"])
        self._tunings |= dict.fromkeys(self._newcomers, -1)
        self._tunings |= {unit: row for row, unit in enumerate(units, first)}
        self._append({name: values[units] for name, values in settings.items()})

    def _note_orders(
        self, state: State, tick: int, platoons: dict[int, list[int]], fresh: list[int]
    ) -> None:
        fields = [state[f"platoons.{name}"].tolist() for name in _ORDER_FIELDS]
        points, is_fresh = state["route.point"], set(fresh).__contains__
        for row in platoons:
            formation, patrols, first, stops = (field[row] for field in fields)
            route, platoon = points[first : first + stops], self._platoons[row]
            if self._changed("orders", [(platoon, (formation, patrols, route.tobytes()))]):
                values = formation, patrols, len(self._rows["route.point"]), stops
                columns = dict(zip(_ORDER_FIELDS, values, strict=True))
                if not is_fresh(row):
                    columns |= {"tick": tick, "platoon": platoon}
                for name, value in columns.items():
                    self._rows[f"{'platoons' if is_fresh(row) else 'orders'}.{name}"].append(value)
                self._rows["route.point"] += route.tolist()

    def _note_directions(self, state: State, tick: int, platoons: dict[int, list[int]]) -> None:
        units, rows = np.array([(unit, row) for row, own in platoons.items() for unit in own]).T
        is_done = state["platoons.arrived"][rows]
        columns = {
            "tank": np.array([self._tanks[unit] for unit in units.tolist()]),
            "platoon": np.array([self._platoons[row] for row in rows.tolist()]),
            "tuning": np.array([self._tunings[unit] for unit in units.tolist()]),
            "move": state["stances.move"][rows],
            "fire": state["stances.fire"][rows],
            "hunts": np.where(is_done, -1, state["platoons.target"][rows]),
            "escorts": np.where(is_done, -1, state["platoons.escort"][rows]),
            "face": state["platoons.face"][rows],
            "priority": state["priorities.priority"][units],
            "max_attackers": state["priorities.max_attackers"][units],
        }
        for tank in map(self._tanks.__getitem__, self._newcomers):
            first = [tank, self._rows["tanks.platoon"][tank], *UNDIRECTED.values()]
            self._latest["directions"][tank] = np.array(first).tobytes()
        keys = zip(columns["tank"].tolist(), _as_bytes(columns.values()), strict=True)
        is_new = np.isin(columns["tank"], self._changed("directions", keys))
        columns["tick"] = np.full(len(units), tick)
        self._append({f"directions.{name}": values[is_new] for name, values in columns.items()})

    def _note_relations(self, state: State, tick: int) -> None:
        relations = relations_of(state)
        for team, other in self._changed("relations", relations.items()):
            row = {"tick": tick, "team": team, "other": other, "relation": relations[team, other]}
            self._append({f"relations.{name}": [value] for name, value in row.items()})

    def _arrays(self, state: State) -> Arrays:
        recorded = _recorded_fields(state)
        arrays = {
            n: self._by_tick(state, n, field) for n, field in recorded.items() if n in _COLUMNS
        }
        for name, column in _COLUMNS.items():
            if name.startswith("match."):
                arrays[name] = state[name]
            elif not column.by_tick:
                arrays[name] = np.array(self._rows[name], column.dtype).reshape(-1, *column.shape)
        last = tanks_in_rows(arrays, self.frame_count, np.arange(arrays["units.health"].shape[1]))
        return arrays | {
            "units.alive": arrays["units.health"] > 0,
            "units.team": tank_teams(arrays)[last],
            "units.platoon": arrays["tanks.platoon"][last],
        }

    def replay(self, state: State) -> Replay:
        if not self._stretches:  # Record a copy, since more may change before the first tick.
            begun = self.copy()
            begun._catch_up(state)
            return begun.replay(state)
        assert self._ground
        events = self._kept_events(state)
        ground, changes = self._ground.as_stored()
        arrays, teams = self._arrays(state) | changes, state.setup.teams
        names = tuple(f"{teams[team]} {unit}" for unit, team in enumerate(arrays["units.team"]))
        return Replay(self._header(state, names), ground, arrays, events)
