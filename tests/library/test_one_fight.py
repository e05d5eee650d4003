"""Python and the C library wrap one fight, so they take and refuse the same things."""

import pytest
from tests.library.calling import Failure, ffi, indices
from tests.saves.saved_columns import pack, text, unpack

import enfilade as ef


@pytest.fixture
def both(c, tmp_path):
    """One brain, in Python and in C."""
    battle = ef.Battle(ef.World(ef.circles((0, 5000), 900)))
    for row, team in enumerate(["red", "blå", "Ωμέγα", "синий", "łódź"]):
        battle.add_platoon(team, (0, 400 * row), count=2)
    brain = battle.brain()
    brain.save(tmp_path / "game.save")
    return battle, brain, c.load((tmp_path / "game.save").read_bytes())


def add_in_c(c, fight, team, position=(900, 0)):
    name = ffi.new("char[]", team.encode(errors="surrogatepass"))
    platoon = c.default("platoon", team=name, position=position)
    c.fight_add_platoon(fight, platoon, ffi.new("int32_t[8]"))


@pytest.mark.parametrize(
    ("team", "position", "message"),
    [
        *((name, (900, 0), "would fight") for name in ["Red", " red\t", "BLÅ", "ΩΜέΓΑ", "СИНИЙ"]),
        ("ŁÓDŹ", (900, 0), "team 'ŁÓDŹ' would fight 'łódź'; spell them alike"),
        *((name, (900, 0), "team must be a name") for name in ["", " \n", "caf\udce9"]),
        ("green", (0, 5000), r"cannot place green at \(0, 5000\): .* no free spot"),
        ("x" + "é" * 200, (0, 5000), "cannot place xé+ at"),
    ],
)
def test_a_platoon_is_refused_alike_and_nothing_changes(c, both, team, position, message):
    battle, brain, in_c = both
    saved = c.save(in_c)
    for adder in (battle, brain):
        with pytest.raises(ValueError, match=message) as refusal:
            adder.add_platoon(team, position)
    with pytest.raises(Failure) as failure:
        add_in_c(c, in_c, team, position)
    assert str(failure.value) == str(refusal.value)
    assert c.save(in_c) == saved
    assert len(brain.team) == 10


@pytest.mark.parametrize("team", ["red", "long" * 100_000], ids=["known", "new"])
def test_a_team_s_name_stays_where_it_is_unless_the_fight_gains_a_team(c, both, team):
    before, after = ffi.new("const char **"), ffi.new("const char **")
    c.fight_team_name(both[2], 0, before)
    with pytest.raises(Failure, match="no free spot"):
        add_in_c(c, both[2], team, (0, 5000))
    add_in_c(c, both[2], "red")
    c.fight_team_name(both[2], 0, after)
    assert after[0] == before[0]


@pytest.mark.parametrize("team", ["red", "re d", "red 2", "bla", "🙂", "×", "紅"])
def test_a_platoon_is_taken_alike(c, both, team, tmp_path):
    _, brain, in_c = both
    brain.add_platoon(team, (900, 0))
    add_in_c(c, in_c, team)
    brain.save(tmp_path / "game.save")
    assert c.save(in_c) == (tmp_path / "game.save").read_bytes()


@pytest.mark.parametrize(
    "name", [b"\xe9t\xe9", b"\x80", b"\xc0\xaf", b"\xe2\x82", b"\xf4\x90\x80\x80"]
)
def test_a_name_that_python_could_not_read_back_is_refused(c, both, name):
    with pytest.raises(UnicodeDecodeError):
        name.decode()
    kept = ffi.new("char[]", name)
    with pytest.raises(Failure, match="valid UTF-8"):
        c.fight_add_platoon(both[2], c.default("platoon", team=kept), ffi.new("int32_t[8]"))


def test_a_tank_may_be_removed_or_ordered_twice_over(c, both, tmp_path):
    _, brain, in_c = both
    for _ in range(2):
        brain.remove([1, 1])
        c.fight_remove(in_c, *indices([1, 1]))
    brain.order([2, 2])
    c.fight_order(in_c, *indices([2, 2]), ffi.NULL)
    brain.save(tmp_path / "game.save")
    assert c.save(in_c) == (tmp_path / "game.save").read_bytes()


def test_a_stored_game_whose_teams_are_spelt_nearly_alike_still_opens(c, both, tmp_path):
    columns, digest = unpack(c.save(both[2]))
    columns["fight.teams"] = text("red", "Red", "a", "b", "c")
    (tmp_path / "game.save").write_bytes(pack(columns, digest))
    brain = ef.Brain.load(tmp_path / "game.save")
    tanks = brain.add_platoon("Red", (900, 0))
    assert set(brain.team[tanks]) == {"Red"}
