"""The scene that ``enfilade dogfight`` runs by default."""

import numpy as np

from enfilade._dogfight.components import ChaseAssist, MachineGun
from enfilade._dogfight.scenario import Dogfight


def convoy_raid() -> Dogfight:
    """A wing raids a convoy among rocks, and the player escorts it."""
    fight = Dogfight()
    route = np.array([(-450, 0, 150), (-150, 20, -40), (200, -20, 40), (500, 0, -150)])
    fight.add_player(
        (-500, 40, 60),
        (0, -1, 0, 1),
        waypoints=[(-200, 60, -120), (250, 40, -120), (250, 60, 160), (-200, 40, 160)],
        speed=45,
        loop=True,
        gun=MachineGun(damage=12),
        assist=ChaseAssist(automatic=True, max_range=400, assist_angle=0.02),
    )
    fight.add_freighter(route[0], route[1:], health=200)
    fight.add_wing((0, 0, 0), 4, target="freighter", gun=MachineGun(damage=3))

    # Unlike Generator's, RandomState's numbers are promised never to change.
    random = np.random.RandomState(7)
    centers = random.uniform((-400, -160, -420), (550, 160, 420), (35, 3)).round()
    fight.add_rocks(centers, random.uniform(8, 26, (35, 3)).round())
    return fight
