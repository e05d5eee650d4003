"""Writes all that follows from the list of settings, csrc/state/settings.toml: `make generate`."""

import re
import textwrap
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
LIST = "csrc/state/settings.toml"
NOTICE = f"Written by tools/write_settings.py from {LIST}."
WIDTH = 100
C_TYPES = {"float": "double", "int": "int32_t", "bool": "bool"}
FIELD_TYPES = {"float": "EF_REAL", "int": "EF_INT", "bool": "EF_FLAG"}
SAVED_TYPES = {"float": "d", "int": "i", "bool": "B"}


@dataclass(frozen=True, kw_only=True)
class Setting:
    """A line of the list, with the members of its kind."""

    name: str
    default: Any
    meaning: str
    since: int = 0
    before: Any = None
    c_after: str = ""
    type: str = "float"
    low: float
    high: float
    words: str
    unit: str = ""
    power: int = 0
    most: int = 0  # For a list of values: the most that it holds.

    def __post_init__(self) -> None:
        if bool(self.since) == (self.before is None):
            raise ValueError(f"{self.name} needs both `since` and `before`, or neither")

    @property
    def may_be_nan(self) -> bool:
        return bool(self.most) or self.default == "none"

    def described(self, *, in_c: bool = False) -> str:
        """Its meaning, and then its unit."""
        sentences = [self.meaning]
        if self.most:
            sentences += [f"Up to {self.most} values{', padded with NaN' * in_c}."]
        if self.default == "none" and in_c:
            sentences += ["NaN leaves it unset."]
        sentences += [f"In {self.unit}."] * bool(self.unit)
        text = " ".join(sentences)
        # The header has no twin of most queries that a meaning refers to.
        return re.sub(r" See `\w+`\.|, as in `\w+`", "", text) if in_c else text


@dataclass(frozen=True, kw_only=True)
class Group:
    """The settings of one Python class, one C struct and one table of the core."""

    name: str
    settings: list[Setting]
    struct: str
    rows: str
    c_first_size: str
    summary: str
    example: str
    notes: str = ""
    positional: int = 0
    presets: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def table(self) -> str:
        return self.name.lower()


def read_groups() -> list[Group]:
    document = tomllib.loads((ROOT / LIST).read_text("utf-8"))
    groups = []
    for name, group in document["groups"].items():
        settings = [
            Setting(name=key, **document["kinds"][line.pop("kind")] | line)
            for key, line in group.pop("settings").items()
        ]
        groups.append(Group(name=name, settings=settings, **group))
    return groups


def wrapped(text: str, indent: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent=indent, subsequent_indent=indent)


def shown(value: Any) -> str:
    """As the manual writes it."""
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    if isinstance(value, bool | str):
        return str(value).replace("none", "None")
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:g}")


def preset_rows(group: Group) -> list[list[str]]:
    """A table with a column for each setting that some preset changes."""
    changed = [s for s in group.settings if any(s.name in own for own in group.presets.values())]
    rows = [
        [name, *(shown(own.get(s.name, s.default)) for s in changed)]
        for name, own in group.presets.items()
    ]
    return [["name", *(s.name for s in changed)], *rows]


def in_c(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(in_c, value))
    if isinstance(value, str):
        return "EF_NAN" if value == "none" else f"EF_DEGREES({value.removesuffix('°')})"
    return repr(value).lower()


def c_member(setting: Setting, types: dict[str, str]) -> str:
    return f"    {types[setting.type]} {setting.name}{f'[{setting.most}]' * bool(setting.most)};"


def core_header(groups: list[Group]) -> str:
    blocks = [
        f"// {NOTICE}\n// clang-format off\n#pragma once",
        '#include "state/fields.h"',
    ]
    for group in groups:
        members = "\n".join(c_member(setting, C_TYPES) for setting in group.settings)
        places = wrapped(
            " ".join(f"ef_{group.table}_{s.name}_field," for s in group.settings), "    "
        )
        blocks += [
            f"// {group.summary}\ntypedef struct {{\n{members}\n}} {group.struct};",
            f"extern const ef_layout ef_{group.table}_layout;",
            f"// The place of each setting among the layout's fields.\nenum {{\n{places}\n}};",
        ]
        if group.presets:
            blocks.append(
                f"// Those that users ask for by name. After the last comes one with no name.\n"
                f"extern const struct ef_{group.table}_preset {{\n    const char *name;\n"
                f"    {group.struct} {group.table};\n}} ef_{group.table}_presets[];"
            )
    return "\n\n".join(blocks) + "\n"


def c_field(group: Group, setting: Setting) -> str:
    flags = "EF_SETTING" + " | EF_MAYBE_NAN" * setting.may_be_nan
    hint = ", in radians (convert degrees with math.radians)" * (setting.unit == "radians")
    first = [
        f"EF_FIELD({group.struct}, {setting.name}, {FIELD_TYPES[setting.type]})",
        flags,
        in_c(setting.low),
        in_c(setting.high),
    ]
    rest = [f'.expected = "{setting.words}{hint}"']
    rest += [f"EF_INITIALLY({in_c(setting.default)})"] * (setting.default != "none")
    rest += [f".length_power = {setting.power}"] * bool(setting.power)
    if setting.since:
        rest += [f".since = {setting.since}", f".before = {in_c(setting.before)}"]
    return f"    {{{', '.join(first)},\n     {', '.join(rest)}}},"


def core_source(groups: list[Group]) -> str:
    blocks = [f"// {NOTICE}\n// clang-format off\n" + '#include "state/settings.h"']
    for group in groups:
        table, fields = group.table, "\n".join(c_field(group, s) for s in group.settings)
        blocks += [
            f"static const ef_field {table}_fields[] = {{\n{fields}\n}};",
            f"const ef_layout ef_{table}_layout =\n    "
            f'EF_CHILD_LAYOUT("{table}", {group.struct}, {table}_fields, "{group.rows}", 1);',
        ]
        if group.presets:
            rows = "".join(
                f'    {{"{name}", '
                f"{{{', '.join(in_c(own.get(s.name, s.default)) for s in group.settings)}}}}},\n"
                for name, own in group.presets.items()
            )
            blocks.append(
                f"const struct ef_{table}_preset ef_{table}_presets[] = {{\n{rows}    {{0}},\n}};"
            )
    return "\n\n".join(blocks) + "\n"


def library_tables(groups: list[Group]) -> str:
    blocks = [f"// {NOTICE}\n// clang-format off\n" + '#include "api/settings.h"']
    for group in groups:
        table = group.table
        offsets = "".join(f"    offsetof(enf_{table}, {s.name}),\n" for s in group.settings)
        blocks += [
            f"static const size_t {table}_offsets[] = {{\n{offsets}}};",
            f"const ef_settings_kind ef_{table}_kind = {{\n    EF_STRUCT_MEMBERS(enf_{table}, "
            f"{group.c_first_size}), &ef_{table}_layout, {table}_offsets}};",
        ]
    return "\n\n".join(blocks) + "\n"


def public_struct(group: Group) -> str:
    """Padding is spelled out, and a later member never takes its place: old programs zero it."""
    order = ["size", *(setting.name for setting in group.settings if not setting.c_after)]
    for setting in group.settings:
        if setting.c_after:
            order.insert(order.index(setting.c_after) + 1, setting.name)
    settings = {setting.name: setting for setting in group.settings}
    has_doubles = any(setting.type == "float" for setting in group.settings)
    lines = [f"    // sizeof(enf_{group.table}), which enf_default_{group.table} sets."]
    lines += ["    uint32_t size;"]
    is_aligned = False
    for index, name in enumerate(order[1:], 1):
        setting = settings[name]
        if setting.type == "float" and not is_aligned:
            lines += ["    // Padding. Leave it 0.", "    int32_t reserved;"]
        is_aligned = setting.type == "float" or not is_aligned
        default = shown(setting.default).lower().replace("none", "NaN")
        text = f"{setting.described(in_c=True)} Default: {default}."
        lines += [wrapped(text.replace("°", " degrees"), "    // ")]
        lines += [c_member(setting, C_TYPES | {"bool": "int32_t"})]
        if has_doubles and not is_aligned and index > order.index(group.c_first_size):
            lines += ["    // Padding. Leave it 0.", f"    int32_t reserved_{index};"]
            is_aligned = True
    body = "\n".join(lines)
    return f"// {group.summary}\ntypedef struct enf_{group.table} {{\n{body}\n}} enf_{group.table};"


def public_header(groups: list[Group]) -> str:
    text = (ROOT / "csrc/include/enfilade.h").read_text("utf-8")
    start, end = f"// {NOTICE}", "// The generated structs end here."
    structs = "\n\n".join(map(public_struct, groups))
    return f"{text[: text.index(start)]}{start}\n\n{structs}\n\n{text[text.index(end) :]}"


def in_python(value: Any, setting: Setting) -> str:
    if isinstance(value, list):
        return f"({', '.join(in_python(each, setting) for each in value)})"
    if isinstance(value, str):
        return "None" if value == "none" else f"radians({value.removesuffix('°')})"
    return repr(float(value) if setting.type == "float" else value)


def python_type(setting: Setting) -> str:
    if setting.most:
        return f"tuple[{setting.type}, ...]"
    return setting.type + " | None" * setting.may_be_nan


def python_fields(settings: list[Setting]) -> str:
    return "\n".join(
        f"    {s.name}: {python_type(s)} = {in_python(s.default, s)}" for s in settings
    )


def python_docstring(group: Group) -> str:
    blocks = [group.summary, group.notes]
    if group.presets:
        rows = preset_rows(group)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        head, *body = (" ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        rule = " ".join("=" * width for width in widths)
        blocks.append("\n".join([rule, head, rule, *body, rule]))
    attributes = "\n".join(
        f"{s.name} : {python_type(s)}\n"
        + textwrap.fill(s.described(), WIDTH - 4, initial_indent="    ", subsequent_indent="    ")
        for s in group.settings
    )
    blocks.append(f"Attributes\n----------\n{attributes}")
    blocks.append(f"Examples\n--------\n>>> {group.example}\n{group.example.removeprefix('ef.')}")
    return textwrap.indent('"""' + "\n\n".join(filter(None, blocks)) + '\n"""', "    ")


def python_module(groups: list[Group]) -> str:
    blocks = [
        f'# {NOTICE}\n"""The settings of a platoon: its tanks, its crews and how they fight."""\n\n'
        "from math import radians\nfrom typing import ClassVar\n\n"
        "from enfilade._settings import Measures, Settings"
    ]
    for group in groups:
        base = "Measures" if any(setting.power for setting in group.settings) else "Settings"
        first, rest = group.settings[: group.positional], group.settings[group.positional :]
        if first:
            blocks.append(
                f"class _Positional{group.name}({base}, frozen=True):\n{python_fields(first)}"
            )
            base = f"_Positional{group.name}"
        blocks.append(
            f"class {group.name}({base}, frozen=True, kw_only=True):\n{python_docstring(group)}\n\n"
            f'    _table: ClassVar[str] = "{group.table}"\n\n{python_fields(rest)}'
        )
        if group.presets:
            settings = {setting.name: setting for setting in group.settings}
            lines = [f"{group.table.upper()}S = {{"]
            for name, own in group.presets.items():
                values = [f"        {k}={in_python(v, settings[k])}," for k, v in own.items()]
                call = f'    "{name}": {group.name}('
                lines += [call, *values, "    ),"] if values else [f"{call}),"]
            blocks.append("\n".join([*lines, "}"]))
    return "\n\n\n".join(blocks) + "\n"


def markdown_table(rows: list[list[str]]) -> str:
    return "\n".join(
        f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    )


def reference(groups: list[Group]) -> str:
    blocks = [
        f"<!-- {NOTICE} -->\n# Settings",
        wrapped(
            "Each group of settings is a class in Python, a struct in C, such as `enf_tank`, and a "
            "table in a saved game. A world unit is whatever the world's coordinates count, such "
            "as pixels or metres. The last column gives a setting's type and width in a saved "
            "game, and the value that it takes in a file from before it existed.",
            "",
        ),
    ]
    for group in groups:
        rows = [["setting", "default", "range", "meaning", "stored as"]]
        for s in group.settings:
            stored = f"{SAVED_TYPES[s.type]}{s.most or ''}"
            stored += f"; {shown(s.before)} if missing" if s.since else ""
            rows.append([f"`{s.name}`", shown(s.default), s.words, s.described(), stored])
        blocks += [f"## {group.name}", wrapped(f"{group.summary} {group.notes}", "")]
        blocks += [markdown_table(rows)]
        if group.presets:
            blocks += ["These can be asked for by name.", markdown_table(preset_rows(group))]
    return "\n\n".join(blocks) + "\n"


def generated_files() -> dict[Path, str]:
    writers = {
        "csrc/state/settings.h": core_header,
        "csrc/state/settings.c": core_source,
        "csrc/api/setting_offsets.c": library_tables,
        "csrc/include/enfilade.h": public_header,
        "python/enfilade/_battle/settings.py": python_module,
        "docs/reference/settings.md": reference,
    }
    groups = read_groups()
    return {ROOT / name: write(groups) for name, write in writers.items()}


if __name__ == "__main__":
    for path, text in generated_files().items():
        if not path.exists() or path.read_text("utf-8") != text:  # A touched header rebuilds all.
            path.write_text(text, encoding="utf-8", newline="\n")
