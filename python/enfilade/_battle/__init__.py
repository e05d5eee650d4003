"""Tank battles."""

from enfilade._battle.brain import Brain
from enfilade._battle.records import Controls, Units
from enfilade._battle.scenario import Battle
from enfilade._battle.settings import Doctrine, Skill, Tactics, Tank
from enfilade._battle.simulation import BattleSimulation

__all__ = [
    "Battle",
    "BattleSimulation",
    "Brain",
    "Controls",
    "Doctrine",
    "Skill",
    "Tactics",
    "Tank",
    "Units",
]
