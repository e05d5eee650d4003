"""Each comparison calls part of the library, and checks every answer against Python's, bit for bit.

Together they call every function. The tests of bad input and failed allocations go on them too.
"""

import numpy as np
from numpy.testing import assert_array_equal
from tests.library.calling import NULL, column, ffi, indices, plain, pointer, points, side_by_side
from tests.library.fights import siege, yard

import enfilade as ef

COMPARISONS = []


def comparison(function):
    COMPARISONS.append(function)
    return function


def spread(count, seed, dimensions=2):
    """Points over the yard. Of several, one is absent."""
    drawn = np.random.default_rng(seed).uniform(
        0, (2000, 1000, 500, 99)[:dimensions], (count, dimensions)
    )
    drawn[2:3] = np.nan
    return drawn


def assert_fields(structs, result, names):
    for name in names.split():
        assert_array_equal(column(structs, name), getattr(result, name), name)


def flags(count):
    return ffi.new("uint8_t[]", count)


def hulls_for(count):
    places, headings = spread(count, 9), np.arange(count)
    rows = pointer(np.c_[places, headings, np.tile((150, 90), (count, 1))], "enf_hull")
    members = {"hulls": rows, "hull_count": count, "hull_stride": ffi.sizeof("enf_hull")}
    return ef.Hulls(places, headings, (150, 90)), members


@comparison
def worlds(c, count, folder):
    world = c.world_of(yard())
    opened = c.make("world", "world_with_blocks", world, *indices([2, 4]), c.BLOCKS_SHOTS)
    smoke = ffi.new(
        "enf_obstacle *", {"shape": c.CIRCLE, "blocks": 1, "center": (5, 6), "radius": 70}
    )
    smoky = c.make("world", "world_with_obstacles", opened, smoke, 1, ffi.sizeof(smoke[0]))
    listed = c.listed("enf_obstacle", "world_obstacles", smoky)
    assert column(listed, "blocks").tolist() == [7, 7, 2, 1, 2 + 8, 7, 7, 1]
    assert (listed[2].angle, listed[5].thickness, plain(listed[7].center)) == (1, 12, [5, 6])
    assert (list(listed[6].ring_sizes[0:2]), plain(listed[6].vertices[6])) == ([4, 3], [1450, 900])
    bounds = ffi.new("enf_bounds *")
    c.world_bounds(smoky, bounds)
    assert plain(bounds[0]) == [[0, 0], [2000, 1000]]

    same = (
        yard().with_blocks([2, 4], ef.Blocks.SHOTS).with_obstacles(ef.circles((5, 6), 70, blocks=1))
    )
    at, inside = spread(count, 0), flags(count)
    for against in (1, 4):
        c.world_contains(smoky, count, points(at), against, 30, inside)
        assert_array_equal(list(inside), same.contains(at, against=against, radius=30))


@comparison
def sight(c, count, folder):
    world, own = yard(), c.world_of(yard())
    start, end, clear = spread(count, 1), spread(count, 2), flags(count)
    hulls, members = hulls_for(12)
    lines = own, count, points(start), points(end)
    for options, keywords in [
        (NULL, {}),
        (c.default("line_options", radius=4, **members), {"radius": 4, "hulls": hulls}),
    ]:
        c.world_line_of_sight(*lines, c.BLOCKS_SIGHT, options, clear)
        assert_array_equal(list(clear), world.line_of_sight(start, end, **keywords))
        hits = c.structs("hit", count, "world_raycast", *lines, c.BLOCKS_SHOTS, options)
        expected = world.raycast(start, end, against=ef.Blocks.SHOTS, **keywords)
        assert_fields(hits, expected, "hit fraction point normal obstacle hull")

    headings, pivots = np.arange(count, dtype=float), start + 9
    values = {
        "fov": 1,
        "max_range": 900,
        "hull_fov": 2,
        "hull_range": 700,
        "hearing_range": 400,
        "walls_stop_sound": True,
    }
    tuned = c.default(
        "detect_options",
        pivots=points(pivots),
        hull_headings=pointer(-headings, "double"),
        **values,
        **members,
    )
    extras = {"pivots": pivots, "hull_headings": -headings, "hulls": hulls}
    for options, keywords, targets in [
        (NULL, {}, end[:1]),
        (NULL, {}, end[:40]),
        (tuned, values | extras, end[:150]),
    ]:
        seen, heard = flags(count * len(targets)), flags(count * len(targets))
        c.detect(
            own,
            count,
            points(start),
            pointer(headings, "double"),
            len(targets),
            points(targets),
            options,
            seen,
            heard,
        )
        expected = ef.detect(world, start, headings, targets, **keywords)
        assert_array_equal(np.frombuffer(ffi.buffer(seen), bool), expected.seen.ravel())
        assert_array_equal(np.frombuffer(ffi.buffer(heard), bool), expected.heard.ravel())

    for keywords in (
        {},
        {"heading": 0.5, "fov": 1, "max_range": 700, "tolerance": 2, "against": 4},
    ):
        options = c.default("view_options", **keywords)
        polygon = c.listed("enf_vec2", "world_visibility_polygon", own, (500, 500), options)
        assert_array_equal(plain(polygon), world.visibility_polygon((500, 500), **keywords))
    tiles = ef.World.from_grid(np.indices((20, 20)).prod(axis=0) % 7 == 3, cell_size=7.3)
    polygon = c.listed("enf_vec2", "world_visibility_polygon", c.world_of(tiles), (54, 55), NULL)
    assert_array_equal(plain(polygon), tiles.visibility_polygon((54, 55)))


@comparison
def paths(c, count, folder):
    shut = c.world_of(yard())
    opened = c.make("world", "world_with_blocks", shut, *indices([4]), 0)
    prepared = c.make("paths", "paths_derive", c.make("paths", "paths_create", shut, 25), opened)
    world = yard().with_blocks(4, ef.Blocks.NONE)
    path = c.listed("enf_vec2", "paths_find", prepared, (100, 100), (1900, 900))
    assert_array_equal(plain(path), world.find_path((100, 100), (1900, 900), radius=25))
    assert not len(c.listed("enf_vec2", "paths_find", prepared, (100, 100), (1000, 440)))
    start, goal = spread(count, 1), spread(count, 2)
    lengths, spots = ffi.new("double[]", count), ffi.new("enf_vec2[]", count)
    c.paths_length(prepared, count, points(start), points(goal), lengths)
    assert_array_equal(list(lengths), world.path_length(start, goal, radius=25))
    c.paths_nearest_free(prepared, count, points(start), 40, spots)
    assert_array_equal(plain(spots), world.nearest_free(start, radius=25, reach=40))


@comparison
def terrain(c, count, folder):
    bare, stride = c.world_of(yard()), ffi.sizeof("enf_obstacle")
    shapes, speeds = c.listed("enf_obstacle", "world_obstacles", bare), np.arange(1, 8) / 3
    laid = c.make(
        "world",
        "world_with_terrain",
        bare,
        shapes,
        7,
        stride,
        pointer(speeds, "double"),
    )
    listed, given, found = ffi.new("enf_obstacle[7]"), ffi.new("double[7]"), ffi.new("size_t *")
    c.world_terrain(laid, listed, 7, stride, given, found)
    assert (found[0], listed[3].radius, list(given)) == (7, 70, speeds.tolist())
    c.world_terrain(bare, listed, 7, stride, NULL, found)
    assert found[0] == 0
    world, start, goal = (
        yard().with_terrain(yard().obstacles, speeds),
        spread(count, 1),
        spread(count, 2),
    )
    answers = ffi.new("double[]", count)
    c.world_speed_at(laid, count, points(start), answers)
    assert_array_equal(list(answers), world.speed_at(start))
    c.paths_cost(
        c.make("paths", "paths_create", laid, 25), count, points(start), points(goal), answers
    )
    assert_array_equal(list(answers), world.path_cost(start, goal, radius=25))


@comparison
def tactics(c, count, folder):
    world, own = yard(), c.world_of(yard())
    at, targets, threats = spread(count, 1), spread(count, 2), spread(5, 3)
    units = own, count, points(at), len(threats), points(threats)
    escape = {"max_range": 900, "probe_length": 300, "probe_angle": 0.2, "radius": 20}
    for keywords in ({}, escape | {"crossfire_span": 1, "all_probes": True}):
        escapes = c.structs(
            "escape", count, "plan_escape", *units, c.default("escape_options", **keywords)
        )
        assert_fields(
            escapes,
            ef.plan_escape(world, at, threats, **keywords),
            "found heading gap crossfire trapped",
        )

    road = {"paths": c.make("paths", "paths_create", own, 20)}
    score = {
        "radius": 20,
        "hide_radius": 5,
        "hidden_weight": 70,
        "distance_weight": 0.2,
        "against": 2,
    }
    pattern = {
        "rings": pointer([90, 400], "double"),
        "ring_count": 2,
        "angles": pointer([1], "double"),
        "angle_count": 1,
    }
    for members, keywords in [
        ({}, {}),
        (escape | score | road, escape | score | {"distance": "path"}),
        (
            pattern | {"escape_headings": pointer(targets[:, 0], "double")},
            {"rings": [90, 400], "angles": [1], "escape_heading": targets[:, 0]},
        ),
        ({"candidates": points(spread(9, 4)), "candidate_count": 9}, {"candidates": spread(9, 4)}),
    ]:
        covers = c.structs(
            "cover", count, "find_cover", *units, c.default("cover_options", **members)
        )
        assert_fields(
            covers,
            ef.find_cover(world, at, threats, **keywords),
            "found point score hidden_from index",
        )

    ranges = score | {"min_range": 100, "max_range": 500, "ring_count": 2, "bearing_count": 9}
    for members, keywords in [({}, {}), (ranges | road, ranges | {"distance": "path"})]:
        options = c.default("firing_options", **members)
        spots = c.structs(
            "firing_position",
            count,
            "find_firing_position",
            *units[:3],
            points(targets),
            *units[3:],
            options,
        )
        assert_fields(
            spots,
            ef.find_firing_position(world, at, targets, threats=threats, **keywords),
            "found point score",
        )


@comparison
def gunnery(c, count, folder):
    for dimensions, is_tuned in [(2, False), (3, True)]:
        shots = [spread(count, seed, dimensions) / scale for seed, scale in enumerate((1, 1, 4))]
        vectors = {
            "shooter_velocity": shots[0] / 50,
            "target_acceleration": shots[1] / 99,
            "gravity": (0, 0, -9.8),
        }
        members = {name: pointer(value, "double") for name, value in vectors.items()}
        options = (
            c.default("intercept_options", shell_speed=300, high_arc=True, **members)
            if is_tuned
            else NULL
        )
        aims = c.structs(
            "aim",
            count,
            "intercept",
            count,
            dimensions,
            *(pointer(each, "double") for each in shots),
            options,
        )
        expected = ef.intercept(
            *shots, **(vectors | {"shell_speed": 300, "arc": "high"} if is_tuned else {})
        )
        assert_fields(aims, expected, "found time")
        for name in ("point", "direction"):
            assert_array_equal(
                column(aims, name), np.pad(getattr(expected, name), [(0, 0), (0, 3 - dimensions)])
            )

    plates, angles, at, threats = (
        np.arange(count),
        np.linspace(-2, 2, count),
        spread(count, 1),
        spread(count, 2),
    )
    numbers, ricochets = ffi.new("double[]", count), flags(count)
    for plate, stance in [({}, {}), ({"slope": 0.3, "ricochet_angle": 0.8}, {"offset": 0.1})]:
        options = c.default("armor_options", **plate, **stance)
        c.armor_impact(
            count, pointer(plates, "double"), pointer(angles, "double"), options, numbers, ricochets
        )
        expected = ef.armor_impact(plates, angles, **plate)
        assert_array_equal(
            [list(numbers), list(ricochets)], [expected.effective, expected.ricochet]
        )
        c.hull_angle(
            count, points(at), pointer(angles, "double"), points(threats), options, numbers
        )
        assert_array_equal(list(numbers), ef.hull_angle(at, angles, threats, **stance))


@comparison
def rules(c, count, folder):
    at, starts, ends = (spread(count, seed) for seed in (1, 2, 3))
    rng = np.random.default_rng(0)
    heading, turret, goal, throttle, steer = rng.uniform(-2, 2, (5, count))
    velocity = rng.uniform(-200, 200, (count, 2))
    units = ffi.new("enf_unit[]", count)
    controls = ffi.new("enf_controls[]", count)
    for i in range(count):
        units[i] = [at[i].tolist(), heading[i], turret[i], velocity[i].tolist(), 55]
        controls[i] = [throttle[i], steer[i], goal[i]]
    given = {"length": 900, "width": 500, "top_speed": 90, "turret_rate": 9, "damage": 7}
    for world, changes in [(None, {}), (yard(), given), (None, given | {"flat_damage": True})]:
        own, tank = c.world_of(world) if world else NULL, ef.Tank(**changes)
        design = c.default("tank", **changes) if changes else NULL
        moved = ffi.new("enf_unit[]", count)
        strides = units, ffi.sizeof("enf_unit"), controls, ffi.sizeof("enf_controls")
        c.move_tank(own, count, *strides, 0.1, design, moved)
        aims = {"turret_heading": turret, "turret_goal": goal, "tank": tank, "world": world}
        expected = ef.move_tank(at, heading, velocity, throttle, steer, 0.1, **aims)
        assert_fields(moved, expected, "position heading velocity turret_heading")

        lines = points(starts), points(ends), points(at), pointer(heading, "double")
        assert_fields(
            c.structs("strike", count, "shell_strike", own, count, *lines, 1, NULL, design),
            ef.shell_strike(starts, ends, at, heading, aim_high=True, tank=tank, world=world),
            "kind damage fraction point",
        )
    # A spy would repeat this call, which moves the units themselves.
    assert c.raw.enf_move_tank(own, count, *strides, 0.1, design, units) == c.OK
    assert_fields(units, expected, "position heading velocity turret_heading")
    assert (column(units, "health") == 55).all()


def retuned(c, name):
    """Every value of some options, each changed by a factor of its own."""
    defaults = c.default(name)
    members = [
        member for member, field in ffi.typeof(defaults[0]).fields if field.type.cname == "double"
    ]
    values = {member: np.nan_to_num(getattr(defaults, member)) or 90 for member in members}
    return {member: value * (0.7 + i / 100) for i, (member, value) in enumerate(values.items())}


@comparison
def flight(c, count, folder):
    at, turns, targets = (
        spread(count, 1, 3) / 4,
        spread(count, 2, 4) - (1000, 500, 250, 50),
        spread(count, 3, 3) / 4,
    )
    ships = (
        count,
        pointer(at, "enf_vec3"),
        pointer(turns, "enf_quaternion"),
        pointer(targets, "enf_vec3"),
    )
    for keywords in (
        {},
        retuned(c, "chase_options"),
        retuned(c, "chase_options") | {"smooth": True},
    ):
        chases = c.structs(
            "chase", count, "chase_assist", *ships, c.default("chase_options", **keywords)
        )
        assert_fields(
            chases,
            ef.chase_assist(at, turns, targets, **keywords),
            "mode angle local_direction yaw pitch speed",
        )

    phases, rocks = (
        np.arange(count),
        {"rocks": spread(30, 4, 3) / 4, "rock_half_extents": np.full((30, 3), 9)},
    )
    members = {name: pointer(value, "enf_vec3") for name, value in rocks.items()} | {
        "rock_count": 30
    }
    tuned = retuned(c, "pilot_options")
    for given, keywords in [
        ({}, {}),
        (members, rocks),
        (tuned | members, tuned | rocks),
        (tuned | {"blend": 0},) * 2,
    ]:
        pilots = c.structs(
            "pilot",
            count,
            "orbit_pilot",
            *ships,
            pointer(phases, "double"),
            0.1,
            c.default("pilot_options", **given),
        )
        assert_fields(
            pilots,
            ef.orbit_pilot(at, turns, targets, phases, 0.1, **keywords),
            "yaw pitch roll throttle boost fire phase",
        )


def assert_settings(struct, settings):
    members = [name for name, _ in ffi.typeof(struct[0]).fields]
    names = [name for name in members if name != "size" and not name.startswith("reserved")]
    assert sorted(names) == sorted(settings.__struct_fields__), "enfilade.h must have every setting"
    for name in names:
        given = np.array(plain(getattr(struct, name)), float, ndmin=1)
        assert_array_equal(
            given[~np.isnan(given)],
            np.array(
                getattr(settings, name) or (() if getattr(settings, name) is None else 0),
                float,
                ndmin=1,
            ),
            name,
        )


@comparison
def settings(c, count, folder):
    for kind in (ef.Tank, ef.Skill, ef.Tactics, ef.Doctrine):
        name = kind.__name__.lower()
        own = c.default(name)
        assert_settings(own, kind())
        if hasattr(kind, "scaled"):
            getattr(c, f"{name}_scale")(own, 0.3)
            assert_settings(own, kind().scaled(0.3))
    skill = ffi.new("enf_skill *")
    c.named_skill(b"recruit", skill, ffi.sizeof(skill[0]))
    assert_settings(skill, ef.Skill(0, 1, 0.04))


def name(text):
    return ffi.new("char[]", text.encode())


def platoons_of_the_siege(c):
    designs = {}, {"length": 50, "width": 30, "top_speed": 180}, {"front_armor": 110}
    tanks = side_by_side([c.default("tank", **values) for values in designs])
    elite = ffi.new("enf_skill *")
    c.named_skill(b"elite", elite, ffi.sizeof(elite[0]))
    east, doctrine = (
        points([1700, 500]),
        c.default("doctrine", cover_rings=[100, 250] + [np.nan] * 10, max_guns=2),
    )
    patrol = {"patrol": points([(1700, 300), (1300, 500)]), "patrol_count": 2}
    each = [
        c.default(
            "platoon",
            team=name("blå"),
            position=(300, 500),
            objective=east,
            count=3,
            tank=tanks,
            has_tank_each=1,
            skill=elite,
        ),
        c.default(
            "platoon",
            team=name("red"),
            position=(1700, 500),
            heading=3,
            count=5,
            doctrine=doctrine,
            **patrol,
        ),
        c.default(
            "platoon",
            team=name("blå"),
            position=(200, 800),
            count=2,
            arrival=12,
            objective=east,
            tactics=c.default("tactics", hook=0),
        ),
    ]
    return side_by_side(each), 3, ffi.sizeof("enf_platoon")


def assert_same_fight(c, own, fight, folder):
    """A saved game holds the whole state, but C's worlds have no y_down."""
    fight.save(folder / "python.save")
    (folder / "c.save").write_bytes(c.save(own))
    loaded = type(fight).load(folder / "c.save")
    assert c.hash(own) == c.hash(c.load((folder / "python.save").read_bytes()))
    assert_array_equal(loaded.team, fight.team)

    units, crews = (
        c.listed("enf_unit", "fight_units", own),
        c.listed("enf_crew", "fight_crews", own),
    )
    assert_fields(units, fight, "position heading turret_heading")
    assert_fields(crews, fight, "behavior goal target")
    team = ffi.new("char **")
    c.fight_team_name(own, crews[len(crews) - 1].team, team)
    assert plain(team[0]) == fight.team[-1]
    events = c.listed("enf_event", "fight_events_since", own, 1)
    expected = fight.events_since(1)
    for member in ("time", "tick", "kind", "unit", "other", "value"):
        assert_array_equal(column(events, member).astype(expected[member].dtype), expected[member])
    assert_array_equal(column(events, "point").reshape(-1, 2), np.c_[expected["x"], expected["y"]])
    obstacles = c.listed("enf_obstacle", "world_obstacles", c.make("world", "fight_world", own))
    assert_array_equal(column(obstacles, "blocks") & 7, fight.world.blocks)


def assert_explained(c, own, fight):
    crews = c.listed("enf_crew", "fight_crews", own)
    for tank, crew in enumerate(crews):
        expected = fight.explain(tank)
        for member in ("reason", "aim", "escape_heading", "escape_gap"):
            assert_array_equal(plain(getattr(crew, member)), getattr(expected, member), member)
        contacts = c.listed("enf_contact", "fight_contacts", own, tank)
        assert [
            (k.tank, *plain(k.position), k.seen, k.heard) for k in contacts
        ] == expected.contacts.tolist()
        # Python draws a line that starts at the tank.
        path = plain(c.listed("enf_vec2", "fight_path", own, tank))
        assert bool(path) == bool(len(expected.path))
        assert path == expected.path[1:].tolist()


def change_both(c, own, fight):
    c.fight_set_world(own, c.world_of(yard().with_blocks(4, ef.Blocks.NONE)))
    fight.set_world(yard().with_blocks(4, ef.Blocks.NONE))
    c.fight_remove(own, *indices([4]))
    fight.remove(4)
    tanks, places = ffi.new("int32_t[8]"), [(1100, 700), (1200, 700)]
    scouts = {
        "count": 2,
        "positions": points(places),
        "tank": c.default("tank", length=30, width=20),
    }
    c.fight_add_platoon(own, c.default("platoon", team=name("green"), **scouts), tanks)
    assert (
        list(tanks)[:2]
        == fight.add_platoon("green", positions=places, tank=ef.Tank(length=30, width=20)).tolist()
    )
    c.fight_order(
        own, *indices([3]), c.default("orders", objective=points([600, 600]), formation=c.COLUMN)
    )
    fight.order(3, objective=(600, 600), formation="column")
    c.fight_set_relation(own, 2, 0, c.FRIENDLY)
    fight.set_relation("green", "blå", "friendly")
    c.fight_regroup(own, *indices([6, 5]))
    fight.regroup([6, 5])
    c.fight_order(own, *indices([6]), c.default("orders", target=indices([0])[0]))
    fight.order(6, target=0)
    c.fight_set_stance(own, *indices([3]), c.DEFEND, c.SAME_STANCE)
    fight.set_stance(3, move="defend")
    c.fight_set_priority(own, *indices([1]), *(pointer([n], "double") for n in (3, 1)))
    fight.set_priority(1, 3, max_attackers=1)
    settings = c.default("tactics", cover=0), c.default("doctrine", chase_range=9)
    c.fight_retune(own, *indices([5]), NULL, *settings, c.default("tank", reload_time=0.5))
    fight.retune(
        5,
        tactics=ef.Tactics(cover=False),
        doctrine=ef.Doctrine(chase_range=9),
        tank=ef.Tank(reload_time=0.5),
    )
    for kind, member in [("skill", "lead"), ("tactics", "cover"), ("doctrine", "chase_range")]:
        read = ffi.new(f"enf_{kind} *")
        getattr(c, f"fight_{kind}")(own, 5, read, ffi.sizeof(read[0]))
        assert getattr(read, member) == getattr(getattr(fight.settings(5), kind), member)
    c.fight_report_noise(own, (1200, 100), 900, 0)
    fight.report_noise((1200, 100), 900, team="blå")
    c.fight_forget_events(own, 0.1)
    fight.forget_events(0.1)


@comparison
def battle(c, count, folder):
    crates = {
        "destructibles": indices([0, 1])[0],
        "destructible_health": pointer([20, 20], "double"),
    }
    options = c.default("battle_options", time_limit=60, destructible_count=2, **crates)
    own = c.make(
        "fight", "battle_create", c.world_of(yard()), *platoons_of_the_siege(c), options, 99
    )
    c.fight_seed(own, 1)
    sim = siege().start(seed=1)
    controls = ffi.new(
        "enf_controls *",
        {"tank": 2, "throttle": 0.5, "steer": 0.1, "turret_heading": 0.1, "fire": 1},
    )
    c.battle_step(own, controls, 1, ffi.sizeof(controls[0]), 10)
    sim.step(ef.Controls(2, 0.5, 0.1, 0.1, True), ticks=10)
    shells = c.listed("enf_shell", "battle_shells", own)
    assert len(shells) > 0
    assert_array_equal(column(shells, "position"), sim.shells)
    assert_fields(
        c.listed("enf_unit", "fight_units", own),
        sim.units,
        "velocity health visibility hit_from loaded fired",
    )

    change_both(c, own, sim)
    assert_explained(c, own, sim)
    c.battle_set_state(
        own, *indices([1]), points([400, 300]), pointer([1], "double"), pointer([35], "double")
    )
    c.battle_set_visibility(own, *indices([1]), pointer([0.25], "double"))
    sim.set_state(1, position=(400, 300), heading=1, health=35, visibility=0.25)
    own = c.make("fight", "fight_copy", own)
    c.battle_step(own, NULL, 0, 0, count)
    sim.step(ticks=count)
    assert c.hash(own) == sim.state_hash
    assert_same_fight(c, own, sim, folder)
    summary, tank = ffi.new("enf_summary *"), ffi.new("enf_tank *")
    c.fight_summary(own, summary, ffi.sizeof(summary[0]))
    outcome = ["", "victory", "draw", "timeout"].index(sim.outcome)
    winner = ["", "blå", "red", "green"].index(sim.winner) - 1
    assert plain(summary[0]) == [sim.time, sim.tick, outcome, winner, 1, 11, 3, 0, 0]
    c.fight_tank(own, 2, tank, ffi.sizeof(tank[0]))
    assert_settings(tank, ef.Tank(front_armor=110))


def frame_of(c, units, names):
    rows = [
        {name: getattr(units, name)[i].tolist() for name in ("position", "heading", *names)}
        for i in range(len(units.heading))
    ]
    rows[0]["manual"] = 1
    shells = list(
        zip(
            units.shells.tolist(),
            units.shell_velocity.tolist(),
            units.shell_shooter.tolist(),
            strict=True,
        )
    )
    return c.default(
        "frame",
        dt=0.1,
        has=sum(getattr(c, f"HAS_{name.upper()}") for name in names),
        units=ffi.new("enf_unit[]", rows),
        unit_count=len(rows),
        unit_stride=ffi.sizeof("enf_unit"),
        shells=ffi.new("enf_shell[]", shells),
        shell_count=len(shells),
        shell_stride=ffi.sizeof("enf_shell"),
    )


@comparison
def brain(c, count, folder):
    scenario = siege()
    own = c.make("fight", "brain_create", c.world_of(scenario.world), *platoons_of_the_siege(c), 5)
    sim, crews = scenario.start(), scenario.brain(seed=5)
    optional = ["turret_heading", "velocity", "health", "loaded", "fired", "hit_from"]
    for number in range(min(count, 160)):
        units, names = sim.units, optional[: (6, 3, 0)[number // 60]]
        controls = c.structs("controls", 10, "brain_think", own, frame_of(c, units, names))
        told = {
            name: getattr(units, name)
            for name in (*names, "shells", "shell_velocity", "shell_shooter")
        }
        expected = crews.think(0.1, ef.Units(units.position, units.heading, **told), manual=0)
        assert_fields(controls, expected, "throttle steer turret_heading fire aim_high")
        assert_array_equal(column(controls, "wanted_velocity"), crews.wanted_velocity)
        sim.step(expected, ticks=3)
    change_both(c, own, crews)
    assert_same_fight(c, own, crews, folder)
    assert_explained(c, own, crews)


@comparison
def presets(c, count, folder):
    """A saved battle opens as a brain, whose settings go to its reinforcements."""
    scenario = siege()
    scenario.add_platoon("ace", (600, 600), count=2, skill="ace", formation="line")
    scenario.set_relation("ace", "red", "neutral")
    sim = scenario.start(seed=1)
    sim.step(ticks=min(count, 200))
    sim.save(folder / "battle.save")
    saved = (folder / "battle.save").read_bytes()
    own = c.make("fight", "brain_load", ffi.from_buffer(saved), len(saved))
    crews = ef.Brain.load(folder / "battle.save")
    assert_same_fight(c, own, crews, folder)

    relation = ffi.new("int32_t *")
    for team, expected in enumerate([c.HOSTILE, c.NEUTRAL, c.FRIENDLY]):
        c.fight_relation(own, 2, team, relation)
        assert relation[0] == expected
    listed = c.listed("enf_crew", "fight_crews", own)
    assert column(listed, "platoon").tolist() == [0] * 3 + [1] * 5 + [2] * 2 + [3] * 2
    assert column(listed, "formation").tolist() == [c.WEDGE] * 10 + [c.LINE] * 2
    for tank in (1, 3, 8, 10):
        preset = {}
        for group in ("tank", "skill", "tactics", "doctrine"):
            preset[group] = struct = ffi.new(f"enf_{group} *")
            getattr(c, f"fight_{group}")(own, tank, struct, ffi.sizeof(struct[0]))
            assert_settings(struct, getattr(crews.settings(tank), group))

    more = c.default("platoon", team=name("ace"), position=(500, 300), count=1, **preset)
    c.fight_add_platoon(own, more, ffi.new("int32_t[8]"))
    crews.add_platoon("ace", (500, 300), count=1, skill="ace")
    assert_same_fight(c, own, crews, folder)


@comparison
def ships(c, count, folder):
    fight, rng = ef.Dogfight(60, crash_damage=0.25), np.random.default_rng(0)
    model = ef.FlightModel(min_speed=30, yaw_rate=0.5)
    fight.add_squadron("blue", (0, 0, 250), skill="ace", model=model, objective=(0, 0, 0))
    fight.add_squadron("red", (9, 0, -250), orientation=(0, 1, 0, 0), count=2, teamwork=False)
    boxes = rng.uniform(10, 90, (4, 13)) * np.repeat([1, 0.3, 1, 0.05], [3, 3, 4, 3])
    fight.add_rocks(boxes[:, :3], boxes[:, 3:6], orientation=boxes[:, 6:10], velocity=boxes[:, 10:])
    skill, design = ffi.new("enf_skill *"), c.default("ship_design", min_speed=30, yaw_rate=0.5)
    c.named_skill(b"ace", skill, ffi.sizeof(skill[0]))
    orders = c.default("ship_orders", objective=pointer([0, 0, 0], "enf_vec3"))
    blue = c.default(
        "squadron",
        team=name("blue"),
        position=(0, 0, 250),
        skill=skill,
        design=design,
        orders=orders,
    )
    red = c.default(
        "squadron",
        team=name("red"),
        position=(9, 0, -250),
        orientation=(0, 1, 0, 0),
        count=2,
        teamwork=0,
    )
    both = side_by_side([blue, red]), 2, ffi.sizeof("enf_squadron")
    field = {
        "rocks": pointer(boxes, "enf_rock"),
        "rock_count": 4,
        "rock_stride": ffi.sizeof("enf_rock"),
    }
    options = c.default("dogfight_options", time_limit=60, crash_damage=0.25, **field)
    own, brain = (
        c.make("fight", "dogfight_create", *both, options, 7),
        c.make("fight", "ship_brain_create", *both, 7),
    )
    sim, twin = fight.start(7), fight.brain(7)
    for _ in range(min(count, 150)):
        told, rocks = (
            c.listed("enf_ship", "fight_ships", own),
            c.listed("enf_rock", "fight_rocks", own),
        )
        assert_fields(told, sim.ships, "position orientation velocity health hit_from")
        assert_fields(rocks, sim.rocks, "center half_extents orientation velocity")
        has = c.HAS_VELOCITY | c.HAS_HEALTH | c.HAS_HIT_FROM
        members = {"ships": told, "ship_count": 5, "ship_stride": ffi.sizeof("enf_ship")}
        frame = c.default("ship_frame", dt=1 / 30, has=has, **members | field | {"rocks": rocks})
        sticks = c.structs("stick", 5, "ship_brain_think", brain, frame)
        stick = twin.think(1 / 30, sim.ships, rocks=sim.rocks)
        assert_fields(sticks, stick, "yaw pitch roll throttle boost fire")
        strides = told, ffi.sizeof("enf_ship"), sticks, ffi.sizeof("enf_stick")
        if sim.tick % 50 == 0:
            sticks[1].boost = stick.boost[1] = True
            moved = ffi.new("enf_ship[5]")
            c.move_ship(5, *strides, 0.1, design, moved)
            state = sim.position, sim.orientation, sim.velocity
            controls = stick.yaw, stick.pitch, stick.roll, stick.throttle
            expected = ef.move_ship(*state, *controls, 0.1, boost=stick.boost, model=model)
            assert_fields(moved, expected, "position orientation velocity")
        c.dogfight_step(own, sticks, 5, ffi.sizeof("enf_stick"), 1)
        sim.step(stick)
    assert_array_equal(
        np.reshape(plain(c.listed("enf_vec3", "dogfight_bullets", own)), (-1, 3)), sim.bullets
    )

    added = ffi.new("int32_t[8]")
    c.fight_remove(own, *indices([1]))
    sim.remove(1)
    c.fight_add_squadron(own, red, added)
    assert (
        list(added[0:2])
        == sim.add_squadron(
            "red", (9, 0, -250), orientation=(0, 1, 0, 0), count=2, teamwork=False
        ).tolist()
    )
    c.fight_regroup(own, *indices([3, 5]))
    sim.regroup([3, 5])
    c.fight_order_ships(own, *indices([3]), orders)
    sim.order(3, objective=(0, 0, 0))
    c.fight_retune_ships(own, *indices([3]), skill, design)
    sim.retune(3, skill="ace", model=model)
    c.fight_set_stance(own, *indices([0]), c.DEFEND, c.SAME_STANCE)
    sim.set_stance(0, move="defend")
    c.fight_ship_design(own, 3, design, ffi.sizeof(design[0]))
    c.fight_skill(own, 4, skill, ffi.sizeof(skill[0]))
    assert skill.lead == sim.settings(4).skill.lead == 0.65
    assert design.yaw_rate == sim.settings(3).model.yaw_rate == 0.5

    # Each side goes on from the other's saved game.
    assert c.hash(own) == sim.state_hash
    (folder / "from_c.save").write_bytes(c.save(own))
    sim.save_game(folder / "from_python.save")
    sim = ef.DogfightSimulation.load(folder / "from_c.save")
    own = c.load((folder / "from_python.save").read_bytes())
    c.dogfight_step(own, NULL, 0, 0, 90)
    sim.step(ticks=90)
    assert c.hash(own) == sim.state_hash
    assert_fields(
        c.listed("enf_pilot_view", "fight_pilots", own),
        sim,
        "behavior goal target threat awareness",
    )
    events = c.listed("enf_event", "fight_events_since", own, -1)
    contacts = c.listed("enf_contact", "fight_contacts", own, 0)
    assert_array_equal(column(contacts, "z"), sim.explain(0).contacts["z"])
    for member in ("kind", "z"):
        assert_array_equal(column(events, member), sim.events[member])
