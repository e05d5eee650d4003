import subprocess
import sys

import numpy as np
import pytest
from matplotlib.colors import to_rgb

import enfilade as ef
from enfilade import plot
from enfilade._drawing.style import offscreen_axes
from enfilade._palette import GROUND, INK

HOUSE = ef.boxes((100, 0), (40, 80))
WORLD = ef.World(HOUSE, bounds=(-300, -300, 300, 300))
NOBODY = (np.nan, np.nan)
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


@pytest.fixture
def ax():
    return offscreen_axes(4, 4)[1]


def colors_at(ax, *points):
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3] / 255
    x, y = ax.transData.transform(points).astype(int).T
    return pixels[y, x]


def painted(ax, *points):
    return (abs(colors_at(ax, *points) - to_rgb(GROUND)).max(axis=1) > 0.02).tolist()


@pytest.mark.parametrize("outer", [1, -1])
@pytest.mark.parametrize("inner", [1, -1])
def test_holes_stay_open_and_overlaps_stay_solid_in_any_winding(ax, outer, inner):
    yard = ef.polygon(100 * SQUARE[::outer], holes=[50 * SQUARE[::inner]])
    plot.world(ef.World([yard, HOUSE]), ax=ax)
    assert painted(ax, (0, 0), (0, 75), (90, 0)) == [False, True, True]


@pytest.mark.parametrize("y_down", [False, True])
@pytest.mark.parametrize("bounds", [None, (-300, -300, 300, 300)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_heat_map_lies_the_right_way_up_whatever_is_drawn_first(ax, y_down, bounds, order):
    world = ef.World(HOUSE, bounds=bounds, y_down=y_down)
    steps = [
        lambda: plot.world(world, ax=ax),
        lambda: plot.exposure(world, [(0, 0)], headings=np.pi / 2, max_range=300, ax=ax),
    ]
    assert all(step() is ax for step in steps[::order])
    assert ax.yaxis_inverted() == y_down
    assert painted(ax, (0, 150), (0, -150)) == [True, False]


def test_a_cone_is_cut_by_an_obstacle(ax):
    plot.cones(WORLD, [(0, 0), NOBODY], 0, ax=plot.world(WORLD, ax=ax))
    assert painted(ax, (50, 0), (200, 0), (150, 200), (-50, 0)) == [True, False, True, False]


def test_a_hull_lies_along_its_heading(ax):
    plot.units([(-100, 0), NOBODY], np.pi / 4, size=(200, 40), ax=plot.world(WORLD, ax=ax))
    assert painted(ax, (-55, 45), (-55, -45)) == [True, False]


def test_an_escape_fan_opens_away_from_the_threats(ax):
    position, threats = [(-100, 0), (5000, 0)], [(-100, 200), (100, 0)]
    arc, escape = ef.escape_arc(position, threats), ef.plan_escape(WORLD, position, threats)
    plot.escape_arcs(position, arc, escape, ax=plot.world(WORLD, ax=ax))
    assert painted(ax, (-180, 30), (-50, 50), (-210, -110)) == [True, False, True]


def test_the_legend_says_why_candidates_were_dropped(ax):
    report = ef.explain_cover(WORLD, (0, 0), [(-200, 0)], candidates=[(0, 90), (100, 0), (200, 0)])
    plot.candidates(report, ax=ax)
    shown = {line.get_label(): line.get_xydata().tolist() for line in ax.lines}
    assert shown == {
        "hides from nobody": [[0, 90]],
        "blocked": [[100, 0]],
        "best cover": [[200, 0]],
    }


def test_aim_points_slots_and_paths_are_drawn_where_they_are(ax):
    plot.world(WORLD, ax=ax)
    plot.aim_points((-200, 200), (0, 250), [(0, 200), NOBODY], ax=ax)
    plot.formation([(-200, 0)], ax=ax)
    plot.path([(-200, -200), (200, -200)], ax=plot.path(None, ax=ax))
    assert painted(ax, (0, 200), (200, -200), (0, -100)) == [True, True, False]
    assert [(text.get_text(), tuple(text.xy)) for text in ax.texts] == [("0", (-200, 0))]


def test_an_aim_point_shows_on_the_hull_that_it_aims_at(ax):
    plot.aim_points((-200, 0), (0, 0), (0, 0), color="red", ax=ax)
    plot.units((0, 0), 0, ax=ax)
    ax.set(xlim=(-300, 300), ylim=(-300, 300))
    assert colors_at(ax, (0, 0))[0] == pytest.approx(to_rgb("red"), abs=0.3)


def test_nothing_to_draw_is_no_error(ax):
    plot.world(ef.World(), ax=ax)
    plot.units([], [], turret_heading=[], names=[], ax=ax)
    plot.cones(WORLD, [], ax=ax)
    plot.exposure(WORLD, [], resolution=8, colorbar=False, ax=ax)
    plot.candidates(ef.explain_cover(WORLD, (0, 0), [NOBODY]), ax=ax)
    assert painted(ax, (0, 0)) == [False]


def test_names_with_dollar_signs_stay_text(ax):
    broken_mathematics = r"$\frac{$"
    plot.world(WORLD, markers={broken_mathematics: (0, 0)}, ax=ax)
    plot.units((0, 50), names=[broken_mathematics], label=broken_mathematics, ax=ax).legend()
    ax.figure.canvas.draw()
    assert [text.get_text() for text in ax.texts] == [broken_mathematics] * 2


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda ax: plot.world(ef.village(), ax=ax), r"pass its \.world"),
        (lambda ax: plot.units((1, 2, 3), ax=ax), "position must have shape"),
        (lambda ax: plot.units([(0, 0)] * 3, [0, 1], ax=ax), "heading has shape"),
        (lambda ax: plot.units((0, 0), names="ab", ax=ax), "2 names for 1 point"),
        (lambda ax: plot.exposure(ef.World(), [NOBODY], ax=ax), "give bounds="),
        (
            lambda ax: plot.candidates(ef.find_cover(WORLD, (0, 0), [NOBODY]), ax=ax),
            "explain_cover",
        ),
    ],
)
def test_a_mistake_is_explained(ax, draw, message):
    with pytest.raises((TypeError, ValueError), match=message):
        draw(ax)


@pytest.mark.parametrize("world", [ef.World(), ef.village().world])
def test_a_world_shows_itself_in_jupyter(world):
    assert world._repr_png_().startswith(b"\x89PNG")


def test_importing_the_package_and_its_command_leaves_matplotlib_alone():
    script = "import sys, enfilade._cli; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("heading", [[0, np.pi / 2], [[0, 0], [np.pi / 2, np.pi / 2]]])
def test_each_squads_slots_face_its_own_way(ax, heading):
    slots = ef.formation_slots([(0, 0), (500, 0)], [0, np.pi / 2], 2)
    (outlines,) = plot.formation(slots, heading, ax=ax).collections
    bows = np.array([path.vertices[0] for path in outlines.get_paths()]) - slots.reshape(-1, 2)
    np.testing.assert_allclose(bows, [(32, 0), (32, 0), (0, 32), (0, 32)], atol=1e-9)


def test_the_mark_of_a_trapped_tank_shows_above_its_hull(ax):
    pen = ef.World(ef.polygon(100 * SQUARE, holes=[80 * SQUARE]))
    arc, escape = ef.escape_arc((0, 0), [(300, 0)]), ef.plan_escape(pen, (0, 0), [(300, 0)])
    plot.units((0, 0), 0, ax=plot.escape_arcs((0, 0), arc, escape, ax=ax))
    np.testing.assert_allclose(colors_at(ax, (0, 0)), [to_rgb(INK)], atol=0.01)


def test_a_heat_map_takes_its_bounds_as_an_array(ax):
    plot.exposure(WORLD, [(0, 0)], bounds=np.array([0, -50, 200, 50]), resolution=4, ax=ax)
    assert ax.images[0].get_array().tolist() == [[1, 1, 0, 0], [1, 1, 0, 0]]


def test_terrain_is_painted_in_order_and_with_its_holes():
    ring = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    world = ef.World(bounds=(-9, -9, 9, 9)).with_terrain(
        ef.polygon(8 * ring, holes=[3 * ring]), 0.3
    )
    ax = plot.world(world.with_terrain(ef.circles((6, 0), 1), 2))
    ax.figure.canvas.draw()
    image = np.asarray(ax.figure.canvas.buffer_rgba())[::-1].astype(int)
    x, y = ax.transData.transform([(0, 0), (-6, 0), (6, 0)]).astype(int).T
    hole, mud, road = image[y, x, 0] - image[y, x, 2]  # How much redder than blue.
    assert road < -20 < hole < 20 < mud
    assert ax.get_legend_handles_labels()[1] == ["speed 0.3", "speed 2"]
