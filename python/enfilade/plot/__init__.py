"""Pictures of levels and tactics, drawn with matplotlib.

Each function takes ``ax=``, by default pyplot's current axes, and returns it. Calls can come in any
order: each kind of thing has its own layer.
"""

from enfilade.plot._flight_tracks import flight_tracks
from enfilade.plot._style import TEAM_COLORS
from enfilade.plot._units import formation, path, units
from enfilade.plot._world import world

__all__ = [
    "TEAM_COLORS",
    "flight_tracks",
    "formation",
    "path",
    "units",
    "world",
]
