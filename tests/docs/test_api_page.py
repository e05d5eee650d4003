from math import radians

from tools import write_api


def test_the_committed_page_is_current():
    is_current = write_api.PAGE.read_text(encoding="utf-8") == write_api.page()
    assert is_current, "run `make docs`"


def test_a_signature_shows_angles_in_degrees_and_other_numbers_as_they_are():
    wide = radians(120)

    def look(self, origin: int, *, fov=wide, reach=1300.0, lead=0.65, third=1 / 3): ...

    expected = "look(origin, *, fov=radians(120), reach=1300, lead=0.65, third=0.3333333333333333)"
    assert write_api.signature("look", look).splitlines()[1] == expected


def test_numpydoc_sections_become_markdown():
    docstring = "Aims.\n\nParameters\n----------\na, b : float\n    One\n    two.\nc\n\nSo it goes."
    assert write_api.markdown(docstring + "\n\nExamples\n--------\n>>> 1\n1") == [
        "Aims.",
        "**Parameters**",
        "- `a, b` – *float*: One two.\n- `c`",
        "So it goes.",
        "```pycon\n>>> 1\n1\n```",
    ]
