"""Prints what the package needs, as a requirements file."""

import argparse
import tomllib
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("extra", nargs="?", help="also what this extra needs")
parser.add_argument("--build", action="store_true", help="what building needs, instead")
parser.add_argument("--lowest", action="store_true", help="pin each to its lowest version")
options = parser.parse_args()

settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
project = settings["project"]
needs = settings["build-system"]["requires"] if options.build else project["dependencies"]
for need in needs + (project["optional-dependencies"][options.extra] if options.extra else []):
    print(need.replace(">=", "==", 1) if options.lowest else need)
