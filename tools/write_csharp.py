"""Writes the C# declarations from enfilade.h, with its comments: `make generate`."""

import html
import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[1]
HEADER = ROOT / "csrc/include/enfilade.h"
OUTPUT = ROOT / "examples/csharp/Enfilade.cs"

TYPES = {
    "char": "byte",
    "uint8_t": "byte",
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "size_t": "UIntPtr",
    "enf_status": "int",
    "double": "double",
    "void": "void",
}
# The keywords of C# that C would allow as names.
KEYWORDS = re.compile(
    "abstract|as|base|bool|byte|catch|checked|class|decimal|delegate|event|explicit|finally|fixed"
    "|foreach|implicit|in|interface|internal|is|lock|namespace|new|null|object|operator|out"
    "|override|params|private|protected|public|readonly|ref|sealed|string|this|throw|try|using"
    "|virtual"
)
DECLARATION = re.compile(r"(?:const )?(\w+)\s+(\**)(\w+(?:, \w+)*)(\[\w+\])?")
# A comment with the statement that follows it, and the comment that ends that statement's line.
STATEMENT = re.compile(
    r"(?m)^((?: *//.*\n)*) *(#define ENF_\w+ \d+|(?:[^\s/#][^;{]*)(?:\{(?:[^/}]|//.*)*\}[^;]*)?;)"
    r" *(//.*)?$"
)
TEMPLATE = """\
// Written by tools/write_csharp.py from enfilade.h. Copy this file into your game, and allow unsafe
// code. Names are those of C, and every struct has C's layout, so a call copies and allocates
// nothing. A string is a pointer to UTF-8 that ends with a zero, and a size_t is a UIntPtr.
//
{rules}
using System;
using System.Runtime.InteropServices;

namespace Enfilade
{{
{types}

    public static unsafe class Native
    {{
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "enfilade";
#endif

{members}
    }}
}}
"""


def summary(*comments: str) -> list[str]:
    words = " ".join(comments).replace("//", " ").split()
    text = re.sub("`(.*?)`", r"<c>\1</c>", html.escape(" ".join(words), quote=False))
    return [f"/// {line}" for line in textwrap.wrap(f"<summary>{text}</summary>", 88) if words]


def declared(declaration: str) -> str:
    """A member, a parameter, or a function's result and name."""
    match = DECLARATION.fullmatch(declaration.strip())
    if not match or not (match[1] in TYPES or match[1].startswith("enf_")):
        raise ValueError(f"there is no rule for the declaration {declaration!r}")
    kind, stars, name, length = match.groups("")
    name = f"@{name}" if KEYWORDS.fullmatch(name) else name
    return f"{'fixed ' if length else ''}{TYPES.get(kind, kind)}{stars} {name}{length}"


def signature(start: str, head: str, parameters: str) -> list[str]:
    listed = [declared(each) for each in parameters.split(",") if each != "void"]
    line = f"{start} {declared(head)}({', '.join(each.replace(' ', '~') for each in listed)});"
    return [part.replace("~", " ") for part in textwrap.wrap(line, 92, subsequent_indent="    ")]


def struct(name: str, body: str) -> list[str]:
    members = []
    for before, member, after in STATEMENT.findall(body):
        members += [*summary(before, after), f"public {declared(member[:-1])};"]
    head = ["[StructLayout(LayoutKind.Sequential)]", f"public unsafe struct {name}"]
    return [*head, "{", *(f"    {line}" for line in members), "}"]


def constants(body: str) -> list[str]:
    lines = []
    for before, name, value, after in re.findall(
        r"((?: *//.*\n)*) *(ENF_\w+) = (-?\d+),? *(//.*)?", body
    ):
        lines += [*summary(before, after), f"public const int {name} = {value};"]
    return lines


def translate(comment: str, code: str) -> tuple[bool, list[str]]:
    """Whether a statement is a type, and its C#."""
    convention = "CallingConvention.Cdecl"
    if found := re.fullmatch(r"(?s)typedef struct (\w+) \{\n(.*)\} \1;", code):
        return True, summary(comment) + struct(*found.groups())
    if found := re.fullmatch(r"typedef struct (\w+) \1;", code):
        return True, [*summary(comment), f"public struct {found[1]} {{ }}"]
    if found := re.fullmatch(r"(?s)typedef (.*)\(\*(\w+)\)\((.*)\);", code):
        delegate = signature("public unsafe delegate", found[1] + found[2], found[3])
        return True, [*summary(comment), f"[UnmanagedFunctionPointer({convention})]", *delegate]
    if found := re.fullmatch(r"(?s)ENF_API (.*?)\((.*)\);", code):
        attribute = f"[DllImport(Library, CallingConvention = {convention})]"
        function = signature("public static extern", *found.groups())
        return False, [*summary(comment), attribute, *function]
    if found := re.fullmatch(r"#define (\w+) (\d+)", code):
        return False, [*summary(comment), f"public const int {found[1]} = {found[2]};"]
    if code.startswith("enum {"):
        return False, comment.splitlines() + constants(code)
    raise ValueError(f"there is no rule for the statement {code!r}")


def declarations() -> str:
    text = re.sub(r"(?s)#ifdef __cplusplus.*?#endif", "", HEADER.read_text("utf-8"))
    rules = text[text.index("// Units") : text.index("#ifndef")].rstrip()
    blocks: dict[bool, list[str]] = {True: [], False: []}
    for comment, code, _ in STATEMENT.findall(text.partition("typedef int32_t enf_status;")[2]):
        is_type, lines = translate(comment, code)
        blocks[is_type].append(textwrap.indent("\n".join(lines), " " * (4 if is_type else 8)))
    types, members = ("\n\n".join(blocks[is_type]) for is_type in (True, False))
    return TEMPLATE.format(rules=rules, types=types, members=members)


if __name__ == "__main__":
    OUTPUT.write_text(declarations(), encoding="utf-8")
