"""Gymnasium's spaces for an arena. Their `sample` also takes the arena's masks, as one array."""

from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from enfilade.rl._arena import Arena


class _MaskedSpace(spaces.Space):
    """Samples under a flat mask. Gymnasium's spaces want nested tuples, and no batches."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if not isinstance(mask, np.ndarray) or probability is not None:
            return super().sample(mask=mask, probability=probability)
        if self.dtype.kind == "f":  # A mask forbids no raw action.
            return super().sample()
        counts = self.nvec if isinstance(self, spaces.MultiDiscrete) else self.high + 1
        return _sample_tactical(counts, mask, self.np_random)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles as Gymnasium's own class, so that a saved policy loads without enfilade."""
        return object.__new__, (type(self).__bases__[-1],), vars(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return _as_masked(type(self), deepcopy(self.__dict__, memo))


class MaskedBox(_MaskedSpace, spaces.Box):
    """Raw actions, or a batch of either kind."""


class MaskedMultiDiscrete(_MaskedSpace, spaces.MultiDiscrete):
    """A move and a target."""


def _as_masked(kind: type[Any], attributes: dict[str, Any]) -> Any:
    space = object.__new__(kind)
    vars(space).update(attributes)
    return space


def _sample_tactical(counts: NDArray[Any], mask: NDArray[Any], rng: Any) -> NDArray[np.int64]:
    shape = *counts.shape[:-1], int(counts.flat[0] + counts.flat[1])
    if mask.shape != shape:
        raise ValueError(f"mask must have shape {shape}, as action_mask has, not {mask.shape}")
    scores = np.where(mask, rng.random(shape), -1)
    moves, targets = np.split(scores, [counts.flat[0]], axis=-1)
    return np.stack([moves.argmax(axis=-1), targets.argmax(axis=-1)], axis=-1).astype(np.int64)


def _batch_masked(space: Any, n: int = 1) -> Any:
    """Gymnasium's own vector environments come here too, so their spaces take masks as well."""
    plain = batch_space.dispatch(type(space).__bases__[-1])(space, n)
    return _as_masked(MaskedBox, vars(plain))


batch_space.register(MaskedBox | MaskedMultiDiscrete, _batch_masked)


def observation_space(arena: Arena, rows: tuple[int, ...] = ()) -> Any:
    return spaces.Box(-1, 1, (*rows, arena._size), np.float32)


def action_space(arena: Arena, rows: tuple[int, ...] = ()) -> Any:
    if arena._actions == "raw":
        return MaskedBox(-1, 1, (*rows, arena._action_shape[-1]), np.float32)
    return MaskedMultiDiscrete(np.tile([arena._moves, 1 + arena._enemies], (*rows, 1)))
