"""Pictures of levels and tactics, drawn with matplotlib.

Each function takes ``ax=``, by default pyplot's current axes, and returns it. Calls can come in any
order: each kind of thing has its own layer.
"""

from enfilade._drawing.units import formation, path, units
from enfilade._palette import TEAM_COLORS
from enfilade.plot._tactics import aim_points, candidates, escape_arcs
from enfilade.plot._tracks import battle_tracks, dogfight_tracks
from enfilade.plot._world import cones, exposure, world

__all__ = [
    "TEAM_COLORS",
    "aim_points",
    "battle_tracks",
    "candidates",
    "cones",
    "dogfight_tracks",
    "escape_arcs",
    "exposure",
    "formation",
    "path",
    "units",
    "world",
]
