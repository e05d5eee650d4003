import numpy as np
import pytest
from level_files import MAPS, summary

import enfilade as ef

FORD = (MAPS / "ford.map").read_text()


def assert_cells_match(level, text, scale, solid, wet):
    cells = np.array([list(row) for row in text.splitlines()[4:]])
    centers = (np.stack(np.indices(cells.shape)[::-1], axis=-1) + 0.5) * scale
    assert level.world.bounds == (0, 0, cells.shape[1] * scale, cells.shape[0] * scale)
    for against, symbols in [(ef.Blocks.SIGHT, solid), (ef.Blocks.MOVEMENT, solid + wet)]:
        blocked = level.world.contains(centers, against=against)
        np.testing.assert_array_equal(blocked, np.isin(cells, list(symbols)))


@pytest.mark.parametrize("scale", [1, 16, 0.1])
def test_each_terrain_blocks_what_the_format_says(scale):
    level = ef.load_level(MAPS / "ford.map", scale=scale)
    assert_cells_match(level, FORD, scale, solid="@OT", wet="W")
    assert level.world.y_down


def test_blocks_changes_only_the_terrain_that_it_names():
    level = ef.load_level(MAPS / "ford.map", blocks={"Tree": "movement", "swamp": ef.Blocks.ALL})
    assert_cells_match(level, FORD, 1, solid="@OS", wet="WT")


def test_an_unknown_terrain_in_blocks_lists_those_of_the_map():
    with pytest.raises(ValueError, match=r"nothing matches 'lava'.*'water', 'tree', 'wall'"):
        ef.load_level(MAPS / "ford.map", blocks={"lava": ef.Blocks.ALL})


@pytest.mark.parametrize("name", ["arena", "den312d", "brc202d", "Berlin_0_256", "battleground"])
def test_every_cell_of_a_public_map_is_as_in_the_file(real_levels, name):
    file = real_levels / "movingai" / f"{name}.map"
    assert_cells_match(ef.load_level(file, scale=16), file.read_text(), 16, solid="@OT", wet="W")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + FORD.replace("\n", "\r\n"),
        FORD.replace("\n", "\r"),
        "\n" + FORD.replace("\n", " \t\n\n"),
        FORD.rstrip(),
        FORD.swapcase(),
        FORD.replace("height 4\nwidth 6", "width\t6\nheight  4"),
    ],
)
def test_a_map_as_people_save_it_loads_the_same(load_text, text):
    assert summary(load_text(text, "FORD.MAP")) == summary(ef.load_level(MAPS / "ford.map"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("O.W...\n", "", "line 8: the file ends after 3 of its 4 rows"),
        ("O.W...\n", "O.W", "line 8: the row has 3 cells, but the width is 6"),
        ("height 4", "height 3", "line 8: there are more rows than the height of 3"),
        (".SW", ".Sé", "line 7: 'é' in column 3 is no terrain"),
        ("height 4", "height -4", "line 2: .*found 'height -4'"),
        ("height 4", "height 0", "line 2: .*at least 1"),
        ("height 4", "width 6", "line 3: .*found 'width 6'"),
        ("height 4\n", "", "line 3: 'height N' and 'width N' must come before"),
        ("height 4", "height 4000000000", "more cells .* than the limit of 16,777,216"),
        ("octile", "hex", "the type must be octile, not 'hex'"),
        (FORD, " \n", "the file is empty"),
    ],
)
def test_a_damaged_map_is_refused_with_its_name_and_line(load_text, old, new, message):
    with pytest.raises(ValueError, match=f"ford.map: {message}"):
        load_text(FORD.replace(old, new), "ford.map")
