"""Generated missions, in which a platoon must get where it is sent whatever it meets on the way.

`make missions` runs about 2,000 of them, and `make missions ARGS="FIRST LAST"` runs others.
No enemy here fires, so a mission can fail only by stalling.
"""

import sys
from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import enfilade as ef

SIZE = np.array([3600.0, 2400.0])
ROOMY = 52  # A road must have this much clearance, which is more than the largest tank needs.
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
TANKS = [
    ef.Tank(),
    ef.Tank(),
    ef.Tank(length=44, width=28, top_speed=210, turn_rate=3),
    ef.Tank(length=72, width=44, top_speed=100, turn_rate=1.2, reverse_speed=0),
    ef.Tank(gun_range=350),
    ef.Tank(traverse=0.3),
    ef.Tank(gun_range=0),
]
HARMLESS = ef.Tank(gun_range=0)
NEVER_ARRIVES = "it never settles at its objective"


def scatter(rng):
    boxes = ef.boxes(
        rng.uniform(0, SIZE, (25, 2)), rng.uniform(40, 320, (25, 2)), rng.uniform(0, 3, 25)
    )
    return [boxes, ef.circles(rng.uniform(0, SIZE, (40, 2)), rng.uniform(15, 60, 40))]


def rooms(rng):
    """Each wall of a grid has one door, of any width from tight to ample."""
    cells = (
        np.stack(np.meshgrid(np.arange(1, 5), np.arange(1, 4)), -1).reshape(-1, 2) * SIZE / (4, 3)
    )
    starts, ends = [], []
    for corner in cells:
        for side in np.diag(SIZE / (4, 3)):
            door, half = rng.uniform(0.25, 0.75), rng.uniform(65, 170) / side.max()
            starts += [corner, corner - (door + half) * side]
            ends += [corner - (door - half) * side, corner - side]
    return [ef.walls(starts, ends, thickness=18)]


def blocks(rng):
    centers = np.stack(np.meshgrid(np.arange(1, 8), np.arange(1, 5)), -1).reshape(-1, 2) * 460.0
    return [ef.boxes(centers, rng.uniform(200, 345, centers.shape))]


@dataclass
class Mission:
    """A level while it is being furnished, and the script that will be played on it."""

    rng: np.random.Generator
    world: ef.World
    start: np.ndarray
    goal: np.ndarray
    road: np.ndarray
    platoons: list = field(default_factory=list)  # Each has a team, a place and keywords.
    solid: list = field(default_factory=list)  # Where tanks stand that will never make way.
    script: list = field(default_factory=list)  # Each is called every second, with our tanks.

    def wayside(self, reach=260):
        lengths = np.r_[0, np.linalg.norm(np.diff(self.road, axis=0), axis=1).cumsum()]
        along = self.rng.uniform(0.3, 0.7) * lengths[-1]
        spot = np.array([np.interp(along, lengths, axis) for axis in self.road.T])
        spot = np.clip(spot + self.rng.uniform(-reach, reach, 2), 120, SIZE - 120)
        return self.world.nearest_free(spot, radius=45)

    def add(self, shapes):
        self.world = self.world.with_obstacles(shapes)

    def lurker(self, spot):
        self.solid.append(spot)
        self.platoons.append(("red", spot, {"count": 1, "tank": HARMLESS.replace(top_speed=0)}))

    def pen(self, half, blocks):
        spot = self.wayside()
        corners = spot + half * SQUARE
        self.add(ef.walls(corners, np.roll(corners, 1, 0), thickness=12, blocks=blocks))
        return spot

    def at_second(self, second, action):
        self.script.append(lambda sim, ours: sim.tick == 30 * second and action(sim, ours))


def bunker(mission):
    mission.lurker(mission.pen(80, ef.Blocks.ALL))


def glass(mission):
    mission.lurker(mission.pen(80, ef.Blocks.SHOTS | ef.Blocks.MOVEMENT))


def pacing_behind_glass(mission):
    spot = mission.pen(170, ef.Blocks.SHOTS | ef.Blocks.MOVEMENT)
    keywords = {"count": 1, "tank": HARMLESS, "patrol": spot + 110 * SQUARE, "obeys": True}
    mission.platoons.append(("red", spot, keywords))


def moat(mission):
    mission.lurker(mission.pen(mission.rng.uniform(120, 420), ef.Blocks.MOVEMENT))


def smoke(mission):
    spot = mission.wayside()
    mission.add(ef.circles(spot, mission.rng.uniform(100, 400), blocks=ef.Blocks.SIGHT))
    mission.lurker(spot)


def runaway(mission):
    keywords = {"count": 1, "tank": HARMLESS.replace(top_speed=190), "obeys": True}
    patrol = [mission.wayside(900) for _ in range(3)]
    mission.platoons.append(("red", patrol[0], keywords | {"patrol": patrol}))


def oncoming(mission):
    keywords = {"count": int(mission.rng.integers(1, 7)), "objective": mission.start}
    mission.platoons.append((mission.rng.choice(["blue", "ally"]), mission.goal, keywords))


def parked(mission):
    mission.platoons.append(
        (mission.rng.choice(["blue", "ally"]), mission.wayside(0), {"count": 3})
    )


def farmers(mission):
    keywords = {"count": 2, "tank": HARMLESS, "patrol": [mission.wayside(), mission.wayside()]}
    mission.platoons.append(("farmer", keywords["patrol"][0], keywords))


def mud(mission):
    for speed in mission.rng.uniform(0.4, 1.6, 3):
        patch = ef.boxes(mission.wayside(), mission.rng.uniform(200, 700, 2), speed)
        mission.world = mission.world.with_terrain(patch, speed)


def noises(mission):
    for second in mission.rng.integers(1, 20, 3):
        spot = mission.wayside(700)
        mission.at_second(second, lambda sim, _, spot=spot: sim.report_noise(spot, 3000))


def swinging_door(mission):
    door = len(mission.world)
    mission.add(ef.boxes(mission.wayside(500), (140, 20)))
    mission.world = mission.world.with_changeable(door)

    def swing(sim, _):
        sim.world = sim.world.with_blocks(door, (ef.Blocks.ALL, ef.Blocks.NONE)[sim.tick // 90 % 2])

    mission.script.append(swing)


def second_thoughts(mission):
    """The platoon is given other orders for a while."""
    others = [
        {"objective": mission.wayside(900)},
        {"patrol": [mission.wayside(), mission.wayside()]},
        {"face": 1.0},
        {"escort": 0},
        {"target": 0},
    ]
    other = others[mission.rng.integers(len(others))]
    mission.at_second(5, lambda sim, ours: ours[0] > 0 and sim.order(ours, **other))
    mission.at_second(20, lambda sim, ours: sim.order(ours, objective=mission.goal))


def stances(mission):
    move = str(mission.rng.choice(["roam", "defend", "obey"]))
    fire = str(mission.rng.choice(["free", "return", "hold"]))
    second = mission.rng.integers(15)
    mission.at_second(second, lambda sim, ours: sim.set_stance(ours, move=move, fire=fire))


def priorities(mission):
    priority, most = mission.rng.integers(3), mission.rng.integers(3)
    mission.at_second(
        mission.rng.integers(15),
        lambda sim, _: sim.set_priority(sim.team == "red", priority, max_attackers=most),
    )


def regrouping(mission):
    mission.at_second(6, lambda sim, ours: sim.regroup(ours[::2]))
    mission.at_second(14, lambda sim, ours: sim.regroup(ours[::-1]))


def truce(mission):
    for second, relation in ((8, "neutral"), (12, "hostile")):
        mission.at_second(
            second,
            lambda sim, _, relation=relation: (
                "red" in sim.team and sim.set_relation("blue", "red", relation)
            ),
        )


NUISANCES = [
    *(bunker, glass, pacing_behind_glass, moat, smoke, runaway, oncoming, parked, farmers, mud),
    *(noises, swinging_door, second_thoughts, stances, priorities, regrouping, truce),
]


def stage(seed):
    """Returns the mission, its fight and our tanks, or None if the draw left no open road."""
    rng = np.random.default_rng([seed, 7])
    world = ef.World((scatter, rooms, blocks)[seed % 3](rng), bounds=(0, 0, *SIZE))
    start, goal = world.nearest_free(rng.uniform((250, 250), (650, 2150), (2, 2)), radius=120)
    goal = world.nearest_free((SIZE[0] - goal[0], goal[1]), radius=120)
    road = world.find_path(start, goal, radius=ROOMY)
    if road is None:
        return None
    mission = Mission(rng, world, start, goal, road)
    for index in rng.choice(len(NUISANCES), rng.integers(1, 5), replace=False):
        NUISANCES[index](mission)
    crowded = mission.world.with_obstacles(ef.circles(np.reshape(mission.solid, (-1, 2)), 40))
    if not crowded.path_length(start, goal, radius=ROOMY) < 7000:
        return None

    battle = ef.Battle(mission.world, time_limit=3600, victory=None)
    tanks = [TANKS[i] for i in rng.integers(len(TANKS), size=rng.integers(1, 9))]
    skill = ef.Skill(peek=seed % 5 == 0, dodge=seed % 7 == 0, notice_time=4 * (seed % 4 == 0))
    try:
        for team, place, keywords in mission.platoons:
            obeys = keywords.pop("obeys", False)
            added = battle.add_platoon(str(team), place, **keywords)
            battle.set_stance(added, move="obey" if obeys else None)
        ours = battle.add_platoon(
            "blue",
            start,
            tank=tanks if seed % 2 else [tanks[0]] * len(tanks),
            skill=skill,
            formation=str(rng.choice(["wedge", "line", "column"])),
            objective=goal,
        )
        teams = {str(team) for team, _, _ in mission.platoons}
        for team in teams & {"ally", "farmer"}:
            for other in teams - {team} | {"blue"}:
                is_ally = {team, other} == {"ally", "blue"}
                battle.set_relation(team, other, "friendly" if is_ally else "neutral")
        sim = battle.start(seed)
    except ValueError as error:
        if "no room" not in str(error) and "no free spot" not in str(error):
            raise
        return None
    has_roads = np.isfinite(crowded.path_length(sim.position[ours], goal, radius=45)).all()
    return (mission, sim, ours) if has_roads else None


def find_idling(samples):
    """Says which tank, if any, went nowhere for 30 s while it had a goal or kept turning."""
    place, heading, has_goal, has_fired = map(np.array, zip(*samples, strict=True))

    def windows(array):
        return sliding_window_view(array, 31, axis=0)

    is_idle = (np.ptp(windows(place), axis=-1).max(-1) < 120) & ~windows(has_fired).any(-1)
    turns = abs(ef.wrap_angle(np.diff(windows(heading)))).sum(-1) / (2 * np.pi)
    for second, tank in np.argwhere(is_idle & (windows(has_goal).all(-1) | (turns > 3))):
        return f"member {tank} stands, spins or shuttles from {second} s"
    return ""


def play(seed):
    """Returns what went wrong, "" if nothing did, or None if this seed has no mission."""
    if (staged := stage(seed)) is None:
        return None
    mission, sim, ours = staged
    samples, away_at = [], 0
    while sim.time < away_at + 30:
        if away_at > 420:
            return NEVER_ARRIVES
        for step in mission.script:
            step(sim, ours)
        sim.step(ticks=30)
        events = sim.events_since(sim.time - 1)
        has_fired = np.isin(ours, events["unit"][events["kind"] == "fired"])
        samples.append((sim.position[ours], sim.heading[ours], sim.goal[ours, 0] > 0, has_fired))
        if np.linalg.norm(sim.position[ours] - mission.goal, axis=1).max() > 200 + 90 * len(ours):
            away_at = sim.time
    return find_idling(samples)


def stalls(seeds, play=play):
    """Returns what went wrong for each seed that stalls, and how many missions there were."""
    results = {seed: result for seed in seeds if (result := play(seed)) is not None}
    return {seed: result for seed, result in results.items() if result}, len(results)


def main(play):
    stalled, count = stalls(range(int(sys.argv[1]), int(sys.argv[2])), play)
    for seed, fault in stalled.items():
        print(f"{seed}: {fault}")
    print(f"{len(stalled)} of {count} missions stall")
    # A tank may wait out a rare jam, but every platoon must arrive.
    sys.exit(NEVER_ARRIVES in stalled.values() or len(stalled) > 0.002 * count)


if __name__ == "__main__":
    main(play)
