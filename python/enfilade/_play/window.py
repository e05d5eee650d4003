"""The window, the keys and the mouse."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

import enfilade as ef
from enfilade._play.game import TICK_RATE, Game
from enfilade._play.view import View

_AHEAD, _BACK = {pygame.K_w, pygame.K_UP}, {pygame.K_s, pygame.K_DOWN}
_LEFT, _RIGHT = {pygame.K_a, pygame.K_LEFT}, {pygame.K_d, pygame.K_RIGHT}
# Mouse buttons share the set of held keys, under their negated numbers.
_FIRE, _FIRE_HIGH = {pygame.K_SPACE, -pygame.BUTTON_LEFT}, {-pygame.BUTTON_RIGHT}
# The key in a letter's place on a US keyboard counts as that letter, whatever it types.
_LETTER_AT = {getattr(pygame, f"KSCAN_{key.upper()}"): ord(key) for key in "wasdepr"}


class Window:
    def __init__(self, game: Game, surface: pygame.Surface) -> None:
        self.game, self.view = game, View(game, surface)
        self.is_open = self.is_paused = True
        self._pointer = surface.get_rect().center
        self._held: set[int] = set()
        self._tapped: set[int] = set()  # A press counts even if it ends within the frame.

    def frame(self, lag: float = 0) -> None:
        """Reads the input, plays one tick and draws it."""
        self._tapped.clear()
        for event in pygame.event.get():
            self._handle(event)
        is_running = self.is_open and not self.is_paused and not self.game.ending
        if is_running:
            self.game.step(self._controls())
        pygame.mouse.set_visible(not is_running)
        self.show(lag if is_running else 0)

    def show(self, lag: float = 0) -> None:
        self.view.draw(self._pointer, is_paused=self.is_paused, lag=lag)
        pygame.display.flip()

    def _handle(self, event: pygame.Event) -> None:
        self._pointer = getattr(event, "pos", self._pointer)
        match event.type:
            case pygame.QUIT:
                self.is_open = False
            case pygame.WINDOWFOCUSLOST:
                self.is_paused = True
            case pygame.MOUSEWHEEL:
                self.view.magnification = min(max(self.view.magnification * 1.15**event.y, 0.4), 3)
            case pygame.MOUSEBUTTONDOWN if self.is_paused and event.button == pygame.BUTTON_LEFT:
                self.is_paused = False
            case pygame.MOUSEBUTTONDOWN:
                self._press(-event.button)
            case pygame.MOUSEBUTTONUP:
                self._held.discard(-event.button)
            case pygame.KEYDOWN:
                self._press(_LETTER_AT.get(event.scancode, event.key))
            case pygame.KEYUP:
                self._held.discard(_LETTER_AT.get(event.scancode, event.key))

    def _press(self, key: int) -> None:
        self._held.add(key)
        self._tapped.add(key)
        match key:
            case pygame.K_ESCAPE:
                self.is_open = False
            case pygame.K_p:
                self.is_paused = not self.is_paused
            case pygame.K_TAB:
                self.view.shows_minds = not self.view.shows_minds
            case pygame.K_e if not self.is_paused and not self.game.ending:
                self.game.use_door()
            case pygame.K_r if self.game.ending:
                self.game.restart()

    def _controls(self) -> ef.Controls:
        def down(keys: set[int]) -> bool:
            return bool(keys & (self._held | self._tapped))

        game = self.game
        clockwise = 1 if game.sim.world.y_down else -1
        return ef.Controls(
            game.player,
            throttle=down(_AHEAD) - down(_BACK),
            steer=clockwise * (down(_RIGHT) - down(_LEFT)),
            turret_heading=ef.bearing(game.position, self.view.canvas.place(self._pointer)),
            fire=down(_FIRE | _FIRE_HIGH),
            aim_high=down(_FIRE_HIGH),
        )


@contextmanager
def open_window(game: Game, size: tuple[int, int] | None = None) -> Iterator[Window]:
    """By default it covers most of the screen."""
    try:
        try:
            pygame.display.init()
            width, height = pygame.display.get_desktop_sizes()[0]
            size = size or (min(width * 9 // 10, 1440), min(height * 8 // 10, 900))
            surface = pygame.display.set_mode(size, pygame.RESIZABLE)
        except pygame.error as error:
            raise OSError(f"cannot open a window: {error}") from None
        # With no screen SDL draws to memory, where the game would wait unseen for ever.
        is_unseen = pygame.display.get_driver() in ("offscreen", "dummy")
        if is_unseen and not os.environ.get("SDL_VIDEODRIVER"):
            raise OSError("cannot open a window: there is no display")
        pygame.font.init()
        pygame.display.set_caption("enfilade")
        pygame.key.stop_text_input()  # Otherwise holding a key may open a menu of accents.
        yield Window(game, surface)
    finally:
        pygame.quit()


def play(game: Game) -> None:
    with open_window(game) as window:
        clock, frames = pygame.Clock(), 2
        while window.is_open:
            # A tick gets two frames, the first halfway through it, unless that would slow the game.
            began = time.perf_counter()
            window.frame(lag=1 - 1 / frames)
            is_quick = time.perf_counter() - began < 0.5 / TICK_RATE
            clock.tick(frames * TICK_RATE)
            if frames == 2:
                window.show()
                clock.tick(frames * TICK_RATE)
            frames = 2 if is_quick else 1
