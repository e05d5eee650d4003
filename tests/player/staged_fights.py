"""Fights for the player's tests. Each is run once."""

from functools import cache

import numpy as np

import enfilade as ef

MARKUP = "</script><b>x"
AWKWARD = "<!--<script> $script \"'&amp; {other}  ü"


@cache
def village_battle(first="blue", second="red"):
    level = ef.village()
    (west,), (east,) = level.markers["west"], level.markers["east"]
    battle = ef.Battle(level.world, time_limit=40)
    battle.add_platoon(first, west, count=8, objective=east)
    battle.add_platoon(second, east, heading=np.pi, count=8, objective=west)
    return battle.run(seed=1)


@cache
def standoff(y_down=False, offset=0, teams=("blue", "red")):
    """Two tanks that never move: a wall stands between them."""
    wall = ef.boxes(np.add(offset, (300, 200)), (40, 300))
    battle = ef.Battle(ef.World([wall], y_down=y_down), time_limit=3)
    battle.add_platoon(teams[0], np.add(offset, (0, 100)), count=1)
    battle.add_platoon(teams[1], np.add(offset, (600, 300)), heading=np.pi, count=1)
    return battle.run()


@cache
def raid(name="Hero"):
    fight = ef.Dogfight(time_limit=12)
    fight.add_player((0, 0, 0), name=name, health=1000)
    fight.add_wing((0, 0, 0), 1, orbit_radius=250)
    fight.add_rocks([(100, 80, -200)], [(20, 20, 20)])
    return fight.run()
