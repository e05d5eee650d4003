"""The default library chooses its instructions at run time, with or without GNU's extensions."""

import platform
import shutil

import pytest
from tests.library.calling import Library, plain
from tests.library.comparisons import COMPARISONS
from tests.library.fights import skirmish_hash
from tools.c_library import ROOT, install_plain, run

from enfilade import _baseline

pytestmark = pytest.mark.unsanitized
needs_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has two builds")

REPORT = """
#include <enfilade.h>
#include <stdio.h>
int main(void) { return puts(enf_instructions()) < 0; }
"""


@pytest.fixture(scope="module")
def package():
    if not shutil.which("cmake"):
        pytest.skip("CMake is not installed")
    return install_plain()


@pytest.fixture(scope="module")
def c(package):
    return Library(next(package.glob("lib/libenfilade.[sd][oy]*")))


@pytest.fixture
def link(package, tmp_path):
    def link(source):
        library = f"-I{package}/include", package / "lib" / "libenfilade.a"
        run("cc", source, *library, "-lm", "-o", tmp_path / "program")
        return tmp_path / "program"

    return link


@pytest.mark.parametrize("comparison", COMPARISONS)
def test_without_vector_types_the_library_answers_as_python_does(c, comparison, tmp_path):
    comparison(c, 601, tmp_path)


@needs_x86
def test_the_library_chooses_as_python_does(c):
    assert plain(c.raw.enf_instructions()) == ("AVX2" if _baseline.has_avx2() else "SSE2")


@needs_x86
@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="qemu-user is not installed")
class TestOnOtherProcessors:
    @pytest.mark.parametrize(
        ("processor", "instructions"),
        [
            ("core2duo", "SSE2"),
            ("SandyBridge", "SSE2"),
            ("Haswell,-fma", "SSE2"),
            ("Haswell,-xsave", "SSE2"),
            ("Haswell", "AVX2"),
        ],
    )
    def test_it_chooses_what_they_have(self, link, tmp_path, processor, instructions):
        (tmp_path / "report.c").write_text(REPORT)
        program = link(tmp_path / "report.c")
        assert run("qemu-x86_64", "-cpu", processor, program).strip() == instructions

    def test_one_without_avx_fights_the_same_battle(self, link):
        program = link(ROOT / "tests/library/programs/fight.c")
        assert int(run("qemu-x86_64", "-cpu", "core2duo", program)) == skirmish_hash()
