"""Each array of a saved replay is damaged in turn, and what loads is then used."""

from pathlib import Path

import numpy as np
import pytest
from tests.safety.test_damaged_pickles import damaged

import enfilade as ef

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("name", ["battle_v1.npz", "dogfight_v1.npz"])
def test_a_damaged_replay_is_refused_or_plays(name, tmp_path):
    random = np.random.default_rng(5)
    with np.load(STORED / name) as archive:
        arrays = dict(archive)
    played = 0
    for key, array in arrays.items():
        choices = list(damaged(array, random))  # To try them all would take ten times as long.
        np.savez(tmp_path / name, **arrays | {key: choices[random.integers(len(choices))]})
        try:
            replay = ef.Replay.load(tmp_path / name)
        except ValueError:
            continue
        assert replay.behavior.shape == (len(replay.times), len(replay.team))
        assert (replay.events["tick"] < len(replay.times)).all()
        replay.save_html(tmp_path / "player.html")
        played += 1
    assert 0 < played < len(arrays)
