from typing import Any

__all__: list[str] = []


def find_path(world: Any) -> Any:
    raise NotImplementedError


def path_length(world: Any) -> Any:
    raise NotImplementedError


def find_openings(world: Any) -> Any:
    raise NotImplementedError
