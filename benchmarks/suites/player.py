"""The replay player.

Sixteen tanks fight in the village for the whole three minutes: they have too much health to be
destroyed. The time is from the scenario to the HTML that a notebook receives, and the size is that
HTML's.
"""

from collections.abc import Iterator

import numpy as np

import enfilade as ef
from benchmarks.harness import Row, best_times, duration


def long_battle(time_limit: float = 180) -> ef.Battle:
    level, tank = ef.village(), ef.Tank(health=1e5)
    (west,), (east,) = level.markers["west"], level.markers["east"]
    battle = ef.Battle(level.world, time_limit)
    battle.add_platoon("blue", west, count=8, objective=east, tank=tank)
    battle.add_platoon("red", east, heading=np.pi, count=8, objective=west, tank=tank)
    return battle


def run(quick: bool) -> Iterator[Row]:
    battle = long_battle(20 if quick else 180)
    replay = battle.run()
    size = len(replay._repr_html_().encode())
    whole, page = best_times(lambda: battle.run()._repr_html_(), replay._repr_html_)
    yield Row("run and make the player", duration(whole))
    yield Row("make the player alone", duration(page))
    yield Row("its size", f"{size / 1e6:.2f} MB")
