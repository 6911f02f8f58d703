"""The part of a segmented sort that is the same for every framework."""

import math
from typing import Any

from oddeven._backend import Backend


def sort_row_segments(
    backend: Backend, x: Any, offsets: Any, descending: bool, check: bool
) -> tuple[Any, Any]:
    """Sorts the same segments of each row along the last axis."""
    length = x.shape[-1]
    rows = math.prod(list(x.shape[:-1]))
    offsets = backend.as_offsets(offsets, x)
    if offsets.ndim != 1 or offsets.shape[0] == 0:
        raise ValueError(f"offsets must be one non-empty row, not of shape {tuple(offsets.shape)}")
    if check and backend.can_read(offsets):
        _check_offsets(offsets, length)
    if rows * length == 0:
        return backend.sort(x, None, descending)
    if x.ndim == 1:
        return backend.sort(x, offsets, descending)
    repeated = backend.repeat_offsets(offsets, rows, length)
    values, indices = backend.sort(x.reshape(-1), repeated, descending)
    return values.reshape(x.shape), (indices % length).reshape(x.shape)


def _check_offsets(offsets: Any, length: int) -> None:
    decreases = (offsets[1:] < offsets[:-1]).any()
    if not (decreases | (offsets[0] != 0) | (offsets[-1] != length)):
        return
    if decreases:
        raise ValueError("offsets must never decrease")
    raise ValueError(
        f"offsets must run from 0 to the length of the axis, {length}, "
        f"not from {int(offsets[0])} to {int(offsets[-1])}"
    )
