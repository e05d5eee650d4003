"""A battle's recording, from the core's tables to the arrays of the replay file."""

from collections import defaultdict
from copy import deepcopy
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from enfilade._replay.ground import GroundLog
from enfilade._replay.recorder import Recorder
from enfilade._replay.replay import Replay
from enfilade._replay.schema import COLUMNS
from enfilade._replay.tank_rows import tank_teams, tanks_in_rows
from enfilade._results import Ints
from enfilade._state import Arrays, State
from enfilade._world.world import World

_COLUMNS = COLUMNS["battle"]

# The file has one table of units, where the core has one for each part of a tank.
_UNIT_TABLES = ("units", "crews", "senses", "navigators", "gunners")
_ORDER_FIELDS = ("formation", "patrols", "route_first", "route_count")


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


class BattleRecorder(Recorder):
    """A change between two ticks is recorded as part of the later one."""

    _behaviors = "crews.behavior"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._rows: defaultdict[str, list[Any]] = defaultdict(list)  # Of the tables that only grow.
        self._ground: GroundLog | None = None
        self._platoons: dict[int, int] = {}  # From a platoon's row in the core to its row here.
        self._orders: dict[int, tuple[int, bool, bytes]] = {}  # The latest, by its row here.
        self._newcomers: set[int] = set()
        self._world: World | None = None  # Set while a change has yet to be recorded.

    def copy(self) -> Self:
        shared = [self._world, *(self._ground.worlds() if self._ground else ())]
        return deepcopy(self, {id(item): item for item in shared})

    def note_change(self, world: World, newcomers: Ints) -> None:
        self._world = world
        self._newcomers.update(newcomers.tolist())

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
        super()._catch_up(state)
        self._fit_tables(state)
        self._ground = self._ground or GroundLog(self._world)
        self.keep_events(state)
        self._ground.note_world(tick, self._world)
        self._note_platoons(state, tick)
        self._world = None
        return True

    def _note_platoons(self, state: State, tick: int) -> None:
        fields = ("count", "members", *_ORDER_FIELDS)
        rows = zip(*(state[f"platoons.{name}"].tolist() for name in fields), strict=True)
        points = state["route.point"]
        fresh: dict[int, list[int]] = {}
        for row, (count, members, formation, patrols, first, stops) in enumerate(rows):
            if count and members[0] in self._newcomers:
                self._platoons[row] = len(self._rows["platoons.row"]) + len(fresh)
                fresh[row] = members[:count]
            route = points[first : first + stops]
            orders = formation, patrols, route.tobytes()
            if count and self._orders.get(self._platoons[row]) != orders:
                self._orders[self._platoons[row]] = orders
                values = formation, patrols, len(self._rows["route.point"]), stops
                columns = dict(zip(_ORDER_FIELDS, values, strict=True))
                if row not in fresh:
                    columns |= {"tick": tick, "platoon": self._platoons[row]}
                for name, value in columns.items():
                    self._rows[f"{'platoons' if row in fresh else 'orders'}.{name}"].append(value)
                self._rows["route.point"] += route.tolist()
        if fresh:
            self._enlist(state, tick, fresh)
        self._newcomers.clear()

    def _enlist(self, state: State, tick: int, fresh: dict[int, list[int]]) -> None:
        rows, counts = list(fresh), [len(members) for members in fresh.values()]
        leaders = [members[0] for members in fresh.values()]
        units = [unit for members in fresh.values() for unit in members]
        columns: dict[str, Any] = {
            "tanks.tick": [tick] * len(units),
            "tanks.unit": units,
            "tanks.platoon": np.repeat([self._platoons[row] for row in rows], counts),
            "platoons.row": rows,
            "platoons.team": state["roster.team"][leaders],
            "platoons.first": len(self._rows["tanks.unit"]) + np.cumsum([0, *counts[:-1]]),
            "platoons.count": counts,
            "platoons.post": state["platoons.post"][rows],
            "platoons.post_heading": state["platoons.post_heading"][rows],
        }
        for table, chosen, groups in (
            ("tanks", np.array(units), ("tank", "skill")),
            ("platoons", np.array(leaders), ("tank", "skill")),
            ("platoons", np.array(rows), ("tactics", "doctrine")),
        ):
            names = [name for group in groups for name in _settings(table, group)]
            columns |= {f"{table}.{name}": state[name][chosen] for name in names}
        columns["platoons.doctrine.spacing"] = state["platoons.spacing"][rows]
        for name, values in columns.items():
            self._rows[name] += np.asarray(values).tolist()

    def _by_tick(self, state: State, name: str, field: str) -> NDArray[Any]:
        """Rows that did not exist yet are filled in as those of absent tanks."""
        column, (last, _) = _COLUMNS[name], self._stretches[-1]
        if len(self._stretches) == 1:
            return np.frombuffer(self._stretches[0][1], last)[field].copy()
        blank = np.nan if column.may_be_nan else -1 if column.low == -1 else 0
        if name == "units.behavior":
            blank = state.layout.fields[field].labels.index("absent")
        whole = np.full((self.frame_count, *last[field].shape), blank, column.dtype)
        start = 0
        for kind, recorded in self._stretches:
            frames = np.frombuffer(recorded, kind)[field]
            part, start = whole[start : start + len(frames)], start + len(frames)
            if name == "shells.position" and len(frames):  # Each tank has an equal share of rows.
                frames = frames.reshape(len(frames), *kind["units.health"].shape, -1, 2)
                part = part.reshape(len(frames), *last["units.health"].shape, -1, 2)
            part[tuple(map(slice, frames.shape))] = frames
        return whole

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
