"""The LÖVE example, with no display and under Xvfb: `make engines`."""

import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from benchmarks import love_trials
from PIL import Image
from tests.battle.staging import DUMMY, PERFECT, add_dummies
from tests.library.fights import siege
from tools.c_library import ROOT, run

import enfilade as ef

EXAMPLE = ROOT / "examples" / "love"
# LÖVE would show an error in its window, and wait.
FAIL_AT_ONCE = """
function love.errorhandler(message) io.stderr:write(debug.traceback(message)) os.exit(1) end
"""


@pytest.fixture(autouse=True)
def folder(installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ENFILADE_PREFIX", str(installed))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    shutil.copytree(EXAMPLE, "game")


def play(fight, script):
    """Runs Lua with `game`, and `run(seconds, rate)` to step it. Returns the numbers printed."""
    fight.save("fight.save")
    shutil.copy(ROOT / "benchmarks" / "love" / "conf.lua", "game")
    start = """
        local game = require("game").new(io.open("fight.save", "rb"):read("*a"))
        local function run(seconds, rate) for _ = 1, seconds * rate do game:update(1 / rate) end end
    """
    Path("game/main.lua").write_text(f"{FAIL_AT_ONCE}{start}{script}\nlove.event.quit()")
    return np.array(run("love", "game").split(), float)


@pytest.mark.parametrize("rate", [30, 144])
def test_shells_do_the_damage_that_they_do_in_python(rate):
    """Fixed guns shoot at a front, an angled front, a side, an engine, and one behind glass."""
    glass = ef.walls((200, 11800), (200, 12200), blocks=ef.Blocks.SHOTS)
    battle = ef.Battle(ef.World(glass), time_limit=9)
    for row, degrees in enumerate([180, 156, 125, 90, 180]):
        gun = ef.Tank(top_speed=0)
        battle.add_platoon("blue", (0, 3000 * row), count=1, tank=gun, skill=PERFECT)
        add_dummies(battle, (400, 3000 * row), heading=np.radians(degrees))
    sim = battle.start()
    script = f"run(9, {rate}) for _, tank in ipairs(game.tanks) do print(tank.unit.health) end"
    lost = DUMMY.health - play(sim, script)[1::2]
    sim.step(ticks=10**6)
    assert len(set(lost.round())) == 5
    np.testing.assert_allclose(lost, DUMMY.health - sim.health[1::2], rtol=0.02)


@pytest.mark.parametrize("rate", [30, 144])
def test_a_tank_drives_round_a_wall_and_through_mud_as_it_does_in_python(rate):
    world = ef.World(ef.boxes((400, 0), (60, 300))).with_terrain(
        ef.boxes((800, 0), (200, 9e3)), 0.5
    )
    battle = ef.Battle(world, victory=None)
    battle.add_platoon("blue", (0, 20), count=1, objective=(3000, 0))
    sim = battle.start()
    place = play(sim, f"run(12, {rate}) print(game.tanks[1].body:getPosition())")
    sim.step(ticks=12 * 30)
    assert place[0] > 1000
    np.testing.assert_allclose(place, sim.position[0], atol=25)


def test_box2d_has_every_kind_of_obstacle_where_python_does():
    sim = siege().start()
    starts, ends = np.random.default_rng(0).uniform(1, (1999, 999), (2, 300, 2))
    outside = ~sim.world.contains(starts, radius=1)
    starts, ends = starts[outside], ends[outside]
    rays = ", ".join(f"{{{a}, {b}, {c}, {d}}}" for a, b, c, d in np.c_[starts, ends])
    script = f"""for _, ray in ipairs({{{rays}}}) do
        local nearest = 1
        game.space:rayCast(ray[1], ray[2], ray[3], ray[4], function(fixture, _, _, _, _, fraction)
            nearest = fixture:getUserData().stops_shells and math.min(fraction, nearest) or nearest
            return 1
        end)
        print(nearest)
    end"""
    expected = sim.world.raycast(starts, ends, against=ef.Blocks.SHOTS).fraction
    np.testing.assert_allclose(play(sim, script), np.minimum(expected, 1), atol=1e-3)


def test_an_outline_may_be_finer_than_box2d_allows():
    angles = np.linspace(0, 2 * np.pi, 3000, endpoint=False)
    circle = np.c_[np.cos(angles), np.sin(angles)]
    battle = ef.Battle(ef.World([ef.polygon(30 * circle), ef.polygon(circle[::500] / 20 + 99)]))
    battle.add_platoon("blue", (500, 500), count=1)
    script = "game.space:rayCast(1, 90, 1, 0, function(_, _, y) print(y) return 0 end)"
    assert play(battle.brain(), script) == pytest.approx([30], abs=0.1)


def test_reinforcements_get_the_tuned_crew():
    battle = ef.Battle(ef.World())
    tuned = {"tank": ef.Tank(health=70), "tactics": ef.Tactics(hook=False)}
    tuned |= {"skill": ef.Skill(lead=0.3), "doctrine": ef.Doctrine(pin_range=321)}
    battle.add_platoon("red", (0, 0), count=1, **tuned)
    script = """
        local settings, last = require("enfilade").settings, 2
        run(1, 60)
        game:reinforce(game.tanks[1], require("ffi").new("enf_vec2", 900, 0))
        run(15, 60)
        print(game.units[last].position.x, game.units[last].health)
        print(settings("skill", game.brain, last).lead, settings("tactics", game.brain, last).hook)
        print(settings("doctrine", game.brain, last).pin_range)
    """
    reached, *settings = play(battle.brain(), script)
    assert reached > 700
    assert settings == [70, 0.3, 0, 321]


def test_skill_tells_as_it_does_in_python():
    """docs/guides/engines.md has the whole measure."""
    ace, recruit = (love_trials.win_rates(name, range(30), [30]) for name in ("ace", "recruit"))
    assert min(np.subtract(ace, recruit)) > 20


PLAYER = """
local frames, update, draw, start = 0, love.update, love.draw
love.keyboard.isScancodeDown = function(key) return frames == 0 and key == "w" end
love.mouse.isDown = function() return frames == 0 end
function love.update()
    if frames == 0 then
        start = player.body:getX()
        for _ = 1, 60 do update(1 / 60) end
        print(player.body:getX() - start, #game.shells)
        frames = 1
        love.keypressed("c", "c")
        love.keypressed("n", "n")
        while #game.strikes == 0 do assert(game.time < 60) update(1 / 60) end
        print(#game.tanks)
    end
    frames = frames + 1
end
function love.draw()
    draw()
    local name = frames .. ".png"
    love.graphics.captureScreenshot(function(image)
        local file = assert(io.open(name, "wb"))
        file:write(image:encode("png"):getString())
        file:close()
    end)
    love.keypressed("tab", "tab")
    if frames == 3 then
        love.keypressed("r", "r")
        print(#game.tanks)
        love.keypressed("escape", "escape")
    end
end
"""


def test_the_game_takes_a_players_keys_and_draws_the_fight_with_its_overlay():
    runpy.run_path(str(EXAMPLE / "export.py"))
    with Path("game/main.lua").open("a") as main:
        main.write(FAIL_AT_ONCE + PLAYER)
    driven, *counts = map(float, run("xvfb-run", "-a", "love", "game", "village.save").split())
    assert driven == pytest.approx(150 - 150**2 / 200 / 2, abs=3)
    assert counts == [1, 10, 8]
    overlaid, plain = (np.array(Image.open(f"{frame}.png").convert("RGB")) for frame in (2, 3))
    assert (plain == (89, 158, 255)).all(axis=-1).sum() > 200  # Blue's hulls.
    assert (overlaid != plain).any(axis=-1).sum() > 1000
