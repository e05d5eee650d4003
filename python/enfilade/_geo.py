from typing import Any

__all__: list[str] = []


def shapes_from_geo(geometry: Any, blocks: Any) -> Any:
    raise NotImplementedError


def feature_collection(world: Any) -> dict[str, object]:
    raise NotImplementedError
