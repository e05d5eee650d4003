"""Default figures for sight, escape and aim, which several signatures share with the crews.

Distances are in pixels, times in seconds and angles in radians.
"""

from enfilade import _core
from enfilade._settings import DOCTRINE, TANK

DEFAULTS = _core.defaults()  # Those that are no setting of a tank or a doctrine.

FOV = TANK.fov
SIGHT_RANGE = TANK.sight_range
HULL_FOV = TANK.hull_fov
HULL_SIGHT_RANGE = TANK.hull_range
HEARING_RANGE = TANK.hearing_range

HULL_LENGTH = TANK.length
HULL_WIDTH = TANK.width

THREAT_RANGE = DOCTRINE.threat_range
CROSSFIRE_SPAN = DOCTRINE.crossfire_span
PROBE_LENGTH = DOCTRINE.probe_length
PROBE_ANGLE = DOCTRINE.probe_angle

SHELL_SPEED = TANK.shell_speed
