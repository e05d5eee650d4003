import re

import numpy as np
import pytest
from staged_fights import (
    AWKWARD,
    MARKUP,
    ambush,
    detour,
    one_loss,
    raid,
    siege,
    standoff,
    village_battle,
)
from watching import places_of

import enfilade as ef
from enfilade._replay.player import columns
from enfilade.plot import TEAM_COLORS

pytestmark = pytest.mark.unsanitized

BLUE, RED = TEAM_COLORS[:2]
GROUND, WALL, AIM, SAFETY = "#faf8f2", "#5a5753", "#c1272d", "#009e73"
both_kinds = pytest.mark.parametrize("fight", [village_battle, raid])


def drag(tab, start, offset):
    tab.mouse.move(*start)
    tab.mouse.down()
    tab.mouse.move(*np.add(start, offset).tolist())
    tab.mouse.up()


def numbers_in(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


@both_kinds
def test_it_draws_scrubs_steps_and_plays_to_the_end(watch, tab, fight):
    replay = fight()
    player, last = watch(replay), len(replay.times) - 1
    opening = player.pixels()
    track = tab.locator("#scrubber").bounding_box()
    tab.mouse.click(track["x"] + track["width"] / 2, track["y"] + 30)
    middle = player.tick
    assert middle == pytest.approx(last / 2, rel=0.01)
    assert (player.pixels() != opening).any()
    player.press("ArrowRight", "ArrowRight", "Shift+ArrowLeft")
    assert player.tick == middle + 2 - 30
    player.press("Home", "ArrowLeft")
    assert (player.pixels() == opening).all()

    player.press("End", "Shift+ArrowLeft", "ArrowUp", "ArrowUp")
    assert tab.input_value("#speed") == "4"
    tab.click("#play")
    tab.wait_for_selector("#ending")
    assert (player.tick, tab.get_attribute("#play", "aria-label")) == (last, "Play")


def test_space_plays_and_pauses(watch, tab):
    player = watch(village_battle())
    player.press("Space")
    tab.wait_for_function("document.getElementById('scrubber').value > 2")
    player.press("Space")
    paused = player.tick
    assert tab.get_attribute("#play", "aria-label") == "Play"
    for _ in range(10):  # Frames, in which it would play at least four ticks.
        player.settle()
    assert player.tick == paused


@both_kinds
def test_every_unit_can_be_explained_throughout(watch, tab, fight):
    replay = fight()
    player = watch(replay)
    for name in np.unique(replay.behavior):
        tick, unit = np.argwhere(replay.behavior == name)[0]
        player.scrub(tick)
        player.select(unit)
        assert player.text("#name") == replay.names[unit]
        assert not re.search("NaN|undefined|{", player.text("aside"))
        health, _ = numbers_in(player.facts()["Health"])
        assert health == pytest.approx(replay.health[tick, unit], abs=0.51)


@pytest.mark.parametrize(("y_down", "offset"), [(False, 0), (True, 0), (False, 9e8)])
def test_the_map_is_to_scale_and_the_right_way_up(watch, y_down, offset):
    player = watch(standoff(y_down, offset))
    blue, wall, red = (player.find(color) for color in (BLUE, WALL, RED))
    across, down = red - blue
    assert down / across == pytest.approx(1 / 3 if y_down else -1 / 3, abs=0.02)
    assert wall == pytest.approx((blue + red) / 2, abs=3)


def test_a_team_named_red_is_red_though_it_came_first(watch):
    player = watch(standoff(teams=("Red", "rebels")))
    assert player.find(RED)[0] < player.find(BLUE)[0]


def test_a_click_selects_a_tank_and_lights_its_cone_up_to_the_wall(watch, tab):
    player = watch(standoff())
    blue, red = player.find(BLUE), player.find(RED)
    before, behind = (np.rint(blue + share * (red - blue)).astype(int) for share in (0.4, 0.7))
    unlit = player.pixels()
    player.click(blue)
    assert (player.text("#name"), player.text("#behavior")) == ("blue 0", "Ready")
    player.press("ArrowRight")
    assert player.text("#behavior") == "Holding"
    assert player.facts()["Sees"] == "no one"
    changed = (player.pixels() != unlit).any(axis=2).T
    assert (changed[tuple(before)], changed[tuple(behind)]) == (True, False)
    player.click((30, 100))
    tab.wait_for_selector("#roster")


def test_the_map_pans_zooms_about_the_pointer_and_follows(watch, tab):
    player = watch(standoff())
    blue, wall = player.find(BLUE), player.find(WALL)
    drag(tab, (300, 400), (40, -25))
    assert player.find(BLUE) == pytest.approx(blue + np.array((40, -25)), abs=1)
    player.press("0")
    tab.mouse.move(*wall)
    tab.evaluate("addEventListener('wheel', () => (window.hasTurned = true))")
    tab.mouse.wheel(0, 100)  # It does not wait for the page to get the event.
    tab.wait_for_function("window.hasTurned")
    assert player.find(WALL) == pytest.approx(wall, abs=1.5)
    assert player.find(BLUE)[0] > blue[0] + 20
    player.press("n", "f")
    view = player.view.bounding_box()
    assert player.find(BLUE) == pytest.approx((view["width"] / 2, view["height"] / 2), abs=12)


def test_a_tank_tells_whom_it_has_spotted_and_where_it_aims(watch):
    replay = ambush()
    events, player = replay.events, watch(replay)
    spotting, shot = (events[events["kind"] == kind][0] for kind in ("spotted", "fired"))
    player.scrub(spotting["tick"])
    player.select(spotting["unit"])
    assert replay.names[spotting["other"]] in player.facts()["Sees"].split(", ")

    player.scrub(shot["tick"])
    player.select(shot["unit"])
    shooter, target = replay.position[shot["tick"], [shot["unit"], shot["other"]]]
    name, away = player.facts()["Aim"].split(", ")
    assert name == replay.names[shot["other"]]
    assert numbers_in(away) == pytest.approx([np.hypot(*(target - shooter))], abs=1)
    assert len(places_of(player.pixels(), AIM, 20)) > 20


def test_a_tank_shows_its_crossfire_and_its_cover(watch):
    replay = ambush()
    events, player = replay.events, watch(replay)
    crossfire = events[events["kind"] == "crossfire"][0]
    player.scrub(crossfire["tick"])
    player.select(crossfire["unit"])
    span = round(2 * np.degrees(np.arctan2(450, 150)))
    assert player.facts()["Escape"] == f"threats span {span}°: a crossfire"

    tick, unit = np.argwhere(replay.behavior == "cover")[0]
    player.scrub(tick)
    player.select(unit)
    assert re.fullmatch(r"\d+ of 28 spots open; the best scores \d+", player.facts()["Cover"])
    assert len(places_of(player.pixels(), SAFETY, 20)) > 50


def test_a_tank_shows_its_path_round_a_wall(watch):
    replay = detour()
    player = watch(replay)
    player.scrub(1)
    player.select(0)
    start, goal = replay.position[1, 0], replay.goal[1, 0]
    path = replay.world.find_path(start, goal, radius=np.hypot(32, 20))
    length = np.hypot(*np.diff(path, axis=0).T).sum()
    assert length > np.hypot(*(goal - start)) + 20
    assert numbers_in(player.facts()["Path"]) == pytest.approx([length], abs=15)


def test_a_loss_is_marked_on_the_scrubber_and_in_the_log(watch):
    replay = one_loss()
    player = watch(replay)
    loss = replay.events[replay.events["kind"] == "destroyed"][0]
    marks = player.pixels("#marks")[:8]
    first = min(places_of(marks, color)[:, 0].min(initial=9999) for color in (BLUE, RED))
    share = loss["time"] / replay.duration
    assert first == pytest.approx(share * marks.shape[1], abs=10)
    player.scrub(loss["tick"] - 1)
    player.press("]")
    assert player.tick == loss["tick"]
    victim, killer = (replay.names[loss[who]] for who in ("unit", "other"))
    assert f"{victim} is destroyed by {killer}" in player.text("#events")


def test_the_log_sums_a_burst_of_hits(watch):
    replay = raid()
    player = watch(replay)
    player.press("End")
    hits = replay.events[replay.events["kind"] == "hit"]
    sums = re.findall(r"for (\d+)$", "\n".join(player.lines("#events span:not(.name)")), re.M)
    assert 0 < len(sums) < len(hits)
    assert sum(map(int, sums)) == hits["value"].sum()


def test_a_ship_is_selected_by_a_click_and_the_view_turns(watch, tab):
    replay = raid()
    player = watch(replay)
    player.scrub(1)
    hero, raider = (player.find(color, 45) for color in (BLUE, RED))
    assert raider[0] > hero[0]  # It starts on the side of +x.
    player.click(raider)
    assert player.text("#name") == replay.names[1]
    facts = player.facts()
    away = np.linalg.norm(replay.position[1, 1])
    assert facts["Target"].startswith(f"Hero, {away:.0f} away")
    assert facts["Orbit"].startswith("radius 250")
    assert facts["Gun"].endswith("within 300 and 20° of the nose")
    player.press("Escape")
    drag(tab, (100, 100), (500, 0))  # Half a turn.
    hero, raider = (player.find(color, 45) for color in (BLUE, RED))
    assert raider[0] < hero[0]


def test_a_letter_of_a_russian_keyboard_goes_by_its_place(watch, tab):
    player = watch(ambush())
    tab.dispatch_event("body", "keydown", {"key": "т", "code": "KeyN"})
    assert player.text("#name") == "blue 0"


def test_names_appear_as_typed(watch, tab):
    player = watch(ambush(MARKUP, AWKWARD))
    assert player.lines("#score .name") == [MARKUP, AWKWARD]
    assert MARKUP in tab.title()
    player.press("End", "n")
    assert player.text("#name") == f"{MARKUP} 0"
    assert f"{AWKWARD} " in player.text("#events")
    assert tab.locator("b").count() == 1  # The clock.

    player = watch(raid(MARKUP))
    player.press("End", "p")
    assert player.facts()["Target"].startswith(MARKUP)


def test_the_roster_cuts_a_long_name_short_before_its_number(watch, tab):
    watch(ambush(second="The Very Long Range Desert Group"))
    row = tab.locator("#roster button").last
    number = row.get_by_text("2", exact=True).bounding_box()
    assert number["width"] > 5
    assert number["x"] + number["width"] < row.locator(".health").bounding_box()["x"]


def test_a_replay_past_the_limits_is_thinned_and_says_so(watch, monkeypatch):
    replay = village_battle()
    monkeypatch.setattr(columns, "MAX_NUMBERS", 70_000)
    monkeypatch.setattr(columns, "MAX_EVENTS", np.sum(replay.events["kind"] == "fired") - 1)
    player = watch(replay)
    assert re.search(r"one tick in \d+\. Events left out: .*fired", player.text("#about"))
    player.press("End")
    survivors = [replay.alive[-1, replay.team == team].sum() for team in ("blue", "red")]
    assert player.lines("#score span:not(.name)") == [f"{count} of 8" for count in survivors]


def test_the_barest_fights_play(watch):
    battle, fight = ef.Battle(ef.World(), time_limit=0.01), ef.Dogfight(time_limit=0.01)
    battle.add_platoon("alone", (0, 0), count=1)
    fight.add_player((0, 0, 0))
    for replay in (battle.run(), fight.run()):
        player = watch(replay)
        player.press("n", "]")
        assert player.tick == 1
        assert len(places_of(player.pixels(), GROUND)) > 100_000
        assert len(places_of(player.pixels(), BLUE, 45)) > 20


def test_it_shows_worlds_that_change_and_tanks_that_come_and_go(watch, tab):
    player = watch(siege())

    def look(tick):
        player.scrub(tick)
        pixels = player.pixels()
        shown = [len(places_of(pixels, color)) > 0 for color in (RED, TEAM_COLORS[2])]
        return len(places_of(pixels, WALL)), shown, player.lines("#roster button:visible .name")

    two_boxes, *tanks = look(10)
    assert tanks == [[False, False], ["blue 0", "red 1"]]
    assert look(59)[:2] == (two_boxes, [True, False])
    assert look(70)[0] == pytest.approx(two_boxes / 2, rel=0.05)
    with_disc, *tanks = look(119)
    assert with_disc == pytest.approx(two_boxes * (1 + np.pi * 0.8**2) / 2, rel=0.05)
    assert tanks == [[False, True], ["blue 0", "green 1"]]
    assert look(180) == (0, [True, False], ["blue 0", "red 1"])
    assert "blue 0 demolishes obstacle 1" in player.text("#events")
    assert look(10)[0] == two_boxes
    player.select(2)
    player.press("f")
    for tick, health in [(10, "0 of 50"), (100, "50 of 50"), (150, "0 of 50")]:
        player.scrub(tick)
        assert player.facts()["Health"] == health


def test_a_path_stops_at_the_wall_before_a_goal_that_cannot_be_reached(watch):
    battle = ef.Battle(ef.World(ef.walls((500, 0), (500, 600)), bounds=(0, 0, 1000, 600)), 1)
    battle.add_platoon("blue", (100, 300), count=1, objective=(900, 300))
    player = watch(battle.run())
    player.select(0)
    player.scrub(1)
    [length] = numbers_in(player.facts()["Path"])
    assert 300 < length < 400


def test_the_panel_says_what_explain_does(watch):
    replay = village_battle()
    player = watch(replay)
    player.select(0)
    for tick in np.flatnonzero(replay.alive[:, 0])[60::150].tolist():
        player.scrub(tick)
        why, facts = replay.explain(0, tick / 30), player.facts()
        assert player.text("#reason") == why.reason
        seen = [replay.names[tank] for tank in why.contacts["tank"][why.contacts["seen"]]]
        assert facts["Sees"] == (", ".join(seen) or "no one")
        length = np.linalg.norm(np.diff(why.path, axis=0), axis=1).sum()
        assert sum(numbers_in(facts["Path"])) == pytest.approx(length, abs=1.5)


def test_the_panel_says_what_a_tank_has_been_told_by_then(watch):
    battle = ef.Battle(ef.World(), victory=None)
    for row, team in enumerate(["blue", "red", MARKUP]):
        battle.add_platoon(team, (0, 400 * row), count=2)
    sim = battle.start(record=True)
    sim.step(ticks=10)
    sim.regroup([1])
    sim.order(1, target=2)
    sim.set_stance(1, fire="hold")
    sim.set_priority(1, 3, max_attackers=2)
    sim.set_relation("blue", MARKUP, "friendly")
    sim.retune(1, tank=ef.Tank(damage=5), doctrine=ef.Doctrine(max_guns=1))
    sim.step(ticks=10)
    player = watch(sim.replay())
    player.select(1)
    labels = ["Orders", "As a target", "Its team is", "Settings"]
    player.scrub(10)
    assert list(map(player.facts().get, labels)) == [None, None, None, "the defaults"]
    player.scrub(11)
    assert list(map(player.facts().get, labels)) == [
        "hunts red 2, holds its fire",
        "priority 3, fired at by 2 at a time",
        f"friendly to {MARKUP}",
        "damage 5, max_guns 1",
    ]
