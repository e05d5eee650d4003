"""A small level to try things on."""

import numpy as np

from enfilade._levels.level import Level
from enfilade._world.shapes import Blocks, boxes, circles, polygon, walls
from enfilade._world.world import World

# x, y, length, width, degrees. Neighbours are either too close for a tank or well apart.
_HOUSES = (
    # The high street, which bends through the square: its north side, then its south.
    (905, 1110, 130, 84, -8),
    (1055, 1100, 120, 96, 2),
    (1290, 1160, 110, 90, 20),
    (1965, 1390, 130, 88, 12),
    (2115, 1408, 120, 80, 2),
    (2350, 1385, 110, 84, -12),
    (930, 820, 150, 90, -6),
    (1180, 835, 110, 84, 10),
    (1315, 868, 120, 100, 18),
    (1930, 1070, 120, 96, 22),
    (2075, 1112, 130, 84, 8),
    (2310, 1095, 120, 90, -10),
    # The square: the market hall in its middle, and the inn.
    (1610, 1120, 190, 110, 62),
    (1502, 805, 170, 100, 6),
    # The mill lane, running south-east.
    (1960, 828, 120, 84, -58),
    (1790, 610, 110, 80, -52),
    (2125, 596, 130, 90, -46),
    # The church lane, running north.
    (1830, 1610, 120, 84, 98),
    (1810, 1750, 110, 76, 104),
    # Barns in the fields.
    (2200, 1850, 160, 90, -24),
    (1010, 420, 140, 80, 28),
)
_CHURCH = (
    (1290, 1392), (1352, 1403), (1355, 1383), (1473, 1404), (1482, 1355), (1551, 1367),
    (1542, 1416), (1591, 1425), (1614, 1454), (1606, 1503), (1574, 1523), (1525, 1514),
    (1516, 1563), (1447, 1551), (1456, 1502), (1338, 1481), (1341, 1462), (1279, 1451),
)  # fmt: skip
_FARM = (
    (800, 1500), (869, 1488), (900, 1665), (1067, 1635), (1043, 1498),
    (1112, 1485), (1148, 1692), (843, 1746),
)  # fmt: skip
# x, y, radius.
_TREES = (
    (430, 1760, 34), (485, 1800, 28), (420, 1825, 30), (365, 1790, 24), (475, 1862, 26),
    (535, 1835, 22), (560, 330, 32), (615, 295, 26), (610, 362, 24), (548, 268, 22),
    (1225, 560, 26), (1268, 590, 22), (1530, 1745, 28), (1482, 1722, 20), (1548, 1795, 22),
    (2020, 250, 30), (2075, 225, 24), (2068, 285, 26), (2560, 560, 34), (2620, 525, 28),
    (2618, 592, 26), (2675, 560, 24), (2555, 495, 22), (2660, 1850, 32), (2715, 1885, 26),
    (2655, 1912, 24), (2712, 1825, 22), (2340, 800, 26), (2382, 772, 20), (1930, 2020, 28),
    (1978, 2045, 22), (2140, 1620, 24), (2182, 1640, 18), (790, 620, 24),
)  # fmt: skip
# The ends of the hedgerow's stretches. With their thickness, the gap is 100 wide.
_HEDGES = (((1440, 0), (1470, 300)), ((1470, 424), (1495, 760)))
_HEDGE_THICKNESS = 24
_TRAP_ROW = ((1170, 1730), (1330, 2010))


def village() -> Level:
    """A village of 3200 by 2200 pixels, with room for eight tanks a side.

    It has houses at angles round a square, a church and a farmyard that are concave, trees, a row
    of tank traps that stops only movement, and a hedgerow, which shells pass through, with a gap
    100 wide. The markers "west" and "east" are in open ground, out of each other's sight.

    Examples
    --------
    >>> level = ef.village()
    >>> print(level.world.line_of_sight(level.markers["west"], level.markers["east"]))
    [False]
    """
    houses, trees, hedges = np.array(_HOUSES), np.array(_TREES), np.array(_HEDGES)
    obstacles = [
        boxes(houses[:, :2], houses[:, 2:4], np.radians(houses[:, 4])),
        polygon(_CHURCH),
        polygon(_FARM),
        circles(trees[:, :2], trees[:, 2]),
        boxes(np.linspace(*_TRAP_ROW, 8), (22, 22), np.pi / 12, blocks=Blocks.MOVEMENT),
        walls(
            hedges[:, 0],
            hedges[:, 1],
            thickness=_HEDGE_THICKNESS,
            blocks=Blocks.SIGHT | Blocks.MOVEMENT,
        ),
    ]
    markers = {"west": np.array([[520.0, 1000.0]]), "east": np.array([[2680.0, 1220.0]])}
    return Level(World(obstacles, bounds=(0, 0, 3200, 2200)), markers)
