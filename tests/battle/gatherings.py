"""Generated gatherings, in which several teams of any relation and stance cross one level.

They may fight, but whoever lives must then get where it was sent.
"""

from itertools import combinations

import numpy as np
from tests.battle.missions import NEVER_ARRIVES, SIZE, TANKS, blocks, main, rooms, scatter

import enfilade as ef

SKILLS = ["recruit", "veteran", "ace", "elite", "elite", ef.Skill(notice_time=3)]
CLEARANCE = 45


def add_team(battle, rng, team, start, goal):
    kinds = rng.integers(len(TANKS), size=rng.integers(1, 9))
    tanks = [TANKS[kind] for kind in (kinds if rng.random() < 0.3 else [kinds[0]] * len(kinds))]
    skill = SKILLS[rng.integers(len(SKILLS))]
    added = battle.add_platoon(team, start, tank=tanks, skill=skill, objective=goal)
    move, fire = rng.choice(["roam", "defend", "obey"]), rng.choice(["free", "return", "hold"])
    battle.set_stance(added, move=str(move), fire=str(fire))
    return added


def stage(seed):
    """Returns the fight, with each tank's goal and how near it must come, or None."""
    rng = np.random.default_rng([seed, 99])
    world = ef.World((scatter, rooms, blocks)[seed % 3](rng), bounds=(0, 0, *SIZE))
    if seed % 4 == 0:
        world = world.with_terrain(ef.circles(rng.uniform(0, SIZE, (4, 2)), 300), 0.5)
    teams = [f"team {number}" for number in range(rng.integers(2, 6))]
    starts, ends = world.nearest_free(rng.uniform(200, SIZE - 200, (2, len(teams), 2)), radius=100)
    ends = np.roll(starts, 1, axis=0) if rng.random() < 0.6 else ends
    battle = ef.Battle(world, time_limit=3600, victory=None)
    platoons = [add_team(battle, rng, *team) for team in zip(teams, starts, ends, strict=True)]
    for pair in combinations(teams, 2):
        battle.set_relation(*pair, str(rng.choice(["hostile", "neutral", "friendly"])))
    sim = battle.start(seed)
    counts = [len(platoon) for platoon in platoons]
    goals, reach = np.repeat(ends, counts, axis=0), 350 + 90 * np.repeat(counts, counts)
    places = world.nearest_free(sim.position, radius=CLEARANCE)
    has_roads = np.isfinite(world.path_length(places, goals, radius=CLEARANCE)).all()
    return (sim, goals, reach) if has_roads else None


def find_stragglers(sim, goals, reach):
    return np.flatnonzero((np.linalg.norm(sim.position - goals, axis=1) > reach) & (sim.health > 0))


def play(seed):
    """As in `missions`. A fight may go on for ever, as against an elite that only dodges."""
    if (staged := stage(seed)) is None:
        return None
    sim = staged[0]
    while len(stragglers := find_stragglers(*staged)) and sim.time < 420:
        sim.step(ticks=300)
    events = sim.events_since(sim.time - 60)
    fighting = sim.team[events["unit"][events["kind"] == "fired"]]
    return "" if np.isin(sim.team[stragglers], fighting).all() else NEVER_ARRIVES


if __name__ == "__main__":
    main(play)
