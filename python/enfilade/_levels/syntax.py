"""Tiled's two syntaxes, both read into the layout of its JSON."""

import json
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from enfilade._levels.limits import MAX_NESTING, Budget, check_limit
from enfilade._levels.node import Node

LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}


def parse(text: str, kind: str, budget: Budget) -> Node:
    """The root of a file that should hold a "map", a "tileset" or a "template"."""
    budget.spend(len(text), "characters")
    if text.lstrip().startswith("<"):
        budget.spend(text.count("<") - text.count("</"), "elements")
        root = _parse_xml(text)
        found, fields = root.tag, _fields(root)
    else:
        budget.spend(text.count("{") + text.count("["), "elements")
        fields = _parse_json(text)
        found = Node(fields).text("type", kind)
    if found.strip().lower() != kind:
        raise ValueError(f"expected a Tiled {kind}, but this is a {found[:40]!r}")
    return Node(fields)


def _parse_json(text: str) -> dict[str, Any]:
    try:
        root = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"line {error.lineno}, column {error.colno}: broken or truncated JSON ({error.msg})"
        ) from None
    except ValueError:
        raise ValueError("a number in the file has thousands of digits") from None
    except RecursionError:
        raise ValueError(f"more levels of nesting than the limit of {MAX_NESTING}") from None
    if not isinstance(root, dict):
        raise ValueError("a Tiled file in JSON holds one object, in braces")
    return root


def _parse_xml(text: str) -> Element:
    body = text.lstrip()
    lines_skipped = text.count("\n", 0, len(text) - len(body))
    parser, builder, depth = expat.ParserCreate(), TreeBuilder(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        check_limit(depth, MAX_NESTING, "levels of nesting")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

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
    if element.get("type") == "class":
        value = [_property(member) for member in element.findall("properties/property")]
    elif element.get("type") == "list":
        value = [_property(item) for item in element.findall("item")]
    return {**element.attrib, "value": value}
