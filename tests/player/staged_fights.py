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
def ambush(first="blue", second="red"):
    """A tough tank between two fixed guns, with a barn to hide behind."""
    battle = ef.Battle(ef.World([ef.boxes((0, -350), (200, 80))]), time_limit=12)
    tough = ef.Tank(health=1000, hearing_range=1000)
    battle.add_platoon(first, (0, 0), heading=np.pi / 2, count=1, tank=tough)
    for post in [(-450, 150), (450, 150)]:
        heading = ef.bearing(post, (0, 0))
        battle.add_platoon(second, post, heading=heading, count=1, tank=ef.Tank(top_speed=0))
    return battle.run()


@cache
def one_loss():
    """A frail, unarmed tank is shot. Its teammate is out of reach, so the fight goes on."""
    battle = ef.Battle(ef.World(), time_limit=6)
    frail = ef.Tank(health=1, gun_range=0, top_speed=0)
    battle.add_platoon("blue", (0, 0), count=1, skill=ef.Skill(aim_error=0))
    for post in [(400, 0), (9000, 0)]:
        battle.add_platoon("red", post, count=1, tank=frail)
    return battle.run()


@cache
def detour():
    """A tank whose objective lies behind a long wall."""
    battle = ef.Battle(ef.World([ef.boxes((300, 0), (40, 600))]), time_limit=1)
    battle.add_platoon("blue", (0, 0), count=1, objective=(600, 0))
    return battle.run()


@cache
def raid(name="Hero"):
    fight = ef.Dogfight(time_limit=12)
    fight.add_player((0, 0, 0), name=name, health=1000)
    fight.add_wing((0, 0, 0), 1, orbit_radius=250)
    fight.add_rocks([(100, 80, -200)], [(20, 20, 20)])
    return fight.run()


@cache
def siege():
    """A door opens, smoke comes and goes, a crate falls, and three tanks hold one index in turn."""
    world = ef.World(ef.boxes([(500, 0), (300, 300)], (100, 100)), bounds=(-200, -300, 900, 600))
    battle = ef.Battle(world, victory=None)
    battle.add_destructibles(1, 20)
    unarmed = ef.Tank(gun_range=0, top_speed=0)
    battle.add_platoon("blue", (0, 300), count=1, tank=ef.Tank(top_speed=0))
    battle.add_platoon("red", (800, -200), count=1, tank=unarmed, arrival=1)
    sim = battle.start(record=True)
    sim.step(ef.Controls(0), ticks=60)
    sim.world = opened = sim.world.with_blocks(0, ef.Blocks.NONE)
    sim.step(ef.Controls(0), ticks=30)
    sim.world = opened.with_obstacles(ef.circles((100, -100), 80))
    sim.remove(1)
    sim.add_platoon("green", (800, 500), count=1, tank=unarmed.replace(health=50))
    sim.step(ef.Controls(0), ticks=30)
    sim.world = opened
    sim.remove(1)
    sim.add_platoon("red", (-100, -200), count=1, tank=unarmed)
    sim.step(ef.Controls(0, fire=True), ticks=60)
    return sim.replay()
