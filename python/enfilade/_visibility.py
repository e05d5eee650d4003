from typing import Any

__all__: list[str] = []


def visibility_polygon(world: Any) -> Any:
    raise NotImplementedError


def exposure(world: Any) -> Any:
    raise NotImplementedError
