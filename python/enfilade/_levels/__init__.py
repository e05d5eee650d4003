"""Levels from Tiled, LDtk and Moving AI files."""

from enfilade._levels.level import Level, LevelObject
from enfilade._levels.load import load_level
from enfilade._levels.rules import parse_blocks as parse_blocks
from enfilade._levels.speeds import parse_speeds as parse_speeds

__all__ = ["Level", "LevelObject", "load_level"]
