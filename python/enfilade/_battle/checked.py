"""Settings that check their own figures, whether they are made in Python or read from a file."""

from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import Annotated, Any, TypeAlias, get_type_hints

import msgspec
import numpy as np


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    expected: str
    kind: type[float] | type[int] = float

    def read(self, value: object, name: str) -> float:
        if not isinstance(value, Real) or isinstance(value, bool):
            raise TypeError(f"{name} must be a number, not {value!r:.80}")
        number: Any = value  # Compared as it is, since a huge integer has no float.
        if not self.low <= number <= self.high or self.kind(number) != float(number):
            raise ValueError(f"{name} must be {self.expected}, not {value!s:.80}")
        return self.kind(number)


@dataclass(frozen=True)
class Several:
    each: Range
    most: int

    def read(self, values: object, name: str) -> tuple[float, ...]:
        if not isinstance(values, list | tuple | np.ndarray) or not 1 <= len(values) <= self.most:
            raise ValueError(f"{name} must be from 1 to {self.most} numbers, not {values!r:.80}")
        return tuple(self.each.read(value, f"each of {name}") for value in values)


class _Flag:
    def read(self, value: object, name: str) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise TypeError(f"{name} must be True or False, not {value!r:.80}")
        return bool(value)


_RADIANS = "in radians (convert degrees with math.radians)"
AMOUNT = Range(0, 1e6, "from 0 to 1e6")
SIGNED_ANGLE = Range(-6.2832, 6.2832, f"within ±2π, {_RADIANS}")

Amount: TypeAlias = Annotated[float, AMOUNT]
Positive: TypeAlias = Annotated[float, Range(1e-3, 1e6, "from 0.001 to 1e6")]
Share: TypeAlias = Annotated[float, Range(0, 1, "from 0 to 1")]
Count: TypeAlias = Annotated[int, Range(1, 1e6, "a whole number from 1 to 1e6", int)]
Arc: TypeAlias = Annotated[float, Range(0, 6.2832, f"from 0 to 2π, {_RADIANS}")]
Acute: TypeAlias = Annotated[float, Range(0, 1.5708, f"from 0 to π/2, {_RADIANS}")]
Flag: TypeAlias = Annotated[bool, _Flag()]


@cache
def _checks(settings: type) -> dict[str, Range | Several | _Flag]:
    hints = get_type_hints(settings, include_extras=True)
    return {name: hint.__metadata__[0] for name, hint in hints.items() if name[0] != "_"}


class Checked(msgspec.Struct, frozen=True, forbid_unknown_fields=True, repr_omit_defaults=True):
    """Every field is annotated with its check. One whose default is None may be None."""

    def __post_init__(self) -> None:
        checks = _checks(type(self))
        for field in msgspec.structs.fields(self):
            value = getattr(self, field.name)
            if value is not None or field.default is not None:
                value = checks[field.name].read(value, field.name)
                # The repr leaves out only the very object that is the default.
                kept = field.default if value == field.default else value
                msgspec.structs.force_setattr(self, field.name, kept)
