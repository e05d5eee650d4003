"""The JSON scene format."""

import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count, islice
from math import isfinite
from typing import Any

import msgspec

from enfilade._dogfight.components import (
    COMPONENTS,
    FORMAT_VERSION,
    Component,
    ComponentT,
    Point,
    Rock,
    Settings,
    Transform6DOF,
    read,
    suggestion,
)
from enfilade._dogfight.scene import ROCK, TAGS, Entity, Scene, about, by_name, check, naming
from enfilade._files import PathLike, parse_json, read_text, replacing
from enfilade._spelling import respell

MAX_BYTES = 64 * 2**20
MAX_DEPTH = 64  # Of an unknown component, which is only kept to be saved again.
SETTINGS_KEY = "$enfilade"

_KNOWN = (*COMPONENTS, "Collider")
_GUESSED = tuple(key for key in _KNOWN if not key.startswith("$"))  # From a near miss.
_EXTENTS = ("hx", "hy", "hz")
_LIKE_AN_EXTENT = re.compile("h.?[xyz].?", re.IGNORECASE)
_MOST_NAMED = 8


class _Stored(Component, frozen=True, kw_only=True):
    tags: tuple[str, ...] = ()
    active: bool = True
    components: dict[str, Any] = msgspec.field(default_factory=dict)


def _read(properties: object, kind: type[ComponentT]) -> ComponentT:
    return read(respell(properties, kind), kind)


def _keep(value: object) -> bytes:
    """A component as JSON, if it can be written back as it came."""
    level = [value]
    for _ in range(MAX_DEPTH):
        if any(isinstance(item, float) and not isfinite(item) for item in level):
            raise ValueError("it has a number that is not finite")
        groups = [item for item in level if isinstance(item, dict | list)]
        level = [item for g in groups for item in (g.values() if isinstance(g, dict) else g)]
        if not level:
            return json.dumps(value, ensure_ascii=False).encode()
    raise ValueError(f"it is nested more than {MAX_DEPTH} deep")


def _half_extents(collider: object) -> Point | None:
    """A game has colliders of other shapes too, so only a near miss counts as a misspelling."""
    if not isinstance(collider, dict):
        return None
    collider = {
        key.lower(): size for key, size in collider.items() if key.lower() in _EXTENTS
    } | collider
    given = sum(key in collider for key in _EXTENTS)
    for key in collider if given < len(_EXTENTS) else ():
        near = _LIKE_AN_EXTENT.fullmatch(key) or (given == 2 and re.fullmatch("h.", key))
        if near and key.lower() not in _EXTENTS:
            raise ValueError(f"there is no property {key!r} (a box has hx, hy, hz)")
    sizes = [collider.get(key, "") for key in _EXTENTS]
    if any(type(size) not in (int, float) for size in sizes):
        return None
    if not all(0 <= size <= 1e9 for size in sizes):
        raise ValueError("hx, hy and hz must be from 0 to 1e9")
    return sizes[0], sizes[1], sizes[2]


@lru_cache(maxsize=256)
def _meant(name: str, known: tuple[str, ...]) -> str:
    """The known name that differs from this one only in case and punctuation, or else this one."""
    letters = [re.sub(r"[\W_]", "", each.lower()) for each in (*known, name)]
    return (*known, name)[letters.index(letters[-1])]


def _as_meant(stored: _Stored) -> _Stored:
    """A tag also stays as it was written, since the game may read it."""
    meant = {_meant(tag, TAGS) for tag in stored.tags}
    components: dict[str, Any] = {}
    for key, value in stored.components.items():
        name = _meant(key, _KNOWN if key.startswith("$") else _GUESSED)
        components[key if name in stored.components or name in components else name] = value
    tags = (*stored.tags, *sorted(meant.difference(stored.tags)))
    return msgspec.structs.replace(stored, tags=tags, components=components)


def _read_entity(name: str, stored: _Stored) -> Entity:
    components: dict[str, Component | bytes] = {}
    half_extents = None
    for key, value in stored.components.items():
        with naming(key if key.isprintable() and len(key) < 80 else f"{key!r:.80}"):
            components[key] = _read(value, COMPONENTS[key]) if key in COMPONENTS else _keep(value)
            half_extents = _half_extents(value) if key == "Collider" else half_extents
    # JSON can spell half of a surrogate pair, which no file can hold as text.
    msgspec.json.encode([name, stored.tags, components.keys() - COMPONENTS.keys()])
    return Entity(stored.tags, components, stored.active, half_extents)


def _read_settings(properties: object) -> Settings:
    """They keep the file's version. Later versions only added properties."""
    properties = respell(properties, Settings)
    version = properties.get("version", 1) if isinstance(properties, dict) else 1
    if version not in range(1, FORMAT_VERSION + 1):
        known = f"format versions 1 to {FORMAT_VERSION}"
        raise ValueError(f"this enfilade reads {known}, not {version!r:.80}")
    return msgspec.structs.replace(read(properties, Settings), version=int(version))


def _parse(text: str, *, exact_names: bool) -> Scene:
    document, repeated = parse_json(text)
    if repeated:  # Loading would lose an entity, and the next save would make that final.
        raise ValueError(f"the key {repeated[0]!r:.80} appears twice in one object")
    if not isinstance(document, dict):
        raise ValueError("a scene is a JSON object with one key for each entity")
    with naming(SETTINGS_KEY):
        scene = Scene(_read_settings(document.pop(SETTINGS_KEY, {})), {})
    for name, properties in document.items():
        with naming(about(name)):
            stored = _read(properties, _Stored)
            scene.entities[name] = _read_entity(name, stored if exact_names else _as_meant(stored))
    return scene


def _interpret(text: str) -> Scene:
    """Reads a near miss such as "hull" as our component, unless that makes the scene invalid."""
    for exact_names in (False, True):
        with suppress(ValueError):
            scene = _parse(text, exact_names=exact_names)
            check(scene)
            return scene
    return _parse(text, exact_names=False)  # It is wrong either way, and will be refused.


def _warn_of_unknown_components(scene: Scene, path: PathLike) -> None:
    used = {key for entity in scene.entities.values() for key in entity.components}
    if unknown := sorted(used.difference(_KNOWN)):
        named = [f"{key!r:.80}{suggestion(key, _KNOWN)}" for key in unknown[:_MOST_NAMED]]
        listed = ", ".join(named + ["and more"] * (len(unknown) > _MOST_NAMED))
        warnings.warn(f"{path}: unknown components are kept but do nothing: {listed}", stacklevel=4)


def _idle_tags(scene: Scene) -> Iterator[str]:
    for name, entity in scene.entities.items():
        for tag in entity.tags:
            if (meant := _meant(tag, TAGS)) not in entity.tags:
                yield f"{about(name)}: the tag {tag!r:.80} does nothing (did you mean {meant}?)"
        if ROCK in entity.tags and entity.active and not entity.is_rock:
            needs = "a Transform6DOF, and a Collider with numbers for hx, hy and hz"
            yield f"{about(name)} is ignored: an {ROCK} needs {needs}"


def _straighten_rocks(scene: Scene, path: PathLike) -> None:
    """Before version 3, a rock lay along the axes whatever its quaternion."""
    poses = {name: entity.transform for name, entity in scene.entities.items() if entity.is_rock}
    turned = [name for name, pose in poses.items() if pose.qx or pose.qy or pose.qz]
    for name in turned:
        rock = scene.entities[name]
        scene.entities[name] = rock._replace(
            components=by_name(Rock(turns=False)) | dict(rock.components)
        )
    if turned:
        warnings.warn(
            f"{path}: the rotation of {about(turned[0])}{' and others' * (len(turned) > 1)} is not "
            f'used: rocks turn only in a scene with "{SETTINGS_KEY}": {{"version": 3}}',
            stacklevel=4,
        )


def decode_scene(text: str) -> Scene:
    """One that `encode_scene` wrote."""
    with naming("the saved game's scene"):
        scene = _parse(text, exact_names=True)
        check(scene)
    return scene._replace(settings=msgspec.structs.replace(scene.settings, version=FORMAT_VERSION))


def read_scene(path: PathLike) -> Scene:
    text = read_text(path, max_bytes=MAX_BYTES)
    with naming(str(path)):
        scene = _interpret(text)
        # Warn first, since a misspelt component is often why the check fails.
        _warn_of_unknown_components(scene, path)
        for fault in islice(_idle_tags(scene), _MOST_NAMED):
            warnings.warn(f"{path}: {fault}", stacklevel=3)
        check(scene)
    if scene.settings.version < 3:
        _straighten_rocks(scene, path)
    return scene._replace(settings=msgspec.structs.replace(scene.settings, version=FORMAT_VERSION))


def _stored(entity: Entity) -> dict[str, object]:
    components = {
        key: msgspec.Raw(part) if isinstance(part, bytes) else part
        for key, part in entity.components.items()
    }
    inactive = {} if entity.active else {"active": False}
    return {"tags": entity.tags, **inactive, "components": components}


def _name_rocks(scene: Scene) -> Iterator[tuple[str, Entity]]:
    names = (f"Rock {number}" for number in count(len(scene.rocks) + 1))
    free = (name for name in names if name not in scene.entities)
    for row, name in zip(scene.unnamed_rocks.tolist(), free, strict=False):
        pose = Transform6DOF(
            **dict(zip(Transform6DOF.__struct_fields__, row[:3] + row[6:10], strict=True))
        )
        collider = json.dumps(dict(zip(_EXTENTS, row[3:6], strict=True))).encode()
        motion = Rock(velocity=tuple(row[10:])) if any(row[10:]) else None
        yield name, Entity((ROCK,), by_name(pose, motion) | {"Collider": collider})


def encode_scene(scene: Scene) -> bytes:
    check(scene)
    document: dict[str, object] = {SETTINGS_KEY: scene.settings}
    document |= {
        name: _stored(entity) for name, entity in (*scene.entities.items(), *_name_rocks(scene))
    }
    return msgspec.json.encode(document)


def write_scene(path: PathLike, scene: Scene) -> None:
    content = msgspec.json.format(encode_scene(scene), indent=2) + b"\n"
    if len(content) > MAX_BYTES:
        raise ValueError(f"this scene is larger than the {MAX_BYTES // 2**20} MiB a file may hold")
    with replacing(path) as file:
        file.write(content)
