"""A sample call of every batch function. Adding a line here puts a function through all the tests
of the conventions.

Run as a module, this prints a digest of each function's answers on the build in use.
"""

import hashlib
import json
from functools import partial

import numpy as np
from tests.core.made_worlds import clusters, courtyards
from tests.core.queries import arrays_of, bits_of

import enfilade as ef

_rng = np.random.default_rng(0)
WORLD = ef.World([*courtyards(_rng), *clusters(_rng)], bounds=(-50, -50, 1050, 1050))
HULLS = ef.Hulls(_rng.uniform(0, 1000, (5, 2)), _rng.uniform(-4, 4, 5))
CROWD = _rng.uniform(0, 1000, (3, 2))
YARD = ef.World(ef.boxes(CROWD, (400, 60), [0, 1, 2]))  # Few corners keep path searches short.
MUDDY_YARD = YARD.with_terrain(ef.boxes((0, 0), (300, 200)), 0.5)


class Uniform:
    """Random values, with a given shape for each row."""

    def __init__(self, low, high, *core):
        self.low, self.high, self.core = low, high, core

    def draw(self, rng, shape):
        """Half of the rows are round figures, which bring ties, zeros and exact touches."""
        values = rng.uniform(self.low, self.high, (*shape, *self.core))
        step = (self.high - self.low) / 4
        is_round = rng.random((*shape, *[1] * len(self.core))) < 0.5
        return np.where(is_round, self.low + ((values - self.low) / step).round() * step, values)


POINT, POINT_3D = Uniform(0, 1000, 2), Uniform(0, 1000, 3)
VELOCITY, VELOCITY_3D = Uniform(-400, 400, 2), Uniform(-400, 400, 3)
GROUP = Uniform(0, 1000, 5, 2)
HEADING, ARC = Uniform(-2 * np.pi, 2 * np.pi), Uniform(0, 2 * np.pi)
RANGE, RADIUS, SPEED = Uniform(200, 1000), Uniform(0, 20), Uniform(100, 500)


class Call:
    """A function with its keywords. Those that are `Uniform` differ from row to row, and the first
    of them is the unit that asks."""

    def __init__(self, function, **keywords):
        self.varying = {k: v for k, v in keywords.items() if isinstance(v, Uniform)}
        self.run = partial(function, **{k: v for k, v in keywords.items() if k not in self.varying})

    def draw(self, *shape):
        rng = np.random.default_rng(1)
        return {name: values.draw(rng, shape) for name, values in self.varying.items()}

    def draw_with_absentees(self, rows):
        arguments = self.draw(rows)
        next(iter(arguments.values()))[5::7] = np.nan
        return arguments


LINE = {"start": POINT, "end": POINT}
CONE = {"fov": ARC, "max_range": RANGE}
SHOT = {"shooter": POINT, "target": POINT, "target_velocity": VELOCITY, "shell_speed": SPEED}
SHOT_3D = {**SHOT, "shooter": POINT_3D, "target": POINT_3D, "target_velocity": VELOCITY_3D}
SURROUNDED = {"position": POINT, "threats": GROUP, "max_range": RANGE, "crossfire_span": ARC}
THREATENED = {"world": WORLD, "position": POINT, "threats": GROUP}
SHIP = {"position": POINT_3D, "orientation": Uniform(-3, 5, 4), "target": POINT_3D}

CALLS = {
    "bearing": Call(ef.bearing, origin=POINT, target=POINT),
    "wrap_angle": Call(ef.wrap_angle, angle=Uniform(-1e3, 1e3)),
    "turn_toward": Call(ef.turn_toward, heading=HEADING, goal=HEADING, max_turn=ARC),
    "in_cone": Call(ef.in_cone, origin=POINT, heading=HEADING, target=POINT, **CONE),
    "in_cone, one size": Call(ef.in_cone, origin=POINT, heading=HEADING, target=POINT),
    "in_cone_3d": Call(
        ef.in_cone_3d, origin=POINT_3D, direction=Uniform(-3, 5, 3), target=POINT_3D, **CONE
    ),
    "detect": Call(
        partial(ef.detect, WORLD, targets=CROWD, hulls=HULLS, walls_stop_sound=True),
        observers=POINT,
        headings=HEADING,
        pivots=POINT,
        hull_headings=HEADING,
        hearing_range=RANGE,
        **CONE,
    ),
    "line_of_sight": Call(WORLD.line_of_sight, **LINE),
    "line_of_sight, thick": Call(WORLD.line_of_sight, **LINE, radius=RADIUS, hulls=HULLS),
    "raycast": Call(WORLD.raycast, **LINE, against=ef.Blocks.ALL, hulls=HULLS),
    "raycast, thick": Call(WORLD.raycast, **LINE, against=ef.Blocks.SHOTS, radius=RADIUS),
    "contains": Call(WORLD.contains, points=POINT, radius=RADIUS),
    "path_cost": Call(MUDDY_YARD.path_cost, start=POINT, goal=POINT, radius=5),
    "speed_at": Call(MUDDY_YARD.speed_at, points=POINT),
    "path_length": Call(YARD.path_length, start=POINT, goal=POINT, radius=5),
    "nearest_free": Call(YARD.nearest_free, points=POINT, radius=5),
    "exposure": Call(partial(WORLD.exposure, CROWD, headings=1), points=POINT),
    "escape_arc": Call(ef.escape_arc, **SURROUNDED),
    "plan_escape": Call(ef.plan_escape, world=WORLD, **SURROUNDED, radius=RADIUS),
    "intercept": Call(ef.intercept, **SHOT),
    "intercept, 3D": Call(ef.intercept, **SHOT_3D),
    "lead_point": Call(ef.lead_point, **SHOT, lead=Uniform(0, 1)),
    "lead_point, exact": Call(ef.lead_point, **SHOT_3D, exact=True),
    "intercept, ballistic": Call(
        ef.intercept,
        **SHOT_3D,
        shooter_velocity=VELOCITY_3D,
        target_acceleration=Uniform(-20, 20, 3),
        gravity=(0, -10, 0),
    ),
    "weakpoint": Call(ef.weakpoint, target=POINT, target_heading=HEADING, length=RADIUS),
    "armor_impact": Call(ef.armor_impact, angle=HEADING, thickness=RADIUS, slope=Uniform(0, 1.5)),
    "hull_angle": Call(ef.hull_angle, position=POINT, heading=HEADING, threat=POINT),
    "move_tank": Call(
        partial(ef.move_tank, world=WORLD),
        position=POINT,
        heading=HEADING,
        velocity=VELOCITY,
        throttle=Uniform(-2, 2),
        steer=Uniform(-2, 2),
        dt=Uniform(0, 1),
        turret_heading=HEADING,
        turret_goal=HEADING,
    ),
    "shell_strike": Call(
        partial(ef.shell_strike, world=WORLD, aim_high=True, tank=ef.Tank(length=500, width=300)),
        **LINE,
        position=POINT,
        heading=HEADING,
    ),
    "cover_candidates": Call(ef.cover_candidates, position=POINT, escape_heading=HEADING),
    "find_cover": Call(ef.find_cover, **THREATENED, radius=RADIUS),
    "explain_cover": Call(ef.explain_cover, **THREATENED, rings=[120], angles=[0, 1]),
    "find_cover, for a disc": Call(
        ef.find_cover, **THREATENED, against=ef.Blocks.SHOTS, hide_radius=RADIUS
    ),
    "find_firing_position": Call(
        ef.find_firing_position, **THREATENED, target=POINT, hide_radius=RADIUS, bearing_count=6
    ),
    "hedgehog": Call(ef.hedgehog, **THREATENED, heading=HEADING),
    "formation_slots": Call(ef.formation_slots, leader=POINT, heading=HEADING, count=5),
    "leash_speed": Call(ef.leash_speed, positions=GROUP, slots=GROUP, speed=SPEED),
    "separate_destinations": Call(ef.separate_destinations, destinations=GROUP, separation=SPEED),
    "following_speed": Call(
        ef.following_speed,
        position=POINT,
        heading=HEADING,
        speed=SPEED,
        teammates=GROUP,
        teammate_velocities=Uniform(-80, 80, 5, 2),
        size=Uniform(40, 1000, 2),
    ),
    "right_of_way": Call(
        ef.right_of_way, positions=GROUP, goals=GROUP, opening=POINT, width=Uniform(40, 200)
    ),
    "flank_crescent": Call(
        ef.flank_crescent, enemy=POINT, anvil=POINT, hammer=POINT, count=3, bounds=WORLD.bounds
    ),
    "is_pinned": Call(ef.is_pinned, world=WORLD, position=POINT, enemies=GROUP, hulls=HULLS),
    "assign_targets": Call(ef.assign_targets, positions=GROUP, targets=Uniform(0, 1000, 3, 2)),
    "chase_assist": Call(ef.chase_assist, **SHIP, cruise_speed=SPEED),
    "chase_assist, smooth": Call(ef.chase_assist, **SHIP, smooth=True),
    "move_ship": Call(
        ef.move_ship,
        position=SHIP["position"],
        orientation=SHIP["orientation"],
        velocity=Uniform(-99, 99, 3),
        **dict.fromkeys(("yaw", "pitch", "roll", "throttle"), Uniform(-2, 2)),
        dt=Uniform(0, 1),
    ),
    "orbit_pilot": Call(
        ef.orbit_pilot,
        **SHIP,
        phase=HEADING,
        dt=Uniform(0.01, 0.1),
        gun_range=RANGE,
        rocks=Uniform(0, 1000, 5, 3),
        rock_half_extents=(90, 50, 70),
    ),
}


def take(arguments, rows):
    return {name: values[rows] for name, values in arguments.items()}


def digest(call):
    arguments = call.draw_with_absentees(1500)
    total = hashlib.sha256()
    for rows in [*map(slice, range(34)), slice(None, None, -3), slice(None)]:
        for array in arrays_of(call.run(**take(arguments, rows), workers=2)):
            total.update(bits_of(array).tobytes())
    return total.hexdigest()


if __name__ == "__main__":
    ef.show_config()
    print(json.dumps({name: digest(call) for name, call in CALLS.items()}))
