"""Finds the module that serves an array, without importing a framework that is not in use."""

import sys
from typing import Any, Protocol


class Backend(Protocol):
    """What each of `_torch`, `_cupy` and `_jax` offers for the arrays of its framework."""

    def check(self, x: Any) -> None:
        """Raises the error that says why `x` cannot be sorted, if it cannot."""

    def sort(self, x: Any, offsets: Any, descending: bool) -> tuple[Any, Any]:
        """Sorts along the last axis, or with `offsets` the segments of a flat array."""

    def as_offsets(self, offsets: Any, x: Any) -> Any:
        """Returns `offsets` on the device of `x` in the type of indices, if they are integers."""

    def can_read(self, offsets: Any) -> bool:
        """Says whether the host may wait for the contents of `offsets`."""

    def repeat_offsets(self, offsets: Any, rows: int, length: int) -> Any:
        """Returns the offsets that cut each of `rows` consecutive rows as `offsets` cut one."""


def backend_for(x: object) -> Backend:
    """Returns the backend of `x`, once that has found it fit to sort."""
    backend: Backend
    if "torch" in sys.modules and isinstance(x, sys.modules["torch"].Tensor):
        import oddeven._torch as for_torch

        backend = for_torch
    elif "cupy" in sys.modules and isinstance(x, sys.modules["cupy"].ndarray):
        import oddeven._cupy as for_cupy

        backend = for_cupy
    elif "jax" in sys.modules and isinstance(x, sys.modules["jax"].Array):
        import oddeven._jax as for_jax

        backend = for_jax
    else:
        kind = f"{type(x).__module__}.{type(x).__qualname__}"
        raise TypeError(f"oddeven sorts PyTorch, CuPy and JAX arrays on a GPU, not {kind}")
    backend.check(x)
    return backend
