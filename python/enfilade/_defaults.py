"""Default figures for sight, escape and aim, shared by signatures and settings classes.

Distances are in pixels, times in seconds and angles in radians.
"""

from math import radians

FOV = radians(120)
SIGHT_RANGE = 1300.0
HULL_FOV = radians(90)
HULL_SIGHT_RANGE = 500.0
HEARING_RANGE = 250.0

HULL_LENGTH = 64.0
HULL_WIDTH = 40.0

THREAT_RANGE = 750.0
CROSSFIRE_SPAN = radians(110)
PROBE_LENGTH = 200.0
PROBE_ANGLE = radians(25)

SHELL_SPEED = 500.0
