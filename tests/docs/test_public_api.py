"""A released name or signature never changes: public_api.txt may only gain lines and keywords."""

import dataclasses
import enum
import inspect
import subprocess
import sys
from pathlib import Path

from tools.write_api import is_result, literal, public_names

import enfilade as ef

PINNED = Path(__file__).with_name("public_api.txt")


def parameters_of(item, skipped=0):
    kept = [p for p in inspect.signature(item).parameters.values() if p.name[0] != "_"][skipped:]
    bare = [inspect.Parameter(p.name, p.kind) for p in kept]
    text = str(inspect.Signature(bare))[1:-1].split(", ")
    defaults = {p.name: f"={literal(p.default)}" for p in kept if p.default is not p.empty}
    return f"({', '.join(part + defaults.get(part, '') for part in text)})"


def members_of(name, owner):
    own = [base for base in owner.__mro__ if base.__module__.startswith("enfilade")]
    keys = {key for base in own for key in (*vars(base), *inspect.get_annotations(base))}
    if dataclasses.is_dataclass(owner) or hasattr(owner, "__struct_fields__"):
        keys -= set(() if is_result(owner) else inspect.signature(owner).parameters)
    for key in sorted(key for key in keys if key[0] != "_"):
        member = getattr(owner, key, None)
        has_self = inspect.isfunction(inspect.getattr_static(owner, key, None))
        is_method = inspect.isfunction(member) or inspect.ismethod(member)
        yield f"{name}.{key}{parameters_of(member, has_self) if is_method else ''}"


def describe():
    for name, item in sorted(public_names().items()):
        if isinstance(item, enum.EnumType):
            yield from (f"{name}.{key} = {int(value)}" for key, value in item.__members__.items())
            continue
        yield name + (parameters_of(item) if callable(item) and not is_result(item) else "")
        if isinstance(item, type):
            yield from members_of(name, item)


def test_every_public_name_and_signature_is_as_released():
    assert list(describe()) == PINNED.read_text(encoding="utf-8").splitlines()


def test_nothing_is_public_by_accident():
    assert {name for name in dir(ef) if name[0] != "_"} == {*ef.__all__, "plot", "rl"}
    assert {name for name in dir(ef.rl) if name[0] != "_"} == set(ef.rl.__all__)
    assert {name for name in dir(ef.plot) if name[0] != "_"} == set(ef.plot.__all__)


def test_importing_leaves_the_slow_libraries_for_later():
    code = "import enfilade, sys; print({'matplotlib', 'tqdm', 'PIL', 'dask'} & set(sys.modules))"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "set()\n"
