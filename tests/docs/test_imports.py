"""The modules of the Python package import each other in one direction only."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).parents[2] / "python"
MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}


def packages_of(module):
    parts = module.split(".")
    return {".".join(parts[:end]) for end in range(1, len(parts))}


def imports_of(module):
    """Those inside functions and under TYPE_CHECKING count too."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in MODULES else node.module for name in names}
    # Importing a module also runs its packages, unless the importer is inside them.
    found |= {package for name in found for package in packages_of(name)} - packages_of(module)
    return found & MODULES.keys() - {module}


def test_no_modules_form_a_circle():
    graph = {module: imports_of(module) for module in MODULES}
    assert "enfilade._cli.survey_picture" in graph["enfilade._cli.survey"]  # Inside a function.
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)
