from typing import Any

__all__: list[str] = []


def world_png(world: Any) -> bytes:
    raise NotImplementedError
