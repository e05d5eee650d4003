"""Lets a file that was typed by hand differ from its schema in ways that change no meaning."""

from collections.abc import Callable, Iterable
from functools import cache, reduce
from typing import Any

import msgspec.inspect as types


def respell(value: Any, kind: type) -> Any:
    """A parsed value as `kind` spells it: keys and choices in their own case, and 1.0 as 1.

    Whatever else does not fit is left for `msgspec.convert` to refuse.
    """
    return _respeller(kind)(value)


@cache
def _respeller(kind: type) -> Callable[[Any], Any]:
    return _compile(types.type_info(kind))


def _unchanged(value: Any) -> Any:
    return value


def _compile(kind: types.Type) -> Callable[[Any], Any]:
    match kind:
        case types.Metadata():
            return _compile(kind.type)
        case types.IntType():
            return lambda v: int(v) if isinstance(v, float) and v.is_integer() else v
        case types.LiteralType():
            return _compile_choice(kind.values)
        case types.CollectionType() if (each := _compile(kind.item_type)) is not _unchanged:
            return lambda v: list(map(each, v)) if isinstance(v, list) else v
        case types.StructType():
            return _compile_structs([kind])
        case types.UnionType():
            structs = [member for member in kind.types if isinstance(member, types.StructType)]
            steps = [_compile(member) for member in kind.types if member not in structs]
            steps += [_compile_structs(structs)] if structs else []
            return lambda value: reduce(lambda v, step: step(v), steps, value)
    return _unchanged


def _compile_choice(choices: Iterable[object]) -> Callable[[Any], Any]:
    spellings = {choice.lower(): choice for choice in choices if isinstance(choice, str)}
    return lambda v: spellings.get(v.strip().lower(), v) if isinstance(v, str) else v


def _compile_structs(structs: list[types.StructType]) -> Callable[[Any], Any]:
    """For one struct, or for several that a tag tells apart."""
    fields = {
        field.encode_name.lower(): (field.encode_name, _compile(field.type))
        for struct in structs
        for field in struct.fields
    }
    if tag_field := structs[0].tag_field:
        fields[tag_field.lower()] = tag_field, _compile_choice(struct.tag for struct in structs)

    def respell_struct(members: Any) -> Any:
        if not isinstance(members, dict):
            return members
        respelt = {}
        for key, value in members.items():
            name, step = fields.get(key.strip().lower(), (key, _unchanged))
            if name in respelt:
                raise ValueError(f"{name!r} is given twice, in different letter cases")
            respelt[name] = step(value)
        return respelt

    return respell_struct
