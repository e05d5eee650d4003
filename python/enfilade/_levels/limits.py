"""What a level may hold, and how a reader says where a file is wrong."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from enfilade._results import Floats
from enfilade._world.shapes import MAX_COORDINATE

MAX_FILE_BYTES = 64 * 2**20
MAX_GRID_CELLS = 4096 * 4096
MAX_NESTING = 64
MAX_NAME_LENGTH = 4096

# For a map with its tilesets and templates. Compression and reuse let a small file ask for far
# more than its size suggests, so each kind of work is counted before it is done.
TOTALS = {
    "characters": 4 * MAX_FILE_BYTES,  # A template counts each time that it is used.
    "elements": 2_000_000,
    "cells": 4 * MAX_GRID_CELLS,
    "different tiles": 250_000,
    "collision shapes": 1_000_000,
    "obstacles": 1_000_000,
    "vertices": 8_000_000,
    "properties": 8_000_000,
}


def check_limit(count: float, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"more {what} than the limit of {limit:,}")


def check_coordinates(points: Floats) -> None:
    if not (abs(points) <= MAX_COORDINATE).all():
        raise ValueError("once placed and scaled, it reaches beyond ±1e9")


class Budget:
    """What one load has used of `TOTALS`."""

    def __init__(self) -> None:
        self._spent: Counter[str] = Counter()

    def check(self, count: int, what: str) -> None:
        check_limit(self._spent[what] + count, TOTALS[what], what)

    def spend(self, count: int, what: str) -> None:
        self.check(count, what)
        self._spent[what] += count


@contextmanager
def error_context(name: object) -> Iterator[None]:
    """Puts `name` before the message of any error in reading. Contexts can nest."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    except OSError as error:
        cause = f"cannot read {error.filename}: {error.strerror}" if error.filename else error
        raise type(error)(f"{name}: {cause}") from None
