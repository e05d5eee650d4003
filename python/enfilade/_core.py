"""The compiled core: the best build that this processor runs, or the one ENFILADE_ISA names."""

import importlib.util
import os
from types import ModuleType


def _runnable_builds() -> list[str]:
    """The builds that this processor runs, from the slowest to the fastest."""
    baseline = importlib.import_module("enfilade._baseline")
    candidates = ["portable", "baseline", *(["avx2"] if baseline.has_avx2() else [])]
    return [name for name in candidates if importlib.util.find_spec(f"enfilade._{name}")]


def _load(name: str) -> ModuleType:
    if name not in BUILDS:
        raise ImportError(f"ENFILADE_ISA is {name!r}, but the builds that run here are {BUILDS}")
    return importlib.import_module(f"enfilade._{name}")


BUILDS = _runnable_builds()
BUILD = os.environ.get("ENFILADE_ISA", "").strip().lower() or BUILDS[-1]
globals().update({name: item for name, item in vars(_load(BUILD)).items() if name[0] != "_"})
