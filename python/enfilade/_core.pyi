# Written by tools/write_stub.py from the tables in csrc/binding.
from typing import Any

from numpy.typing import ArrayLike, NDArray

from enfilade._results import Bools, Floats, Ints

BUILD: str
BUILDS: list[str]

def advance(simulation: object, ticks: int, records: bool, /) -> bytes: ...
def bearing(origin: ArrayLike, target: ArrayLike, workers: int, /) -> Floats: ...
def build_facts() -> tuple[str, int, str]: ...
def contains(
    world: object, points: ArrayLike, against: ArrayLike, radius: ArrayLike, workers: int, /
) -> Bools: ...
def create_simulation(
    name: str, counts: tuple[int, ...], values: dict[int, bytes], terrain: tuple[object, ...], /
) -> object: ...
def create_world(obstacles: tuple[object, ...], bounds: tuple[float, ...], /) -> object: ...
def describe_simulator(name: str, /) -> tuple[list[tuple[Any, ...]], tuple[str, ...]]: ...
def detect(
    world: object,
    observers: ArrayLike,
    headings: ArrayLike,
    targets: ArrayLike,
    fov: ArrayLike,
    max_range: ArrayLike,
    pivots: ArrayLike | None,
    hull_headings: ArrayLike | None,
    hull_fov: ArrayLike,
    hull_range: ArrayLike,
    hearing_range: ArrayLike,
    walls_stop_sound: ArrayLike,
    hulls: ArrayLike | None,
    workers: int,
    /,
) -> tuple[Bools, Bools, Bools]: ...
def escape_arc(
    position: ArrayLike,
    threats: ArrayLike,
    max_range: ArrayLike,
    crossfire_span: ArrayLike,
    workers: int,
    /,
) -> tuple[Bools, Floats, Floats, Floats, Bools]: ...
def has_avx2() -> bool: ...
def in_cone(
    origin: ArrayLike,
    heading: ArrayLike,
    target: ArrayLike,
    fov: ArrayLike,
    max_range: ArrayLike,
    workers: int,
    /,
) -> Bools: ...
def in_cone_3d(
    origin: ArrayLike,
    direction: ArrayLike,
    target: ArrayLike,
    fov: ArrayLike,
    max_range: ArrayLike,
    workers: int,
    /,
) -> Bools: ...
def intercept(
    shooter: ArrayLike,
    target: ArrayLike,
    target_velocity: ArrayLike,
    shell_speed: ArrayLike,
    workers: int,
    /,
) -> tuple[Bools, Floats, Floats, Floats]: ...
def lead_point(
    shooter: ArrayLike,
    target: ArrayLike,
    target_velocity: ArrayLike,
    shell_speed: ArrayLike,
    lead: ArrayLike,
    exact: ArrayLike,
    workers: int,
    /,
) -> Floats: ...
def line_of_sight(
    world: object,
    start: ArrayLike,
    end: ArrayLike,
    against: ArrayLike,
    radius: ArrayLike,
    hulls: ArrayLike | None,
    workers: int,
    /,
) -> Bools: ...
def merge_tiles(cells: ArrayLike, /) -> NDArray[Any]: ...
def outline(
    values: ArrayLike, kind: ArrayLike, arc_segments: ArrayLike, workers: int, /
) -> tuple[Floats, Ints]: ...
def pack_boxes(center: ArrayLike, size: ArrayLike, angle: ArrayLike, workers: int, /) -> Floats: ...
def pack_circles(center: ArrayLike, radius: ArrayLike, workers: int, /) -> Floats: ...
def pack_hulls(
    position: ArrayLike, heading: ArrayLike, size: ArrayLike, workers: int, /
) -> Floats: ...
def pack_vertices(vertices: ArrayLike, workers: int, /) -> Floats: ...
def pack_walls(
    start: ArrayLike, end: ArrayLike, thickness: ArrayLike, workers: int, /
) -> Floats: ...
def plan_escape(
    position: ArrayLike,
    threats: ArrayLike,
    max_range: ArrayLike,
    crossfire_span: ArrayLike,
    world: object,
    probe_length: ArrayLike,
    probe_angle: ArrayLike,
    all_probes: ArrayLike,
    radius: ArrayLike,
    workers: int,
    /,
) -> tuple[Bools, Floats, Floats, Bools, Bools]: ...
def raycast(
    world: object,
    start: ArrayLike,
    end: ArrayLike,
    against: ArrayLike,
    radius: ArrayLike,
    hulls: ArrayLike | None,
    workers: int,
    /,
) -> tuple[Bools, Floats, Floats, Floats, Ints, Ints]: ...
def read_events(simulation: object, /) -> bytes: ...
def read_field(simulation: object, number: int, /) -> bytes: ...
def run_many(
    unstarted: object, seeds: ArrayLike, workers: int, /
) -> tuple[Ints, Ints, Ints, NDArray[Any]]: ...
def start_simulation(simulation: object, seed: int, /) -> None: ...
def state_hash(simulation: object, /) -> int: ...
def turn_toward(
    heading: ArrayLike, goal: ArrayLike, max_turn: ArrayLike, workers: int, /
) -> Floats: ...
def wrap_angle(angle: ArrayLike, workers: int, /) -> Floats: ...
def write_controls(simulation: object, values: dict[int, bytes], /) -> None: ...
