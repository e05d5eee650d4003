import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

pytestmark = pytest.mark.unsanitized

FOLDER = Path(__file__).parents[2] / "notebooks"
NAMES = sorted(path.name for path in FOLDER.glob("*.ipynb"))

# A widget shows its callback's error and goes on, so the cell succeeds. This notes each one shown.
WATCH = """
%matplotlib inline
import sys
_shell, _shown = get_ipython(), []
_show = _shell.showtraceback
_shell.showtraceback = lambda *a, **k: (_shown.append(repr(sys.exc_info()[1])), _show(*a, **k))
"""
CHECK = "assert not _shown, f'a widget failed: {_shown}'"
# Moves the sliders to a lone frail guard and then to a strong crowd, and reads each verdict.
SLIDE = """
import contextlib, io
for _count, _health, _verdict in (1, 20, "too easy"), (8, 150, "too hard"):
    with contextlib.redirect_stdout(io.StringIO()) as _said:
        tune.widget.children[1].value, tune.widget.children[0].value = _health, _count
    assert _verdict in _said.getvalue().splitlines()[-1], _said.getvalue()
"""
BRIEF_TRAINING = "= 1_500_000, 256, 512", "= 640, 2, 2"


def execute(cells, folder):
    notebook = new_notebook(cells=[new_code_cell(WATCH), *cells, new_code_cell(CHECK)])
    settings = {"timeout": 300, "resources": {"metadata": {"path": folder}}}
    NotebookClient(notebook, kernel_name="python3", **settings).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


@pytest.mark.parametrize("name", NAMES)
def test_a_notebook_stores_no_output(name):
    notebook = nbformat.read(FOLDER / name, 4)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    assert "widgets" not in notebook.metadata


def heavy_if_it_trains(name):
    trains = "import torch" in (FOLDER / name).read_text(encoding="utf-8")
    return pytest.param(name, marks=[pytest.mark.heavy] * trains)


@pytest.mark.parametrize("name", [heavy_if_it_trains(name) for name in NAMES])
def test_a_notebook_runs_without_warnings_and_draws(name, tmp_path):
    shutil.copytree(FOLDER.parent / "examples", tmp_path / "examples")
    folder = shutil.copytree(FOLDER, tmp_path / "notebooks")
    cells = nbformat.read(folder / name, 4).cells
    for cell in cells:
        cell.source = cell.source.replace(*BRIEF_TRAINING)
    outputs = execute([*cells, new_code_cell(SLIDE if "tuning" in name else "")], folder)
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert any("image/png" in output.get("data", ()) for output in outputs)


def test_an_error_in_a_widget_callback_is_caught(tmp_path):
    slide = "import ipywidgets as w\nw.interactive(lambda x: 1 / x, x=1).children[0].value = 0"
    with pytest.raises(CellExecutionError, match=r"a widget failed: .*ZeroDivisionError"):
        execute([new_code_cell(slide)], tmp_path)
