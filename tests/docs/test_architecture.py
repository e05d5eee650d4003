"""The includes of the core point one way, up the table in docs/internals/architecture.md."""

import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CORE = ROOT / "csrc"
SOURCES = {path.relative_to(CORE): path.read_text("utf-8") for path in CORE.rglob("*.[ch]")}
INCLUDES = [
    (path, Path(name))
    for path, text in SOURCES.items()
    for name in re.findall(r'^#include "(.*)"', text, re.MULTILINE)
]
PAGE = (ROOT / "docs/internals/architecture.md").read_text("utf-8")
FOLDERS = re.findall(r"^\| `csrc/([\w/]+)`", PAGE, re.MULTILINE)


def folder_of(path):
    """The innermost that the page lists."""
    return next((str(folder) for folder in path.parents if str(folder) in FOLDERS), path.parts[0])


def test_the_page_lists_every_folder():
    assert sorted(FOLDERS) == sorted({folder_of(path) for path in SOURCES})


def test_no_folder_includes_a_later_one():
    rank = FOLDERS.index
    assert [(a, b) for a, b in INCLUDES if rank(folder_of(b)) > rank(folder_of(a))] == []


@pytest.mark.parametrize("kind", ["tank", "ship"])
def test_the_brain_and_the_physics_include_nothing_of_each_other(kind):
    both = {f"{kind}/brain", f"{kind}/physics"}
    assert both <= set(FOLDERS)
    assert [(a, b) for a, b in INCLUDES if {folder_of(a), folder_of(b)} == both] == []


def test_no_files_form_a_circle():
    """A header and its source count as one."""
    graph = TopologicalSorter()
    for user, used in INCLUDES:
        if user.stem != used.stem or user.parent != used.parent:
            graph.add(user.with_suffix(""), used.with_suffix(""))
    assert len(list(graph.static_order())) > len(FOLDERS)


def test_only_the_binding_includes_python():
    users = {path.parts[0] for path, text in SOURCES.items() if re.search("<(Python|numpy)", text)}
    assert users == {"binding"}


def test_no_type_is_defined_twice():
    names = Counter(re.findall(r"^} (ef_\w+);", "".join(SOURCES.values()), re.MULTILINE))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
