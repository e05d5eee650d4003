"""Programs that are built as a game would build them, away from the checkout."""

import math
import re
import shutil
from pathlib import Path

import pytest
from tests.library.calling import ffi
from tests.library.fights import siege, skirmish_hash
from tools.c_library import HEADER, ROOT, run

pytestmark = pytest.mark.unsanitized
HERE = Path(__file__).parent
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]


@pytest.fixture
def package(installed, tmp_path):
    """It is moved, as a package manager would move it."""
    return shutil.copytree(installed, tmp_path / "package", symlinks=True)


def test_c99_and_cpp17_programs_find_the_cmake_package_and_get_pythons_hash(package, tmp_path):
    game = shutil.copytree(HERE / "programs", tmp_path / "game")
    run("cmake", "-S", game, "-B", game, f"-DCMAKE_PREFIX_PATH={package}")
    run("cmake", "--build", game)
    assert int(run(game / "fight_c")) == skirmish_hash()
    siege().start(seed=4).save(game / "siege.save")
    assert int(run(game / "fight_cpp", game / "siege.save")) == siege().run(seed=4).state_hash


@pytest.fixture
def follow_manual(installed, tmp_path, monkeypatch):
    """Runs what comes after `make lib` in a page's commands, and returns the lines printed."""
    shutil.copytree(installed, tmp_path / "build" / "installed", symlinks=True)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def follow(page):
        text = next(ROOT.glob(f"docs/**/{page}")).read_text("utf-8")
        commands = re.search(r"(?s)```sh\nmake lib.*?\n(.*?)```", text)[1]
        strict = commands.replace("cc ", f"cc -std=c99 {' '.join(STRICT)} ")
        return run("sh", "-ec", strict, LD_LIBRARY_PATH="").splitlines()

    return follow


def test_the_example_of_queries_prints_what_was_worked_out(follow_manual):
    # The barn's near face is at x = 200 - 40. The second shot is a 3-4-5 triangle.
    assert follow_manual("queries.md") == [
        "target 0: hidden by obstacle 0 at (160, 0)",
        "target 1: aim at (300, 400), 1.00 s ahead",
    ]


def test_the_example_of_crews_builds_by_pkg_config_and_finds_the_library(follow_manual):
    lines = follow_manual("c.md")
    assert [line for line in lines if "destroyed" in line] == ["red 4: destroyed"]
    assert len(lines) == 5
    assert len(Path("examples/crews.c").read_text("utf-8").splitlines()) < 100


def test_the_pilots_of_the_example_win_on_its_physics(follow_manual):
    assert follow_manual("fighters.md") == ["red is destroyed"]


def test_the_manuals_c_comes_from_the_example():
    example = "".join((ROOT / "examples" / "crews.c").read_text("utf-8").split())
    page = (ROOT / "docs/start/c.md").read_text("utf-8")
    blocks = re.findall(r"(?s)```c\n(.*?)```", page)
    assert len(blocks) > 2
    assert [block for block in blocks if "".join(block.split()) not in example] == []


@pytest.mark.skipif(not shutil.which("luajit"), reason="LuaJIT is not installed")
def test_luajit_gets_pythons_hash_from_the_header_alone(package):
    files = package / "include" / "enfilade.h", package / "lib" / "libenfilade.so"
    assert int(run("luajit", HERE / "programs" / "fight.lua", *files)) == skirmish_hash()


def describe_interface(c):
    lines = []
    for name in dir(c.raw):
        value = getattr(c.raw, name)
        lines.append(
            f"{name} = {value}" if name.isupper() else f"{name}: {ffi.typeof(value).cname}"
        )
    for struct in ffi.list_types()[1]:
        fields = ffi.typeof(f"struct {struct}").fields or []
        lines += [
            f"{struct}.{name} at {field.offset}: {field.type.cname}" for name, field in fields
        ]
    return sorted(lines)


def test_the_functions_constants_and_layouts_are_those_that_were_promised(c):
    """Lines may be added to the file, and never changed. It has the offsets for 64-bit pointers."""
    assert describe_interface(c) == (HERE / "interface.txt").read_text("utf-8").splitlines()


def test_no_struct_has_padding_that_a_new_member_could_hide_in():
    for struct in ffi.list_types()[1]:
        if fields := ffi.typeof(f"struct {struct}").fields:
            assert sum(ffi.sizeof(field.type) for _, field in fields) == ffi.sizeof(struct), struct


def test_each_option_starts_as_its_comment_in_the_header_says(c):
    text = HEADER.read_text("utf-8")
    structs = re.findall(
        r"(?s)typedef struct enf_(\w+_options|platoon|ship_design) \{(.*?)\}", text
    )
    assert len(structs) > 10
    for name, body in structs:
        options = ffi.new(f"enf_{name} *")
        getattr(c, f"default_{name}")(options, ffi.sizeof(options[0]))
        for member, comment in re.findall(r"(?:double|int32_t) (\w+); +// (.*)", body):
            if quoted := re.search(r"Default: ([\d.]+)( degrees)?\.$", comment):
                expected = math.radians(float(quoted[1])) if quoted[2] else float(quoted[1])
                assert getattr(options, member) == pytest.approx(expected), (name, member)
            elif "Default: NaN" in comment:
                assert math.isnan(getattr(options, member)), (name, member)
            elif not (member == "size" or member.endswith("_count") or "default" in comment):
                assert getattr(options, member) == 0, (name, member)


def symbols(*arguments):
    return {line.split()[-1] for line in run("nm", *arguments).splitlines() if " " in line}


def test_the_shared_library_exports_the_headers_functions_and_nothing_else(installed):
    declared = set(re.findall(r"(?m)^ENF_API [^(]*?(enf_\w+)\(", HEADER.read_text("utf-8")))
    assert len(declared) > 50
    assert symbols("-D", "--defined-only", installed / "lib" / "libenfilade.so") == declared


def test_only_the_allocators_own_file_calls_the_systems(installed):
    listing = run("nm", "-A", "-u", installed / "lib" / "libenfilade.a")
    callers = re.findall(
        r"(?m):(\S+): +U (?:\w*alloc(?<!ef_malloc)(?<!ef_calloc)(?<!ef_realloc)|free|strdup)$",
        listing,
    )
    assert set(callers) == {"allocator.c.o"}


def test_a_build_for_this_very_processor_has_no_fused_doubles(installed):
    """The float32 filter fuses on purpose, since no answer depends on it."""
    code = run("objdump", "-d", installed / "lib" / "libenfilade.so")
    assert "sqrt" in code
    assert set(re.findall(r"\t(vfn?m\w+[ps]d|fcmla)\b", code)) == set()


def test_the_guides_presets_go_from_one_fight_to_another(installed, compile_c, tmp_path):
    page = (ROOT / "docs/guides/engines.md").read_text("utf-8")
    load, reinforce = re.findall(r"(?s)```c\n(.*?)```", page)
    siege().start().save(tmp_path / "siege.save")
    (tmp_path / "guide.c").write_text(f"""
        #include <enfilade.h>
        #include <stdio.h>
        #include <stdlib.h>
        static void check(enf_status status) {{ if (status) exit(1); }}
        {reinforce}
        int main(void) {{
            static char bytes[1 << 20];
            size_t size = fread(bytes, 1, sizeof bytes, fopen("{tmp_path}/siege.save", "rb"));
            uint64_t seed = 1;
            {load}
            enf_fight *presets = NULL;
            enf_doctrine doctrine;
            check(enf_fight_copy(brain, &presets));
            reinforce(brain, presets, 3, (enf_vec2){{1500, 200}});
            check(enf_fight_doctrine(brain, 12, &doctrine, sizeof doctrine));
            printf("%d", doctrine.max_guns);
        }}""")
    library = f"-I{installed}/include", installed / "lib" / "libenfilade.a", "-lm"
    assert run(compile_c(tmp_path / "guide.c", *STRICT, *library)) == "2"
