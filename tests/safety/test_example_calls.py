import sys

from tests.safety.example_calls import CALLS

from enfilade import _core


def test_the_example_calls_reach_every_function_of_the_core():
    missed = {item: name for name, item in vars(_core).items() if isinstance(item, type(len))}
    assert missed

    sys.setprofile(lambda frame, event, callee: event == "c_call" and missed.pop(callee, None))
    try:
        for call in CALLS.values():
            call.run(**call.draw(3), workers=1)
    finally:
        sys.setprofile(None)
    assert not missed, f"add calls to example_calls.py that reach {sorted(missed.values())}"
