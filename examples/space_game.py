"""Two squadrons on a game's own flight physics: ships that answer late, drift, and must bank."""

import numpy as np

import enfilade as ef

MODEL = ef.FlightModel(top_speed=90, min_speed=40, yaw_rate=0.4, roll_rate=2.5, boost_factor=1)
GUN, RADIUS = ef.MachineGun(), 6
LAG, DRIFT = 0.15, 0.4  # Seconds. The pilots are not told these, and learn them by feel.


def turned(orientation, vectors):
    twist = 2 * np.cross(orientation[:, :3], vectors)
    return vectors + orientation[:, 3:] * twist + np.cross(orientation[:, :3], twist)


class Game:
    def __init__(self, position, orientation):
        self.position, self.orientation = position.copy(), orientation.copy()
        self.controls = np.zeros((3, len(position)))
        self.thrust, self.velocity = np.zeros_like(position), np.zeros_like(position)
        self.health, self.reload = np.full(len(position), 20.0), np.zeros(len(position))
        self.hit_from = np.full_like(position, np.nan)

    def fly(self, stick, dt):
        """The ships follow enfilade's rule, with a lag before it and a drift after it."""
        wanted = np.array([stick.yaw, stick.pitch, stick.roll])
        self.controls += (wanted - self.controls) * -np.expm1(-dt / LAG)
        state = self.position, self.orientation, self.thrust
        moved = ef.move_ship(*state, *self.controls, stick.throttle, dt, model=MODEL)
        self.orientation, self.thrust = moved.orientation, moved.velocity
        self.velocity += (self.thrust - self.velocity) * -np.expm1(-dt / DRIFT)
        self.position += self.velocity * dt * (self.health > 0)[:, None]

    def shoot(self, trigger, dt):
        """For brevity, each shot is settled as it leaves the gun."""
        self.hit_from[:] = np.nan
        self.reload -= dt
        noses = turned(self.orientation, (0, 0, -1))
        for ship in np.flatnonzero(trigger & (self.reload <= 0)):
            self.reload[ship] = 1 / GUN.fire_rate
            offset = self.position - self.position[ship]
            closing = noses[ship] * GUN.bullet_speed - self.velocity
            time = (offset * closing).sum(axis=1) / (closing**2).sum(axis=1)
            is_hit = np.linalg.norm(offset - closing * time[:, None], axis=1) < RADIUS
            is_hit &= (time > 0) & (time < GUN.range / GUN.bullet_speed)
            self.health[is_hit] -= GUN.damage
            self.hit_from[is_hit] = -noses[ship]


def main():
    fight = ef.Dogfight()
    fight.add_squadron("blue", (0, 0, 500), skill="elite", model=MODEL, objective=(0, 0, 0))
    fight.add_squadron("red", (0, 0, -500), skill="recruit", model=MODEL, objective=(0, 0, 0))
    brain = fight.brain(seed=1)
    game = Game(brain.position, brain.orientation)
    rocks = ef.Rocks([(60, 0, 0), (-150, 40, 90)], (50, 20, 30), orientation=(0, 1, 0, 2))

    frames, dt = np.random.default_rng(0), 0.0
    while brain.time < 180 and len(flying := set(brain.team[game.health > 0])) > 1:
        state = {"velocity": game.velocity, "health": game.health, "hit_from": game.hit_from}
        stick = brain.think(dt, ef.Ships(game.position, game.orientation, **state), rocks=rocks)
        dt = frames.uniform(0.02, 0.05)
        game.shoot(stick.fire, dt)
        game.fly(stick, dt)
    print(f"after {brain.time:.0f} s, left flying:", *sorted(flying))


if __name__ == "__main__":
    main()
