"""Classes of settings, whose defaults, ranges and dimensions are declared in the core's tables."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice
from math import inf, isnan, prod
from numbers import Real
from operator import length_hint
from types import SimpleNamespace
from typing import Any, ClassVar, Self

import msgspec
import numpy as np

from enfilade._state_layout import Field, layout_of


@cache
def _fields(table: str) -> dict[str, Field]:
    fields = layout_of("brain").fields
    return {name.partition(".")[2]: field for name, field in fields.items() if field.table == table}


def _default(field: Field) -> object:
    values = tuple(np.array(field.default, field.dtype).tolist())
    return values if field.shape else next(iter(values), None)


def _defaults(table: str) -> SimpleNamespace:
    return SimpleNamespace(**{name: _default(field) for name, field in _fields(table).items()})


GROUPS = ("tank", "skill", "tactics", "doctrine")
DEFAULT_SETTINGS = {group: _defaults(group) for group in GROUPS}
TANK, DOCTRINE = DEFAULT_SETTINGS["tank"], DEFAULT_SETTINGS["doctrine"]


def settings_after(version: int) -> dict[str, Field]:
    """The settings that a format of this version lacks, by names such as "tank.path_margin"."""
    fields = layout_of("brain").fields
    return {
        name: field for name, field in fields.items() if field.since > version and field.expected
    }


def old_value(field: Field) -> object:
    """What a file that lacks this setting means by that."""
    return (
        None if np.isnan(field.before) else np.full(field.shape, field.before, field.dtype).tolist()
    )


def read_number(value: object, name: str, low: float, high: float, expected: str) -> float:
    if not isinstance(value, Real) or isinstance(value, bool):
        raise TypeError(f"{name} must be a number, not {value!r:.80}")
    number: Any = value  # It is compared as it is, since a huge integer has no float.
    if not low <= number <= high:
        raise ValueError(f"{name} must be {expected}, not {value!s:.80}")
    try:
        return float(number)
    except OverflowError:
        return inf if number > 0 else -inf


def read_whole(value: object, name: str, low: float, high: float, expected: str) -> int:
    number = read_number(value, name, low, high, expected)
    if not number.is_integer():
        raise ValueError(f"{name} must be {expected}, not {value!s:.80}")
    return int(number)


def at_most(values: Iterable[Any], limit: int, refusal: str) -> list[Any]:
    """The values as a list. An endless or huge supply is refused without being read through."""
    with suppress(OverflowError):  # The length of range(2**64) does not fit in an index.
        if length_hint(values) <= limit and len(taken := list(islice(values, limit + 1))) <= limit:
            return taken
    raise ValueError(refusal)


def _read(value: object, name: str, field: Field) -> object:
    limits = field.low, field.high, field.expected
    if field.shape:
        [most] = field.shape
        if not isinstance(value, list | tuple | np.ndarray) or not 1 <= len(value) <= most:
            raise ValueError(f"{name} must be from 1 to {most} numbers, not {value!r:.80}")
        return tuple(read_number(each, f"each of {name}", *limits) for each in value)
    if field.dtype == bool:
        if not isinstance(value, bool | np.bool_):
            raise TypeError(f"{name} must be {field.expected}, not {value!r:.80}")
        return bool(value)
    if value is None and field.may_be_nan:
        return None
    return (read_whole if field.dtype.kind == "i" else read_number)(value, name, *limits)


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, repr_omit_defaults=True):
    """Its fields are those of one table of the core, and are checked as that table says."""

    _table: ClassVar[str]

    def __post_init__(self) -> None:
        fields = _fields(self._table)
        for name, default in zip(self.__struct_fields__, self.__struct_defaults__, strict=True):
            given = getattr(self, name)
            if given is not default:
                value = _read(given, name, fields[name])
                # The repr leaves out only the very object that is the default.
                msgspec.structs.force_setattr(self, name, default if value == default else value)

    @classmethod
    @lru_cache  # A game may read the same settings in every frame.
    def _from_core(cls, row: bytes) -> Self:
        values: dict[str, Any] = {}
        for name, field in _fields(cls._table).items():
            raw = np.frombuffer(row, field.dtype, prod(field.shape), field.offset)
            numbers = [item for item in raw.tolist() if not isnan(item)]
            values[name] = numbers if field.shape else next(iter(numbers), None)
        return cls(**values)

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed."""
        return type(self)(**msgspec.structs.asdict(self) | changes)


class Measures(Settings, frozen=True):
    """Settings of which some are lengths."""

    def scaled(self, factor: float) -> Self:
        """A copy in another unit of length: every length and speed is multiplied by `factor`.

        With the world, the tank and the doctrine all scaled by one power of two, a battle is the
        same bit for bit.

        Examples
        --------
        >>> tank = ef.Tank().scaled(0.1)
        >>> tank.length, tank.top_speed, tank.reload_time
        (6.4, 15.0, 2.5)
        """
        factor = read_number(factor, "factor", 1e-9, 1e9, "from 1e-9 to 1e9")
        changes = {}
        for name, field in _fields(self._table).items():
            value = getattr(self, name)
            if field.length_power and value is not None:
                scale = np.multiply if field.length_power > 0 else np.divide
                changes[name] = scale(value, factor).tolist()
        return self.replace(**changes)

    def _scales(self) -> dict[str, float]:
        """Each length that is not 0, as a multiple of its default."""
        return {
            name: getattr(self, name) / field.default[0]
            for name, field in _fields(self._table).items()
            if field.length_power > 0 and len(field.default) == 1 and getattr(self, name)
        }
