"""Each scene of examples/mission.py, judged from what the tanks did and not from its story."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
DT = 1 / 30


def load(**options):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLES)
        return SimpleNamespace(**runpy.run_path(str(EXAMPLES / "mission.py"), **options))


@pytest.fixture(scope="module", params=[0, 1])
def raid(request):
    """The finished mission, with arrays that have a row for each frame."""
    script = load()
    game, frames = script.Mission(request.param), []
    while not game.is_over:
        game.frame(DT)
        brain, controls = game.brain, game.controls
        frames.append(
            {
                "position": game.position,
                "heading": brain.heading,
                "health": game.health.copy(),
                "behavior": brain.behavior,
                "target": brain.target,
                "awareness": brain.awareness,
                "fire": controls.fire,
                "aim": controls.turret_heading,
            }
        )
    arrays = {name: np.array([frame[name] for frame in frames]) for name in frames[0]}
    when = {what: round(time / DT) for what, time in game.story.items()}
    return SimpleNamespace(script=script, game=game, when=when, **arrays)


def distance(a, b):
    return np.linalg.norm(np.subtract(a, b), axis=-1)


def test_the_scout_sneaks_past_a_sentry_who_goes_to_see_and_returns(raid):
    sentry, alarm = raid.game.sentries[0], raid.when["the alarm is raised"]
    track, scout = raid.position[:alarm, sentry], raid.position[:alarm, raid.game.scout]
    assert scout[0, 0] < track[0, 0] < scout[-1, 0]
    assert 0.3 < raid.awareness[: alarm - 2, sentry].max() < 1
    assert distance(track, track[0]).max() > 300
    assert distance(track[-1], track[0]) < 40
    assert raid.heading[alarm - 2, sentry] == pytest.approx(np.pi / 2, abs=0.05)


def test_a_sentry_raises_the_alarm_some_time_after_the_flare(raid):
    flare, alarm = raid.when["the scout lights a flare"], raid.when["the alarm is raised"]
    awareness = raid.awareness[:, raid.game.sentries[1]]
    assert awareness[:flare].max() == 0
    assert awareness[alarm] == 1
    assert 2 < (alarm - flare) * DT < 6


def test_the_allies_aim_but_hold_their_fire_until_the_alarm(raid):
    allies, alarm = raid.game.allies, raid.when["the alarm is raised"]
    assert (raid.target[:alarm, allies] == raid.game.sentries[0]).any(axis=1).sum() * DT > 5
    assert not raid.fire[:alarm].any()
    assert raid.fire[alarm : alarm + 30, allies].any()


def test_the_convoy_is_seen_and_spared(raid):
    game, events = raid.game, raid.game.brain.events
    seen = events["other"][(events["kind"] == "spotted") & np.isin(events["unit"], game.allies)]
    assert np.isin(game.convoy, seen).any()
    assert not np.isin(raid.target[raid.fire], game.convoy).any()
    assert (game.health[game.convoy] > 0).all()
    assert raid.position[-1, game.convoy[0], 0] < 400


def test_the_farmers_are_passed(raid):
    farmer, allies = raid.position[:, raid.game.farmers], raid.position[:, raid.game.allies]
    assert 40 < distance(allies, farmer).min() < 250
    assert not np.isin(raid.target, raid.game.farmers).any()
    assert np.ptp(farmer[-600:, 0, 0]) > 200  # They are still at work.


def test_the_destroyer_lies_in_wait_and_lays_its_gun_with_its_hull(raid):
    tank, sprung = raid.game.destroyer, raid.when["the destroyer springs its ambush"]
    assert np.ptp(raid.position[:sprung, tank], axis=0).max() < 5
    assert np.isin(raid.target[:sprung, tank], raid.game.allies).any()
    shots = np.flatnonzero(raid.fire[:, tank])
    assert sprung <= shots[0] < sprung + 60
    off_nose = np.angle(np.exp(1j * (raid.aim[shots, tank] - raid.heading[shots, tank])))
    assert np.degrees(abs(off_nose)).max() < 13  # Half of its arc, and the gunner's error.
    assert np.degrees(abs(np.pi - abs(raid.heading[shots[0], tank]))) > 13


def test_the_allies_take_the_road_round_the_mud(raid):
    world, tracks = raid.game.brain.world, raid.position[:, raid.game.allies]
    assert world.speed_at((tracks[0, 0] + raid.script.DEPOT) / 2) < 1
    beside_the_mud = tracks[(tracks[..., 0] > 1300) & (tracks[..., 0] < 2400)]
    assert beside_the_mud[:, 1].max() < 800
    assert (world.speed_at(beside_the_mud) > 1).mean() > 0.5


def test_a_hurt_tank_leaves_its_fight_is_repaired_and_rejoins(raid):
    back, tank = np.argwhere((raid.health[1:] == 100) & (raid.health[:-1] < 100))[0]
    left = (raid.health[:, tank] < raid.script.HURT).argmax()
    assert 0 < left < back
    assert set(raid.behavior[left + 10 : back, tank]) <= {"patrol", "hold", "queue", "make_way"}
    assert distance(raid.position[back, tank], raid.script.PAD) < 150
    assert np.isin(raid.behavior[back:, tank], ["follow", "advance"]).any()
    to_depot = distance(raid.position[-1, tank], raid.script.DEPOT)
    if raid.health[-1, tank] > 0:
        assert to_depot < 300
    else:  # It fell in the fight that it came back to.
        assert to_depot < distance(raid.position[-1, tank], raid.script.PAD)


def test_the_script_tells_its_story_and_is_short(capsys):
    load(run_name="__main__")
    assert capsys.readouterr().out.endswith(" s: the depot is taken\n")
    assert len((EXAMPLES / "mission.py").read_text("utf-8").splitlines()) <= 150
