"""Which build is running."""

import platform
from importlib.metadata import version

import numpy as np

from enfilade import _core


def show_config() -> None:
    """Print the versions and the instruction set in use, for a bug report or a benchmark.

    The fastest build that the processor runs is chosen on import. Set ``ENFILADE_ISA=baseline``
    in the environment to force the baseline one. Every build gives the same bits.
    """
    instructions, lanes, compiler = _core.build_facts()
    print(f"enfilade  {version('enfilade')}")
    print(f"build     {_core.BUILD}: {instructions}, {lanes} × float64")
    print(f"runnable  {', '.join(_core.BUILDS)}")
    print(f"compiler  {compiler.strip()}")
    print(f"Python    {platform.python_version()} on {platform.system()} {platform.machine()}")
    print(f"NumPy     {np.__version__}")
