"""Combat AI for games: who sees whom, which way is out, where the cover is and where to aim."""

import importlib as _importlib
import typing as _typing

from enfilade._angles import bearing, turn_toward, wrap_angle
from enfilade._battle.brain import Brain
from enfilade._battle.records import Controls, Units
from enfilade._battle.rules import Strike, StrikeKind, TankMotion, move_tank, shell_strike
from enfilade._battle.scenario import Battle
from enfilade._battle.settings import Doctrine, Skill, Tactics, Tank
from enfilade._battle.simulation import BattleSimulation
from enfilade._config import show_config
from enfilade._dogfight.brain import ShipBrain
from enfilade._dogfight.components import ChaseAssist, FlightModel, MachineGun, Piloting
from enfilade._dogfight.records import Rocks, Ships, Stick
from enfilade._dogfight.rules import ShipMotion, move_ship
from enfilade._dogfight.scenario import Dogfight
from enfilade._dogfight.simulation import DogfightSimulation
from enfilade._flight.chase import Chase, ChaseMode, chase_assist
from enfilade._flight.pilot import Pilot, orbit_pilot
from enfilade._levels.level import Level, LevelObject
from enfilade._levels.load import load_level
from enfilade._levels.village import village
from enfilade._replay.explanation import Explanation
from enfilade._replay.replay import Replay
from enfilade._simulation import Outcomes
from enfilade._sweep.results import Sweep, Unfinished
from enfilade._sweep.running import sweep
from enfilade._tactics.command import Assignment, assign_targets, flank_crescent, is_pinned
from enfilade._tactics.cover import (
    Cover,
    CoverReport,
    CoverVerdict,
    cover_candidates,
    explain_cover,
    find_cover,
)
from enfilade._tactics.escape import Escape, EscapeArc, escape_arc, plan_escape
from enfilade._tactics.firing_position import FiringPosition, find_firing_position
from enfilade._tactics.formations import Leash, formation_slots, leash_speed
from enfilade._tactics.gunnery import (
    Impact,
    Intercept,
    armor_impact,
    hull_angle,
    intercept,
    lead_point,
    weakpoint,
)
from enfilade._tactics.hedgehog import Stance, hedgehog
from enfilade._tactics.perception import Detection, detect, in_cone, in_cone_3d
from enfilade._tactics.traffic import (
    RightOfWay,
    following_speed,
    right_of_way,
    separate_destinations,
)
from enfilade._world.queries import Hit, Openings
from enfilade._world.shapes import Blocks, Hulls, Shapes, boxes, circles, polygon, walls
from enfilade._world.world import World

__all__ = [
    "Assignment",
    "Battle",
    "BattleSimulation",
    "Blocks",
    "Brain",
    "Chase",
    "ChaseAssist",
    "ChaseMode",
    "Controls",
    "Cover",
    "CoverReport",
    "CoverVerdict",
    "Detection",
    "Doctrine",
    "Dogfight",
    "DogfightSimulation",
    "Escape",
    "EscapeArc",
    "Explanation",
    "FiringPosition",
    "FlightModel",
    "Hit",
    "Hulls",
    "Impact",
    "Intercept",
    "Leash",
    "Level",
    "LevelObject",
    "MachineGun",
    "Openings",
    "Outcomes",
    "Pilot",
    "Piloting",
    "Replay",
    "RightOfWay",
    "Rocks",
    "Shapes",
    "ShipBrain",
    "ShipMotion",
    "Ships",
    "Skill",
    "Stance",
    "Stick",
    "Strike",
    "StrikeKind",
    "Sweep",
    "Tactics",
    "Tank",
    "TankMotion",
    "Unfinished",
    "Units",
    "World",
    "armor_impact",
    "assign_targets",
    "bearing",
    "boxes",
    "chase_assist",
    "circles",
    "cover_candidates",
    "detect",
    "escape_arc",
    "explain_cover",
    "find_cover",
    "find_firing_position",
    "flank_crescent",
    "following_speed",
    "formation_slots",
    "hedgehog",
    "hull_angle",
    "in_cone",
    "in_cone_3d",
    "intercept",
    "is_pinned",
    "lead_point",
    "leash_speed",
    "load_level",
    "move_ship",
    "move_tank",
    "orbit_pilot",
    "plan_escape",
    "polygon",
    "right_of_way",
    "separate_destinations",
    "shell_strike",
    "show_config",
    "sweep",
    "turn_toward",
    "village",
    "walls",
    "weakpoint",
    "wrap_angle",
]

if _typing.TYPE_CHECKING:
    from enfilade import plot as plot
else:

    def __getattr__(name: str) -> object:
        if name == "plot":  # matplotlib is slow to import, so it waits until it is used.
            return _importlib.import_module("enfilade.plot")
        raise AttributeError(f"module 'enfilade' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), "plot"})
