"""Tiled's classes and enums, which a map leaves to its project's file."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from enfilade._levels.labels import EnumNumber
from enfilade._levels.node import Node
from enfilade._levels.parsing import Files

EXPORT_ADVICE = 'export the map with Tiled\'s option "Resolve object types and properties"'
USES = ("object", "tile", "layer")


class PropertyTypes(NamedTuple):
    defaults: dict[tuple[str, str], dict[str, Any]]  # By a class's name, and what it is used as.
    enums: dict[str, tuple[tuple[str, ...], bool]]  # The values, and whether they are flags.


class Project:
    """The Tiled project of a map. It is looked for only once something has a class or an enum."""

    def __init__(self, folder: Path, files: Files) -> None:
        self._folder, self._files = Path(os.path.normpath(folder.absolute())), files
        self.is_missing = False

    def defaults(self, name: str, use: str) -> dict[str, Any]:
        members = self._types.defaults.get((name, use), {}) if name else {}
        self._files.budget.spend(len(members), "properties")
        return members

    def properties(self, node: Node) -> dict[str, Any]:
        """A node's own properties."""
        return _read_properties(node, "properties", lambda: self._types)

    def layer_properties(self, node: Node) -> dict[str, Any]:
        return self.defaults(node.text("class", ""), "layer") | self.properties(node)

    @cached_property
    def _types(self) -> PropertyTypes:
        """The project's types. The map does not name its project, so a broken one is no error."""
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
                break
            if found:
                return found[0]
        else:
            self.is_missing = True
        return PropertyTypes({}, {})

    def _projects(self, folder: Path) -> Iterator[PropertyTypes]:
        """Reads each project in `folder` that is beside the map, or lists its folder."""
        for file in filter(Path.is_file, folder.glob("*.tiled-project")):
            project = self._files.read(file)
            listed = project.texts("folders")
            if folder == self._folder or any(
                self._folder.is_relative_to(os.path.normpath(folder / name)) for name in listed
            ):
                yield _read_types(project.children("propertyTypes"))


def _read_types(nodes: list[Node]) -> PropertyTypes:
    types = PropertyTypes({}, {})
    for node in (node for node in nodes if node.text("type", "") == "enum"):
        types.enums[node.text("name")] = node.texts("values"), node.flag("valuesAsFlags")
    for node in (node for node in nodes if node.text("type", "") == "class"):
        members = _read_properties(node, "members", lambda: types)
        for use in node.texts("useAs") if "useAs" in node else USES:
            types.defaults[node.text("name"), use] = members
    return types


def _read_properties(node: Node, key: str, types: Callable[[], PropertyTypes]) -> dict[str, Any]:
    """An enum that is saved as a number is an index of its values, or has a bit for each."""
    properties = node.properties(key)
    for item in node.children(key) if isinstance(node.get(key, []), list) else ():
        if "propertytype" in item and type(number := properties[item.text("name")]) is int:
            values, are_flags = types().enums.get(item.text("propertytype"), ((), False))
            properties[item.text("name")] = value = EnumNumber(number)
            if are_flags:
                chosen = (text for bit, text in enumerate(values[:32]) if number >> bit & 1)
                value.text = ",".join(chosen) or "none"
            elif 0 <= number < len(values):
                value.text = values[number]
    return properties
