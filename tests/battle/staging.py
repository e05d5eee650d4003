"""Small pieces from which the tests stage battles."""

import numpy as np

import enfilade as ef

DUMMY = ef.Tank(top_speed=0, turn_rate=0.001, gun_range=0, health=1e6)
HARMLESS = ef.Tank(gun_range=0, health=1e6)
PERFECT = ef.Skill(lead=1, reaction_time=0, aim_error=0)


def polar(distance, degrees):
    return distance * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def add_dummies(battle, *points, team="red", heading=0.0, tank=DUMMY):
    """Targets that neither move nor shoot."""
    return [battle.add_platoon(team, at, heading=heading, count=1, tank=tank)[0] for at in points]


def events(replay, kind):
    return replay.events[replay.events["kind"] == kind]


def wall_with_gap(width, thickness=20):
    """A wall along x = 0, from bound to bound, with a gap at the origin."""
    halves = ef.boxes([(0, 500 + width / 2), (0, -500 - width / 2)], (thickness, 1000))
    return ef.World([halves], bounds=(-2000, -1000, 2000, 1000))


def village_battle(time_limit=180):
    level = ef.village()
    west, east = level.markers["west"], level.markers["east"]
    battle = ef.Battle(level.world, time_limit)
    battle.add_platoon("blue", west, count=8, objective=east)
    battle.add_platoon("red", east, heading=np.pi, count=8, objective=west)
    return battle
