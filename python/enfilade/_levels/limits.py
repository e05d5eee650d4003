"""What a level may hold, and how a reader says where a file is wrong."""

from collections.abc import Iterator
from contextlib import contextmanager

MAX_FILE_BYTES = 128 * 2**20
MAX_GRID_CELLS = 4096 * 4096
MAX_COORDINATE = 1e9


@contextmanager
def place(name: object) -> Iterator[None]:
    """Puts `name` before the message of any error in reading. Places nest."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    except OSError as error:
        cause = f"cannot read {error.filename}: {error.strerror}" if error.filename else error
        raise type(error)(f"{name}: {cause}") from None


def check_limit(count: float, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"more {what} than the limit of {limit:,}")
