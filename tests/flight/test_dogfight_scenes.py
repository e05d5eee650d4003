"""Building scenes, the JSON format, and the command."""

import copy
import json
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread
from numpy.testing import assert_allclose, assert_array_equal
from tests.flight.flight_references import ORIGIN, in_own_frame
from tests.flight.skies import orbit_raid

import enfilade as ef
from enfilade._cli import main
from enfilade.plot import dogfight_tracks

PILOT = {"orbitRadius": 260, "orbitHeight": 30, "orbitAngle": 0, "angularVel": -0.2}
SCENE = {
    "Hero": {"tags": ["player"], "components": {"Transform6DOF": {"x": 0, "y": 0, "z": 0}}},
    "Raider": {
        "tags": ["enemy"],
        "components": {
            "Transform6DOF": {"x": 240, "y": 10, "z": 90},
            "AiPilot": PILOT | {"targetTag": "player"},
            "FlightIntent": {},
            "MachineGun": {},
        },
    },
}
TEXT = json.dumps(SCENE, indent=1)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "scene.json"


@pytest.fixture
def load(path):
    def load(scene):
        path.write_text(scene if isinstance(scene, str) else json.dumps(scene), "utf-8")
        return ef.Dogfight.load(path)

    return load


def with_raider(**components):
    """The scene with these components in the raider, and without those that are None."""
    scene = copy.deepcopy(SCENE)
    merged = scene["Raider"]["components"] | components
    scene["Raider"]["components"] = {key: v for key, v in merged.items() if v is not None}
    return scene


def test_a_file_and_the_same_scene_built_in_python_give_the_same_fight(load):
    built = ef.Dogfight()
    built.add_player(ORIGIN, name="Hero")
    orbit = {"orbit_radius": np.int32(260), "orbit_height": np.float32(30)}
    built.add_pilot((240, 10, 90), name="Raider", angular_velocity=-0.2, **orbit)
    replay = load(SCENE).run(3)
    assert replay.state_hash == built.run(3).state_hash
    assert (replay.winner, replay.names) == ("enemy", ("Hero", "Raider"))
    assert_array_equal(replay.team, ["player", "enemy"])


def test_a_byte_order_mark_and_crlf_change_nothing(load):
    as_saved = "\ufeff\r\n" + TEXT.replace("\n", "\r\n")
    assert load(as_saved).run().state_hash == load(TEXT).run().state_hash


def test_a_saved_scene_loads_as_the_same_fight(path):
    fight = orbit_raid()
    fight.time_limit, fight.lead, fight.piloting = 50, True, ef.Piloting(fire_angle=0.1)
    fight.save(path)
    assert ef.Dogfight.load(path).run().state_hash == fight.run().state_hash
    assert json.loads(path.read_text())["$enfilade"]["version"] == 3


def test_a_saved_scene_always_has_its_format_version(load, path):
    fight = load(SCENE)
    for source in (fight, fight.start()):
        source.save(path)
        saved = json.loads(path.read_text())
        assert list(saved) == ["$enfilade", "Hero", "Raider"]
        assert saved["$enfilade"]["version"] == 3


def test_a_file_with_no_version_has_the_defaults_of_version_1(load):
    """Stored scenes rely on these. To change one, raise the version and keep reading this one."""
    spelt_out = json.loads(Path(__file__).with_name("scene_version_1.json").read_text())
    bare = {name: copy.deepcopy(each) for name, each in spelt_out.items() if name != "$enfilade"}
    needed = ("x", "points", "follows")
    for entity in bare.values():
        entity["components"] = {
            kind: {key: value for key, value in properties.items() if key in needed}
            for kind, properties in entity["components"].items()
            if kind not in ("Hull", "FlightModel")
        }
    assert load(bare).run().state_hash == load(spelt_out).run().state_hash


def test_a_setting_is_checked_when_it_is_set_and_a_copy_keeps_its_own():
    fight = ef.Dogfight(20)
    with pytest.raises(ValueError, match="time_limit"):
        fight.time_limit = -1
    copy.copy(fight).time_limit = 5
    assert fight.run().duration == fight.time_limit == 20


def test_an_inactive_enemy_does_not_keep_a_lone_player_from_arriving(load):
    scene = copy.deepcopy(SCENE)
    scene["Hero"]["components"]["Waypoints"] = {"points": [(0, 0, -200)]}
    scene["Raider"]["active"] = False
    assert load(scene).run().outcome == "arrived"


def test_a_pilot_saved_between_passes_makes_the_next_on_time(path):
    fight = ef.Dogfight()
    fight.add_player(ORIGIN, health=1e9)
    fight.add_pilot((200, 0, 0))
    whole = fight.run().behavior[:, 1]
    saved_at = np.argmax(whole == "orbit") + 90
    sim = fight.start()
    sim.step(ticks=saved_at)
    sim.save(path)
    assert_array_equal(ef.Dogfight.load(path).run().behavior[1:300, 1], whole[saved_at:][1:300])


def test_a_running_simulation_is_saved_with_its_formation(path):
    fight = ef.Dogfight()
    fight.add_player(ORIGIN, waypoints=[(0, 0, -60), (300, 0, -900)], speed=10)
    fight.add_wing(ORIGIN, 4, gun=None)
    fight.add_freighter((500, 0, 0), [(500, 0, 50), (900, 0, 3000)])
    sim = fight.start()
    sim.step(ticks=300)
    sim.save(path)
    saved = json.loads(path.read_text())["Raider 1"]["components"]["AiPilot"]
    assert saved["orbitAngle"] == pytest.approx(0.2 * 10)
    resumed = ef.Dogfight.load(path).start()
    for each in (sim, resumed):
        each.step(ticks=600)
    assert_allclose(resumed.position, sim.position, atol=1e-6)


def test_a_saved_simulation_keeps_damage_losses_and_the_chase_target(path):
    sim = orbit_raid().start()
    while sim.alive.all() or sim.target[0] < 0:
        assert not sim.done
        sim.step()
    sim.save(path)
    resumed = ef.Dogfight.load(path).start()
    assert_array_equal(resumed.alive, sim.alive)
    assert_array_equal(resumed.health[sim.alive], sim.health[sim.alive])
    saved = json.loads(path.read_text())["Player"]["components"]["ChaseAssist"]
    assert saved["target"] == sim.names[sim.target[0]]


def test_properties_may_be_in_any_letter_case_and_a_version_may_have_a_point(load):
    typed = TEXT.replace("orbitRadius", "OrbitRadius").replace('"tags"', '"Tags"')
    settings = {"$enfilade": {"Version": 1.0, "piloting": {"TURNGAIN": 3}}}
    clean = load(SCENE | {"$enfilade": {"piloting": {"turnGain": 3}}}).run()
    assert load(json.loads(typed) | settings).run().state_hash == clean.state_hash


def test_unknown_components_are_kept_with_one_warning(load, path):
    unknown = {"Mesh": {"file": "é.glb", "id": 2**70, "lods": [1.5, None]}, "machineGun": 3}
    with pytest.warns(UserWarning, match="'Mesh', 'machineGun' .did you mean MachineGun") as caught:
        fight = load(with_raider(**unknown) | {"Sun": {"components": {"Mesh": []}}})
    assert [warning.filename for warning in caught] == [__file__]
    for source in (fight, fight.start()):
        source.save(path)
        saved = json.loads(path.read_text("utf-8"))
        assert unknown.items() <= saved["Raider"]["components"].items()
        assert saved["Sun"]["components"] == {"Mesh": []}


def test_a_scene_in_another_letter_case_is_the_same_fight(load):
    rock = {"tags": ["asteroid"], "components": {"Transform6DOF": {"x": 99}, "Collider": BOX}}
    text = json.dumps(SCENE | {"Rock": rock})
    assert load(text.upper()).run().state_hash == load(text).run().state_hash


def test_a_tag_is_saved_as_it_was_written_and_as_it_was_meant(load, path):
    load(SCENE | {"Head": {"tags": ["shiny", "Freighter_Head"]}}).save(path)
    saved = json.loads(path.read_text("utf-8"))
    assert saved["Head"]["tags"] == ["shiny", "Freighter_Head", "freighter-head"]


@pytest.mark.parametrize("hero", [{"tags": ["player"]}, SCENE["Hero"] | {"active": False}])
def test_a_player_with_no_transform_or_inactive_leaves_the_pilots_inert(load, hero):
    fight = load(SCENE | {"Hero": hero})
    with pytest.warns(UserWarning, match="inert"):
        assert_array_equal(fight.run().position[-1, -1], (240, 10, 90))


@pytest.mark.parametrize(
    ("own", "message"),
    [
        (SCENE["Hero"] | {"tags": ["Player"]}, "entity 'Thing': the tag 'Player' does nothing"),
        ({"components": {"hull": {"plates": 3}}}, "do nothing: 'hull'"),
    ],
)
def test_a_name_that_cannot_mean_ours_is_the_games_own(load, own, message):
    with pytest.warns(UserWarning, match=message):
        assert load(SCENE | {"Thing": own}).run().winner == "enemy"


def test_an_entity_with_only_a_transform_stays_put_even_when_banked(load):
    buoy = {"components": {"Transform6DOF": {"x": 5, "qz": 0.6, "qw": 0.8}}}
    replay = load(SCENE | {"Buoy": buoy}).run()
    assert_array_equal(replay.position[-1, 2], (5, 0, 0))
    assert_array_equal(replay.orientation[-1, 2], (0, 0, 0.6, 0.8))
    assert (replay.team[2], replay.health[-1, 2]) == ("", 100)


BOX = {"hx": 9, "hy": 9.0, "hz": 9}


@pytest.mark.parametrize(
    ("changes", "collider", "shields"),
    [
        ({}, BOX, True),
        ({}, BOX | {"shape": "box"}, True),
        ({}, {"hX": 9, "HY": 9, "hz": 9}, True),
        ({"active": False}, BOX, False),
        ({"tags": ["crate"]}, BOX, False),
        ({}, BOX | {"hp": 3}, True),
    ],
)
def test_a_rock_is_an_active_asteroid_with_numeric_extents(load, changes, collider, shields):
    rock = {"tags": ["asteroid"], "components": {"Transform6DOF": {}, "Collider": collider}}
    assert (load(SCENE | {"Rock": rock | changes}).run().outcome == "timeout") == shields


@pytest.mark.parametrize(
    "collider", [BOX | {"hz": "9"}, BOX | {"hz": True}, {"radius": 9}, {"r": 9, "h": 20}]
)
def test_an_asteroid_that_is_no_box_is_ignored_with_a_warning(load, collider):
    rock = {"tags": ["asteroid"], "components": {"Transform6DOF": {}, "Collider": collider}}
    with pytest.warns(UserWarning, match="entity 'Rock' is ignored"):
        assert load(SCENE | {"Rock": rock}).run().winner == "enemy"


def nested(depth):
    return [nested(depth - 1)] if depth else []


@pytest.mark.parametrize(
    ("components", "message"),
    [
        ({"AiPilot": {"orbitRaduis": 5}}, "'orbitRaduis' .did you mean orbitRadius"),
        ({"AiPilot": {"targetTag": "Hero"}}, "targetTag.*'player' or 'freighter'"),
        ({"AiPilot": {"orbitRadius": -1}}, "orbitRadius.*>= 0"),
        ({"AiPilot": {"orbitRadius": "260"}}, "orbitRadius.*str"),
        ({"Transform6DOF": None}, "AiPilot needs Transform6DOF"),
        ({"FlightIntent": None}, "AiPilot needs FlightIntent"),
        ({"Transform6DOF": {"x": float("nan")}}, "Transform6DOF: x"),
        ({"Transform6DOF": {"x": 10**400}}, "Transform6DOF: x"),
        ({"Transform6DOF": {"qw": 0}}, "all zero"),
        ({"MachineGun": {"bulletSpeed": 0.001}}, "60 seconds"),
        ({"Collider": {"hxx": 1}}, "no property 'hxx'"),
        ({"Collider": {"hx": 1, "hy": 1, "hw": 1}}, "no property 'hw'"),
        ({"AiPilot": {"orbitRadius": 5, "OrbitRadius": 6}}, "'orbitRadius' is given twice"),
        ({"Collider": BOX | {"hx": -1}}, "from 0 to 1e9"),
        ({"Waypoints": {"points": [ORIGIN]}}, "cannot both fly"),
        ({"AiPilot": None, "Waypoints": {"points": [ORIGIN], "next": 2**40}}, "past the last"),
        ({"AiPilot": None, "Trailer": {"follows": "Nobody"}}, "'Nobody'"),
        ({"ChaseAssist": {}}, "only the entity tagged 'player'"),
        ({"Mesh": [float("inf")]}, "Mesh: .*not finite"),
        ({"Mesh": nested(100)}, "Mesh: .*nested"),
        ({"Mesh": "\ud800"}, "Mesh: .*surrogate"),
    ],
)
def test_a_fault_names_the_entity(load, components, message):
    with pytest.raises(ValueError, match=f"scene.json: entity 'Raider': .*{message}"):
        load(with_raider(**components))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "broken or truncated JSON"),
        (TEXT[:-9], r"line \d\d.*broken or truncated JSON"),
        ("[]", "one key for each entity"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        (TEXT.replace("Hero", "Raider"), "'Raider' appears twice"),
        (TEXT.replace("Hero", r"\ud800"), "surrogate"),
        (TEXT.replace("tags", "tag"), "'Hero'.*did you mean tags"),
        (json.dumps(SCENE | {"Twin": SCENE["Hero"]}), "'Hero' and entity 'Twin' cannot both"),
        ('{"$enfilade": {"version": 4, "wind": 1}}', "reads format versions 1 to 3, not 4"),
        ('{"$enfilade": {"piloting": {"fireAngle": 20}}}', "fireAngle.*radians"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(load, text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_a_wing_is_spread_over_radii_heights_and_directions():
    fight = ef.Dogfight()
    fight.add_player((10, 20, 30))
    wing = fight.add_wing((10, 20, 30), 4, orbit_radius=(100, 400), orbit_height=(-30, 30))
    sim = fight.start()
    expected = [(100, -30, 0), (0, -10, 200), (-300, 10, 0), (0, 30, -400)]
    assert_allclose(sim.position[wing] - (10, 20, 30), expected, atol=1e-9)
    center = in_own_frame(sim.position[wing], sim.orientation[wing], (10, 20, 30))
    assert_allclose(center[:, 0], [100, -200, 300, -400])


def test_a_wing_starts_at_its_phase_and_spreads_its_angular_velocities(path):
    fight = ef.Dogfight()
    fight.add_wing(ORIGIN, 3, phase=1, angular_velocity=(0.1, 0.3))
    fight.save(path)
    saved = json.loads(path.read_text())
    pilots = [saved[name]["components"]["AiPilot"] for name in fight.names]
    assert_allclose([pilot["angularVel"] for pilot in pilots], [0.1, -0.2, 0.3])
    assert_allclose([pilot["orbitAngle"] for pilot in pilots], 1 + np.radians([0, 120, 240]))
    with pytest.raises(TypeError, match="name must be a string"):
        fight.add_wing(ORIGIN, 1, name=None)


@pytest.mark.parametrize(
    ("add", "message"),
    [
        (lambda f: f.add_player(ORIGIN, name="Twin"), "cannot both be tagged 'player'"),
        (lambda f: f.add_pilot(ORIGIN, name="Hero"), "'Hero' is taken"),
        (lambda f: f.add_pilot((0, 0)), r"position must have shape \(3,\)"),
        (lambda f: f.add_pilot(ORIGIN, target="cars"), "target: .*'player' or 'freighter'"),
        (lambda f: f.add_pilot(ORIGIN, gun=ef.MachineGun(fire_rate=31)), "fire_rate"),
        (lambda f: f.add_wing(ORIGIN, 3, orbit_radius=(9, -9)), "'Raider 3': orbit_radius"),
        (lambda f: f.add_wing(ORIGIN, 2, angular_velocity=(1, 2, 3)), "angular_velocity must"),
        (lambda f: f.add_wing(ORIGIN, 10**9), "count must be from 0 to 20,000"),
        (lambda f: f.add_freighter(ORIGIN, [(0, np.nan, 0)]), "'Freighter'"),
        (lambda f: f.add_rocks([ORIGIN] * 2, (1, 2)), "half_extents has shape"),
        (lambda f: f.add_rocks(np.zeros((100_001, 3)), 1), "at most"),
    ],
)
def test_a_bad_addition_is_named_and_adds_nothing(load, add, message):
    fight = load(SCENE)
    with pytest.raises(ValueError, match=message):
        add(fight)
    assert repr(fight) == "<Dogfight of 2 ships and 0 rocks>"


def test_the_command_runs_the_raid_and_saves_its_picture(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["dogfight", "--save", "raid.json"]) == 0
    replay = ef.Dogfight.load("raid.json").run()
    printed = capsys.readouterr().out
    assert f"after {replay.duration:.1f} s" in printed
    assert printed.count("destroyed by") == np.sum(~replay.alive[-1]) > 0
    assert imread("dogfight.png").std() > 0.02


def test_the_command_reports_warnings_and_errors_in_a_line(path, capsys):
    path.write_text(json.dumps({r"$\oops$": SCENE["Raider"]}))
    assert main(["dogfight", str(path), "-o", str(path.with_suffix(".svg"))]) == 0
    assert capsys.readouterr().err.startswith("enfilade: warning: every pilot is inert")
    path.write_text(TEXT.replace("orbitAngle", "angle"))
    assert main(["dogfight", str(path)]) == 1
    assert "entity 'Raider'" in capsys.readouterr().err


def test_the_picture_has_y_up_and_holds_every_track(load):
    replay = load(SCENE).run()
    ax = dogfight_tracks(replay, ax=Figure().add_subplot(projection="3d"))
    for axis, limits in enumerate((ax.get_xlim(), ax.get_zlim(), ax.get_ylim())):
        along = replay.position[..., axis]
        assert min(limits) < along.min() <= along.max() < max(limits)
    dogfight_tracks(ef.Dogfight(1).run(), ax=Figure().add_subplot(projection="3d"))


def test_a_name_that_no_file_could_hold_is_refused_when_it_is_given():
    fight = ef.Dogfight()
    with pytest.raises(ValueError, match="lone surrogate"):
        fight.add_player((0, 0, 0), name="caf\udce9")
    assert fight.names == ()
