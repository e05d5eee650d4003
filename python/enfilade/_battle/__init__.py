"""Tank battles."""

from enfilade._battle.scenario import Battle
from enfilade._battle.settings import Doctrine, Skill, Tactics, Tank
from enfilade._battle.simulation import BattleSimulation, Controls

__all__ = ["Battle", "BattleSimulation", "Controls", "Doctrine", "Skill", "Tactics", "Tank"]
