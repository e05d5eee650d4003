"""A game whose box-shaped tanks pymunk moves. It keeps health and shells; enfilade is the crews."""

import numpy as np
import pymunk

import enfilade as ef

SOLID, STOPS_SHELLS = 1, 2  # Collision categories.
GRIP = 400.0  # The most that tracks can accelerate a hull, in any direction. Past that it skids.
TURN_LAG = 0.1  # Seconds that a hull takes to pick up a turn.


def add_obstacles(space: pymunk.Space, world: ef.World) -> None:
    rings = [
        (ring, blocks)
        for shapes in world.obstacles
        for outline, blocks in zip(shapes.outlines(), shapes.blocks, strict=True)
        for ring in outline
    ]
    if world.bounds:
        left, top, right, bottom = world.bounds
        fence = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        rings.append((fence, ef.Blocks.MOVEMENT))
    for ring, blocks in rings:
        categories = SOLID * bool(blocks & ef.Blocks.MOVEMENT)
        categories |= STOPS_SHELLS * bool(blocks & ef.Blocks.SHOTS)
        for start, end in zip(ring.tolist(), np.roll(ring, -1, axis=0).tolist(), strict=True):
            edge = pymunk.Segment(space.static_body, start, end, 0.5)
            edge.filter, edge.friction = pymunk.ShapeFilter(categories=categories), 0.2
            space.add(edge)


class Game:
    def __init__(self, battle: ef.Battle, seed: int = 0, mud: ef.World | None = None) -> None:
        self.brain = battle.brain(seed)
        self.mud = mud or ef.World()
        self.time = 0.0
        self.space = pymunk.Space()
        add_obstacles(self.space, battle.world)

        # Before its first frame, the brain says where the tanks start.
        self.tanks = [self.brain.settings(tank).tank for tank in range(len(self.brain.team))]
        self.bodies: list[pymunk.Body] = []
        for tank, position in enumerate(self.brain.position.tolist()):
            body = pymunk.Body()
            body.position, body.angle = position, self.brain.heading[tank]
            hull = pymunk.Poly.create_box(body, (self.tanks[tank].length, self.tanks[tank].width))
            hull.mass, hull.friction = 1, 0.2
            hull.filter = pymunk.ShapeFilter(group=tank + 1, mask=SOLID)
            self.space.add(body, hull)
            self.bodies.append(body)
        self.health = np.array([tank.health for tank in self.tanks])
        self.hit_from = np.full(len(self.bodies), np.nan)
        self.shells: list[tuple[pymunk.Vec2d, float, float, int, bool]] = []

    @property
    def position(self) -> np.ndarray:
        return np.array([body.position for body in self.bodies])

    @property
    def teams_left(self) -> set[str]:
        return set(self.brain.team[self.health > 0].tolist())

    def units(self, visibility: np.ndarray | None = None) -> ef.Units:
        heading = [body.angle for body in self.bodies]
        return ef.Units(
            self.position,
            heading,
            health=self.health,
            hit_from=self.hit_from,
            visibility=visibility,
        )

    def frame(self, dt: float) -> None:
        self.apply(self.brain.think(dt, self.units()), dt)

    def apply(self, controls: ef.Controls, dt: float) -> None:
        # The crews know the world's terrain. The mud takes them by surprise.
        position = self.position
        pace = self.brain.world.speed_at(position) * np.where(self.mud.contains(position), 0.5, 1)
        for tank, body in enumerate(self.bodies):
            self.drive(tank, controls.throttle[tank] * pace[tank], controls.steer[tank], dt)
            if controls.fire[tank]:
                aim, is_high = controls.turret_heading[tank], controls.aim_high[tank]
                self.shells.append((body.position, aim, self.tanks[tank].gun_range, tank, is_high))
        self.space.step(dt)
        self.fly_shells(dt)
        self.time += dt

    def drive(self, tank: int, throttle: float, steer: float, dt: float) -> None:
        body, design = self.bodies[tank], self.tanks[tank]
        speed = throttle * (design.top_speed if throttle > 0 else design.reverse_speed)
        change = body.rotation_vector * speed - body.velocity
        body.velocity += change.normalized() * min(change.length, GRIP * dt)
        turn = steer * design.turn_rate - body.angular_velocity
        body.angular_velocity += turn * min(dt / TURN_LAG, 1)

    def fly_shells(self, dt: float) -> None:
        self.hit_from[:] = np.nan
        flying, self.shells = self.shells, []
        for start, aim, range_left, shooter, is_high in flying:
            stride = self.tanks[shooter].shell_speed * dt
            end = start + pymunk.Vec2d.from_polar(stride, aim)
            others = pymunk.ShapeFilter(group=shooter + 1, mask=STOPS_SHELLS)
            hit = self.space.segment_query_first(start, end, 0, others)
            if hit is None and range_left > stride:
                self.shells.append((end, aim, range_left - stride, shooter, is_high))
            elif hit is not None and hit.shape.body in self.bodies:
                body, victim = hit.shape.body, self.bodies.index(hit.shape.body)
                way = pymunk.Vec2d.from_polar(self.tanks[victim].length, aim)
                line = hit.point - way, hit.point + way
                types = {"shooter": self.tanks[shooter], "tank": self.tanks[victim]}
                pose = body.position, body.angle
                strike = ef.shell_strike(
                    *line, *pose, aim_high=is_high, **types, world=self.brain.world
                )
                self.health[victim] -= strike.damage
                self.hit_from[victim] = aim + np.pi


if __name__ == "__main__":
    level = ef.village()
    west, east = level.markers["west"], level.markers["east"]
    battle = ef.Battle(level.world)
    battle.add_platoon("blue", west, skill="ace", objective=east)
    battle.add_platoon("red", east, heading=np.pi, skill="recruit", objective=west)

    game = Game(battle, mud=ef.World([ef.circles((west + east) / 2, 300)]))
    while len(game.teams_left) > 1 and game.time < 180:
        game.frame(1 / 60)
    print(f"After {game.time:.0f} s, left standing:", *sorted(game.teams_left))
