"""The scene that ``enfilade dogfight`` runs by default."""

import numpy as np

from enfilade._dogfight.components import FlightModel
from enfilade._dogfight.scenario import Dogfight

_EAST, _WEST = (0, -1, 0, 1), (0, 1, 0, 1)


def convoy_raid() -> Dogfight:
    """Two waves of raiders fall on a convoy among rocks, and a squadron escorts it."""
    fight, fighter = Dogfight(), FlightModel(min_speed=35)
    route = np.array([(-450, 0, 150), (-150, 20, -40), (200, -20, 40), (600, 0, -150)])
    head = fight.add_freighter(route[0], route[1:], health=150)[0]
    fight.add_squadron(
        "escort",
        (-420, 60, 60),
        orientation=_EAST,
        count=4,
        skill="ace",
        model=fighter,
        escort=head,
    )
    for place, arrival in (((900, 120, -300), 0), ((800, -80, 600), 25)):
        fight.add_squadron(
            "raiders", place, orientation=_WEST, model=fighter, objective=route[1], arrival=arrival
        )
    fight.set_relation("player", "escort", "friendly")

    # Unlike Generator's, RandomState's numbers are promised never to change.
    random = np.random.RandomState(7)
    fight.add_rocks(
        random.uniform((-400, -160, -420), (550, 160, 420), (35, 3)).round(),
        random.uniform(8, 30, (35, 3)).round(),
        orientation=random.uniform(-1, 1, (35, 4)).round(2),
        velocity=random.uniform(-1, 1, (35, 3)).round(1),
    )
    return fight
