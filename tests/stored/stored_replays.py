"""What must hold for a stored replay of any kind."""

import json

import numpy as np
from numpy.testing import assert_array_equal

from enfilade._replay.schema import LATER_SETTINGS, SCHEMAS


def about(arrays):
    return json.loads(arrays["about"].tobytes())


def assert_has_every_array(replay, stored, again, attributes):
    """`stored` and `again` are its file and a fresh save of it, as NumPy reads them."""
    for name in ("position", "heading", "alive", "health", "goal", "target", *attributes):
        assert_array_equal(getattr(replay, name), stored[f"units.{name}"], strict=True)
    behaviors = np.array(about(stored)["header"]["behaviors"])
    assert_array_equal(replay.behavior, behaviors[stored["units.behavior"]])
    assert_has_the_schema(stored)
    for name in set(stored) - {"about"}:  # Shots, rocks, contacts and settings have no attribute.
        assert_array_equal(again[name], stored[name], strict=True)


def assert_has_the_schema(stored):
    """The schema names exactly the arrays that were written, but for the later settings."""
    columns = SCHEMAS[about(stored)["header"]["kind"], about(stored)["version"]]
    later = LATER_SETTINGS if about(stored)["version"] > 2 else ()
    assert set(stored) - set(later) == {"about", "events", *columns}
