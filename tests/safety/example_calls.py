"""One example of each call that reaches the core. Every safety test runs them all.

A new function needs only a line in ROW_WISE or OTHERS, and a test fails until it has one.
"""

from dataclasses import astuple, dataclass, is_dataclass, replace

import numpy as np
import pytest

import enfilade as ef
from enfilade import _core

SIDE = 2000
SCATTER = np.random.default_rng(1).uniform(0, SIDE, (80, 2))


def make_world():
    """Every kind of obstacle, and one far enough away that the index has to split."""
    corners = np.array([(0, 0), (200, 0), (200, 200), (100, 60), (0, 200)])
    hole = np.array([(20, 20), (40, 20), (30, 40)])
    return ef.World(
        [
            ef.boxes(SCATTER[:20], (60, 30), np.arange(20)),
            ef.circles(SCATTER[20:], 8),
            ef.circles((1e7, 1e7), 8),
            ef.walls([(300, 900), (460, 900)], [(400, 900), (600, 900)], thickness=4),
            ef.polygon(corners + 1400, holes=[hole + 1400]),
        ],
        bounds=(0, 0, SIDE, SIDE),
    )


@dataclass
class Stage:
    """What the calls take. Each array has a row for each query."""

    world: ef.World
    here: np.ndarray
    there: np.ndarray
    heading: np.ndarray
    threats: np.ndarray
    here_3d: np.ndarray
    there_3d: np.ndarray
    orientation: np.ndarray
    hulls: ef.Hulls
    workers: int

    def arrays(self):
        return {name: item for name, item in vars(self).items() if isinstance(item, np.ndarray)}

    def with_arrays(self, change):
        return replace(self, **{name: change(array) for name, array in self.arrays().items()})


def make_stage(rows=5, workers=1):
    random = np.random.default_rng(2)

    def points(*shape):
        return random.uniform(200, SIDE - 200, (rows, *shape))

    return Stage(
        make_world(),
        here=points(2),
        there=points(2),
        heading=random.uniform(-3, 3, rows),
        threats=points(3, 2),
        here_3d=points(3),
        there_3d=points(3),
        orientation=random.normal(size=(rows, 4)),
        hulls=ef.Hulls(random.uniform(0, SIDE, (6, 2)), 0.5),
        workers=workers,
    )


def row_wise(function, arguments, **settings):
    """A call on the stage's attributes of the given names."""

    def call(stage):
        values = [getattr(stage, name) for name in arguments.split()]
        return function(*values, **settings, workers=stage.workers)

    return call


ROW_WISE = {
    "bearing": row_wise(ef.bearing, "here there"),
    "wrap_angle": row_wise(ef.wrap_angle, "heading"),
    "turn_toward": row_wise(ef.turn_toward, "heading heading", max_turn=0.1),
    "in_cone": row_wise(ef.in_cone, "here heading there"),
    "in_cone_3d": row_wise(ef.in_cone_3d, "here_3d there_3d there_3d", fov=1),
    "line_of_sight": row_wise(ef.World.line_of_sight, "world here there"),
    "raycast": row_wise(ef.World.raycast, "world here there", against=ef.Blocks.SHOTS, radius=9),
    "contains": row_wise(ef.World.contains, "world here", radius=30),
    "detect": row_wise(ef.detect, "world here heading", targets=[(900, 900), (500, 700)]),
    "escape_arc": row_wise(ef.escape_arc, "here threats"),
    "plan_escape": row_wise(ef.plan_escape, "world here threats"),
    "intercept": row_wise(ef.intercept, "here_3d there_3d", target_velocity=(9, 0, 3)),
    "lead_point": row_wise(ef.lead_point, "here there", target_velocity=(9, 0), exact=True),
}

OTHERS = {
    "World": lambda s: make_world().line_of_sight(s.here, s.there),
    "from_grid": lambda s: ef.World.from_grid(np.eye(6), cell_size=400).contains(s.here),
    "Hulls": lambda s: s.world.line_of_sight(s.here, s.there, hulls=ef.Hulls(s.there[:4], 0)),
    "outlines": lambda s: ef.circles(s.here[:4], 5).outlines(),
    "float32 and strides": lambda s: ef.escape_arc(s.here[::-1], s.threats.astype("f4")[..., ::-1]),
    "shared strided group": lambda s: ef.escape_arc(s.here, s.there[:4, ::-1]),
    "tuples": lambda s: s.world.line_of_sight((1.5, 2), [900, 700.5], hulls=s.hulls),
    "configuration": lambda s: (_core.build_facts(), _core.has_avx2()),
}

CALLS = ROW_WISE | OTHERS
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def assert_same(result, expected):
    np.testing.assert_equal(*(astuple(r) if is_dataclass(r) else r for r in (result, expected)))
