"""How pilots, routes and chase assist behave over whole flights."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation
from tests.flight.flight_references import ORIGIN, in_own_frame, off_nose
from tests.flight.skies import of_kind, orbit_raid

import enfilade as ef

PLAYER, PILOT = 0, 1
SECOND = 30


def duel(seconds, waypoints=(), speed=10, lead=False, **pilot):
    fight = ef.Dogfight(seconds, lead=lead)
    fight.add_player(ORIGIN, waypoints=waypoints, speed=speed, health=1e9)
    fight.add_pilot((240, 10, 90), **pilot)
    return fight


def separation(replay):
    return replay.position[:, PILOT] - replay.position[:, PLAYER]


@pytest.mark.parametrize(
    ("radius", "height", "rate"), [(200, 0, 0.2), (260, 30, -0.2), (90, -20, 0.5)]
)
def test_an_unarmed_pilot_settles_into_a_banked_circle_the_way_its_sign_says(radius, height, rate):
    orbit = {"orbit_radius": radius, "orbit_height": height, "angular_velocity": rate}
    replay = duel(240, gun=None, **orbit).run()
    late = slice(-60 * SECOND, None)
    x, y, z = replay.position[late, PILOT].T
    assert_allclose(np.hypot(x, z), 0.95 * radius, rtol=0.01)
    assert_allclose(y, height, atol=1)
    assert_allclose(np.diff(np.unwrap(np.arctan2(z, x))) * SECOND, rate, rtol=0.02)

    # Banked into the turn, its roof leans toward the center, but is nowhere near vertical.
    up = Rotation.from_quat(replay.orientation[late, PILOT].copy()).apply((0, 1, 0))
    lean = -(up[:, 0] * x + up[:, 2] * z) / np.hypot(x, z)
    assert np.all((lean > np.sin(np.radians(5))) & (lean < np.sin(np.radians(45))))
    assert len(replay.events) == 0
    assert_array_equal(replay.position[:, PLAYER], 0)


def test_an_unarmed_pilot_follows_a_moving_target():
    replay = duel(240, [(5000, 300, 0)], gun=None).run()
    assert replay.position[-1, PLAYER, 0] > 2300
    assert np.linalg.norm(separation(replay), axis=1).max() < 400
    x, _, z = separation(replay).T
    assert np.ptp(np.unwrap(np.arctan2(z, x))) > 3 * 2 * np.pi  # It circles, and does not trail.


def test_a_pilot_with_no_angular_velocity_still_flies():
    replay = duel(60, gun=None, angular_velocity=0).run()
    assert np.linalg.norm(replay.position[-1, PILOT] - (200, 0, 0)) < 15


def test_an_armed_pilot_keeps_making_passes_and_fires_only_inside_the_gate():
    replay = duel(240).run()
    shots = of_kind(replay, "fired")
    assert np.histogram(shots["time"], 8, (0, 240))[0].min() > 20
    assert of_kind(replay, "hit")["time"].max() > 220
    distance = np.linalg.norm(separation(replay), axis=1)
    assert distance[120 * SECOND :].min() < 30
    assert distance[120 * SECOND :].max() > 150

    before = shots["tick"] - 1  # A pilot decides before the ships move.
    pose = replay.position[before, PILOT], replay.orientation[before, PILOT]
    assert off_nose(in_own_frame(*pose, ORIGIN)).max() <= np.radians(20)
    assert np.all((distance[before] > 1) & (distance[before] <= 300))


def test_a_pilot_breaks_off_at_a_tenth_of_its_range_until_it_is_clear():
    replay = duel(60).run()
    distance = np.linalg.norm(separation(replay), axis=1)
    change = np.diff((replay.behavior[:, PILOT] == "break_off").astype(int))
    starts, ends = np.flatnonzero(change == 1), np.flatnonzero(change == -1)
    assert len(ends) > 2
    assert np.all((distance[starts] < 30) & (distance[starts - 1] >= 30))
    assert np.all((distance[ends] >= 150) & (distance[ends - 1] < 150))


def spells(replay, behavior):
    """The length in seconds of each spell of a behavior that ended."""
    change = np.diff((replay.behavior[:, PILOT] == behavior).astype(int))
    starts, ends = np.flatnonzero(change == 1), np.flatnonzero(change == -1)
    return (ends - starts[: len(ends)]) / SECOND


@pytest.mark.parametrize("seconds", [0, 8, 30])
def test_a_pilot_circles_between_passes_for_as_long_as_it_is_told(seconds):
    fight = duel(200)
    fight.piloting = ef.Piloting(circle_time=seconds)
    replay = fight.run()
    assert len(spells(replay, "attack")) >= 4
    assert_allclose(spells(replay, "orbit"), seconds, atol=1.1 / SECOND)
    circling = replay.behavior[:, PILOT] == "orbit"
    assert circling.any() == (seconds > 0)
    distance = np.linalg.norm(separation(replay)[circling], axis=1)
    assert np.all((distance > 120) & (distance < 210))


@pytest.mark.parametrize("speed", [0, 38, 60, 200])
@pytest.mark.parametrize(
    "pilot",
    [
        {},
        {"gun": ef.MachineGun(range=3000)},
        {"orbit_radius": 120, "angular_velocity": -1},
        {"angular_velocity": 0.5, "model": ef.FlightModel(turn_rate=0.7)},
    ],
    ids=["default", "long gun", "tight orbit", "clumsy"],
)
def test_a_pilot_keeps_up_circles_and_fires_for_good(pilot, speed):
    replay = duel(240, [(1e5, 0, 0)] if speed else (), speed, **pilot).run()
    late = slice(120 * SECOND, None)
    assert np.median(np.linalg.norm(separation(replay)[late], axis=1)) < 250
    assert np.mean(replay.behavior[late, PILOT] == "orbit") > 0.25
    assert np.histogram(of_kind(replay, "fired")["time"], 3, (120, 240))[0].min() > 0


def test_a_pilot_too_slow_for_its_orbit_still_comes_back():
    replay = duel(240, model=ef.FlightModel(top_speed=50)).run()
    assert len(spells(replay, "attack")) > 5


@pytest.mark.parametrize("speed", [15, 60, 200])
def test_seen_from_a_moving_target_the_orbit_is_the_same_circle(speed):
    replay = duel(240, [(8e4, 1e4, -6e4)], speed, gun=None).run()
    x, y, z = separation(replay)[-60 * SECOND :].T
    assert_allclose(np.hypot(x, z), 0.95 * 200, rtol=0.06)
    assert_allclose(y, 0, atol=5)
    assert np.ptp(np.unwrap(np.arctan2(z, x))) == pytest.approx(60 * 0.2, rel=0.02)


def test_a_top_speed_that_is_given_is_not_raised():
    replay = duel(30, [(9000, 0, 0)], 150, model=ef.FlightModel(top_speed=100)).run()
    speed = np.linalg.norm(np.diff(replay.position[:, PILOT], axis=0), axis=1) * SECOND
    assert speed.max() == pytest.approx(100)


def test_a_pilot_opens_its_throttle_to_catch_a_ship_of_half_its_speed():
    replay = duel(60, [(1e6, 0, 0)], 150, model=ef.FlightModel(top_speed=300)).run()
    assert of_kind(replay, "fired")["time"].max() > 40


@pytest.mark.parametrize("speed", [12, 90])
def test_a_ship_on_a_route_flies_round_a_big_rock(speed):
    fight = ef.Dogfight(400)
    fight.add_player((0, 0, 800), waypoints=[(0, 0, -800)], speed=speed)
    fight.add_rocks((7, 7, 0), 150)
    assert fight.run().events["kind"].tolist() == ["waypoint"]


@pytest.mark.parametrize(
    ("center", "half"), [((0, -150, 0), (2000, 50, 2000)), ((0, 0, -170), 150)]
)
def test_pilots_attack_a_player_over_flat_ground_or_beside_a_big_rock(center, half):
    fight = ef.Dogfight(180)
    fight.add_player(ORIGIN, health=1e6)
    fight.add_wing((0, 0, 380), 4, orbit_height=(0, 40))
    fight.add_rocks(center, half)
    replay = fight.run()
    assert len(of_kind(replay, "hit")) > 100 > 0 == len(of_kind(replay, "collision"))


def test_an_armed_pilot_returns_to_its_orbit_when_the_target_leaves_range():
    sim = duel(120, model=ef.FlightModel(top_speed=90)).start()
    sim.step(ticks=SECOND)
    assert sim.behavior[PILOT] == "attack"
    sim.step(ef.Stick(PLAYER, throttle=1, boost=True), ticks=10 * SECOND)
    assert sim.behavior[PILOT] == "orbit"
    sim.step(ticks=5 * SECOND)
    assert np.linalg.norm(sim.goal[PILOT] - sim.position[PLAYER]) == pytest.approx(200)
    assert not sim.stick.fire[PILOT]


def test_leading_hits_a_crossing_target_more_often_and_is_off_by_default():
    def hits(lead):
        square = [(x, 0, z) for x, z in [(200, 200), (-200, 200), (-200, -200), (200, -200)] * 9]
        gun = ef.MachineGun(bullet_speed=200, spread=0)
        agile = ef.FlightModel(turn_rate=6)
        return len(of_kind(duel(180, square, 30, lead, gun=gun, model=agile).run(), "hit"))

    assert hits(True) > 1.5 * hits(False)
    assert not ef.Dogfight().lead


def test_a_leading_pilot_steers_at_the_intercept():
    sim = duel(60, [(0, 0, -5000)], lead=True).start()
    sim.step(ticks=2)
    while np.linalg.norm(sim.position[PILOT] - sim.position[PLAYER]) > 120 and not sim.done:
        sim.step()
    shot = ef.intercept(*sim.position[::-1], sim.velocity[PLAYER], shell_speed=600)
    sim.step()
    assert_allclose(sim.goal[PILOT], shot.point)


def convoy(head_health):
    fight = ef.Dogfight(90)
    fight.add_player((0, 0, 900), health=1e9)
    fight.add_pilot((200, 0, 0), target="freighter")
    return fight, fight.add_freighter(ORIGIN, [(0, 0, -3000)], health=head_health)


def test_a_freighters_hunter_turns_on_the_player_in_the_tick_after_the_head_dies():
    fight, (head, *cars) = convoy(20)
    replay = fight.run()
    death = np.argmin(replay.alive[:, head])
    assert death > 0
    assert_array_equal(replay.target[1 : death + 1, PILOT], head)
    assert_array_equal(replay.target[death + 1 :, PILOT], PLAYER)
    assert_array_equal(replay.position[-1, cars], replay.position[-SECOND, cars])


def test_with_no_player_every_pilot_is_inert_and_there_is_a_warning():
    fight = ef.Dogfight(10)
    fight.add_freighter(ORIGIN)
    fight.add_wing(ORIGIN, 2)
    fight.add_wing(ORIGIN, 2, target="freighter")
    with pytest.warns(UserWarning, match="inert.*player"):
        replay = fight.run()
    assert_array_equal(replay.position[-1], replay.position[0])
    assert_array_equal(replay.orientation[-1], replay.orientation[0])
    assert (len(replay.events), replay.outcome) == (0, "timeout")


@pytest.mark.parametrize(
    "begin", [lambda f: f.start(), lambda f: f.run(), lambda f: f.run_many([0])]
)
def test_the_warning_of_inert_pilots_points_at_the_caller(begin):
    fight = ef.Dogfight(1)
    fight.add_pilot(ORIGIN)
    with pytest.warns(UserWarning, match="inert") as caught:
        begin(fight)
    assert [warning.filename for warning in caught] == [__file__]


def test_the_raid_shows_its_pilots_orbiting_attacking_and_dodging():
    replay = orbit_raid().run()
    raiders = replay.behavior[replay.alive & (replay.team == "enemy")]
    for behavior, least in (("orbit", 0.3), ("attack", 0.1), ("dodge", 0.1)):
        assert np.mean(raiders == behavior) > least


def rock_field(seed, avoid_rocks=True):
    rng = np.random.default_rng(seed)
    fight = ef.Dogfight(90, avoid_rocks=avoid_rocks, crash_damage=0)
    fight.add_player(ORIGIN, health=1e9)
    fight.add_wing(ORIGIN, 12, orbit_radius=(160, 400), gun=ef.MachineGun() if seed % 2 else None)
    rocks = rng.uniform((-500, -100, -500), (500, 100, 500), (300, 3)), rng.uniform(6, 25, (300, 3))
    fight.add_rocks(*rocks)
    return fight, rocks


def test_avoidance_cuts_collisions_at_least_fivefold():
    careless, careful = (
        sum(len(of_kind(rock_field(seed, avoid)[0].run(), "collision")) for seed in range(4))
        for avoid in (False, True)
    )
    assert careless > 200
    assert careless >= 5 * careful


@pytest.mark.parametrize("avoid_range", [120, 400])
def test_the_simulator_steers_as_orbit_pilot_does_when_given_every_rock(avoid_range):
    fight, (rocks, halves) = rock_field(0)
    fight.piloting = ef.Piloting(avoid_range=avoid_range)
    settings = {
        "orbit_radius": np.linspace(160, 400, 12),
        "orbit_height": np.linspace(-40, 40, 12),
        "angular_velocity": [0.2, -0.2] * 6,
        "rocks": rocks,
        "rock_half_extents": halves,
        "avoid_range": avoid_range,
    }
    sim, phase, dodges = fight.start(), np.arange(12) * np.pi / 6, 0
    for _ in range(400):
        pose = sim.position[1:], sim.orientation[1:]
        expected = ef.orbit_pilot(*pose, ORIGIN, phase, 1 / SECOND, **settings)
        sim.step()
        for name in ("yaw", "pitch", "roll", "throttle"):
            assert_allclose(getattr(sim.stick, name)[1:], getattr(expected, name), atol=1e-9)
        phase, dodges = expected.phase, dodges + np.sum(sim.behavior == "dodge")
    assert dodges > 1000


def test_a_freighter_arrives_with_its_cars_in_line_behind_it():
    fight = ef.Dogfight()
    fight.add_freighter(ORIGIN, [(300, 0, 0), (300, 50, 600)], cars=4, spacing=50)
    replay = fight.run()
    assert replay.outcome == "arrived"
    assert_array_equal(of_kind(replay, "waypoint")["value"], [0, 1])
    assert_allclose(replay.position[0, :, 0], [0, -50, -100, -150, -200], atol=1e-3)
    gaps = np.linalg.norm(np.diff(replay.position, axis=1), axis=-1)
    assert_allclose(gaps, 50, atol=8)
    assert_allclose(gaps[-2], 50, atol=0.5)


def test_a_waypoint_inside_the_turning_circle_is_reached():
    fight = ef.Dogfight(60)
    clumsy = ef.FlightModel(turn_rate=0.3, speed=90)
    fight.add_player(ORIGIN, waypoints=[(200, 0, -100)], speed=90, model=clumsy)
    assert fight.run().outcome == "arrived"


def test_a_looping_route_starts_again():
    fight = ef.Dogfight(60)
    fight.add_player(ORIGIN, waypoints=[(0, 0, -200), (200, 0, 0)], loop=True)
    assert_array_equal(of_kind(fight.run(), "waypoint")["value"][:5], [0, 1, 0, 1, 0])


def chase_a_weaver(sway=1, **assist):
    """The sticks, modes and distances of 40 s behind a ship that weaves at a speed of 40."""
    fight = ef.Dogfight()
    fight.add_player(ORIGIN, assist=ef.ChaseAssist(**assist))
    weave = [(150 * sway * (-1) ** i, 40 * sway * (i % 3), -300 * (i + 1)) for i in range(9)]
    (prey,) = fight.add_freighter((0, 0, -100), weave, cars=0, speed=40)
    sim, rows = fight.start(), []
    sim.engage(prey)
    for _ in range(40 * SECOND):
        sim.step(ef.Stick(PLAYER, throttle=0.45))
        distance = np.linalg.norm(sim.position[prey] - sim.position[PLAYER])
        rows.append((sim.stick.yaw[PLAYER], sim.stick.pitch[PLAYER], sim.chase_mode, distance))
    rows = np.array(rows)
    return sim, rows[:, :2], rows[:, 2], rows[:, 3]


def test_chase_assist_holds_a_weaving_target_that_an_idle_stick_loses():
    idle, _, modes, _ = chase_a_weaver(step=0)
    assert modes[-1] == ef.ChaseMode.LOST
    assert (len(of_kind(idle, "target_lost")), idle.target[PLAYER]) == (1, -1)
    assert idle.stick.throttle[PLAYER] == 0.45

    changes = []
    for smooth in (False, True):
        _, sticks, modes, distances = chase_a_weaver(smooth=smooth)
        assert set(modes) == {ef.ChaseMode.MANUAL, ef.ChaseMode.ASSIST}
        assert np.median(distances) == pytest.approx(100, abs=5)
        changes.append(abs(np.diff(sticks, axis=0)).mean())
    assert changes[0] > 10 * changes[1]


def test_without_the_targets_speed_the_chase_settles_away_from_the_follow_distance():
    distances = chase_a_weaver(sway=0, match_speed=False, cruise_speed=20)[3]
    assert distances[-1] == pytest.approx(100 + 2 * (40 - 20))


@pytest.mark.parametrize(("x", "yaw"), [(1, -0.3), (50, 0.6), (500, -0.3)])
def test_assist_takes_the_stick_only_between_its_thresholds(x, yaw):
    fight = ef.Dogfight()
    fight.add_player(ORIGIN)
    fight.add_pilot((x, 0, -100))
    sim = fight.start()
    sim.engage(PILOT)
    sim.step(ef.Stick(PLAYER, yaw=-0.3, roll=0.2))
    assert (sim.stick.yaw[PLAYER], sim.stick.roll[PLAYER]) == (yaw, 0.2)


def test_automatic_assist_takes_the_nearest_enemy_ahead_and_then_the_next():
    fight = ef.Dogfight()
    fight.add_player(ORIGIN, gun=ef.MachineGun(damage=100), assist=ef.ChaseAssist(automatic=True))
    for z in (-280, 60, -150):
        fight.add_pilot((0, 0, z), gun=None, model=ef.FlightModel(top_speed=0))
    replay = fight.run()
    assert_array_equal(of_kind(replay, "target_acquired")["other"], [3, 1])
    assert_array_equal(replay.alive[-1], [True, False, True, False])
