import numpy as np
import pytest
from tests.library.fights import siege
from tests.saves.saved_columns import Column, pack, text, unpack

import enfilade as ef


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "game.save"
    sim = siege().start(seed=1)
    sim.world = sim.world.with_terrain(ef.circles((0, 0), 9), 0.5)
    sim.step(ticks=200)
    sim.save(path)
    return path.read_bytes()


@pytest.fixture
def load(tmp_path):
    def run(content):
        (tmp_path / "game.save").write_bytes(content)
        return ef.BattleSimulation.load(tmp_path / "game.save")

    return run


def changed(**changes):
    """A change is a column, None to drop it, or a function of its values. "__" stands for "."."""

    def damage(saved):
        columns, digest = unpack(saved)
        for key, change in changes.items():
            name = key.replace("__", ".")
            if change is None:
                del columns[name]
            elif callable(change):
                columns[name].values = change(columns[name].values)
            else:
                columns[name] = change
        return pack(columns, digest)

    return damage


def twice(saved):
    columns, digest = unpack(saved)
    return pack([*columns.items(), ("units.health", columns["units.health"])], digest)


DAMAGE = {
    "the saved game is empty": lambda saved: b"",
    "not a saved game": lambda saved: b"PK\3\4" + saved,
    "JSON.*Battle.load": lambda saved: b'\xef\xbb\xbf {"format": "enfilade.battle"}',
    "cut short, at 20": lambda saved: saved[:20],
    "cut short: it has 5000": lambda saved: saved[:5000],
    "too long": lambda saved: saved + b"\n",
    "as text": lambda saved: saved.replace(b"\r\n", b"\n"),
    "checksum": lambda saved: saved[:999] + bytes([saved[999] ^ 4]) + saved[1000:],
    "format 2, and this enfilade reads 1": lambda saved: pack(*unpack(saved), version=2),
    "speed must be a factor": changed(terrain__speeds=np.zeros_like),
    "each region must have one speed": changed(terrain__speeds=lambda speeds: speeds[:0]),
    "lacks terrain.values": changed(terrain__values=None),
    "lacks tank.length": changed(tank__length=None),
    "tank.shield, which needs a later": changed(tank__shield=Column("d", True, np.ones((10, 1)))),
    "units.health twice": twice,
    "units.health has 9 rows, and should have 10": changed(units__health=lambda v: v[1:]),
    "units.position has the wrong type or width": changed(units__position=lambda v: v[:, :1]),
    "tank.width has a value that is out of range": changed(tank__width=lambda v: -v),
    "does not fit its tanks": changed(platoons__members=np.zeros_like),
    "more than 16384 tanks": changed(roster__team=lambda v: v.repeat(2000, axis=0)),
    "teams do not fit": changed(fight__teams=text("red")),
    "the same name": changed(fight__teams=text("red", "red")),
    "neither a battle nor a brain": changed(fight__kind=text("regatta")),
    "world, center must be finite": changed(world__values=lambda v: v * np.nan),
    "world, the obstacles do not fit": changed(world__values=lambda v: v[1:]),
    "world, bounds must be": changed(world__bounds=lambda v: v[::-1]),
    "a broken column": changed(**{"<b>": text("x")}),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_damage_is_named(saved, load, message):
    with pytest.raises(ValueError, match=rf"game\.save: .*{message}"):
        load(DAMAGE[message](saved))


def test_the_other_kind_of_fight_is_sent_to_its_own_class(tmp_path):
    siege().brain().save(tmp_path / "crews.save")
    with pytest.raises(ValueError, match=r"a saved brain, which opens with Brain\.load"):
        ef.BattleSimulation.load(tmp_path / "crews.save")


ODD_NUMBERS = {
    "d": [np.nan, np.inf, -1, 0, 1e-9, 1e9, -4e9, 1e30],
    "i": [-(2**31), -1, 0, 1, 7, 4096, 10**8],
    "Q": [0, 2, 2**63],
    "B": [0, 1, 255],
    "s": [0, 255],
}


def test_odd_numbers_under_a_right_checksum_are_refused_or_safe_to_use(saved, load):
    rng = np.random.default_rng(0)
    columns, digest = unpack(saved)
    verdicts = []
    for column in [*columns.values()] * 2:
        sound, column.values = column.values, column.values.copy()
        chosen = rng.integers(sound.size) if sound.size and rng.random() < 0.5 else slice(None)
        column.values.flat[chosen] = ODD_NUMBERS[column.type][
            rng.integers(len(ODD_NUMBERS[column.type]))
        ]
        try:
            sim = load(pack(columns, digest))
        except ValueError:
            verdicts.append(False)
        else:
            sim.step(ticks=7)
            verdicts.append(len(sim.team) == len(sim.behavior) == 10 and len(sim.events) > 0)
            assert verdicts[-1]
        column.values = sound
    assert 0.2 < np.mean(verdicts) < 0.9
