import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from staged_fights import MARKUP
from watching import Watcher

from enfilade.plot import TEAM_COLORS

pytestmark = pytest.mark.heavy

CELLS = (
    f"import sys; sys.path.append({str(Path(__file__).parent)!r}); import staged_fights as staged",
    f"staged.village_battle({MARKUP!r})",
    "staged.raid()",
)
PATIENCE = 120  # Seconds.


def write_notebook(path):
    kernel = {"name": "python3", "display_name": "Python 3"}
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


def wait_for_address(server, runtime):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for file in runtime.glob("jpserver-*.json"):
            if (text := file.read_text()).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    pytest.fail("JupyterLab did not start")


@pytest.fixture
def notebook_url(tmp_path):
    """A notebook in a JupyterLab of its own, on loopback, that asks nothing of the internet."""
    write_notebook(tmp_path / "fights.ipynb")
    token, home = secrets.token_hex(), tmp_path / "home"
    folders = {f"JUPYTER_{name}_DIR": str(home / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    options = [
        *(
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--port=0",
            f"--notebook-dir={tmp_path}",
        ),
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.news_url=None",
    ]
    environment = os.environ | folders | {"JUPYTER_TOKEN": token, "IPYTHONDIR": str(home)}
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], env=environment
    ) as server:
        try:
            yield f"{wait_for_address(server, home / 'RUNTIME')}lab/tree/fights.ipynb?token={token}"
        finally:
            server.terminate()


def test_two_players_work_apart_and_leave_the_notebook_its_keys(browser, notebook_url, tmp_path):
    page, errors = browser.new_page(viewport={"width": 1400, "height": 1750}), []
    page.set_default_timeout(1000 * PATIENCE)
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("console", lambda message: errors.append(f"{message.location} {message.text}"))
    page.goto(notebook_url)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    frames, cells = page.locator(".jp-OutputArea iframe"), page.locator(".jp-Notebook .jp-Cell")
    battle, dogfight = (Watcher(frames.nth(i).element_handle().content_frame()) for i in (0, 1))
    assert battle.lines("#score .name") == [MARKUP, "red"]
    assert not page.locator(".enfilade-unplayed").first.is_visible()

    # To a notebook, B means "add a cell" and D, D "delete this one".
    battle.click((30, 100))
    for key in ("Shift+ArrowRight", "n", "b", "d", "d"):
        page.keyboard.press(key)
    dogfight.click(dogfight.find(TEAM_COLORS[1], 45))
    page.keyboard.press("ArrowRight")
    assert (battle.tick, battle.text("#name")) == (30, f"{MARKUP} 0")
    assert (dogfight.tick, dogfight.text("#name")) == (1, "Raider 1")
    assert cells.count() == len(CELLS)

    cells.first.locator(".cm-content").click()
    page.wait_for_selector(".jp-Notebook.jp-mod-editMode .cm-focused")
    page.keyboard.press("End")
    page.keyboard.type("  # n [0]")
    assert cells.first.locator(".cm-content").text_content() == f"{CELLS[0]}  # n [0]"
    page.keyboard.press("Escape")
    page.wait_for_selector(".jp-Notebook.jp-mod-commandMode")
    page.keyboard.press("b")
    cells.nth(len(CELLS)).wait_for()
    assert (battle.tick, battle.text("#name"), dogfight.tick) == (30, f"{MARKUP} 0", 1)
    page.screenshot(path=tmp_path / "jupyterlab.png")
    assert [error for error in errors if "about:srcdoc" in error] == []
