"""Each tactic shows in a staged scene, and does not once it is switched off."""

import numpy as np
import pytest
import shapely
from conduct import hulls
from staging import DUMMY, HARMLESS, PERFECT, add_dummies, events, polar, wall_with_gap

import enfilade as ef


def in_crossfire(world, seconds, **tactics):
    """One tank at the origin, with enemies at ±58° in sight of it."""
    battle = ef.Battle(world, seconds)
    battle.add_platoon("blue", (0, 0), count=1, tactics=ef.Tactics(**tactics))
    add_dummies(battle, polar(500, 58), polar(520, -58))
    return battle.run()


def escape(on):
    """It leaves through the widest gap, though it is pinned."""
    end = in_crossfire(ef.World(), 3.2, escape=on, cover=False, hedgehog=False).position[-1, 0]
    return end[0] < -130 and abs(end[1]) < 60


def cover(on):
    world = ef.World([ef.boxes((-330, 230), (60, 220))])
    replay = in_crossfire(world, 9, cover=on, hedgehog=False)
    return not world.line_of_sight(replay.position[-1, 0], replay.position[-1, 1:]).any()


def hedgehog(on):
    """Fenced in, it ends within 8 of the fence behind it and 24° off the nearest attacker."""
    corners = np.array([(-130, -130), (130, -130), (130, 130), (-130, 130), (-130, -130)])
    fence = ef.walls(corners[:-1], corners[1:], blocks=ef.Blocks.MOVEMENT)
    replay = in_crossfire(ef.World([fence]), 5, hedgehog=on)
    gaps = shapely.distance(hulls(replay, slice(None), 0, 0), shapely.LineString(corners))
    offsets = replay.position[-1, 1:] - replay.position[-1, 0]
    x, y = offsets[np.hypot(*offsets.T).argmin()]
    off = abs(np.degrees(np.arctan2(y, x) - replay.heading[-1, 0]))
    return gaps.min() > 0 and gaps[-1] <= 8 and abs(off - 24) < 2


def lead(on):
    battle = ef.Battle(ef.World(), 6)
    gun = ef.Tank(top_speed=0)
    battle.add_platoon(
        "blue", (0, 0), count=1, skill=PERFECT, tank=gun, tactics=ef.Tactics(lead=on)
    )
    blind = ef.Tank(sight_range=0, hull_range=0, gunfire_range=0)
    battle.add_platoon("red", (600, -450), heading=1.571, count=1, objective=(600, 900), tank=blind)
    return battle.run().health[-1, 1] < 100


def weakpoint(on):
    battle = ef.Battle(ef.World(), 2)
    battle.add_platoon("blue", (0, 0), count=1, skill=PERFECT, tactics=ef.Tactics(weakpoint=on))
    add_dummies(battle, (400, 0), heading=np.pi / 2)
    replay = battle.run()
    aims_at_engine = np.allclose(replay._arrays["units.aim"][-1, 0], (400, -14.08), atol=0.1)
    return aims_at_engine and events(replay, "engine_hit")["value"].tolist() == [2.25 * 20]


def hull_angling(on):
    battle = ef.Battle(ef.World(), 2)
    battle.add_platoon("blue", (0, 0), heading=0.1, count=1, tactics=ef.Tactics(hull_angling=on))
    add_dummies(battle, (400, 0), heading=np.pi)
    return np.degrees(battle.run().heading[-1, 0]) == pytest.approx(24, abs=0.01)


def hold_fire(on):
    """A friend is just beside the line of sight, where a stray shell would hit it."""
    battle = ef.Battle(ef.World(), 60)
    gun = ef.Tank(top_speed=0)
    battle.add_platoon("blue", (0, 0), count=1, tank=gun, tactics=ef.Tactics(hold_fire=on))
    [friend] = add_dummies(battle, (400, 24), team="blue")
    add_dummies(battle, (900, 0), heading=np.pi)
    replay = battle.run()
    struck = replay.events[np.isin(replay.events["kind"], ["hit", "ricochet", "stopped"])]
    return friend not in struck["other"]


def formation(on):
    """After a right-angle turn every slot is filled, by whichever wingman was handy."""
    battle = ef.Battle(ef.World(), 14)
    battle.add_platoon("blue", (0, 0), objective=(0, 4000), tactics=ef.Tactics(formation=on))
    leader, *wingmen = battle.run().position[-1]
    across = sorted((wingmen - leader).tolist())
    return np.allclose(across, [(-90, -80), (0, -160), (90, -80)], atol=12)


def leash(on):
    """A wingman is held back and then let go: the leader slows to 35 until it is back."""
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=2, objective=(9000, 0), tactics=ef.Tactics(leash=on))
    sim = battle.start()
    sim.step(ef.Controls(1), ticks=90)
    sim.step(ticks=30)
    waiting_speed = sim.speed[0]
    sim.step(ticks=180)
    return waiting_speed == pytest.approx(35) and sim.speed[0] > 100


def separation(on):
    battle = ef.Battle(ef.World(), 2)
    tactics = ef.Tactics(formation=False, separation=on)
    battle.add_platoon("blue", (0, 0), objective=(2000, 0), tactics=tactics)
    goals = battle.run().goal[-1]
    return np.linalg.norm(goals[:, None] - goals, axis=-1)[np.triu_indices(4, 1)].min() > 79.99


def following(on):
    battle = ef.Battle(ef.World(), 8)
    battle.add_platoon(
        "blue", (0, 0), count=1, objective=(5000, 0), tactics=ef.Tactics(following=on)
    )
    battle.add_platoon("blue", (300, 0), count=1, objective=(6000, 0), tank=ef.Tank(top_speed=50))
    position = battle.run().position
    speed = (position[-1, 0, 0] - position[-31, 0, 0]).item()
    return abs(position[:, 0, 1]).max() < 1 and speed == pytest.approx(50, abs=2)


def right_of_way(on):
    """The farther tank stands outside the gap while the nearer goes through."""
    battle = ef.Battle(wall_with_gap(110), 6)
    for start, end in (((-260, 200), (700, 300)), ((-230, -170), (700, -300))):
        heading = ef.bearing(start, (0, 0))
        tactics = ef.Tactics(right_of_way=on)
        battle.add_platoon("blue", start, heading=heading, count=1, objective=end, tactics=tactics)
    position = battle.run().position
    as_it_passes = np.argmax(position[:, 1, 0] > 0)
    moved = np.linalg.norm(position[as_it_passes, 0] - position[as_it_passes - 6, 0])
    return (
        moved < 0.5 and np.linalg.norm(position[as_it_passes, 0]) > 100 and position[-1, 0, 0] > 0
    )


def hook(on):
    """Bravo drives round the stand-off circle to the flank, on its own side of the line of fire."""
    battle = ef.Battle(ef.World(), 20)
    battle.add_platoon("blue", (-900, 0), count=8, tactics=ef.Tactics(hook=on))
    add_dummies(battle, (0, 0), heading=np.pi)
    bravo = battle.run().position[:, 4:8]
    distance, bearing = np.hypot(*bravo.T), np.degrees(np.arctan2(-bravo[..., 1], -bravo[..., 0])).T
    on_the_flank = (bearing > 50) & (abs(distance - 750) < 100)
    return on_the_flank.any(axis=1).all() and bearing.min() > 0 and distance.min() > 500


def pinning(on):
    battle = ef.Battle(ef.World(), 10)
    battle.add_platoon("blue", (0, 0), count=1, objective=(2000, 0), tactics=ef.Tactics(pinning=on))
    add_dummies(battle, (1000, 0), heading=np.pi)
    return 580 < 1000 - battle.run().position[-1, 0, 0] < 650


def saturation(on):
    battle = ef.Battle(ef.World(), 1)
    tactics = ef.Tactics(saturation=on)
    tank = ef.Tank(top_speed=0, length=8, width=8)
    battle.add_platoon("blue", (0, 0), count=8, formation="line", tank=tank, tactics=tactics)
    add_dummies(battle, (500, 50), (900, 330), (900, -370))
    targets = battle.run().target[-1, :8]
    return targets.min() >= 8 and np.bincount(targets).max() <= 3


def search(on):
    """An enemy is glimpsed and slips behind a wall: the tank goes to where it was, and looks."""
    battle = ef.Battle(ef.World([ef.walls((1150, 60), (1150, 3000))]))
    battle.add_platoon("blue", (0, 0), count=1, tactics=ef.Tactics(search=on))
    battle.add_platoon("red", (1250, 0), heading=np.pi / 2, count=1, tank=HARMLESS)
    sim = battle.start()
    sim.step(ef.Controls(1, throttle=1), ticks=270)
    return np.linalg.norm(sim.position[0] - (1250, 50)) < 150


def commitment(on):
    """Two enemies take turns at being the nearer."""
    battle = ef.Battle(ef.World())
    gun = ef.Tank(top_speed=0)
    battle.add_platoon("blue", (0, 0), count=1, tank=gun, tactics=ef.Tactics(commitment=on))
    add_dummies(battle, (800, -150), tank=DUMMY)
    battle.add_platoon("red", (770, 150), count=1, tank=HARMLESS)
    sim, chosen = battle.start(), set()
    for throttle in (1, -1, -1) * 2:
        sim.step(ef.Controls(2, throttle), ticks=30)
        chosen.add(sim.target[0])
    return len(chosen) == 1


def split(on):
    """Three against one end up more than 70° apart, as it sees them."""
    battle = ef.Battle(ef.World(), 20)
    battle.add_platoon("blue", (-1200, 0), count=3, tactics=ef.Tactics(split=on))
    add_dummies(battle, (0, 0), heading=np.pi)
    x, y = battle.run().position[-1, :3].T
    return np.degrees(np.ptp(np.arctan2(y, -x))) > 70


def reposition(on):
    """Hit in the open, it moves until a building hides some of its hull."""
    world = ef.World([ef.boxes((110, 220), (80, 120))])
    battle = ef.Battle(world, 10)
    battle.add_platoon(
        "blue", (0, 0), count=1, tank=ef.Tank(health=1e6), tactics=ef.Tactics(reposition=on)
    )
    battle.add_platoon("red", (600, 0), heading=np.pi, count=1, tank=DUMMY.replace(gun_range=900))
    corners = shapely.get_coordinates(hulls(battle.run(), [-1], 0, 0))
    return not world.line_of_sight(corners, (600, 0)).all()


@pytest.mark.parametrize("tactic", ef.Tactics.__struct_fields__)
def test_the_tactic_shows_only_when_it_is_on(tactic):
    shows = globals()[tactic]
    assert shows(True)
    assert not shows(False)
