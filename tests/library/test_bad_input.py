import ctypes
import gc
from collections import Counter
from math import nan

import pytest
from tests.library.calling import NULL, Failure, ffi, indices, plain, pointer, points
from tests.library.comparisons import COMPARISONS, name, platoons_of_the_siege
from tests.library.fights import yard

HANDLES = ("enf_world", "enf_paths", "enf_fight")


def try_call(c, function, arguments):
    """Makes the call, destroys what it makes, and returns the status."""
    arguments, made = list(arguments), []
    for i, type in enumerate(ffi.typeof(function).args):
        kind = type.cname.replace(" ", "")
        if kind.endswith("**") and kind[:-2] in HANDLES and arguments[i] != NULL:
            arguments[i] = ffi.new(type)
            made.append((getattr(c.raw, f"{kind[:-2]}_destroy"), arguments[i]))
    status = function(*arguments)
    for destroy, handle in made:
        assert (handle[0] == NULL) == (status != c.OK)
        destroy(handle[0])
    return status


def with_a_copy(c, arguments):
    """The same arguments, with nothing that a call could change for good."""
    first = arguments[0]
    kind = ffi.typeof(first).cname if isinstance(first, ffi.CData) else ""
    if kind == "enf_fight *":
        copy = ffi.new("enf_fight **")
        assert c.raw.enf_fight_copy(first, copy) == c.OK
        first = ffi.gc(copy[0], c.raw.enf_fight_destroy)
    elif kind in ("enf_tank *", "enf_doctrine *"):
        first = ffi.new(kind, first[0])
    return [first, *arguments[1:]]


def run_with_spy(c, comparison, folder, monkeypatch, spy):
    """Gives the spy the first few calls of each function."""
    calls = Counter()

    def notice(name, arguments):
        calls[name] += 1
        if calls[name] <= 4:
            spy(name, getattr(c.raw, f"enf_{name}"), arguments)

    with monkeypatch.context() as patch:
        patch.setattr(c, "spy", notice)
        comparison(c, 3, folder)


# NULL has a meaning for these, which are counted from 0.
MAY_BE_NULL = {
    "move_tank": [0, 7],
    "move_ship": [6],
    "shell_strike": [0, 7, 8],
    "world_create": [3],
    "battle_set_state": [3, 4, 5],
    "fight_order": [3],
}
MAY_BE_NULL |= {"fight_set_priority": [3, 4], "fight_retune": [3, 4, 5, 6]}
MAY_BE_NULL |= {"fight_order_ships": [3], "fight_retune_ships": [3, 4]}


def may_be_null(name, index, types):
    is_buffer = types[-1].cname == "size_t *" and index < len(types) - 1 and index > 0
    return (
        is_buffer
        or index in MAY_BE_NULL.get(name, ())
        or ("_options" in types[index].cname and index > 0)
    )


@pytest.mark.parametrize("comparison", COMPARISONS)
def test_each_null_pointer_and_negative_count_is_refused(c, comparison, tmp_path, monkeypatch):
    tried = []

    def spoil(name, function, arguments):
        types = ffi.typeof(function).args
        is_list = types[-1].cname == "size_t *"
        for i, type in enumerate(types):
            if type.kind == "pointer" and arguments[i] != NULL:
                bad, is_allowed = NULL, may_be_null(name, i, types)
            elif type.cname == "size_t" and arguments[i] and not is_list:
                bad, is_allowed = 2 ** (8 * ffi.sizeof(type)) - 1, False
            elif type.cname == "double":
                bad, is_allowed = nan, False
            else:
                continue
            spoiled = with_a_copy(c, arguments)
            spoiled[i] = bad
            status = try_call(c, function, spoiled)
            refusal = c.BAD_DATA if name.endswith("_load") and i == 1 else c.BAD_ARGUMENT
            assert status in ((c.OK, c.NO_ROOM) if is_allowed else (refusal,)), (name, i)
            tried.append(name)

    run_with_spy(c, comparison, tmp_path, monkeypatch, spoil)
    assert len(tried) > 10


def members_of(struct):
    """Each number and pointer in a struct, as its owner, its name and its type."""
    for member, field in ffi.typeof(struct).fields:
        if field.type.kind == "struct":
            yield from members_of(getattr(struct, member))
        elif field.type.kind != "array" and not member.endswith("_each"):
            yield struct, member, field.type


# A higher count, or a flag that there is one for each tank, would lie about an array. No library
# can see that.
MINUS_ONE = 2**32 - 1
ODD_MEMBERS = {
    "double": [nan, -1, 1e300],
    "int32_t": [-7],
    "uint32_t": [0, MINUS_ONE],
    "size_t": [0, 7],
}


@pytest.mark.parametrize("comparison", COMPARISONS)
def test_each_odd_member_of_a_struct_is_refused_or_harmless(c, comparison, tmp_path, monkeypatch):
    statuses = Counter()

    def spoil(name, function, arguments):
        for type, argument in zip(ffi.typeof(function).args, arguments, strict=True):
            is_struct = (
                type.kind == "pointer"
                and type.item.kind == "struct"
                and type.item.cname not in HANDLES
            )
            if (
                not is_struct
                or argument == NULL
                or not ffi.buffer(argument)
                or name.startswith("default")
            ):
                continue
            for owner, member, kind in members_of(argument[0]):
                sound = getattr(owner, member)
                for odd in ODD_MEMBERS.get(kind.cname, [NULL]):
                    setattr(owner, member, odd)
                    statuses[try_call(c, function, with_a_copy(c, arguments))] += 1
                setattr(owner, member, sound)

    run_with_spy(c, comparison, tmp_path, monkeypatch, spoil)
    assert set(statuses) - {c.NO_ROOM} == {c.OK, c.BAD_ARGUMENT}


class Heap:
    """An allocator that knows its blocks, and fails when told to."""

    def __init__(self):
        self.blocks, self.until_failure = {}, 0
        self.system = ctypes.CDLL(None)
        self.system.realloc.restype = ctypes.c_size_t
        self.system.realloc.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
        self.system.free.argtypes = [ctypes.c_void_p]
        self.callback = ffi.callback("enf_allocator", self.allocate)

    def allocate(self, context, block, size):
        address = int(ffi.cast("uintptr_t", block))
        grows = size > self.blocks.get(address, 0)  # The core may do without a smaller block.
        self.until_failure -= grows
        if grows and self.until_failure == 0:
            return NULL
        if address:
            del self.blocks[address]
        if not size:
            self.system.free(address)
            return NULL
        moved = self.system.realloc(address, size)
        self.blocks[moved] = size
        return ffi.cast("void *", moved)


@pytest.fixture
def heap(c):
    gc.collect()
    own = Heap()
    c.set_allocator(own.callback, NULL)
    yield own
    gc.collect()
    assert own.blocks == {}
    c.set_allocator(NULL, NULL)


@pytest.mark.parametrize(
    "comparison",
    [
        comparison
        for comparison in COMPARISONS
        if comparison.__name__ not in ("settings", "flight", "gunnery", "rules")
    ],
)
def test_each_failed_allocation_gives_a_status_and_leaks_nothing(
    c, heap, comparison, tmp_path, monkeypatch
):
    failures = Counter()

    def starve(name, function, arguments):
        # Later calls of the slow functions would only repeat the first.
        for failing in range(1, 0 if failures[name] > 40 else 10**6):
            own = with_a_copy(c, arguments)
            is_fight = own[0] is not arguments[0] and name.startswith(("fight", "battle"))
            heap.until_failure = failing
            status = try_call(c, function, own)
            has_failed, heap.until_failure = heap.until_failure <= 0, 0
            assert status == (c.OUT_OF_MEMORY if has_failed else c.OK), (name, failing)
            if not has_failed:
                break
            failures[name] += 1
            if is_fight and name != "battle_step":
                hashes = ffi.new("uint64_t[2]")
                c.raw.enf_fight_hash(own[0], hashes), c.raw.enf_fight_hash(arguments[0], hashes + 1)
                assert hashes[0] == hashes[1], (name, failing)

    run_with_spy(c, comparison, tmp_path, monkeypatch, starve)
    assert failures.total() > 10


def test_the_allocator_is_fixed_while_a_handle_exists(c, heap):
    world = c.world_of(yard())
    with pytest.raises(Failure, match="only while no handle exists"):
        c.set_allocator(NULL, NULL)
    del world


def test_a_list_that_does_not_fit_says_how_long_it_is(c):
    world, count, vertices = c.world_of(yard()), ffi.new("size_t *"), ffi.new("enf_vec2[3]")
    assert c.raw.enf_world_visibility_polygon(world, (9, 9), NULL, vertices, 2, count) == c.NO_ROOM
    assert count[0] == len(yard().visibility_polygon((9, 9)))
    assert plain(vertices[2]) == [0, 0]


def a_battle(c, options=NULL, **members):
    platoon = c.default("platoon", **{"team": name("red"), "position": (200, 200)} | members)
    return c.make(
        "fight", "battle_create", c.world_of(yard()), platoon, 1, ffi.sizeof(platoon[0]), options, 0
    )


def think(c, **members):
    brain = c.make("fight", "brain_create", c.world_of(yard()), *platoons_of_the_siege(c), 0)
    units = ffi.new("enf_unit[10]", [{}, {"heading": nan}])
    defaults = {"units": units, "unit_count": 10, "unit_stride": ffi.sizeof(units[0])}
    c.structs("controls", 10, "brain_think", brain, c.default("frame", **defaults | members))


def build(c, **members):
    obstacles = ffi.new("enf_obstacle[2]", [{}, members])
    c.make("world", "world_create", obstacles, 2, ffi.sizeof(obstacles[0]), NULL)


def step(c, *controls):
    c.battle_step(
        a_battle(c),
        ffi.new("enf_controls[]", controls),
        len(controls),
        ffi.sizeof("enf_controls"),
        1,
    )


def cover_by_other_paths(c):
    world = c.world_of(yard())
    options = c.default("cover_options", paths=c.make("paths", "paths_create", world, 9))
    c.structs("cover", 1, "find_cover", world, 1, points([9, 9]), 0, NULL, options)


MESSAGES = {
    r"radius must be from 0 to 1e9; got -2 \(obstacle 1\)": lambda c: build(c, shape=1, radius=-2),
    "at least 3 points": lambda c: build(
        c, shape=3, vertices=(kept := points([0, 0, 1, 1])), vertex_count=len(kept)
    ),
    "the count of vertices .* is it negative": lambda c: build(
        c, shape=3, vertices=points([0, 0]), vertex_count=MINUS_ONE
    ),
    "shape must be ENF_BOX": lambda c: build(c, shape=4),
    "blocks must be a combination": lambda c: build(c, blocks=16),
    "bounds must be": lambda c: c.make(
        "world", "world_create", NULL, 0, 0, pointer([0, 0, 0, 1], "enf_bounds")
    ),
    "obstacles must be indices from 0 to below 7; got 7": lambda c: c.make(
        "world", "world_with_blocks", c.world_of(yard()), *indices([7]), 0
    ),
    r"points must be finite and within ±1e9.*got 2e\+09": lambda c: c.world_contains(
        c.world_of(yard()), 1, points([0, 2e9]), 1, 0, ffi.new("uint8_t *")
    ),
    "paths must be of this world, and of the options' radius": cover_by_other_paths,
    r"size, which an enf_default function sets, must be sizeof\(enf_tank\)": lambda c: a_battle(
        c, tank=ffi.new("enf_tank *")
    ),
    r"fov of the tank must be from 0 to 2π.*\(platoon 0\)": lambda c: a_battle(
        c, tank=c.default("tank", fov=120)
    ),
    "from 1 to 8 tanks": lambda c: a_battle(c, count=9),
    "team must be a name": lambda c: a_battle(c, team=NULL),
    "not both": lambda c: a_battle(
        c, objective=points([1, 1]), patrol=points([2, 2]), patrol_count=1
    ),
    "time_limit must be above 0": lambda c: a_battle(c, c.default("battle_options", time_limit=0)),
    "one of recruit, veteran, ace, elite": lambda c: c.named_skill(
        b"hero", ffi.new("enf_skill *"), ffi.sizeof("enf_skill")
    ),
    "this fight is a battle, not a brain": lambda c: c.brain_think(
        a_battle(c), c.default("frame"), NULL, 0
    ),
    "unit_count must be the fight's 10 tanks, not 9": lambda c: think(c, unit_count=9),
    "dt must be a finite number of seconds, 0 or more, not -1": lambda c: think(c, dt=-1),
    "heading must be a finite angle in radians; row 1 has": think,
    r"named twice \(controls 1\)": lambda c: step(c, {"tank": 1}, {"tank": 1}),
    "throttle and steer must be numbers": lambda c: step(c, {"steer": nan}),
    "not a saved game": lambda c: c.load(b"{}" * 99),
}


@pytest.mark.parametrize("message", MESSAGES)
def test_a_refusal_names_its_cause(c, message):
    with pytest.raises(Failure, match=message):
        MESSAGES[message](c)


def test_a_call_for_tanks_refuses_ships_and_one_for_ships_refuses_tanks(c):
    ships = c.make("fight", "ship_brain_create", NULL, 0, 0, 0)
    with pytest.raises(Failure, match="has ships, not tanks"):
        c.listed("enf_crew", "fight_crews", ships)
    with pytest.raises(Failure, match="has tanks, not ships"):
        c.listed("enf_ship", "fight_ships", a_battle(c))
