"""The game, played with scripted input on SDL's dummy driver."""

import json
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from test_commands import two_halls

import enfilade as ef
from enfilade._cli import main
from enfilade._play import view
from enfilade._play.canvas import PAPER
from enfilade._play.game import HERO, Game, siege
from enfilade._play.window import open_window

FIELD = (0, 0, 2000, 1400)
DUMMY = ef.Tank(top_speed=0, gun_range=1, health=10)


@pytest.fixture(autouse=True)
def _without_a_screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


@pytest.fixture
def start():
    with ExitStack() as stack:

        def run(battle, skill=None):
            window = stack.enter_context(open_window(Game(battle, skill), (800, 500)))
            play(window, *tap(pygame.K_p))
            return window

        yield run


def down(key, place=pygame.KSCAN_UNKNOWN):
    return pygame.Event(pygame.KEYDOWN, key=key, scancode=place)


def tap(key, place=pygame.KSCAN_UNKNOWN):
    return down(key, place), pygame.Event(pygame.KEYUP, key=key, scancode=place)


def click(window, place, button=1):
    pixel = window.view.canvas.pixels(place).tolist()
    kinds = pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP
    return [pygame.Event(kind, button=button, pos=pixel) for kind in kinds]


def play(window, *events, frames=1):
    for event in events:
        pygame.event.post(event)
    for _ in range(frames):
        window.frame()


def wait(game, seconds):
    for _ in range(round(30 * seconds)):
        game.step(ef.Controls(game.player))


def shows(window, place, color):
    return window.view.canvas.surface.get_at(window.view.canvas.pixels(place)) == pygame.Color(
        color
    )


def duel(*obstacles, y_down=True, enemy=(1400, 700), **options):
    battle = ef.Battle(ef.World(obstacles, bounds=FIELD, y_down=y_down), **options)
    battle.add_platoon("blue", (1000, 700), count=1)
    battle.add_platoon("red", enemy, count=1, tank=DUMMY)
    return battle


@pytest.mark.parametrize("y_down", [True, False])
def test_the_keys_and_the_mouse_mean_what_the_screen_shows(start, y_down):
    window = start(duel(y_down=y_down))
    top = pygame.Event(pygame.MOUSEMOTION, pos=(400, 40))
    play(window, down(pygame.K_w), down(pygame.K_d), top, frames=25)
    game, canvas = window.game, window.view.canvas
    assert (canvas.pixels(game.position) > canvas.pixels((1000, 700)) + 5).all()  # Right and down.
    assert np.sin(game.sim.turret_heading[0]) == pytest.approx(-1 if y_down else 1, abs=0.02)


@pytest.mark.parametrize("layout", ["zqsdp", "цфывз", ",aoel", "wars;"])
def test_keys_go_by_their_place_on_french_russian_dvorak_and_colemak_keyboards(start, layout):
    places = pygame.KSCAN_W, pygame.KSCAN_A, pygame.KSCAN_S, pygame.KSCAN_D, pygame.KSCAN_P

    def type_in(letters):
        window, states = start(duel()), []
        for letter, place in zip(letters, places, strict=True):
            play(window, *tap(ord(letter), place), frames=2)
            states.append((window.game.sim.state_hash, window.is_paused))
        return states

    assert type_in(layout) == type_in("wasdp")


def test_a_click_within_one_frame_fires_and_wins_and_r_begins_again(start):
    window = start(duel())
    play(window, *click(window, (1400, 700)), frames=30)
    assert (window.game.ending, window.game.kills) == ("You win", 1)
    play(window, *tap(pygame.K_r))
    assert (window.game.ending, window.game.kills, window.game.sim.tick) == ("", 0, 1)


def test_a_frame_between_ticks_shows_the_tank_halfway(start):
    window = start(siege(ef.World(), (0, 0)))
    play(window, down(pygame.K_w), frames=20)
    before = window.game.position
    window.frame(lag=0.5)
    after = window.game.position
    assert after[0] > before[0] + 1
    assert window.view.canvas.center == pytest.approx((before + after) / 2)
    window.show()
    assert window.view.canvas.center == pytest.approx(after)


def test_the_right_button_fires_at_the_engine(start):
    window = start(duel())
    play(window, *click(window, (1400, 700), button=3), frames=30)
    assert "engine_hit" in window.game.sim.events["kind"]


@pytest.mark.parametrize("pause", [down(pygame.K_p), pygame.Event(pygame.WINDOWFOCUSLOST)])
def test_a_pause_stops_time_and_the_click_that_ends_it_does_not_fire(start, pause):
    window = start(duel())
    play(window, pause, frames=3)
    assert window.game.sim.tick == 1
    play(window, *click(window, (1400, 700)), frames=2)
    assert window.game.sim.tick == 3
    assert "fired" not in window.game.sim.events["kind"]


def test_the_fog_hides_an_enemy_until_the_minds_are_shown(start):
    window = start(duel(ef.boxes((1200, 700), (40, 200))))
    assert shows(window, (1400, 700), view.FOG)
    assert shows(window, (1300, 300), PAPER)
    play(window, *tap(pygame.K_TAB))
    assert shows(window, (1400, 700), view.ENEMY[1])
    assert not shows(window, (1700, 750), view.FOG)  # Its turret looks that way.
    assert shows(window, (1300, 720), view.FOG)


def test_a_hole_in_an_obstacle_is_drawn_as_ground(start):
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    yard = ef.polygon(300 * square + (1000, 700), holes=[200 * square + (1000, 700)])
    window = start(duel(yard))
    assert shows(window, (1100, 750), PAPER)
    assert shows(window, (1250, 750), "#5a5753")


@pytest.mark.parametrize("blocks", [ef.Blocks.ALL, ef.Blocks.NONE])
def test_an_obstacle_that_is_only_a_point_does_not_stop_the_game(start, blocks):
    window = start(duel(ef.circles((1100, 600), 0, blocks=blocks)))
    assert shows(window, (1100, 800), PAPER)


def test_e_works_a_near_door_and_not_a_crate_or_a_far_door(start):
    battle = duel(ef.boxes([(1100, 700), (1000, 780), (300, 700)], (20, 60)))
    battle.world = battle.world.with_changeable([0, 2])
    battle.add_destructibles(1, 40)
    window = start(battle)
    play(window, *tap(pygame.K_e))
    assert (window.game.sim.world.blocks > 0).tolist() == [False, True, True]
    assert shows(window, (1400, 700), view.ENEMY[1])
    play(window, *tap(pygame.K_e))
    assert (window.game.sim.world.blocks == ef.Blocks.ALL).all()


def test_each_wave_is_larger_starts_unseen_and_follows_a_repair():
    game = Game(siege(ef.village().world, (1100, 970)))
    for wave in range(1, 7):
        while not game.enemies_left:
            wait(game, 1 / 30)
        assert (game.wave, game.enemies_left, len(game.sim.alive)) == (wave, wave, wave + 1)
        assert game.sim.health[0] == HERO.health
        assert not game.sees(game.sim.position[game.enemies[0]])
        game.sim.set_state(game.enemies, health=0)
        game.sim.set_state(0, health=1)


def test_waves_find_and_destroy_a_player_who_hides():
    game = Game(siege(ef.village().world, (960, 1580)), "elite")
    while not game.ending and game.sim.time < 120:
        wait(game, 1)
    assert game.ending == "You were destroyed"


def test_a_scenario_keeps_its_arrivals_and_takes_the_skill_for_enemies_only():
    def scenario(skill):
        battle = ef.Battle(ef.World(bounds=FIELD))
        battle.add_platoon("red", (1500, 700), heading=3, count=2, skill=skill, arrival=1)
        battle.add_platoon("blue", (900, 700), skill="recruit", tank=[HERO, ef.Tank()])
        return battle

    game, expected = Game(scenario("recruit"), "ace"), scenario("ace").start()
    assert (game.player, game.tank, game.enemies_left) == (2, HERO, 2)
    wait(game, 5)
    expected.step(ef.Controls(2), ticks=150)
    assert "hit" in expected.events["kind"]
    assert game.sim.state_hash == expected.state_hash


def script(monkeypatch, frames, last):
    """Unpauses, shows the minds, drives for some frames and then calls `last`."""
    batches = iter([[*tap(pygame.K_p), *tap(pygame.K_TAB), down(pygame.K_w)], *[[]] * (frames - 1)])
    monkeypatch.setattr(pygame.event, "get", lambda: last() if (b := next(batches, 0)) == 0 else b)
    monkeypatch.setattr(pygame, "Clock", lambda: SimpleNamespace(tick=lambda rate: None))


def test_the_command_fits_a_level_and_saves_the_replay(monkeypatch, capsys):
    Path("hall.json").write_text(json.dumps(two_halls(cell=4)))
    script(monkeypatch, 95, lambda: tap(pygame.K_ESCAPE))
    assert main(["play", "hall.json", "--skill", "Elite", "-o", "game.npz"]) == 0
    printed = capsys.readouterr().out
    assert "--scale 32\nYou left: 0 kills after 3 s in wave 1.\nSaved game.npz" in printed
    replay = ef.Replay.load("game.npz")
    assert (list(replay.team), replay.behavior[-1, 0]) == (["blue", "red"], "manual")
    assert replay.duration == pytest.approx(95 / 30)


def test_ctrl_c_keeps_the_replay(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    script(monkeypatch, 2, interrupt)
    assert main(["play"]) == 130
    assert "<html" in Path("play.html").read_text("utf-8").lower()


def test_a_users_own_play_html_is_kept(monkeypatch):
    Path("play.html").write_bytes(b"mine")
    script(monkeypatch, 2, lambda: tap(pygame.K_ESCAPE))
    assert main(["play"]) == 0
    assert Path("play.html").read_bytes() == b"mine"
    assert "<html" in Path("play-2.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "a.gif"], "must end in .html or .npz"),
        (["-o", "nowhere/a.html"], "nowhere"),
        (["--scale", "2"], "need a LEVEL"),
        (["late.json"], "no tank to drive"),
    ],
)
def test_bad_input_is_refused_before_the_game(capsys, arguments, message):
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), arrival=5)
    battle.save("late.json")
    assert main(["play", *arguments]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("remove", "message"),
    [
        (lambda patch: patch.setitem(sys.modules, "pygame", None), "pip install pygame-ce"),
        (lambda patch: patch.delattr(pygame, "IS_CE"), "pip uninstall pygame"),
        (lambda patch: patch.setenv("SDL_VIDEODRIVER", "none"), "cannot open a window"),
    ],
)
def test_what_is_missing_is_named(monkeypatch, capsys, remove, message):
    remove(monkeypatch)
    assert main(["play"]) == 1
    assert message in capsys.readouterr().err


def test_the_game_uses_only_public_names():
    source = "".join(path.read_text("utf-8") for path in Path(view.__file__).parent.glob("*.py"))
    assert set(re.findall(r"enfilade\.(\w+)", source)) == {"_play"}
    assert set(re.findall(r"\bef\.(\w+)", source)) <= set(ef.__all__)
    assert set(re.findall(r"(\w+)\._[a-z]", source)) == {"self", "enfilade"}


def test_only_hostile_teams_are_your_enemies_and_a_friend_s_win_is_yours():
    battle = ef.Battle(ef.World())
    for row, team in enumerate(["blue", "farm", "red", "green"]):
        battle.add_platoon(team, (0, 3000 * row), count=1)
        if row > 1:
            battle.set_relation(team, "farm", "neutral")
    battle.set_relation("blue", "farm", "neutral")
    battle.set_relation("green", "blue", "friendly")
    game = Game(battle)
    assert game.enemies.tolist() == [2]
    game.sim.set_state([0, 2], health=0)
    game.step(ef.Controls(0))
    assert (game.sim.winner, game.ending) == ("green", "You win")
