"""Python and the C library wrap one fight, so they take and refuse the same things."""

import pytest
from tests.library.calling import NULL, Failure, ffi, indices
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


def test_a_refused_squadron_leaves_the_teams_names_where_they_were(c):
    red, long = ffi.new("char[]", b"red"), ffi.new("char[]", b"x" * 200_000)
    first = c.default("squadron", team=red), 1, ffi.sizeof("enf_squadron")
    fight, names = c.make("fight", "ship_brain_create", *first, 0), ffi.new("char *[2]")
    c.fight_team_name(fight, 0, names)
    ward = ffi.new("int32_t *", 99)
    orders = c.default("ship_orders", escort=ward)
    with pytest.raises(Failure, match="ships must be indices"):
        c.fight_add_squadron(
            fight, c.default("squadron", team=long, orders=orders), ffi.new("int32_t[8]")
        )
    c.fight_team_name(fight, 0, names + 1)
    assert names[0] == names[1]
    assert ffi.string(names[0]) == b"red"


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


def test_directions_give_the_same_bits_and_read_back(c, both, tmp_path):
    _, brain, in_c = both
    tank, doctrine = ef.Tank(damage=7), ef.Doctrine(chase_range=300)
    brain.set_relation("blå", "red", "friendly")
    c.fight_set_relation(in_c, 1, 0, c.FRIENDLY)
    brain.regroup([1])
    c.fight_regroup(in_c, *indices([1]))
    brain.set_stance([1, 2], move="defend", fire="return")
    c.fight_set_stance(in_c, *indices([1, 2]), c.DEFEND, c.RETURN_FIRE)
    brain.set_priority(1, max_attackers=2)
    c.fight_set_priority(in_c, *indices([1]), NULL, ffi.new("double *", 2))
    brain.order(1, target=5, face=0.5)
    named = {"target": ffi.new("int32_t *", 5), "face": ffi.new("double *", 0.5)}
    c.fight_order(in_c, *indices([1]), c.default("orders", **named))
    brain.order(2, escort=0)
    c.fight_order(in_c, *indices([2]), c.default("orders", escort=ffi.new("int32_t *", 0)))
    brain.retune(1, doctrine=doctrine, tank=tank)
    settings = c.default("doctrine", chase_range=300), c.default("tank", damage=7)
    c.fight_retune(in_c, *indices([1]), NULL, NULL, *settings)

    brain.save(tmp_path / "game.save")
    assert c.save(in_c) == (tmp_path / "game.save").read_bytes()
    crew = (crews := c.listed("enf_crew", "fight_crews", in_c))[1]
    assert (crew.move, crew.fire, crew.hunts, crews[2].escorts) == (c.DEFEND, c.RETURN_FIRE, 5, 0)
    assert (crew.face, crew.priority, crew.max_attackers) == (0.5, 1, 2)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("set_relation", (0, 5, 1), "no team 5"),
        ("set_relation", (-1, 0, 1), "no team -1"),
        ("set_relation", (1, 1, 1), "two different teams"),
        ("set_relation", (0, 1, 3), "hostile, neutral or friendly"),
        ("set_stance", (*indices([0]), 1, 3), "free, return or hold"),
        ("set_stance", (*indices([0, 10]), 1, 1), "10"),
        ("set_priority", (*indices([0]), ffi.new("double *", -1), NULL), "from 0 to 1e9"),
        ("set_priority", (*indices([0]), NULL, ffi.new("double *", 0.5)), "whole number"),
        ("regroup", indices([0, 2]), "of one team"),
    ],
)
def test_bad_directions_change_nothing(c, both, function, arguments, message):
    saved = c.save(both[2])
    with pytest.raises(Failure, match=message):
        getattr(c, f"fight_{function}")(both[2], *arguments)
    assert c.save(both[2]) == saved
