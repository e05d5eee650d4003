"""What behaviours and events mean, in the player's words."""

from typing import Literal, NamedTuple

from enfilade import _core
from enfilade._replay.archive import Header

Mood = Literal["still", "moving", "fighting", "evading", "gone"]


class Behavior(NamedTuple):
    title: str
    mood: Mood  # Its colour on the timeline.
    reason: str
    shows_cover: bool = False  # Its last search for cover stays on show.
    reason_after_giving_up: str = ""


class Event(NamedTuple):
    sentence: str  # With {unit}, {other}, {value} and {degrees}, which is the value as an angle.
    mark: Literal["", "notice", "blow", "loss"] = ""  # How it shows on the timeline.
    alone: str = ""  # The sentence when there is no other unit.


BEHAVIORS = {
    kind: {name: Behavior(*words) for name, words in _core.describe_behaviors(of_ships).items()}
    for kind, of_ships in (("battle", False), ("dogfight", True))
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
        "suspicious": Event("{unit} grows suspicious of {other}", "notice"),
        "gave_up": Event("{unit} gives up on {other}", "notice", "{unit} gives up the search"),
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
        "fired": Event(""),  # A machine gun would flood the log.
        "hit": Event("{unit} hits {other} for {value}", "blow"),
        "destroyed": Event(
            "{unit} is destroyed by {other}", "loss", "{unit} is destroyed by a rock"
        ),
        "collision": Event("{unit} collides with {other}", "blow", "{unit} strikes a rock"),
        "spotted": Event("{unit} spots {other}, {value} away", "notice"),
        "arrived": Event("{unit} reaches the objective", "notice"),
        "joined": Event("{unit} joins the fight", "notice"),
        "waypoint": Event("{unit} passes a waypoint", "notice"),
        "target_acquired": Event("{unit} locks on to {other}", "notice"),
        "target_lost": Event("{unit} loses {other}", "notice", "{unit} loses its target"),
    },
}


def describe_behavior(kind: str, name: str) -> Behavior:
    """An old replay may have a behaviour that crews no longer do."""
    return BEHAVIORS[kind].get(name) or Behavior(name, "still", "")


def ending(header: Header) -> str:
    endings = {"victory": f"Victory for {header.winner}", "draw": "A draw", "arrived": "Arrived"}
    return endings.get(header.outcome, "Time ran out" if header.outcome else "The recording ends")
