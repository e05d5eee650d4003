"""Prints what the package needs with one extra, as a requirements file."""

import sys
import tomllib
from pathlib import Path

settings = (Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8")
project = tomllib.loads(settings)["project"]
print(*project["dependencies"], *project["optional-dependencies"][sys.argv[1]], sep="\n")
