"""What batch functions return."""

from typing import ClassVar, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

# A single query gives a NumPy scalar, which has an array's attributes and methods.
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.int64]


class Result:
    """Several arrays by name. It cannot be unpacked, so that it can gain fields."""

    __slots__ = ()
    _test: ClassVar[str] = "found"

    def __bool__(self) -> NoReturn:
        name = type(self).__name__
        raise TypeError(f"{name} is neither true nor false; test its `{self._test}` field")
