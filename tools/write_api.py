"""Writes the API reference from the docstrings: `make generate`."""

import enum
import inspect
import math
import re
import textwrap
from collections.abc import Container
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from types import MethodType

import msgspec

import enfilade
import enfilade.plot
import enfilade.rl

PAGE = Path(__file__).parents[1] / "docs/reference/api.md"
HEADER = """\
# API reference

Written from the docstrings by `make generate`.
The [conventions](../concepts/conventions.md) hold for all of
it. The examples assume `import enfilade as ef` and `import numpy as np`."""

# Each topic's modules. A public name from any other module is an error.
TOPICS = {
    "Worlds and levels": ("_world", "_levels"),
    "Angles and perception": ("_angles", "perception"),
    "Escape and cover": ("escape", "cover", "firing_position", "hedgehog"),
    "Gunnery and armour": ("gunnery",),
    "Platoons": ("formations", "traffic", "command"),
    "Flight": ("_flight",),
    "Battles": ("_battle",),
    "Dogfights": ("_dogfight",),
    "Replays and sweeps": ("_replay", "_simulation", "_sweep"),
    "Learning": ("rl",),
    "Pictures": ("plot",),
    "The build": ("_config",),
}
SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
RST_TABLE = re.compile(r"^(=+ [= ]+)\n(.*)\n\1\n((?:.*\n)+?)\1$", re.MULTILINE)
MENTION = re.compile(r"(?<!^- )(?<!`)`(\w+)`(?!`)", re.MULTILINE)  # Not the head of a list item.
LISTS = ("Parameters", "Attributes", "Returns", "Raises", "Warns")
WIDTH = 96
# These and their subclasses come from functions, so the page shows no constructor for them.
RESULTS = {
    "Level",
    "LevelObject",
    "Replay",
    "Explanation",
    "Result",
    "Shapes",
    "Fight",
    "Sweep",
    "Unfinished",
}


def literal(value: object) -> str:
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, msgspec.Struct) and value == type(value)():
        return f"{type(value).__name__}()"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, float) and len(repr(value)) > 12:
        degrees = round(math.degrees(value), 2)
        if math.isclose(math.radians(degrees), value, rel_tol=1e-14):
            return f"radians({degrees:g})"
    return repr(value).removesuffix(".0")


def signature(name: str, item: object) -> str:
    """Without annotations, but for a class of results: the docstring's shapes say more."""
    parts, declared = [], inspect.signature(item)
    for p in declared.parameters.values():
        if p.name[0] == "_":
            continue
        if p.kind is p.KEYWORD_ONLY and not any(part[0] == "*" for part in parts):
            parts.append("*")
        stars = {p.VAR_POSITIONAL: "*", p.VAR_KEYWORD: "**"}.get(p.kind, "")
        parts.append(stars + p.name + ("" if p.default is p.empty else f"={literal(p.default)}"))
    # Lines break between parameters only.
    line = f"{name}({', '.join(part.replace(' ', chr(0)) for part in parts)})"
    if is_result(declared.return_annotation):
        line += f"\0->\0{declared.return_annotation.__name__}"
    lines = textwrap.fill(line, WIDTH, subsequent_indent="    ", break_long_words=False)
    return f"```py\n{lines.replace(chr(0), ' ')}\n```"


def markdown_table(match: re.Match[str]) -> str:
    """Each run of = in the border starts a column."""
    starts = [run.start() for run in re.finditer("=+", match[1])]
    heads, *rows = (
        [line[start:end].strip().replace("|", r"\|") for start, end in pairwise([*starts, None])]
        for line in [match[2], *match[3].splitlines()]
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows])


def entries(text: str) -> str:
    items = []
    for head, body in re.findall(r"^(\S.*)\n?((?:(?: .*)?\n)*)", text + "\n", re.MULTILINE):
        names, _, kind = head.partition(" : ")
        item = f"- `{names}`" + (f" – *{kind}*" if kind else "")
        items.append(f"{item}: {' '.join(body.split())}" if body.strip() else item)
    return "\n".join(items)


def markdown(docstring: str) -> list[str]:
    summary, *sections = SECTION.split(RST_TABLE.sub(markdown_table, docstring))
    blocks = [summary.strip()]
    for title, text in zip(sections[::2], map(str.strip, sections[1::2]), strict=True):
        if title == "Examples":
            blocks.append(f"```pycon\n{text}\n```")
        else:
            blocks.append(f"**{title}**")
            for paragraph in re.split(r"\n\n(?=\S)", text):
                is_prose = " : " not in paragraph and re.fullmatch(r"(?:\S.*\n)*\S.*\.", paragraph)
                blocks.append(entries(paragraph) if title in LISTS and not is_prose else paragraph)
    return blocks


def members(name: str, owner: type) -> list[str]:
    own = [base for base in owner.__mro__ if base.__module__.startswith("enfilade")]
    properties, methods = [], []
    for key in dict.fromkeys(key for base in own for key in vars(base) if key[0] != "_"):
        member = getattr(owner, key)
        docstring = inspect.getdoc(member) or ""
        if isinstance(member, property | cached_property):
            summary, *rest = markdown(docstring)
            item = "\n\n".join([f"`{key}`: {summary}".removesuffix(": "), *rest])
            properties.append("- " + textwrap.indent(item, "    ").lstrip())
        elif inspect.isroutine(member):
            if inspect.isfunction(inspect.getattr_static(owner, key)):
                call = signature(key, MethodType(member, owner))  # Bound, to drop its `self`.
            else:
                call = signature(f"{name}.{key}", member)
            methods += [f"#### {name}.{key}", call, *markdown(docstring)]
    return ["**Properties**", "\n\n".join(properties)] * bool(properties) + methods


def is_result(item: object) -> bool:
    return any(base.__name__ in RESULTS for base in getattr(item, "__mro__", ()))


def entry(name: str, item: object) -> list[str]:
    if not callable(item):
        return [f"### {name}", f"```py\n{name} = {literal(item)}\n```"]
    described = markdown(inspect.getdoc(item) or "")
    if isinstance(item, enum.EnumType):
        values = ", ".join(f"`{key}`" for key in item.__members__)
        is_listed = "**Attributes**" in described
        return [f"### {name}", *described, "" if is_listed else f"**Members:** {values}"]
    if not isinstance(item, type):
        return [f"### {name}", signature(name, item), *described]
    call = [] if is_result(item) else [signature(name, item)]
    return [f"### {name}", *call, *described, *members(name, item)]


def linked(blocks: list[str], own: str, names: Container[str]) -> list[str]:
    """Links each mention of another entry, unless a parameter here has the same name."""
    calls = "".join(block for block in blocks if block.startswith("```py\n"))
    taken = {own, *re.findall(r"(\w+)(?=[=,)])", calls)}

    def link(match: re.Match[str]) -> str:
        name = match[1]
        return f"[{match[0]}](#ef.{name})" if name in names and name not in taken else match[0]

    return [block if block.startswith("```") else MENTION.sub(link, block) for block in blocks]


def public_names() -> dict[str, object]:
    names = {name: getattr(enfilade, name) for name in enfilade.__all__}
    for prefix, module in (("plot", enfilade.plot), ("rl", enfilade.rl)):
        names |= {f"{prefix}.{name}": getattr(module, name) for name in module.__all__}
    return names


def home_of(item: object) -> str:
    """Its package, or for a tactic its module."""
    return item.__module__.removeprefix("enfilade.").removeprefix("_tactics.").split(".")[0]


def page() -> str:
    names = public_names()
    homes = {n: n.partition(".")[0] if "." in n else home_of(item) for n, item in names.items()}
    if strays := set(homes.values()).difference(*TOPICS.values()):
        raise LookupError(f"add {sorted(strays)} to TOPICS")
    order = sorted(names, key=lambda name: (is_result(names[name]), name))
    contents, blocks = ["| topic | names |", "| --- | --- |"], []
    for topic, modules in TOPICS.items():
        chosen = [name for module in modules for name in order if homes[name] == module]
        # An anchor has no letter case, so Sweep and sweep need their own.
        links = ", ".join(f"[`{name}`](#ef.{name})" for name in chosen)
        contents.append(f"| {topic} | {links} |")
        blocks.append(f"## {topic}")
        for name in chosen:
            blocks += [f'<a id="ef.{name}"></a>', *linked(entry(name, names[name]), name, names)]
    return "\n\n".join(filter(None, [HEADER, "\n".join(contents), *blocks])) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
