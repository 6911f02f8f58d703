"""Fast GPU sorts of rows and segments, for PyTorch, CuPy and JAX arrays.

Every sort is stable. The two zeros tie, all NaNs tie above infinity, and each value keeps its
bits. The results are those of ``torch.sort(x, stable=True)``.
"""

import operator
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from oddeven._backend import backend_for
from oddeven._segments import sort_row_segments

__all__ = ["Sorted", "argsort", "sort", "sort_segments"]


class _Shaped(Protocol):
    @property
    def ndim(self) -> int: ...


_Array = TypeVar("_Array", bound=_Shaped)


class Sorted(NamedTuple, Generic[_Array]):
    """The sorted values, and the index that each had along the axis."""

    values: _Array
    indices: _Array


def sort(x: _Array, axis: int = -1, *, descending: bool = False) -> Sorted[_Array]:
    """Sorts `x` along `axis`, into new arrays of the same kind.

    Raises:
        TypeError: `x` is no PyTorch, CuPy or JAX array of booleans, integers or real numbers.
        ValueError: `x` is not on a CUDA device.
        IndexError: `x` has no such axis.
    """
    backend = backend_for(x)
    values, indices = backend.sort(_axis_last(x, axis), None, bool(descending))
    return Sorted(_axis_back(values, x, axis), _axis_back(indices, x, axis))


def argsort(x: _Array, axis: int = -1, *, descending: bool = False) -> _Array:
    """Returns the indices that sort `x` along `axis`. It raises what `sort` does."""
    return sort(x, axis, descending=descending).indices


def sort_segments(
    x: _Array,
    offsets: _Array | Sequence[int],
    axis: int = -1,
    *,
    descending: bool = False,
    check: bool = True,
) -> Sorted[_Array]:
    """Sorts each range ``offsets[i]:offsets[i + 1]`` of `x` along `axis`.

    The offsets start at 0, never decrease, and end at the length of the axis. The indices count
    from the start of the axis, not of the segment.

    Checking the offsets waits for the device. It is left out with ``check=False``, and while a
    function is compiled or a CUDA graph is captured. Wrong offsets then give unspecified results.

    Raises:
        TypeError: as for `sort`, or the offsets are not integers.
        ValueError: as for `sort`, or the offsets are not as described.
        IndexError: `x` has no such axis.
    """
    backend = backend_for(x)
    rows = _axis_last(x, axis)
    values, indices = sort_row_segments(backend, rows, offsets, bool(descending), check)
    return Sorted(_axis_back(values, x, axis), _axis_back(indices, x, axis))


def _axis_last(x: Any, axis: int) -> Any:
    """A scalar counts as one row of one key, as it does in PyTorch."""
    axes = max(x.ndim, 1)
    if not -axes <= operator.index(axis) < axes:
        raise IndexError(f"axis {axis} is out of range for an array of {x.ndim} dimensions")
    if x.ndim == 0:
        return x.reshape(1)
    return x if axis in (-1, axes - 1) else x.swapaxes(axis, -1)


def _axis_back(rows: Any, x: Any, axis: int) -> Any:
    if x.ndim == 0:
        return rows.reshape(())
    return rows if axis in (-1, x.ndim - 1) else rows.swapaxes(axis, -1)
