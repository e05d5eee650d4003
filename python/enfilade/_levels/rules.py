"""Which parts of a level stop what."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from enfilade._world.readers import read_flags
from enfilade._world.shapes import Blocks

MAX_LISTED = 40
COLLIDERS = "collision shapes"
SOLID_PROPERTIES = ("collides", "solid")
SOLID_NAME = re.compile(
    r"[\W\d_]*(collision|collider|collidable|obstacle|solid|wall|blocked|blocking)s?"
    r"[\W\d_]*+(layer|tiles|objects|shapes)?[\W\d_]*",
    re.IGNORECASE,
)


class Labels(NamedTuple):
    """What a layer, an object, a tile or a collision shape is known by."""

    kind: str
    names: tuple[str, ...]
    properties: Mapping[str, Any]


class Verdict(NamedTuple):
    """What labels say about blocking. With ``inner | outer``, the inner thing's own word wins."""

    stated: Blocks | None = None
    looks_solid: bool = False

    def __or__(self, outer: "Verdict") -> "Verdict":
        stated = outer.stated if self.stated is None else self.stated
        return Verdict(stated, self.looks_solid or outer.looks_solid)

    def blocks(self) -> Blocks:
        if self.stated is None:
            return Blocks.ALL if self.looks_solid else Blocks.NONE
        return self.stated


def listing(items: Iterable[str]) -> str:
    """Items with commas between, cut short if they would flood a message."""
    texts = list(items)
    more = f" and {len(texts) - MAX_LISTED:,} more" if len(texts) > MAX_LISTED else ""
    return ", ".join(text[:80] for text in texts[:MAX_LISTED]) + more


def counted(count: int, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith("x") else "s"
    return f"{count:,} {noun}{ending}"


def fold(name: str) -> str:
    return name.strip().casefold()


def parse_blocks(texts: Iterable[str] | None) -> dict[str, Blocks] | None:
    """The command line's ``--blocks NAME=FLAGS`` as `load_level` takes them. None if none."""
    pairs = []
    for text in texts or ():
        name, _, flags = text.rpartition("=")
        if not name.strip():
            raise ValueError(f"--blocks takes NAME=FLAGS, such as wall=all, not {text!r:.80}")
        pairs.append((name, flags))
    return _folded(pairs) or None


def _folded(pairs: Iterable[tuple[object, object]]) -> dict[str, Blocks]:
    table: dict[str, Blocks] = {}
    for name, value in pairs:
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"the keys of blocks must be names, not {name!r:.80}")
        flags = read_flags(value)
        if table.setdefault(fold(name), flags) != flags:
            raise ValueError(f"blocks has {name!r} twice, with different flags")
    return table


def _stated(properties: Mapping[str, Any]) -> Blocks | None:
    found = {key.lower(): value for key, value in properties.items()}
    if found.get("blocks", "") != "":  # Tiled leaves a new property blank.
        return read_flags(found["blocks"])
    for key in SOLID_PROPERTIES:
        value = found.get(key)
        if isinstance(value, bool | str) and (word := str(value).lower()) in ("true", "false"):
            return read_flags(word == "true")
    return None


class Rules:
    """The caller's `blocks`, and the names that a file has offered to it."""

    def __init__(self, blocks: Mapping[str, object] | None) -> None:
        if not isinstance(blocks, Mapping | None):
            raise TypeError(
                f"blocks must map names to flags, as in {{'wall': Blocks.ALL}}, not {blocks!r:.80}"
            )
        self.given = blocks is not None
        self._table = _folded((blocks or {}).items())
        self._offered: dict[str, dict[str, None]] = {}  # Ordered sets, by kind.
        self._guesses: dict[str, dict[str, bool]] = {}  # By layer: whether each name looks solid.

    def match(self, kind: str, *names: str) -> Blocks | None:
        """The flags for the first of `names` that has any. `kind` heads them in messages."""
        self._offered.setdefault(kind, {}).update((name, None) for name in names if name)
        return next((self._table[key] for key in map(fold, names) if key in self._table), None)

    def judge(self, labels: Labels) -> Verdict:
        """By the caller's `blocks` or, without them, by properties and telling names."""
        matched = self.match(labels.kind, *labels.names)
        if self.given:
            return Verdict(matched)
        is_named_solid = any(map(SOLID_NAME.fullmatch, labels.names))
        return Verdict(_stated(labels.properties), is_named_solid or labels.kind == COLLIDERS)

    def note_obstacle(self, layer: str, name: str, own: Verdict, outer: Verdict) -> None:
        """Remembers a named object that blocks on the strength of names alone."""
        if name and (own | outer).stated is None:
            self._guesses.setdefault(layer, {})[name] = own.looks_solid

    def doubts(self) -> Iterator[str]:
        """Where a layer names its walls as such, its other names may well be spawns."""
        for layer, names in self._guesses.items():
            others = [repr(name) for name, looks_solid in names.items() if not looks_solid]
            if 0 < len(others) < len(names):
                yield f"objects {listing(others)} block only because they are in layer {layer!r}"

    def offered(self) -> str:
        """The names that `blocks` could use."""
        kinds = (
            f"{kind} {listing(map(repr, names))}" for kind, names in self._offered.items() if names
        )
        return "; ".join(kinds) or "no names"

    def check_all_matched(self) -> None:
        known = {fold(name) for names in self._offered.values() for name in names}
        if unknown := [repr(key) for key in self._table if key not in known]:
            raise ValueError(
                f"nothing matches {listing(unknown)} in blocks. The file has {self.offered()}"
            )
