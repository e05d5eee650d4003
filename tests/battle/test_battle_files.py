import json
import zipfile

import numpy as np
import pytest
from staging import village_battle

import enfilade as ef
from enfilade._state_layout import layout_of

SMALLEST = {
    "format": "enfilade.battle",
    "version": 1,
    "world": {"obstacles": [{"shape": "circle", "center": [500, 0], "radius": 9}]},
    "platoons": [{"team": "Blå", "position": [0, 0], "skill": "Ace", "objective": [900, 0]}],
}


def test_a_saved_battle_fights_the_same_fight(tmp_path):
    battle = village_battle(20)
    battle.add_platoon(
        "green",
        (1600, 200),
        count=np.int64(3),
        skill=ef.Skill(np.float32(0.5), 1, 0.01),
        patrol=np.array([(1000, 200), (2000, 200)]),
        formation="column",
        tank=ef.Tank(length=50),
        tactics=ef.Tactics(hook=False),
        doctrine=ef.Doctrine(cover_rings=np.array([100, 200])),
    )
    battle.save(tmp_path / "battle.json")
    loaded = ef.Battle.load(tmp_path / "battle.json")
    assert loaded.run(4).state_hash == battle.run(4).state_hash
    assert loaded.world.blocks.tolist() == battle.world.blocks.tolist()
    assert (loaded.world.bounds, loaded.world.y_down) == (battle.world.bounds, battle.world.y_down)


def test_a_file_saved_on_windows_loads_the_same(tmp_path):
    text = json.dumps(SMALLEST, indent=1, ensure_ascii=False)
    (tmp_path / "clean.json").write_text(text, encoding="utf-8")
    (tmp_path / "windows.json").write_text(text + "\n\n", encoding="utf-8-sig", newline="\r\n")
    clean, windows = (ef.Battle.load(tmp_path / f"{n}.json").run() for n in ("clean", "windows"))
    assert (windows.state_hash, windows.team[0]) == (clean.state_hash, "Blå")


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ('"version": 1', '"Version": 1.0'),
        ('"platoons": [{"team"', '"Platoons": [{"TEAM"'),
        ('"shape": "circle", "center"', '"Shape": "Circle", "Center"'),
        ('"Ace"', '" ace "'),
        ('"count": 3, "formation": "line"', '"count": 3.0, "formation": " Line"'),
        ('"tank": {"length"', '"Tank": {"Length"'),
    ],
)
def test_a_file_typed_by_hand_loads_the_same(tmp_path, clean, typed):
    extras = '"count": 3, "formation": "line", "tank": {"length": 50}, "skill"'
    text, saved = json.dumps(SMALLEST).replace('"skill"', extras), set()
    assert clean in text
    for version in (text, text.replace(clean, typed)):
        (tmp_path / "a.json").write_text(version)
        ef.Battle.load(tmp_path / "a.json").save(tmp_path / "a.json")
        saved.add((tmp_path / "a.json").read_bytes())
    assert len(saved) == 1


def test_a_repeated_key_is_warned_of(tmp_path):
    text = json.dumps(SMALLEST).replace('"platoons"', '"platoons": [], "platoons"')
    (tmp_path / "a.json").write_text(text)
    with pytest.warns(UserWarning, match=r"a\.json: .* twice.*'platoons'") as told:
        assert repr(ef.Battle.load(tmp_path / "a.json")) == "<Battle: 4 Blå>"
    assert [warning.filename for warning in told] == [__file__]


def test_a_heading_may_be_past_a_full_turn_but_one_like_degrees_is_warned_of():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=1, heading=2.5 * np.pi)
    with pytest.warns(UserWarning, match="90, is taken as radians"):
        battle.add_platoon("red", (500, 0), count=1, heading=90)
    np.testing.assert_allclose(battle.start().heading, [np.pi / 2, 90 - 28 * np.pi])


def test_what_an_obstacle_blocks_is_read_in_any_letter_case(tmp_path):
    blocks = '"radius": 9, "blocks": ["SIGHT", "Shots", "sight"]'
    (tmp_path / "typed.json").write_text(json.dumps(SMALLEST).replace('"radius": 9', blocks))
    world = ef.Battle.load(tmp_path / "typed.json").world
    assert world.blocks.tolist() == [ef.Blocks.SIGHT | ef.Blocks.SHOTS]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"skill"', '"skil"', r"unknown field `skil` - at `\$.platoons\[0\]`"),
        ('"Ace"', '{"lead": -1}', r"lead must be .* - at `\$.platoons\[0\].skill`"),
        ('"skill": "Ace"', '"tank": {"fov": 120}', r"radians.* - at `\$.platoons\[0\].tank`"),
        ('"radius": 9', '"radius": -9', r"radius must be .* - at `\$.world.obstacles\[0\]`"),
        ('"radius": 9', '"radius": 9, "blocks": ["all"]', r"shots, movement, not 'all' - at `\$"),
        ('"radius": 9', '"radius": 9000', r"no free spot.* - at `\$.platoons\[0\]`"),
        ('"skill": "Ace"', f'"count": {10**400}', r"count must be .* - at `\$.platoons\[0\]`"),
        ('"version": 1', '"version": 4', "version 4"),
        ('"version": 1', '"version": 1.5', r"`int`, got `float` - at `\$.version`"),
        ('"version": 1', '"version": 1, "Version": 1', "'version' is given twice"),
        ('"radius": 9', '"radius": NaN', "malformed"),
        ('"radius": 9', '"radius": 1e999', "radius must be"),
        ('"radius": 9', f'"radius": {10**400}', r"out of range - at `\$.world"),
        ("Bl", r"\ud800", "surrogate"),
        ("enfilade.battle", "something else", r"\$.format"),
        ("]}]}", "", "truncated"),
        ('"version": 1', '\n\n"version": 1,', "malformed.*on line 3"),
        ('"version": 1', '"version": 1, "x": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_with_its_file_and_place(tmp_path, old, new, message):
    (tmp_path / "bad.json").write_text(json.dumps(SMALLEST).replace(old, new))
    with pytest.raises(ValueError, match=f"bad.json: .*{message}"):
        ef.Battle.load(tmp_path / "bad.json")


@pytest.fixture(scope="module")
def replay():
    return village_battle(12).run(1)


def test_a_saved_replay_opens_whole(tmp_path, replay):
    replay.save(tmp_path / "fight")
    loaded = ef.Replay.load(tmp_path / "fight")
    fields = "seed winner outcome duration state_hash names team times position heading alive"
    for name in f"{fields} turret_heading health behavior goal target".split():
        np.testing.assert_equal(getattr(loaded, name), getattr(replay, name))
    assert loaded.events.tobytes() == replay.events.tobytes()
    assert len(loaded.world) == len(replay.world)
    with np.load(tmp_path / "fight", allow_pickle=False) as plain:
        np.testing.assert_array_equal(plain["units.position"], replay.position)


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, replay, monkeypatch):
    def fill_the_disk(file, **arrays):
        file.write(b"half")
        raise OSError("no space left")

    (tmp_path / "fight.npz").write_bytes(b"old")
    monkeypatch.setattr(np, "savez_compressed", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        replay.save(tmp_path / "fight.npz")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def with_only_kills(events):
    events["kind"] = layout_of("battle").event_kinds.index("destroyed")
    return events


def with_endless_x(events):
    events["x"][0] = np.inf
    return events


def with_header(**changes):
    def change(text):
        about = json.loads(text.tobytes())
        about["header"] |= changes
        return np.frombuffer(json.dumps(about).encode(), np.uint8)

    return change


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("units.heading", lambda array: array[1:], "units.heading .* does not fit"),
        ("units.target", lambda array: array + 99, "units.target has a value outside"),
        ("units.position", lambda array: array * np.nan, "units.position has a value outside"),
        ("platoons.tank.width", np.negative, "platoons.tank.width has a value outside"),
        ("events", with_only_kills, "destroyed by one that had not fired"),
        ("events", with_endless_x, "an event's x has a value outside"),
        ("events", np.flip, "out of order"),
        ("about", with_header(outcome="rout"), "'rout', is none of victory"),
        ("about", with_header(seed=-1), "its seed"),
        ("units.alive", lambda array: array.astype(object), "pickle"),
        (
            "about",
            lambda text: np.where(text == ord("3"), ord("7"), text).astype("u1"),
            "version 7",
        ),
    ],
)
def test_a_damaged_replay_is_refused_with_the_cause(tmp_path, replay, name, damage, message):
    path = tmp_path / "fight.npz"
    replay.save(path)
    with np.load(path) as archive:
        arrays = dict(archive)
    np.savez(path, **arrays | {name: damage(arrays[name])})
    with pytest.raises(ValueError, match=message):
        ef.Replay.load(path)


def test_a_replay_without_tanks_is_refused(tmp_path, replay):
    path = tmp_path / "fight.npz"
    replay.save(path)
    with np.load(path) as archive:
        about = with_header(names=[])(archive["about"])
        arrays = {name: archive[name] for name in archive if name != "about"}
    frames = len(replay.times)
    emptied = {k: v[:, :0] if v.ndim > 1 and len(v) == frames else v[:0] for k, v in arrays.items()}
    clock = {name: array for name, array in arrays.items() if name.startswith("match.")}
    np.savez(path, about=about, **emptied | clock)
    with pytest.raises(ValueError, match="without tanks"):
        ef.Replay.load(path)


def test_a_truncated_or_foreign_file_is_not_a_replay(tmp_path, replay):
    path = tmp_path / "fight.npz"
    replay.save(path)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(ValueError, match="not a replay"):
        ef.Replay.load(path)
    zipfile.ZipFile(path, "w").close()
    with pytest.raises(ValueError, match="not a replay"):
        ef.Replay.load(path)
