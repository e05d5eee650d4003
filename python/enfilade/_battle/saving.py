"""Saved games. The core writes and reads their bytes, so that the C library shares them."""

from collections.abc import Callable
from pathlib import Path

from enfilade import _core
from enfilade._files import PathLike, replacing
from enfilade._state import State, describe
from enfilade._world.world import World

MAX_FILE_BYTES = 2**30
_LOADERS = {
    "battle": "BattleSimulation.load",
    "brain": "Brain.load",
    "dogfight": "DogfightSimulation.load",
    "ship_brain": "ShipBrain.load",
}


def save_state(state: State, path: PathLike, scene: bytes = b"") -> None:
    saved = _core.save_fight(state.native, scene)
    if len(saved) > MAX_FILE_BYTES:
        raise ValueError("this fight is over the 1 GiB that a saved game may hold; forget_events")
    with replacing(path) as file:
        file.write(saved)


def _state_of_tanks(fight: object) -> State:
    return State.of_tanks(fight, World._of_native(_core.read_world(fight, True)))


def _open(saved: bytes, wanted: str) -> object:
    if len(saved) > MAX_FILE_BYTES:
        raise ValueError("it is larger than the 1 GiB that a saved game may hold")
    if saved.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        raise ValueError(
            "this is JSON, not a saved game; a scenario opens with Battle.load or Dogfight.load"
        )
    fight = _core.load_fight(saved, wanted.endswith("brain"))
    if describe(fight)[0] != wanted:
        kind = describe(_core.load_fight(saved, False))[0]  # As it was saved, not as a brain.
        raise ValueError(f"this is a saved {kind}, which opens with {_LOADERS[kind]}")
    return fight


def load_state(
    kind: str, path: PathLike, resume: Callable[[object], State] = _state_of_tanks
) -> State:
    with Path(path).open("rb") as file:
        saved = file.read(MAX_FILE_BYTES + 1)
    try:
        return resume(_open(saved, kind))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
