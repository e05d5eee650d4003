"""The default properties of Tiled's classes, which a map leaves to its project's file."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from enfilade._levels.node import Node
from enfilade._levels.syntax import Files

EXPORT_ADVICE = 'export the map with Tiled\'s option "Resolve object types and properties"'
USES = ("object", "tile", "layer")
Defaults = dict[tuple[str, str], dict[str, Any]]  # By a class's name, and what it is used as.


class Classes:
    """Looks for the project only once something has a class."""

    def __init__(self, folder: Path, files: Files) -> None:
        self._folder, self._files = Path(os.path.normpath(folder.absolute())), files
        self.lacks_project = False

    def defaults(self, name: str, use: str) -> dict[str, Any]:
        members = self._defaults.get((name, use), {}) if name else {}
        self._files.budget.spend(len(members), "properties")
        return members

    def properties(self, node: Node, use: str) -> dict[str, Any]:
        """A tile's or a layer's own properties, over those of its class."""
        name = node.text("class", "") if use == "layer" else node.class_name()
        return self.defaults(name, use) | node.properties()

    @cached_property
    def _defaults(self) -> Defaults:
        """The map does not name its project, so a fault in one is no reason to refuse the map."""
        for folder in (self._folder, *self._folder.parents):
            try:
                found = list(self._projects(folder))
                if any(other != found[0] for other in found):
                    raise ValueError("its projects differ")
            except (OSError, ValueError) as error:
                self._files.warnings.append(
                    f"the defaults of classes are left out, since the Tiled project in {folder} "
                    f"cannot be used ({error}). To keep them, {EXPORT_ADVICE}"
                )
                return {}
            if found:
                return found[0]
        self.lacks_project = True
        return {}

    def _projects(self, folder: Path) -> Iterator[Defaults]:
        """Of each project in `folder` that lies beside the map or lists a folder that holds it."""
        for file in filter(Path.is_file, folder.glob("*.tiled-project")):
            project = self._files.read(file)
            listed = project.texts("folders")
            if folder == self._folder or any(
                self._folder.is_relative_to(os.path.normpath(folder / name)) for name in listed
            ):
                yield _read_defaults(project)


def _read_defaults(project: Node) -> Defaults:
    defaults = {}
    for kind in project.children("propertyTypes"):
        if kind.text("type", "") == "class":
            members = kind.properties("members")
            for use in kind.texts("useAs") if "useAs" in kind else USES:
                defaults[kind.text("name"), use] = members
    return defaults
