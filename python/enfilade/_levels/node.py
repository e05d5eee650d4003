"""Checked access to a parsed level file."""

import math
import reprlib
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from enfilade._levels.limits import MAX_NAME_LENGTH, MAX_NESTING, check_limit
from enfilade._world.shapes import MAX_COORDINATE

BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


def lower_keys(fields: dict[str, Any]) -> dict[str, Any]:
    """A file that was edited by hand may have `Width` for `width`."""
    if "".join(fields).islower():
        return fields
    lowered = {key.lower(): value for key, value in fields.items()}
    if len(lowered) < len(fields):
        ((key, _),) = Counter(map(str.lower, fields)).most_common(1)
        raise ValueError(f"{key!r:.80} is given twice, in different letter cases")
    return lowered


class Node:
    """A JSON object, with keys in any letter case. Numbers may be text, since XML is read into one.

    A getter with no default refuses a missing field.
    """

    __slots__ = ("fields",)

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = lower_keys(fields)

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key.lower()) is not None

    def get(self, key: str, default: object = None) -> Any:
        value = self.fields.get(key.lower())
        if value is None and default is None:
            raise ValueError(f"{key!r} is missing")
        return default if value is None else value

    def invalid(self, key: str, expected: str) -> ValueError:
        found = reprlib.repr(self.fields.get(key.lower()))
        return ValueError(f"{key!r} must be {expected}, not {found}")

    def text(self, key: str, default: str | None = None) -> str:
        value = self.get(key, default)
        if not isinstance(value, str) or len(value) > MAX_NAME_LENGTH:
            raise self.invalid(key, f"text of at most {MAX_NAME_LENGTH:,} characters")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        """Empty if it is missing."""
        values = self.get(key, [])
        if not isinstance(values, list):
            raise self.invalid(key, "a list of names")
        return tuple(Node({key: value}).text(key) for value in values)

    def choice(self, key: str, options: Collection[str], default: str | None = None) -> str:
        value = self.text(key, default).strip().lower()
        if value not in options:
            raise self.invalid(key, " or ".join(filter(None, options)))
        return value

    def flag(self, key: str) -> bool:
        value = self.get(key, False)
        word = str(value).strip().lower() if isinstance(value, str | int) else ""
        if word not in BOOLEANS:
            raise self.invalid(key, "true or false")
        return BOOLEANS[word]

    def number(
        self,
        key: str,
        default: float | None = None,
        *,
        least: float = -MAX_COORDINATE,
        most: float = MAX_COORDINATE,
    ) -> float:
        value = self.get(key, default)
        try:
            number = math.nan if isinstance(value, bool) else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if least <= number <= most:
            return number
        raise self.invalid(key, f"a number from {least:,.0f} to {most:,.0f}")

    def integer(self, key: str, default: int | None = None, *, least: float = 0) -> int:
        number = self.number(key, default, least=least, most=2**32 - 1)
        if not number.is_integer():
            raise self.invalid(key, "a whole number")
        return int(number)

    def child(self, key: str) -> "Node":
        """Empty if it is missing."""
        value = self.get(key, {})
        if not isinstance(value, dict):
            raise self.invalid(key, "an object")
        return Node(value)

    def children(self, key: str) -> list["Node"]:
        values = self.get(key, [])
        if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
            raise self.invalid(key, "a list of objects")
        return [Node(value) for value in values]

    def pair(self, key: str, default: tuple[float, float] | None = None) -> tuple[float, float]:
        values = self.get(key, default)
        if isinstance(values, list | tuple) and len(values) == 2:
            x, y = values
            if {type(x), type(y)} <= {int, float} and all(abs(v) <= MAX_COORDINATE for v in values):
                return float(x), float(y)
        raise self.invalid(key, "two numbers within ±1e9")

    def class_name(self) -> str:
        """Of an object or a tile: Tiled 1.9 wrote "class", and other versions write "type"."""
        return self.text("type", "") or self.text("class", "")

    def properties(self, key: str = "properties", depth: int = 0) -> dict[str, Any]:
        """Custom properties as Python values."""
        if isinstance(members := self.fields.get(key), dict):  # A class, or a file before 1.2.
            return {name: _member(value, depth + 1) for name, value in members.items()}
        return {item.text("name"): item._value(depth) for item in self.children(key)}

    def _value(self, depth: int) -> object:
        check_limit(depth, MAX_NESTING, "levels of nested properties")
        kind, value = self.text("type", "string").lower(), self.get("value", "")
        if kind == "class":
            return self.properties("value", depth + 1)
        if kind == "list":
            return [item._value(depth + 1) for item in self.children("value")]
        if kind == "bool":
            return self.flag("value")
        if kind not in ("int", "object", "float"):
            return value
        if isinstance(value, str | int | float):
            with suppress(ValueError):
                return (float if kind == "float" else int)(str(value or 0))
        raise ValueError(f"property {self.text('name', '')!r} is no {kind}: {reprlib.repr(value)}")


def _member(value: object, depth: int) -> object:
    """JSON gives the members of a class as bare values, but types each item of a list."""
    if isinstance(value, dict | list):
        check_limit(depth, MAX_NESTING, "levels of nested properties")
    if isinstance(value, dict):
        return {name: _member(item, depth + 1) for name, item in value.items()}
    if isinstance(value, list) and all(isinstance(v, dict) and "value" in v for v in value):
        return [Node(item)._value(depth + 1) for item in value]
    return value
