"""A learning arena: thousands of tank fights in one call, with the standard interfaces."""

from importlib.util import find_spec as _find_spec

from enfilade.rl._arena import Arena, Step
from enfilade.rl._interfaces import parallel_env, sb3_env
from enfilade.rl._interfaces import register_with_gymnasium as _register

__all__ = ["Arena", "Step", "parallel_env", "sb3_env"]

if _find_spec("gymnasium"):
    _register()
