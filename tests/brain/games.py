"""Stand-ins for a game's own physics, which owe nothing to the core's."""

from dataclasses import fields, replace

import numpy as np

import enfilade as ef


def as_lists(controls):
    return [repr(getattr(controls, field.name).tolist()) for field in fields(controls)]


def edited(units, name, row, value):
    column = np.array(getattr(units, name), float)
    column[row] = value
    return replace(units, **{name: column})


class Kinematic:
    """Tanks that do at once what they are told, and stop where a wall would be touched."""

    def __init__(self, battle, seed=0):
        self.world, self.brain, self.time = battle.world, battle.brain(seed), 0
        self.position, self.heading = self.brain.position.copy(), self.brain.heading.copy()
        self.pace = 1

    def frame(self, dt, **more):
        controls = self.brain.think(dt, ef.Units(self.position, self.heading, **more))
        speed = self.pace * controls.throttle * np.where(controls.throttle > 0, 150, 75)
        steps = 1 + int(dt * 20)
        for _ in range(steps):
            self.heading += 2 * controls.steer * dt / steps
            way = np.stack([np.cos(self.heading), np.sin(self.heading)], axis=1)
            moved = self.position + way * (speed * dt / steps)[:, None]
            before, after = (self.world.contains(at, radius=20) for at in (self.position, moved))
            self.position[before | ~after] = moved[before | ~after]
        self.time += dt
        return controls

    def play(self, seconds, dt=1 / 30):
        end = self.time + seconds
        while self.time < end:
            self.frame(dt() if callable(dt) else dt)
