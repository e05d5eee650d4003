# Written by tools/write_stub.py from the tables in csrc/binding.
from typing import Any

from numpy.typing import ArrayLike, NDArray

from enfilade._results import Bools, Floats, Ints

BUILD: str
BUILDS: list[str]

def add_platoon(fight: object, plan: object, tanks: NDArray[Any], /) -> None: ...
def add_squadron(fight: object, plan: object, escort: int, ships: NDArray[Any], /) -> None: ...
def advance(simulation: object, ticks: int, recording: bytearray | None, /) -> None: ...
def are_bounds(*edges: float) -> bool: ...
def arena_state(arena: object, /) -> NDArray[Any]: ...
def armor_impact(
    thickness: ArrayLike,
    angle: ArrayLike,
    slope: ArrayLike,
    ricochet_angle: ArrayLike,
    workers: int,
    /,
) -> tuple[Floats, Bools]: ...
def as_array(value: object, /) -> NDArray[Any]: ...
def assign_targets(
    positions: ArrayLike,
    targets: ArrayLike,
    visible: ArrayLike | None,
    priority: ArrayLike,
    max_guns: ArrayLike,
    overkill_penalty: ArrayLike,
    workers: int,
    /,
) -> tuple[Bools, Ints, Ints]: ...
def bearing(origin: ArrayLike, target: ArrayLike, workers: int, /) -> Floats: ...
def begin_episode(fight: object, arena: object, key: int, /) -> int: ...
def bind_arena(arena: object, next_step: int, arrays: tuple[NDArray[Any], ...], /) -> None: ...
def build_facts() -> tuple[str, int, str]: ...
def change_world(world: object, changes: NDArray[Any], /) -> object: ...
def chase_assist(
    position: ArrayLike,
    orientation: ArrayLike,
    target: ArrayLike,
    assist_angle: ArrayLike,
    lost_angle: ArrayLike,
    max_range: ArrayLike,
    step: ArrayLike,
    smooth: ArrayLike,
    gain: ArrayLike,
    cruise_speed: ArrayLike,
    target_speed: ArrayLike,
    follow_distance: ArrayLike,
    weight: ArrayLike,
    min_speed: ArrayLike,
    max_speed: ArrayLike,
    workers: int,
    /,
) -> tuple[NDArray[Any], Floats, Floats, Floats, Floats, Floats]: ...
def check_team(name: bytes, others: bytes, /) -> None: ...
def contains(
    world: object, points: ArrayLike, against: ArrayLike, radius: ArrayLike, workers: int, /
) -> Bools: ...
def copy_episode(map: object, arena: object, row: int, /) -> object: ...
def copy_fight(fight: object, /) -> object: ...
def count_rows(simulation: object, /) -> list[int]: ...
def count_threads(workers: int, /) -> int: ...
def cover_candidates(
    position: ArrayLike,
    escape_heading: ArrayLike,
    rings: ArrayLike,
    angles: ArrayLike,
    workers: int,
    /,
) -> Floats: ...
def create_arena(
    battles: tuple[object, ...],
    fights: int,
    moves_starts: bool,
    tick_limit: int,
    is_self_play: bool,
    actions: int,
    skill: object,
    opponents: tuple[object, ...],
    rewards: tuple[float, float, float],
    /,
) -> object: ...
def create_world(
    obstacles: tuple[object, ...], bounds: tuple[float, ...], y_down: bool, /
) -> object: ...
def default_spacings() -> tuple[float, ...]: ...
def defaults() -> dict[str, float]: ...
def describe_arena(arena: object, /) -> tuple[list[tuple[str, int]], bytes, int, int]: ...
def describe_behaviors(of_ships: bool, /) -> dict[str, tuple[Any, ...]]: ...
def describe_fight(fight: object, /) -> tuple[str, bytes, bytes]: ...
def describe_simulator(name: str, /) -> tuple[list[tuple[Any, ...]], list[str]]: ...
def describe_terrain(world: object, /) -> tuple[object, bytes] | None: ...
def describe_world(world: object, /) -> tuple[Any, ...]: ...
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
def events_since(fight: object, time: float, /) -> bytes: ...
def explain(fight: object, tank: int, /) -> tuple[Any, ...]: ...
def explain_cover(
    position: ArrayLike,
    escape_heading: ArrayLike | None,
    rings: ArrayLike,
    angles: ArrayLike,
    world: object,
    threats: ArrayLike,
    radius: ArrayLike,
    candidates: ArrayLike | None,
    extra_score: ArrayLike | None,
    hidden_weight: ArrayLike,
    distance_weight: ArrayLike,
    path_map: object,
    max_range: ArrayLike,
    probe_length: ArrayLike,
    probe_angle: ArrayLike,
    against: ArrayLike,
    hide_radius: ArrayLike,
    workers: int,
    /,
) -> tuple[
    Bools, Floats, Floats, Ints, Ints, Floats, Ints, Ints, Floats, Floats, Floats, Floats
]: ...
def explain_ship(fight: object, ship: int, /) -> tuple[Any, ...]: ...
def exposure(
    world: object,
    points: ArrayLike,
    observers: ArrayLike,
    headings: ArrayLike | None,
    fov: ArrayLike,
    max_range: ArrayLike,
    against: ArrayLike,
    hulls: ArrayLike | None,
    workers: int,
    /,
) -> Ints: ...
def extend_world(world: object, shapes: tuple[object, ...], speeds: Floats = ..., /) -> object: ...
def find_cover(
    position: ArrayLike,
    escape_heading: ArrayLike | None,
    rings: ArrayLike,
    angles: ArrayLike,
    world: object,
    threats: ArrayLike,
    radius: ArrayLike,
    candidates: ArrayLike | None,
    extra_score: ArrayLike | None,
    hidden_weight: ArrayLike,
    distance_weight: ArrayLike,
    path_map: object,
    max_range: ArrayLike,
    probe_length: ArrayLike,
    probe_angle: ArrayLike,
    against: ArrayLike,
    hide_radius: ArrayLike,
    workers: int,
    /,
) -> tuple[Bools, Floats, Floats, Ints, Ints]: ...
def find_episode(arena: object, row: int, is_finished: bool, /) -> tuple[int, int, int, int]: ...
def find_firing_position(
    world: object,
    position: ArrayLike,
    target: ArrayLike,
    threats: ArrayLike | None,
    radius: ArrayLike,
    min_range: ArrayLike,
    max_range: ArrayLike,
    against: ArrayLike,
    hide_radius: ArrayLike,
    path_map: object,
    ring_count: ArrayLike,
    bearing_count: ArrayLike,
    hidden_weight: ArrayLike,
    distance_weight: ArrayLike,
    workers: int,
    /,
) -> tuple[Bools, Floats, Floats]: ...
def find_openings(world: object, path: ArrayLike, max_width: float, /) -> Floats: ...
def find_path(path_map: object, start: ArrayLike, goal: ArrayLike, /) -> Floats: ...
def flank_crescent(
    enemy: ArrayLike,
    anvil: ArrayLike,
    hammer: ArrayLike,
    count: ArrayLike,
    standoff: ArrayLike,
    flank_angle: ArrayLike,
    slot_angle: ArrayLike,
    separation: ArrayLike,
    bounds: ArrayLike | None,
    workers: int,
    /,
) -> Floats: ...
def following_speed(
    position: ArrayLike,
    heading: ArrayLike,
    speed: ArrayLike,
    teammates: ArrayLike,
    teammate_velocities: ArrayLike,
    size: ArrayLike,
    slow_at: ArrayLike,
    match_at: ArrayLike,
    workers: int,
    /,
) -> Floats: ...
def forget_events(simulation: object, before: float, /) -> None: ...
def formation_slots(
    leader: ArrayLike,
    heading: ArrayLike,
    count: ArrayLike,
    formation: ArrayLike,
    spacing: ArrayLike,
    wedge_depth: ArrayLike,
    workers: int,
    /,
) -> Floats: ...
def give_orders(
    fight: object,
    units: bytes,
    route: tuple[bytes, bytes, int],
    target: int,
    escort: int,
    face: float = ...,
    /,
) -> None: ...
def has_avx2() -> bool: ...
def hedgehog(
    world: object,
    position: ArrayLike,
    heading: ArrayLike,
    threats: ArrayLike,
    size: ArrayLike,
    offset: ArrayLike,
    gap: ArrayLike,
    reach: ArrayLike,
    workers: int,
    /,
) -> tuple[Bools, Bools, Floats, Floats, Floats]: ...
def hull_angle(
    position: ArrayLike, heading: ArrayLike, threat: ArrayLike, offset: ArrayLike, workers: int, /
) -> Floats: ...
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
    shooter_velocity: ArrayLike | None,
    target_acceleration: ArrayLike | None,
    gravity: ArrayLike | None,
    high_arc: ArrayLike,
    workers: int,
    /,
) -> tuple[Bools, Floats, Floats, Floats]: ...
def is_pinned(
    world: object,
    position: ArrayLike,
    enemies: ArrayLike,
    engaged: ArrayLike,
    max_range: ArrayLike,
    hulls: ArrayLike | None,
    workers: int,
    /,
) -> Bools: ...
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
def leash_speed(
    positions: ArrayLike,
    slots: ArrayLike,
    speed: ArrayLike,
    waiting: ArrayLike,
    exempt: ArrayLike,
    stray_distance: ArrayLike,
    formed_distance: ArrayLike,
    waiting_speed: ArrayLike,
    workers: int,
    /,
) -> tuple[Floats, Bools]: ...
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
def load_fight(saved: bytes, as_brain: bool, /) -> object: ...
def merge_tiles(cells: ArrayLike, /) -> NDArray[Any]: ...
def move_ship(
    position: ArrayLike,
    orientation: ArrayLike,
    velocity: ArrayLike,
    yaw: ArrayLike,
    pitch: ArrayLike,
    roll: ArrayLike,
    throttle: ArrayLike,
    boost: ArrayLike,
    dt: ArrayLike,
    model: ArrayLike,
    model_10: ArrayLike,
    model_11: ArrayLike,
    model_12: ArrayLike,
    model_13: ArrayLike,
    model_14: ArrayLike,
    model_15: ArrayLike,
    model_16: ArrayLike,
    workers: int,
    /,
) -> tuple[Floats, Floats, Floats]: ...
def move_tank(
    world: object,
    position: ArrayLike,
    heading: ArrayLike,
    velocity: ArrayLike,
    throttle: ArrayLike,
    steer: ArrayLike,
    dt: ArrayLike,
    turret_heading: ArrayLike,
    turret_goal: ArrayLike,
    tank: ArrayLike,
    tank_10: ArrayLike,
    tank_11: ArrayLike,
    tank_12: ArrayLike,
    tank_13: ArrayLike,
    tank_14: ArrayLike,
    workers: int,
    /,
) -> tuple[Floats, Floats, Floats, Floats]: ...
def nearest_free(
    path_map: object, points: ArrayLike, reach: ArrayLike, workers: int, /
) -> Floats: ...
def orbit_pilot(
    position: ArrayLike,
    orientation: ArrayLike,
    target: ArrayLike,
    phase: ArrayLike,
    rocks: ArrayLike | None,
    rock_half_extents: ArrayLike | None,
    look_ahead: ArrayLike,
    full_blend: ArrayLike,
    turn_gain: ArrayLike,
    bank_gain: ArrayLike,
    dodge_bank: ArrayLike,
    throttle: ArrayLike,
    fire_angle: ArrayLike,
    min_range: ArrayLike,
    avoid_range: ArrayLike,
    avoid_angle: ArrayLike,
    avoid_clearance: ArrayLike,
    avoid_strength: ArrayLike,
    avoid_brake: ArrayLike,
    dt: ArrayLike,
    orbit_radius: ArrayLike,
    orbit_height: ArrayLike,
    angular_velocity: ArrayLike,
    gun_range: ArrayLike,
    blend: ArrayLike,
    workers: int,
    /,
) -> tuple[Floats, Floats, Floats, Floats, Bools, Bools, Floats]: ...
def outline(
    values: ArrayLike, kind: ArrayLike, arc_segments: ArrayLike, workers: int, /
) -> tuple[Floats, Ints]: ...
def pack_boxes(center: ArrayLike, size: ArrayLike, angle: ArrayLike, workers: int, /) -> Floats: ...
def pack_circles(center: ArrayLike, radius: ArrayLike, workers: int, /) -> Floats: ...
def pack_hulls(
    position: ArrayLike, heading: ArrayLike, size: ArrayLike, workers: int, /
) -> Floats: ...
def pack_vertices(vertices: ArrayLike, workers: int, /) -> Floats: ...
def pack_view(
    origin: ArrayLike,
    heading: ArrayLike | None,
    fov: ArrayLike,
    max_range: ArrayLike,
    tolerance: ArrayLike,
    against: ArrayLike,
    workers: int,
    /,
) -> Floats: ...
def pack_walls(
    start: ArrayLike, end: ArrayLike, thickness: ArrayLike, workers: int, /
) -> Floats: ...
def path_cost(path_map: object, start: ArrayLike, goal: ArrayLike, workers: int, /) -> Floats: ...
def path_length(path_map: object, start: ArrayLike, goal: ArrayLike, workers: int, /) -> Floats: ...
def path_map(world: object, radius: float, /) -> object: ...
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
def preparation_of(path_map: object, /) -> int: ...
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
def read_events(simulation: object, after: float, /) -> bytes: ...
def read_field(simulation: object, number: int, /) -> bytes: ...
def read_frame(simulation: object, /) -> bytes: ...
def read_settings(fight: object, tank: int, /) -> tuple[bytes, ...]: ...
def read_world(fight: object, as_given: bool, /) -> object: ...
def regroup(fight: object, units: bytes, /) -> None: ...
def remove_units(fight: object, units: bytes, /) -> None: ...
def report_noise(fight: object, at: tuple[float, float], radius: float, team: int, /) -> None: ...
def report_ships(fight: object, /) -> tuple[NDArray[Any], ...]: ...
def report_units(battle: object, /) -> tuple[NDArray[Any], ...]: ...
def restore_fight(
    kind: str,
    counts: tuple[int, ...],
    values: dict[int, bytes],
    world: object,
    teams: bytes,
    events: bytes,
    /,
) -> object: ...
def retune(fight: object, tanks: bytes, /, *settings: object) -> None: ...
def retune_ships(fight: object, ships: bytes, /, *settings: object) -> None: ...
def right_of_way(
    positions: ArrayLike,
    goals: ArrayLike,
    opening: ArrayLike,
    width: ArrayLike,
    narrow_width: ArrayLike,
    wait_distance: ArrayLike,
    clear_distance: ArrayLike,
    workers: int,
    /,
) -> tuple[Ints, Bools]: ...
def run_fights(arena: object, rows: ArrayLike, workers: int, /) -> Bools: ...
def run_many(
    unstarted: object, seeds: ArrayLike, workers: int, /
) -> tuple[Ints, Ints, Ints, NDArray[Any]]: ...
def save_fight(fight: object, scene: bytes = ..., /) -> bytes: ...
def seed_fight(arena: object, row: int, seed: int, stream: int, /) -> None: ...
def separate_destinations(
    destinations: ArrayLike, separation: ArrayLike, bounds: ArrayLike | None, workers: int, /
) -> Floats: ...
def set_priority(fight: object, units: bytes, priority: float, most: float, /) -> None: ...
def set_relation(fight: object, team: int, other: int, relation: int, /) -> None: ...
def set_stance(fight: object, units: bytes, move: int, fire: int, /) -> None: ...
def set_tank_states(battle: object, tanks: bytes, /, *values: bytes | None) -> None: ...
def set_up_fight(
    kind: str,
    world: object,
    platoons: tuple[tuple[Any, ...], ...],
    time_limit: float,
    victory: int,
    destructibles: bytes,
    /,
) -> object: ...
def set_up_sky() -> object: ...
def set_world(fight: object, world: object, /) -> bool: ...
def shell_strike(
    world: object,
    position: ArrayLike,
    heading: ArrayLike,
    start: ArrayLike,
    end: ArrayLike,
    aim_high: ArrayLike,
    shooter: ArrayLike,
    shooter_7: ArrayLike,
    tank: ArrayLike,
    tank_9: ArrayLike,
    tank_10: ArrayLike,
    tank_11: ArrayLike,
    tank_12: ArrayLike,
    tank_13: ArrayLike,
    tank_14: ArrayLike,
    tank_15: ArrayLike,
    tank_16: ArrayLike,
    tank_17: ArrayLike,
    tank_18: ArrayLike,
    tank_19: ArrayLike,
    workers: int,
    /,
) -> tuple[NDArray[Any], Floats, Floats, Floats]: ...
def speed_at(world: object, points: ArrayLike, workers: int, /) -> Floats: ...
def start_simulation(simulation: object, seed: int, /) -> None: ...
def state_hash(simulation: object, /) -> int: ...
def step_episode(fight: object, arena: object, actions: NDArray[Any], /) -> bytes: ...
def take_controls(battle: object, tanks: ArrayLike = ..., values: Any = ..., /) -> None: ...
def think(
    brain: object, dt: float, manual: ArrayLike, units: tuple[Any, ...], shells: tuple[Any, ...], /
) -> tuple[NDArray[Any], ...]: ...
def think_of_ships(
    brain: object,
    dt: float,
    manual: bytes,
    ships: tuple[Any, ...],
    rocks: tuple[Any, ...] | None,
    rock_count: int,
    /,
) -> tuple[NDArray[Any], ...]: ...
def tick_limit(seconds: float, /) -> int: ...
def turn_toward(
    heading: ArrayLike, goal: ArrayLike, max_turn: ArrayLike, workers: int, /
) -> Floats: ...
def visibility_polygon(world: object, view: tuple[float, ...], /) -> Floats: ...
def weakpoint(
    target: ArrayLike,
    target_heading: ArrayLike,
    length: ArrayLike,
    setback: ArrayLike,
    workers: int,
    /,
) -> Floats: ...
def world_flags(world: object, /) -> NDArray[Any]: ...
def wrap_angle(angle: ArrayLike, workers: int, /) -> Floats: ...
def write_controls(simulation: object, values: dict[int, bytes], /) -> None: ...
