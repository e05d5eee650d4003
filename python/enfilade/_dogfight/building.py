"""From a caller's arguments to entities."""

import operator

import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._dogfight.components import COMPONENTS, Component, Transform6DOF, Waypoints, checked
from enfilade._dogfight.scene import MAX_SHIPS, Entities, Entity, about, by_name, naming
from enfilade._results import Floats

# Sines differ in their last bit between platforms. Rounding keeps a scene the same on all.
DECIMALS = 6


def read_numbers(values: ArrayLike, name: str, width: int, *, many: bool = False) -> Floats:
    array = np.asarray(_core.as_array(values), float)
    if many and (array.size == 0 or (array.ndim in (1, 2) and array.shape[-1] == width)):
        return array.reshape(-1, width)
    if array.shape != (width,):
        shape = f"(k, {width})" if many else f"({width},)"
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    return array


def facing(direction: Floats) -> Floats:
    """Level flight along the direction's horizontal part."""
    half_turn = np.arctan2(0.0 - direction[0], 0.0 - direction[2]) / 2
    return np.round([0, np.sin(half_turn), 0, np.cos(half_turn)], DECIMALS)


def make_transform(position: ArrayLike, orientation: ArrayLike | None) -> Transform6DOF:
    x, y, z = read_numbers(position, "position", 3)
    qx, qy, qz, qw = read_numbers(
        (0, 0, 0, 1) if orientation is None else orientation, "orientation", 4
    )
    return Transform6DOF(x=x, y=y, z=z, qx=qx, qy=qy, qz=qz, qw=qw)


def make_route(waypoints: ArrayLike, speed: float, loop: bool) -> Waypoints | None:
    points = read_numbers(waypoints, "waypoints", 3, many=True).tolist()
    return Waypoints(points=tuple(points), speed=speed, loop=loop) if points else None


def check_name(name: str) -> None:
    if not isinstance(name, str):
        raise TypeError(f"name must be a string, not {name!r:.80}")
    if name.encode(errors="replace").decode() != name:
        raise ValueError(f"name has a lone surrogate, which no file can hold: {name!a:.80}")


def make_ship(name: str, tag: str, *components: Component | None, **given: object) -> Entities:
    """`given` has the caller's own components, by the name of the class that each must be."""
    check_name(name)
    parts = by_name(*components) | {key: part for key, part in given.items() if part is not None}
    with naming(about(name)):
        return {name: Entity((tag,), {k: checked(p, COMPONENTS[k]) for k, p in parts.items()})}


def spread(values: ArrayLike, name: str, count: int) -> Floats:
    ends = np.asarray(_core.as_array(values), float)
    if ends.shape not in ((), (2,)) or not np.isfinite(ends).all():
        raise ValueError(f"{name} must be a number or (first, last), not {values!r:.80}")
    return np.linspace(ends.flat[0], ends.flat[-1], count)


def read_count(value: int, name: str) -> int:
    if not 0 <= operator.index(value) <= MAX_SHIPS:
        raise ValueError(f"{name} must be from 0 to {MAX_SHIPS:,}, not {value}")
    return operator.index(value)
