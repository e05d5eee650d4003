"""Small Tiled maps written on the spot, and ways to look at what they load as."""

import base64
import json
from pathlib import Path

import numpy as np
import shapely

MAPS = Path(__file__).parent / "maps"
SHEET = {"firstgid": 1, "name": "sheet", "tilewidth": 10, "tileheight": 10, "tilecount": 9}
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def tiles(rows, **fields):
    height, width = np.shape(rows)
    size = {"width": width, "height": height, "data": np.ravel(rows).tolist()}
    return {"type": "tilelayer", "name": "walls"} | size | fields


def things(*objects, **fields):
    numbered = [{"id": index + 1} | thing for index, thing in enumerate(objects)]
    return {"type": "objectgroup", "name": "walls", "objects": numbered} | fields


def group(*layers, **fields):
    return {"type": "group", "name": "group", "layers": layers} | fields


def rectangle(x=0, y=0, width=10, height=10, **fields):
    return {"x": x, "y": y, "width": width, "height": height} | fields


def properties(**values):
    kinds = {bool: "bool", float: "float", int: "int", str: "string"}
    return [{"name": k, "type": kinds[type(v)], "value": v} for k, v in values.items()]


def sheet_with(*shapes, tile=None, **fields):
    """A list of one tileset, whose tile of gid 1 has these collision shapes."""
    return [SHEET | {"tiles": [{"id": 0, "objectgroup": things(*shapes)} | (tile or {})]} | fields]


def encoded(content):
    return base64.b64encode(content).decode()


def json_map(*layers, **fields):
    size = {"width": 3, "height": 2, "tilewidth": 10, "tileheight": 10}
    return json.dumps(
        {"orientation": "orthogonal", "tilesets": [SHEET], "layers": layers} | size | fields
    )


def xml_map(body, attributes=""):
    return (
        '<map orientation="orthogonal" width="3" height="2" tilewidth="10" tileheight="10" '
        f'{attributes}><tileset firstgid="1" tilewidth="10" tileheight="10"/>{body}</map>'
    )


def geometries(level):
    return list(shapely.geometry.shape(level.world).geoms)


def extents(level):
    """(left, top, right, bottom) of each obstacle."""
    return shapely.bounds(geometries(level)).round(9).tolist()


def summary(level):
    markers = {name: points.tolist() for name, points in level.markers.items()}
    return level.world.__geo_interface__, markers, level.objects, repr(level)
