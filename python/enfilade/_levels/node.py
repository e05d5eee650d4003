"""Checked access to a parsed Tiled file."""

import reprlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from enfilade._levels.limits import MAX_NAME_LENGTH, MAX_NESTING, check_limit
from enfilade._world.shapes import MAX_COORDINATE

BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True, slots=True)
class Node:
    """An object of Tiled's JSON format. Numbers may be text, since XML is read into this too.

    A getter with no default refuses a missing field.
    """

    fields: Mapping[str, Any]

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def get(self, key: str, default: object = None) -> Any:
        value = self.fields.get(key)
        if value is None and default is None:
            raise ValueError(f"{key!r} is missing")
        return default if value is None else value

    def refusal(self, key: str, expected: str) -> ValueError:
        return ValueError(f"{key!r} must be {expected}, not {reprlib.repr(self.fields.get(key))}")

    def text(self, key: str, default: str | None = None) -> str:
        value = self.get(key, default)
        if not isinstance(value, str) or len(value) > MAX_NAME_LENGTH:
            raise self.refusal(key, f"text of at most {MAX_NAME_LENGTH:,} characters")
        return value

    def choice(self, key: str, options: Collection[str], default: str | None = None) -> str:
        value = self.text(key, default).strip().lower()
        if value not in options:
            raise self.refusal(key, " or ".join(filter(None, options)))
        return value

    def flag(self, key: str) -> bool:
        value = self.get(key, False)
        word = str(value).strip().lower() if isinstance(value, str | int) else ""
        if word not in BOOLEANS:
            raise self.refusal(key, "true or false")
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
        with suppress(TypeError, ValueError, OverflowError):
            if not isinstance(value, bool) and least <= (number := float(value)) <= most:
                return number
        raise self.refusal(key, f"a number from {least:,.0f} to {most:,.0f}")

    def integer(self, key: str, default: int | None = None, *, least: float = 0) -> int:
        number = self.number(key, default, least=least, most=2**32 - 1)
        if not number.is_integer():
            raise self.refusal(key, "a whole number")
        return int(number)

    def child(self, key: str) -> "Node":
        """Empty if it is missing."""
        value = self.get(key, {})
        if not isinstance(value, dict):
            raise self.refusal(key, "an object")
        return Node(value)

    def children(self, key: str) -> list["Node"]:
        values = self.get(key, [])
        if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
            raise self.refusal(key, "a list of objects")
        return [Node(value) for value in values]

    def class_name(self) -> str:
        """Of an object or a tile: Tiled 1.9 wrote "class", and other versions write "type"."""
        return self.text("type", "") or self.text("class", "")

    def properties(self, key: str = "properties", depth: int = 0) -> dict[str, Any]:
        """Custom properties as Python values."""
        if isinstance(members := self.fields.get(key), dict):  # A class, or a file before 1.2.
            return members
        return {item.text("name"): item._value(depth) for item in self.children(key)}

    def _value(self, depth: int) -> object:
        check_limit(depth, MAX_NESTING, "levels of nested properties")
        kind, value = self.text("type", "string"), self.get("value", "")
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
