"""Many games run with subnormal numbers flushed to zero, and must get the same answers."""

import ctypes
import platform
import sys

import pytest
from tests.library.calling import ffi, pointer
from tests.library.comparisons import COMPARISONS

import enfilade as ef

# Which word of Linux's fenv_t holds the bits that flush results and operands, and those bits.
FLUSHING = {"x86_64": (7, 0x8040), "aarch64": (0, 1 << 24)}


class Flushing:
    """The library, with flushing on for the length of each call."""

    def __init__(self, raw):
        self.raw, self.libm = raw, ctypes.CDLL("libm.so.6")

    def call(self, function, *arguments):
        usual, flushing = (ctypes.c_uint32 * 8)(), (ctypes.c_uint32 * 8)()
        self.libm.fegetenv(usual)
        word, bits = FLUSHING[platform.machine()]
        flushing[:] = usual
        flushing[word] |= bits
        self.libm.fesetenv(flushing)
        try:
            return function(*arguments)
        finally:
            self.libm.fesetenv(usual)

    def __getattr__(self, name):
        own = getattr(self.raw, name)
        return (lambda *arguments: self.call(own, *arguments)) if callable(own) else own


@pytest.fixture(autouse=True)
def flush(c, monkeypatch):
    if sys.platform != "linux" or platform.machine() not in FLUSHING:
        pytest.skip("the layout of fenv_t is not known here")
    monkeypatch.setattr(c, "raw", Flushing(c.raw))
    assert c.raw.call(lambda: sys.float_info.min / 2) == 0


@pytest.mark.parametrize("comparison", COMPARISONS)
def test_the_library_answers_as_python_does(c, comparison, tmp_path):
    comparison(c, 301, tmp_path)


def test_a_target_at_the_very_same_spot_is_dead_ahead(c):
    at, turn = pointer([3, 4, 5], "enf_vec3"), pointer([1, 0, 0, 0], "enf_quaternion")
    assert c.structs("chase", 1, "chase_assist", 1, at, turn, at, ffi.NULL)[0].angle == 0


def test_a_noise_before_the_first_frame_is_an_event_of_that_frame(c, tmp_path):
    battle = ef.Battle(ef.World())
    battle.add_platoon("red", (0, 0), count=1)
    battle.brain().save(tmp_path / "game.save")
    brain = c.load((tmp_path / "game.save").read_bytes())
    c.fight_report_noise(brain, (50, 0), 100, -1)
    assert len(c.listed("enf_event", "fight_events_since", brain, -1)) == 0
    units = c.listed("enf_unit", "fight_units", brain)
    frame = c.default(
        "frame", dt=0.1, units=units, unit_count=1, unit_stride=ffi.sizeof("enf_unit")
    )
    c.structs("controls", 1, "brain_think", brain, frame)
    events = c.listed("enf_event", "fight_events_since", brain, 0)
    assert 0 < events[0].time < 1e-9
