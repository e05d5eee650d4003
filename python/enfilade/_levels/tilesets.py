"""Tilesets and templates, whether in the map or in files of their own."""

from pathlib import Path
from typing import Any, NamedTuple

from enfilade._levels.geometry import Affine, Geometry, read_geometry, with_points_read
from enfilade._levels.labels import COLLIDERS, Labels
from enfilade._levels.limits import MAX_NAME_LENGTH, error_context
from enfilade._levels.node import Node
from enfilade._levels.parsing import Files, check_kind
from enfilade._levels.project import Project
from enfilade._levels.tiles import TILE_NUMBER, Collider, Palette, RenderOptions, Tile, Tileset

SHAPE_KEYS = {"ellipse", "capsule", "point", "polygon", "polyline", "text"}

# Tiled has this tileset built in, for automapping rules. There is no such file.
AUTOMAP_SOURCE = ":/automap-tiles.tsx"
AUTOMAP_TILESET = Node({"name": "automap-tiles", "tilewidth": 32, "tileheight": 32, "tilecount": 5})

# Where a tile object's (x, y) lies, as fractions of its size.
ANCHORS = {
    "topleft": (0.0, 0.0),
    "top": (0.5, 0.0),
    "topright": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottomleft": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottomright": (1.0, 1.0),
}


class Template(NamedTuple):
    node: Node
    properties: dict[str, Any]
    root: Node
    file: Path
    characters: int


class AssetLoader:
    """Reads each file that a map refers to once."""

    def __init__(self, files: Files, project: Project) -> None:
        self._files, self._budget, self._project = files, files.budget, project
        self._tilesets: dict[Path, Tileset] = {}
        self._templates: dict[Path, Template] = {}
        self._palettes: dict[Path, Palette] = {}

    def palette(self, references: list[Node], folder: Path) -> Palette:
        return Palette(self._tileset(reference, folder) for reference in references)

    def template_palette(self, template: Template) -> Palette:
        """Read only for a tile object, so a tile's shapes can never lead back to its tileset."""
        if template.file not in self._palettes:
            with error_context(f"template {template.file.name!r}"):
                references = [template.root.child("tileset")] if "tileset" in template.root else []
                self._palettes[template.file] = self.palette(references, template.file.parent)
        return self._palettes[template.file]

    def instance(self, node: Node, folder: Path) -> tuple[Node, dict[str, Any], Template | None]:
        """An object and its properties, with whatever it leaves to its template filled in."""
        if "template" not in node:
            return node, self._project.properties(node), None
        template = self._template(node.text("template"), folder)
        self._budget.spend(template.characters, "characters")
        inherited = dict(template.node.fields)
        if SHAPE_KEYS & node.fields.keys():
            inherited = {key: inherited[key] for key in inherited.keys() - SHAPE_KEYS}
        # Tiled takes a blank name or class, or a size with no area, to mean the template's.
        unset = {key for key in ("name", "type", "class") if not node.text(key, "")}
        if not node.integer("gid", 0):
            unset.add("gid")
        if min(node.number("width", 0), node.number("height", 0)) <= 0:
            unset |= {"width", "height"}
        if "class" not in unset:
            inherited.pop("type", None)
        merged = Node(inherited | {k: v for k, v in node.fields.items() if k not in unset})
        return merged, template.properties | self._project.properties(node), template

    def geometry(self, node: Node, projection: Affine) -> Geometry:
        geometry = read_geometry(node, projection)
        self._budget.spend(len(geometry.corners), "vertices")
        return geometry

    def _template(self, source: str, folder: Path) -> Template:
        with error_context(f"template {source!r}"):
            file = self._files.find(source, folder)
            if file not in self._templates:
                root = check_kind(self._files.read(file), "template")
                if "object" not in root:
                    raise ValueError("it holds no object")
                node = with_points_read(root.child("object"))
                if "template" in node:
                    raise ValueError("a template cannot refer to a template")
                properties = self._project.properties(node)
                self._templates[file] = Template(node, properties, root, file, file.stat().st_size)
            return self._templates[file]

    def _tileset(self, reference: Node, folder: Path) -> tuple[int, Tileset]:
        source = reference.text("source", "")
        with error_context(f"tileset {source or reference.text('name', '')!r}"):
            first = reference.integer("firstgid", least=1)
            if not source:
                return first, self._read_tileset(reference, folder)
            if source.removeprefix("qrc") == AUTOMAP_SOURCE:
                return first, self._read_tileset(AUTOMAP_TILESET, folder)
            file = self._files.find(source, folder)
            if file not in self._tilesets:
                root = check_kind(self._files.read(file), "tileset")
                if "source" in root:
                    raise ValueError("a tileset's own file cannot refer to another")
                self._tilesets[file] = self._read_tileset(root, file.parent)
            return first, self._tilesets[file]

    def _read_tileset(self, node: Node, folder: Path) -> Tileset:
        offset = node.child("tileoffset")
        rendering = RenderOptions(
            (offset.number("x", 0), offset.number("y", 0)),
            ANCHORS.get(node.choice("objectalignment", ("unspecified", *ANCHORS), "unspecified")),
            node.choice("tilerendersize", ("tile", "grid"), "tile") == "grid",
            node.choice("fillmode", ("stretch", "preserve-aspect-fit"), "stretch") != "stretch",
        )
        # A collection of images that is still empty has tiles of no size.
        size = node.integer("tilewidth") or 1, node.integer("tileheight") or 1
        plain = Tile(size, rendering, Labels("tiles"))
        tiles = {}
        for entry in _tile_entries(node):
            number = entry.integer("id")
            with error_context(f"tile {number}"):
                tiles[number] = self._read_tile(entry, plain, node.child("grid"), folder)
        is_collection = "image" not in node and any("image" in e for e in _tile_entries(node))
        sheet_size = 0 if is_collection else _sheet_size(node, size)
        return Tileset(node.text("name", ""), tiles, plain, sheet_size)

    def _read_tile(self, node: Node, plain: Tile, grid: Node, folder: Path) -> Tile:
        width = node.integer("width", 0) or node.integer("imagewidth", 0) or plain.size[0]
        height = node.integer("height", 0) or node.integer("imageheight", 0) or plain.size[1]
        projection = Affine()
        if grid.text("orientation", "").lower() == "isometric":  # A diamond at the image's foot.
            cell = grid.number("width", least=1), grid.number("height", least=1)
            projection = Affine.translation(0, height - cell[1]) @ Affine.isometric(*cell, rows=1)
        colliders, group = [], node.child("objectgroup")
        shared = Labels(COLLIDERS, (), self._project.layer_properties(group))
        for shape in group.children("objects"):
            with error_context(f"object {shape.integer('id', 0)}"):
                merged, properties, _ = self.instance(shape, folder)
                names = merged.text("name", ""), merged.class_name()
                geometry = self.geometry(merged, projection)
            if geometry.can_block():
                own = Labels(
                    COLLIDERS, names, self._project.defaults(names[1], "object") | properties
                )
                colliders.append(Collider((own, shared), geometry))
        class_, properties = node.class_name(), self._project.properties(node)
        resolved = self._project.defaults(class_, "tile") | properties
        name = resolved.get("name")
        name = name if isinstance(name, str) and len(name) <= MAX_NAME_LENGTH else ""
        labels, size = Labels("tiles", (name, class_), resolved), (width, height)
        return Tile(size, plain.rendering, labels, class_, tuple(colliders), False, properties)


def _sheet_size(tileset: Node, tile_size: tuple[int, int]) -> int:
    """Tiled counts the tiles that fit the image, so a stale `tilecount` loses none."""
    if not (declared := tileset.integer("tilecount", 0)):
        return TILE_NUMBER
    margin, spacing = (max(tileset.number(key, 0), 0) for key in ("margin", "spacing"))
    columns, rows = (
        max(tileset.number(key, 0) - margin + spacing, 0) // (side + spacing)
        for key, side in zip(("imagewidth", "imageheight"), tile_size, strict=True)
    )
    return max(declared, int(columns * rows))


def _tile_entries(tileset: Node) -> list[Node]:
    if "tileproperties" not in tileset and not isinstance(tileset.get("tiles", []), dict):
        return tileset.children("tiles")
    # Before Tiled 1.2, JSON kept tiles and their properties in two tables, by id.
    tiles, properties = tileset.child("tiles"), tileset.child("tileproperties")
    return [
        Node({**tiles.child(key).fields, "id": key, "properties": properties.get(key, {})})
        for key in {**tiles.fields, **properties.fields}
    ]
