"""Combat AI for games: who sees whom, which way is out, where the cover is and where to aim."""
# ruff: noqa: F403

import importlib
import typing

from enfilade._angles import *
from enfilade._battle import *
from enfilade._command import *
from enfilade._config import *
from enfilade._cover import *
from enfilade._dogfight import *
from enfilade._escape import *
from enfilade._flight import *
from enfilade._formations import *
from enfilade._gunnery import *
from enfilade._levels import *
from enfilade._paths import *
from enfilade._perception import *
from enfilade._replay import *
from enfilade._shapes import *
from enfilade._simulation import *
from enfilade._sweep import *
from enfilade._village import *
from enfilade._world import *

if typing.TYPE_CHECKING:
    from enfilade import plot as plot
else:

    def __getattr__(name: str) -> object:
        if name == "plot":  # matplotlib is slow to import, so it waits until it is used.
            return importlib.import_module("enfilade.plot")
        raise AttributeError(f"module 'enfilade' has no attribute {name!r}")
