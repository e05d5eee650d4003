"""The replay player and the game.

Sixteen tanks fight in the village for the whole three minutes: they have too much health to be
destroyed. The time is from the scenario to the HTML that a notebook receives, and the size is that
HTML's.

A frame of `enfilade play` is a tick and its picture, at 1440 by 900 pixels on SDL's dummy driver,
zoomed out as far as it goes on the city. At 60 frames a second it may take 16.7 ms.
"""

import os
from collections.abc import Iterator

import numpy as np

import enfilade as ef
from benchmarks import workloads
from benchmarks.harness import Row, best_times, duration, if_available, seconds_for


def long_battle(time_limit: float = 180) -> ef.Battle:
    level, tank = ef.village(), ef.Tank(health=1e5)
    (west,), (east,) = level.markers["west"], level.markers["east"]
    battle = ef.Battle(level.world, time_limit)
    battle.add_platoon("blue", west, count=8, objective=east, tank=tank)
    battle.add_platoon("red", east, heading=np.pi, count=8, objective=west, tank=tank)
    return battle


def frames(name: str, count: int) -> Row:
    os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
    from enfilade._play.game import Game, siege
    from enfilade._play.window import open_window

    world = workloads.city().world()
    with open_window(
        Game(siege(world, world.nearest_free((2048, 2048), radius=60))), (1440, 900)
    ) as window:
        window.is_paused, window.view.magnification = False, 0.4
        times = [seconds_for(window.frame) for _ in range(count)]
    slow = duration(float(np.percentile(times, 99)))
    return Row(name, duration(float(np.median(times))), note=f"99% take at most {slow}")


def run(quick: bool) -> Iterator[Row]:
    battle = long_battle(20 if quick else 180)
    replay = battle.run()
    size = len(replay._repr_html_().encode())
    whole, page = best_times(lambda: battle.run()._repr_html_(), replay._repr_html_)
    yield Row("run and make the player", duration(whole))
    yield Row("make the player alone", duration(page))
    yield Row("its size", f"{size / 1e6:.2f} MB")
    row = "a frame of the game, city"
    yield if_available(row, frames, row, 10 if quick else 600)
