"""Set-up shared by the tests and the docstring examples."""

from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import enfilade

mpl.use("Agg")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _names_for_examples(doctest_namespace):
    doctest_namespace.update(ef=enfilade, np=np)


@pytest.fixture(scope="session")
def real_levels():
    """The folder of public maps, which belong to their authors and so are not in the project."""
    folder = Path(__file__).resolve().parents[1] / "shared" / "levels"
    if not folder.is_dir():
        pytest.skip("the public maps are not in ../shared/levels")
    return folder
