"""The figures of a platoon: its machines, its crews and how they fight."""

from typing import ClassVar

from enfilade import _core
from enfilade._settings import DOCTRINE, SKILL, TACTICS, TANK, Measures, Settings


class Tank(Measures, frozen=True, kw_only=True):
    """A type of tank. Times are seconds and angles radians.

    Lengths may be in any unit. The defaults suit pixels; see `scaled` for another.

    Attributes
    ----------
    length, width : float
        Of the hull. A tank drives as the circle round it: by default it needs a gap of 80.
    path_margin : float
        The room that its paths leave beyond that circle, and never over 1/32 of the hull's size.
    health : float
    top_speed, reverse_speed, acceleration : float
        It brakes twice as hard as it accelerates. A top speed of 0 makes a fixed gun.
    turn_rate, turret_rate : float
        In radians a second.
    front_armor, side_armor, rear_armor : float
        In the unit of `penetration`, such as millimetres.
    armor_slope : float
        The plates' lean from upright.
    ricochet_angle : float
        A shell that meets a plate at more than this from its normal does nothing.
    engine_share, engine_multiplier : float
        A shell aimed at the weakpoint ignores the plates if its line crosses this share of the
        hull, from the rear, and does this many times its damage.
    engine_guard_angle : float
        From within this angle of its nose, such a shell strikes the plates like any other. 0 opens
        the engine from dead ahead.
    engine_shield_gap : float
        So does one from any side, while its rear is this near to an obstacle that stops shots. 0
        gives no such shield.
    damage, penetration : float
        A shell does full damage through armour up to half of its penetration, and less from there
        to none at all of it.
    reload_time, shell_speed, gun_range : float
    fov, sight_range : float
        The turret's cone.
    hull_fov, hull_range : float
        The driver's cone.
    hearing_range, gunfire_range : float
        How far off it hears an enemy's engine, and its gun.

    Examples
    --------
    >>> ef.Tank(top_speed=90, front_armor=100)
    Tank(top_speed=90.0, front_armor=100.0)
    """

    _table: ClassVar[str] = "tank"

    length: float = TANK.length
    width: float = TANK.width
    path_margin: float = TANK.path_margin
    health: float = TANK.health
    top_speed: float = TANK.top_speed
    reverse_speed: float = TANK.reverse_speed
    acceleration: float = TANK.acceleration
    turn_rate: float = TANK.turn_rate
    turret_rate: float = TANK.turret_rate
    front_armor: float = TANK.front_armor
    side_armor: float = TANK.side_armor
    rear_armor: float = TANK.rear_armor
    armor_slope: float = TANK.armor_slope
    ricochet_angle: float = TANK.ricochet_angle
    engine_share: float = TANK.engine_share
    engine_multiplier: float = TANK.engine_multiplier
    engine_guard_angle: float = TANK.engine_guard_angle
    engine_shield_gap: float = TANK.engine_shield_gap
    damage: float = TANK.damage
    penetration: float = TANK.penetration
    reload_time: float = TANK.reload_time
    shell_speed: float = TANK.shell_speed
    gun_range: float = TANK.gun_range
    fov: float = TANK.fov
    sight_range: float = TANK.sight_range
    hull_fov: float = TANK.hull_fov
    hull_range: float = TANK.hull_range
    hearing_range: float = TANK.hearing_range
    gunfire_range: float = TANK.gunfire_range


class _Marksmanship(Settings, frozen=True):
    """The figures of a skill that may be given by position."""

    lead: float = SKILL.lead
    reaction_time: float = SKILL.reaction_time
    aim_error: float = SKILL.aim_error


class Skill(_Marksmanship, frozen=True, kw_only=True):
    """How well a crew fights. The defaults are a veteran's.

    ======= ==== ============= ========= ======================================
    name    lead reaction_time aim_error abilities
    ======= ==== ============= ========= ======================================
    recruit 0    1.0           0.04      none
    veteran 0.65 0.5           0.025     none
    ace     1    0.25          0.012     none
    elite   1    0.25          0.012     all four, with a retreat_health of 0.3
    ======= ==== ============= ========= ======================================

    Attributes
    ----------
    lead : float
        The share of a target's motion that it allows for, as in `lead_point`.
    reaction_time : float
        Seconds from choosing a target to being ready to fire, give or take 30%.
    aim_error : float
        The standard deviation of a shot's direction, in radians.
    dodge : bool
        It keeps moving under fire, and steps off the line of a shell that it has seen, after its
        reaction time. It counts the reload of a gun that is too near for that, and moves as the
        shot falls due, so that it glances off.
    adapt : bool
        It learns how targets really move while a shell flies, and aims there.
    peek : bool
        It reloads behind cover, if there is some close by, and comes out to fire.
    retreat_health : float
        Below this share of its health, it falls back behind its friends and fights from there.

    Examples
    --------
    >>> ef.Skill(lead=1, dodge=True)
    Skill(lead=1.0, dodge=True)
    """

    _table: ClassVar[str] = "skill"

    dodge: bool = SKILL.dodge
    adapt: bool = SKILL.adapt
    peek: bool = SKILL.peek
    retreat_health: float = SKILL.retreat_health


def _named_skills() -> dict[str, Skill]:
    skills: dict[str, Skill] = {}
    while named := _core.named_skill(len(skills)):
        skills[named[0]] = Skill(**named[1])
    return skills


SKILLS = _named_skills()


class Tactics(Settings, frozen=True, kw_only=True):
    """Which tactics a platoon uses. All are on by default.

    Attributes
    ----------
    escape : bool
        Drive out of a crossfire through the widest open gap.
    cover : bool
        Then drive to a spot that is hidden from the threats.
    hedgehog : bool
        Trapped or without cover, back up to an obstacle and fight from there.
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
        Destinations are kept apart.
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
        Keep to a target, a refuge or a firing position, rather than choose afresh each moment.

    Examples
    --------
    >>> ef.Tactics(hook=False)
    Tactics(hook=False)
    """

    _table: ClassVar[str] = "tactics"

    escape: bool = TACTICS.escape
    cover: bool = TACTICS.cover
    hedgehog: bool = TACTICS.hedgehog
    lead: bool = TACTICS.lead
    weakpoint: bool = TACTICS.weakpoint
    hull_angling: bool = TACTICS.hull_angling
    hold_fire: bool = TACTICS.hold_fire
    formation: bool = TACTICS.formation
    leash: bool = TACTICS.leash
    separation: bool = TACTICS.separation
    following: bool = TACTICS.following
    right_of_way: bool = TACTICS.right_of_way
    hook: bool = TACTICS.hook
    pinning: bool = TACTICS.pinning
    saturation: bool = TACTICS.saturation
    search: bool = TACTICS.search
    commitment: bool = TACTICS.commitment


class Doctrine(Measures, frozen=True, kw_only=True):
    """The figures of a platoon's tactics. Most are keywords of the batch function named.

    Attributes
    ----------
    threat_range, crossfire_span, probe_length, probe_angle : float
        See `plan_escape`.
    cover_rings, cover_angles, hidden_weight, distance_weight
        See `find_cover`. There may be up to 12 rings and 12 angles.
    hedgehog_gap, hedgehog_reach : float
        See `hedgehog`.
    shelter_time : float
        Seconds that a tank stays in cover or in the hedgehog.
    hull_offset : float
        See `hull_angle`.
    weakpoint_setback : float
        See `weakpoint`.
    off_nose : float
        How far round from a target's nose a gunner must be to aim at its weakpoint. For one
        that is flanking, 45° is enough.
    spacing, wedge_depth : float
        See `formation_slots`. By default the spacing is the formation's own, or 95 for a column
        of three.
    spacing_scale : float
        Multiplies that default, which is how `scaled` reaches it.
    stray_distance, formed_distance, waiting_speed : float
        See `leash_speed`.
    separation : float
        See `separate_destinations`.
    slow_at, match_at : float
        See `following_speed`.
    narrow_width, wait_distance, clear_distance : float
        See `right_of_way`.
    engaged_time : float
        Seconds after its last sight or sound that an enemy is still acted on.
    memory_time : float
        Seconds after which its last known position is forgotten.
    pin_range : float
        See `is_pinned`.
    standoff, flank_angle, slot_angle : float
        See `flank_crescent`.
    max_guns, overkill_penalty
        See `assign_targets`.
    """

    _table: ClassVar[str] = "doctrine"

    threat_range: float = DOCTRINE.threat_range
    crossfire_span: float = DOCTRINE.crossfire_span
    probe_length: float = DOCTRINE.probe_length
    probe_angle: float = DOCTRINE.probe_angle
    cover_rings: tuple[float, ...] = DOCTRINE.cover_rings
    cover_angles: tuple[float, ...] = DOCTRINE.cover_angles
    hidden_weight: float = DOCTRINE.hidden_weight
    distance_weight: float = DOCTRINE.distance_weight
    hedgehog_gap: float = DOCTRINE.hedgehog_gap
    hedgehog_reach: float = DOCTRINE.hedgehog_reach
    shelter_time: float = DOCTRINE.shelter_time
    hull_offset: float = DOCTRINE.hull_offset
    weakpoint_setback: float = DOCTRINE.weakpoint_setback
    off_nose: float = DOCTRINE.off_nose
    spacing: float | None = DOCTRINE.spacing
    spacing_scale: float = DOCTRINE.spacing_scale
    wedge_depth: float = DOCTRINE.wedge_depth
    stray_distance: float = DOCTRINE.stray_distance
    formed_distance: float = DOCTRINE.formed_distance
    waiting_speed: float = DOCTRINE.waiting_speed
    separation: float = DOCTRINE.separation
    slow_at: float = DOCTRINE.slow_at
    match_at: float = DOCTRINE.match_at
    narrow_width: float = DOCTRINE.narrow_width
    wait_distance: float = DOCTRINE.wait_distance
    clear_distance: float = DOCTRINE.clear_distance
    engaged_time: float = DOCTRINE.engaged_time
    memory_time: float = DOCTRINE.memory_time
    pin_range: float = DOCTRINE.pin_range
    standoff: float = DOCTRINE.standoff
    flank_angle: float = DOCTRINE.flank_angle
    slot_angle: float = DOCTRINE.slot_angle
    max_guns: int = DOCTRINE.max_guns
    overkill_penalty: float = DOCTRINE.overkill_penalty
