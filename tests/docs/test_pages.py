import re
import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^( *)```python\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def script_of(text):
    """A page's Python blocks, each on the lines where it stands, so that tracebacks point there."""
    script = ""
    for block in BLOCK.finditer(text):
        script += "\n" * (text.count("\n", 0, block.start(2)) - script.count("\n"))
        script += re.sub(rf"(?m)^{block[1]}", "", block[2])
    return script


def test_a_script_keeps_the_python_blocks_on_their_own_lines():
    page = "# Title\n```python\na = 1\n```\n```py\nno\n```\n- item\n  ```python\n  b = 2\n  ```\n"
    assert script_of(page) == "\n\na = 1\n\n\n\n\n\n\nb = 2\n"


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(text_of(page))], ids=lambda page: page.name
)
def test_the_python_on_a_page_runs_in_an_empty_folder(page, tmp_path_factory, monkeypatch):
    script = tmp_path_factory.mktemp("script") / f"{page.stem}.py"
    script.write_text(script_of(text_of(page)), encoding="utf-8")
    monkeypatch.chdir(tmp_path_factory.mktemp("empty"))
    try:
        runpy.run_path(str(script), run_name="__main__")
    finally:
        plt.close("all")


def test_every_link_to_a_file_leads_somewhere():
    broken = [
        f"{page.name}: {target}"
        for page in PAGES
        for target in re.findall(r"\]\(([^)#:\s]+)[)#]", re.sub(r"(?s)`.*?`", "", text_of(page)))
        if not (page.parent / target).exists()
    ]
    assert broken == []


def test_every_row_of_a_table_has_as_many_cells_as_its_head():
    ragged = [
        f"{page.name}: {table.splitlines()[0]}"
        for page in PAGES
        for table in re.findall(r"(?m)(?:^\|.*\n)+", text_of(page).replace(r"\|", ""))
        if len({row.count("|") for row in table.splitlines()}) > 1
    ]
    assert ragged == []
