# Written by tools/write_settings.py from csrc/state/settings.toml.
"""The settings of a platoon: its tanks, its crews and how they fight."""

from math import radians
from typing import ClassVar

from enfilade._settings import Measures, Settings


class Tank(Measures, frozen=True, kw_only=True):
    """A type of tank: its size, speed, armour, gun and senses.

    Lengths may be in any one unit. The defaults suit pixels, and `scaled` converts them.

    Attributes
    ----------
    length : float
        The length of the hull. A tank drives as the circle round its hull, so by default it needs a
        gap of 80. In world units.
    width : float
        The width of the hull. In world units.
    path_margin : float
        The room that its paths leave beyond the circle round its hull. At most 1/32 of the hull's
        size is used. In world units.
    health : float
        The damage that destroys it.
    top_speed : float
        Its speed forward at full throttle. 0 makes a fixed gun. In world units a second.
    reverse_speed : float
        Its speed in full reverse. In world units a second.
    acceleration : float
        How quickly it gains speed. It brakes twice as hard. In world units a second squared.
    turn_rate : float
        How quickly the hull turns. In radians a second.
    turret_rate : float
        How quickly the turret turns. In radians a second.
    front_armor : float
        The thickness of the front plate, in the unit of `penetration`, such as millimetres.
    side_armor : float
        The thickness of each side plate.
    rear_armor : float
        The thickness of the rear plate.
    armor_slope : float
        How far the plates lean from upright. In radians.
    ricochet_angle : float
        A shell that meets a plate at more than this from its normal glances off. In radians.
    engine_share : float
        The share of the hull, from the rear, that holds the engine. A shell aimed at the weakpoint
        ignores the plates if its line crosses that part.
    engine_multiplier : float
        A hit on the engine does this many times the shell's damage.
    engine_guard_angle : float
        A shell from within this angle of the nose cannot reach the engine, and strikes the plates.
        0 opens the engine from dead ahead. In radians.
    engine_shield_gap : float
        No shell reaches the engine while the rear is this near to an obstacle that stops shots. 0
        gives no such shield. In world units.
    damage : float
        The health that one of its shells takes, if it pierces fully.
    penetration : float
        The armour that stops its shells. They do full damage through up to half of this, and less
        from there to none.
    reload_time : float
        The time from one shot to the next. In seconds.
    shell_speed : float
        The speed of its shells. In world units a second.
    gun_range : float
        How far its shells fly. In world units.
    fov : float
        The full width of the turret's cone of sight. In radians.
    sight_range : float
        How far the turret's cone reaches. In world units.
    hull_fov : float
        The full width of the driver's cone of sight. In radians.
    hull_range : float
        How far the driver's cone reaches. In world units.
    hearing_range : float
        How far off it hears an enemy's engine. In world units.
    gunfire_range : float
        How far off it hears an enemy's gun. In world units.
    radio_range : float | None
        How far off it hears what friendly platoons perceive, after its reaction time. If it is not
        set, it is `gunfire_range`. 0 switches the radio off. In world units.
    traverse : float
        The whole arc that the turret can turn through, about the nose. Where that is not enough,
        the crew turns the hull. 0 fixes the gun in the hull. In radians.
    flat_damage : bool
        Every shell that hits it does the gun's whole `damage`, wherever it strikes. Its crew then
        neither angles the hull nor parries, and no gunner aims at its engine.

    Examples
    --------
    >>> ef.Tank(top_speed=90.0, front_armor=100.0)
    Tank(top_speed=90.0, front_armor=100.0)
    """

    _table: ClassVar[str] = "tank"

    length: float = 64.0
    width: float = 40.0
    path_margin: float = 2.0
    health: float = 100.0
    top_speed: float = 150.0
    reverse_speed: float = 75.0
    acceleration: float = 200.0
    turn_rate: float = 2.0
    turret_rate: float = 2.0
    front_armor: float = 80.0
    side_armor: float = 50.0
    rear_armor: float = 30.0
    armor_slope: float = 0.0
    ricochet_angle: float = radians(60)
    engine_share: float = 0.4
    engine_multiplier: float = 2.25
    engine_guard_angle: float = radians(45)
    engine_shield_gap: float = 12.0
    damage: float = 20.0
    penetration: float = 140.0
    reload_time: float = 2.5
    shell_speed: float = 500.0
    gun_range: float = 1300.0
    fov: float = radians(120)
    sight_range: float = 1300.0
    hull_fov: float = radians(90)
    hull_range: float = 500.0
    hearing_range: float = 250.0
    gunfire_range: float = 1500.0
    radio_range: float | None = None
    traverse: float = radians(360)
    flat_damage: bool = False


class _PositionalSkill(Settings, frozen=True):
    lead: float = 0.65
    reaction_time: float = 0.5
    aim_error: float = 0.025


class Skill(_PositionalSkill, frozen=True, kw_only=True):
    """How well a crew fights. The defaults are a veteran's.

    ======= ==== ============= ========= ===== ===== ===== ==============
    name    lead reaction_time aim_error dodge adapt peek  retreat_health
    ======= ==== ============= ========= ===== ===== ===== ==============
    recruit 0    1             0.04      False False False 0
    veteran 0.65 0.5           0.025     False False False 0
    ace     1    0.25          0.012     False False True  0
    elite   1    0.25          0.012     True  True  True  0.3
    ======= ==== ============= ========= ===== ===== ===== ==============

    Attributes
    ----------
    lead : float
        The share of a target's motion that the crew allows for, as in `lead_point`.
    reaction_time : float
        The time from choosing a target to being ready to fire, give or take 30%. In seconds.
    aim_error : float
        The standard deviation of a shot's direction. In radians.
    dodge : bool
        The crew keeps moving under fire, and steps off the line of a shell that it has seen, after
        its reaction time. It counts the reload of a gun that is too near for that, and turns as the
        shot falls due, so that the shell glances off.
    adapt : bool
        The crew learns how targets really move while a shell flies, and aims there.
    peek : bool
        The crew reloads behind cover, if there is some close by, and comes out to fire.
    retreat_health : float
        Below this share of its health, the tank falls back behind its friends and fights from
        there.
    notice_time : float
        How long it takes to notice an enemy at the limit of its sight. A nearer one is noticed
        sooner, in proportion. 0 notices at once. In seconds.

    Examples
    --------
    >>> ef.Skill(lead=1.0, dodge=True)
    Skill(lead=1.0, dodge=True)
    """

    _table: ClassVar[str] = "skill"

    dodge: bool = False
    adapt: bool = False
    peek: bool = False
    retreat_health: float = 0.0
    notice_time: float = 0.0


SKILLS = {
    "recruit": Skill(
        lead=0.0,
        reaction_time=1.0,
        aim_error=0.04,
    ),
    "veteran": Skill(),
    "ace": Skill(
        lead=1.0,
        reaction_time=0.25,
        aim_error=0.012,
        peek=True,
    ),
    "elite": Skill(
        lead=1.0,
        reaction_time=0.25,
        aim_error=0.012,
        dodge=True,
        adapt=True,
        peek=True,
        retreat_health=0.3,
    ),
}


class Tactics(Settings, frozen=True, kw_only=True):
    """Which tactics a platoon uses. All are on by default.

    Attributes
    ----------
    escape : bool
        Drive out of a crossfire through the widest open gap.
    cover : bool
        Drive to a spot that is hidden from the threats.
    hedgehog : bool
        When trapped or without cover, back up to an obstacle and fight from there.
    lead : bool
        Aim ahead of a moving target, as the crew's skill allows.
    weakpoint : bool
        Aim at the engine when flanking, or when well off the target's nose.
    hull_angling : bool
        Stand at an angle to the enemy, rather than square on.
    hold_fire : bool
        Do not fire when a friend is near the line.
    formation : bool
        Wingmen keep their slots. Otherwise each drives to the leader's destination by itself.
    leash : bool
        The leader slows down for a wingman that has strayed.
    separation : bool
        Keep the tanks' destinations apart.
    following : bool
        Slow down behind a teammate, rather than swerve round it.
    right_of_way : bool
        Take turns at a narrow opening.
    hook : bool
        Bravo drives round the enemy once Alpha is pinned.
    pinning : bool
        Stop and trade fire with a near enemy, rather than drive on.
    saturation : bool
        Leave a target that enough guns hold already.
    search : bool
        Look for an enemy that has been lost.
    commitment : bool
        Keep to a target, a spot of cover or a firing position, rather than choose afresh at each
        decision.
    split : bool
        A platoon of two to four that outnumbers its enemy splits, and hooks as a larger one does.
    reposition : bool
        A tank that is being hit in the open moves to better ground nearby.

    Examples
    --------
    >>> ef.Tactics(hook=False)
    Tactics(hook=False)
    """

    _table: ClassVar[str] = "tactics"

    escape: bool = True
    cover: bool = True
    hedgehog: bool = True
    lead: bool = True
    weakpoint: bool = True
    hull_angling: bool = True
    hold_fire: bool = True
    formation: bool = True
    leash: bool = True
    separation: bool = True
    following: bool = True
    right_of_way: bool = True
    hook: bool = True
    pinning: bool = True
    saturation: bool = True
    search: bool = True
    commitment: bool = True
    split: bool = True
    reposition: bool = True


class Doctrine(Measures, frozen=True, kw_only=True):
    """The distances, angles and times that a platoon's tactics go by.

    Most are also keywords of the query that each names.

    Attributes
    ----------
    threat_range : float
        Enemies farther off than this make no crossfire. See `plan_escape`. In world units.
    crossfire_span : float
        Threats that span a wider angle round a tank are a crossfire. See `plan_escape`. In radians.
    probe_length : float
        How far a gap between threats must be clear, for a tank to escape through it. See
        `plan_escape`. In world units.
    probe_angle : float
        The angle from the middle probe of a gap to each outer one. See `plan_escape`. In radians.
    cover_rings : tuple[float, ...]
        The distances at which a tank looks for cover. See `find_cover`. Up to 12 values. In world
        units.
    cover_angles : tuple[float, ...]
        The angles from its way of escape at which a tank looks for cover. See `find_cover`. Up to
        12 values. In radians.
    hidden_weight : float
        What a spot of cover scores for each threat that it hides from. See `find_cover`.
    distance_weight : float
        What a spot of cover loses for the drive to it. See `find_cover`. In points a world unit.
    hedgehog_gap : float
        The gap that a tank leaves to the obstacle that it backs up to. See `hedgehog`. In world
        units.
    hedgehog_reach : float
        How far a tank looks for an obstacle to back up to. See `hedgehog`. In world units.
    shelter_time : float
        How long a tank stays in cover or in the hedgehog. In seconds.
    hull_offset : float
        How far a tank turns its hull from an enemy, to make its armour thicker. See `hull_angle`.
        In radians.
    weakpoint_setback : float
        How far behind a hull's centre the weakpoint lies, as a share of its length. See
        `weakpoint`.
    off_nose : float
        How far round from a target's nose a gunner must be to aim at its weakpoint. For one that is
        flanking, 45° is enough. In radians.
    spacing : float | None
        The distance between the tanks of a formation. If it is not set, it is the formation's own,
        or 95 for a column of three. See `formation_slots`. In world units.
    spacing_scale : float
        Multiplies the formation's own spacing, so that scaling reaches that too.
    wedge_depth : float
        How far each rank of a wedge trails the one before. See `formation_slots`. In world units.
    stray_distance : float
        The leader waits once a wingman is this far from its slot. See `leash_speed`. In world
        units.
    formed_distance : float
        The leader drives on once every wingman is this near to its slot. See `leash_speed`. In
        world units.
    waiting_speed : float
        The leader's speed while it waits. See `leash_speed`. In world units a second.
    separation : float
        The least distance between two tanks' destinations. See `separate_destinations`. In world
        units.
    slow_at : float
        The distance to the tank ahead, in hull lengths from centre to centre, at which a follower
        starts to slow. See `following_speed`.
    match_at : float
        The distance, measured likewise, at which a follower matches its speed. See
        `following_speed`.
    narrow_width : float
        Tanks take turns at an opening that is narrower than this. See `right_of_way`. In world
        units.
    wait_distance : float
        How far from such an opening a tank waits for its turn. See `right_of_way`. In world units.
    clear_distance : float
        How far past the opening a tank must be before the next goes. See `right_of_way`. In world
        units.
    engaged_time : float
        How long after its last sight or sound a platoon still acts on an enemy. In seconds.
    memory_time : float
        How long a platoon remembers where an enemy last was. In seconds.
    pin_range : float
        A tank that sees an enemy this near stops to trade fire. See `is_pinned`. In world units.
    standoff : float
        How far from the enemy a flanking section keeps. See `flank_crescent`. In world units.
    flank_angle : float
        How far round the enemy a flanking section goes. See `flank_crescent`. In radians.
    slot_angle : float
        The angle between two flanking tanks, seen from the enemy. See `flank_crescent`. In radians.
    max_guns : int
        How many of a platoon's guns are enough for one target. See `assign_targets`.
    overkill_penalty : float
        How much farther off a target counts for each gun beyond `max_guns`. The default outweighs
        any distance. See `assign_targets`. In world units.
    chase_range : float | None
        How far from its post or its road a defending platoon goes after an enemy, and any platoon
        after one that it is told of by radio. An escort measures it from the unit that it guards.
        If it is not set, it is `threat_range`. In world units.

    Examples
    --------
    >>> ef.Doctrine(pin_range=400.0)
    Doctrine(pin_range=400.0)
    """

    _table: ClassVar[str] = "doctrine"

    threat_range: float = 750.0
    crossfire_span: float = radians(110)
    probe_length: float = 200.0
    probe_angle: float = radians(25)
    cover_rings: tuple[float, ...] = (120.0, 200.0, 280.0, 360.0)
    cover_angles: tuple[float, ...] = (0.0, 0.38, -0.38, 0.75, -0.75, 1.57, -1.57)
    hidden_weight: float = 1000.0
    distance_weight: float = 0.5
    hedgehog_gap: float = 8.0
    hedgehog_reach: float = 300.0
    shelter_time: float = 4.0
    hull_offset: float = radians(24)
    weakpoint_setback: float = 0.22
    off_nose: float = radians(60)
    spacing: float | None = None
    spacing_scale: float = 1.0
    wedge_depth: float = 80.0
    stray_distance: float = 240.0
    formed_distance: float = 80.0
    waiting_speed: float = 35.0
    separation: float = 80.0
    slow_at: float = 2.0
    match_at: float = 1.0
    narrow_width: float = 160.0
    wait_distance: float = 160.0
    clear_distance: float = 80.0
    engaged_time: float = 4.0
    memory_time: float = 30.0
    pin_range: float = 650.0
    standoff: float = 750.0
    flank_angle: float = radians(90)
    slot_angle: float = 0.38
    max_guns: int = 3
    overkill_penalty: float = 1000000.0
    chase_range: float | None = None
