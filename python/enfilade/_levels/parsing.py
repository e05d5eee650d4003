"""A level's files, parsed. Tiled's XML is read into the layout of its JSON."""

import os
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from enfilade._files import parse_json, read_text
from enfilade._levels.limits import MAX_FILE_BYTES, MAX_NESTING, Budget, check_limit
from enfilade._levels.node import Node, lower_keys

LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}


class Files:
    """Finds and parses the files of one level, and keeps what it has to warn of."""

    def __init__(self) -> None:
        self.budget = Budget()
        self.warnings: list[str] = []
        self._found: dict[tuple[Path, str], Path] = {}

    def find(self, source: str, folder: Path) -> Path:
        if (folder, source) not in self._found:
            # Editors resolve ".." by name, before following any link.
            file = Path(os.path.normpath(folder / source))
            if not file.is_file():  # Reading a pipe or a device might never end.
                raise FileNotFoundError(f"there is no file {str(file)!r}")
            self._found[folder, source] = file
        return self._found[folder, source]

    def parse(self, text: str, file: Path) -> Node:
        """The root of a file. In XML, its tag becomes its "type"."""
        self.budget.spend(len(text), "characters")
        if text.lstrip().startswith("<"):
            self.budget.spend(text.count("<") - text.count("</"), "elements")
            element = _parse_xml(text)
            return Node(_fields(element) | {"type": element.tag})
        self.budget.spend(text.count("{") + text.count("["), "elements")
        root, repeated = parse_json(text)
        if not isinstance(root, dict):
            raise ValueError("a level's file in JSON holds one object, in braces")
        self.warnings += (
            f"the key {key!r:.80} appears twice in one object of {file.name}, and the last is used"
            for key in repeated[:1]
        )
        return Node(root)

    def read(self, file: Path) -> Node:
        return self.parse(read_text(file, max_bytes=MAX_FILE_BYTES), file)


def check_kind(root: Node, kind: str) -> Node:
    """The root of a file that should hold a Tiled "map", "tileset" or "template"."""
    if (found := root.text("type", kind)).strip().lower() != kind:
        raise ValueError(f"expected a Tiled {kind}, but this is a {found[:40]!r}")
    return root


def _parse_xml(text: str) -> Element:
    body = text.lstrip()
    lines_skipped = text.count("\n", 0, len(text) - len(body))
    parser, builder, depth = expat.ParserCreate(), TreeBuilder(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        check_limit(depth, MAX_NESTING, "levels of nesting")
        builder.start(tag.lower(), lower_keys(attributes))

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.lower())

    def doctype(_name: str, _system: str | None, _public: str | None, declares: bool) -> None:
        if declares:  # Old versions of Tiled name a DTD, which is never fetched.
            raise ValueError("XML entities and other declarations in a DOCTYPE are refused")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, doctype
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        raise ValueError(
            f"line {error.lineno + lines_skipped}, column {error.offset + 1}: "
            f"broken or truncated XML ({expat.ErrorString(error.code)})"
        ) from None
    except ValueError as error:
        raise ValueError(f"line {parser.CurrentLineNumber + lines_skipped}: {error}") from None
    return builder.close()


def _fields(element: Element) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for child in element:
        tag = child.tag
        if tag in LAYER_TYPES and element.tag != "tile":
            fields.setdefault("layers", []).append(_fields(child) | {"type": LAYER_TYPES[tag]})
        elif tag in LISTS and element.tag != "template":
            fields.setdefault(LISTS[tag], []).append(_fields(child))
        elif tag in ("tileset", "object", "objectgroup", "tileoffset", "grid", "text"):
            fields[tag] = _fields(child)
        elif tag in ("ellipse", "capsule", "point"):
            fields[tag] = True
        elif tag in ("polygon", "polyline"):
            fields[tag] = child.get("points", "")
        elif tag == "properties":
            fields[tag] = [_property(item) for item in child.findall("property")]
        elif tag == "image":
            fields |= {f"image{key}": child.get(key) for key in ("width", "height")}
            fields["image"] = child.get("source", "")
        elif tag == "data":
            fields |= _data(child)
    return element.attrib | fields


def _data(element: Element) -> dict[str, Any]:
    def cells(holder: Element) -> object:
        if "encoding" in element.attrib:
            return holder.text or ""
        return ",".join(tile.get("gid", "0") for tile in holder.findall("tile"))

    chunks = [chunk.attrib | {"data": cells(chunk)} for chunk in element.findall("chunk")]
    coding = {key: element.get(key) for key in ("encoding", "compression")}
    return coding | ({"chunks": chunks} if chunks else {"data": cells(element)})


def _property(element: Element) -> dict[str, object]:
    value: object = element.get("value", element.text or "")
    kind = element.get("type", "").lower()
    if kind == "class":
        value = [_property(member) for member in element.findall("properties/property")]
    elif kind == "list":
        value = [_property(item) for item in element.findall("item")]
    return {**element.attrib, "value": value}
