import shutil

import pytest
from level_files import MAPS, json_map

import enfilade as ef


@pytest.fixture
def load_text(tmp_path):
    def load_text(text, name="level.tmj", **options):
        (tmp_path / name).write_bytes(text.encode())
        return ef.load_level(tmp_path / name, **options)

    return load_text


@pytest.fixture
def load(load_text):
    """Loads a JSON map of the given layers."""

    def load(*layers, blocks=None, scale=1, **fields):
        return load_text(json_map(*layers, **fields), blocks=blocks, scale=scale)

    return load


@pytest.fixture
def maps(tmp_path):
    """A copy of the sample maps that a test may damage."""
    return shutil.copytree(MAPS, tmp_path / "maps")
