import numpy as np
import pytest
import shapely

import enfilade as ef

LEVEL = ef.village()
WEST, EAST = LEVEL.markers["west"][0], LEVEL.markers["east"][0]


def test_two_wedges_of_eight_start_in_the_open_and_out_of_sight():
    west, east = ef.formation_slots([WEST, EAST], [0, np.pi], 8)
    assert not LEVEL.world.contains([west, east], radius=60).any()
    assert not ef.detect(LEVEL.world, west, 0, east).detected.any()
    assert not LEVEL.world.line_of_sight(WEST, EAST)


def test_the_hedgerow_has_a_gap_of_100():
    (hedges,) = (shapes for shapes in LEVEL.world.obstacles if shapes.kind == "wall")
    south, north = shapely.linestrings(hedges.values[:, :4].reshape(2, 2, 2))
    assert south.distance(north) - hedges.values[0, 4] == pytest.approx(100)


def test_the_tank_traps_stop_a_tank_and_nothing_else():
    across = (1150, 1900), (1350, 1840)
    assert LEVEL.world.line_of_sight(*across, against=ef.Blocks.SIGHT | ef.Blocks.SHOTS, radius=20)
    assert not LEVEL.world.line_of_sight(*across, against=ef.Blocks.MOVEMENT, radius=20)


@pytest.mark.parametrize("via", [(1470, 362), (1610, 940), (1500, 1280), (1400, 2110)])
def test_a_tank_can_cross_by_the_gap_the_square_or_the_north(via):
    assert np.isfinite(LEVEL.world.path_length([WEST, EAST], via, radius=42)).all()
