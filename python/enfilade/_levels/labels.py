"""What designers' names and properties say about blocking."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from enfilade._world.shapes import Blocks, read_flags

MAX_SETTING_LENGTH = 256
COLLIDERS, VALUES = "collision shapes", "IntGrid values"  # Kinds of label that rules tell apart.
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
ANSWERS = TRUTHS | {"full": True, "solid": True, "all": True, "none": False}

# Each of these matches the whole name of a property.
PLAIN_PROPERTY = re.compile(r"collides|solid")
SOLID_PROPERTY = re.compile(r"(is|has|can|ge)?[ _-]?(collision|collider?|collidable|solid)s?")
WALL_PROPERTY = re.compile(r"(is)?[ _-]?(wall|obstacle|blocked|blocking|impass[ai]ble|unwalkable)")
WALKABLE_PROPERTY = re.compile(r"(is|can)?[ _-]?(walk|walkable|passable|traversable)")
SENSOR_PROPERTY = re.compile(r"(is)?[ _-]?sensor|is[ _-]?trigger")
KIND_PROPERTIES = {"type", "kind", "class", "tag", "category", "terrain"}

# Each of these matches one word of a name.
WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+")
PADDING_WORD = re.compile(r"layer|tiles?|objects|shapes|points?|start")
COLLIDER_WORD = re.compile(
    r".*(colli[ds]|coli(d|ss?[ia])).*|(obstacle|block(ed|ing|er)).*|impass[ai]ble|unwalkable"
    r"|barriers?"
)
WALL_WORD = re.compile(r"(wall|solid)s?(layer|tiles|objects|shapes)?")
NEGATING_WORD = re.compile(r"(no[nt]?|un)(coll?i[ds].*)?|without|off")
# A name with one of these mentions a collider without being one, as "wall shadows" does.
QUALIFYING_WORD = re.compile(
    r"shadows?|decor?.*|overlays?|background|bg|back|behind|above|over|debug|fake|camera"
)
SENSOR_WORD = re.compile(r"(sensor|trigger)s?")
ACTOR_WORD = re.compile(
    r"(actor|character|player|hero|npc|enem(y|ie)|monster|mob|zombie|boss|spawn(er|point)?"
    r"|checkpoint|waypoint|pickup|powerup|collect[ai]ble|coin|gem|key|potion|health|ammo|weapon"
    r"|(shot)?gun)s?|item"
)
SCENERY_WORD = re.compile(
    r"(tree|bush|rock|stone|boulder|crate|box|barrel|chest|block|platform|fence|door|gate|pillar"
    r"|column|statue|table|house|building|shop|base|tower|prop)(e?s)?"
)
EMPTY_WORD = re.compile(r"empty|blank|filler|air|nothing|transparent|walkable|passable")
# These name a filler in one game and solid ground or a pit in another.
GROUND_WORD = re.compile(r"void|none|open|floor|ground|grass")


class EnumNumber(int):
    """A value of a Tiled enum that is saved as a number."""

    text = ""  # What the editor shows. Empty if the map's project does not say.


@dataclass(frozen=True, slots=True, eq=False)
class Labels:
    """The names and properties of a layer, an object, a tile or a collision shape."""

    kind: str
    names: tuple[str, ...] = ()
    properties: Mapping[str, Any] = field(default_factory=dict)

    def settings(self) -> Iterator[tuple[str, str]]:
        """Each property that has a short, plain value, spelt as in a key of `blocks`.

        An enum comes twice: as its number, and then as its text.
        """
        for name, value in self.properties.items():
            if isinstance(value, str | int | float):
                text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
                shown = value.text if isinstance(value, EnumNumber) else ""
                for spelling in (text, shown) if shown else (text,):
                    if len(name) + len(spelling) <= MAX_SETTING_LENGTH:
                        yield name, fold(spelling)

    def property(self, name: str) -> Any:
        """A property's value, in any letter case. A missing one is empty, like a blank one."""
        return next((value for key, value in self.properties.items() if fold(key) == name), "")


def fold(name: str) -> str:
    return "=".join(part.strip() for part in name.split("=")).casefold()


def words(name: str) -> list[str]:
    return [word for word in map(str.lower, WORD.findall(name)) if not PADDING_WORD.fullmatch(word)]


@lru_cache(maxsize=4096)
def has_word(name: str, *patterns: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(word) for word in words(name) for pattern in patterns)


@lru_cache(maxsize=4096)
def has_only(name: str, *patterns: re.Pattern[str]) -> bool:
    return bool(parts := words(name)) and all(has_word(word, *patterns) for word in parts)


def read_blocks_property(value: object) -> Blocks | None:
    """None if it is blank, or if the game gives it a meaning of its own."""
    if isinstance(value, EnumNumber):
        value = value.text
    elif isinstance(value, list) and all(isinstance(item, str | None) for item in value):
        value = "+".join(filter(None, value))  # LDtk has no flags, only arrays of an enum.
    with suppress(ValueError):
        return read_flags(TRUTHS.get(fold(value), value) if isinstance(value, str) else value)
    return None


@lru_cache(maxsize=4096)
def _is_solid_name(name: str, *, of_layer: bool) -> bool | None:
    """True for a collider, False for an actor, a pickup or a sensor, and None for the rest."""
    if has_word(name, SENSOR_WORD):
        return False
    if has_word(name, COLLIDER_WORD) and not has_word(name, QUALIFYING_WORD):
        return not has_word(name, NEGATING_WORD)
    if has_only(name, WALL_WORD):
        return True
    # The last word says what an object is, but "Below Player" is a layer of scenery.
    subject = name if of_layer else "".join(words(name)[-1:])
    return False if has_only(subject, ACTOR_WORD) else None


class Verdict(NamedTuple):
    """What labels say about blocking. The first field that is set decides.

    In ``inner | outer``, the inner value of each field wins.
    """

    given: Blocks | None = None  # By the caller.
    stated: Blocks | None = None  # By a `blocks`, `collides` or `solid` property.
    declared_solid: bool | None = None  # By any property of that meaning.
    named_solid: bool | None = None
    implied: Blocks = Blocks.NONE  # By a collision shape, or by walkable=false.
    is_exception: bool = False  # It is open though its layer is solid, as a spawn among walls is.

    def __or__(self, outer: "Verdict") -> "Verdict":
        if self.declared_solid is False or (self.is_exception and outer.declared_solid):
            outer = Verdict(outer.given)
        elif self.is_exception:
            outer = Verdict(outer.given, outer.stated)
        return Verdict(
            outer.given if self.given is None else self.given,
            outer.stated if self.stated is None else self.stated,
            outer.declared_solid if self.declared_solid is None else self.declared_solid,
            outer.named_solid if self.named_solid is None else self.named_solid,
            self.implied | outer.implied,
            self.is_exception or outer.is_exception,
        )

    def is_guess(self) -> bool:
        return self.given is None and self.stated is None and self.declared_solid is None

    def blocks(self) -> Blocks:
        for said in (self.given, self.stated, self.declared_solid, self.named_solid):
            if said is not None:
                return said if isinstance(said, Blocks) else read_flags(said)
        return self.implied


def default_verdict(labels: Labels) -> Verdict:
    """What the default rules make of one layer, object, tile or collision shape."""
    settings = {fold(name): value for name, value in labels.settings()}
    answers = {name: ANSWERS[value] for name, value in settings.items() if value in ANSWERS}

    def truth(pattern: re.Pattern[str]) -> bool | None:
        return next((answer for name, answer in answers.items() if pattern.fullmatch(name)), None)

    # Older maps keep a class in a property such as `type`.
    kinds = (value for name, value in settings.items() if name in KIND_PROPERTIES)
    names, is_shape = [*filter(None, labels.names), *kinds], labels.kind == COLLIDERS
    declared, walkable = truth(SOLID_PROPERTY), truth(WALKABLE_PROPERTY)
    plain = truth(PLAIN_PROPERTY)
    if truth(SENSOR_PROPERTY) or (is_shape and any(has_word(n, SENSOR_WORD) for n in names)):
        plain = False
    stated = read_blocks_property(labels.property("blocks"))
    if stated is None and plain is not None:
        stated, declared = read_flags(plain), plain
    said = (_is_solid_name(name, of_layer=labels.kind == "layers") for name in names)
    named = truth(WALL_PROPERTY) or next((it for it in said if it is not None), None)
    if is_shape and named:  # A coin's shape may be called "collision".
        named = None
    implied = Blocks.ALL if is_shape else Blocks.MOVEMENT if walkable is False else Blocks.NONE
    is_open = named is False or walkable or any(has_only(name, EMPTY_WORD) for name in names)
    return Verdict(None, stated, declared, named, implied, bool(is_open))


def names_collider(name: str) -> bool:
    return has_only(name, COLLIDER_WORD, WALL_WORD)


def mentions_collider(name: str) -> bool:
    is_named = has_word(name, WALL_WORD, COLLIDER_WORD)
    return is_named and not has_word(name, NEGATING_WORD, QUALIFYING_WORD, SENSOR_WORD)


def _ends_in_wall(name: str) -> bool:
    return mentions_collider(name) and has_word(words(name)[-1], WALL_WORD)


def collider_hint(labels: Labels) -> tuple[str, str] | None:
    """The kind and key of a label that may mean a collider, as "Stone Walls" or collideUp may."""
    for name in filter(_ends_in_wall, labels.names):
        return labels.kind, name
    for name, value in dict(labels.settings()).items():
        if SOLID_PROPERTY.fullmatch(fold(name)):
            is_hint = value not in ("", *ANSWERS)
        elif fold(name) in KIND_PROPERTIES:
            is_hint = _ends_in_wall(value)
        else:
            head = " ".join(words(name)[:2])  # That leaves out destroyOnCollision.
            is_collider = mentions_collider(head) and has_word(head, COLLIDER_WORD)
            is_hint = value == "true" and (is_collider or _ends_in_wall(head))
        if is_hint:
            return f"{labels.kind} with", f"{name}={value}"
    return None
