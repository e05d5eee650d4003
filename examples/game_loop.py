"""Guards that watch, turn and shoot inside a game's own loop: one call a question, for them all."""

import numpy as np

import enfilade as ef

FRAME = 1 / 60
TURN_RATE = np.radians(90)
SHELL_SPEED = 500

world = ef.World([ef.boxes((200, 0), (80, 240))])  # A barn. Build the world once.
guards = np.array([(0.0, 0.0), (0.0, -900.0)])
turrets = np.radians([0.0, 180.0])  # The second guard looks the wrong way.
loaded = np.ones(len(guards), bool)
shells = np.full_like(guards, np.nan)  # NaN is absent, so the arrays never change size.
shell_velocities = np.zeros_like(guards)
runner, runner_velocity = np.array([400.0, 0.0]), np.array([0.0, 100.0])

for frame in range(600):
    runner += runner_velocity * FRAME

    sees = ef.detect(world, guards, turrets, [runner]).seen[:, 0]
    aim = ef.intercept(guards, runner, runner_velocity, shell_speed=SHELL_SPEED)
    engaged = sees & aim.found
    wanted = np.where(engaged, ef.bearing(guards, aim.point), turrets)
    turrets = ef.turn_toward(turrets, wanted, TURN_RATE * FRAME)

    for guard in np.flatnonzero(engaged & loaded & (turrets == wanted)):
        print(f"{frame * FRAME:.2f} s: guard {guard} fires")
        shells[guard], shell_velocities[guard] = guards[guard], aim.direction[guard] * SHELL_SPEED
        loaded[guard] = False

    moved = shells + shell_velocities * FRAME
    hull = ef.Hulls([runner], ef.bearing((0, 0), runner_velocity))
    hits = world.raycast(shells, moved, against=ef.Blocks.SHOTS, hulls=hull)
    if (hits.hull == 0).any():
        print(f"{frame * FRAME:.2f} s: the runner is hit")
        break
    shells = np.where(hits.hit[:, None], np.nan, moved)
