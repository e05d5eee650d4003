from math import radians

from tools import write_api

import enfilade as ef


def test_the_committed_page_is_current():
    is_current = write_api.PAGE.read_text(encoding="utf-8") == write_api.page()
    assert is_current, "run `make generate`"


def test_a_signature_shows_angles_in_degrees_and_other_numbers_as_they_are():
    wide = radians(120)

    def look(origin: int, *, fov=wide, reach=1300.0, lead=0.65, third=1 / 3): ...

    expected = "look(origin, *, fov=radians(120), reach=1300, lead=0.65, third=0.3333333333333333)"
    assert write_api.signature("look", look).splitlines()[1] == expected


def test_a_method_is_shown_as_it_is_called():
    blocks = write_api.members("World", ef.World)
    assert "```py\nfind_path(start, goal, *, radius=0)\n```" in blocks
    assert any(block.startswith("```py\nWorld.from_grid(solid, ") for block in blocks)


def test_a_mention_links_to_its_entry_but_a_parameter_does_not():
    blocks = ["```py\naim(bearing)\n```", "- `detect`: `aim` takes a `bearing` from `detect`."]
    linked = write_api.linked(blocks, "aim", {"aim", "bearing", "detect"})
    assert linked == [blocks[0], "- `detect`: `aim` takes a `bearing` from [`detect`](#ef.detect)."]


def test_numpydoc_sections_become_markdown():
    docstring = "Aims.\n\nParameters\n----------\na, b : float\n    One\n    two.\nc\n\nSo it goes."
    assert write_api.markdown(docstring + "\n\nExamples\n--------\n>>> 1\n1") == [
        "Aims.",
        "**Parameters**",
        "- `a, b` – *float*: One two.\n- `c`",
        "So it goes.",
        "```pycon\n>>> 1\n1\n```",
    ]


def test_a_table_is_cut_at_its_columns_in_any_section():
    table = "==== ======\nname in use\n==== ======\na b  x | y\n     no name\n==== ======"
    expected = "| name | in use |\n| --- | --- |\n| a b | x \\| y |\n|  | no name |"
    blocks = write_api.markdown(f"{table}\n\nNotes\n-----\n{table}")
    assert blocks == [expected, "**Notes**", expected]
