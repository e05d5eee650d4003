"""Scenes that several tests fly."""

import numpy as np

import enfilade as ef


def orbit_raid():
    """A wing of orbiting pilots raids a convoy among rocks, and the player escorts it."""
    fight = ef.Dogfight()
    route = np.array([(-450, 0, 150), (-150, 20, -40), (200, -20, 40), (500, 0, -150)])
    fight.add_player(
        (-500, 40, 60),
        (0, -1, 0, 1),
        waypoints=[(-200, 60, -120), (250, 40, -120), (250, 60, 160), (-200, 40, 160)],
        speed=45,
        loop=True,
        gun=ef.MachineGun(damage=12),
        assist=ef.ChaseAssist(automatic=True, max_range=400, assist_angle=0.02),
    )
    fight.add_freighter(route[0], route[1:], health=200)
    fight.add_wing((0, 0, 0), 4, target="freighter", gun=ef.MachineGun(damage=3))

    # Unlike Generator's, RandomState's numbers are promised never to change.
    random = np.random.RandomState(7)
    centers = random.uniform((-400, -160, -420), (550, 160, 420), (35, 3)).round()
    fight.add_rocks(centers, random.uniform(8, 26, (35, 3)).round())
    return fight


def face_off(blue="veteran", red="veteran", count=3, rocks=12, scale=1, layout=3, **own):
    """Two squadrons that meet among turned, drifting rocks. The keywords are blue's."""
    rng = np.random.default_rng(layout)
    fight = ef.Dogfight(crash_damage=0.5 / scale)
    shared = {
        "count": count,
        "radius": 6 * scale,
        "model": ef.FlightModel(top_speed=90 * scale, acceleration=60 * scale),
        "gun": ef.MachineGun(range=300 * scale, bullet_speed=600 * scale),
        "objective": (0, 0, 0),
    }
    fight.add_squadron("blue", scale * np.array([0, 0, 520]), skill=blue, **shared | own)
    place = scale * rng.normal((0, 0, -520), (200, 90, 0))
    fight.add_squadron("red", place, orientation=(0, 1, 0, 0), skill=red, **shared)
    fight.add_rocks(
        scale * rng.uniform(-250, 250, (rocks, 3)),
        scale * rng.uniform(8, 50, (rocks, 3)),
        orientation=rng.normal(size=(rocks, 4)),
        velocity=scale * rng.normal(0, 3, (rocks, 3)),
    )
    return fight


def of_kind(fight, kind):
    return fight.events[fight.events["kind"] == kind]
