"""What designers' names and properties say about blocking."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from enfilade._world.readers import read_flags
from enfilade._world.shapes import Blocks

MAX_SETTING_LENGTH = 256
SOLID_NAME = re.compile(
    r"[\W\d_]*(collision|collider|collidable|obstacle|solid|wall|blocked|blocking)s?"
    r"[\W\d_]*+(layer|tiles|objects|shapes)?[\W\d_]*",
    re.IGNORECASE,
)
SOLID_PROPERTY = re.compile(r"(is|has|can)?[ _-]?(collision|collider?|collidable|solid)s?")
OPEN_PROPERTY = re.compile(r"(is|can)?[ _-]?(walk|walkable|passable|traversable)")
KIND_PROPERTIES = {"type", "kind", "class", "tag", "category", "terrain"}
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
COLLIDER_WORD = re.compile(
    r".*coll?i[ds].*|obstacles?|block(ed|ing|ers?)|impass[ai]ble|unwalkable|barriers?"
)
WALL_WORDS = {"wall", "walls", "solid", "solids"}
PADDING_WORDS = {"layer", "tiles", "objects", "shapes"}
# With one of these, a name speaks of a collider without being one, as "wall shadows" does.
HARMLESS_WORD = re.compile(
    r"(no[nt]?|un)(coll?i[ds].*)?|without|off|shadows?|decor?.*|overlays?|background|bg|back"
    r"|behind|above|over|triggers?|sensors?|debug|fake"
)
OPEN_WORDS = {"empty", "blank", "filler", "air", "nothing", "transparent", "walkable", "passable"}
# These name a filler in one game and solid ground or a pit in another.
GROUND_WORDS = {"void", "none", "open", "floor", "ground", "grass"}


@dataclass(frozen=True, slots=True, eq=False)
class Labels:
    """What a layer, an object, a tile or a collision shape is known by."""

    kind: str
    names: tuple[str, ...] = ()
    properties: Mapping[str, Any] = field(default_factory=dict)

    def settings(self) -> Iterator[tuple[str, str]]:
        """Each property that has a short, plain value, spelt as in a key of `blocks`."""
        for name, value in self.properties.items():
            if isinstance(value, str | int | float):
                text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
                if len(name) + len(text) <= MAX_SETTING_LENGTH:
                    yield name, fold(text)


class Hint(NamedTuple):
    """A label that looks like a collider's, though the default rules do not take it."""

    kind: str
    key: str
    is_strong: bool  # A "Stone Walls" layer may be only a picture, but "Edge Collisions" is not.


def fold(name: str) -> str:
    return "=".join(part.strip() for part in name.split("=")).casefold()


def words(name: str) -> list[str]:
    return [word.lower() for word in WORD.findall(name)]


def stated_flags(labels: Labels) -> Blocks | None:
    """What a `blocks`, `collides` or `solid` property says."""
    found = {key.lower(): value for key, value in labels.properties.items()}
    stated = found.get("blocks", "")
    if isinstance(stated, list) and all(isinstance(item, str | None) for item in stated):
        stated = "+".join(filter(None, stated))  # LDtk has no flags, only arrays of an enum.
    if stated != "":  # The editors leave a new property blank.
        return read_flags(stated)
    for key in ("collides", "solid"):
        value = found.get(key)
        if isinstance(value, bool | str) and (word := str(value).lower()) in ("true", "false"):
            return read_flags(word == "true")
    return None


def declared_solid(labels: Labels) -> bool | None:
    """What a property such as `collision` or `isSolid` says."""
    for name, value in labels.settings():
        if value in TRUTHS and SOLID_PROPERTY.fullmatch(fold(name)):
            return TRUTHS[value]
    return None


def mentions_collider(name: str) -> bool:
    parts = words(name)
    is_named = any(part in WALL_WORDS or COLLIDER_WORD.fullmatch(part) for part in parts)
    return is_named and not any(map(HARMLESS_WORD.fullmatch, parts))


def _strength(name: str) -> bool | None:
    """Whether a name is a strong hint, or None if it is no hint, as "wall torch" is none."""
    if not mentions_collider(name):
        return None
    parts = [part for part in words(name) if part not in PADDING_WORDS]
    if any(map(COLLIDER_WORD.fullmatch, parts)):
        return True
    return False if parts[-1] in WALL_WORDS else None


def _property_strength(name: str, value: str) -> bool | None:
    key = fold(name)
    if OPEN_PROPERTY.fullmatch(key):
        return True if TRUTHS.get(value) is False else None
    if SOLID_PROPERTY.fullmatch(key):  # Such as collision=full.
        return True if value not in ("", "none") and TRUTHS.get(value, True) else None
    if key in KIND_PROPERTIES:
        return _strength(value)
    if value == "true" or (TRUTHS.get(value) and len(words(name)) == 1):
        return _strength(" ".join(words(name)[:2]))  # That leaves out destroyOnCollision.
    return None


def collider_hints(labels: Labels) -> list[Hint]:
    found = [(labels.kind, name, _strength(name)) for name in labels.names]
    found += (
        (f"{labels.kind} with", f"{name}={value}", _property_strength(name, value))
        for name, value in labels.settings()
    )
    return [Hint(kind, key, is_strong) for kind, key, is_strong in found if is_strong is not None]


def open_key(labels: Labels, open_words: set[str]) -> str:
    """The name or property by which a tile looks like open ground, or an empty string."""
    for name in labels.names:
        if (parts := set(words(name)) - {"tile"}) and parts <= open_words:
            return name
    for name, value in labels.settings():
        if TRUTHS.get(value) and OPEN_PROPERTY.fullmatch(fold(name)):
            return f"{name}={value}"
    return ""
