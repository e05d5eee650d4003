"""Everything about a setting follows from its one line in csrc/state/settings.toml."""

import dataclasses

import cffi
import pytest
from tools import write_settings

import enfilade as ef
from enfilade._settings import DEFAULT_SETTINGS

GROUPS = {group.name: group for group in write_settings.read_groups()}


def test_the_generated_files_are_current():
    files = write_settings.generated_files()
    stale = [path.name for path, text in files.items() if path.read_text("utf-8") != text]
    assert stale == [], "run `make generate`"


@pytest.mark.parametrize("name", GROUPS)
def test_python_and_the_core_have_the_same_defaults(name):
    settings, in_core = getattr(ef, name)(), vars(DEFAULT_SETTINGS[name.lower()])
    assert {key: getattr(settings, key) for key in settings.__struct_fields__} == in_core


def members(group):
    ffi = cffi.FFI()
    ffi.cdef(write_settings.public_struct(group))
    struct = ffi.typeof(f"enf_{group.table}")
    assert sum(ffi.sizeof(member.type) for _, member in struct.fields) == ffi.sizeof(struct)
    return [(name, member.offset) for name, member in struct.fields]


@pytest.mark.parametrize("name", GROUPS)
def test_each_later_setting_goes_at_the_end_of_its_struct_with_no_hidden_padding(name):
    group = GROUPS[name]
    kinds = ["bool", "bool"] if name == "Tactics" else ["bool", "bool", "float", "int", "float"]
    for index, kind in enumerate(kinds):
        later = dataclasses.replace(group.settings[0], name=f"later_{index}", type=kind)
        before, group = group, dataclasses.replace(group, settings=[*group.settings, later])
        assert members(group)[: len(members(before))] == members(before)
