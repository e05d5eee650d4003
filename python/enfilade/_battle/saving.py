"""Saved games. The core writes and reads their bytes, so that the C library shares them."""

from math import isinf
from pathlib import Path

import numpy as np

from enfilade import _core
from enfilade._files import PathLike, replacing
from enfilade._state import Setup, State
from enfilade._world.shapes import KINDS, Blocks, Shapes
from enfilade._world.world import CHANGEABLE, World, packed

MAX_FILE_BYTES = 2**30
_LOADERS = {"battle": "BattleSimulation.load", "brain": "Brain.load"}
_ROW_WIDTHS = {"box": 5, "circle": 3, "wall": 5, "polygon": 2}


def save_state(state: State, world: World, path: PathLike) -> None:
    teams = "".join(f"{team}\0" for team in state.setup.teams).encode()
    saved = _core.write_saved_game(state.native, packed(world.obstacles), world.y_down, teams)
    if len(saved) > MAX_FILE_BYTES:
        raise ValueError("this fight is over the 1 GiB that a saved game may hold; forget_events")
    with replacing(path) as file:
        file.write(saved)


def _world(
    groups: list[tuple[int, bytes, bytes, bytes]], bounds: tuple[float, ...], y_down: bool
) -> World:
    obstacles = [
        Shapes(
            KINDS[kind],
            np.frombuffer(values).reshape(-1, _ROW_WIDTHS[KINDS[kind]]).copy(),
            np.frombuffer(flags, np.uint8) & np.uint8(Blocks.ALL),
            np.frombuffer(rings, np.int64).copy(),
        )
        for kind, values, flags, rings in groups
    ]
    world = World(obstacles, bounds=None if isinf(bounds[0]) else bounds, y_down=y_down)
    marked = np.frombuffer(b"".join(group[2] for group in groups), np.uint8) >= CHANGEABLE
    return world.with_changeable(marked) if marked.any() else world


def _resume(saved: bytes, wanted: str) -> State:
    if len(saved) > MAX_FILE_BYTES:
        raise ValueError("it is larger than the 1 GiB that a saved game may hold")
    if saved.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        raise ValueError("this is JSON, not a saved game; a scenario opens with Battle.load")
    kind, text, radii, *ground = _core.describe_saved_game(saved)
    if kind != wanted:
        raise ValueError(f"this is a saved {kind}, which opens with {_LOADERS[kind]}")
    teams = tuple(text.decode().split("\0")[:-1])
    if len(set(teams)) < len(teams):
        raise ValueError("two teams of the saved game have the same name")
    sizes = tuple(np.unique(np.frombuffer(radii)).tolist())
    setup = Setup(kind, teams, (), _world(*ground), sizes)
    state = State(setup, _core.resume_saved_game(saved, setup.terrain()))
    names = tuple(f"{teams[team]} {tank}" for tank, team in enumerate(state["roster.team"]))
    state.setup = Setup(kind, teams, names, setup.world, sizes)
    return state


def load_state(kind: str, path: PathLike) -> State:
    with Path(path).open("rb") as file:
        saved = file.read(MAX_FILE_BYTES + 1)
    try:
        return _resume(saved, kind)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
