"""The flight model, bullets, rocks, and the conventions that dogfights share with battles."""

import copy
import pickle
from importlib.util import find_spec

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation
from tests.core.fresh_python import run_python
from tests.flight.flight_references import NOSE, ORIGIN

import enfilade as ef
from enfilade._dogfight.raid import convoy_raid

PARKED = {"gun": None, "model": ef.FlightModel(top_speed=0)}
FIRE = ef.Stick(0, fire=True)

# This shows only that nothing changed.
RAID_HASH = 7963856481512443077


def gallery(*targets, **gun):
    """The player with a true gun, facing parked enemies."""
    fight = ef.Dogfight()
    fight.add_player(ORIGIN, gun=ef.MachineGun(spread=0, **gun))
    for position in targets:
        fight.add_pilot(position, **PARKED)
    return fight


def damage_from_one_shot(fight):
    sim = fight.start()
    sim.step(FIRE)
    sim.step(ticks=60)
    assert len(sim.bullets) == 0
    return (100 - sim.health[1:]).tolist()


def test_random_sticks_turn_and_move_a_ship_as_scipy_says():
    rng = np.random.default_rng(0)
    turn, position, speed = Rotation.random(None, 1), np.zeros(3), 0
    fight = ef.Dogfight()
    fight.add_player(ORIGIN, 7 * turn.as_quat())
    sim = fight.start()
    for yaw, pitch, roll, throttle, boost in rng.uniform(-1, 1, (500, 5)):
        sim.step(ef.Stick(0, yaw, pitch, roll, abs(throttle), boost > 0))
        levelled = np.clip(2 * roll - 0.8 * turn.apply((1, 0, 0))[1], -2, 2)
        turn *= Rotation.from_rotvec(np.array([1.5 * pitch, -1.5 * yaw, levelled]) / 30)
        factor = 2 if boost > 0 else 1
        speed += np.clip(90 * factor * abs(throttle) - speed, -2 * factor, 2 * factor)
        position += turn.apply(NOSE) * speed / 30
    assert_allclose(Rotation.from_quat(sim.orientation[0].copy()).as_matrix(), turn.as_matrix())
    assert_allclose(sim.position[0], position)
    x, _, z = turn.apply(NOSE)
    assert sim.heading[0] == pytest.approx(np.arctan2(z, x))


def test_quaternions_stay_unit_length():
    assert_allclose(np.linalg.norm(convoy_raid().run().orientation, axis=-1), 1, atol=5e-16, rtol=0)


@pytest.mark.parametrize("rate", [0.5, 6, 7, 29, 30])
@pytest.mark.parametrize("bullet_speed", [40, 600, 1e6])
def test_a_gun_keeps_its_rate_of_fire(rate, bullet_speed):
    sim = gallery(fire_rate=rate, bullet_speed=bullet_speed).start()
    sim.step(FIRE, ticks=600)
    assert len(sim.events) == 20 * rate


@pytest.mark.parametrize("bullet_speed", [170, 600, 1e6])
@pytest.mark.parametrize(
    ("targets", "damage"),
    [
        ([(0, 0, -305.9)], [1]),
        ([(0, 0, -306.1)], [0]),
        ([(5.9, 0, -99)], [1]),
        ([(4.5, 4.5, -99)], [0]),
        ([(0, 0, 20)], [0]),
        ([(0, 0, -101), (0, 0, -100)], [0, 1]),
        ([(0, 0, -100)] * 9, [1] + [0] * 8),
    ],
)
def test_a_bullet_hits_the_first_ship_in_range_at_any_speed(targets, damage, bullet_speed):
    assert damage_from_one_shot(gallery(*targets, bullet_speed=bullet_speed)) == damage


def test_a_bullet_finds_the_right_ship_in_a_crowd():
    for seed in range(8):
        crowd = np.random.default_rng(seed).uniform((-30, -30, -290), (30, 30, -20), (150, 3))
        room = 36 - crowd[:, 0] ** 2 - crowd[:, 1] ** 2
        entry = np.where(room >= 0, -crowd[:, 2] - np.sqrt(abs(room)), np.inf)
        assert np.flatnonzero(damage_from_one_shot(gallery(*crowd))) == [entry.argmin()]


def test_a_bullet_hits_a_ship_that_crosses_its_path_within_a_tick():
    fight = gallery(bullet_speed=6000)
    crossing = ef.FlightModel(speed=3000, acceleration=0, turn_rate=0, roll_rate=0)
    fight.add_pilot((-150, 0, -100), (0, -1, 0, 1), gun=None, model=crossing)
    assert damage_from_one_shot(fight) == [1]


@pytest.mark.parametrize(
    ("centers", "damage"),
    [([(0, 0, -50)], 0), ([(9, 0, -50), (-9, 0, -50)], 0), ([(0, 0, -150)], 1), ([(0, 0, 50)], 1)],
)
def test_a_thin_rock_or_the_seam_between_two_stops_a_bullet(centers, damage):
    fight = gallery((0, 0, -100), bullet_speed=1e5)
    fight.add_rocks(centers, (9, 9, 0))
    assert damage_from_one_shot(fight) == [damage]


def test_bullets_pass_through_their_own_team():
    fight = gallery((0, 0, -200))
    fight.add_freighter((0, 0, -100), cars=0, health=100)
    assert damage_from_one_shot(fight) == [1, 0]


@pytest.mark.parametrize("speed", [60, 1e5])
def test_a_rock_stops_a_ship_and_damages_it_once(speed):
    fight = ef.Dogfight(crash_damage=30 / speed)
    fight.add_player(ORIGIN, model=ef.FlightModel(top_speed=speed, speed=speed))
    fight.add_rocks((0, 0, -100), (50, 50, 0.01))
    sim = fight.start()
    sim.step(ef.Stick(0, throttle=1), ticks=300)
    assert_allclose(sim.position[0], (0, 0, -93.99))
    assert sim.events["kind"].tolist() == ["collision"]
    assert sim.health[0] == pytest.approx(70)


def test_no_ship_ever_gets_inside_a_rock():
    rng = np.random.default_rng(5)
    fight = ef.Dogfight(40, avoid_rocks=False, crash_damage=0)
    fight.add_player((0, 500, 0))
    fight.add_wing((0, 400, 0), 10, gun=None, orbit_height=-500, angular_velocity=0.6)
    centers = rng.uniform((-300, -60, -300), (300, 60, 300), (150, 3))
    halves = rng.uniform(2, 30, (150, 3))
    fight.add_rocks(centers, halves)
    replay = fight.run()
    inside = np.all(abs(replay.position[:, :, None] - centers) < halves + 6 - 1e-9, axis=-1)
    assert np.sum(replay.events["kind"] == "collision") > 30
    assert not np.any(inside[1:] & ~inside[:-1])


def test_a_ship_that_starts_inside_a_rock_flies_out():
    fight = gallery()
    fight.add_rocks(ORIGIN, 20)
    sim = fight.start()
    sim.step(ef.Stick(0, throttle=1), ticks=60)
    assert sim.position[0, 2] < -100


@pytest.mark.parametrize(
    ("shooters", "outcome", "winner"),
    [([0], "victory", "player"), ([1], "victory", "enemy"), ([0, 1], "draw", "")],
)
def test_who_wins(shooters, outcome, winner):
    fight = gallery(damage=100)
    fight.add_pilot((0, 0, -100), (0, 1, 0, 0), gun=ef.MachineGun(spread=0, damage=100))
    sim = fight.start()
    sim.step(ef.Stick([0, 1], fire=np.isin([0, 1], shooters)), ticks=100)
    assert (sim.outcome, sim.winner) == (outcome, winner)


def test_run_many_equals_run_for_each_seed():
    fight = convoy_raid()
    many = fight.run_many([3, 4, 5], workers=2)
    assert many.state_hash.tolist() == [fight.run(seed).state_hash for seed in (3, 4, 5)]
    assert len(set(many.duration)) > 1


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_continues_identically(clone):
    fight = clone(convoy_raid())
    sim = fight.start(2)
    while not sim.done:
        sim = clone(sim)
        sim.step(ticks=337)
    replay = convoy_raid().run(2)
    assert sim.state_hash == replay.state_hash
    assert_array_equal(sim.events, replay.events)


def test_a_replay_survives_a_file(tmp_path):
    replay = convoy_raid().run()
    replay.save(tmp_path / "raid.npz")
    loaded = ef.Replay.load(tmp_path / "raid.npz")
    assert loaded.names == replay.names
    assert_array_equal(loaded.orientation, replay.orientation)


def test_the_state_hash_is_pinned():
    assert convoy_raid().run(1).state_hash == RAID_HASH


@pytest.mark.parametrize(
    "build", [b for b in ("baseline", "portable") if find_spec(f"enfilade._{b}")]
)
def test_the_state_hash_is_the_same_in_every_build(build):
    program = "from enfilade._dogfight.raid import *; print(convoy_raid().run(1).state_hash)"
    assert int(run_python("-c", program, ENFILADE_ISA=build).stdout) == RAID_HASH


def test_engaging_takes_one_ship_and_leaves_a_finished_fight_alone():
    sim = gallery((0, 0, -9)).start()
    with pytest.raises(TypeError, match="one ship"):
        sim.engage([1])
    sim.step(ticks=10_000)
    before = sim.state_hash
    sim.engage(1)
    assert sim.state_hash == before


def test_the_widest_avoid_angle_never_reverses_the_throttle():
    abeam = {"rocks": [(50, 0, -1e-9)], "rock_half_extents": ORIGIN, "avoid_clearance": 0}
    pilot = ef.orbit_pilot(ORIGIN, (0, 0, 0, 1), (0, 0, -900), 0, 0, avoid_angle=1.5708, **abeam)
    assert pilot.throttle == pytest.approx(0.42 * (1 - 0.7 * (1 - 50 / 120)))


def test_an_empty_sky_times_out():
    assert ef.Dogfight(1).run().outcome == "timeout"


def test_the_wildest_settings_leave_a_state_that_can_be_restored():
    wild = ef.FlightModel(top_speed=1e9, acceleration=1e9, boost_factor=1e9, turn_rate=1e4)
    fight = ef.Dogfight(crash_damage=0)
    fight.add_player((1e9, -1e9, 0), model=wild, gun=ef.MachineGun(range=1e9, bullet_speed=1e9))
    fight.add_pilot(ORIGIN, orbit_radius=1e9, angular_velocity=1e4, phase=1e9, model=wild)
    fight.add_rocks((0, 0, 0), 1e8)
    sim = fight.start()
    sim.step(ef.Stick(0, 1, 1, 1, 1, True, True), ticks=200)
    assert abs(sim.position).max() <= 1e9
    assert pickle.loads(pickle.dumps(sim)).state_hash == sim.state_hash


@pytest.mark.parametrize(
    ("stick", "message"),
    [
        (ef.Stick(2), "ships must be from 0 to 1"),
        (ef.Stick([0, 0]), "twice"),
        (ef.Stick(0, yaw=1.5), "yaw must be from -1 to 1"),
        (ef.Stick(0, throttle=np.nan), "throttle must be from 0 to 1"),
        (ef.Stick(0, fire=0.5), "fire must be True or False"),
        (ef.Stick([0, 1], roll=[0, 0, 0]), "roll has shape"),
    ],
)
def test_a_bad_stick_is_named_and_changes_nothing(stick, message):
    sim = gallery((0, 0, -9)).start()
    before = sim.state_hash
    with pytest.raises(ValueError, match=message):
        sim.step(stick)
    assert sim.state_hash == before


def test_move_ship_is_the_simulators_own_rule():
    models = [ef.FlightModel(), ef.FlightModel(top_speed=70, min_speed=30, yaw_rate=0.3)]
    fight, rng = ef.Dogfight(), np.random.default_rng(0)
    for x, model in enumerate(models):
        fight.add_squadron("blue", (5000 * x, 0, 0), count=1, model=model)
    sim = fight.start()
    now = sim.position, sim.orientation, sim.velocity
    for _ in range(20):
        controls, boost = (*rng.uniform(-1, 1, (3, 2)), rng.random(2)), rng.random(2) < 0.3
        sim.step(ef.Stick([0, 1], *controls, boost), ticks=10)
        for _ in range(10):
            moved = ef.move_ship(*now, *controls, 1 / 30, boost=boost, model=models)
            now = moved.position, moved.orientation, moved.velocity
        for ours, theirs in zip(now, (sim.position, sim.orientation, sim.velocity), strict=True):
            assert_allclose(ours, theirs, atol=1e-8)


def test_move_ship_limits_the_stick_and_passes_over_an_absent_ship():
    model = ef.FlightModel(turn_rate=np.pi / 2)
    moved = ef.move_ship(
        [(0, 0, 0), (np.nan, 0, 0)], (0, 0, 0, 3), (0, 0, 0), 7, 0, 0, 2, 1, model=model
    )
    assert_allclose(moved.position, [(60, 0, 0), [np.nan] * 3], atol=1e-9)
    assert np.isnan(moved.orientation[1]).all()
    with pytest.raises(TypeError, match="model must be a FlightModel or a list"):
        ef.move_ship((0, 0, 0), (0, 0, 0, 1), (0, 0, 0), 0, 0, 0, 0, 1, model=ef.Tank())
