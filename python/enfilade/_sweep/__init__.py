"""Sweeps: every combination of some parameters, fought over many seeds."""

from enfilade._sweep.results import Sweep, Unfinished
from enfilade._sweep.running import sweep

__all__ = ["Sweep", "Unfinished", "sweep"]
