import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from tests.library.calling import NULL, ffi, plain, pointer, points
from tests.library.comparisons import COMPARISONS
from tests.library.fights import siege
from tools.c_library import HEADER, ROOT

import enfilade as ef
from enfilade import _core
from enfilade._state_layout import layout_of

BEHAVIOR_LIST = ROOT / "csrc/tank/brain/behaviors/list.h"


@pytest.mark.parametrize("comparison", COMPARISONS)
def test_the_library_answers_as_python_does(c, comparison, tmp_path):
    comparison(c, 1101, tmp_path)  # More than a block, and no multiple of the lanes.


def test_a_call_for_one_row_answers_as_a_batch_does(c):
    """Single lines and shots pass the batch by, unless they are out of the ordinary."""
    rng = np.random.default_rng(0)
    world = c.world_of(
        ef.World(ef.circles(rng.uniform(0, 900, (60, 2)), 30), bounds=(0, 0, 900, 900))
    )
    start, end, velocity = rng.uniform(-50, 950, (3, 300, 2))
    start[::50, 1] = end[7::50, 0] = np.nan

    def ask(rows):
        count, ends = len(start[rows]), (points(start[rows]), points(end[rows]))
        clear, inside = ffi.new("uint8_t[]", count), ffi.new("uint8_t[]", count)
        c.world_line_of_sight(world, count, *ends, c.BLOCKS_ALL, NULL, clear)
        c.world_contains(world, count, ends[0], c.BLOCKS_ALL, 9, inside)
        hits = c.structs("hit", count, "world_raycast", world, count, *ends, c.BLOCKS_ALL, NULL)
        motion = (pointer(each[rows], "double") for each in (start, end, velocity))
        aims = c.structs("aim", count, "intercept", count, 2, *motion, NULL)
        return [repr(row) for row in zip(*map(plain, (clear, inside, hits, aims)), strict=True)]

    assert [ask(slice(i, i + 1))[0] for i in range(300)] == ask(slice(None))


def test_the_comparisons_call_every_function(c, tmp_path, monkeypatch):
    called = set()
    monkeypatch.setattr(c, "spy", lambda name, arguments: called.add(name))
    for comparison in COMPARISONS:
        comparison(c, 1, tmp_path)
    declared = set(re.findall(r"ENF_API enf_status enf_(\w+)", HEADER.read_text("utf-8")))
    assert declared - called == {"set_allocator"}


def test_the_library_offers_no_spot_beyond_a_wall_unless_there_is_a_way_round(c):
    here, threat, target = points([0, 0]), points([-400, 0]), points([900, 0])
    for top, has_way in [(500, False), (1500, True)]:
        world = c.world_of(ef.World(ef.boxes((230, 0), (10, 2000)), bounds=(-999, -500, 999, top)))
        cover = c.structs("cover", 1, "find_cover", world, 1, here, 1, threat, NULL)
        post = c.structs(
            "firing_position", 1, "find_firing_position", world, 1, here, target, 0, NULL, NULL
        )
        assert cover[0].found == post[0].found == has_way


def test_the_version_is_the_packages(c):
    assert plain(c.raw.enf_version()) == (ROOT / "csrc" / "version.txt").read_text("utf-8").strip()
    major, minor, patch = map(int, plain(c.raw.enf_version()).split("."))
    assert c.raw.enf_version_number() == major * 10000 + minor * 100 + patch
    assert plain(c.raw.enf_instructions()) in ("AVX2", "SSE2", "NEON", "portable")


def test_a_game_that_c_continues_has_the_bytes_of_one_that_python_continues(c, tmp_path):
    sim = siege().start(seed=2)
    sim.step(ticks=100)
    sim.save(tmp_path / "game.save")
    own = c.load((tmp_path / "game.save").read_bytes())
    c.battle_step(own, NULL, 0, 0, 500)
    sim.step(ticks=500)
    sim.save(tmp_path / "game.save")
    assert c.save(own) == (tmp_path / "game.save").read_bytes()


def test_threads_that_copy_one_fight_get_the_fights_of_their_seeds(c, tmp_path):
    siege(20).start().save(tmp_path / "game.save")
    shared = c.load((tmp_path / "game.save").read_bytes())

    def fight(seed):
        own = c.make("fight", "fight_copy", shared)
        c.fight_seed(own, seed)
        c.battle_step(own, NULL, 0, 0, 9999)
        return c.hash(own)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fight, range(12))) == siege(20).run_many(range(12)).state_hash.tolist()


def test_each_thread_has_its_own_error(c):
    c.raw.enf_fight_hash(NULL, ffi.new("uint64_t *"))
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(c.raw.enf_default_tank, NULL, 0).result() == c.BAD_ARGUMENT
    assert plain(c.raw.enf_last_error()) == "fight must not be NULL"


def test_every_behavior_has_its_own_number_a_title_and_a_reason():
    listed = re.findall(r"X\((\w+), \w+, (\d+)\)", BEHAVIOR_LIST.read_text("utf-8"))
    labels = layout_of("brain").fields["crews.behavior"].labels
    assert sorted((int(number), name) for name, number in listed) == list(enumerate(labels))
    for of_ships in (False, True):
        described = _core.describe_behaviors(of_ships).values()
        assert all(title and reason for title, _, reason, *_ in described)
