"""Set-up shared by the tests and the docstring examples."""

import os
import shlex
import subprocess
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import enfilade

NO_MAPS = "the public maps are not in ../shared/levels"

# These hold no examples, and looking for some would import them all under one name.
collect_ignore_glob = ["tests/*/conftest.py"]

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
        pytest.skip(NO_MAPS)
    return folder


@pytest.fixture(scope="session")
def compile_c(tmp_path_factory):
    """Compiles C sources, with any further arguments, and returns the output's path."""

    def run(*arguments):
        output = tmp_path_factory.mktemp("compiled") / "output"
        compiler = shlex.split(os.environ.get("CC", "cc"))
        flags = ["-std=c11", "-ffp-contract=off", "-o", output]
        subprocess.run([*compiler, *flags, *arguments], check=True)
        return str(output)

    return run


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so there a skip would hide something."""
    report = yield
    if report.skipped and os.environ.get("CI") and NO_MAPS not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"CI may skip only for want of the maps: {report.longrepr}"
    return report


pytest_make_collect_report = pytest_runtest_makereport  # A whole module can be skipped too.
