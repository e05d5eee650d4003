"""Writes the compiled core's type stub from the signatures that it reports: `make generate`."""

import subprocess
import sys
from pathlib import Path

from enfilade import _core

HEADER = """\
# Written by tools/write_stub.py from the tables in csrc/binding.
from typing import Any

from numpy.typing import ArrayLike, NDArray

from enfilade._results import Bools, Floats, Ints

BUILD: str
BUILDS: list[str]

"""


def stub() -> str:
    functions = [item for item in vars(_core).values() if isinstance(item, type(len))]
    return HEADER + "".join(sorted(f"def {function.__doc__}: ...\n" for function in functions))


if __name__ == "__main__":
    path = Path(__file__).parents[1] / "python" / "enfilade" / "_core.pyi"
    path.write_text(stub(), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "ruff", "format", "-q", path], check=True)
