"""What the path queries of `World` take and return."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._results import Floats, Result


@dataclass(frozen=True, slots=True, eq=False)
class Openings(Result):
    """The narrow openings along a path, in order. ``len`` gives their number.

    Attributes
    ----------
    center : float, shape (n, 2)
        Midway between the two sides, where they are closest.
    width : float, shape (n,)
        From side to side there.
    distance : float, shape (n,)
        How far along the path that is.
    enter, leave : float, shape (n,)
        How far along the path the first and last narrows of the opening are: the two mouths of a
        corridor.
    """

    _test = "width.size"

    center: Floats
    width: Floats
    distance: Floats
    enter: Floats
    leave: Floats

    def __len__(self) -> int:
        return len(self.width)


def read_one_number(value: ArrayLike, name: str) -> float:
    if isinstance(value, float | int):
        return float(value)
    array = _core.as_array(value)
    if array.ndim or array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be one number for the whole call, not {value!r:.80}")
    return float(array)
