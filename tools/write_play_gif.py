"""Records docs/images/play.gif: a script plays the game through its keys and mouse."""

import os
from pathlib import Path

import numpy as np
import pygame
from PIL import Image

import enfilade as ef
from enfilade._play.game import Game, siege
from enfilade._play.window import Window, open_window

SIZE = (800, 540)
WAVE = 3
FRAMES, FRAMES_WITH_FOG, TICKS_A_FRAME = 130, 55, 3
SQUARE = (1720, 960)


def hold(key: int, is_down: bool) -> None:
    kind = pygame.KEYDOWN if is_down else pygame.KEYUP
    pygame.event.post(pygame.Event(kind, key=key, scancode=pygame.KSCAN_UNKNOWN))


def act(window: Window) -> bool:
    """Drives to the square and fires at the nearest enemy in sight. Returns whether one is near."""
    game, sim = window.game, window.game.sim
    here, heading = game.position, sim.heading[game.player]
    path = sim.world.find_path(here, SQUARE, radius=45)
    is_driving = path is not None and np.linalg.norm(here - SQUARE) > 60
    turn = ef.wrap_angle(ef.bearing(here, path[1]) - heading) if is_driving else 0
    hold(pygame.K_w, is_driving and abs(turn) < 0.5)
    hold(pygame.K_a, turn > 0.1)
    hold(pygame.K_d, turn < -0.1)
    enemies = game.enemies[sim.alive[game.enemies]]
    ranges = np.linalg.norm(sim.position[enemies] - here, axis=1)
    targets = [i for i in enemies[ranges.argsort()] if game.sees(sim.position[i])]
    aim = here + 250 * np.array([np.cos(heading), np.sin(heading)])
    if targets:
        aim = ef.intercept(here, sim.position[targets[0]], sim.velocity[targets[0]]).point
    pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=window.view.canvas.pixels(aim).tolist()))
    error = ef.wrap_angle(ef.bearing(here, aim) - sim.turret_heading[game.player])
    hold(pygame.K_SPACE, bool(targets) and abs(error) < 0.03)
    return bool((ranges < 900).any())


def record() -> list[Image.Image]:
    game = Game(siege(ef.village().world, (1100, 970)), "veteran", seed=1)
    game.wave = WAVE - 1
    frames: list[Image.Image] = []
    with open_window(game, SIZE) as window:
        window.is_paused, window.view.magnification = False, 1.1
        while len(frames) < FRAMES and not game.ending:
            is_near = act(window)
            window.view.shows_minds = len(frames) >= FRAMES_WITH_FOG
            window.frame()
            if (frames or is_near) and game.sim.tick % TICKS_A_FRAME == 0:
                pixels = pygame.image.tobytes(window.view.canvas.surface, "RGB")
                frames.append(Image.frombytes("RGB", SIZE, pixels))
    return frames


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    frames = record()
    # With one palette for all the frames, each stores only what has changed.
    sample = Image.fromarray(np.vstack(frames[::10]))
    palette = sample.quantize(48, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    path = Path(__file__).parents[1] / "docs" / "images" / "play.gif"
    first.save(path, save_all=True, append_images=rest, duration=100, loop=0, optimize=True)
    print(f"Saved {path}: {len(frames)} frames, {path.stat().st_size / 1000:.0f} kB")
