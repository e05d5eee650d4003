"""The defaults that are no setting of a tank or a doctrine. The C library has the same ones."""

from types import SimpleNamespace

from enfilade import _core

DEFAULTS = SimpleNamespace(**_core.defaults())
