"""A ship brain in a game: what it is told, how it is changed, and what is stored of it."""

import json
import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from tests.flight.skies import face_off, orbit_raid
from tests.saves.saved_columns import pack, unpack
from tests.saves.test_damaged_saves import ODD_NUMBERS

import enfilade as ef
from enfilade._dogfight.raid import convoy_raid

ORIGIN = (0, 0, 0)
EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "space_game.py"))


@pytest.mark.parametrize("make", [orbit_raid, convoy_raid, lambda: face_off("elite", "ace")])
def test_a_brain_on_the_simulators_physics_gives_the_simulators_own_fight(make):
    replay, sim, brain = make().run(3), make().start(3), make().brain(3)
    while not sim.done:
        sim.step(brain.think(1 / 30, sim.ships, rocks=sim.rocks if sim.tick % 2 else None))
        assert_array_equal(sim.position[sim.alive], replay.position[sim.tick, sim.alive])
    assert_array_equal(sim.health, replay.health[-1])
    assert (sim.time, sim.winner) == (replay.duration, replay.winner)


def duel(skill, lookahead, seed):
    """The health left to a pilot, and to a player who turns at it, on the example's physics."""
    fight, rng = ef.Dogfight(), np.random.default_rng(seed)
    for team, z in (("pilot", 450), ("player", -450)):
        place, model = rng.normal((0, 0, z), 90), EXAMPLE["MODEL"]
        fight.add_squadron(team, place, count=1, skill=skill, model=model)
    brain = fight.brain(seed)
    game, dt = EXAMPLE["Game"](brain.position, brain.orientation), 0.0
    while brain.time < 45 and game.health.min() > 0:
        ships = ef.Ships(
            game.position, game.orientation, health=game.health, hit_from=game.hit_from
        )
        stick = brain.think(dt, ships, manual=1)
        offset = game.position[0] - game.position[1]
        aim = offset + game.velocity[0] * (np.linalg.norm(offset) / 600 + lookahead)
        x, y, z = EXAMPLE["turned"](game.orientation[1:] * (-1, -1, -1, 1), aim)[0]
        off = np.arctan2(np.hypot(x, y), -z)
        controls = (
            9 * np.arctan2(x, -z),
            5 * np.arctan2(y, abs(z)),
            -np.arctan2(x, y) * min(6 * off, 2),
        )
        stick.yaw[1], stick.pitch[1], stick.roll[1] = np.clip(controls, -1, 1)
        stick.throttle[1], stick.fire[1] = off < 0.5, off < 0.1
        game.shoot(stick.fire, dt := rng.uniform(0.03, 0.06))
        game.fly(stick, dt)
    return game.health


def test_a_scripted_player_beats_a_recruit_and_does_far_worse_against_an_elite():
    recruit, elite = (
        np.mean([duel(skill, 0, seed) for seed in range(3)], 0) for skill in ("recruit", "elite")
    )
    assert recruit[0] < recruit[1]
    assert elite[0] - elite[1] > recruit[0] - recruit[1] + 8


def test_the_elites_of_the_example_win(capsys):
    EXAMPLE["main"]()
    assert capsys.readouterr().out.endswith("left flying: blue\n")


def midway():
    sim, brain = convoy_raid().start(), convoy_raid().brain()
    for _ in range(60):
        sim.step(brain.think(0.2, sim.ships, rocks=sim.rocks), ticks=6)
    return sim, brain


def saved(fight, folder):
    (fight.save if isinstance(fight, ef.ShipBrain) else fight.save_game)(folder / "game.save")
    return (folder / "game.save").read_bytes()


def spoiled(ships, **changes):
    values = {name: getattr(ships, name).copy() for name in ships.__slots__}
    for name, value in changes.items():
        values[name][1] = value
    return type(ships)(**values)


REFUSALS = {
    "dt must be": lambda b, s: b.think(-1.0, s.ships),
    "ships must be Ships": lambda b, s: b.think(0, s.position),
    r"position has shape \(2, 3\)": lambda b, s: b.think(0, ef.Ships([ORIGIN] * 2, s.orientation)),
    r"position must be.*\(ship 1\)": lambda b, s: b.think(1, spoiled(s.ships, position=np.inf)),
    r"orientation must be.*\(ship 1\)": lambda b, s: b.think(1, spoiled(s.ships, orientation=0)),
    "velocity must be": lambda b, s: b.think(1, spoiled(s.ships, velocity=np.nan)),
    "health must be": lambda b, s: b.think(1, spoiled(s.ships, health=np.nan)),
    "hit_from must be": lambda b, s: b.think(1, spoiled(s.ships, hit_from=np.inf)),
    r"half_extents must.*\(rock 1\)": lambda b, s: b.think(
        1, s.ships, rocks=spoiled(s.rocks, half_extents=-1)
    ),
    "half_extents has shape": lambda b, s: b.think(1, s.ships, rocks=ef.Rocks(ORIGIN, (1, 2))),
    "100,000 rocks": lambda b, s: b.think(1, s.ships, rocks=ef.Rocks(np.zeros((100_001, 3)), 1)),
    "manual ships must be": lambda b, s: b.think(1, s.ships, manual=99),
    "count must be from 1 to 8": lambda b, s: b.add_squadron("red", ORIGIN, count=9),
    "spell them alike": lambda b, s: b.add_squadron("Raiders", ORIGIN),
    "position must be within": lambda b, s: b.add_squadron("new", (2e9, 0, 0)),
    "only one of": lambda b, s: b.add_squadron("new", ORIGIN, objective=ORIGIN, escort=0),
    "min_speed must be at most": lambda b, s: b.retune(4, model=ef.FlightModel(min_speed=99)),
    "ship 0 is in no squadron": lambda b, s: b.order([4, 0], objective=ORIGIN),
    "in no squadron": lambda b, s: b.set_stance([4, 0], fire="hold"),
    "cannot hunt its own ship 5": lambda b, s: b.order(4, target=5),
    "all of one team": lambda b, s: b.regroup([4, 8]),
}


@pytest.fixture(scope="module")
def fights():
    return midway()


@pytest.mark.parametrize("message", REFUSALS)
def test_bad_input_is_named_and_changes_nothing(fights, message, tmp_path):
    sim, brain = fights
    before = saved(brain, tmp_path)
    with pytest.raises((ValueError, TypeError), match=message):
        REFUSALS[message](brain, sim)
    assert saved(brain, tmp_path) == before


def test_nobody_fires_in_a_pause_and_the_rocks_may_change_in_number():
    fight = ef.Dogfight()
    for team, z in (("blue", 0), ("red", -150)):
        fight.add_squadron(team, (0, 0, z), count=1, skill="ace")
    brain = fight.brain()
    ships, wall = brain.ships, ef.Rocks((0, 0, -75), (50, 50, 1))

    def fires(dt, rocks):
        return any([brain.think(dt, ships, rocks=rocks).fire[0] for _ in range(20)])  # noqa: C419

    steps = [(0.1, None), (0, None), (0.1, wall), (0.1, None), (0.1, ef.Rocks([], 1))]
    assert [fires(*step) for step in steps] == [True, False, False, False, True]


def change(sim):
    sim.remove([1, 9])
    assert sim.add_squadron("police", (0, 300, 0), escort=0).tolist() == [1, 9, 14]
    sim.regroup([6, 5])
    sim.order(6, patrol=[(0, 200, 0), (300, 200, 0)], formation="line")
    sim.retune(5, skill="elite", gun=ef.MachineGun(fire_rate=30), model=ef.FlightModel(yaw_rate=1))
    sim.set_stance(6, move="defend")
    sim.set_priority(0, 2, max_attackers=1)
    sim.set_relation("police", "player", "neutral")


def test_changes_reach_only_the_ships_that_they_name(fights):
    sim = fights[0].copy()
    change(sim)
    assert [sim.explain(ship).move for ship in (4, 5, 6, 7)] == ["roam", "defend", "defend", "roam"]
    assert [sim.explain(ship).escorts for ship in (4, 5, 9)] == [0, -1, 0]
    assert [sim.settings(ship).gun.fire_rate for ship in (4, 5)] == [6, 30]
    assert (sim.settings(5).skill.dodge, sim.names[9], sim.team[14]) == (True, "police 9", "police")
    now = sim.time
    sim.step(ef.Stick(5, fire=True), ticks=30)
    events = sim.events_since(now)
    assert np.sum((events["kind"] == "fired") & (events["unit"] == 5)) > 24


def test_repeating_the_same_directions_changes_nothing():
    once, always = face_off().start(), face_off().start()
    for sim in (once, always):
        for tick in range(400):
            if tick == 0 or sim is always:
                sim.order(0, patrol=[ORIGIN, (300, 0, 0)])
                sim.regroup([0, 1])
                sim.retune(0, skill="ace")
            sim.step()
    assert once.state_hash == always.state_hash


@pytest.mark.parametrize("index", [0, 1], ids=["simulation", "brain"])
def test_a_saved_game_or_a_pickle_continues_bit_for_bit(fights, index, tmp_path):
    fight = fights[index].copy()
    change(fight)
    saved(fight, tmp_path)
    twins = fight, type(fight).load(tmp_path / "game.save"), pickle.loads(pickle.dumps(fight))
    for twin in twins:
        for _ in range(50):
            twin.think(0.1, twin.ships) if index else twin.step(ticks=3)
    assert len({(saved(twin, tmp_path), twin.names) for twin in twins}) == 1
    with pytest.raises(ValueError, match=rf"opens with {type(fight).__name__}\.load"):
        ef.BattleSimulation.load(tmp_path / "game.save")


def test_a_saved_dogfight_opens_as_a_brain_that_flies_on_as_its_pilots_would(tmp_path):
    sim = face_off().start()
    sim.step(ticks=300)
    saved(sim, tmp_path)
    twin, brain = sim.copy(), ef.ShipBrain.load(tmp_path / "game.save")
    for _ in range(100):
        sim.step(brain.think(1 / 30, sim.ships, rocks=sim.rocks))
    twin.step(ticks=100)
    assert_array_equal(sim.position, twin.position)


def test_a_game_saved_by_a_release_with_other_plans_goes_on(fights, tmp_path):
    columns, digest = unpack(saved(fights[0], tmp_path))
    kept = {name: column for name, column in columns.items() if not name.startswith("plans.")}
    (tmp_path / "game.save").write_bytes(pack(kept, digest ^ 1))
    sim = ef.DogfightSimulation.load(tmp_path / "game.save")
    assert_array_equal(sim.position, fights[0].position)
    sim.step(ticks=9999)
    assert sim.outcome in ("victory", "arrived")


def test_odd_numbers_in_a_saved_game_are_refused_or_safe_to_use(fights, tmp_path):
    rng, verdicts = np.random.default_rng(0), []
    columns, digest = unpack(saved(fights[0], tmp_path))
    for column in [*columns.values()] * 2:
        sound, column.values = column.values, column.values.copy()
        chosen = rng.integers(sound.size) if sound.size and rng.random() < 0.5 else slice(None)
        odd = ODD_NUMBERS[column.type]
        column.values.flat[chosen] = odd[rng.integers(len(odd))]
        (tmp_path / "game.save").write_bytes(pack(columns, digest))
        column.values = sound
        try:
            sim = ef.DogfightSimulation.load(tmp_path / "game.save")
        except ValueError:
            verdicts.append(False)
        else:
            sim.step(ticks=7)
            verdicts.append(True)
            assert len(sim.team) == len(sim.behavior) == 14
    assert 0.2 < np.mean(verdicts) < 0.9


def test_a_scene_with_squadrons_loads_as_the_same_fight(tmp_path):
    fight = convoy_raid()
    fight.set_stance(4, move="defend")
    fight.set_priority(0, 3, max_attackers=2)
    fight.save(tmp_path / "scene.json")
    assert ef.Dogfight.load(tmp_path / "scene.json").run(1).state_hash == fight.run(1).state_hash


def test_a_running_fight_is_saved_as_a_scene_with_all_its_changes(fights, tmp_path):
    sim = fights[0].copy()
    change(sim)
    sim.save(tmp_path / "scene.json")
    again = ef.Dogfight.load(tmp_path / "scene.json").start()
    assert (again.names, again.alive.tolist()) == (sim.names, sim.alive.tolist())
    assert_array_equal(again.position, sim.position)
    assert_array_equal(again.rocks.center, sim.rocks.center)
    assert again.settings(5) == sim.settings(5)
    assert (again.explain(5).move, again.explain(9).escorts, again.explain(0).priority) == (
        "defend",
        0,
        2,
    )


def write_scene(folder, **entities):
    (folder / "scene.json").write_text(json.dumps(entities))
    return folder / "scene.json"


def test_a_turned_rock_of_an_older_scene_stays_along_the_axes_through_a_save(tmp_path):
    parts = {"Transform6DOF": {"qy": 1}, "Collider": {"hx": 1, "hy": 2, "hz": 3}}
    rock = {"tags": ["asteroid"], "components": parts}
    with pytest.warns(UserWarning, match="rotation of entity 'Slab' is not used"):
        ef.Dogfight.load(write_scene(tmp_path, Slab=rock)).save(tmp_path / "again.json")
    assert_array_equal(
        ef.Dogfight.load(tmp_path / "again.json").start().rocks.orientation, [(0, 0, 0, 1)]
    )
    newer = write_scene(tmp_path, Slab=rock, **{"$enfilade": {"version": 3}})
    assert_array_equal(ef.Dogfight.load(newer).start().rocks.orientation, [(0, 1, 0, 1)])


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"$Fighter": {"team": "red", "leader": "Nobody"}}, "its leader must be"),
        ({"$Fighter": {"team": "red", "skill": "hero"}}, "skill must be"),
        ({"$Fighter": {"team": "red"}, "$Squadron": {"escort": "Nobody"}}, "not a ship"),
        ({"$Squadron": {}}, r"needs a \$Fighter"),
    ],
)
def test_a_fault_in_a_scenes_squadron_names_the_entity(tmp_path, parts, message):
    path = write_scene(tmp_path, Viper={"components": {"Transform6DOF": {}} | parts})
    with pytest.raises(ValueError, match=f"'Viper'.*{message}"):
        ef.Dogfight.load(path)


def test_a_replay_keeps_the_rocks_as_they_began_and_each_threat(tmp_path):
    fight = face_off()
    fight.run().save(tmp_path / "fight.npz")
    with np.load(tmp_path / "fight.npz") as stored:
        assert_allclose(stored["rocks.center"], fight.start().rocks.center)
        threats = stored["units.threat"]
    assert set(threats[:, :3].ravel()) == {-1, 3, 4, 5}
    assert ef.Replay.load(tmp_path / "fight.npz").team.tolist() == ["blue"] * 3 + ["red"] * 3
