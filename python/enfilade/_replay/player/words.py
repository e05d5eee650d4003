"""What behaviours and events mean, in the player's words."""

from typing import Literal, NamedTuple

from enfilade._replay.archive import Header


class Behavior(NamedTuple):
    title: str
    mood: Literal["still", "moving", "fighting", "evading", "gone"]  # Its colour on the timeline.
    reason: str


class Event(NamedTuple):
    sentence: str  # With {unit}, {other}, {value} and {degrees}, which is the value as an angle.
    mark: Literal["", "notice", "blow", "loss"] = ""  # How it shows on the timeline.
    alone: str = ""  # The sentence when there is no other unit.


_MANUAL = Behavior("Under manual control", "moving", "The caller has its controls.")
_DESTROYED = Behavior("Destroyed", "gone", "It has no health left.")

BEHAVIORS = {
    "battle": {
        "hold": Behavior("Holding", "still", "It has nowhere to go, so it stands and watches."),
        "advance": Behavior("Advancing", "moving", "It leads the way to where it was sent."),
        "patrol": Behavior("Patrolling", "moving", "It leads the way to the patrol's next point."),
        "follow": Behavior("Following", "moving", "It keeps its place behind its leader."),
        "queue": Behavior("Queueing", "still", "It waits for teammates to go by first."),
        "make_way": Behavior("Making way", "moving", "It drives off a teammate's road."),
        "attack": Behavior("Attacking", "fighting", "Its platoon knows of an enemy to go after."),
        "pinned": Behavior(
            "Pinned", "fighting", "An enemy is close and in view, so it stands and trades fire."
        ),
        "hook": Behavior(
            "Hooking", "fighting", "Alpha is pinned, so Bravo drives round the enemy's side."
        ),
        "flank": Behavior(
            "On the flank", "fighting", "It has reached its slot, and fires at the enemy's side."
        ),
        "dodge": Behavior(
            "Dodging", "fighting", "It keeps moving, ready to step off the line of a shell."
        ),
        "peek": Behavior("Peeking", "fighting", "It reloads behind cover, and comes out to fire."),
        "retreat": Behavior(
            "Falling back", "evading", "It is badly hurt, so it fights from behind its friends."
        ),
        "search": Behavior("Searching", "moving", "It has lost the enemy, and looks nearby."),
        "escape": Behavior(
            "Escaping", "evading", "It is in a crossfire, and makes for the widest open gap."
        ),
        "cover": Behavior(
            "Taking cover",
            "evading",
            "This spot hides it from the most guns for the least driving.",
        ),
        "hedgehog": Behavior(
            "Hedgehog", "evading", "With no way out or no cover, it guards its rear and fires back."
        ),
        "manual": _MANUAL,
        "destroyed": _DESTROYED,
        "absent": Behavior("Absent", "gone", "It has yet to arrive, or has left the field."),
    },
    "dogfight": {
        "idle": Behavior("Idle", "still", "It has no route to fly and nothing to hunt."),
        "waypoints": Behavior("On its route", "moving", "It flies to its next waypoint."),
        "trail": Behavior("Trailing", "moving", "It follows the ship ahead of it."),
        "chase": Behavior("Chasing", "fighting", "Chase assist keeps it behind its target."),
        "orbit": Behavior(
            "Orbiting", "moving", "It circles its target until that is in range and a pass is due."
        ),
        "attack": Behavior(
            "Attacking", "fighting", "A pass is due and its target is in range, so it turns in."
        ),
        "break_off": Behavior(
            "Breaking off", "evading", "It came too close, and makes for its orbit."
        ),
        "dodge": Behavior("Dodging", "evading", "A rock is ahead, so it slows and turns away."),
        "manual": _MANUAL,
        "destroyed": _DESTROYED,
    },
}

EVENTS = {
    "battle": {
        "spotted": Event("{unit} spots {other}, {value} away", "notice"),
        "heard": Event(
            "{unit} hears {other}, about {value} away", "notice", "{unit} suspects an enemy"
        ),
        "crossfire": Event("{unit} is in a crossfire of {degrees}", "notice"),
        "pinned": Event("{unit} is pinned by {other}", "notice", "{unit} is pinned"),
        "hook": Event("{unit} sets off round the flank", "notice"),
        "new_leader": Event(
            "{unit} takes the lead from {other}", "notice", "{unit} takes the lead"
        ),
        "arrived": Event("{unit} reaches the objective", "notice"),
        "unreachable": Event("{unit} has no way to where it was sent", "notice"),
        "joined": Event("{unit} joins the fight", "notice"),
        "impact": Event(""),
        "demolished": Event("{unit} demolishes obstacle {value}", "notice"),
        "fired": Event("{unit} fires at {other}", alone="{unit} fires"),
        "held_fire": Event("{unit} holds fire: {other} is in the way"),
        "ricochet": Event("{unit}'s shell glances off {other}", "notice"),
        "stopped": Event("{unit}'s shell fails to pierce {other}", "notice"),
        "hit": Event("{unit} hits {other} for {value}", "blow"),
        "engine_hit": Event("{unit} hits {other} in the engine for {value}", "blow"),
        "destroyed": Event("{unit} is destroyed by {other}", "loss", "{unit} is destroyed"),
    },
    "dogfight": {
        "fired": Event(""),  # A machine gun would drown all else.
        "hit": Event("{unit} hits {other} for {value}", "blow"),
        "destroyed": Event(
            "{unit} is destroyed by {other}", "loss", "{unit} is destroyed by a rock"
        ),
        "collision": Event("{unit} strikes a rock", "blow"),
        "waypoint": Event("{unit} passes a waypoint", "notice"),
        "target_acquired": Event("{unit} locks on to {other}", "notice"),
        "target_lost": Event("{unit} loses {other}", "notice", "{unit} loses its target"),
    },
}


def ending(header: Header) -> str:
    endings = {"victory": f"Victory for {header.winner}", "draw": "A draw", "arrived": "Arrived"}
    return endings.get(header.outcome, "Time ran out" if header.outcome else "The recording ends")
