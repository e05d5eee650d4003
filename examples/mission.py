"""A night raid on a depot, in the physics of pymunk_game.py. docs/guides/mission.md explains it."""

import numpy as np
from numpy.typing import ArrayLike
from pymunk_game import Game

import enfilade as ef

NORTH, WEST = np.pi / 2, np.pi
DEPOT, PAD, LOOKOUT, LAIR = (3600, 1000), (1400, 170), (3500, 2200), (2900, 130)
ROAD = [(600, 1000), (1000, 450), (2800, 450), (3400, 1000)]
NIGHT = 0.45  # The share of their sight that crews keep in the dark.
AMBUSH_RANGE = 600
HURT = 75  # An ally with less health goes to be repaired.


def make_world() -> ef.World:
    sheds = ef.boxes([(3850, 800), (3850, 1200), (1150, 120), (1650, 120)], (160, 120))
    world = ef.World(sheds, bounds=(0, 0, 4000, 2400))
    world = world.with_terrain(ef.boxes((1950, 1275), (1700, 1350)), 0.3)  # Mud.
    return world.with_terrain(ef.walls(ROAD[:-1], ROAD[1:], thickness=240), 1.4)


class Mission(Game):
    def __init__(self, seed: int = 0) -> None:
        battle = ef.Battle(make_world())
        add, drowsy = battle.add_platoon, ef.Skill(notice_time=6)
        truck = ef.Tank(gun_range=0, top_speed=90)
        casemate = ef.Tank(traverse=np.radians(20), sight_range=2400, damage=45, health=160)
        self.scout = add("scout", (100, 2200), count=1)[0]
        self.allies = add("allies", (700, 1150), heading=NORTH, count=4, skill="ace")
        self.sentries = [
            add("red", post, heading=NORTH, count=1, skill=drowsy)[0]
            for post in [(800, 1680), (3500, 1400)]
        ]
        self.destroyer = add("red", LAIR, heading=WEST, count=1, skill="ace", tank=casemate)[0]
        self.convoy = add("red", (3300, 900), heading=WEST, count=2, tank=truck)
        self.farmers = add("farmers", ROAD[1], count=1, tank=truck, patrol=[(1500, 450), ROAD[1]])

        battle.set_relation("scout", "allies", "friendly")
        for team in ("scout", "allies", "red"):
            battle.set_relation("farmers", team, "neutral")
        battle.set_stance(self.allies, fire="hold")
        battle.set_stance(self.sentries, move="defend")
        battle.set_stance(self.destroyer, move="defend", fire="hold")
        battle.set_priority(self.convoy, 0)

        super().__init__(battle, seed)
        self.visibility = np.full(len(self.bodies), NIGHT)
        self.visibility[self.destroyer] = 0.2  # It is under a net.
        self.in_repair: set[int] = set()
        self.story: dict[str, float] = {}  # When each thing first happened.

    @property
    def is_over(self) -> bool:
        return "the depot is taken" in self.story or self.time > 240

    def happens(self, what: str) -> bool:
        """Notes it, and says whether this is the first time."""
        is_new = what not in self.story
        self.story.setdefault(what, self.time)
        return is_new

    def distance(self, tank: int, place: tuple[float, float]) -> float:
        return self.bodies[tank].position.get_distance(place)

    def frame(self, dt: float) -> None:
        before = self.brain.time
        self.controls = self.brain.think(dt, self.units(self.visibility), manual=[self.scout])
        self.play_the_scout(self.controls)
        self.apply(self.controls, dt)

        self.watch_the_sentries(self.brain.events_since(before))
        allies = self.allies[self.health[self.allies] > 0].tolist()
        self.spring_the_ambush(allies)
        for tank in allies:
            self.repair(tank, dt)
        if allies and all(self.distance(tank, DEPOT) < 300 for tank in allies):
            self.happens("the depot is taken")

    def play_the_scout(self, controls: ef.Controls) -> None:
        """Stands in for the player, who drives to the lookout and lights a flare there."""
        body = self.bodies[self.scout]
        if self.distance(self.scout, LOOKOUT) > 100:
            turn = body.rotation_vector.get_angle_between(LOOKOUT - body.position)
            controls.throttle[self.scout], controls.steer[self.scout] = 1, np.clip(turn, -1, 1)
        elif self.happens("the scout lights a flare"):
            self.visibility[self.scout] = 1

    def watch_the_sentries(self, events: np.ndarray) -> None:
        for kind in events["kind"][np.isin(events["unit"], self.sentries)]:
            if kind == "suspicious":
                self.happens("a sentry grows suspicious")
            elif kind == "gave_up":
                self.happens("the sentry gives up")
            elif kind == "spotted" and self.happens("the alarm is raised"):
                self.visibility[self.scout] = NIGHT
                self.brain.order(self.convoy, objective=(200, 300))
                self.brain.order(self.sentries, face=WEST)
                self.attack(self.allies)

    def attack(self, tanks: ArrayLike) -> None:
        self.brain.set_stance(tanks, move="roam", fire="free")
        self.brain.order(tanks, objective=DEPOT)

    def spring_the_ambush(self, allies: list[int]) -> None:
        is_near = any(self.distance(tank, LAIR) < AMBUSH_RANGE for tank in allies)
        if is_near and self.happens("the destroyer springs its ambush"):
            self.brain.set_stance(self.destroyer, fire="free")
            self.visibility[self.destroyer] = NIGHT

    def repair(self, tank: int, dt: float) -> None:
        if self.health[tank] < HURT:
            self.happens("a hurt tank leaves")
            self.in_repair.add(tank)
            self.brain.regroup([tank])
            self.brain.set_stance(tank, move="obey")
            self.brain.order(tank, patrol=[PAD])
        if tank in self.in_repair and self.distance(tank, PAD) < 150:
            self.health[tank] = min(self.health[tank] + 30 * dt, self.tanks[tank].health)
            if self.health[tank] == self.tanks[tank].health:
                self.happens("it is repaired, and rejoins")
                others = [ally for ally in self.allies if ally not in self.in_repair]
                self.in_repair.remove(tank)
                self.brain.regroup([*others, tank])
                self.attack(tank)


if __name__ == "__main__":
    mission = Mission()
    while not mission.is_over:
        mission.frame(1 / 30)
    for what, time in mission.story.items():
        print(f"{time:3.0f} s: {what}")
