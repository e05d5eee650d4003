"""Dogfights: scenes of ships and rocks, their pilots, and their simulation."""

from enfilade._dogfight.brain import ShipBrain
from enfilade._dogfight.components import ChaseAssist, FlightModel, MachineGun, Piloting
from enfilade._dogfight.records import Rocks, Ships, Stick
from enfilade._dogfight.rules import ShipMotion, move_ship
from enfilade._dogfight.scenario import Dogfight
from enfilade._dogfight.simulation import DogfightSimulation

__all__ = [
    "ChaseAssist",
    "Dogfight",
    "DogfightSimulation",
    "FlightModel",
    "MachineGun",
    "Piloting",
    "Rocks",
    "ShipBrain",
    "ShipMotion",
    "Ships",
    "Stick",
    "move_ship",
]
