"""A dogfight's recording, from the core's tables to the arrays of the replay file."""

import numpy as np

from enfilade._replay.recorder import Recorder
from enfilade._replay.replay import Replay
from enfilade._replay.schema import COLUMNS
from enfilade._state import Arrays, State
from enfilade._state_layout import ship_field

# Rocks drift from where they began, and a ship that comes later waits as it will begin.
_FIRST = ("rocks.center", "units.position", "units.orientation", "units.health")


class DogfightRecorder(Recorder):
    _behaviors = "pilots.behavior"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._first: Arrays = {}
        self._has_changed = True

    def note_change(self) -> None:
        self._has_changed = True

    def _catch_up(self, state: State) -> bool:
        had_changed, self._has_changed = self._has_changed, False
        if had_changed:
            self._fit_tables(state)
            for name in _FIRST:
                known = self._first.get(name, state[name])
                self._first[name] = np.concatenate([known, state[name][len(known) :]])
        return had_changed

    def replay(self, state: State) -> Replay:
        own = self.copy() if self._has_changed else self  # More may change before the next tick.
        own._catch_up(state)
        arrays = {
            name: own._by_tick(state, name, ship_field(name), own._first.get(name))
            if column.by_tick
            else own._first.get(name, state[ship_field(name)])
            for name, column in COLUMNS["dogfight"].items()
        }
        return Replay(own._header(state, state.setup.names), None, arrays, own._kept_events(state))
