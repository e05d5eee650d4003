"""Small scenarios, and what a sweep of them must give."""

from itertools import product

import numpy as np

import enfilade as ef

FIELD = ef.World(ef.circles([(300, 200), (300, -250)], 40))
RESULTS = ["seed", "winner", "outcome", "duration", "ticks", "state_hash"]


def duel(count=2, team="blue", position=(0, 0), **platoon):
    battle = ef.Battle(FIELD, time_limit=40)
    battle.add_platoon(team, position, count=count, **platoon)
    battle.add_platoon("red", (600, 0), heading=np.pi, count=2)
    return battle


def raid(count=2):
    fight = ef.Dogfight(time_limit=30)
    fight.add_player((0, 0, 0))
    fight.add_wing((0, 0, 0), count)
    return fight


def one_by_one(make_scenario, parameters, seeds):
    """The results, from plain loops over `run`."""
    rows = []
    for values in product(*parameters.values()):
        scenario = make_scenario(**dict(zip(parameters, values, strict=True)))
        for seed in seeds:
            r = scenario.run(seed)
            rows.append((seed, r.winner, r.outcome, r.duration, len(r.times) - 1, r.state_hash))
    return rows


def results_of(sweep):
    return sweep.table[RESULTS].tolist()
