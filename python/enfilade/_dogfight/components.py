"""The parts of an entity, with their defaults and limits. A class's name is its key in a file."""

import re
from difflib import get_close_matches
from math import radians
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, field

from enfilade._battle.settings import Skill
from enfilade._defaults import DEFAULTS
from enfilade._directing import Directions
from enfilade._simulation import TICKS_PER_SECOND

FORMAT_VERSION = 3
HEALTH = 100.0
FIGHTER_HEALTH = 20.0
TOP_SPEED = 90.0
SHIP_RADIUS = 6.0
ROUTE_SPEED = 30.0
CAR_SPACING = 40.0
CRASH_DAMAGE = 0.5
MAX_BULLET_SECONDS = 60

Coordinate = Annotated[float, Meta(ge=-1e9, le=1e9)]
Size = Annotated[float, Meta(ge=0, le=1e9)]
Positive = Annotated[float, Meta(ge=1e-6, le=1e9)]
Share = Annotated[float, Meta(ge=0, le=1)]
Speed = Annotated[float, Meta(ge=0, le=1e18)]
Rate = Annotated[float, Meta(ge=0, le=1e4)]
Angle = Annotated[float, Meta(ge=0, le=3.1416)]
Point = tuple[Coordinate, Coordinate, Coordinate]
Health = Annotated[float, Meta(gt=0, le=1e30)]
Formation = Literal["wedge", "line", "column"]
FORMATIONS: tuple[Formation, ...] = ("wedge", "line", "column")  # In the core's order.


class Component(
    msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="camel"
):
    @classmethod
    def _key(cls) -> str:
        """Those from version 3 on start with $, since an older file may have a game's own."""
        return "$" * (cls in (Fighter, Squadron, Rock)) + cls.__name__

    def _fault(self) -> str | None:
        """Any error that involves several properties together."""
        return None


class Transform6DOF(Component, frozen=True, kw_only=True):
    x: Coordinate = 0.0
    y: Coordinate = 0.0
    z: Coordinate = 0.0
    qx: Coordinate = 0.0
    qy: Coordinate = 0.0
    qz: Coordinate = 0.0
    qw: Coordinate = 1.0

    def _fault(self) -> str | None:
        return None if self.qx or self.qy or self.qz or self.qw else "the quaternion is all zero"


class AiPilot(Component, frozen=True, kw_only=True):
    orbit_radius: Size = DEFAULTS.orbit_radius
    orbit_height: Coordinate = 0.0
    phase: Coordinate = field(default=0.0, name="orbitAngle")
    angular_velocity: Annotated[float, Meta(ge=-1e4, le=1e4)] = field(
        default=DEFAULTS.angular_velocity, name="angularVel"
    )
    target: Literal["player", "freighter"] = field(default="player", name="targetTag")
    breaking_off: bool = False
    circling_for: Size = 0.0


class FlightIntent(Component, frozen=True, kw_only=True):
    """Marks a ship that has controls for a pilot to write."""


class Hull(Component, frozen=True, kw_only=True):
    health: Health = HEALTH
    radius: Positive = SHIP_RADIUS


class Waypoints(Component, frozen=True, kw_only=True):
    points: tuple[Point, ...] = ()
    speed: Size = ROUTE_SPEED
    loop: bool = False
    arrival_radius: Size = 30.0
    next: Annotated[int, Meta(ge=0)] = 0

    def _fault(self) -> str | None:
        if not self.points:
            return "there must be at least one point"
        return "next is past the last point" if self.next > len(self.points) else None


class Trailer(Component, frozen=True, kw_only=True):
    follows: str
    spacing: Size = CAR_SPACING


class Fighter(Component, frozen=True, kw_only=True):
    team: str
    leader: str | None = None  # The first ship of its squadron, unless it is that.
    skill: Skill | str = "veteran"
    sensor_range: Size | None = None
    full_health: Health | None = None
    arrival: Size = 0.0


class Squadron(Component, frozen=True, kw_only=True):
    teamwork: bool = True
    formation: Formation = "wedge"
    objective: Point | None = None
    patrol: tuple[Point, ...] = ()
    target: str | None = None
    escort: str | None = None

    def _fault(self) -> str | None:
        given = sum(order is not None for order in (self.objective, self.target, self.escort))
        fault = "an order has only one of an objective, a patrol, a target and an escort"
        return fault if given + bool(self.patrol) > 1 else None


class Rock(Component, frozen=True, kw_only=True):
    velocity: Point = (0.0, 0.0, 0.0)
    turns: bool = True  # Otherwise it lies along the axes, whatever its quaternion.


class MachineGun(Component, frozen=True, kw_only=True):
    """A gun that fires along a ship's nose.

    Attributes
    ----------
    range : float
        How far a bullet flies. It may take at most 60 seconds.
    fire_rate : float
        Bullets a second, up to 30.
    bullet_speed, damage : float
    spread : float
        The standard deviation of the aim on each axis, in radians. Only this depends on the seed.
    """

    range: Size = 300.0
    fire_rate: Annotated[float, Meta(ge=1e-6, le=TICKS_PER_SECOND)] = 6.0
    bullet_speed: Positive = 600.0
    damage: Size = 1.0
    spread: Share = radians(1.5)

    def _fault(self) -> str | None:
        if self.range > MAX_BULLET_SECONDS * self.bullet_speed:
            return f"a bullet may take at most {MAX_BULLET_SECONDS} seconds to fly its range"
        return None


class FlightModel(Component, frozen=True, kw_only=True):
    """How a ship answers its controls. It goes where its nose points.

    Attributes
    ----------
    top_speed : float, optional
        At full throttle. By default 90. A pilot's default suits its orbit, and grows with its
        target's speed so that it keeps up.
    acceleration : float
        The most that the speed changes in a second, up or down.
    boost_factor : float
        Boost multiplies the speed and the acceleration by this.
    turn_rate, roll_rate : float
        Radians a second at full stick.
    level_rate : float
        How fast the wings roll back toward level when they are vertical.
    speed : float
        At the start.
    min_speed : float
        It flies at least this fast, whatever the throttle.
    yaw_rate : float, optional
        By default `turn_rate`, which is otherwise for pitch alone. A fighter with a weaker yaw
        banks to turn.
    """

    top_speed: Size | None = None
    acceleration: Size = 60.0
    boost_factor: Size = 2.0
    turn_rate: Rate = 1.5
    roll_rate: Rate = 2.0
    level_rate: Rate = 0.8
    speed: Speed = 0.0
    min_speed: Size = 0.0
    yaw_rate: Rate | None = None

    def _fault(self) -> str | None:
        top_speed = TOP_SPEED if self.top_speed is None else self.top_speed
        return "min_speed must be at most top_speed" if self.min_speed > top_speed else None


class ChaseAssist(Component, frozen=True, kw_only=True):
    """The player's chase assist. Its other attributes are the keywords of `chase_assist`.

    Attributes
    ----------
    target : str, optional
        The name of the ship that it starts engaged on.
    automatic : bool
        Engage the nearest enemy ahead whenever there is no target, and fire when a pilot would.
    match_speed : bool
        Use the target's speed in place of `cruise_speed`.
    """

    target: str | None = None
    automatic: bool = False
    match_speed: bool = True
    assist_angle: Angle = DEFAULTS.assist_angle
    lost_angle: Angle = DEFAULTS.lost_angle
    max_range: Size = DEFAULTS.chase_range
    step: Share = DEFAULTS.chase_step
    smooth: bool = False
    gain: Size = DEFAULTS.chase_gain
    cruise_speed: Size = DEFAULTS.cruise_speed
    follow_distance: Size = DEFAULTS.follow_distance
    weight: Positive = DEFAULTS.follow_weight
    min_speed: Size = 0.0
    max_speed: Size = DEFAULTS.max_chase_speed

    def _fault(self) -> str | None:
        if self.assist_angle > self.lost_angle:
            return "the assist angle must be at most the lost angle"
        if self.min_speed > self.max_speed:
            return "the minimum speed must be at most the maximum"
        return None


class Piloting(Component, frozen=True, kw_only=True):
    """The figures that a dogfight's pilots share. The others are keywords of `orbit_pilot`.

    Attributes
    ----------
    break_off, rejoin : float
        A pilot nearer than ``break_off * gun range`` makes for its orbit, until it is
        ``rejoin * min(gun range, orbit radius)`` away.
    circle_time : float
        It then flies its orbit for this many seconds before the next pass. With 0 it turns straight
        back in.
    orbit_speed : float
        By default a pilot cruises at this share of ``orbit radius * abs(angular velocity)``,
        relative to its target.
    min_top_speed : float
        The least default top speed, for an angular velocity near zero.
    """

    break_off: Share = 0.1
    rejoin: Share = 0.75
    circle_time: Size = 8.0
    orbit_speed: Size = 0.95
    min_top_speed: Size = 10.0
    look_ahead: Rate = DEFAULTS.look_ahead
    full_blend: Share = DEFAULTS.full_blend
    turn_gain: Size = DEFAULTS.turn_gain
    bank_gain: Size = DEFAULTS.bank_gain
    dodge_bank: Size = DEFAULTS.dodge_bank
    throttle: Annotated[float, Meta(ge=1e-6, le=1)] = DEFAULTS.throttle
    fire_angle: Angle = DEFAULTS.fire_angle
    min_range: Size = DEFAULTS.min_fire_range
    avoid_range: Size = DEFAULTS.avoid_range
    avoid_angle: Annotated[float, Meta(ge=0, le=1.5708)] = DEFAULTS.avoid_angle
    avoid_clearance: Size = DEFAULTS.avoid_clearance
    avoid_strength: Size = DEFAULTS.avoid_strength
    avoid_brake: Share = DEFAULTS.avoid_brake


class Settings(Component, frozen=True, kw_only=True):
    """What belongs to the whole scene."""

    version: int = FORMAT_VERSION
    time_limit: Annotated[float, Meta(gt=0, le=DEFAULTS.max_time_limit)] = DEFAULTS.time_limit
    lead: bool = False
    avoid_rocks: bool = True
    crash_damage: Size = CRASH_DAMAGE
    piloting: Piloting = Piloting()
    directions: Directions | None = None


COMPONENTS: dict[str, type[Component]] = {
    kind._key(): kind
    for kind in (
        Transform6DOF,
        AiPilot,
        FlightIntent,
        MachineGun,
        FlightModel,
        Hull,
        Waypoints,
        Trailer,
        ChaseAssist,
        Fighter,
        Squadron,
        Rock,
    )
}

ComponentT = TypeVar("ComponentT", bound=Component)


def suggestion(word: str, known: tuple[str, ...]) -> str:
    """A question to end a message with, if a known name is close."""
    by_lower_case = {name.lower(): name for name in known}
    close = get_close_matches(word[:80].lower(), by_lower_case, n=1, cutoff=0.7)
    return f" (did you mean {by_lower_case[close[0]]}?)" if close else ""


def _explain(error: msgspec.ValidationError, kind: type[Component], *, in_python: bool) -> str:
    problem, _, path = str(error).replace("`", "").partition(" - at $.")
    if path.startswith("piloting"):
        kind, path = Piloting, path.partition(".")[2]
    if unknown := re.fullmatch("Object contains unknown field (.*)", problem, re.DOTALL):
        known = kind.__struct_encode_fields__
        hint = suggestion(unknown[1], known) or f" (it has {', '.join(known) or 'none'})"
        return f"there is no property {unknown[1]!r:.80}{hint}"
    problem = problem[0].lower() + problem[1:200]
    if path == "targetTag":
        problem += "; expected 'player' or 'freighter'"
    elif path.endswith(("Angle", "spread")):
        problem += " (in radians)"
    if in_python and path in kind.__struct_encode_fields__:
        path = kind.__struct_fields__[kind.__struct_encode_fields__.index(path)]
    return f"{path}: {problem}" if path else problem


def read(properties: object, kind: type[ComponentT], *, in_python: bool = False) -> ComponentT:
    """A component from its properties as a file has them, checked."""
    try:
        component = msgspec.convert(properties, kind)
    except msgspec.ValidationError as error:
        raise ValueError(_explain(error, kind, in_python=in_python)) from None
    if fault := component._fault():
        raise ValueError(fault)
    return component


def _plain(value: object) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"expected a number, not {value!r:.80}")


def checked(component: object, kind: type[ComponentT]) -> ComponentT:
    """A component that was made in Python, held to the same limits as one in a file."""
    if not isinstance(component, kind):
        raise TypeError(f"expected a {kind.__name__}, not {component!r:.80}")
    return read(msgspec.to_builtins(component, enc_hook=_plain), kind, in_python=True)
