"""Dogfights: scenes of ships and rocks, and their simulation."""

from enfilade._dogfight.components import ChaseAssist, FlightModel, MachineGun, Piloting
from enfilade._dogfight.scenario import Dogfight
from enfilade._dogfight.simulation import DogfightSimulation, Stick

__all__ = [
    "ChaseAssist",
    "Dogfight",
    "DogfightSimulation",
    "FlightModel",
    "MachineGun",
    "Piloting",
    "Stick",
]
