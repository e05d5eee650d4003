"""Damaged and oversized files get an error that names the file and the place."""

import gzip
import json
import os
import tracemalloc
import zlib

import numpy as np
import pytest
from level_files import (
    MAPS,
    SHEET,
    encoded,
    group,
    json_map,
    rectangle,
    sheet_with,
    things,
    tiles,
    xml_map,
)

import enfilade as ef
from enfilade._levels import limits
from enfilade._levels.cells import zstd


def packed(content, compression="", **fields):
    return tiles([[1]], data=encoded(content), encoding="base64", compression=compression, **fields)


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (tiles([[1, 1]], height=2), "there are 2 cells, but 2 × 2 needs 4"),
        (tiles([[1, 10]]), r"cell \(1, 0\): tile 10 is in no tileset"),
        *(
            (tiles([[1, 1]], data=[1, bad]), "value 2 of the data is no tile number")
            for bad in [-1, 0.5, 2**32, 10**400, float("nan"), None, True, "1", [1]]
        ),
        *(
            (tiles([[1, 1]], data=f"1,{bad}"), "value 2 of the data is no tile number")
            for bad in ["-1", "0.5", "4294967296", "1 1", ",1", "x", "9" * 30]
        ),
        (tiles([[1, 1]], data=[float("nan"), 10**30]), "value 1 of the data is no tile number"),
        (tiles([[1]], data=" ,1"), "value 1 of the data is no tile number"),
        (tiles([[1]], data=" "), "there are 0 cells"),
        (tiles([[1]], data=None), "'data' is missing"),
        (tiles([[1]], data="*", encoding="base64"), "the data is not base64"),
        (packed(b"123"), "the data has 3 bytes"),
        (packed(b"1234", "lzma"), "'compression' must be zlib or gzip or zstd, not 'lzma'"),
        (packed(b"12345678", "zlib"), "the zlib data is damaged"),
        (packed(b"12345678", "zstd"), "the zstd data is damaged"),
        (packed(gzip.compress(bytes(4))[:-3], "gzip"), "the gzip data is truncated"),
        (tiles([[1]], chunks=[rectangle(-16, 0, data=[1])]), r"chunk at \(-16, 0\): there are 1 "),
        (tiles([[1]], width=5000, height=5000), "more cells in one layer than the limit"),
        (tiles([[1]], width=0.5), "'width' must be a whole number"),
        (things(rectangle(width="wide")), "object 1: 'width' must be a number"),
        (things(rectangle(x=float("nan"))), "object 1: 'x' must be a number"),
        (things(rectangle(x=10**400)), "object 1: 'x' must be a number"),
        (things(rectangle(x=1e9)), "object 1: .* beyond ±1e9"),
        (things({"polygon": "0,0 1"}), "object 1: 'polygon' must be one or more points"),
        (things({"polyline": []}), "object 1: 'polyline' must be one or more points"),
        (things({"name": 5}), "object 1: 'name' must be text"),
        *(
            (
                things({"properties": [{"name": "a", "type": "int", "value": bad}]}),
                ".*'a' is no int",
            )
            for bad in ["x", 1.5, [[]]]
        ),
        (things(objects=[3]), "'objects' must be a list of objects"),
        (things(type="sky"), "'type' must be tilelayer or"),
    ],
)
def test_a_damaged_layer_is_named(load, layer, message):
    with pytest.raises(ValueError, match=f"level.tmj: layer 'walls': {message}"):
        load(layer)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json_map(orientation="round"), "staggered or hexagonal, not 'round'"),
        (json_map(orientation="oblique", skewx=20, skewy=5), "leave the cells no area"),
        (json_map(orientation="hexagonal", hexsidelength=11), "'hexsidelength' .* 0 to 10, not 11"),
        (json_map(orientation="staggered", staggeraxis="z"), "'staggeraxis' must be x or y"),
        (json_map(orientation="staggered", staggerindex="all"), "must be odd or even"),
        (json_map(orientation="staggered", tilewidth=1), "'tilewidth' must be a number from 2"),
        (json_map(Width=4), "'width' is given twice, in different letter cases"),
        (xml_map("", 'Width="4"'), "line 1: 'width' is given twice"),
        (json_map(tileheight=0), "'tileheight' must be a number from 1"),
        ('{"Hero": {}}', "not a Tiled map"),
        ('{"width": ' + "9" * 5000 + "}", "a number in the file has thousands of digits"),
        ("[]", "holds one object"),
        ("<tileset/>", "expected a Tiled map, but this is a 'tileset'"),
        ("\n\n<map>\n<layer></map>", "line 4, column 10: broken or truncated XML"),
        ('<!DOCTYPE map [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><map>&b;</map>', "XML entities"),
        (xml_map("<group>" * 100 + "</group>" * 100), "line 1: more levels of nesting"),
        ('{"layers":' + "[" * 100_000, "more levels of nesting"),
    ],
    ids=lambda value: value[:24],
)
def test_a_file_that_is_no_usable_map_says_why(load_text, text, message):
    with pytest.raises(ValueError, match=f"level.tmj: .*{message}"):
        load_text(text)


def test_a_stray_attribute_on_the_data_changes_nothing_about_its_layer(load_text):
    layer = '<data encoding="csv" objects="" width="7">1</data><object/>'
    text = xml_map(f'<layer name="walls" width="1" height="1">{layer}</layer>')
    assert len(load_text(text, "level.tmx").world) == 1


@pytest.mark.parametrize("name", ["outpost.tmx", "outpost.tmj"])
def test_a_map_cut_short_anywhere_is_refused(maps, name):
    text = (maps / name).read_text().rstrip()
    for length in range(1, len(text), 37):
        (maps / name).write_text(text[:length])
        with pytest.raises(ValueError, match=rf"{name}: line \d+, column \d+: broken or truncated"):
            ef.load_level(maps / name)


@pytest.mark.parametrize(
    ("part", "place"),
    [
        ("terrain.tsx", "tileset 'parts/terrain.tsx'"),
        ("crate.tx", "layer 'Things': object 7: template 'parts/crate.tx'"),
    ],
)
def test_a_damaged_or_missing_part_is_named_with_the_map(maps, part, place):
    (maps / "parts" / part).write_text("<")
    with pytest.raises(ValueError, match=f"outpost.tmx: {place}: line 1"):
        ef.load_level(maps / "outpost.tmx")
    (maps / "parts" / part).unlink()
    with pytest.raises(FileNotFoundError, match=f"outpost.tmx: {place}: there is no file .*{part}"):
        ef.load_level(maps / "outpost.tmx")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_tileset_that_is_a_pipe_is_not_waited_for(load, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(FileNotFoundError, match="there is no file"):
        load(tilesets=[{"firstgid": 1, "source": "pipe"}])


def test_files_that_refer_to_themselves_are_refused(load, tmp_path):
    (tmp_path / "a.tsx").write_text('<tileset source="a.tsx"/>')
    (tmp_path / "a.tx").write_text('<template><object template="a.tx"/></template>')
    with pytest.raises(ValueError, match="cannot refer to another"):
        load(tilesets=[{"firstgid": 1, "source": "a.tsx"}])
    with pytest.raises(ValueError, match="cannot refer to a template"):
        load(things({"template": "a.tx"}))


def test_a_template_whose_tile_uses_that_template_does_not_loop(load, tmp_path):
    template = {"tileset": {"firstgid": 1, "source": "a.tsj"}, "object": rectangle(gid=1)}
    (tmp_path / "a.tj").write_text(json.dumps(template))
    (tmp_path / "a.tsj").write_text(json.dumps(sheet_with({"template": "a.tj"})[0]))
    assert len(load(things({"template": "a.tj"})).world) == 1


@pytest.mark.parametrize(
    ("compression", "pack"),
    [("zlib", zlib.compress), ("gzip", gzip.compress), ("zstd", zstd.compress)],
)
def test_data_is_never_inflated_past_the_size_declared(load, monkeypatch, compression, pack):
    layer = packed(pack(bytes(2**24)), compression)
    monkeypatch.setattr("enfilade._levels.load.MAX_FILE_BYTES", 2**20)  # The buffer for reading.
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="holds more than the 1 cells declared"):
            load(layer)
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


def test_all_the_layers_cells_are_counted_before_any_is_decoded(load):
    with pytest.raises(ValueError, match="more cells than the limit of 67,108,864"):
        load(*[packed(b"not read", "zlib", width=4096, height=4096)] * 5)


def test_a_small_file_cannot_ask_for_millions_of_obstacles(load):
    checkers = np.indices((1500, 1500)).sum(axis=0) % 2
    layer = packed(zlib.compress(checkers.astype("<u4")), "zlib", width=1500, height=1500)
    for tilesets in [[SHEET], sheet_with(rectangle(width=2))]:
        with pytest.raises(ValueError, match="more obstacles than the limit of 1,000,000"):
            load(layer, tilesets=tilesets)
    with pytest.raises(ValueError, match="more obstacles than the limit of 1,000,000"):
        load(layer, orientation="hexagonal")


@pytest.mark.parametrize("what", limits.TOTALS)
def test_each_total_is_enforced(monkeypatch, what):
    monkeypatch.setitem(limits.TOTALS, what, 0)
    with pytest.raises(ValueError, match=f"outpost.tmx: .*more {what} than the limit of 0"):
        ef.load_level(MAPS / "outpost.tmx")


def test_deep_groups_and_properties_are_refused(load):
    layer, value = group(), {"name": "a"}
    for _ in range(100):
        layer, value = group(layer), {"name": "a", "type": "list", "value": [value]}
    with pytest.raises(ValueError, match="more levels of nesting than the limit of 64"):
        load(layer)
    with pytest.raises(ValueError, match="more levels of nested properties"):
        load(things({"properties": [value]}))


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "a.tmx").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(ValueError, match=r"a\.tmx is larger than the limit of 64 MiB"):
        ef.load_level(tmp_path / "a.tmx")


@pytest.mark.parametrize(
    ("name", "options", "error", "message"),
    [
        *(
            ("outpost.tmx", {"scale": scale}, ValueError, "scale must be a positive number")
            for scale in [0, -1, float("nan"), float("inf"), 10**400, "2"]
        ),
        ("outpost.tmx", {"scale": 1e8}, ValueError, "outpost.tmx: .*1e9"),
        ("ford.map", {"scale": 1e9}, ValueError, "ford.map: .*scale.*1e9"),
        ("outpost.tmx", {"blocks": ef.Blocks.ALL}, TypeError, "blocks must map names to flags"),
        ("outpost.tmx", {"blocks": {"door": 8}}, ValueError, "blocks must be all, none"),
        ("outpost.tmx", {"blocks": {3: 7}}, ValueError, "keys of blocks must be names"),
        ("outpost.tmx", {"level": 0}, ValueError, "level= .* is for an LDtk project"),
        ("ford.map", {"level": "a"}, ValueError, "level= .* is for an LDtk project"),
        ("outpost.tmx", {"blocks": {"door": "default"}}, ValueError, "blocks must be all, none"),
        ("parts/terrain.tsx", {}, ValueError, "must end in .tmx"),
        ("absent.tmx", {}, FileNotFoundError, "absent.tmx"),
    ],
)
def test_bad_arguments_are_named(name, options, error, message):
    with pytest.raises(error, match=message):
        ef.load_level(MAPS / name, **options)
