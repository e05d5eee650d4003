"""The figures of a platoon: its machines, its crews and how they fight."""

from typing import Annotated

from enfilade import _defaults
from enfilade._battle.checked import (
    AMOUNT,
    SIGNED_ANGLE,
    Acute,
    Amount,
    Arc,
    Checked,
    Count,
    Flag,
    Positive,
    Several,
    Share,
)
from enfilade._tactics import command as _command
from enfilade._tactics import cover as _cover
from enfilade._tactics import formations as _formations
from enfilade._tactics import gunnery as _gunnery
from enfilade._tactics import hedgehog as _hedgehog
from enfilade._tactics import traffic as _traffic

MAX_COVER_STEPS = 12


class Tank(Checked, frozen=True, kw_only=True):
    """A type of tank. Distances are pixels, times seconds and angles radians.

    Attributes
    ----------
    length, width : float
        Of the hull. A tank drives as the circle round it: by default it needs a gap of 80.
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

    length: Positive = _defaults.HULL_LENGTH
    width: Positive = _defaults.HULL_WIDTH
    health: Positive = 100.0
    top_speed: Amount = 150.0
    reverse_speed: Amount = 75.0
    acceleration: Positive = 200.0
    turn_rate: Positive = 2.0
    turret_rate: Amount = 2.0
    front_armor: Amount = 80.0
    side_armor: Amount = 50.0
    rear_armor: Amount = 30.0
    armor_slope: Acute = 0.0
    ricochet_angle: Acute = _gunnery.RICOCHET_ANGLE
    engine_share: Share = _gunnery.ENGINE_SHARE
    engine_multiplier: Amount = 2.25
    damage: Amount = 20.0
    penetration: Positive = 140.0
    reload_time: Positive = 2.5
    shell_speed: Positive = _defaults.SHELL_SPEED
    gun_range: Amount = _defaults.SIGHT_RANGE
    fov: Arc = _defaults.FOV
    sight_range: Amount = _defaults.SIGHT_RANGE
    hull_fov: Arc = _defaults.HULL_FOV
    hull_range: Amount = _defaults.HULL_SIGHT_RANGE
    hearing_range: Amount = _defaults.HEARING_RANGE
    gunfire_range: Amount = 1500.0


class Skill(Checked, frozen=True):
    """How well a crew shoots. The defaults are a veteran's.

    ======= ==== ============= =========
    name    lead reaction_time aim_error
    ======= ==== ============= =========
    recruit 0    1.0           0.04
    veteran 0.65 0.5           0.025
    ace     1    0.25          0.012
    ======= ==== ============= =========

    Attributes
    ----------
    lead : float
        The share of a target's motion that it allows for, as in `lead_point`.
    reaction_time : float
        Seconds from choosing a target to being ready to fire, give or take 30%.
    aim_error : float
        The standard deviation of a shot's direction, in radians.
    """

    lead: Amount = 0.65
    reaction_time: Amount = 0.5
    aim_error: Acute = 0.025


SKILLS = {"recruit": Skill(0, 1.0, 0.04), "veteran": Skill(), "ace": Skill(1, 0.25, 0.012)}


class Tactics(Checked, frozen=True, kw_only=True):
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

    escape: Flag = True
    cover: Flag = True
    hedgehog: Flag = True
    lead: Flag = True
    weakpoint: Flag = True
    hull_angling: Flag = True
    hold_fire: Flag = True
    formation: Flag = True
    leash: Flag = True
    separation: Flag = True
    following: Flag = True
    right_of_way: Flag = True
    hook: Flag = True
    pinning: Flag = True
    saturation: Flag = True
    search: Flag = True
    commitment: Flag = True


class Doctrine(Checked, frozen=True, kw_only=True):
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
        How far round from a target's nose a gunner must be to aim at its weakpoint.
    spacing, wedge_depth : float
        See `formation_slots`. By default the spacing is the formation's own, or 95 for a column
        of three.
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

    threat_range: Amount = _defaults.THREAT_RANGE
    crossfire_span: Arc = _defaults.CROSSFIRE_SPAN
    probe_length: Amount = _defaults.PROBE_LENGTH
    probe_angle: Arc = _defaults.PROBE_ANGLE
    cover_rings: Annotated[tuple[float, ...], Several(AMOUNT, MAX_COVER_STEPS)] = _cover.COVER_RINGS
    cover_angles: Annotated[tuple[float, ...], Several(SIGNED_ANGLE, MAX_COVER_STEPS)] = (
        _cover.COVER_ANGLES
    )
    hidden_weight: Amount = _cover.HIDDEN_WEIGHT
    distance_weight: Amount = _cover.DISTANCE_WEIGHT
    hedgehog_gap: Positive = _hedgehog.HEDGEHOG_GAP
    hedgehog_reach: Amount = _hedgehog.HEDGEHOG_REACH
    shelter_time: Amount = 4.0
    hull_offset: Acute = _gunnery.HULL_OFFSET
    weakpoint_setback: Share = _gunnery.WEAKPOINT_SETBACK
    off_nose: Arc = _gunnery.OFF_NOSE
    spacing: Annotated[float | None, AMOUNT] = None
    wedge_depth: Amount = _formations.WEDGE_DEPTH
    stray_distance: Amount = _formations.STRAY_DISTANCE
    formed_distance: Amount = _formations.FORMED_DISTANCE
    waiting_speed: Amount = _formations.WAITING_SPEED
    separation: Amount = _traffic.SEPARATION
    slow_at: Amount = _traffic.SLOW_AT
    match_at: Amount = _traffic.MATCH_AT
    narrow_width: Amount = _traffic.NARROW_WIDTH
    wait_distance: Amount = _traffic.WAIT_DISTANCE
    clear_distance: Amount = _traffic.CLEAR_DISTANCE
    engaged_time: Amount = 4.0
    memory_time: Amount = 30.0
    pin_range: Amount = _command.PIN_RANGE
    standoff: Amount = _command.STANDOFF
    flank_angle: Arc = _command.FLANK_ANGLE
    slot_angle: Arc = _command.SLOT_ANGLE
    max_guns: Count = _command.MAX_GUNS
    overkill_penalty: Amount = 1e6  # More than any distance; JSON has no infinity.
